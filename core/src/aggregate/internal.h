/* What the aggregator's files share, and dialects have no use for. */
#ifndef LLMW_AGGREGATE_INTERNAL_H
#define LLMW_AGGREGATE_INTERNAL_H

#include "aggregate/events.h"

/* Dialects use the scopes below this one. */
enum {
  LLMW_SCOPE_CALL_INDEX = 100,
  LLMW_SCOPE_CALL_ID,
  LLMW_SCOPE_CALL_INDEX_AND_ID,
  LLMW_SCOPE_GIVEN_ID,
  LLMW_SCOPE_SOURCE,
  LLMW_SCOPE_CITATION
};

static inline bool llmw_text_starts(llmw_string text, llmw_string start) {
  return text.len >= start.len && llmw_text_equal((llmw_string){text.data, start.len}, start);
}

/* response.c */
bool llmw_push(llmw_response *response, llmw_buffer *array, const void *item, size_t size);
bool llmw_afford(llmw_response *response, size_t bytes); /* Counts them against the limit. */
llmw_note llmw_take_note(llmw_response *response, llmw_string text); /* Not a note's own text. */

/* journal.c */
void llmw_record(llmw_candidate *candidate, llmw_chunk_type type, llmw_view *shown, size_t len);
void llmw_tell(llmw_part *part, llmw_chunk_type type);

/* parts.c */
void llmw_give_place(llmw_part *part);
void llmw_end_part(llmw_part *part, bool is_cut);
void llmw_free_part(llmw_part *part);

/* deltas.c */
void llmw_add_text(llmw_part *part, llmw_string text);
void llmw_flush_text(llmw_part *part);

static inline llmw_part *llmw_last_piece(llmw_part *part) {
  return part->sequel ? part->sequel : part;
}

/* think_tags.c */
void llmw_split_think_tags(llmw_part *part, llmw_string text);
void llmw_flush_think_tag(llmw_candidate *candidate);

/* calls.c */
void llmw_keep_spare(llmw_part *part, llmw_string arguments);
void llmw_add_arguments(llmw_part *part, llmw_string fragment);
bool llmw_repeats_arguments(const llmw_part *part, llmw_string fragment);
void llmw_end_call(llmw_part *part, bool is_cut);
void llmw_settle_whole_calls(llmw_candidate *candidate);
void llmw_settle_deferred_call(llmw_candidate *candidate);

/* blocks.c */
void llmw_add_to_block(llmw_part *part, llmw_string piece);
void llmw_end_block(llmw_part *part, bool is_cut);

/* citations.c */
void llmw_settle_citations(llmw_candidate *candidate, llmw_buffer *waiting);
void llmw_cite_remaining_sources(llmw_candidate *candidate);

/* extras.c. Returns whether the group had any. */
bool llmw_write_extras(llmw_buffer *out, const char *key, const llmw_candidate *candidate,
                       llmw_extra_group group);

/* grounding.c */
void llmw_write_grounding(llmw_buffer *out, llmw_candidate *candidate);

#endif
