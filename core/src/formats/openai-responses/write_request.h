#ifndef LLMW_FORMATS_OPENAI_RESPONSES_WRITE_REQUEST_H
#define LLMW_FORMATS_OPENAI_RESPONSES_WRITE_REQUEST_H

#include "request/writing.h"

/* write_request_input.c: the member `input`, and a part of a user's message or of a result. */
void llmw_write_responses_input(llmw_encoder *encoder, llmw_buffer *out);
llmw_piece_writer llmw_write_responses_part;

/* write_request_calls.c. The first gives a call or a result its item's type as `name`. */
void llmw_adapt_responses_call(llmw_encoder *encoder, llmw_piece *piece);
llmw_piece_writer llmw_write_responses_call, llmw_write_responses_result;

#endif
