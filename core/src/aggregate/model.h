/* The aggregate of one turn.
 *
 * One wire event can make many chunks, and a snapshot must show just those that have been pulled.
 * So whatever grows has two views: `now`, which events change, and `shown`, which the journal moves
 * up to it one chunk at a time. A chunk is the difference between two views. Nothing that a view
 * points at is ever overwritten. */
#ifndef LLMW_AGGREGATE_MODEL_H
#define LLMW_AGGREGATE_MODEL_H

#include "base/map.h"
#include "base/names.h"
#include "base/ruler.h"
#include "errors/failure.h"
#include "json/document.h"
#include "json/extent.h"

typedef struct llmw_response llmw_response;
typedef struct llmw_candidate llmw_candidate;
typedef struct llmw_part llmw_part;

#define LLMW_PARTS(buffer) LLMW_ITEMS(llmw_part *, buffer)
#define LLMW_PART_COUNT(buffer) LLMW_ITEM_COUNT(llmw_part *, buffer)

/* A string in the response's `notes`. */
typedef struct llmw_note {
  size_t at;
  size_t len;
} llmw_note;

/* The kinds that grow have the numbers of the chunk types that they grow by. */
typedef enum llmw_part_kind {
  LLMW_PART_TEXT = LLMW_CHUNK_TEXT,
  LLMW_PART_THINKING = LLMW_CHUNK_THINKING,
  LLMW_PART_REFUSAL = LLMW_CHUNK_REFUSAL,
  LLMW_PART_TRANSCRIPT = LLMW_CHUNK_TRANSCRIPT,
  LLMW_PART_CALL = LLMW_CHUNK_TOOL_ARGUMENTS,
  LLMW_PART_MEDIA,
  LLMW_PART_BLOCK
} llmw_part_kind;

enum {
  LLMW_PROSE_KINDS = LLMW_PART_CALL
};

typedef enum llmw_state {
  LLMW_STATE_UNTOLD, /* No chunk has mentioned it. */
  LLMW_STATE_OPEN,
  LLMW_STATE_COMPLETE,
  LLMW_STATE_INVALID
} llmw_state;

typedef enum llmw_detail {
  LLMW_DETAIL_ID,        /* A call's. */
  LLMW_DETAIL_NAME,      /* A call's name, a MIME type, a block's type, or thinking's wire key. */
  LLMW_DETAIL_SIGNATURE, /* Or the data of redacted thinking. */
  LLMW_DETAIL_FIELDS,    /* A JSON object of the provider's members that have no place here. */
  LLMW_DETAIL_JSON,      /* A block's, or the arguments that replaced a call's fragments. */
  LLMW_DETAIL_COUNT
} llmw_detail;

typedef struct llmw_details {
  llmw_note notes[LLMW_DETAIL_COUNT];
} llmw_details;

typedef struct llmw_view {
  size_t len;
  uint32_t details; /* From 1, in the response's `details`; 0 for none. */
  llmw_state state;
} llmw_view;

typedef enum llmw_growth {
  LLMW_GROWS_JSON,
  LLMW_GROWS_STRING,
  LLMW_GROWS_ITEMS
} llmw_growth;

struct llmw_part {
  llmw_response *response;
  llmw_candidate *candidate;
  llmw_part *next_begun;
  llmw_part_kind kind;
  llmw_view now;
  llmw_view shown;
  uint32_t told_details;
  uint32_t serial; /* Counts the parts begun, of which some are never told. */
  uint32_t index;  /* Among the candidate's told parts. */

  llmw_buffer *store; /* Holds its text from `start` on: the candidate's prose, or `own`. */
  size_t start;
  llmw_buffer own;
  char carry[LLMW_UTF8_MAX_UNFINISHED]; /* The start of a character that the next delta ends. */
  uint8_t carry_len;
  bool is_closed;
  bool has_input;   /* Even if all of it is held back or has gone to other parts. */
  bool keeps_place; /* Told before any later part is, even if it is still empty. */
  bool is_redacted;
  llmw_buffer memo; /* For the dialect. */

  /* Prose. */
  llmw_part *sequel; /* Takes its deltas since other prose came between. */
  llmw_buffer waiting_citations;
  size_t first_citation; /* From 1, in the candidate's `citations`. */
  size_t last_citation;

  /* Calls. */
  uint32_t call_index;
  llmw_extent extent;
  bool is_custom;
  bool has_json_args;
  bool has_made_up_id;
  llmw_buffer spare;    /* Whole arguments that its fragments do not add up to. */
  bool has_placeholder; /* `spare` came first, and stands only if no fragment follows. */

  /* Blocks. */
  const char *growing_key; /* The member whose value is gathering in `own`. */
  llmw_growth growth;
};

typedef struct llmw_source {
  llmw_note url;
  llmw_note title;
  llmw_note json;
  bool is_cited;
} llmw_source;

typedef struct llmw_citation {
  size_t source; /* From 1, in the candidate's `sources`; 0 for none. */
  llmw_note cited_text;
  llmw_note json;
  llmw_part *part;
  bool has_span;
  llmw_position start; /* In the candidate's text. */
  llmw_position end;
  size_t next_in_part;
} llmw_citation;

typedef enum llmw_extra_group {
  LLMW_EXTRA_CUSTOM,
  LLMW_EXTRA_GROUNDING
} llmw_extra_group;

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
  llmw_part *last_placed; /* No part up to this one still waits for its place. */
  llmw_buffer parts;      /* Of llmw_part *: those told, in order. */
  llmw_buffer prose[LLMW_PROSE_KINDS];
  llmw_part *latest_prose[LLMW_PROSE_KINDS];

  llmw_part *latest_call;
  llmw_part *deferred_call; /* Closed with no arguments, which may be the token limit's doing. */
  uint32_t call_count;
  size_t calls_settled; /* No call among this many of `parts` is open with whole arguments. */

  llmw_part *tagged_thinking; /* Between <think> and </think>. */
  llmw_part *tag_holder;      /* Whose text ended in the first `tag_len` bytes of a tag. */
  size_t tag_len;

  llmw_buffer text_parts; /* Of llmw_part *, to find a position's part. */
  llmw_ruler ruler;
  llmw_buffer sources;
  llmw_buffer citations;
  llmw_view citations_shown;
  llmw_buffer waiting_citations;

  llmw_buffer extras;
  llmw_buffer finish_word;
  llmw_buffer finish_message;
  bool is_prompt_blocked;
  llmw_finish_kind finish;
  llmw_buffer ending; /* The JSON members that the last chunk has for it. */
};

typedef enum llmw_count {
  LLMW_COUNT_INPUT,
  LLMW_COUNT_OUTPUT,
  LLMW_COUNT_TOTAL,
  LLMW_COUNT_CACHED,
  LLMW_COUNT_CACHE_WRITE,
  LLMW_COUNT_REASONING,
  LLMW_COUNT_TOOL_PROMPT,
  LLMW_COUNT_KINDS
} llmw_count;

typedef struct llmw_usage {
  int64_t counts[LLMW_COUNT_KINDS]; /* -1 where absent. */
} llmw_usage;

/* What is true of the whole response. It rides on other chunks where it can. */
typedef struct llmw_facts {
  llmw_note id;
  llmw_note model;
  llmw_note dialect;
  llmw_usage usage;
} llmw_facts;

/* A chunk. Until it is pulled `view` and `facts` are what it leads to; from then on, what it left.
 */
typedef struct llmw_entry {
  llmw_chunk_type type;
  llmw_view *shown;
  llmw_view view;
  uint32_t facts; /* From 1, in the journal's `facts`; 0 if it changes none. */
  llmw_candidate *candidate;
  llmw_part *part;
} llmw_entry;

typedef struct llmw_journal {
  llmw_buffer entries;
  size_t pulled;
  size_t event_start;
  llmw_buffer facts;
  llmw_facts shown_facts;
  bool has_new_facts;
  bool has_new_usage;
  llmw_buffer updated_parts; /* Of llmw_part *: told, and given details in this event. */
} llmw_journal;

typedef struct llmw_settings {
  size_t max_event_bytes;
  size_t max_content_bytes;
  size_t max_depth;
  size_t max_parts;
  size_t max_candidates;
  bool think_tags;
} llmw_settings;

/* What one wire event did. If that was one append and nothing else, the reader can do it again for
 * a like event without asking the dialect. */
typedef struct llmw_effects {
  size_t count;
  llmw_part *part;
  llmw_json *text;
} llmw_effects;

struct llmw_response {
  const llmw_settings *settings;
  llmw_candidate first;
  llmw_journal journal;
  llmw_effects effects;
  llmw_facts facts;
  llmw_usage reported_usage; /* With the provider's meanings. */
  llmw_failure failure;

  llmw_buffer notes;
  llmw_buffer details;
  llmw_map labels;
  llmw_buffer scratch; /* Lasts for one statement or so. */
  size_t content_bytes;
  uint32_t part_count;

  llmw_buffer input_transcript;
  llmw_view input_transcript_shown;
  llmw_buffer cancelled_calls; /* JSON strings with commas between. */
  llmw_view cancelled_calls_shown;
  llmw_view end_shown;
  llmw_view usage_shown;

  bool is_verbatim; /* Its events are an aggregator's chunks, which need no second guessing. */
  bool has_started;
  bool saw_terminal;
  bool is_interrupted;
  bool is_concluded;
  bool has_ended;
  bool lacks_memory;
};

static inline llmw_string llmw_note_text(const llmw_response *response, llmw_note note) {
  return (llmw_string){llmw_buffer_text(&response->notes).data + note.at, note.len};
}

static inline llmw_string llmw_part_text(const llmw_part *part, llmw_view view) {
  return (llmw_string){llmw_buffer_text(part->store).data + part->start, view.len};
}

llmw_string llmw_part_detail(const llmw_part *part, llmw_view view, llmw_detail detail);
llmw_string llmw_call_arguments(const llmw_part *call, llmw_view view);

#endif
