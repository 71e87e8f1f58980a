/* Clients' requests as inputs, and what holds for all that is made of them. */
#ifndef TESTS_SUPPORT_DECODING_H
#define TESTS_SUPPORT_DECODING_H

#include "base/buffer.h"
#include "llmweave_gateway.h"
#include "support/check.h"

#define GEMINI_PATH LLMW_LITERAL("/v1beta/models/m:streamGenerateContent?alt=sse")

/* The format whose name a file's name starts with, as in anthropic-tools.json; else llmweave. */
llmw_relay_format format_of_file(const char *path);

/* Turns each {"$envelope": VALUE} into a string of the value's base64. So a sample can show its
 * envelopes, and mutations reach inside them. The caller frees the result. */
llmw_buffer sealed(llmw_string input);

/* The format either says what is wrong with `input`, once it is sealed, or gives a request:
 * - whose stored form reads back, and is written for a provider just as the request itself is;
 * - which each dialect refuses in words, or writes so that it is safe to send;
 * - whose context the format's writer takes.
 * Of an input that `is_sound`, what is written for an API is also a request to its own reader.
 * Returns whether it gave one. */
bool check_decoding(llmw_string input, llmw_relay_format format, bool is_sound);

#endif
