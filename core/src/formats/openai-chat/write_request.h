#ifndef LLMW_FORMATS_OPENAI_CHAT_WRITE_REQUEST_H
#define LLMW_FORMATS_OPENAI_CHAT_WRITE_REQUEST_H

#include "request/writing.h"

/* The member `messages`. */
void llmw_write_chat_messages(llmw_encoder *encoder, llmw_buffer *out);

#endif
