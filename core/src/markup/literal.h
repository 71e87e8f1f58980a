/* Turns a value into JSON as it arrives. One grammar covers Python's literals and keyword
 * arguments, and Gemma's objects. Nothing is repaired: what it cannot read gives no valid JSON. */
#ifndef LLMW_MARKUP_LITERAL_H
#define LLMW_MARKUP_LITERAL_H

#include "base/buffer.h"

/* Zero-initialise it. */
typedef struct llmw_literal {
  bool is_arguments; /* Its first parenthesis opens an object. */
  bool is_over;      /* Its first bracket has closed, or it has gone wrong. */
  size_t depth;
  const char *quote; /* What ends the string that it is in. */
  bool owes_comma;
  bool is_after_opening;
  uint64_t commas; /* A bit for each open bracket that has had one, the innermost lowest. */
} llmw_literal;

/* Returns how many bytes it has used. Unless `is_all`, it leaves a token that may go on. */
size_t llmw_read_literal(llmw_literal *self, llmw_string text, bool is_all, llmw_buffer *json);

/* Adds `text` as the inside of a JSON string. */
void llmw_add_escaped(llmw_buffer *json, llmw_string text);

#endif
