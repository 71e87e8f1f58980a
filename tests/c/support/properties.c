#include "support/properties.h"

#include "support/answer.h"
#include "json/document.h"

enum {
  CHUNKS_CHECKED_SINGLY = 40 /* A snapshot after every chunk takes quadratic time. */
};

size_t feed_bytes_for(llmw_string body) {
  static const size_t sizes[] = {1, 2, 5, 17, 64, 151, 1000, 0};
  return sizes[(llmw_text_hash(0, body) >> 32) % LLMW_COUNT(sizes)];
}

void check_paths_agree(reading how, size_t feed_bytes) {
  how.parses_fully = true;
  how.feed_bytes = 0;
  llmw_string plain = transcribe(&how, NULL);
  how.parses_fully = false;
  how.feed_bytes = feed_bytes;
  llmw_string fast = transcribe(&how, NULL);
  CHECK_SAME(plain, fast);
  free_text(plain);
  free_text(fast);
}

typedef struct progress {
  llmw_reader *far_end;
  llmw_buffer text;            /* Of candidate 0 in this turn. */
  llmw_buffer latest_snapshot; /* Empty unless it is from just before this chunk. */
  size_t chunks;
  bool has_ended;
} progress;

static void relay(llmw_reader *far_end, llmw_string json) {
  llmw_chunk chunk;
  CHECK(llmw_reader_feed(far_end, json.data, json.len) == LLMW_OK);
  while (llmw_reader_next(far_end, &chunk) == LLMW_OK) continue;
}

static void check_text_joins(llmw_string snapshot, llmw_string joined) {
  llmw_document document = {0};
  CHECK(llmw_document_parse(&document, snapshot, LLMW_JSON_DEEPEST) == LLMW_JSON_OK);
  llmw_json *text = llmw_json_get(llmw_document_root(&document), "text");
  CHECK_SAME(llmw_json_text(text), joined);
  llmw_document_free(&document);
}

static void check_snapshot(llmw_reader *reader, progress *seen) {
  llmw_string near;
  llmw_string far;
  if (seen->latest_snapshot.len && llmw_reader_snapshot(reader, 1, &near) == LLMW_OK) {
    CHECK_SAME(near, llmw_buffer_text(&seen->latest_snapshot));
  }
  CHECK(llmw_reader_snapshot(reader, 0, &near) == LLMW_OK);
  CHECK(llmw_reader_snapshot(seen->far_end, 0, &far) == LLMW_OK);
  CHECK_JSON(near);
  CHECK_SAME(near, far);
  check_answer_shows(reader, near);
  check_answer_shows(seen->far_end, far);
  if (seen->has_ended) check_text_joins(near, llmw_buffer_text(&seen->text));
  llmw_buffer_set(&seen->latest_snapshot, near);
}

static void check_chunk(llmw_reader *reader, const llmw_chunk *chunk, void *context) {
  progress *seen = context;
  llmw_string json;
  CHECK(is_utf8(chunk->text) && is_utf8(chunk->call_id) && is_utf8(chunk->call_name));
  CHECK(llmw_reader_chunk_json(reader, &json) == LLMW_OK);
  CHECK_JSON(json);
  CHECK(is_utf8(llmw_reader_outcome(reader).error_message));
  relay(seen->far_end, json);
  if (seen->has_ended) seen->text.len = 0;
  if (chunk->type == LLMW_CHUNK_TEXT && !chunk->candidate)
    llmw_buffer_add(&seen->text, chunk->text);
  seen->has_ended = chunk->type == LLMW_CHUNK_LAST;
  if (seen->has_ended || seen->chunks++ < CHUNKS_CHECKED_SINGLY) {
    check_snapshot(reader, seen);
  } else {
    seen->latest_snapshot.len = 0;
  }
}

void check_chunks_add_up(reading how) {
  progress seen = {.far_end = llmw_reader_new()};
  llmw_reader *reader = open_reader(&how);
  CHECK(reader && seen.far_end);
  CHECK(read_all(reader, &how, check_chunk, &seen) == LLMW_DONE);
  llmw_reader_free(reader);
  llmw_reader_free(seen.far_end);
  llmw_buffer_free(&seen.text);
  llmw_buffer_free(&seen.latest_snapshot);
}
