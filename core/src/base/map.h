/* A hash table from non-zero 64-bit keys to pointers or counts. Zero-initialise it. */
#ifndef LLMW_BASE_MAP_H
#define LLMW_BASE_MAP_H

#include "llmweave.h"

typedef union llmw_map_value {
  const void *pointer;
  size_t number;
} llmw_map_value;

typedef struct llmw_map {
  struct llmw_map_slot *slots;
  size_t capacity;
  size_t count;
} llmw_map;

/* A missing key gives NULL, or 0. */
llmw_map_value llmw_map_get(const llmw_map *map, uint64_t key);

/* A key's value, added as NULL or 0 if missing. It lasts until the next call. Returns NULL if
 * memory runs out. */
llmw_map_value *llmw_map_at(llmw_map *map, uint64_t key);

void llmw_map_free(llmw_map *map);

#endif
