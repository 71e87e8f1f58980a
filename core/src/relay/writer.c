/* The public calls of llmw_relay_writer. */
#include "relay/writer.h"

#include <stdlib.h>
#include <string.h>

#include "stored/usage.h"

llmw_relay_writer *llmw_relay_writer_new(llmw_relay_format format, int64_t unix_seconds) {
  const llmw_response_format *known = llmw_response_format_of(format);
  llmw_relay_writer *writer = known ? calloc(1, sizeof *writer + known->state_size) : NULL;
  if (!writer) return NULL;
  writer->format = known;
  writer->turn_usage = writer->earlier_usage = llmw_no_usage();
  writer->reply = (llmw_reply){.state = writer + 1,
                               .status = 200,
                               .created = unix_seconds,
                               .stream_id = LLMW_NO_TEXT,
                               .id = LLMW_NO_TEXT,
                               .model = LLMW_NO_TEXT,
                               .usage = llmw_no_usage()};
  return writer;
}

void llmw_relay_writer_free(llmw_relay_writer *writer) {
  if (!writer) return;
  if (writer->format->free_state) writer->format->free_state(writer->reply.state);
  llmw_forget_answer(&writer->answer);
  for (int i = 0; i < LLMW_KEPT_TEXTS; i++) llmw_buffer_free(&writer->texts[i]);
  llmw_document_free(&writer->context);
  llmw_buffer_free(&writer->reply.out);
  free(writer);
}

llmw_string llmw_keep_text(llmw_relay_writer *writer, llmw_buffer *buffer, llmw_string text) {
  llmw_buffer_set(buffer, text);
  writer->lacks_memory |= buffer->failed;
  return llmw_buffer_text(buffer);
}

/* ---- Before the first chunk ---- */

static bool is_unused(const llmw_relay_writer *writer) {
  return !writer->is_answering && !writer->ended_turns && !writer->has_output;
}

void llmw_relay_writer_begin_run(llmw_relay_writer *writer) { writer->reply.is_run = true; }

llmw_status llmw_relay_writer_set_mode(llmw_relay_writer *writer, llmw_relay_mode mode) {
  bool is_possible =
      mode == LLMW_RELAY_WHOLE ? writer->format->body != NULL : (unsigned)mode < LLMW_RELAY_WHOLE;
  if (!is_unused(writer) || !is_possible) return LLMW_ERR_INVALID;
  writer->mode = mode;
  return LLMW_OK;
}

llmw_status llmw_relay_writer_set_context(llmw_relay_writer *writer, llmw_string json) {
  llmw_reply *reply = &writer->reply;
  if (!is_unused(writer)) return LLMW_ERR_INVALID;
  llmw_string copy = llmw_keep_text(writer, &writer->texts[LLMW_KEPT_CONTEXT], json);
  llmw_json *context = llmw_parse_for(reply, &writer->context, copy);
  reply->context = llmw_json_is(context, LLMW_JSON_OBJECT) ? context : NULL;
  reply->model = llmw_json_text_at(reply->context, "model");
  if (writer->lacks_memory) return LLMW_ERR_NOMEM;
  return reply->context ? LLMW_OK : LLMW_ERR_INVALID;
}

llmw_status llmw_relay_writer_set_stream_id(llmw_relay_writer *writer, llmw_string id) {
  if (writer->reply.stream_id.len || !llmw_is_stream_id(id)) return LLMW_ERR_INVALID;
  memcpy(writer->stream_id, id.data, id.len);
  writer->reply.stream_id = (llmw_string){writer->stream_id, id.len};
  return LLMW_OK;
}

/* ---- Writing ---- */

bool llmw_begin_writing(llmw_relay_writer *writer) {
  llmw_buffer_recycle(&writer->reply.out);
  return !writer->lacks_memory && !writer->has_ended;
}

llmw_status llmw_end_writing(llmw_relay_writer *writer, llmw_status status, llmw_string *frames) {
  writer->lacks_memory |= writer->reply.out.failed;
  if (writer->lacks_memory) status = LLMW_ERR_NOMEM;
  *frames = status == LLMW_OK ? llmw_buffer_text(&writer->reply.out) : LLMW_NO_TEXT;
  writer->has_output |= frames->len > 0;
  return status;
}

llmw_status llmw_relay_writer_fail(llmw_relay_writer *writer, llmw_error_kind kind, int status,
                                   llmw_string message, llmw_string *frames) {
  if (!llmw_begin_writing(writer) || !llmw_error_kind_name(kind))
    return llmw_end_writing(writer, LLMW_ERR_INVALID, frames);
  llmw_write_failure(writer, &(llmw_turn_error){.kind = kind,
                                                .message = message,
                                                .is_own = true,
                                                .is_retryable = llmw_is_retryable_kind(kind),
                                                .retry_after_ms = -1,
                                                .status = status ? status : -1});
  return llmw_end_writing(writer, LLMW_OK, frames);
}

llmw_status llmw_relay_writer_keep_alive(llmw_relay_writer *writer, llmw_string *frames) {
  if (!llmw_begin_writing(writer)) return llmw_end_writing(writer, LLMW_ERR_INVALID, frames);
  llmw_write_keep_alive(writer);
  return llmw_end_writing(writer, LLMW_OK, frames);
}

llmw_status llmw_relay_writer_end(llmw_relay_writer *writer, llmw_string *frames) {
  if (!llmw_begin_writing(writer)) return llmw_end_writing(writer, LLMW_ERR_INVALID, frames);
  llmw_write_end(writer);
  return llmw_end_writing(writer, LLMW_OK, frames);
}

int llmw_relay_writer_status(const llmw_relay_writer *writer) { return writer->reply.status; }

llmw_string llmw_relay_writer_headers(const llmw_relay_writer *writer) {
  const llmw_buffer *of_error = &writer->texts[LLMW_KEPT_HEADERS];
  if (of_error->len) return llmw_buffer_text(of_error);
  return llmw_text_of(writer->mode == LLMW_RELAY_WHOLE || writer->reply.streams_json
                          ? LLMW_JSON_HEADERS
                          : writer->format->stream_headers);
}
