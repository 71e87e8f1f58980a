#include "base/tool_alias.h"

enum {
  HASH_DIGITS = 8,
  LONGEST_STEM = LLMW_LONGEST_TOOL_NAME - HASH_DIGITS - 1
};

static void add_legal(llmw_buffer *out, llmw_string text, size_t most) {
  for (size_t i = 0; i < text.len && i < most; i++) {
    char c = text.data[i];
    bool is_legal = llmw_is_letter(c) || ((llmw_is_digit(c) || c == '-') && i);
    llmw_buffer_add_char(out, (char)(is_legal ? c : '_'));
  }
}

void llmw_add_tool_alias(llmw_buffer *out, llmw_string space, llmw_string name) {
  /* The name says more to the model than its namespace does, so that is cut first. */
  if (space.len && name.len + 1 < LONGEST_STEM) {
    add_legal(out, space, LONGEST_STEM - name.len - 1);
    llmw_buffer_add_char(out, '_');
  }
  add_legal(out, name, LONGEST_STEM);
  llmw_buffer_add_char(out, '_');
  uint64_t hash = llmw_text_hash(llmw_text_hash(1, space), name);
  hash ^= hash >> 32;
  for (int i = 0; i < HASH_DIGITS; i++, hash >>= 4)
    llmw_buffer_add_char(out, "0123456789abcdef"[hash & 15]);
}
