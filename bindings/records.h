/* A batch of chunks as js/read/records.ts reads it: fixed records, and their texts in one block. */
#ifndef LLMW_BINDINGS_RECORDS_H
#define LLMW_BINDINGS_RECORDS_H

#include "base/utf8.h"

enum {
  /* Below this, a record's kind is the llmw_chunk_type of a delta, and its text is that delta. */
  LLMW_RECORD_JSON = 16,      /* Its text is from llmw_add_stored_json. */
  LLMW_RECORD_LAST = 17,      /* The same, for the chunk that ends a turn and the batch. */
  LLMW_RECORD_SURROGATE = 18, /* `length` is a code unit, which belongs before the next token. */
  LLMW_RECORD_TOKEN = 32, /* Plus an llmw_token_type. Tokens precede the chunk that they are in. */
  LLMW_RECORD_ANSWER = -1 /* As a token's `part`: all of the candidate's text. */
};

typedef struct llmw_record_layout {
  int32_t kind;
  int32_t candidate;
  int32_t part;
  int32_t length; /* Of its text, in UTF-16 units. */
} llmw_record_layout;

typedef struct llmw_batch {
  llmw_buffer records;
  llmw_buffer text;
} llmw_batch;

static inline void llmw_batch_add(llmw_batch *batch, llmw_record_layout record, llmw_string text) {
  llmw_record_layout *added = llmw_buffer_extend(&batch->records, sizeof record);
  if (!added) return;
  *added = record;
  added->length += (int32_t)llmw_utf8_measure(text, LLMW_UNIT_UTF16);
  llmw_buffer_add(&batch->text, text);
}

/* Adds a stored form without its first member, the version, and in ASCII: one wide character would
 * make the engine decode and parse all of it the slow way. */
void llmw_add_stored_json(llmw_buffer *text, llmw_string json);

#endif
