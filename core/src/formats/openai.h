/* What OpenAI's three APIs share. */
#ifndef LLMW_FORMATS_OPENAI_H
#define LLMW_FORMATS_OPENAI_H

#include "formats/dialect.h"

/* The scopes of labels. */
enum {
  SCOPE_TRANSCRIPT = 1,
  SCOPE_EXECUTED_TOOL,
  SCOPE_NTH_CALL,
  SCOPE_DETAIL,
  SCOPE_INDEX,
  SCOPE_ID,
  SCOPE_INDEX_AND_ID,
  SCOPE_LATEST,
  SCOPE_NTH_ITEM,
  SCOPE_CONTENT,
  SCOPE_SUMMARY
};

typedef struct chat_state {
  int64_t streamed_calls;
  bool saw_reasoning;
  bool has_empty_reasoning; /* `reasoning_content` has come, with no text so far. */
  bool saw_empty_body;      /* This and the next are on candidate 0. */
  bool omits_role;          /* Some delta has. */
} chat_state;

LLMW_DEFINE_STATE(chat_state, candidate)

/* sources.c. Offsets count from the start of `part`, or of the answer if that is NULL. */
void llmw_read_annotation_in(llmw_candidate *candidate, llmw_part *part, llmw_json *annotation,
                             llmw_text_unit unit);
LLMW_TINY void llmw_read_annotation(llmw_candidate *candidate, llmw_part *part,
                                    llmw_json *annotation) {
  llmw_read_annotation_in(candidate, part, annotation, LLMW_UNIT_CODE_POINTS);
}
void llmw_cite_numbered_sources(llmw_response *response);

/* chat_calls.c */
void llmw_read_chat_call_deltas(llmw_candidate *candidate, llmw_json *delta, llmw_json *event);
void llmw_read_chat_calls(llmw_candidate *candidate, llmw_json *message, llmw_json *event);

/* chat_reasoning.c */
void llmw_read_chat_reasoning(llmw_candidate *candidate, llmw_json *delta);

/* Call it before a call's fragment is read. */
void llmw_keep_empty_reasoning(llmw_candidate *candidate);

/* items.c: the output items of Responses and Realtime. */

void llmw_free_item_counts(void *state);

/* Reads `event` if its type, `name`, is about an item, and returns whether it is. */
bool llmw_read_item_event(llmw_candidate *candidate, llmw_json *event, llmw_json *name);

/* The `output`, identity and usage of a response that is over. */
void llmw_read_finished_response(llmw_response *response, llmw_json *body);
void llmw_count_item_usage(llmw_response *response, llmw_json *usage);

/* item_content.c. An item's first part, its head, stands for it. */
llmw_part_kind llmw_item_kind(llmw_json *item);
llmw_part *llmw_begin_item(llmw_candidate *candidate, llmw_part_kind kind, llmw_json *item);
void llmw_finish_item(llmw_part *head, llmw_json *item);

/* The part for one entry of an item's `summary` or `content`; begun if there is none. */
llmw_part *llmw_item_slot(llmw_part *head, llmw_part_kind kind, bool is_summary, int64_t index);

#endif
