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
  diff->is_padded_differently = false;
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
      diff->is_padded_differently = true;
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
    known = change->old_end = end_of(value->private_source);
    at = end_of(change->after.private_source);
  }
}

/* Where a position in the shape's source lies in `source`, past the scalars that changed. */
static const char *moved(const llmw_shape *shape, const llmw_shape_diff *diff, llmw_string source,
                         const char *position) {
  for (size_t i = diff->count; i-- > 0;) {
    const llmw_shape_change *change = &diff->changes[i];
    if (change->old_end <= position) {
      return end_of(change->after.private_source) + (position - change->old_end);
    }
  }
  return source.data + (position - shape->source.data);
}

llmw_json_result llmw_shape_update(llmw_shape *shape, llmw_string source,
                                   const llmw_shape_diff *diff) {
  llmw_json *values = llmw_document_root(&shape->document);
  for (size_t i = 0; i < diff->count; i++) {
    diff->changes[i].before->type = diff->changes[i].after.type;
    diff->changes[i].before->has_escapes = diff->changes[i].after.has_escapes;
    diff->changes[i].before->has_non_ascii = diff->changes[i].after.has_non_ascii;
  }
  for (llmw_json *value = values; value < values + values->size; value++) {
    value->private_source =
        llmw_text_between(moved(shape, diff, source, value->private_source.data),
                          moved(shape, diff, source, end_of(value->private_source)));
  }
  llmw_buffer_set(&shape->source, source);
  if (shape->source.failed) return LLMW_JSON_NO_MEMORY;
  for (llmw_json *value = values; value < values + values->size; value++) {
    value->private_source.data = shape->source.data + (value->private_source.data - source.data);
  }
  return llmw_document_decode(&shape->document);
}

void llmw_shape_free(llmw_shape *shape) {
  llmw_buffer_free(&shape->source);
  llmw_document_free(&shape->document);
}
