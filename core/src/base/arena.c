#include "base/arena.h"

#include <stdlib.h>

enum {
  ALIGNMENT = 8,
  BLOCK_BYTES = 4096
};

static void *own(llmw_arena *arena, void *block) {
  void **slot = block ? llmw_buffer_extend(&arena->blocks, sizeof *slot) : NULL;
  if (slot) return *slot = block;
  free(block);
  arena->failed = true;
  return NULL;
}

void *llmw_arena_take(llmw_arena *arena, size_t size) {
  size += ALIGNMENT - 1 - (size + ALIGNMENT - 1) % ALIGNMENT;
  if (size > BLOCK_BYTES / 4) return own(arena, calloc(1, size));
  if (!arena->room || size > arena->room_len) {
    arena->room = own(arena, calloc(1, BLOCK_BYTES));
    if (!arena->room) return NULL;
    arena->room_len = BLOCK_BYTES;
  }
  arena->room += size;
  arena->room_len -= size;
  return arena->room - size;
}

llmw_string llmw_arena_keep(llmw_arena *arena, llmw_buffer *buffer) {
  llmw_buffer kept = *buffer;
  *buffer = (llmw_buffer){0};
  if (kept.failed || !kept.len) {
    arena->failed |= kept.failed;
    llmw_buffer_free(&kept);
    return LLMW_NO_TEXT;
  }
  return own(arena, kept.data) ? llmw_buffer_text(&kept) : LLMW_NO_TEXT;
}

void llmw_arena_free(llmw_arena *arena) {
  for (size_t i = 0; i < LLMW_ITEM_COUNT(void *, arena->blocks); i++)
    free(LLMW_ITEMS(void *, arena->blocks)[i]);
  llmw_buffer_free(&arena->blocks);
  *arena = (llmw_arena){0};
}
