/* One live JSON tokeniser for each candidate's answer and each tool call. Zero-initialise it. */
#ifndef LLMW_BINDINGS_LIVE_VALUES_H
#define LLMW_BINDINGS_LIVE_VALUES_H

#include "base/map.h"
#include "records.h"

typedef struct llmw_live_values {
  size_t max_depth;
  llmw_buffer values;
  llmw_map places; /* From 1, in `values`. */
} llmw_live_values;

/* Adds the tokens that `chunk` completes. Returns false if memory runs out. */
bool llmw_live_values_read(llmw_live_values *live, const llmw_chunk *chunk, llmw_batch *batch);

/* Leaves it ready for another turn. */
void llmw_live_values_free(llmw_live_values *live);

#endif
