/* `tokenUsage` and `usageMetadata`. */
#ifndef LLMW_STORED_USAGE_H
#define LLMW_STORED_USAGE_H

#include "aggregate/values.h"

/* The counts of llmw_count, and then two with Gemini's meanings. */
enum {
  LLMW_STORED_PROMPT = LLMW_COUNT_KINDS,
  LLMW_STORED_CANDIDATES,
  LLMW_STORED_COUNTS
};

/* Returns whether there is any usage to store. */
bool llmw_stored_counts(int64_t *stored, const llmw_usage *usage);

/* `prompt_details` is a JSON array, or empty. */
void llmw_write_usage(llmw_buffer *out, const llmw_usage *usage, llmw_string prompt_details);

/* With every count absent. */
llmw_usage llmw_no_usage(void);

/* That of a stored chunk or response. */
llmw_usage llmw_usage_of_stored(llmw_json *stored);

#endif
