#define LLMW_JSON_INTERNALS
#include "json/pattern.h"

#include "json/scalar.h"

void llmw_pattern_derive(llmw_pattern *pattern, const llmw_shape *shape,
                         const llmw_shape_diff *diff, const llmw_json *wanted) {
  const char *at = shape->source.data;
  const char *end = at + shape->source.len;
  pattern->holes = pattern->found_holes = 0;
  if (llmw_scan_for(at, end, '\n', '\r') < end) return;
  const llmw_json *root = llmw_document_root(&shape->document);
  const llmw_json *last = root + root->size - 1;
  const llmw_shape_change *change = diff->changes;
  for (const llmw_json *value = root; value <= last; value++) {
    bool has_changed = change < diff->changes + diff->count && change->before == value;
    if (has_changed) change++;
    if (value == wanted) pattern->wanted_hole = pattern->holes;
    if (!has_changed && value != wanted) continue;
    pattern->found_holes |= (uint32_t)(value->private_access != 0) << pattern->holes;
    pattern->stretches[pattern->holes++] = llmw_text_between(at, value->private_source.data);
    at = value->private_source.data + value->private_source.len;
  }
  const char *closers = last->private_source.data + last->private_source.len;
  pattern->stretches[pattern->holes] = llmw_text_between(at, closers);
  pattern->closers = llmw_text_between(closers, end);
}

const char *llmw_pattern_match(const llmw_pattern *pattern, const char *at, const char *end,
                               llmw_json *wanted) {
  llmw_json other;
  for (size_t i = 0;; i++) {
    size_t len = pattern->stretches[i].len;
    if ((size_t)(end - at) <= len || !llmw_scan_equal(pattern->stretches[i].data, at, len))
      return NULL;
    at += len;
    if (i == pattern->holes) break;
    llmw_json *hole = i == pattern->wanted_hole ? wanted : &other;
    if (!llmw_json_scan_scalar(hole, at, end)) return NULL;
    if (pattern->found_holes >> i & 1 && !hole->private_text.len) return NULL;
    at += hole->private_source.len;
  }
  for (size_t i = 0; i < pattern->closers.len; i++) {
    if (pattern->closers.data[i] == ' ') continue;
    while (at < end && *at == ' ') at++;
    if (at == end || *at++ != pattern->closers.data[i]) return NULL;
  }
  return at;
}
