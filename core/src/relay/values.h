/* Values that several formats write alike. */
#ifndef LLMW_RELAY_VALUES_H
#define LLMW_RELAY_VALUES_H

#include "relay/format.h"

/* A call's arguments, for an API that has only objects. Free text, or any other value, becomes the
 * member `input`. */
void llmw_write_arguments_object(llmw_buffer *out, const char *key, const llmw_reply_part *call);

/* Whether media is an image, and no draft among the model's thinking. */
bool llmw_is_final_image(llmw_reply *reply, const llmw_reply_part *part);

/* An error's `message`. Clients know an overflow by its words, so one begins with `overflow`. */
void llmw_write_error_message(llmw_reply *reply, const llmw_reply_error *error,
                              const char *overflow);

/* Writes one string of the prose at `index` and of what follows it of the same kind and candidate.
 * Returns the index of the last part in it. */
size_t llmw_write_joined_prose(llmw_reply *reply, const char *key, size_t index);

/* A list's item {"type": "text", "text": ...}, unless the text is empty. */
void llmw_write_text_block(llmw_buffer *out, llmw_string text);

#endif
