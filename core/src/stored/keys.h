/* What the writers and readers of the stored form (docs/formats.md) share. */
#ifndef LLMW_STORED_KEYS_H
#define LLMW_STORED_KEYS_H

#include "aggregate/events.h"

enum {
  LLMW_LONGEST_STREAM_ID = 22
};

/* Whether it has only letters, digits, '-' and '_', and is neither empty nor too long. */
bool llmw_is_stream_id(llmw_string id);

/* Whether it is in a version, or uses it in a way, that this release does not know. */
bool llmw_is_from_later_release(llmw_json *stored);

/* The keys of prose, by its llmw_part_kind. */
extern const char *const llmw_prose_keys[];

/* A citation's member, which may be an index into the `passages` of its response or message. */
llmw_json *llmw_passage_of(llmw_json *citation, const char *key, llmw_json *passages);

/* Of a part that is no call, media or block. */
llmw_part_kind llmw_kind_of_stored_prose(llmw_json *part);

/* Writes an object of a part's rare members, or nothing. For prose, `thought` is its kind. */
void llmw_write_rare_members(llmw_buffer *out, llmw_json *part, bool is_thought_rare);

/* Copies the members of a JSON object, given as compact text, into an open one. It may be empty. */
void llmw_write_inside(llmw_buffer *out, llmw_string object);

bool llmw_is_last_chunk(llmw_json *stored);

/* Whether a response's text is that of LlmResponse.fromError, and so not the model's. */
bool llmw_is_synthetic(llmw_json *stored);

#endif
