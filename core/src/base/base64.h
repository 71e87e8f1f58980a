#ifndef LLMW_BASE_BASE64_H
#define LLMW_BASE_BASE64_H

#include "base/buffer.h"

/* Adds the bytes that `text` encodes, up to its padding or its first foreign character. */
void llmw_base64_decode(llmw_buffer *buffer, llmw_string text);

#endif
