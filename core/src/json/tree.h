/* The library's only contact with cJSON, which checks the grammar and builds the tree. */
#ifndef LLMW_JSON_TREE_H
#define LLMW_JSON_TREE_H

#include "json/document.h"

/* Tells the scanned `values` of a text that ends at `end` how they nest. `outline` is that text
 * without white space, with "" for each key and null for each scalar. */
llmw_json_result llmw_tree_nest(llmw_buffer *values, llmw_string outline, const char *end);

#endif
