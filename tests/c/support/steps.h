/* Single calls that must succeed, for tests that go step by step. */
#ifndef TESTS_SUPPORT_STEPS_H
#define TESTS_SUPPORT_STEPS_H

#include "support/check.h"

/* Events of OpenAI Chat, which is the shortest to write. */
#define EVENT(json) "data: " json "\n\n"
#define DELTA(members) EVENT("{\"choices\":[{\"delta\":{" members "}}]}")
#define TEXT(text) DELTA("\"content\":\"" text "\"")
#define FINISH(reason) EVENT("{\"choices\":[{\"delta\":{},\"finish_reason\":\"" reason "\"}]}")

static inline llmw_reader *new_reader(void) {
  llmw_reader *reader = llmw_reader_new();
  CHECK(reader);
  return reader;
}

static inline void feed(llmw_reader *reader, const char *bytes) {
  CHECK(llmw_reader_feed(reader, bytes, llmw_text_of(bytes).len) == LLMW_OK);
}

static inline llmw_status try_pull(llmw_reader *reader) {
  llmw_chunk chunk;
  return llmw_reader_next(reader, &chunk);
}

static inline llmw_chunk pull(llmw_reader *reader, llmw_chunk_type type) {
  llmw_chunk chunk;
  CHECK(llmw_reader_next(reader, &chunk) == LLMW_OK);
  CHECK(chunk.type == type);
  return chunk;
}

/* Pulls all that there is, and returns what stopped it. */
static inline llmw_status drain(llmw_reader *reader) {
  llmw_status status = LLMW_OK;
  while (status == LLMW_OK) status = try_pull(reader);
  return status;
}

static inline llmw_string snapshot(llmw_reader *reader, size_t unread) {
  llmw_string json;
  CHECK(llmw_reader_snapshot(reader, unread, &json) == LLMW_OK);
  return json;
}

#endif
