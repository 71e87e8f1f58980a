/* What the writers and readers of the stored form (docs/formats.md) share. */
#ifndef LLMW_STORED_KEYS_H
#define LLMW_STORED_KEYS_H

#include "json/value.h"

/* Whether it is in a version, or uses it in a way, that this release does not know. */
bool llmw_is_from_later_release(llmw_json *stored);

/* The keys of prose, by its llmw_part_kind. */
extern const char *const llmw_prose_keys[];

/* A citation's member, which may be an index into the `passages` of its response or message. */
llmw_json *llmw_passage_of(llmw_json *citation, const char *key, llmw_json *passages);

bool llmw_is_last_chunk(llmw_json *stored);

/* Whether a response's text is that of LlmResponse.fromError, and so not the model's. */
bool llmw_is_synthetic(llmw_json *stored);

#endif
