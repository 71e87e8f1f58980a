#include "base/buffer.h"

#include <stdlib.h>
#include <string.h>

enum {
  FIRST_CAPACITY = 32,
  IDLE_CAPACITY = 1024,
  SHORT_COPY = 16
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

void llmw_buffer_add_bytes(llmw_buffer *buffer, const void *bytes, size_t len) {
  char *to = len ? llmw_buffer_extend(buffer, len) : NULL;
  if (!to) return;
  if (len > SHORT_COPY) {
    memcpy(to, bytes, len);
    return;
  }
  /* In wasm memcpy calls into the engine, which costs more than copying a token by hand. */
  for (size_t i = 0; i < len; i++) to[i] = ((const char *)bytes)[i];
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
