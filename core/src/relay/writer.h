/* A relay writer's state, and what its formats share. */
#ifndef LLMW_RELAY_WRITER_H
#define LLMW_RELAY_WRITER_H

#include "llmweave_writer.h"
#include "relay/chunk.h"
#include "json/write.h"

/* A format has a struct of its own, which starts as zeros, as `writer->state`. */
typedef struct llmw_relay_module {
  size_t state_size;
  void (*write)(llmw_relay_writer *writer, const llmw_relay_chunk *chunk);
  void (*end)(llmw_relay_writer *writer); /* What comes before "[DONE]"; may be NULL. */
  void (*free_state)(void *state);
  bool has_event_ids;
} llmw_relay_module;

extern const llmw_relay_module llmw_relay_own, llmw_relay_openai_chat, llmw_relay_ai_sdk_ui;

struct llmw_relay_writer {
  const llmw_relay_module *module;
  void *state;
  int64_t created;
  llmw_buffer out;
  uint64_t frame_count;
  bool is_run;
  bool has_ended_a_turn;
  bool is_in_turn; /* The turn had a chunk before this one. Events and tool results are in none. */
  bool is_answering; /* The turn has content. Between a socket's turns come only usage and such. */
  bool has_ended;
  bool lacks_memory;
  size_t discarded_number; /* See llmw_relay_number. */
};

/* As llmw_relay_writer_add, for a delta that is not the first of its turn and has no details but
 * perhaps `usage`. */
llmw_status llmw_relay_writer_add_delta(llmw_relay_writer *writer, const llmw_chunk *delta,
                                        bool is_custom, const llmw_usage *usage,
                                        llmw_string *frames);

/* A frame is a JSON object, whose members are written between these two. */
llmw_buffer *llmw_relay_begin_frame(llmw_relay_writer *writer);
void llmw_relay_end_frame(llmw_relay_writer *writer);

/* These two report a lack of memory to the writer, so that a format needs no checks. The number is
 * the one that `map` keeps for `name` and `index`, 0 at first, and lasts until the next call. */
void llmw_relay_set_text(llmw_relay_writer *writer, llmw_buffer *buffer, llmw_string text);
size_t *llmw_relay_number(llmw_relay_writer *writer, llmw_map *map, llmw_string name,
                          int64_t index);

/* ---- redaction.c: what must stay on the server ---- */

/* Writes the message of `error` if a client may see it, and else one that names only its kind. */
void llmw_relay_write_message(llmw_buffer *out, const char *key, llmw_json *error);

/* Copies the members of a chunk into an open object, but for secrets, version and identity. */
void llmw_relay_write_public(llmw_buffer *out, llmw_json *chunk);

#endif
