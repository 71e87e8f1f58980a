/* Some SDKs hand over an event with its keys in their own language's style. Spelling it as the wire
 * does lets one reader serve both, and keeps what is sent back valid. */
#ifndef LLMW_FORMATS_SPELLING_H
#define LLMW_FORMATS_SPELLING_H

#include "aggregate/events.h"

typedef struct llmw_spelling {
  bool is_camel_case;    /* The wire is; else it is snake_case. */
  const char *data_keys; /* Words: members that hold the model's or the user's own keys. */
  const char *byte_keys; /* Words: members that an SDK dumps in base64 for URLs. May be NULL. */
} llmw_spelling;

/* Writes a key and its colon. */
void llmw_write_respelled_key(llmw_buffer *out, llmw_json *key, bool is_camel_case);

/* Writes `value` in the wire's spelling, without the nulls of unset members. */
void llmw_write_respelled(llmw_buffer *out, llmw_json *value, const llmw_spelling *wire);

/* Hands `read` such a copy of `event`. */
void llmw_read_respelled(llmw_response *response, llmw_json *event, const llmw_spelling *wire,
                         void (*read)(llmw_response *response, llmw_json *event));

#endif
