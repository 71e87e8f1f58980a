#include "base/buffer.h"

#include <stdlib.h>
#include <string.h>

enum {
  FIRST_CAPACITY = 120,
  IDLE_CAPACITY = 1024,
  WORD = 8,
  LONGEST_SHORT_COPY = 256
};

bool llmw_buffer_grow(llmw_buffer *buffer, size_t extra) {
  char *data = NULL;
  size_t capacity = buffer->capacity + buffer->capacity / 2 + FIRST_CAPACITY;
  if (!buffer->failed && extra <= SIZE_MAX / 2 - buffer->len) {
    if (capacity < buffer->len + extra) capacity = buffer->len + extra;
    data = realloc(buffer->data, capacity);
  }
  if (!data) {
    buffer->failed = true;
    buffer->capacity = buffer->len; /* So that a smaller addition cannot leave a hole. */
    return false;
  }
  buffer->data = data;
  buffer->capacity = capacity;
  return true;
}

/* In wasm, memcpy of a varying length calls into the engine, which costs more than a short copy. */
LLMW_OUT_OF_LINE void llmw_buffer_add_bytes(llmw_buffer *buffer, const void *bytes, size_t len) {
  char *to = len ? llmw_buffer_extend(buffer, len) : NULL;
  const char *from = bytes;
  if (!to) return;
  if (len > LONGEST_SHORT_COPY) {
    memcpy(to, from, len);
  } else if (len >= WORD) {
    for (size_t at = 0; at < len - WORD; at += WORD) memcpy(to + at, from + at, WORD);
    memcpy(to + len - WORD, from + len - WORD, WORD);
  } else if (len >= WORD / 2) {
    memcpy(to, from, WORD / 2);
    memcpy(to + len - WORD / 2, from + len - WORD / 2, WORD / 2);
  } else {
    to[0] = from[0];
    to[len / 2] = from[len / 2];
    to[len - 1] = from[len - 1];
  }
}

void llmw_buffer_add_char(llmw_buffer *buffer, char c) {
  char *to = llmw_buffer_extend(buffer, 1);
  if (to) *to = c;
}

void llmw_buffer_add_literal(llmw_buffer *buffer, const char *terminated) {
  llmw_buffer_add_bytes(buffer, terminated, strlen(terminated));
}

void llmw_buffer_add_number(llmw_buffer *buffer, uint64_t number) {
  if (number >= 10) llmw_buffer_add_number(buffer, number / 10);
  llmw_buffer_add_char(buffer, (char)('0' + number % 10));
}

void llmw_buffer_set(llmw_buffer *buffer, llmw_string text) {
  buffer->len = 0;
  llmw_buffer_add(buffer, text);
}

void llmw_buffer_recycle(llmw_buffer *buffer) {
  buffer->len = 0;
  if (buffer->capacity > IDLE_CAPACITY && !buffer->failed) llmw_buffer_free(buffer);
}

void llmw_buffer_free(llmw_buffer *buffer) {
  free(buffer->data);
  *buffer = (llmw_buffer){0};
}
