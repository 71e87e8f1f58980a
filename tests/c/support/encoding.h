/* Inputs for the request encoder and the relay writer, and what holds for all that they write. */
#ifndef TESTS_SUPPORT_ENCODING_H
#define TESTS_SUPPORT_ENCODING_H

#include "base/buffer.h"
#include "llmweave_writer.h"
#include "support/reading.h"

enum {
  RELAY_FORMATS = LLMW_RELAY_AG_UI + 1
};

/* An input that starts with "modelName" is a request already. Any other is read as a body, and
 * becomes the answer in a short history. The caller frees the result. */
llmw_buffer request_for(llmw_string input);

/* The JSON of the chunks of `input`, one a line. The caller frees the result. */
llmw_buffer chunks_of(llmw_string input);

/* Each dialect either says what is wrong with `json`, or gives a request that is safe to send. */
void check_request(llmw_string json);

/* Each format writes nothing but whole frames of JSON, and takes every chunk unless `may_refuse`.
 */
void check_relay(llmw_string chunks, bool may_refuse);

/* check_relay on the chunks of `input`, and on a mutation of them. */
void check_relay_of(llmw_string input);

#endif
