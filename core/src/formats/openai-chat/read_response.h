/* What the files that read Chat Completions share. */
#ifndef LLMW_FORMATS_OPENAI_CHAT_READ_RESPONSE_H
#define LLMW_FORMATS_OPENAI_CHAT_READ_RESPONSE_H

#include "formats/dialect.h"

/* The scopes of labels. */
enum {
  SCOPE_TRANSCRIPT = 1,
  SCOPE_EXECUTED_TOOL,
  SCOPE_NTH_CALL,
  SCOPE_DETAIL
};

typedef struct chat_state {
  int64_t streamed_calls;
  bool saw_reasoning;
  bool has_empty_reasoning; /* `reasoning_content` has come, with no text so far. */
  bool saw_empty_body;      /* This and the rest are on candidate 0. */
  bool omits_role;          /* Some delta has. */
  bool omitted_role_last;   /* The latest delta with content has. */
  bool marks_only_its_end;  /* Some delta with content had no finish reason. */
  bool has_reopened;        /* A role has come again since the last content. */
} chat_state;

LLMW_DEFINE_STATE(chat_state, candidate)

/* read_restarts.c. Returns false for an event that starts a second answer. */
bool llmw_check_chat_start(llmw_response *response, llmw_json *event);

/* read_sources.c */
void llmw_cite_numbered_sources(llmw_response *response);

/* read_calls.c */
void llmw_read_chat_call_deltas(llmw_candidate *candidate, llmw_json *delta, llmw_json *event);
void llmw_read_chat_calls(llmw_candidate *candidate, llmw_json *message, llmw_json *event);

/* read_reasoning.c */
void llmw_read_chat_reasoning(llmw_candidate *candidate, llmw_json *delta);

/* Call it before a call's fragment is read. */
void llmw_keep_empty_reasoning(llmw_candidate *candidate);

/* The signature in `extra_content`, under whichever provider's key; NULL for none. */
llmw_json *llmw_extra_signature(llmw_json *holder);

/* Gives it to `part`, and notes a key other than "google" among the part's fields. */
void llmw_read_extra_signature(llmw_part *part, llmw_json *holder);

#endif
