/* An event as the llmweave format gets it, and the redaction of what only that format carries. */
#ifndef LLMW_RELAY_PASSED_EVENT_H
#define LLMW_RELAY_PASSED_EVENT_H

#include "relay/format.h"

/* Its `info` is whole and its citation is redacted. An ending has `identity` and `usage`. */
typedef struct llmw_passed_event {
  llmw_response_event event;
  bool is_first; /* Of its part. */
  bool has_new_details;
  bool renews_identity;          /* The client is to get all of it, not just what has changed. */
  const llmw_reply_error *error; /* In place of the ending's. */
} llmw_passed_event;

/* A code or an id if it is one word, and not prose that could quote anything; else empty. */
llmw_string llmw_public_word(llmw_string word);

/* Copies what may leave of a candidate's extras into an open object. */
void llmw_write_public_extras(llmw_reply *reply, llmw_json *extras);

#endif
