/* A file as the APIs take it: a plain type, standard base64, and text in UTF-8. */
#include "base/base64.h"
#include "request/charsets.h"
#include "request/history.h"
#include "request/media_types.h"

#define TEXT_TYPES                                                                                 \
  "text/*|application/json|application/xml|application/yaml|application/x-yaml|application/toml|"  \
  "application/javascript|application/x-sh|application/sql|application/x-ndjson"

enum {
  LONGEST_LABEL = 100
};

/* A name that is unique in the request and has only letters, digits and hyphens. */
static llmw_string label_of(llmw_encoder *encoder, llmw_string name) {
  llmw_buffer label = {0};
  if (!name.len) name = LLMW_LITERAL("file");
  for (size_t i = 0; i < name.len && i < LONGEST_LABEL; i++) {
    char c = name.data[i];
    llmw_buffer_add_char(&label, (char)(llmw_is_letter(c) || llmw_is_digit(c) ? c : '-'));
  }
  llmw_buffer_add_char(&label, '-');
  llmw_buffer_add_number(&label,
                         LLMW_ITEM_COUNT(llmw_piece, encoder->pieces) + encoder->nested_pieces);
  return llmw_keep(encoder, &label);
}

/* It goes into data URLs as it is, so it keeps only the characters of a media type. */
static llmw_string bare_type(llmw_encoder *encoder, llmw_string given) {
  llmw_buffer type = {0};
  for (size_t i = 0; i < given.len && given.data[i] != ';'; i++) {
    char c = given.data[i];
    if (llmw_is_letter(c)) llmw_buffer_add_char(&type, (char)(c | ' '));
    if ((c >= '-' && c <= '9') || c == '+' || c == '_') llmw_buffer_add_char(&type, c);
  }
  llmw_string bare = llmw_keep(encoder, &type);
  return llmw_text_is(bare, "image/jpg") ? LLMW_LITERAL("image/jpeg") : bare;
}

static llmw_string charset_in(llmw_string type) {
  for (; type.len; type = llmw_text_from(type, 1)) {
    if (!llmw_text_is_like(type, "charset=*")) continue;
    const char *start = type.data + LLMW_LITERAL("charset=").len;
    const char *end = type.data + type.len;
    start += start < end && *start == '"';
    return llmw_text_trim(llmw_text_between(start, llmw_scan_for(start, end, ';', '"')));
  }
  return LLMW_NO_TEXT;
}

static llmw_quoted base64_of(llmw_encoder *encoder, llmw_string bytes) {
  llmw_buffer base64 = {0};
  llmw_base64_encode(&base64, bytes);
  return llmw_keep_quoted(&encoder->arena, &base64);
}

static llmw_string bytes_of(llmw_encoder *encoder, llmw_quoted base64, bool *is_valid) {
  llmw_buffer bytes = {0};
  *is_valid = llmw_base64_decode(&bytes, llmw_unquote(&encoder->arena, base64));
  return llmw_keep(encoder, &bytes);
}

/* Mail has base64 in lines, and Google's SDKs in the alphabet of URLs, which other APIs refuse. */
static llmw_quoted standard_base64(llmw_encoder *encoder, llmw_quoted data) {
  if (!data.len) return data;
  const char *end = data.data + data.len;
  if (llmw_scan_for(data.data, end, '\\', ' ') == end &&
      llmw_scan_for(data.data, end, '-', '_') == end)
    return data;
  bool is_valid;
  llmw_string bytes = bytes_of(encoder, data, &is_valid);
  return is_valid ? base64_of(encoder, bytes) : data;
}

static void unpack_data_url(llmw_encoder *encoder, llmw_sent_file *file) {
  llmw_data_url url;
  if (!file->uri.len || !llmw_read_data_url(file->uri, &url)) return;
  llmw_buffer bytes = {0};
  if (!url.is_base64) llmw_add_percent_decoded(&bytes, url.data);
  file->data = url.is_base64 ? llmw_quote(&encoder->arena, url.data)
                             : base64_of(encoder, llmw_keep(encoder, &bytes));
  file->uri = LLMW_NO_TEXT;
}

/* An API that takes a text file's bytes reads them as UTF-8, so they are changed too. */
static bool read_text(llmw_encoder *encoder, llmw_piece *piece, llmw_string charset) {
  bool is_valid;
  llmw_string bytes = bytes_of(encoder, piece->file.data, &is_valid);
  llmw_buffer utf8 = {0};
  llmw_text_reading reading = llmw_add_as_utf8(&utf8, bytes, charset);
  llmw_string text = llmw_keep(encoder, &utf8);
  if (reading == LLMW_TEXT_GUESSED)
    llmw_warn(encoder, "A text file is not UTF-8, and was read as Windows-1252.");
  if (!text.len) text = LLMW_LITERAL("\n");
  if (!llmw_text_equal(text, bytes)) piece->file.data = base64_of(encoder, text);
  piece->text = llmw_quote(&encoder->arena, text);
  return is_valid && reading != LLMW_TEXT_UNREADABLE;
}

static llmw_piece_kind kind_of(llmw_string type) {
  if (llmw_text_is(type, "image/*")) return LLMW_PIECE_IMAGE;
  if (llmw_text_is(type, "audio/*")) return LLMW_PIECE_AUDIO;
  return llmw_text_is(type, "video/*") ? LLMW_PIECE_VIDEO : LLMW_PIECE_DOCUMENT;
}

bool llmw_prepare_file(llmw_encoder *encoder, llmw_piece *piece, const llmw_file *given) {
  llmw_sent_file *file = &piece->file;
  llmw_string type = bare_type(encoder, given->mime_type);
  *file = (llmw_sent_file){.mime_type = type,
                           .full_type = llmw_text_is(type, "audio/*") ? given->mime_type : type,
                           .format = llmw_extension_of(type),
                           .data = given->data,
                           .uri = given->uri,
                           .name = given->name,
                           .label = label_of(encoder, given->name)};
  unpack_data_url(encoder, file);
  file->data = standard_base64(encoder, file->data);
  if (llmw_text_is_like(file->uri, "http:*|https:*")) file->url = file->uri;
  if (file->uri.len && llmw_text_find(file->uri, LLMW_LITERAL(":")) == LLMW_NOT_FOUND)
    file->id = file->uri;
  if (!file->data.len && !file->uri.len) return false;
  if (piece->kind == LLMW_PIECE_MEDIA) return true;
  piece->kind = kind_of(type);
  if (!file->data.len) return true;
  if (llmw_text_is(type, TEXT_TYPES))
    return read_text(encoder, piece, charset_in(given->mime_type));
  if (piece->kind != LLMW_PIECE_IMAGE || llmw_can(encoder, LLMW_CAN_ANY_IMAGE) ||
      llmw_text_is(file->format, "jpeg|png|gif|webp"))
    return true;
  /* Only the APIs' own makers are known to refuse the others. */
  if (encoder->dialect->rejects_other_images && !encoder->endpoint.dialects) return false;
  llmw_warn_about(
      encoder, "An image of type % was sent, but @ documents only JPEG, PNG, GIF and WebP.", type);
  return true;
}
