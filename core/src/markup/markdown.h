/* As much of Markdown as tells whether the next byte of an answer is in code. */
#ifndef LLMW_MARKUP_MARKDOWN_H
#define LLMW_MARKUP_MARKDOWN_H

#include "base/text.h"

/* Zero-initialise it. */
typedef struct llmw_markdown {
  size_t run; /* Of backticks or tildes, just before. */
  char run_mark;
  bool run_starts_line;
  size_t code_run; /* The run that opened the code; 0 outside code. */
  char code_mark;
  bool is_in_fence;
  bool line_has_text;
} llmw_markdown;

void llmw_markdown_add(llmw_markdown *self, llmw_string text);

/* For a next byte that is no backtick or tilde. */
bool llmw_markdown_is_in_code(llmw_markdown *self);

#endif
