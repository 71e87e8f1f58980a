/* Checks a text's grammar and builds its tree. This is the library's only contact with cJSON. */
#ifndef LLMW_JSON_TREE_H
#define LLMW_JSON_TREE_H

#include "json/document.h"

/* In an outline, these stand beside brackets, commas and colons. */
enum {
  LLMW_OUTLINE_KEY = 'k', /* With its colon. */
  LLMW_OUTLINE_SCALAR = 's'
};

/* Tells the scanned `values` of a text that ends at `end` how they nest. `outline` has a character
 * for each token of that text, and then a NUL. */
llmw_json_result llmw_tree_nest(llmw_buffer *values, const char *outline, const char *end);

#endif
