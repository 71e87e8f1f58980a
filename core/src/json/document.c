/* cJSON checks the grammar and builds the tree. It is given an outline of the text, in which
 * scalars are placeholders, because it would get some of them wrong (see scalar.h) and copy the
 * rest. The tree then tells the scanned values how they nest. */
#include "json/document.h"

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
    *value = (llmw_json){.source = {at, 1}, .size = 1};
    if (is_container(*at)) {
      if (++depth > max_depth) return LLMW_JSON_TOO_DEEP;
      value->type = *at == '{' ? LLMW_JSON_OBJECT : LLMW_JSON_ARRAY;
      llmw_buffer_add_char(outline, *at++);
      continue;
    }
    if (!llmw_json_scan_scalar(value, at, end)) return LLMW_JSON_INVALID;
    at = llmw_scan_space(at + value->source.len, end);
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

llmw_json_result llmw_document_decode(llmw_document *document) {
  llmw_json *values = LLMW_ITEMS(llmw_json, document->values);
  size_t count = LLMW_ITEM_COUNT(llmw_json, document->values);
  size_t needed = 1;
  for (size_t i = 0; i < count; i++) needed += values[i].has_escapes ? values[i].source.len : 0;
  document->unescaped.len = 0;
  char *room = llmw_buffer_extend(&document->unescaped, needed);
  if (!room) return LLMW_JSON_NO_MEMORY;
  for (size_t i = 0; i < count; i++) {
    room += llmw_json_decode_scalar(&values[i], room);
    values[i].was_read = false;
  }
  return LLMW_JSON_OK;
}

void llmw_document_free(llmw_document *document) {
  llmw_buffer_free(&document->values);
  llmw_buffer_free(&document->unescaped);
}
