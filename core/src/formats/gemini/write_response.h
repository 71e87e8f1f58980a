#ifndef LLMW_FORMATS_GEMINI_WRITE_RESPONSE_H
#define LLMW_FORMATS_GEMINI_WRITE_RESPONSE_H

#include "relay/values.h"

/* A candidate's `groundingMetadata`: Gemini's own, or one made from another provider's citations
 * (write_response_grounding.c). */
void llmw_write_gemini_grounding(llmw_reply *reply, uint32_t candidate);

#endif
