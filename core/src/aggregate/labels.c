/* Indexes and ids from the wire are hashed, so none of them sizes an allocation. */
#include "aggregate/internal.h"

enum {
  BYTES_PER_LABEL = 16
};

llmw_label llmw_label_number(llmw_label scope, int64_t number) {
  /* SplitMix64's finaliser. */
  uint64_t hash = scope * UINT64_C(0x9E3779B97F4A7C15) + (uint64_t)number;
  hash = (hash ^ hash >> 30) * UINT64_C(0xBF58476D1CE4E5B9);
  hash = (hash ^ hash >> 27) * UINT64_C(0x94D049BB133111EB);
  return (hash ^ hash >> 31) | 1;
}

llmw_label llmw_label_text(llmw_label scope, llmw_string text) {
  return text.len ? llmw_label_number(llmw_text_hash(llmw_label_number(scope, 0), text), 0) : 0;
}

static uint64_t key_of(llmw_candidate *candidate, llmw_label label) {
  return llmw_label_number(label, candidate->index);
}

static llmw_map_value *value_in(llmw_response *response, llmw_map *map, uint64_t key) {
  size_t count = map->count;
  llmw_map_value *value = llmw_map_at(map, key);
  if (!value) llmw_edit(response)->lacks_memory = true;
  if (map->count > count) llmw_count_content(response, BYTES_PER_LABEL);
  return value;
}

static llmw_map_value *value_at(llmw_candidate *candidate, llmw_label label) {
  llmw_response *response = candidate->response;
  return value_in(response, &llmw_edit(response)->labels, key_of(candidate, label));
}

size_t llmw_count_key(llmw_response *response, llmw_map *map, uint64_t key) {
  llmw_map_value *value = value_in(response, map, key);
  return value ? value->number++ : 0;
}

llmw_part *llmw_find_part(llmw_candidate *candidate, llmw_label label) {
  if (!candidate || !label) return NULL;
  return llmw_map_get(&candidate->response->labels, key_of(candidate, label)).pointer;
}

void llmw_label_part(llmw_part *part, llmw_label label) {
  if (!part || !label || llmw_find_part(part->candidate, label) == part) return;
  llmw_map_value *value = value_at(part->candidate, label);
  if (value) value->pointer = part;
}

size_t *llmw_number_at(llmw_candidate *candidate, llmw_label label) {
  llmw_map_value *value = candidate ? value_at(candidate, label) : NULL;
  return value ? &value->number : NULL;
}
