/* The files of a request that is being read. Clients often leave out a file's type. */
#include "base/base64.h"
#include "request/decoder.h"
#include "request/media_types.h"

bool llmw_may_be_base64(llmw_quoted data) {
  return data.len &&
         llmw_scan_for(data.data, data.data + data.len, ':', ':') == data.data + data.len;
}

llmw_content *llmw_add_linked_file(llmw_decoder *decoder, llmw_message *message, llmw_json *link,
                                   llmw_string name, llmw_string usual_type) {
  llmw_content *part = llmw_add_part(decoder, message, LLMW_CONTENT_FILE);
  llmw_file *file = &part->file;
  llmw_data_url url = {0};
  *file = (llmw_file){.uri = llmw_json_text(link), .name = name};
  if (llmw_read_data_url(file->uri, &url) && url.is_base64) {
    file->data = llmw_quote(&decoder->arena, url.data);
    file->uri = LLMW_NO_TEXT;
  }
  if (!llmw_may_be_base64(file->data) && !llmw_text_trim(file->uri).len)
    llmw_refuse(decoder, link, "@ holds no file.");
  file->mime_type = llmw_text_trim(url.type);
  if (!file->mime_type.len && name.len) file->mime_type = llmw_media_type_of(name);
  if (!file->mime_type.len) file->mime_type = llmw_media_type_of(file->uri);
  if (!file->mime_type.len) file->mime_type = usual_type;
  return part;
}

llmw_content *llmw_add_inline_file(llmw_decoder *decoder, llmw_message *message, llmw_json *holder,
                                   const char *type_key) {
  llmw_content *part = llmw_add_part(decoder, message, LLMW_CONTENT_FILE);
  llmw_json *type = llmw_require(decoder, holder, type_key, LLMW_A_STRING);
  llmw_quoted data = llmw_take_text(decoder, holder, "data");
  part->file = (llmw_file){.mime_type = llmw_text_trim(llmw_json_text(type)), .data = data};
  if (!part->file.mime_type.len) llmw_refuse(decoder, type, "@ must name the file's type.");
  if (!llmw_may_be_base64(data))
    llmw_refuse(decoder, holder, "@ needs \"data\": base64, with no data: prefix.");
  return part;
}

llmw_content *llmw_add_text_file(llmw_decoder *decoder, llmw_message *message, llmw_json *text) {
  llmw_content *part = llmw_add_part(decoder, message, LLMW_CONTENT_FILE);
  llmw_buffer base64 = {0};
  /* A file cannot be empty. */
  llmw_base64_encode(&base64, llmw_json_text(text).len ? llmw_json_text(text) : LLMW_LITERAL("\n"));
  part->file = (llmw_file){.mime_type = LLMW_LITERAL("text/plain"),
                           .data = llmw_keep_quoted(&decoder->arena, &base64)};
  return part;
}
