/* The parts of a user's message: text and files. */
#include "base/base64.h"
#include "base/utf8.h"
#include "request/parts.h"

enum {
  LONGEST_LABEL = 100
};

/* The subtypes that are not their own extension, or Bedrock's name for it. */
static const struct {
  const char *subtypes;
  const char *extension;
} extensions[] = {
    {"jpg", "jpeg"},
    {"plain|json|xml", "txt"},
    {"markdown", "md"},
    {"msword", "doc"},
    {"vnd.ms-excel", "xls"},
    {"vnd.openxmlformats-officedocument.w*", "docx"},
    {"vnd.openxmlformats-officedocument.s*", "xlsx"},
    {"x-wav|wave", "wav"},
    {"quicktime", "mov"},
    {"x-matroska", "mkv"},
    {"3gpp", "three_gp"},
    {"x-flv", "flv"},
    {"x-ms-wmv", "wmv"},
    {"x-m4a", "m4a"},
    {"x-flac", "flac"},
};

static llmw_string extension_of(llmw_string mime) {
  if (llmw_text_is(mime, "audio/mpeg")) return LLMW_LITERAL("mp3");
  size_t slash = llmw_text_find(mime, LLMW_LITERAL("/"));
  llmw_string subtype = slash == LLMW_NOT_FOUND ? mime : llmw_text_from(mime, slash + 1);
  for (size_t i = 0; i < LLMW_COUNT(extensions); i++) {
    if (llmw_text_is(subtype, extensions[i].subtypes)) return llmw_text_of(extensions[i].extension);
  }
  return llmw_text_is(mime, "text/*") && !llmw_text_is(subtype, "csv|html") ? LLMW_LITERAL("txt")
                                                                            : subtype;
}

/* A name that is unique in the request and has only letters, digits and hyphens. */
static llmw_string label_of(llmw_encoder *encoder, llmw_string name) {
  llmw_buffer label = {0};
  if (!name.len) name = LLMW_LITERAL("file");
  for (size_t i = 0; i < name.len && i < LONGEST_LABEL; i++) {
    llmw_buffer_add_char(&label, (char)(llmw_is_alphanumeric(name.data[i]) ? name.data[i] : '-'));
  }
  llmw_buffer_add_char(&label, '-');
  llmw_buffer_add_number(&label,
                         LLMW_ITEM_COUNT(llmw_piece, encoder->pieces) + encoder->nested_pieces);
  return llmw_keep(encoder, &label);
}

static llmw_piece_kind kind_of(llmw_string mime) {
  if (llmw_text_is(mime, "image/*")) return LLMW_PIECE_IMAGE;
  if (llmw_text_is(mime, "audio/*")) return LLMW_PIECE_AUDIO;
  return llmw_text_is(mime, "video/*") ? LLMW_PIECE_VIDEO : LLMW_PIECE_DOCUMENT;
}

static void unpack_data_url(llmw_values *values) {
  llmw_string mark = LLMW_LITERAL(";base64,");
  size_t at = llmw_text_find(values->uri, mark);
  if (at == LLMW_NOT_FOUND) return;
  values->data = llmw_text_from(values->uri, at + mark.len);
  values->uri = LLMW_NO_TEXT;
}

static bool add_file(llmw_encoder *encoder, llmw_json *file) {
  llmw_values values = {.mime = llmw_json_text_at(file, "mimeType"),
                        .name = llmw_json_text_at(file, "displayName"),
                        .data = llmw_json_text_at(file, "data"),
                        .uri = llmw_json_text_at(file, "fileUri")};
  if (!values.mime.len || (!values.data.len && !values.uri.len)) return false;
  llmw_warn_unknown(encoder, file, "mimeType|displayName|data|fileUri");
  if (llmw_text_is(values.uri, "data:*")) unpack_data_url(&values);
  size_t parameters = llmw_text_find(values.mime, LLMW_LITERAL(";"));
  llmw_string type = {values.mime.data,
                      parameters == LLMW_NOT_FOUND ? values.mime.len : parameters};
  values.format = extension_of(type);
  if (llmw_text_is(type, "image/jpg")) values.mime = LLMW_LITERAL("image/jpeg");
  if (kind_of(type) == LLMW_PIECE_IMAGE && values.data.len &&
      !llmw_can(encoder, LLMW_CAN_ANY_IMAGE) && !llmw_text_is(values.format, "jpeg|png|gif|webp")) {
    llmw_warn_about(encoder,
                    "An image of type % was sent, but @ documents only JPEG, PNG, GIF and WebP.",
                    type);
  }
  values.label = label_of(encoder, values.name);
  if (llmw_text_is_like(values.uri, "http:*|https:*")) values.url = values.uri;
  if (llmw_text_find(values.uri, LLMW_LITERAL(":")) == LLMW_NOT_FOUND) values.id = values.uri;
  if (llmw_text_is(type, "text/*|application/json|application/xml")) {
    llmw_buffer text = {0};
    llmw_buffer sanitized = {0};
    llmw_base64_decode(&text, values.data);
    llmw_utf8_add(&sanitized, llmw_keep(encoder, &text));
    values.text = llmw_keep(encoder, &sanitized);
  }
  llmw_add_piece(encoder, kind_of(type), &values);
  return true;
}

void llmw_add_prompt(llmw_encoder *encoder, llmw_string text) {
  if (llmw_text_trim(text).len)
    llmw_add_piece(encoder, LLMW_PIECE_PROMPT, &(llmw_values){.text = text});
}

bool llmw_add_user_part(llmw_encoder *encoder, llmw_json *part) {
  llmw_json *text = llmw_json_member(part, LLMW_LITERAL("text"));
  bool is_text = llmw_json_is(text, LLMW_JSON_STRING);
  llmw_warn_unknown(encoder, part, is_text ? "text" : "inlineData|fileData");
  if (!is_text) return add_file(encoder, llmw_json_get(part, "inlineData|fileData"));
  llmw_add_prompt(encoder, llmw_json_text(text));
  return true;
}
