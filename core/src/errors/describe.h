/* Says what a body looks like when it is no LLM response. */
#ifndef LLMW_ERRORS_DESCRIBE_H
#define LLMW_ERRORS_DESCRIBE_H

#include "base/buffer.h"

/* Whether a body that starts with `head` is worth showing to a person as it is. */
bool llmw_is_plain_text(llmw_string head);

/* Adds a phrase that can follow "looks like", such as `an HTML page titled "Blocked"`. */
void llmw_describe_body(llmw_buffer *out, llmw_string head);

/* Adds the start of `text`, in quotes. */
void llmw_quote_start(llmw_buffer *out, llmw_string text);

/* The same, with each byte that is not visible ASCII as an escape. */
void llmw_quote_bytes(llmw_buffer *out, llmw_string text);

#endif
