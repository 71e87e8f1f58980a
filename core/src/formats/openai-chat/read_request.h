#ifndef LLMW_FORMATS_OPENAI_CHAT_READ_REQUEST_H
#define LLMW_FORMATS_OPENAI_CHAT_READ_REQUEST_H

#include "request/formats.h"

void llmw_read_chat_message(llmw_decoder *decoder, llmw_json *item);

#endif
