/* cJSON checks the grammar and builds the tree. It is given an outline of the text, in which
 * scalars are placeholders, because it would get some of them wrong (see scalar.h) and copy the
 * rest. The tree then tells the scanned values how they nest. */
#define LLMW_JSON_INTERNALS
#include "json/document.h"

#include "base/utf8.h"
#include "json/scalar.h"
#include "json/tree.h"

static bool is_container(char c) { return c == '{' || c == '['; }

static llmw_json_result scan(llmw_buffer *values, llmw_buffer *outline, llmw_string source,
                             size_t max_depth) {
  const char *end = source.data + source.len;
  size_t depth = 0;
  for (const char *at = source.data; (at = llmw_scan_space(at, end)) < end;) {
    if (*at == ',' || *at == ':' || *at == '}' || *at == ']') {
      if (*at != ',' && *at != ':' && depth-- == 0) return LLMW_JSON_INVALID;
      llmw_buffer_add_char(outline, *at++);
      continue;
    }
    if (LLMW_ITEM_COUNT(llmw_json, *values) == LLMW_JSON_WIDEST) return LLMW_JSON_TOO_WIDE;
    llmw_json *value = llmw_buffer_extend(values, sizeof *value);
    if (!value) return LLMW_JSON_NO_MEMORY;
    *value = (llmw_json){.private_source = {at, 1}, .size = 1};
    if (is_container(*at)) {
      if (++depth > max_depth) return LLMW_JSON_TOO_DEEP;
      value->type = *at == '{' ? LLMW_JSON_OBJECT : LLMW_JSON_ARRAY;
      llmw_buffer_add_char(outline, *at++);
      continue;
    }
    if (!llmw_json_scan_scalar(value, at, end)) return LLMW_JSON_INVALID;
    at = llmw_scan_space(at + value->private_source.len, end);
    value->is_key = value->type == LLMW_JSON_STRING && at < end && *at == ':';
    llmw_buffer_add(outline, value->is_key ? LLMW_LITERAL("\"\"") : LLMW_LITERAL("null"));
  }
  return outline->failed ? LLMW_JSON_NO_MEMORY : LLMW_JSON_OK;
}

llmw_json_result llmw_document_parse(llmw_document *document, llmw_string source,
                                     size_t max_depth) {
  llmw_buffer outline = {0};
  document->values.len = 0;
  if (!source.len) return LLMW_JSON_INVALID;
  if (max_depth > LLMW_JSON_DEEPEST) max_depth = LLMW_JSON_DEEPEST;
  llmw_json_result result = scan(&document->values, &outline, source, max_depth);
  const char *end = source.data + source.len;
  if (!result) result = llmw_tree_nest(&document->values, llmw_buffer_text(&outline), end);
  if (!result) result = llmw_document_decode(document);
  if (result) document->values.len = 0;
  llmw_buffer_free(&outline);
  return result;
}

/* The one place where the strings of JSON become valid Unicode. */
static llmw_json_result sanitize(llmw_document *document, size_t invalid_bytes) {
  const size_t replacement_len = 3;
  llmw_buffer *room = &document->sanitized;
  llmw_json *root = llmw_document_root(document);
  llmw_buffer_free(room);
  if (!llmw_buffer_grow(room, invalid_bytes * replacement_len)) return LLMW_JSON_NO_MEMORY;
  for (llmw_json *value = root; value < root + root->size; value++) {
    if (!value->was_sanitized) continue;
    size_t start = room->len;
    llmw_utf8_add(room, value->private_text);
    value->private_text = llmw_text_from(llmw_buffer_text(room), start);
  }
  return LLMW_JSON_OK;
}

llmw_json_result llmw_document_decode(llmw_document *document) {
  llmw_json *root = llmw_document_root(document);
  llmw_json *end = root + root->size;
  size_t needed = 1;
  for (llmw_json *value = root; value < end; value++) {
    if (value->has_escapes) needed += value->private_source.len;
  }
  document->unescaped.len = 0;
  char *room = llmw_buffer_extend(&document->unescaped, needed);
  if (!room) return LLMW_JSON_NO_MEMORY;
  size_t invalid_bytes = 0;
  for (llmw_json *value = root; value < end; value++) {
    room += llmw_json_decode_scalar(value, room);
    value->private_access = LLMW_JSON_UNSEEN;
    value->was_sanitized = value->has_non_ascii && !llmw_utf8_is_valid(value->private_text);
    if (value->was_sanitized) invalid_bytes += value->private_text.len;
  }
  return invalid_bytes ? sanitize(document, invalid_bytes) : LLMW_JSON_OK;
}

void llmw_document_free(llmw_document *document) {
  llmw_buffer_free(&document->values);
  llmw_buffer_free(&document->unescaped);
  llmw_buffer_free(&document->sanitized);
}
