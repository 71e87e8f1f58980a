#ifndef LLMW_FORMATS_GEMINI_WRITE_RESPONSE_H
#define LLMW_FORMATS_GEMINI_WRITE_RESPONSE_H

#include "relay/values.h"

/* A candidate's `groundingMetadata`, if it has any. The provider's offsets count in its own turn
 * and parts, so where those are joined they are counted again, from the start of the answer's text.
 */
void llmw_write_gemini_grounding(llmw_reply *reply, uint32_t candidate, bool renumbers_parts);

#endif
