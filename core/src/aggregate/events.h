/* The neutral events that a dialect translates its wire format to. This is all that a dialect sees
 * of the aggregator: the three types are opaque, and the build refuses it aggregate/model.h.
 *
 * Every function accepts NULL for a candidate, a part or a value, which is what an absent field, a
 * limit and a lack of memory all give, and then does nothing. So dialects need no checks. */
#ifndef LLMW_AGGREGATE_EVENTS_H
#define LLMW_AGGREGATE_EVENTS_H

#include "base/map.h"
#include "base/utf8.h"
#include "json/document.h"

/* They are const so that the aggregator cannot change one without saying so (see model.h). */
typedef const struct llmw_response llmw_response;
typedef const struct llmw_candidate llmw_candidate;
typedef const struct llmw_part llmw_part;

/* The kinds that grow have the numbers of the chunk types that they grow by. */
typedef enum llmw_part_kind {
  LLMW_PART_TEXT = LLMW_CHUNK_TEXT,
  LLMW_PART_THINKING = LLMW_CHUNK_THINKING,
  LLMW_PART_REFUSAL = LLMW_CHUNK_REFUSAL,
  LLMW_PART_TRANSCRIPT = LLMW_CHUNK_TRANSCRIPT,
  LLMW_PART_CALL = LLMW_CHUNK_TOOL_ARGUMENTS,
  LLMW_PART_MEDIA,
  LLMW_PART_BLOCK,
  LLMW_PART_KINDS,
  LLMW_PROSE_KINDS = LLMW_PART_CALL
} llmw_part_kind;

/* ---- The response (response.c) --------------------------------------------------------------- */

/* The first id and the first model stand, unless another model takes over. */
void llmw_set_identity(llmw_response *response, llmw_json *id, llmw_json *model);
void llmw_change_model(llmw_response *response, llmw_json *model);
void llmw_set_dialect(llmw_response *response, llmw_string name);

/* An absent index, -1, is 0. */
llmw_candidate *llmw_candidate_at(llmw_response *response, int64_t index);
llmw_candidate *llmw_first_candidate(llmw_response *response);
llmw_response *llmw_response_of(llmw_candidate *candidate);

/* An answer has begun, though it has no content yet. */
void llmw_start_answer(llmw_response *response);
bool llmw_has_started(llmw_response *response);

void llmw_append_input_transcript(llmw_response *response, llmw_string text);
llmw_string llmw_input_transcript(llmw_response *response);
void llmw_cancel_calls(llmw_response *response, llmw_json *ids);

/* The caller frees `document`. Returns NULL for a text that is not JSON or is past a limit. */
llmw_json *llmw_parse_content(llmw_response *response, llmw_document *document, llmw_string text);

/* Returns whether `buffer` is whole, and else reports that memory ran out. */
bool llmw_check_buffer(llmw_response *response, const llmw_buffer *buffer);

/* Counts memory that input has caused against the limit. Returns false past it. */
bool llmw_count_content(llmw_response *response, size_t bytes);

/* ---- A dialect's own state (response.c); see LLMW_DEFINE_STATE in formats/dialect.h --------- */

typedef uint64_t llmw_session_state_room[12];
typedef void *llmw_candidate_state_room[14];
typedef void *llmw_part_state_room[3];

const void *llmw_session_state(llmw_response *response);
const void *llmw_candidate_state(llmw_candidate *candidate);
const void *llmw_part_state(llmw_part *part);
void *llmw_session_state_mut(llmw_response *response);
void *llmw_candidate_state_mut(llmw_candidate *candidate);
void *llmw_part_state_mut(llmw_part *part);

/* ---- Keeping answers apart (answers.c) ------------------------------------------------------- */

/* How much an event looks like the first of an answer, its id aside. */
typedef enum llmw_start {
  LLMW_NO_START,
  LLMW_UNLIKELY_START, /* It is one if it is the second event, and the third has its id. */
  LLMW_POSSIBLE_START, /* Also if the id had been steady until it. */
  LLMW_LIKELY_START    /* It is one unless the id has varied before. */
} llmw_start;

/* An event has started an answer. That is an error if one has content already. */
void llmw_report_second_answer(llmw_response *response);

/* For wires on which every event has the id, and some servers change it. Call it first:
 * it returns false for an event that starts a second answer. */
bool llmw_check_id(llmw_response *response, llmw_json *id, llmw_start start);
bool llmw_is_other_id(llmw_response *response, llmw_json *id);

bool llmw_is_other_model(llmw_response *response, llmw_json *model);

/* The events had kept one id until this other one. */
bool llmw_has_left_steady_id(llmw_response *response, llmw_json *id);

/* Whether the candidate's prose of that kind begins with this piece, as it may after a retry. */
bool llmw_repeats_start(llmw_candidate *candidate, llmw_part_kind kind, llmw_json *piece);

/* Keeps a socket's event for a later turn. `is_start`: it begins a response. */
void llmw_defer_event(llmw_response *response, llmw_json *event, bool is_start);

/* On a socket, keeps the event of a parallel response for a later turn. Returns whether it has. */
bool llmw_defer_if_parallel(llmw_response *response, llmw_json *event, llmw_json *id,
                            bool is_start);

/* The body begins in mid-answer: surely, or perhaps, so that a text which its pieces do not begin
 * is an error. */
void llmw_report_missing_start(llmw_response *response);
void llmw_mark_start_missing(llmw_response *response);

/* A snapshot shows that pieces were lost, or came twice. */
void llmw_report_contradiction(llmw_response *response);

/* Arguments have come for a call whose start has not. */
void llmw_report_lost_call(llmw_response *response);

/* ---- Runs (run.c) ---------------------------------------------------------------------------- */

/* The body has many turns, and is whole only at its [DONE]. */
void llmw_mark_run(llmw_response *response);

/* The body has many turns, though its dialect's bodies do not always. */
void llmw_mark_socket(llmw_response *response);
bool llmw_is_socket(llmw_response *response);

/* Gives a chunk of just this member of a stored one, and of `other` if that is not NULL. */
void llmw_pass_members(llmw_response *response, llmw_chunk_type type, llmw_json *member,
                       llmw_json *other);

/* ---- Labels (labels.c): how a dialect finds a part again ------------------------------------- */

typedef uint64_t llmw_label; /* 0 labels nothing. */

/* `scope` keeps labels of different sorts apart: a constant below 100, or another label. */
llmw_label llmw_label_number(llmw_label scope, int64_t number);
llmw_label llmw_label_text(llmw_label scope, llmw_string text); /* 0 for an empty text. */

/* Counts `key`, which is not 0, in a map of a dialect's own. Returns how often it came before. */
size_t llmw_count_key(llmw_response *response, llmw_map *map, uint64_t key);

llmw_part *llmw_find_part(llmw_candidate *candidate, llmw_label label);
void llmw_label_part(llmw_part *part, llmw_label label);

/* ---- Parts (parts.c) ------------------------------------------------------------------------- */

typedef enum llmw_detail {
  LLMW_DETAIL_ID,        /* A call's. */
  LLMW_DETAIL_NAME,      /* A call's name, a MIME type, a block's type, or thinking's wire key. */
  LLMW_DETAIL_SIGNATURE, /* Or the data of redacted thinking. */
  LLMW_DETAIL_FIELDS,    /* A JSON object of the provider's members that have no place here. */
  LLMW_DETAIL_JSON,      /* A block's, or the arguments that replaced a call's fragments. */
  LLMW_DETAIL_MEMBERS,   /* A JSON object of rare members of the stored part, such as `phase`. */
  LLMW_DETAIL_NAMESPACE, /* A call's. */
  LLMW_DETAIL_COUNT
} llmw_detail;

/* A part stays out of the response until it has content, a signature or a name. */
llmw_part *llmw_begin_part(llmw_candidate *candidate, llmw_part_kind kind, llmw_label label);

/* The part of that kind with that label; begun if there is none. */
llmw_part *llmw_find_or_begin_part(llmw_candidate *candidate, llmw_part_kind kind,
                                   llmw_label label);

/* For wires without blocks: the latest part if it is open and of that kind, else a new one. */
llmw_part *llmw_current_or_new_part(llmw_candidate *candidate, llmw_part_kind kind);

/* An empty text changes nothing. */
void llmw_set_detail(llmw_part *part, llmw_detail detail, llmw_string text);

/* Gives a part that has just been begun the details of another. */
void llmw_copy_details(llmw_part *part, llmw_part *from);

/* Keeps the members of `object`, to be sent back with the part: all but the keys in `except`, and
 * `content`, which is one of them or NULL. */
void llmw_keep_fields(llmw_part *part, llmw_json *object, const char *except, llmw_json *content);

/* Sets the part's one rare member. */
void llmw_set_member(llmw_part *part, const char *key, llmw_json *value);

/* The provider has taken the part back: a call must not run, and none of it is sent again. */
void llmw_discard(llmw_part *part);

void llmw_set_signature(llmw_part *part, llmw_json *signature);
void llmw_extend_signature(llmw_part *part, llmw_json *fragment);

/* The thinking is hidden in the signature. */
void llmw_mark_redacted(llmw_part *part);
void llmw_redact(llmw_part *part, llmw_json *data);
void llmw_close_part(llmw_part *part);

/* Both put a part into the response even if it is empty: now, or before any later part. */
void llmw_emit_if_pending(llmw_part *part);
void llmw_keep_if_empty(llmw_part *part);

/* ---- What a dialect may ask (queries.c) ------------------------------------------------------ */

llmw_candidate *llmw_candidate_of(llmw_part *part);
llmw_part_kind llmw_kind_of(llmw_part *part); /* LLMW_PART_KINDS for NULL. */
bool llmw_is_open(llmw_part *part);
bool llmw_has_input(llmw_part *part); /* Even if all of it is held back. */
bool llmw_has_text(llmw_part *part);
bool llmw_is_custom_call(llmw_part *part);
bool llmw_has_made_up_id(llmw_part *part);
llmw_string llmw_detail_of(llmw_part *part, llmw_detail detail);
llmw_string llmw_text_of_part(llmw_part *part);

/* Whether the wire has given the call this name and these arguments. */
bool llmw_is_same_call(llmw_part *call, llmw_json *name, llmw_json *arguments);
llmw_string llmw_answer_text(llmw_candidate *candidate);

/* Parts are numbered in the order in which the response's were begun. */
uint32_t llmw_serial_of(llmw_part *part);
uint32_t llmw_next_serial(llmw_candidate *candidate);
bool llmw_has_begun_a_part(llmw_candidate *candidate);

llmw_part *llmw_part_at(llmw_candidate *candidate, int64_t index); /* As `partIndex` counts. */
llmw_part *llmw_latest_text_part(llmw_candidate *candidate);
llmw_part *llmw_latest_call(llmw_candidate *candidate);

llmw_string llmw_finish_reason_of(llmw_candidate *candidate); /* The provider's own. */
size_t llmw_event_count(llmw_response *response);             /* With the one being read. */
bool llmw_saw_terminal_event(llmw_response *response);
bool llmw_has_failed(llmw_response *response);
bool llmw_is_interrupted(llmw_response *response);

/* ---- Text and arguments (deltas.c) ----------------------------------------------------------- */

/* The next piece. */
void llmw_append(llmw_part *part, llmw_json *text);

/* Appends to the current or a new part. */
void llmw_append_text(llmw_candidate *candidate, llmw_part_kind kind, llmw_json *text);

/* All of it so far, which adds what the pieces have left out. Where it contradicts them, it
 * replaces an open call's arguments, and else fails the turn. */
void llmw_fill(llmw_part *part, llmw_json *text);
void llmw_fill_arguments(llmw_part *call, llmw_json *arguments);

/* The same for wires without blocks: all of the candidate's text of that kind. */
void llmw_fill_text(llmw_candidate *candidate, llmw_part_kind kind, llmw_json *text);

/* ---- Tool calls (calls.c, call_matching.c) --------------------------------------------------- */

typedef struct llmw_call_fragment {
  int64_t index; /* -1 if absent. */
  llmw_json *id;
  llmw_json *name;
  llmw_json *space;     /* The name's namespace. */
  llmw_json *arguments; /* JSON text, or the value itself. */
  llmw_json *salt;      /* Makes a made-up id differ from those of other responses. */
  bool is_custom;
  bool has_end_event; /* The wire closes each call, so one that stays open is in doubt. */
  bool is_tagged;     /* A stage has found it in the text. */
} llmw_call_fragment;

/* The member `key` of `event` says when the answer was made, which makes the ids of calls in its
 * text differ from those of other answers. */
void llmw_salt_ids(llmw_response *response, llmw_json *event, const char *key);

/* These two take a call's id and name. Pass its arguments to llmw_append or llmw_fill. */
llmw_part *llmw_begin_call(llmw_candidate *candidate, const llmw_call_fragment *call);
void llmw_name_call(llmw_part *part, const llmw_call_fragment *call);

/* The name in the server's own copy. Another replaces an open call's, and else fails the turn. */
void llmw_confirm_name(llmw_part *part, const llmw_call_fragment *call);

/* Arguments, as the value itself, that count only if no fragment follows. */
void llmw_hold_arguments(llmw_part *part, llmw_json *arguments);

/* The call that a fragment goes on with or begins, for wires that never say which. */
llmw_part *llmw_match_call(llmw_candidate *candidate, const llmw_call_fragment *fragment);

/* The call with that id on the wire. */
llmw_part *llmw_find_call(llmw_candidate *candidate, llmw_json *id);

void llmw_mark_custom(llmw_part *part);

/* The provider has not called it finished, so it is valid only if the turn stops normally. */
void llmw_doubt_call(llmw_part *part);

/* The call is whole, but its turn did not end by asking for it (see runnable.h). */
void llmw_withhold(llmw_part *part);

/* Closes a call that is known to be valid or not, or withdraws one that is closed. */
void llmw_finalize_call(llmw_part *part, bool is_valid);

/* ---- Media and the provider's own blocks (blocks.c, growing_blocks.c) ------------------------ */

typedef enum llmw_growth {
  LLMW_GROWS_JSON,
  LLMW_GROWS_STRING,
  LLMW_GROWS_ITEMS
} llmw_growth;

/* Returns the part, to be closed once it has its details. */
llmw_part *llmw_begin_media(llmw_candidate *candidate, llmw_string mime_type, llmw_json *base64);
llmw_part *llmw_begin_block(llmw_candidate *candidate, llmw_string type, llmw_json *block);
void llmw_replace_block(llmw_part *part, llmw_json *block);
void llmw_set_block_member(llmw_part *part, const char *key, llmw_json *value);

/* The next piece of the block's member `key`, a static string. */
void llmw_grow_block(llmw_part *part, const char *key, llmw_growth growth, llmw_json *piece);

/* ---- Citations (citations.c) ----------------------------------------------------------------- */

typedef struct llmw_citation_event {
  size_t source;
  llmw_json *cited_text;
  llmw_json *raw;  /* The provider's own citation; the source's if NULL. */
  llmw_part *part; /* Offsets count from its start; from the text's if NULL. */
  bool covers_part;
  llmw_text_unit unit;
  int64_t start;
  int64_t end; /* No span if this is not positive. */
} llmw_citation_event;

/* Both return a number from 1, or 0. The first adds to a numbered list, whose entries count as
 * cited even if nothing points at them. The second gives equal sources the same number. */
size_t llmw_list_source(llmw_candidate *candidate, llmw_json *url, llmw_json *title,
                        llmw_json *raw);
size_t llmw_source_for(llmw_candidate *candidate, llmw_json *url, llmw_json *title);

void llmw_add_citation(llmw_candidate *candidate, const llmw_citation_event *event);

/* The text that a citation would cover. */
llmw_string llmw_cited_span(llmw_candidate *candidate, const llmw_citation_event *event);

/* ---- Usage (usage.c, provider_usage.c) ------------------------------------------------------- */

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

typedef struct llmw_usage_layout {
  const char *paths[LLMW_COUNT_KINDS];
  const char *cost;        /* The path of the price in US dollars. May be NULL. */
  bool cache_is_extra;     /* The input count leaves the cache out. */
  bool reasoning_is_extra; /* The output count leaves reasoning out, unless the total disagrees. */
  bool is_event;           /* The counts are members of the event, with no object of their own. */
} llmw_usage_layout;

/* Usage objects are also kept, merged, as the extra `providerUsage`. */
void llmw_count_usage(llmw_response *response, llmw_json *usage, const llmw_usage_layout *layout);

/* Counts on top of the next report: those of the items of `reports` that are of this `type`. */
void llmw_count_extra_usage(llmw_response *response, llmw_json *reports, const char *type,
                            const llmw_usage_layout *layout);

/* The counts of a stored chunk, which are already this library's. */
void llmw_restore_usage(llmw_response *response, llmw_json *stored);
void llmw_mark_usage_incomplete(llmw_response *response);

/* ---- Extras (extras.c), which the last chunk delivers. Each `key` is a static string. -------- */

typedef enum llmw_extra_group {
  LLMW_EXTRA_CUSTOM,
  LLMW_EXTRA_GROUNDING,
  LLMW_EXTRA_USAGE /* Members of `usageMetadata` beside the counts. */
} llmw_extra_group;

void llmw_set_extra(llmw_candidate *candidate, llmw_extra_group group, const char *key,
                    llmw_json *value);

/* Adds the items of an array, or any other value as one item. */
void llmw_add_extra(llmw_candidate *candidate, llmw_extra_group group, const char *key,
                    llmw_json *items);

/* Adds the members of `object` to a custom extra, or to `customMetadata` itself if `key` is NULL.
 * Null and 0 replace no value. */
void llmw_merge_extra(llmw_candidate *candidate, const char *key, llmw_json *object);

void llmw_set_extra_text(llmw_candidate *candidate, const char *key, llmw_string text);

/* The JSON of a custom extra; empty if there is none. */
llmw_string llmw_extra_json(llmw_candidate *candidate, const char *key);

/* Sets a custom extra for each of `keys`, which ends with NULL, that `object` has. */
void llmw_copy_extras(llmw_candidate *candidate, llmw_json *object, const char *const *keys);

/* ---- The end (ending.c) ---------------------------------------------------------------------- */

/* The provider's own reason. Reading goes on, and the last one wins. */
void llmw_set_finish_reason(llmw_candidate *candidate, llmw_json *reason, llmw_json *message);
void llmw_block_prompt(llmw_response *response, llmw_json *reason, llmw_json *message);

/* The wire's terminal event: the turn ends once this event has been read. */
void llmw_terminate(llmw_response *response);
void llmw_interrupt(llmw_response *response);

/* `error` is an error object, a message, or an object with an `error` member. */
void llmw_report_error(llmw_response *response, llmw_json *error);
void llmw_report_exception(llmw_response *response, llmw_string name, llmw_json *error);
void llmw_report_refusal(llmw_response *response, int64_t http_status, llmw_json *error);
void llmw_report_failure(llmw_response *response, llmw_error_kind kind, const char *message);
void llmw_report_malformed(llmw_response *response, const char *message);

/* For the stored form, whose ending and error are taken as they are. */
void llmw_restore_ending(llmw_candidate *candidate, llmw_json *stored, const char *except);
void llmw_restore_error(llmw_response *response, llmw_json *stored);

#endif
