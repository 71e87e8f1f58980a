/* A growing run of bytes, also used as an array of structs. Zero-initialise it. When memory runs
 * out, `failed` sticks and additions do nothing, so a run of additions needs one check. */
#ifndef LLMW_BASE_BUFFER_H
#define LLMW_BASE_BUFFER_H

#include "base/text.h"

typedef struct llmw_buffer {
  char *data;
  size_t len;
  size_t capacity;
  bool failed;
} llmw_buffer;

/* The items of a const buffer are const. */
#define LLMW_ITEMS(type, buffer)                                                                   \
  _Generic(&(buffer), llmw_buffer *                                                                \
           : (type *)(void *)(buffer).data, default                                                \
           : (type const *)(const void *)(buffer).data)
#define LLMW_ITEM_COUNT(type, buffer) ((buffer).len / sizeof(type))

bool llmw_buffer_grow(llmw_buffer *buffer, size_t extra);

/* Adds `len` bytes, at least one, for the caller to fill. Returns them, or NULL. */
static inline void *llmw_buffer_extend(llmw_buffer *buffer, size_t len) {
  if (buffer->capacity - buffer->len < len && !llmw_buffer_grow(buffer, len)) return NULL;
  buffer->len += len;
  return buffer->data + buffer->len - len;
}

LLMW_TINY llmw_string llmw_buffer_text(const llmw_buffer *buffer) {
  return (llmw_string){buffer->data ? buffer->data : "", buffer->len};
}

void llmw_buffer_add_bytes(llmw_buffer *buffer, const void *bytes, size_t len);

static inline void llmw_buffer_add(llmw_buffer *buffer, llmw_string text) {
  llmw_buffer_add_bytes(buffer, text.data, text.len);
}

void llmw_buffer_add_char(llmw_buffer *buffer, char c);
void llmw_buffer_add_literal(llmw_buffer *buffer, const char *terminated);
void llmw_buffer_add_number(llmw_buffer *buffer, uint64_t number);
void llmw_buffer_set(llmw_buffer *buffer, llmw_string text);

/* Empties it and, unless it is small, gives its memory back. `failed` stays. */
void llmw_buffer_recycle(llmw_buffer *buffer);

/* Leaves it as if zero-initialised. */
void llmw_buffer_free(llmw_buffer *buffer);

#endif
