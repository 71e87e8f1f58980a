#ifndef LLMW_FORMATS_OPENAI_RESPONSES_READ_REQUEST_H
#define LLMW_FORMATS_OPENAI_RESPONSES_READ_REQUEST_H

#include "request/formats.h"

/* read_request_input.c: a user's or a system message. `item` is NULL for a bare text. */
void llmw_read_responses_prompt(llmw_decoder *decoder, llmw_json *item, llmw_json *content);
void llmw_read_responses_item(llmw_decoder *decoder, llmw_json *item);

/* The other members of an item, with those of one entry of its content as `content`. */
llmw_native llmw_with_content(llmw_decoder *decoder, llmw_native item, llmw_native entry);

/* read_request_answers.c. Returns false if `item` is nothing that a model wrote. */
bool llmw_read_responses_answer(llmw_decoder *decoder, llmw_json *item, llmw_string type);

/* read_request_tools.c: the body's tools, those that an item of the input adds, and the choice. */
void llmw_read_responses_tools(llmw_decoder *decoder, llmw_json *body);
void llmw_read_responses_late_tools(llmw_decoder *decoder, llmw_json *item);
void llmw_read_responses_choice(llmw_decoder *decoder, llmw_json *body);

#endif
