/* Neighbouring events differ only inside a few scalars. A shape is an earlier event, kept parsed,
 * so that the next one is read by comparing bytes and scanning just the scalars that differ. */
#ifndef LLMW_JSON_SHAPE_H
#define LLMW_JSON_SHAPE_H

#include "json/document.h"

enum {
  LLMW_SHAPE_MAX_CHANGES = 12
};

typedef struct llmw_shape {
  llmw_buffer source;
  llmw_document document;
} llmw_shape;

typedef struct llmw_shape_change {
  llmw_json *before;
  llmw_json after; /* Scanned, not decoded. */
} llmw_shape_change;

typedef struct llmw_shape_diff {
  size_t count;
  llmw_shape_change changes[LLMW_SHAPE_MAX_CHANGES];
} llmw_shape_diff;

/* Copies `source`, an object or array, and parses the copy. */
llmw_json_result llmw_shape_learn(llmw_shape *shape, llmw_string source, size_t max_depth);

/* Whether `source` is valid JSON that differs from the shape only as `diff` then says. */
bool llmw_shape_compare(const llmw_shape *shape, llmw_string source, llmw_shape_diff *diff);

/* Makes the shape the document of `source`, given their diff. */
llmw_json_result llmw_shape_update(llmw_shape *shape, llmw_string source,
                                   const llmw_shape_diff *diff);

void llmw_shape_free(llmw_shape *shape);

#endif
