/* The neutral events that a dialect translates its wire format to.
 *
 * Every function does nothing if given NULL for a candidate, a part or a value, which is what an
 * absent field, a limit and a lack of memory all give. So dialects need no checks of their own. */
#ifndef LLMW_AGGREGATE_EVENTS_H
#define LLMW_AGGREGATE_EVENTS_H

#include "aggregate/model.h"

/* ---- The response (response.c) --------------------------------------------------------------- */

/* The first id and the first model stand. */
void llmw_identify(llmw_response *response, llmw_json *id, llmw_json *model);
void llmw_name_dialect(llmw_response *response, llmw_string name);

/* An absent index, -1, is 0. */
llmw_candidate *llmw_candidate_at(llmw_response *response, int64_t index);

void llmw_hear(llmw_response *response, llmw_json *input_transcript);
void llmw_cancel_calls(llmw_response *response, llmw_json *ids);

/* An empty buffer to compose JSON in, which lasts until another event is given. */
llmw_buffer *llmw_scratch(llmw_response *response);

/* The caller frees `document`. Returns NULL for a text that is not JSON or is past a limit. */
llmw_json *llmw_parse_content(llmw_response *response, llmw_document *document, llmw_string text);

/* Marks the event as one that did more than append (see llmw_effects). The functions here do so
 * themselves; a dialect does when it changes state of its own. */
static inline void llmw_forbid_replay(llmw_response *response) { response->effects.count += 2; }

/* Returns whether `buffer` is whole, and else notes that memory ran out. */
static inline bool llmw_check(llmw_response *response, const llmw_buffer *buffer) {
  if (buffer->failed) response->lacks_memory = true;
  return !buffer->failed;
}

/* ---- Labels (labels.c): how a dialect finds a part again ------------------------------------- */

typedef uint64_t llmw_label; /* 0 labels nothing. */

/* `scope` keeps labels of different sorts apart: a small constant, or another label. */
llmw_label llmw_label_number(llmw_label scope, int64_t number);
llmw_label llmw_label_text(llmw_label scope, llmw_string text); /* 0 for an empty text. */

llmw_part *llmw_find(llmw_candidate *candidate, llmw_label label);
void llmw_tag(llmw_part *part, llmw_label label);

/* How often this was called with `label` before. */
size_t llmw_tally(llmw_candidate *candidate, llmw_label label);

/* A number kept under a label; 0 until there is one. */
void llmw_remember(llmw_candidate *candidate, llmw_label label, size_t number);
size_t llmw_recall(const llmw_candidate *candidate, llmw_label label);

/* ---- Parts (parts.c) ------------------------------------------------------------------------- */

/* A part stays out of the response until it has content, a signature or a name. */
llmw_part *llmw_begin(llmw_candidate *candidate, llmw_part_kind kind, llmw_label label);

/* The part of that kind with that label; begun if there is none. */
llmw_part *llmw_labelled(llmw_candidate *candidate, llmw_part_kind kind, llmw_label label);

/* For wires without blocks: the latest part if it is open and of that kind, else a new one. */
llmw_part *llmw_flowing(llmw_candidate *candidate, llmw_part_kind kind);

/* An empty text changes nothing. */
void llmw_set_detail(llmw_part *part, llmw_detail detail, llmw_string text);

/* Keeps the members of `object`, but for the keys in `except`, to be sent back with the part. */
void llmw_keep_fields(llmw_part *part, llmw_json *object, const char *except);

void llmw_sign(llmw_part *part, llmw_json *signature);
void llmw_extend_signature(llmw_part *part, llmw_json *fragment);
void llmw_redact(llmw_part *part, llmw_json *data);
void llmw_close(llmw_part *part);

/* Gives a part its place now, even if it is empty. */
void llmw_announce(llmw_part *part);

/* ---- Prose and arguments (deltas.c) ---------------------------------------------------------- */

/* The next piece. A dialect must not act on the words of a value that it passes here. */
void llmw_append(llmw_part *part, llmw_json *text);

/* Appends to the flowing part. */
void llmw_say(llmw_candidate *candidate, llmw_part_kind kind, llmw_json *text);

/* All of it so far, which adds what the pieces have left out and never takes back. */
void llmw_fill(llmw_part *part, llmw_json *text);

/* The same for wires without blocks: all of the candidate's prose of that kind. */
void llmw_fill_prose(llmw_candidate *candidate, llmw_part_kind kind, llmw_json *text);

/* ---- Tool calls (calls.c, call_matching.c) --------------------------------------------------- */

typedef struct llmw_call_fragment {
  int64_t index; /* -1 if absent. */
  llmw_json *id;
  llmw_json *name;
  llmw_json *arguments; /* JSON text, or the value itself. */
  llmw_json *salt;      /* Makes a made-up id differ from those of other responses. */
  bool is_custom;
} llmw_call_fragment;

/* These two take a call's id and name. Pass its arguments to llmw_append or llmw_fill. */
llmw_part *llmw_begin_call(llmw_candidate *candidate, const llmw_call_fragment *call);
void llmw_name_call(llmw_part *part, const llmw_call_fragment *call);

/* Arguments, as the value itself, that count only if no fragment follows. */
void llmw_hold_arguments(llmw_part *part, llmw_json *arguments);

/* The call that a fragment goes on with or begins, for wires that never say which. */
llmw_part *llmw_match_call(llmw_candidate *candidate, const llmw_call_fragment *fragment);

/* The call with that id on the wire. */
llmw_part *llmw_find_call(llmw_candidate *candidate, llmw_json *id);

/* Closes a call whose verdict is known, or changes the verdict on a closed one. */
void llmw_settle_call(llmw_part *part, bool is_valid);

/* ---- Media and the provider's own blocks (blocks.c) ------------------------------------------ */

/* Returns the part, to be closed once it has its details. */
llmw_part *llmw_begin_media(llmw_candidate *candidate, llmw_string mime_type, llmw_json *base64);
llmw_part *llmw_begin_block(llmw_candidate *candidate, llmw_string type, llmw_json *block);
void llmw_replace_block(llmw_part *part, llmw_json *block);

/* The next piece of the block's member `key`, a static string. */
void llmw_grow_block(llmw_part *part, const char *key, llmw_growth growth, llmw_json *piece);

/* ---- Citations (citations.c) ----------------------------------------------------------------- */

typedef struct llmw_cite {
  size_t source;
  llmw_json *cited_text;
  llmw_json *raw;  /* The provider's own citation; the source's if NULL. */
  llmw_part *part; /* Offsets count from its start; from the text's if NULL. */
  bool covers_part;
  llmw_text_unit unit;
  int64_t start;
  int64_t end; /* No span if this is not positive. */
} llmw_cite;

/* Both return a number from 1. The first adds to a numbered list, whose entries count as cited even
 * if nothing points at them. The second gives equal sources the same number. */
size_t llmw_list_source(llmw_candidate *candidate, llmw_json *url, llmw_json *title,
                        llmw_json *raw);
size_t llmw_source_for(llmw_candidate *candidate, llmw_json *url, llmw_json *title);

void llmw_add_citation(llmw_candidate *candidate, const llmw_cite *cite);

/* The text that a citation would cover. */
llmw_string llmw_cited_span(llmw_candidate *candidate, const llmw_cite *cite);

/* ---- Usage (usage.c) ------------------------------------------------------------------------- */

typedef struct llmw_usage_layout {
  const char *paths[LLMW_COUNT_KINDS];
  bool cache_is_extra;     /* The input count leaves the cache out. */
  bool reasoning_is_extra; /* The output count leaves reasoning out, unless the total disagrees. */
  bool is_normal;          /* The counts are already this library's. */
  bool is_event;           /* The counts are members of the event, with no object of their own. */
} llmw_usage_layout;

/* A usage object is also kept whole, as the extra `providerUsage`. */
void llmw_count_usage(llmw_response *response, llmw_json *usage, const llmw_usage_layout *layout);

/* ---- Extras (extras.c), which the last chunk delivers. Each `key` is a static string. -------- */

void llmw_set_extra(llmw_candidate *candidate, llmw_extra_group group, const char *key,
                    llmw_json *value);

/* Adds the items of an array, or any other value as one item. */
void llmw_add_extra(llmw_candidate *candidate, llmw_extra_group group, const char *key,
                    llmw_json *items);

void llmw_set_extra_text(llmw_candidate *candidate, const char *key, llmw_string text);

/* The JSON of a custom extra; empty if there is none. */
llmw_string llmw_extra_json(const llmw_candidate *candidate, const char *key);

/* Sets a custom extra for each of `keys`, which ends with NULL, that `object` has. */
void llmw_copy_extras(llmw_candidate *candidate, llmw_json *object, const char *const *keys);

/* ---- The end (ending.c) ---------------------------------------------------------------------- */

/* The provider's own reason. Reading goes on, and the last one wins. */
void llmw_finish(llmw_candidate *candidate, llmw_json *reason, llmw_json *message);
void llmw_block_prompt(llmw_response *response, llmw_json *reason, llmw_json *message);

/* The wire's terminal event: the turn ends once this event has been read. */
void llmw_terminate(llmw_response *response);
void llmw_interrupt(llmw_response *response);

/* `error` is an error object, a message, or an object with an `error` member. */
void llmw_report_error(llmw_response *response, llmw_json *error);

#endif
