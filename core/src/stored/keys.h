/* What the writers and readers of the stored form (docs/formats.md) share. */
#ifndef LLMW_STORED_KEYS_H
#define LLMW_STORED_KEYS_H

#include "json/value.h"

enum {
  LLMW_STORED_VERSION = 1
};

/* The keys of prose, by its llmw_part_kind. */
extern const char *const llmw_prose_keys[];

bool llmw_is_last_chunk(llmw_json *stored);

/* Whether a response's text is that of LlmResponse.fromError, and so not the model's. */
bool llmw_is_synthetic(llmw_json *stored);

#endif
