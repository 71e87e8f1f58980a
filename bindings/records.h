/* A batch of chunks as js/decode/records.ts reads it: records of 32-bit words, and their strings
 * one after another in a block of text. A string's word is its length in UTF-16 units. */
#ifndef LLMW_BINDINGS_RECORDS_H
#define LLMW_BINDINGS_RECORDS_H

#include "aggregate/events.h"

/* A record's first word, and what follows it. */
enum {
  /* Below LLMW_RECORD_IDENTITY, an llmw_chunk_type: candidate, part, text. A chunk that is about
   * neither a part nor usage has the JSON of its members as text. The next four records add to the
   * chunk before them; the last two come before the chunk that they are in. */
  LLMW_RECORD_IDENTITY = 32, /* Id, model, dialect, whether a run, whether stored, stream id. */
  LLMW_RECORD_USAGE,         /* Each of llmw_stored_counts, in two words; whether incomplete. */
  LLMW_RECORD_PART,          /* Kind, state, LLMW_PART_IS_ bits, call index, each llmw_detail. */
  LLMW_RECORD_CITATION,      /* Start, end, then a key and a string for each of its four strings. */
  LLMW_RECORD_SURROGATE,     /* Candidate, part, a code unit that belongs before the next token. */
  LLMW_RECORD_TOKEN = 64     /* Plus an llmw_token_type: candidate, part, text. */
};

enum {
  LLMW_PART_IS_CUSTOM = 1,
  LLMW_PART_IS_REDACTED = 2,
  LLMW_PART_IS_JSON = 4
};

enum {
  LLMW_RECORD_SAME = -1,   /* As a string: it has crossed before. */
  LLMW_RECORD_NO_PART = -1 /* As a part: none; for a token, all of the candidate's text. */
};

typedef struct llmw_batch {
  llmw_buffer records;
  llmw_buffer text;
} llmw_batch;

/* A record of four words, the last of which is `text`. */
void llmw_batch_add(llmw_batch *batch, int32_t kind, uint32_t candidate, int32_t part,
                    llmw_string text);

/* Adds to the text of that record. */
void llmw_batch_extend(llmw_batch *batch, llmw_string text);

/* The chunk pulled last. `sent` holds the strings of this turn's citations that have crossed. */
void llmw_batch_add_chunk(llmw_batch *batch, llmw_response *response, const llmw_chunk *chunk,
                          llmw_map *sent);

/* Adds to the chunk before it. */
void llmw_batch_add_identity(llmw_batch *batch, llmw_response *response);

static inline int32_t *llmw_batch_last_word(llmw_batch *batch) {
  return (int32_t *)(void *)(batch->records.data + batch->records.len) - 1;
}

#endif
