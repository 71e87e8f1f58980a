/* The exports of reader.wasm, which js/wasm/core-reader.ts calls. */
#include <stdlib.h>

#include "exchange.h"
#include "live_values.h"

/* A batch is small enough that a slow consumer holds little, and large enough to hide the call. */
enum {
  BATCH_RECORD_BYTES = 1024 * sizeof(llmw_record_layout),
  BATCH_TEXT_BYTES = 1 << 16,
  IDLE_BYTES = 1 << 18
};

typedef struct stream {
  llmw_reader *reader;
  size_t pulled_since_feed;
  bool skips_partial_chunks;
  llmw_live_values live; /* Unused while its `max_depth` is 0. */
} stream;

static llmw_batch batch;

static void reset(llmw_buffer *buffer) {
  if (buffer->failed || buffer->capacity > IDLE_BYTES) llmw_buffer_free(buffer);
  buffer->len = 0;
}

stream *LLMW_EXPORT(stream_new)(bool skips_partial_chunks, size_t live_json_depth) {
  stream *self = calloc(1, sizeof *self);
  llmw_reader *reader = self ? llmw_reader_new() : NULL;
  if (!reader) {
    free(self);
    return NULL;
  }
  *self = (stream){reader, 0, skips_partial_chunks, {.max_depth = live_json_depth}};
  return self;
}

void LLMW_EXPORT(stream_free)(stream *self) {
  llmw_reader_free(self->reader);
  llmw_live_values_free(&self->live);
  free(self);
  reset(&batch.records);
  reset(&batch.text);
}

llmw_status LLMW_EXPORT(stream_set)(stream *self, llmw_option option, double value) {
  return llmw_reader_set(self->reader, option, (int64_t)value);
}

void LLMW_EXPORT(stream_add_headers)(stream *self, size_t len) {
  llmw_reader_add_headers(self->reader, llmw_input_text(len).data, len);
}

/* A lack of memory sticks, so the next read reports it. */
void LLMW_EXPORT(stream_feed)(stream *self, size_t len) {
  self->pulled_since_feed = 0;
  llmw_reader_feed(self->reader, llmw_input_text(len).data, len);
}

void LLMW_EXPORT(stream_end)(stream *self) { llmw_reader_end(self->reader); }
void LLMW_EXPORT(stream_cancel)(stream *self) { llmw_reader_cancel(self->reader); }
void LLMW_EXPORT(stream_resume)(stream *self, int status) {
  llmw_reader_resume(self->reader, status);
}

void LLMW_EXPORT(stream_fail)(stream *self, llmw_error_kind kind, size_t len) {
  llmw_reader_fail(self->reader, kind, llmw_input_text(len));
}

static bool add_chunk(stream *self, const llmw_chunk *chunk) {
  if (self->live.max_depth && !llmw_live_values_read(&self->live, chunk, &batch)) return false;
  bool is_last = chunk->type == LLMW_CHUNK_LAST;
  if (self->skips_partial_chunks && !is_last) return true;
  llmw_record_layout record = {(int32_t)chunk->type, (int32_t)chunk->candidate,
                               (int32_t)chunk->part, 0};
  if (!chunk->has_details && chunk->type <= LLMW_CHUNK_TOOL_ARGUMENTS) {
    llmw_batch_add(&batch, record, chunk->text);
    return true;
  }
  llmw_string json;
  if (llmw_reader_chunk_json(self->reader, &json) != LLMW_OK) return false;
  size_t start = batch.text.len;
  llmw_add_stored_json(&batch.text, json);
  record.kind = is_last ? LLMW_RECORD_LAST : LLMW_RECORD_JSON;
  record.length = (int32_t)(batch.text.len - start);
  llmw_batch_add(&batch, record, LLMW_NO_TEXT);
  return true;
}

/* Feeds `len` bytes, if any, and pulls a batch. LLMW_OK says that there may be more to pull. */
llmw_status LLMW_EXPORT(stream_read)(stream *self, size_t len) {
  if (len) stream_feed(self, len);
  reset(&batch.records);
  reset(&batch.text);
  llmw_status status = LLMW_OK;
  llmw_chunk chunk;
  while (batch.records.len < BATCH_RECORD_BYTES && batch.text.len < BATCH_TEXT_BYTES &&
         (status = llmw_reader_next(self->reader, &chunk)) == LLMW_OK) {
    self->pulled_since_feed++;
    if (!add_chunk(self, &chunk)) status = LLMW_ERR_NOMEM;
    if (status != LLMW_OK || chunk.type == LLMW_CHUNK_LAST) break;
  }
  if (batch.records.failed || batch.text.failed) {
    batch.records.len = batch.text.len = 0;
    status = LLMW_ERR_NOMEM;
  }
  llmw_current_output =
      (llmw_output){llmw_buffer_text(&batch.text), llmw_buffer_text(&batch.records)};
  return status;
}

llmw_status LLMW_EXPORT(stream_snapshot)(stream *self, size_t unread) {
  if (unread > self->pulled_since_feed) unread = self->pulled_since_feed;
  llmw_string json;
  llmw_status status = llmw_reader_snapshot(self->reader, unread, &json);
  if (status != LLMW_OK) return status;
  reset(&batch.text);
  llmw_add_stored_json(&batch.text, json);
  llmw_current_output.text = llmw_buffer_text(&batch.text);
  return batch.text.failed ? LLMW_ERR_NOMEM : LLMW_OK;
}

bool LLMW_EXPORT(stream_is_over)(stream *self) { return llmw_reader_is_over(self->reader); }

void LLMW_EXPORT(stream_last_event_id)(stream *self) {
  llmw_current_output.text = llmw_reader_last_event_id(self->reader);
}
