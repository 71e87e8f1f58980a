/* The aggregator as the reader drives it. */
#ifndef LLMW_AGGREGATE_TURN_H
#define LLMW_AGGREGATE_TURN_H

#include "aggregate/model.h"

/* `settings` must outlive it. Returns NULL if memory runs out. */
struct llmw_response *llmw_response_new(const llmw_settings *settings);
void llmw_response_free(struct llmw_response *response);

/* Follows the neutral events of one wire event. */
void llmw_end_event(llmw_response *response);

/* Whether every candidate has a finish reason. */
bool llmw_has_finished(llmw_response *response);

/* Closes what is open, as the failure, interruption or finish on record says, and adds the last
 * chunk. */
void llmw_end_turn(llmw_response *response);

static inline bool llmw_has_chunk(llmw_response *response) {
  return response->queue.pulled < LLMW_ITEM_COUNT(llmw_entry, response->queue.entries);
}

/* Shows the next chunk, of which there must be one. */
void llmw_pull(llmw_response *response, llmw_chunk *chunk);

/* The chunk pulled last, and the metadata from before it. */
const llmw_entry *llmw_pulled_entry(llmw_response *response);
const llmw_metadata *llmw_metadata_before(llmw_response *response, const llmw_entry *entry);

/* What a pulled input transcript, or chunk of passed members, has brought. */
llmw_string llmw_entry_text(llmw_response *response, const llmw_entry *entry);

/* The JSON of `promptTokensDetails`, or none; and the same as a `usageMetadata` with no counts. */
llmw_string llmw_prompt_details(llmw_response *response);
void llmw_write_usage_extras(llmw_buffer *out, llmw_response *response);

/* Shows the response as it was when `pulled` chunks of the queue had been. */
void llmw_seek(llmw_response *response, size_t pulled);

/* Drops the queue if all of it has been pulled. */
void llmw_forget_pulled(llmw_response *response);

#endif
