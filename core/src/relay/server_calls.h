/* What a page is shown of the tools that a provider runs itself, such as its web search. */
#ifndef LLMW_RELAY_SERVER_CALLS_H
#define LLMW_RELAY_SERVER_CALLS_H

#include "relay/format.h"
#include "json/document.h"

/* A block may be a call, its result, both or neither. */
typedef struct llmw_server_call {
  llmw_string id;
  llmw_string name;   /* Empty unless it is a call. */
  llmw_string input;  /* JSON. */
  llmw_string output; /* JSON; empty unless it is a result. */
  bool has_failed;
  bool is_mcp;
  llmw_string approval_id; /* Of the request for approval that it follows. */
} llmw_server_call;

/* Part of a format's state. */
typedef struct llmw_server_calls {
  llmw_document block;
  llmw_document arguments;
  llmw_buffer made_id; /* Of the latest call that had none. */
} llmw_server_calls;

/* The result lasts until the next call. */
llmw_server_call llmw_server_call_in(llmw_reply *reply, llmw_server_calls *calls,
                                     const llmw_reply_part *part);

void llmw_server_calls_free(llmw_server_calls *calls);

#endif
