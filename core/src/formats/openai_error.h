/* An error in the words of OpenAI's APIs. */
#ifndef LLMW_FORMATS_OPENAI_ERROR_H
#define LLMW_FORMATS_OPENAI_ERROR_H

#include "relay/format.h"

/* Neither is ever empty. */
llmw_string llmw_openai_error_code(const llmw_reply_error *error);
llmw_string llmw_openai_error_message(const llmw_reply_error *error);

void llmw_write_openai_error_body(llmw_reply *reply, const llmw_reply_error *error);

#endif
