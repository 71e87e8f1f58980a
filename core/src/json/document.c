/* A scan lists the values, which point into the source, and makes an outline of the tokens. The
 * outline's tree (tree.h) then tells the values how they nest. */
#define LLMW_JSON_INTERNALS
#include "json/document.h"

#include "base/utf8.h"
#include "json/extent.h"
#include "json/scalar.h"
#include "json/tree.h"

enum {
  USUAL_TOKENS_PER_VALUE = 2,
  USUAL_BYTES_PER_VALUE = 8,
  MOST_VALUES_AT_FIRST = 512
};

typedef struct scanner {
  llmw_buffer *values;
  llmw_buffer outline;
  bool is_stored_form;
  bool needs_decoding; /* Some string is not its own text. */
} scanner;

static bool reserve(scanner *self, size_t source_len) {
  size_t count = source_len / USUAL_BYTES_PER_VALUE + 2;
  if (count > MOST_VALUES_AT_FIRST) count = MOST_VALUES_AT_FIRST;
  return llmw_buffer_grow(&self->outline, count * USUAL_TOKENS_PER_VALUE) &&
         (self->values->capacity >= count * sizeof(llmw_json) ||
          llmw_buffer_grow(self->values, count * sizeof(llmw_json)));
}

/* The end of the list of objects that starts at `at`, each of which is parsed alone; else NULL. */
LLMW_OUT_OF_LINE static const char *skip_list(const char *at, const char *end, size_t max_depth) {
  llmw_document item = {0};
  bool is_valid = true;
  do {
    llmw_extent extent = {0};
    llmw_extent_advance(&extent, llmw_text_between(++at, end));
    is_valid = !llmw_document_parse(&item, (llmw_string){at, extent.len}, max_depth);
    at += extent.len;
  } while (is_valid && at < end && *at == ',');
  llmw_document_free(&item);
  return is_valid && at < end && *at == ']' ? at + 1 : NULL;
}

/* If `value` starts stored logprobs that may be too wide to parse, makes it stand for them all. */
static bool scan_logprobs(const scanner *self, llmw_json *value, const char *end, size_t depth,
                          size_t max_depth) {
  const char *at = value->private_source.data;
  if (*at != '[' || !self->is_stored_form || !depth || end - at <= LLMW_JSON_WIDEST ||
      !llmw_text_is(value[-1].private_text, "logprobs"))
    return false;
  const char *list_end = skip_list(at, end, max_depth - depth);
  if (!list_end) return false;
  value->type = LLMW_JSON_OPAQUE;
  value->private_source = llmw_text_between(at, list_end);
  return true;
}

/* Puts the token of `value` at `outline`, and returns where the next token starts. */
static const char *outline_scalar(scanner *self, llmw_json *value, char *outline, const char *end) {
  llmw_string source = value->private_source;
  self->needs_decoding |= value->has_escapes | value->has_non_ascii;
  const char *at = llmw_scan_space(source.data + source.len, end);
  bool is_key = value->type == LLMW_JSON_STRING && at < end && *at == ':';
  value->is_key = is_key;
  *outline = is_key ? LLMW_OUTLINE_KEY : LLMW_OUTLINE_SCALAR;
  return at + is_key;
}

static llmw_json_result scan(scanner *self, llmw_string source, size_t max_depth) {
  const char *end = source.data + source.len;
  size_t depth = 0;
  for (const char *at = source.data; at < end;) {
    char c = *at;
    if ((unsigned char)c <= ' ' && llmw_is_space(c)) {
      at++;
      continue;
    }
    char *outline = llmw_buffer_extend(&self->outline, 1);
    if (!outline) return LLMW_JSON_NO_MEMORY;
    *outline = c;
    if (c == ',' || c == ':' || c == '}' || c == ']') {
      if (c > ':' && depth-- == 0) return LLMW_JSON_INVALID;
      at++;
      continue;
    }
    if (self->values->len == LLMW_JSON_WIDEST * sizeof(llmw_json)) return LLMW_JSON_TOO_WIDE;
    llmw_json *value = llmw_buffer_extend(self->values, sizeof *value);
    if (!value) return LLMW_JSON_NO_MEMORY;
    *value = (llmw_json){.private_source = {at, 1}, .private_text = LLMW_NO_TEXT, .size = 1};
    if (scan_logprobs(self, value, end, depth, max_depth)) {
      *outline = LLMW_OUTLINE_SCALAR;
      at += value->private_source.len;
      continue;
    }
    if (c == '{' || c == '[') {
      if (++depth > max_depth) return LLMW_JSON_TOO_DEEP;
      value->type = c == '{' ? LLMW_JSON_OBJECT : LLMW_JSON_ARRAY;
      at++;
      continue;
    }
    if (!llmw_json_scan_scalar(value, at, end)) return LLMW_JSON_INVALID;
    at = outline_scalar(self, value, outline, end);
  }
  return LLMW_JSON_OK;
}

llmw_json_result llmw_document_parse(llmw_document *document, llmw_string source,
                                     size_t max_depth) {
  scanner self = {.values = &document->values, .is_stored_form = document->is_stored_form};
  document->values.len = 0;
  if (!source.len) return LLMW_JSON_INVALID;
  if (max_depth > LLMW_JSON_DEEPEST) max_depth = LLMW_JSON_DEEPEST;
  llmw_json_result result =
      reserve(&self, source.len) ? scan(&self, source, max_depth) : LLMW_JSON_NO_MEMORY;
  const char *end = source.data + source.len;
  llmw_buffer_add_char(&self.outline, '\0');
  if (self.outline.failed) result = LLMW_JSON_NO_MEMORY;
  if (!result) result = llmw_tree_nest(&document->values, self.outline.data, end);
  if (!result && self.needs_decoding) result = llmw_document_decode(document);
  if (result) document->values.len = 0;
  llmw_buffer_free(&self.outline);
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

/* Keys are compared, and what is invalid must be known as such, so those cannot wait. */
static bool can_defer(const llmw_json *string) {
  return string->has_escapes && !string->is_key && !string->has_lone_surrogate &&
         (!string->has_non_ascii || llmw_utf8_is_valid(string->private_text));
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
    if (document->defers_unescaping && can_defer(value)) {
      value->is_deferred = true;
      value->private_text.data = room;
      room += value->private_source.len;
      continue;
    }
    if (value->has_escapes) room += llmw_json_decode_scalar(value, room);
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
