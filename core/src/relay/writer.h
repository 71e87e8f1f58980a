/* The state behind llmw_relay_writer, which the shared files of this folder work on. */
#ifndef LLMW_RELAY_WRITER_H
#define LLMW_RELAY_WRITER_H

#include "relay/passed_event.h"
#include "stored/keys.h"

#define LLMW_JSON_HEADERS "content-type: application/json\n"

/* A part as the reader has it. */
typedef struct llmw_kept_part {
  llmw_part_info info; /* Its details lie in `details`. */
  llmw_buffer details[LLMW_DETAIL_COUNT];
  llmw_document members;
  llmw_buffer text;
  struct llmw_kept_candidate *candidate;
  size_t position; /* Among the candidate's. */
  llmw_dialect dialect;
  size_t latest_stretch; /* From 1; 0 until it has been handed over. */
  bool is_runnable;
  bool is_left_out;      /* Media that the client does not get. */
  bool is_note;          /* Thinking that the writer made up, which no provider gets back. */
  llmw_buffer client_id; /* Of a call whose own id the client has seen before. */
} llmw_kept_part;

/* A part as a format has it. Prose that goes on after another part has several. */
typedef struct llmw_stretch {
  llmw_kept_part *part;
  size_t start; /* In the part's text. */
  size_t end;
  int64_t text_start;
  bool is_cut;
  bool is_sealed;
  llmw_buffer envelope;
} llmw_stretch;

typedef struct llmw_kept_candidate {
  uint32_t index;
  llmw_buffer parts;  /* Of llmw_kept_part *, over all the turns that are joined. */
  size_t turn_start;  /* The first of `parts` that is the latest turn's. */
  int64_t next_index; /* Past the highest `part` of this turn's events. */
  size_t open;        /* The stretch of prose that is open, from 1. */
  int64_t text_units; /* Of its text, in UTF-16. */
  int64_t turn_units; /* Those that come before the latest turn's. */
  bool needs_blank_line;
  size_t released_calls;
  unsigned lost_media; /* A bit for each kind that the client could not be given. */

  size_t settled;   /* For this many of `parts` it is known whether the client gets them. */
  size_t examined;  /* This many have been looked at for an envelope. */
  size_t sealed;    /* This many are in one. */
  bool must_reseal; /* One of them has changed since. */
  llmw_buffer last_envelope;

  llmw_ending ending;
  llmw_buffer reason;
  llmw_buffer provider_reason;
  llmw_buffer extras;
  llmw_document parsed_extras;
} llmw_kept_candidate;

/* What is kept of one turn, or of all that are joined. */
typedef struct llmw_kept_answer {
  llmw_buffer candidates; /* Of llmw_kept_candidate *. */
  llmw_map candidate_by_index;
  llmw_buffer stretches;
  llmw_buffer citations; /* Of llmw_reply_citation, whose strings lie in `passages`. */
  llmw_buffer passages;  /* Of llmw_buffer. */
  llmw_map passage_by_hash;
  llmw_map seen_ids; /* Of the calls that the client has. */

  /* Of the latest turn. */
  llmw_map part_by_index;
  llmw_map cancelled_ids;
  llmw_map answered_ids;
  llmw_map searched_by_name;
  bool has_results;
} llmw_kept_answer;

/* Strings that outlast their event. */
typedef enum llmw_kept_text {
  LLMW_KEPT_TURN_ID,
  LLMW_KEPT_TURN_MODEL,
  LLMW_KEPT_TURN_DIALECT,
  LLMW_KEPT_FIRST_ID,
  LLMW_KEPT_LATEST_MODEL,
  LLMW_KEPT_CONTEXT,
  LLMW_KEPT_HEADERS,
  LLMW_KEPT_MESSAGE,
  LLMW_KEPT_PROVIDER_CODE,
  LLMW_KEPT_REQUEST_ID,
  LLMW_KEPT_ISSUES,
  LLMW_KEPT_TEXTS
} llmw_kept_text;

struct llmw_relay_writer {
  llmw_reply reply; /* First, so that each leads to the other. */
  const llmw_response_format *format;
  llmw_relay_mode mode;
  llmw_document context;
  char stream_id[LLMW_LONGEST_STREAM_ID];
  llmw_buffer texts[LLMW_KEPT_TEXTS];

  bool is_answering; /* A turn has content, and has not ended. */
  size_t ended_turns;
  bool is_stored;
  bool has_new_identity;
  bool has_told_identity; /* In this turn. */
  bool has_new_usage;
  llmw_usage turn_usage;
  llmw_usage earlier_usage;

  llmw_kept_answer answer;
  size_t earlier_stretches; /* Of a page's earlier turns. */
  llmw_reply_error error;   /* Of the latest turn; of no kind if it has none. */

  bool has_begun;    /* The format has. */
  bool has_answered; /* An API's format has written its ending. */
  bool has_output;   /* So the status has gone out. */
  bool is_closed;    /* No further event can change the response. */
  bool has_ended;
  bool lacks_memory;
  size_t discarded_number; /* See llmw_number_for. */
};

static inline llmw_relay_writer *llmw_writer_of(llmw_reply *reply) {
  return (llmw_relay_writer *)reply;
}

/* ---- writer.c -------------------------------------------------------------------------------- */

/* A public call is any number of events between these two. Without the first, frames gather. */
bool llmw_begin_writing(llmw_relay_writer *writer);
llmw_status llmw_end_writing(llmw_relay_writer *writer, llmw_status status, llmw_string *frames);

/* Returns the copy. */
llmw_string llmw_keep_text(llmw_relay_writer *writer, llmw_buffer *buffer, llmw_string text);

/* ---- formats.c ------------------------------------------------------------------------------- */

/* NULL for a format that is not known. */
const llmw_response_format *llmw_response_format_of(llmw_relay_format format);

/* ---- frames.c -------------------------------------------------------------------------------- */

void llmw_write_done(llmw_reply *reply);

/* ---- turns.c --------------------------------------------------------------------------------- */

void llmw_write_event(llmw_relay_writer *writer, const llmw_response_event *event);

/* Ends the turn, or one with no content, in an error. */
void llmw_write_failure(llmw_relay_writer *writer, const llmw_turn_error *error);

void llmw_write_keep_alive(llmw_relay_writer *writer);
void llmw_write_end(llmw_relay_writer *writer);

/* Whether the format is to get parts as they come. It has then begun. */
bool llmw_begin_stream(llmw_relay_writer *writer);

/* ---- kept.c: each returns NULL if memory runs out -------------------------------------------- */

#define LLMW_KEPT_CANDIDATES(writer) LLMW_ITEMS(llmw_kept_candidate *, (writer)->answer.candidates)
#define LLMW_KEPT_CANDIDATE_COUNT(writer)                                                          \
  LLMW_ITEM_COUNT(llmw_kept_candidate *, (writer)->answer.candidates)
#define LLMW_KEPT_PARTS(candidate) LLMW_ITEMS(llmw_kept_part *, (candidate)->parts)
#define LLMW_KEPT_PART_COUNT(candidate) LLMW_ITEM_COUNT(llmw_kept_part *, (candidate)->parts)

llmw_kept_candidate *llmw_kept_candidate_at(llmw_relay_writer *writer, uint32_t index);

/* The latest turn's part with that index, or NULL. */
llmw_kept_part *llmw_find_kept_part(llmw_relay_writer *writer, uint32_t candidate, int64_t index);

/* Brings the event's part up to date, and says in `passed` what was new. */
llmw_kept_part *llmw_keep_part(llmw_relay_writer *writer, llmw_passed_event *passed);

/* A copy that lasts as long as the answer. Equal texts share one. */
llmw_string llmw_keep_passage(llmw_relay_writer *writer, llmw_string text);

static inline llmw_json *llmw_member_of_part(const llmw_kept_part *part, const char *key) {
  return llmw_json_get(llmw_document_root(&part->members), key);
}

void llmw_forget_turn(llmw_kept_answer *answer);
void llmw_forget_answer(llmw_kept_answer *answer);

/* ---- parts.c --------------------------------------------------------------------------------- */

void llmw_hand_over(llmw_relay_writer *writer, llmw_kept_part *part, const llmw_passed_event *news);
void llmw_hand_over_whole(llmw_relay_writer *writer, llmw_kept_part *part);
void llmw_hand_over_citation(llmw_relay_writer *writer, const llmw_response_event *event);

/* Says that media was left out, if any was. It is thinking, so the text stays the model's. */
void llmw_tell_of_lost_media(llmw_relay_writer *writer, llmw_kept_candidate *candidate);

void llmw_end_prose(llmw_relay_writer *writer, llmw_kept_candidate *candidate, bool is_cut);

/* ---- calls.c --------------------------------------------------------------------------------- */

void llmw_cancel_held_calls(llmw_relay_writer *writer, llmw_json *ids);

/* Hands over the calls of a turn that has ended. */
void llmw_release_calls(llmw_relay_writer *writer, llmw_kept_candidate *candidate);

/* The id of the call that a stored result answers, which then counts as answered; or empty. */
llmw_string llmw_answer_held_call(llmw_relay_writer *writer, llmw_json *result);

/* ---- seal.c ---------------------------------------------------------------------------------- */

/* At a turn's end, which can show that the envelopes so far lack something. */
void llmw_check_seals(llmw_relay_writer *writer, llmw_kept_candidate *candidate);

/* ---- errors.c -------------------------------------------------------------------------------- */

/* Keeps what may leave of `error`, which may be NULL, as the writer's. */
void llmw_keep_error(llmw_relay_writer *writer, const llmw_turn_error *error);

bool llmw_is_retryable_kind(llmw_error_kind kind);

/* Makes the writer's error the whole response. */
void llmw_write_error_body(llmw_relay_writer *writer);

/* ---- redaction.c ----------------------------------------------------------------------------- */

llmw_cited llmw_public_citation(const llmw_cited *cited);

/* The latest turn's extras for a candidate; NULL if it has none. */
llmw_json *llmw_extras_of(llmw_relay_writer *writer, uint32_t index);

/* ---- from_json.c ----------------------------------------------------------------------------- */

/* From a stored last chunk, or one of its candidates, which is also its `extras`. */
llmw_candidate_end llmw_stored_candidate_end(llmw_json *stored);

#endif
