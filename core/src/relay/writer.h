/* A relay writer's state, and what its formats share. */
#ifndef LLMW_RELAY_WRITER_H
#define LLMW_RELAY_WRITER_H

#include "base/map.h"
#include "llmweave_writer.h"
#include "json/document.h"
#include "json/write.h"

typedef struct llmw_relay_module {
  void (*write)(llmw_relay_writer *writer, llmw_json *chunk);
  void (*end)(llmw_relay_writer *writer); /* What comes before "[DONE]"; may be NULL. */
  bool has_event_ids;
} llmw_relay_module;

extern const llmw_relay_module llmw_relay_own, llmw_relay_openai_chat, llmw_relay_ai_sdk_ui;

typedef struct llmw_block_events {
  const char *start, *delta, *end;
} llmw_block_events;

struct llmw_relay_writer {
  const llmw_relay_module *module;
  int64_t created;
  llmw_buffer out;
  llmw_buffer scratch;
  llmw_document document;
  uint64_t frame_count;
  uint64_t turn_count;
  bool is_in_turn;    /* The turn had a chunk before this one. */
  bool is_last_chunk; /* This chunk ends its turn. */
  bool is_answering;  /* The turn has content. Between a socket's turns come only usage and such. */
  bool has_ended;
  bool lacks_memory;

  llmw_buffer id, model, dialect; /* As the client knows them. */
  llmw_map tallies;               /* See llmw_relay_tally. */
  llmw_buffer held_calls;         /* A JSON array, still open. */
  llmw_document released_calls;

  struct {
    const llmw_block_events *block; /* Of the open text or reasoning block; NULL for none. */
    int64_t block_part;
    uint64_t block_id;
    const char *finish_reason; /* NULL if the latest turn was stopped. */
  } ui;
};

/* A frame is a JSON object, whose members are written between these two. */
llmw_buffer *llmw_relay_begin_frame(llmw_relay_writer *writer);
void llmw_relay_end_frame(llmw_relay_writer *writer);

/* What a tally is about. Those after LLMW_TOPIC_SOURCE start again with each turn. */
typedef enum llmw_relay_topic {
  LLMW_TOPIC_CHOICE,
  LLMW_TOPIC_SENT_CALLS,
  LLMW_TOPIC_SOURCE,
  LLMW_TOPIC_CALL_FRAGMENTS,
  LLMW_TOPIC_LIVE_CALL,
  LLMW_TOPIC_WITHDRAWN_PART,
  LLMW_TOPIC_WITHDRAWN_ID
} llmw_relay_topic;

/* Adds `step` to the count kept for a topic's `name` and `number`. Returns the count before. */
size_t llmw_relay_tally(llmw_relay_writer *writer, llmw_relay_topic topic, llmw_string name,
                        int64_t number, size_t step);

static inline llmw_string llmw_relay_text(llmw_json *holder, const char *path) {
  return llmw_json_text(llmw_json_get(holder, path));
}

/* 0 if the chunk names none. */
int64_t llmw_relay_candidate(llmw_json *chunk);

/* ---- withheld.c: what must stay on the server ---- */

/* Writes the message of `error` if a client may see it, and else one that names only its kind. */
void llmw_relay_write_message(llmw_relay_writer *writer, const char *key, llmw_json *error);

/* Copies the members of a chunk into an open object, but for secrets, version and identity. */
void llmw_relay_write_public(llmw_relay_writer *writer, llmw_json *chunk);

/* ---- held_calls.c: tool calls, for clients that run a call as soon as they have it ---- */

/* Notes the calls that a chunk finishes or withdraws. */
void llmw_relay_hold_calls(llmw_relay_writer *writer, llmw_json *chunk);

/* At a turn's last chunk: an array of its calls, each with `candidateIndex`, `partIndex` and the
 * tool call as `call`; or NULL. It lasts until the next chunk. */
llmw_json *llmw_relay_release_calls(llmw_relay_writer *writer);

/* Whether an item of that array is whole and still wanted when the turn ends with `last`. */
bool llmw_relay_is_runnable(llmw_relay_writer *writer, llmw_json *held, llmw_json *last);

#endif
