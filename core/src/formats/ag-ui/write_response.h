/* What the files that write AG-UI's events share. */
#ifndef LLMW_FORMATS_AG_UI_WRITE_RESPONSE_H
#define LLMW_FORMATS_AG_UI_WRITE_RESPONSE_H

#include "relay/server_calls.h"

typedef enum llmw_ag_message_kind {
  LLMW_AG_NO_MESSAGE,
  LLMW_AG_ASSISTANT,
  LLMW_AG_REASONING
} llmw_ag_message_kind;

typedef struct llmw_ag_state {
  llmw_ag_message_kind latest; /* Of this turn. */
  uint64_t number;             /* In that message's id; 0 if it has the turn's own. */
  bool is_open;
  bool has_turn_id; /* A message of this turn has got it. */
  llmw_map calls;   /* By id: how often the thread has it, and whether the latest was not shown. */
  llmw_map sources; /* How often each has been cited. */
  llmw_buffer interrupts; /* JSON objects with commas between. */
  llmw_server_calls server_calls;
} llmw_ag_state;

/* ---- write_response.c ---- */

llmw_buffer *llmw_ag_begin_event(llmw_reply *reply, const char *type);

/* Ends any text, and makes sure that the latest message is the assistant's. */
void llmw_ag_prepare_for_call(llmw_reply *reply);
void llmw_ag_write_latest_id(llmw_reply *reply, const char *key);

/* ---- write_calls.c ---- */

/* Takes note of the thread's calls, and puts into it what the user decided of a provider's. */
void llmw_ag_continue_calls(llmw_reply *reply);

void llmw_ag_write_call(llmw_reply *reply, const llmw_reply_part *call);
void llmw_ag_write_provider_approval(llmw_reply *reply, const llmw_provider_approval *approval);
void llmw_ag_add_interrupt(llmw_reply *reply, llmw_string call_id, llmw_string token);
void llmw_ag_write_result(llmw_reply *reply, const llmw_tool_result *result);

#endif
