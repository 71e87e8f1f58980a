#include "exchange.h"

#include <malloc.h>
#include <stdlib.h>
#include <string.h>

static char input[1 << 16];
llmw_output llmw_current_output;

llmw_string llmw_input_text(size_t len) { return (llmw_string){input, len}; }

char *LLMW_EXPORT(input_area)(void) { return input; }
size_t LLMW_EXPORT(input_capacity)(void) { return sizeof input; }
llmw_output *LLMW_EXPORT(output)(void) { return &llmw_current_output; }

/* The allocator's own, which can grow a block in place, is 800 gzipped bytes and seldom does. */
/* NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name): libc's are reserved. */
void *realloc(void *memory, size_t size) {
  void *moved = malloc(size);
  if (!moved || !memory) return moved;
  size_t known = malloc_usable_size(memory);
  memcpy(moved, memory, known < size ? known : size);
  free(memory);
  return moved;
}
