/* What the files that write a UI message stream share. */
#ifndef LLMW_FORMATS_AI_SDK_UI_WRITE_RESPONSE_H
#define LLMW_FORMATS_AI_SDK_UI_WRITE_RESPONSE_H

#include "relay/server_calls.h"

typedef struct llmw_ui_state {
  uint64_t block_id; /* Of the open text or reasoning; 0 for none. */
  bool is_reasoning;
  bool has_block_ended; /* Its end waits for the next event, in case it must carry the envelope. */
  llmw_map call_phases; /* Of this turn, by the call's index. */
  llmw_map call_ids;    /* Those that the page's message has a part for. */
  llmw_map sources;     /* How often each has been cited. */
  llmw_server_calls server_calls;
} llmw_ui_state;

/* ---- write_response.c ---- */

llmw_buffer *llmw_ui_begin_event(llmw_reply *reply, const char *type);

/* Opens this library's own `providerMetadata`, which two '}' close. */
void llmw_ui_open_metadata(llmw_buffer *out);

/* The members of a file. `data` is base64. */
void llmw_ui_write_file(llmw_reply *reply, llmw_string type, llmw_string data);

/* ---- write_calls.c ---- */

/* Takes note of the calls in the message that the answer continues. */
void llmw_ui_continue_calls(llmw_reply *reply);

void llmw_ui_write_fragment(llmw_reply *reply, const llmw_reply_part *call, llmw_string fragment);
void llmw_ui_write_call(llmw_reply *reply, const llmw_reply_part *call, llmw_string envelope);
void llmw_ui_write_block(llmw_reply *reply, const llmw_reply_part *block);
void llmw_ui_write_result(llmw_reply *reply, const llmw_tool_result *result);
void llmw_ui_write_approval(llmw_reply *reply, llmw_string call_id, llmw_string token);

#endif
