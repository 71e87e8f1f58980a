/* As much of CommonMark as tells whether the next byte of an answer is quoted: in a code span, a
 * code block or a block quote. HTML and links are read as plain text. */
#ifndef LLMW_MARKUP_MARKDOWN_H
#define LLMW_MARKUP_MARKDOWN_H

#include "base/text.h"

/* What nests deeper counts as quoted. */
enum {
  LLMW_DEEPEST_NESTING = 16,
  LLMW_LONGEST_HEAD = 160
};

typedef enum llmw_quoting {
  LLMW_MAY_BE_QUOTED, /* A backtick is open, and only its partner would make that a code span. */
  LLMW_IS_QUOTED,
  LLMW_IS_PLAIN,
  LLMW_MAY_END_FENCE /* It would be plain if a line break came first. */
} llmw_quoting;

typedef enum llmw_leaf {
  LLMW_NO_LEAF,
  LLMW_PARAGRAPH,
  LLMW_HEADING,
  LLMW_INDENTED_CODE,
  LLMW_FENCED_CODE
} llmw_leaf;

/* Zero-initialise it. It may be copied. */
typedef struct llmw_markdown {
  char last;      /* The latest byte. */
  char last_mark; /* The latest that is no white space; 0 if the line has none. */

  /* A line's head is what may be its markers, with spaces for tabs, and the byte after them. */
  char head[LLMW_LONGEST_HEAD + 2];
  size_t head_len;
  size_t head_ticks;
  bool is_past_head_ticks;
  bool is_past_head;

  uint8_t containers[LLMW_DEEPEST_NESTING]; /* A list item's indentation, or 0 for a quote. */
  size_t depth;
  bool is_item_empty; /* The innermost container has had only its marker. */
  llmw_leaf leaf;
  char fence_mark;
  size_t fence_len;

  size_t openers[LLMW_DEEPEST_NESTING]; /* Runs of backticks that have no partner so far. */
  size_t opener_count;
  size_t ticks; /* Just before. */
  bool is_escaped;

  size_t watched; /* In a copy that looks ahead: the openers before the byte in question. */
  llmw_quoting quoting;
} llmw_markdown;

void llmw_markdown_add(llmw_markdown *self, llmw_string text);

/* Judges a next byte that is no marker. For LLMW_MAY_BE_QUOTED, give `ahead` the text from that
 * byte on, and a line break at its end, until its `quoting` changes. */
llmw_quoting llmw_markdown_judge(const llmw_markdown *self, llmw_markdown *ahead);

/* Looking ahead has shown that the open backticks have no partners. */
void llmw_markdown_drop_openers(llmw_markdown *self);

#endif
