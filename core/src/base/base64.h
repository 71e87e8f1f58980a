#ifndef LLMW_BASE_BASE64_H
#define LLMW_BASE_BASE64_H

#include "base/buffer.h"

/* Adds the bytes that `text` encodes, in the standard alphabet or that of URLs. White space and
 * padding are skipped. Returns false, having stopped there, at any other character. */
bool llmw_base64_decode(llmw_buffer *buffer, llmw_string text);

/* Adds `bytes` in the standard alphabet, with padding. */
void llmw_base64_encode(llmw_buffer *buffer, llmw_string bytes);

#endif
