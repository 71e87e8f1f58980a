#define LLMW_JSON_INTERNALS
#include "json/shape.h"

#include "json/scalar.h"

static const char *end_of(llmw_string text) { return text.data + text.len; }

llmw_json_result llmw_shape_learn(llmw_shape *shape, llmw_string source, size_t max_depth) {
  shape->document.values.len = 0;
  llmw_buffer_set(&shape->source, source);
  if (shape->source.failed) return LLMW_JSON_NO_MEMORY;
  return llmw_document_parse(&shape->document, llmw_buffer_text(&shape->source), max_depth);
}

bool llmw_shape_compare(const llmw_shape *shape, llmw_string source, llmw_shape_diff *diff) {
  llmw_json *value = llmw_document_root(&shape->document);
  if (!value) return false;
  const llmw_json *last = value + value->size - 1;
  const char *known = shape->source.data;
  const char *known_end = known + shape->source.len;
  const char *at = source.data;
  const char *end = end_of(source);
  diff->count = 0;
  for (const char *resumed = known;; resumed = known) {
    size_t known_left = (size_t)(known_end - known);
    size_t left = (size_t)(end - at);
    size_t same = llmw_scan_same(known, at, left < known_left ? left : known_left);
    if (same == left && same == known_left) return true;
    known += same;
    at += same;

    while (value < last && value[1].private_source.data <= known) value++;
    bool is_scalar = value->type < LLMW_JSON_ARRAY && !value->is_key;
    /* A number that grew differs just past its old end. */
    bool has_grown = value->type == LLMW_JSON_NUMBER && known == end_of(value->private_source);
    bool is_inside = is_scalar && (known < end_of(value->private_source) || has_grown);
    if (!is_inside || value->private_source.data < resumed) {
      /* Anthropic varies the white space among the closing brackets. */
      bool is_past_values =
          known >= (is_scalar ? end_of(value->private_source) : value->private_source.data + 1);
      return value == last && is_past_values &&
             llmw_text_equal_but_for_space(llmw_text_between(known, known_end),
                                           llmw_text_between(at, end));
    }

    if (diff->count == LLMW_SHAPE_MAX_CHANGES) return false;
    llmw_shape_change *change = &diff->changes[diff->count++];
    at -= known - value->private_source.data;
    change->before = value;
    if (at == end || !llmw_json_scan_scalar(&change->after, at, end)) return false;
    known = end_of(value->private_source);
    at = end_of(change->after.private_source);
  }
}

/* Sets the source of `value`, which starts at `at`, and of all in it. Returns its end. Only scalars
 * have changed, so the rest is passed over by its known length. */
static const char *relocate(llmw_json *value, const char *at, const char *end,
                            bool *needs_decoding) {
  const char *start = at;
  if (value->type >= LLMW_JSON_ARRAY) {
    at++;
    for (llmw_json *child = value + 1; child < value + value->size; child += child->size) {
      while (*at == ',' || *at == ':' || (unsigned char)*at <= ' ') at++;
      at = relocate(child, at, end, needs_decoding);
    }
    at = llmw_scan_space(at, end) + 1;
  } else {
    at += value->private_source.len;
    bool is_string = value->type == LLMW_JSON_STRING;
    value->private_text = is_string ? llmw_text_between(start + 1, at - 1) : LLMW_NO_TEXT;
    *needs_decoding |= value->has_escapes | value->has_non_ascii;
  }
  value->private_source = llmw_text_between(start, at);
  value->private_access = LLMW_JSON_UNSEEN;
  value->was_sanitized = false;
  return at;
}

llmw_json_result llmw_shape_update(llmw_shape *shape, llmw_string source,
                                   const llmw_shape_diff *diff) {
  for (size_t i = 0; i < diff->count; i++) {
    llmw_json *value = diff->changes[i].before;
    const llmw_json *changed = &diff->changes[i].after;
    value->type = changed->type;
    value->private_source.len = changed->private_source.len;
    value->has_escapes = changed->has_escapes;
    value->has_non_ascii = changed->has_non_ascii;
  }
  llmw_buffer_set(&shape->source, source);
  if (shape->source.failed) return LLMW_JSON_NO_MEMORY;
  const char *end = end_of(llmw_buffer_text(&shape->source));
  bool needs_decoding = false;
  relocate(llmw_document_root(&shape->document), llmw_scan_space(shape->source.data, end), end,
           &needs_decoding);
  return needs_decoding ? llmw_document_decode(&shape->document) : LLMW_JSON_OK;
}

void llmw_shape_free(llmw_shape *shape) {
  llmw_buffer_free(&shape->source);
  llmw_document_free(&shape->document);
}
