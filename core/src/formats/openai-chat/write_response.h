/* What write_response_message.c writes for write_response.c. Each adds members to a choice's open
 * `message` or `delta`, and nothing if the choice has none of that. */
#ifndef LLMW_FORMATS_OPENAI_CHAT_WRITE_RESPONSE_H
#define LLMW_FORMATS_OPENAI_CHAT_WRITE_RESPONSE_H

#include "relay/format.h"

/* A whole body's text, thinking and refusal. */
void llmw_write_chat_prose(llmw_reply *reply, uint32_t choice);

/* One piece of them, or of speech, in a stream. */
void llmw_write_chat_delta(llmw_reply *reply, llmw_part_kind kind, llmw_string text);
bool llmw_chat_takes_media(llmw_reply *reply, const llmw_reply_part *part);
bool llmw_is_chat_audio(llmw_reply *reply, const llmw_reply_part *part);

void llmw_write_chat_calls(llmw_reply *reply, uint32_t choice);
void llmw_write_chat_call_delta(llmw_reply *reply, const llmw_reply_part *call, size_t index);

/* Whether the client declared `functions`, and so reads a single `function_call`. */
static inline bool llmw_has_one_call(const llmw_reply *reply) {
  return llmw_json_flag(reply->context, "functions");
}

/* Images, citations, the envelope and speech. The official SDK keeps only the last value of a
 * member that it does not know, so a stream has each of them in one delta. */
void llmw_write_chat_extras(llmw_reply *reply, uint32_t choice, bool is_stream);

#endif
