/* Memory that is all freed at once. Zero-initialise it. When memory runs out, `failed` sticks and
 * results are NULL or empty, so a run of calls needs one check. */
#ifndef LLMW_BASE_ARENA_H
#define LLMW_BASE_ARENA_H

#include "base/buffer.h"

typedef struct llmw_arena {
  llmw_buffer blocks; /* Of void *. */
  char *room;
  size_t room_len;
  bool failed;
} llmw_arena;

/* Zeroed, and aligned for any of this library's types. */
void *llmw_arena_take(llmw_arena *arena, size_t size);

/* Takes over `buffer`, which it leaves empty. */
llmw_string llmw_arena_keep(llmw_arena *arena, llmw_buffer *buffer);

void llmw_arena_free(llmw_arena *arena);

#endif
