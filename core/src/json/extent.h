/* Finds where an object or array ends while its text is still arriving, reading each byte once. It
 * only counts brackets: whether the text is valid is for the parser to say. Zero-initialise it. */
#ifndef LLMW_JSON_EXTENT_H
#define LLMW_JSON_EXTENT_H

#include "base/text.h"

typedef struct llmw_extent {
  size_t len; /* Bytes read; once closed, the value's length. */
  size_t depth;
  bool is_in_string;
  bool is_closed;
} llmw_extent;

/* `text` is all of the value so far. Returns whether its first bracket has been closed. */
bool llmw_extent_advance(llmw_extent *extent, llmw_string text);

#endif
