/* `tokenUsage` and `usageMetadata`. */
#ifndef LLMW_STORED_USAGE_H
#define LLMW_STORED_USAGE_H

#include "aggregate/model.h"

/* The counts of llmw_count, and then two with Gemini's meanings. */
enum {
  LLMW_STORED_PROMPT = LLMW_COUNT_KINDS,
  LLMW_STORED_CANDIDATES,
  LLMW_STORED_COUNTS
};

/* Returns whether there is any usage to store. */
bool llmw_stored_counts(int64_t *stored, const llmw_usage *usage);

/* `ended` is the response if its last chunk has been pulled, else NULL. */
void llmw_write_usage(llmw_buffer *out, const llmw_usage *usage, llmw_response *ended);

#endif
