/* What a stream shares with a whole message. */
#ifndef LLMW_FORMATS_ANTHROPIC_WRITE_RESPONSE_H
#define LLMW_FORMATS_ANTHROPIC_WRITE_RESPONSE_H

#include "relay/values.h"

static inline bool llmw_is_claude(llmw_dialect dialect) {
  return dialect == LLMW_DIALECT_ANTHROPIC;
}

/* Gemini cuts its text wherever a signature comes, and some clients show only the last block. */
static inline bool llmw_flows_on(const llmw_reply_part *part) {
  return part->dialect == LLMW_DIALECT_GEMINI && !part->is_thought;
}

void llmw_write_claude_usage(llmw_reply *reply);
void llmw_write_claude_head(llmw_reply *reply);
void llmw_write_claude_stop(llmw_reply *reply, const llmw_ending *ending);

/* The envelope for what follows the last thinking. The API's own calls and text need none. */
llmw_string llmw_last_claude_envelope(llmw_reply *reply);

void llmw_write_thinking_members(llmw_buffer *out, llmw_string text, llmw_string envelope);

/* All of a call but its `input`. */
void llmw_write_claude_call(llmw_reply *reply, const llmw_reply_part *call);

/* The API can cite another provider's source only if it is a page. */
bool llmw_claude_can_cite(const llmw_reply *reply, const llmw_cited *cited);

void llmw_write_claude_citation(llmw_reply *reply, const char *key, const llmw_cited *cited);
void llmw_write_claude_error(llmw_reply *reply, const llmw_reply_error *error);
void llmw_write_claude_error_body(llmw_reply *reply, const llmw_reply_error *error);
void llmw_write_claude_body(llmw_reply *reply, const llmw_ending *ending);

#endif
