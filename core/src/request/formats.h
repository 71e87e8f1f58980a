/* The formats in which requests are read. */
#ifndef LLMW_REQUEST_FORMATS_H
#define LLMW_REQUEST_FORMATS_H

#include "request/decoder.h"

/* Each is in its format's read_request.c. `body` is an object, or a bare list of messages. */
typedef void llmw_request_reader(llmw_decoder *decoder, llmw_json *body);

llmw_request_reader llmw_read_llmweave_request;
llmw_request_reader llmw_read_openai_chat_request;
llmw_request_reader llmw_read_openai_responses_request;
llmw_request_reader llmw_read_ai_sdk_ui_request;
llmw_request_reader llmw_read_ag_ui_request;
llmw_request_reader llmw_read_anthropic_request;
llmw_request_reader llmw_read_gemini_request;

/* formats/llmweave/write_request.c */
void llmw_write_stored_request(llmw_buffer *out, const llmw_chat *chat);

/* The same without the messages. Of the tools and native members it says only that there are some,
 * and of the format only its type. */
void llmw_write_stored_outline(llmw_buffer *out, const llmw_chat *chat);

#endif
