/* The aggregate of one turn.
 *
 * Views. One wire event can make many chunks, and a snapshot must show just those that have been
 * pulled. So whatever grows has two views: `now`, which events change, and `shown`, which the queue
 * moves up to it one chunk at a time. A chunk is the difference between two views. Nothing that a
 * view points at is ever overwritten.
 *
 * Changes. The model is const, and is written to through llmw_edit, which counts each change. An
 * event that appended one text and changed nothing can be replayed (reader/replay.h), and a change
 * that is not counted does not compile. */
#ifndef LLMW_AGGREGATE_MODEL_H
#define LLMW_AGGREGATE_MODEL_H

#ifdef LLMW_DIALECT_SOURCE
#error "A dialect sees only aggregate/events.h. Add the event or query that it lacks there."
#endif

#include "aggregate/declared_tools.h"
#include "aggregate/stage.h"
#include "aggregate/values.h"
#include "base/map.h"
#include "base/names.h"
#include "base/offset_index.h"
#include "errors/failure.h"
#include "json/extent.h"

#define LLMW_PARTS(buffer) LLMW_ITEMS(llmw_part *, buffer)
#define LLMW_PART_COUNT(buffer) LLMW_ITEM_COUNT(llmw_part *, buffer)

/* A string in the response's `strings`. */
typedef struct llmw_string_ref {
  size_t at;
  size_t len;
} llmw_string_ref;

typedef struct llmw_details {
  llmw_string_ref strings[LLMW_DETAIL_COUNT];
} llmw_details;

typedef struct llmw_view {
  size_t len;
  uint32_t details; /* From 1, in the response's `details`; 0 for none. */
  llmw_state state;
  bool is_custom; /* Of a call, whose name can tell this late. */
} llmw_view;

struct llmw_part {
  llmw_response *response;
  llmw_candidate *candidate;
  llmw_part *next_begun;
  llmw_part_kind kind;
  llmw_view now;
  llmw_view shown;
  uint32_t emitted_details;
  uint32_t serial; /* Counts the parts begun, of which some are never emitted. */
  uint32_t index;  /* Among the candidate's emitted parts. */

  const llmw_buffer *store; /* Holds its text from `start` on: the candidate's prose, or `own`. */
  size_t start;
  llmw_buffer own;
  char carry[LLMW_UTF8_MAX_UNFINISHED]; /* The start of a character that the next delta ends. */
  uint8_t carry_len;
  bool is_closed;
  bool has_input;      /* Even if all of it is held back or has gone to other parts. */
  bool emits_if_empty; /* Emitted before any later part is. */
  bool is_redacted;
  bool is_whole; /* A call's arguments have closed their first bracket. */
  llmw_part_state_room dialect_state;

  /* Prose. */
  llmw_part *next_piece;   /* The first of those that have taken them. */
  llmw_part *continuation; /* Takes its deltas since other prose came between. */
  llmw_buffer waiting_citations;
  size_t confirmed_len;  /* Of its text, which a snapshot has matched. */
  size_t first_citation; /* From 1, in the candidate's `citations`. */
  size_t last_citation;

  /* Calls. */
  uint32_t call_index;
  llmw_extent extent;
  llmw_string_ref alias;        /* Its name on the wire, if that was not its tool's own. */
  llmw_json *tool;              /* Its specification, if the reader has it. */
  struct llmw_wrapper *wrapper; /* Its free text comes inside JSON. */
  bool has_json_args;
  bool has_made_up_id;
  bool has_end_event;
  bool is_doubtful;
  bool is_discarded;
  bool is_tagged;      /* It came as markup. */
  bool is_hidden;      /* No chunk mentions it, since it may be a repeat. */
  size_t cancelled_at; /* The length of the response's `cancelled_calls` with its id; else 0. */
  uint64_t id_seed;    /* What a made-up id comes from, beside the arguments. */
  llmw_buffer whole_arguments; /* Whole arguments that its fragments do not add up to. */
  bool has_snapshot;           /* `whole_arguments` is the server's own copy, which stands. */
  bool has_placeholder; /* `whole_arguments` came first, and stands only if no fragment follows. */

  /* Blocks. */
  const char *growing_key; /* The member whose value is gathering in `own`. */
  llmw_growth growth;
};

typedef struct llmw_source {
  llmw_string_ref url;
  llmw_string_ref title;
  llmw_string_ref json;
  bool is_cited;
} llmw_source;

typedef struct llmw_citation {
  size_t source; /* From 1, in the candidate's `sources`; 0 for none. */
  llmw_string_ref cited_text;
  llmw_string_ref json;
  llmw_part *part;
  llmw_position start; /* In the candidate's text. */
  llmw_position end;
  size_t next_in_part;
} llmw_citation;

/* A span that ends at 0 points at no text, so it is none. */
static inline bool llmw_has_span(const llmw_citation *citation) {
  return citation->end.in[LLMW_UNIT_BYTES] > 0;
}

typedef struct llmw_extra {
  llmw_extra_group group;
  const char *key;
  llmw_buffer json;
} llmw_extra;

struct llmw_candidate {
  llmw_response *response;
  llmw_candidate *next; /* In order of index. */
  uint32_t index;

  llmw_part *first_begun;
  llmw_part *last_begun;
  llmw_part *last_indexed; /* No part up to this one still waits to be emitted. */
  llmw_buffer parts;       /* Of llmw_part *: those emitted, in order. */
  llmw_buffer prose[LLMW_PROSE_KINDS];
  llmw_part *latest_prose[LLMW_PROSE_KINDS];

  llmw_part *latest_call;
  llmw_part *deferred_call; /* Closed with no arguments, which may be the token limit's doing. */
  uint32_t calls_begun;
  uint32_t call_count;
  uint32_t discarded_calls;
  size_t calls_finalized; /* No call among this many of `parts` is open with whole arguments. */

  void *stage_state;

  llmw_buffer text_parts; /* Of llmw_part *, to find a position's part. */
  llmw_offset_index offsets;
  llmw_buffer sources;
  llmw_buffer citations;
  llmw_view citations_shown;
  llmw_buffer waiting_citations;

  llmw_buffer extras;
  llmw_buffer custom_metadata; /* A JSON object, from stored chunks. */
  llmw_buffer finish_reason;
  llmw_buffer finish_message;
  bool is_prompt_blocked;
  llmw_finish_kind finish;
  llmw_buffer ending; /* The JSON members that the last chunk has for it. */
  llmw_candidate_state_room dialect_state;
};

/* What is true of the whole response. It rides on other chunks where it can. */
typedef struct llmw_metadata {
  llmw_string_ref id;
  llmw_string_ref model;
  llmw_string_ref dialect;
  uint64_t is_run; /* As wide as the counts, so that there is no padding to compare. */
  llmw_usage usage;
} llmw_metadata;

/* A chunk. Until it is pulled `view` and `metadata` are what it leads to; from then on, what it
 * left.
 */
typedef struct llmw_entry {
  llmw_chunk_type type;
  llmw_view *shown;
  llmw_view view;
  uint32_t metadata; /* From 1, in the queue's `metadata`; 0 if it changes none. */
  llmw_candidate *candidate;
  llmw_part *part;
} llmw_entry;

typedef struct llmw_queue {
  llmw_buffer entries;
  size_t pulled;
  size_t event_start;
  llmw_buffer metadata;
  llmw_metadata shown_metadata;
  bool has_new_metadata;
  bool has_new_usage;
  llmw_buffer updated_parts; /* Of llmw_part *: given details in this event. */
} llmw_queue;

typedef struct llmw_settings {
  size_t max_event_bytes;
  size_t max_content_bytes;
  size_t max_depth;
  size_t max_parts;
  size_t max_candidates;
  llmw_think_tags think_tags;
  bool tool_tags;
  llmw_json *tools; /* The specifications of those that count; NULL for any. */
  llmw_declared_tools declared_tools;
} llmw_settings;

/* Whether the events have kept one id. */
typedef enum llmw_ids {
  LLMW_IDS_UNKNOWN,
  LLMW_IDS_STEADY,
  LLMW_IDS_VARY
} llmw_ids;

/* What one wire event did. */
typedef struct llmw_effects {
  size_t changes;
  size_t appends;
  llmw_part *part; /* With `text`, the latest append. */
  llmw_json *text;
} llmw_effects;

struct llmw_response {
  const llmw_settings *settings;
  struct llmw_candidate first;
  llmw_queue queue;
  llmw_effects effects;
  llmw_metadata metadata;
  llmw_usage reported_usage; /* With the provider's meanings. */
  int64_t extra_counts[LLMW_COUNT_KINDS];
  llmw_buffer cost; /* A JSON number. */
  llmw_failure failure;

  llmw_buffer strings;
  llmw_buffer details;
  llmw_map labels;
  llmw_buffer scratch; /* Lasts for one statement or so. */
  size_t content_bytes;
  size_t event_count; /* Of the wire, replayed ones too. */
  uint32_t part_count;

  llmw_buffer input_transcript;
  llmw_view input_transcript_shown;
  llmw_buffer cancelled_calls; /* JSON strings with commas between. */
  llmw_view cancelled_calls_shown;
  llmw_buffer passed_members; /* JSON objects, one after another. */
  llmw_view passed_members_shown;
  llmw_view end_shown;
  llmw_view usage_shown;

  uint64_t id_salt; /* A hash of when the answer was made; 0 if the wire has not said. */
  llmw_ids ids;
  uint64_t second_id;          /* A hash of the id that followed the first. */
  llmw_buffer deferred_events; /* Of parallel responses: JSON objects, one after another. */
  size_t deferred_answers;

  llmw_session_state_room session_state;
  void (*free_dialect_state)(void *state); /* A candidate's. May be NULL. */

  bool is_verbatim;     /* As its dialect is. */
  bool has_final_usage; /* A report came with or after a finish reason. */
  bool has_incomplete_usage;
  bool is_socket;
  bool may_lack_start;
  bool needs_answer; /* A terminal event alone does not make it whole. */
  bool has_started;
  bool saw_terminal;
  bool is_interrupted;
  bool has_ended;
  bool lacks_memory;
};

/* Write access that is not counted, for what no event's handling depends on: the queue, scratch
 * memory, and the bytes of an append. */
#define llmw_uncounted(object)                                                                     \
  _Generic((object), llmw_response *                                                               \
           : (struct llmw_response *)(object), llmw_candidate *                                    \
           : (struct llmw_candidate *)(object), llmw_part *                                        \
           : (struct llmw_part *)(object))

static inline struct llmw_response *llmw_edit_response(llmw_response *response) {
  llmw_uncounted(response)->effects.changes++;
  return llmw_uncounted(response);
}

static inline struct llmw_candidate *llmw_edit_candidate(llmw_candidate *candidate) {
  llmw_edit_response(candidate->response);
  return llmw_uncounted(candidate);
}

static inline struct llmw_part *llmw_edit_part(llmw_part *part) {
  llmw_edit_response(part->response);
  return llmw_uncounted(part);
}

/* Write access to a response, a candidate or a part. */
#define llmw_edit(object)                                                                          \
  _Generic((object), llmw_response *                                                               \
           : llmw_edit_response, llmw_candidate *                                                  \
           : llmw_edit_candidate, llmw_part *                                                      \
           : llmw_edit_part)(object)

/* Whether its events are an aggregator's chunks, which need no second guessing. In answers.c. */
bool llmw_is_verbatim(llmw_response *response);

/* NULL if text goes straight from the dialect to the aggregator. */
static inline const llmw_stage *llmw_stage_of(llmw_response *response) {
  return response->settings->think_tags || response->settings->tool_tags ? llmw_text_stage : NULL;
}

static inline llmw_string llmw_stored_string(llmw_response *response, llmw_string_ref ref) {
  return (llmw_string){llmw_buffer_text(&response->strings).data + ref.at, ref.len};
}

static inline llmw_string llmw_part_text(llmw_part *part, llmw_view view) {
  return (llmw_string){llmw_buffer_text(part->store).data + part->start, view.len};
}

/* All empty if it has none. */
static inline llmw_source llmw_source_of(llmw_candidate *candidate, const llmw_citation *citation) {
  if (!citation->source) return (llmw_source){0};
  return LLMW_ITEMS(llmw_source, candidate->sources)[citation->source - 1];
}

bool llmw_is_same_usage(const llmw_usage *a, const llmw_usage *b);
llmw_string llmw_part_detail(llmw_part *part, llmw_view view, llmw_detail detail);
llmw_string llmw_call_arguments(llmw_part *call, llmw_view view);

#endif
