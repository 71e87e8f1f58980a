/* The exports of reader.wasm, which js/wasm/core-reader.ts calls. */
#include <stdlib.h>

#include "exchange.h"
#include "live_values.h"
#include "reader/reader.h"

/* A batch is small enough that a slow consumer holds little, and large enough to hide the call. */
enum {
  BATCH_RECORD_BYTES = 1 << 14,
  BATCH_TEXT_BYTES = 1 << 16,
  IDLE_BYTES = 1 << 18
};

typedef struct stream {
  llmw_reader *reader;
  llmw_map sent_strings;
  bool is_in_turn;
  llmw_live_values live; /* Unused while its `max_depth` is 0. */
} stream;

static llmw_batch batch;

static void reset(llmw_buffer *buffer) {
  if (buffer->failed || buffer->capacity > IDLE_BYTES) llmw_buffer_free(buffer);
  buffer->len = 0;
}

stream *LLMW_EXPORT(stream_new)(size_t live_json_depth) {
  stream *self = calloc(1, sizeof *self);
  llmw_reader *reader = self ? llmw_reader_new() : NULL;
  if (!reader) {
    free(self);
    return NULL;
  }
  *self = (stream){reader, .live = {.max_depth = live_json_depth}};
  return self;
}

void LLMW_EXPORT(stream_free)(stream *self) {
  llmw_reader_free(self->reader);
  llmw_live_values_free(&self->live);
  llmw_map_free(&self->sent_strings);
  free(self);
  reset(&batch.records);
  reset(&batch.text);
}

llmw_status LLMW_EXPORT(stream_set)(stream *self, llmw_option option, double value) {
  return llmw_reader_set(self->reader, option, (int64_t)value);
}

static void take_tools(stream *self, llmw_status (*set)(llmw_reader *reader, llmw_string json)) {
  llmw_buffer json = llmw_take_input();
  self->reader->lacks_memory |= json.failed;
  set(self->reader, llmw_buffer_text(&json));
  llmw_buffer_free(&json);
}

void LLMW_EXPORT(stream_set_tools)(stream *self) { take_tools(self, llmw_reader_set_tools); }
void LLMW_EXPORT(stream_set_tool_tags)(stream *self) {
  take_tools(self, llmw_reader_set_tool_tags);
}

/* The input is a value's JSON, a line break, and its schema's. The output is empty if it fails. */
void LLMW_EXPORT(stream_restore_object)(stream *self) {
  llmw_buffer input = llmw_take_input();
  llmw_string both = llmw_buffer_text(&input);
  const char *end = both.data + both.len;
  const char *middle = llmw_scan_for(both.data, end, '\n', '\n');
  llmw_current_output.text = LLMW_NO_TEXT;
  llmw_reader_restore_object(self->reader, llmw_text_between(both.data, middle),
                             llmw_text_between(middle, end), &llmw_current_output.text);
  llmw_buffer_free(&input);
}

void LLMW_EXPORT(stream_add_headers)(stream *self, size_t len) {
  llmw_reader_add_headers(self->reader, llmw_input_text(len).data, len);
}

/* A lack of memory sticks, so the next read reports it. */
void LLMW_EXPORT(stream_feed)(stream *self, size_t len) {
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

void LLMW_EXPORT(stream_fail_with_body)(stream *self, int status, size_t len, size_t name_len) {
  llmw_string input = llmw_input_text(len);
  llmw_reader_fail_with_body(self->reader, status, (llmw_string){input.data, name_len},
                             llmw_text_from(input, name_len));
}

static bool is_commentary(llmw_part *part) {
  return part && llmw_text_is(llmw_part_detail(part, part->shown, LLMW_DETAIL_MEMBERS),
                              "{\"phase\":\"commentary\"}");
}

static bool add_chunk(stream *self, const llmw_chunk *chunk) {
  llmw_response *response = self->reader->response;
  if (self->live.max_depth && !is_commentary(llmw_pulled_entry(response)->part) &&
      !llmw_live_values_read(&self->live, chunk, &batch))
    return false;
  llmw_batch_add_chunk(&batch, response, chunk, &self->sent_strings);
  /* A stored turn may have no id, model or dialect to bring the rest of its identity along. */
  if (response->is_verbatim && !self->is_in_turn) llmw_batch_add_identity(&batch, response);
  self->is_in_turn = chunk->type != LLMW_CHUNK_LAST;
  if (chunk->type == LLMW_CHUNK_LAST) llmw_map_free(&self->sent_strings);
  return true;
}

/* Feeds `len` bytes, if any, and pulls a batch, which ends at a last chunk. LLMW_OK says that there
 * may be more to pull. */
llmw_status LLMW_EXPORT(stream_read)(stream *self, size_t len) {
  if (len) stream_feed(self, len);
  reset(&batch.records);
  reset(&batch.text);
  llmw_status status = LLMW_OK;
  llmw_chunk chunk;
  while (batch.records.len < BATCH_RECORD_BYTES && batch.text.len < BATCH_TEXT_BYTES &&
         (status = llmw_reader_next(self->reader, &chunk)) == LLMW_OK) {
    if (!add_chunk(self, &chunk)) status = LLMW_ERR_NOMEM;
    if (status != LLMW_OK || chunk.type == LLMW_CHUNK_LAST) break;
  }
  if (batch.records.failed || batch.text.failed) {
    batch.records.len = batch.text.len = 0;
    status = LLMW_ERR_NOMEM;
  }
  llmw_current_output =
      (llmw_output){llmw_buffer_text(&batch.text), llmw_buffer_text(&batch.records)};
  bool has_pulled_all = self->reader->is_over && !llmw_has_chunk(self->reader->response);
  return status == LLMW_OK && has_pulled_all ? LLMW_DONE : status;
}

void LLMW_EXPORT(error_code)(llmw_error_kind kind) {
  static llmw_error_code code;
  llmw_current_output.text = llmw_error_code_of(kind, &code);
}

void LLMW_EXPORT(stream_last_event_id)(stream *self) {
  llmw_current_output.text = llmw_reader_last_event_id(self->reader);
}
