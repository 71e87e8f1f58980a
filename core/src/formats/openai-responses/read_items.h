/* The output items of Responses, which Realtime has too. */
#ifndef LLMW_FORMATS_OPENAI_RESPONSES_READ_ITEMS_H
#define LLMW_FORMATS_OPENAI_RESPONSES_READ_ITEMS_H

#include "formats/dialect.h"

/* The scopes of labels. */
enum {
  SCOPE_INDEX = 1,
  SCOPE_ID,
  SCOPE_INDEX_AND_ID,
  SCOPE_LATEST,
  SCOPE_NTH_ITEM,
  SCOPE_CONTENT,
  SCOPE_SUMMARY
};

/* read_items.c */
void llmw_free_item_counts(void *state);

/* Reads `event` if its type, `name`, is about an item, and returns whether it is. */
bool llmw_read_item_event(llmw_candidate *candidate, llmw_json *event, llmw_json *name);

/* The `output`, identity and usage of a response that is over. */
void llmw_read_finished_response(llmw_response *response, llmw_json *body);
void llmw_count_item_usage(llmw_response *response, llmw_json *usage);

/* Whether more items have been streamed than that `output` had. */
bool llmw_has_unlisted_items(llmw_response *response);
bool llmw_has_repeated_item(llmw_response *response);
bool llmw_has_unconfirmed_delta(llmw_response *response);

/* read_item_content.c. An item's first part, its head, stands for it. */
llmw_part_kind llmw_item_kind(llmw_json *item);
llmw_part *llmw_begin_item(llmw_candidate *candidate, llmw_part_kind kind, llmw_json *item);
void llmw_finish_item(llmw_part *head, llmw_json *item);

/* The part for one entry of an item's `summary` or `content`; begun if there is none. */
llmw_part *llmw_item_slot(llmw_part *head, llmw_part_kind kind, bool is_summary, int64_t index);

#endif
