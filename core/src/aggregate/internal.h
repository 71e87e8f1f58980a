/* What the aggregator's files share. */
#ifndef LLMW_AGGREGATE_INTERNAL_H
#define LLMW_AGGREGATE_INTERNAL_H

#include "aggregate/model.h"

/* response.c */
bool llmw_push(llmw_response *response, llmw_buffer *array, const void *item, size_t size);

/* An empty buffer to compose in, which lasts until the next call. */
llmw_buffer *llmw_scratch(llmw_response *response);

/* `text` is valid UTF-8, and not itself a stored string. */
llmw_string_ref llmw_store_string(llmw_response *response, llmw_string text);

/* As llmw_count_content, but it is no change (see model.h). */
bool llmw_count_appended(llmw_response *response, size_t bytes);

/* labels.c. Dialects use the scopes below these. */
enum {
  LLMW_SCOPE_CALL_INDEX = 100,
  LLMW_SCOPE_CALL_ID,
  LLMW_SCOPE_CALL_INDEX_AND_ID,
  LLMW_SCOPE_GIVEN_ID,
  LLMW_SCOPE_ANSWER,
  LLMW_SCOPE_SOURCE,
  LLMW_SCOPE_CITATION,
  LLMW_SCOPE_TAGGED_CALL /* And the next. */
};

/* A number kept under a label, 0 at first. It lasts until the next call. */
size_t *llmw_number_at(llmw_candidate *candidate, llmw_label label);

/* queue.c */
void llmw_emit(llmw_candidate *candidate, llmw_chunk_type type, llmw_view *shown, size_t len);
void llmw_emit_part(llmw_part *part, llmw_chunk_type type);
void llmw_emit_delta(llmw_part *part);

/* parts.c */
void llmw_inherit_members(llmw_part *part, llmw_part *from);
void llmw_assign_index(llmw_part *part);
void llmw_end_part(llmw_part *part, bool is_cut);
void llmw_free_part(llmw_part *part);

/* deltas.c */
void llmw_add_text(llmw_part *part, llmw_string text);
void llmw_flush_text(llmw_part *part);

/* Has `part` go on with the character that `from` has begun. */
void llmw_move_carry(llmw_part *part, llmw_part *from);

static inline llmw_part *llmw_last_piece(llmw_part *part) {
  return part->continuation ? part->continuation : part;
}

/* calls.c */
llmw_string llmw_name_in(const llmw_call_fragment *call);
void llmw_keep_whole_arguments(llmw_part *part, llmw_string arguments);
void llmw_add_arguments(llmw_part *part, llmw_string fragment);
void llmw_add_fragment(llmw_part *part, llmw_string fragment); /* Which is surely no repeat. */
bool llmw_repeats_arguments(llmw_part *part, llmw_string fragment);
void llmw_end_call(llmw_part *part, bool is_cut);
bool llmw_has_no_arguments(llmw_part *part);
void llmw_finalize_whole_calls(llmw_candidate *candidate);
void llmw_finalize_deferred_call(llmw_candidate *candidate);

llmw_string llmw_wire_name(llmw_part *part);
void llmw_set_call_name(llmw_part *part, llmw_string space, llmw_string name);

/* The arguments as the wire has last given them, in fragments or whole. */
llmw_string llmw_latest_arguments(llmw_part *part);

static inline bool llmw_takes_json(llmw_part *call) {
  return !call->now.is_custom || call->wrapper;
}

/* free_text.c */
void llmw_wrap_call(llmw_part *call);
void llmw_add_wrapped_text(llmw_part *call, llmw_string fragment);
void llmw_free_wrapper(struct llmw_wrapper *wrapper);

/* Makes the `input` of `arguments` the call's text. Returns false if they have none. */
bool llmw_unwrap_text(llmw_part *call, llmw_json *arguments);

/* Any call's fragments, joined. */
llmw_string llmw_wire_arguments(llmw_part *call);

/* snapshots.c. Each compares `whole` with what has come, and returns what is to be added. */
llmw_string llmw_rest_of_arguments(llmw_part *call, llmw_string whole);
llmw_string llmw_rest_of_kind(llmw_candidate *candidate, llmw_part_kind kind, llmw_string whole);
llmw_string llmw_rest_of_prose(llmw_part *part, llmw_string known, llmw_string whole);

/* blocks.c */
void llmw_end_block(llmw_part *part, bool is_cut);

/* growing_blocks.c. The second returns false if what has grown should be JSON and is not. */
void llmw_add_to_block(llmw_part *part, llmw_string piece);
bool llmw_merge_grown_member(llmw_part *part);

/* citations.c */
void llmw_resolve_citations(llmw_candidate *candidate, llmw_buffer *waiting);
void llmw_cite_remaining_sources(llmw_candidate *candidate);

/* finish_reasons.c */
enum {
  LLMW_NEEDS_CONTINUATION = 1,
  LLMW_VOIDS_CALLS = 2
};

typedef struct llmw_finish_rule {
  const char *words; /* In any case. */
  const char *reason;
  llmw_finish_kind kind;
  unsigned flags;
} llmw_finish_rule;

const llmw_finish_rule *llmw_finish_rule_of(llmw_candidate *candidate);
void llmw_fail_by_finish_reason(llmw_candidate *candidate);

/* usage.c. The first adds a report to those before it, in which 0 may stand for "not given". */
llmw_usage llmw_merge_usage(llmw_response *response, const int64_t *counts, bool is_zero_absent);
void llmw_show_usage(llmw_response *response, llmw_usage *usage);

/* Absent and absent is absent. */
static inline int64_t llmw_count_sum(int64_t a, int64_t b) {
  if (a < 0 || b < 0) return a < 0 ? b : a;
  return a + b;
}

void llmw_end_usage(llmw_response *response);

/* modalities.c */
void llmw_read_prompt_details(llmw_response *response, llmw_json *usage);

/* extras.c. With no `key`, it is `customMetadata` itself. */
void llmw_set_extra_json(llmw_candidate *candidate, llmw_extra_group group, const char *key,
                         llmw_string source);

/* Returns whether the group had any. */
bool llmw_write_extras(llmw_buffer *out, const char *key, llmw_candidate *candidate,
                       llmw_extra_group group);

/* grounding.c */
void llmw_write_grounding(llmw_buffer *out, llmw_candidate *candidate);

#endif
