#include "base/map.h"

#include <stdlib.h>

typedef struct llmw_map_slot {
  uint64_t key;
  llmw_map_value value;
} slot;

static slot *find(const llmw_map *map, uint64_t key) {
  size_t at = (size_t)(((key ^ key >> 32) * UINT64_C(0x9E3779B97F4A7C15)) >> 32);
  for (;; at++) {
    slot *candidate = &map->slots[at & (map->capacity - 1)];
    if (candidate->key == key || !candidate->key) return candidate;
  }
}

static bool grow(llmw_map *map) {
  llmw_map grown = {NULL, map->capacity ? map->capacity * 2 : 16, map->count};
  grown.slots = calloc(grown.capacity, sizeof *grown.slots);
  if (!grown.slots) return false;
  for (size_t i = 0; i < map->capacity; i++) {
    if (map->slots[i].key) *find(&grown, map->slots[i].key) = map->slots[i];
  }
  free(map->slots);
  *map = grown;
  return true;
}

llmw_map_value llmw_map_get(const llmw_map *map, uint64_t key) {
  return map->count ? find(map, key)->value : (llmw_map_value){NULL};
}

llmw_map_value *llmw_map_at(llmw_map *map, uint64_t key) {
  if (map->count >= map->capacity / 2 && !grow(map)) return NULL;
  slot *found = find(map, key);
  if (!found->key) map->count++;
  found->key = key;
  return &found->value;
}

void llmw_map_free(llmw_map *map) {
  free(map->slots);
  *map = (llmw_map){0};
}
