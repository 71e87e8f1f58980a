/* Finds a child of a wide object or array at once, for code that looks into one many times. A
 * container is indexed when it is first searched. Zero-initialise it. */
#ifndef LLMW_JSON_INDEX_H
#define LLMW_JSON_INDEX_H

#include "base/map.h"
#include "json/value.h"

typedef struct llmw_json_index {
  llmw_map children;
  bool failed; /* Memory ran out, so a search may have missed. */
} llmw_json_index;

/* As llmw_json_member. */
llmw_json *llmw_index_member(llmw_json_index *index, llmw_json *object, llmw_string key);

llmw_json *llmw_index_item(llmw_json_index *index, llmw_json *array, int64_t position);

/* Whether one of the array's items is the string `text`. */
bool llmw_index_has_string(llmw_json_index *index, llmw_json *array, llmw_string text);

void llmw_index_free(llmw_json_index *index);

#endif
