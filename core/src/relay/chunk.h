/* A chunk as the relay's formats take it, decoded once. Its strings last for one call. */
#ifndef LLMW_RELAY_CHUNK_H
#define LLMW_RELAY_CHUNK_H

#include "stored/delta.h"
#include "stored/usage.h"

typedef struct llmw_relay_chunk {
  int64_t candidate;
  int64_t part; /* -1 for none. */
  llmw_string id;
  llmw_string model;
  llmw_string dialect;
  llmw_string prose[LLMW_PROSE_KINDS]; /* By llmw_part_kind. */
  llmw_stored_fragment fragment;
  const llmw_usage *usage; /* Of a plain delta, if it has changed. */
  bool has_content;
  bool is_last;
  bool is_interrupted;
  llmw_json *tool_result;
  llmw_json *event; /* Its name. */
  llmw_json *error;
  llmw_json *stored; /* All of it, for what only some formats carry. NULL for a plain delta. */
} llmw_relay_chunk;

void llmw_relay_decode(llmw_relay_chunk *chunk, llmw_json *stored);

/* Whether it belongs to no turn. */
static inline bool llmw_is_between_turns(const llmw_relay_chunk *chunk) {
  return (chunk->event || chunk->tool_result) && !chunk->has_content && !chunk->is_last;
}

/* Of a stored chunk or candidate; 0 if it names none. */
int64_t llmw_relay_candidate(llmw_json *stored);

#endif
