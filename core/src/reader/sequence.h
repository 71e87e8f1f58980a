/* A relay numbers its frames, so that after a new connection none is lost or read twice.
 * Zero-initialise it. */
#ifndef LLMW_READER_SEQUENCE_H
#define LLMW_READER_SEQUENCE_H

#include "errors/failure.h"
#include "framing/framer.h"

typedef struct llmw_sequence {
  int64_t first;
  int64_t last;
  /* These tell a stream that is sent again from a new answer. */
  uint64_t first_hash;
  uint64_t hash;        /* Of all frames so far. */
  uint64_t repeat_hash; /* Of those that have come again, from the first on. */
  bool is_repeating;
  char last_id[32];
  size_t last_id_len; /* 0 until a frame has had a number. */
} llmw_sequence;

/* Whether the frame is the next one. One that cannot follow is a failure; a repeat is not. */
bool llmw_sequence_accepts(llmw_sequence *sequence, const llmw_frame *frame, llmw_failure *failure);

/* Whether all the frames so far have just come again, as they were. */
static inline bool llmw_sequence_has_repeated(const llmw_sequence *sequence) {
  return sequence->is_repeating && sequence->repeat_hash == sequence->hash;
}

/* Follows the reading of a whole frame. */
void llmw_sequence_advance(llmw_sequence *sequence, const llmw_frame *frame);

static inline llmw_string llmw_sequence_last_id(const llmw_sequence *sequence) {
  return (llmw_string){sequence->last_id, sequence->last_id_len};
}

#endif
