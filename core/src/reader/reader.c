/* The public calls of llmw_reader. */
#include "reader/reader.h"

#include <stdlib.h>
#include <string.h>

#include "schema/optional_nulls.h"
#include "stored/stored.h"

enum {
  MEBIBYTE = 1 << 20,
  HEAD_BYTES = 2048,
  LONGEST_ERROR_BODY = MEBIBYTE
};

llmw_reader *llmw_reader_new(void) {
  llmw_reader *reader = calloc(1, sizeof *reader);
  if (!reader) return NULL;
  reader->settings = (llmw_settings){.max_event_bytes = (size_t)64 * MEBIBYTE,
                                     .max_content_bytes = (size_t)256 * MEBIBYTE,
                                     .max_depth = 256,
                                     .max_parts = 100000,
                                     .max_candidates = 128};
  reader->response = llmw_response_new(&reader->settings);
  if (reader->response) return reader;
  free(reader);
  return NULL;
}

static void free_input(llmw_reader *reader) {
  llmw_framer_free(&reader->framer);
  llmw_shapes_free(&reader->shapes);
  llmw_buffer_free(&reader->head);
  llmw_buffer_free(&reader->unwrapped);
}

void llmw_reader_free(llmw_reader *reader) {
  if (!reader) return;
  free_input(reader);
  llmw_response_free(reader->response);
  llmw_response_free(reader->previous);
  llmw_buffer_free(&reader->transport_message);
  llmw_buffer_free(&reader->json);
  llmw_buffer_free(&reader->tools_json);
  llmw_document_free(&reader->tools);
  llmw_declared_tools_free(&reader->settings.declared_tools);
  free(reader);
}

static void set_status(llmw_reader *reader, int64_t status) {
  reader->status = status;
  reader->is_error_body = status >= LLMW_FIRST_ERROR_STATUS;
  reader->response->failure.status = reader->is_error_body ? status : -1;
}

llmw_status llmw_reader_set(llmw_reader *reader, llmw_option option, int64_t value) {
  if (reader->bytes_fed || value < 0) return LLMW_ERR_INVALID;
  size_t size = (uint64_t)value > SIZE_MAX / 2 ? SIZE_MAX / 2 : (size_t)value;
  switch (option) {
  case LLMW_OPTION_DIALECT:
    if (value >= LLMW_DIALECT_END) return LLMW_ERR_INVALID;
    reader->named_dialect = (llmw_dialect)value;
    break;
  case LLMW_OPTION_HTTP_STATUS: set_status(reader, value); break;
  case LLMW_OPTION_NOW_MS:
    if (reader->response->failure.now_ms < 0) reader->response->failure.now_ms = value;
    break;
  case LLMW_OPTION_THINK_TAGS:
    reader->settings.think_tags = value == LLMW_THINK_TAGS_OPEN ? LLMW_THINK_TAGS_OPEN : value != 0;
    break;
  case LLMW_OPTION_TOOL_TAGS: reader->settings.tool_tags = value != 0; break;
  case LLMW_OPTION_FULL_PARSE: reader->parses_fully = value != 0; break;
  case LLMW_OPTION_MAX_EVENT_BYTES: reader->settings.max_event_bytes = size; break;
  case LLMW_OPTION_MAX_CONTENT_BYTES: reader->settings.max_content_bytes = size; break;
  case LLMW_OPTION_MAX_DEPTH: reader->settings.max_depth = size; break;
  case LLMW_OPTION_MAX_PARTS: reader->settings.max_parts = size; break;
  case LLMW_OPTION_MAX_CANDIDATES: reader->settings.max_candidates = size; break;
  default: return LLMW_ERR_INVALID;
  }
  return LLMW_OK;
}

llmw_status llmw_reader_set_tool_tags(llmw_reader *reader, llmw_string json) {
  if (reader->bytes_fed) return LLMW_ERR_INVALID;
  llmw_buffer_set(&reader->tools_json, json);
  llmw_json_result result =
      llmw_document_parse(&reader->tools, llmw_buffer_text(&reader->tools_json), LLMW_JSON_DEEPEST);
  reader->lacks_memory |= reader->tools_json.failed || result == LLMW_JSON_NO_MEMORY;
  reader->settings.tools = llmw_document_root(&reader->tools);
  reader->settings.tool_tags = llmw_json_is(reader->settings.tools, LLMW_JSON_ARRAY);
  if (reader->lacks_memory) return LLMW_ERR_NOMEM;
  return reader->settings.tool_tags ? LLMW_OK : LLMW_ERR_INVALID;
}

llmw_status llmw_reader_set_tools(llmw_reader *reader, llmw_string json) {
  if (reader->bytes_fed) return LLMW_ERR_INVALID;
  llmw_status status = llmw_declare_tools(&reader->settings.declared_tools, json);
  reader->lacks_memory |= status == LLMW_ERR_NOMEM;
  return status;
}

static llmw_status check_memory(llmw_reader *reader) {
  llmw_response *response = reader->response;
  if (response->lacks_memory || llmw_failure_lacked_memory(&response->failure) ||
      llmw_framer_failed(&reader->framer) || reader->head.failed ||
      reader->transport_message.failed) {
    reader->lacks_memory = true;
  }
  return reader->lacks_memory ? LLMW_ERR_NOMEM : LLMW_OK;
}

llmw_status llmw_reader_add_headers(llmw_reader *reader, const char *lines, size_t len) {
  if (!reader->response->has_ended)
    llmw_failure_add_headers(&reader->response->failure, (llmw_string){lines, len});
  return check_memory(reader);
}

static bool shows_a_turn(llmw_response *response) {
  const llmw_buffer *parts = &response->first.parts;
  return response->end_shown.state || (parts->len && LLMW_PARTS(*parts)[0]->shown.state);
}

llmw_response *llmw_shown_turn(const llmw_reader *reader) {
  return reader->previous && !shows_a_turn(reader->response) ? reader->previous : reader->response;
}

llmw_status llmw_reader_feed(llmw_reader *reader, const void *bytes, size_t len) {
  if (reader->lacks_memory) return LLMW_ERR_NOMEM;
  if (reader->input) return LLMW_ERR_INVALID;
  reader->has_chunk = false;
  llmw_forget_pulled(reader->response);
  llmw_buffer_recycle(&reader->json);
  if (reader->previous && shows_a_turn(reader->response)) {
    llmw_response_free(reader->previous);
    reader->previous = NULL;
  }
  if (reader->is_over || !len) return LLMW_OK;
  reader->bytes_fed += len < SIZE_MAX - reader->bytes_fed ? len : 0;
  if (!reader->module || reader->is_error_body || reader->saw_foreign_event) {
    /* It must be full by the time a limit ends the body, however the bytes are cut. */
    size_t longest = reader->settings.max_event_bytes;
    size_t room = (longest < HEAD_BYTES ? longest : HEAD_BYTES) - reader->head.len;
    llmw_buffer_add_bytes(&reader->head, bytes, len < room ? len : room);
  }
  llmw_framer_feed(&reader->framer, bytes, len);
  return check_memory(reader);
}

static bool close_input(llmw_reader *reader, llmw_input input) {
  if (reader->input) return false;
  reader->input = input;
  reader->framer.has_ended = true;
  return true;
}

void llmw_reader_end(llmw_reader *reader) { close_input(reader, LLMW_INPUT_ENDED); }
void llmw_reader_cancel(llmw_reader *reader) { close_input(reader, LLMW_INPUT_CANCELLED); }

void llmw_reader_fail(llmw_reader *reader, llmw_error_kind kind, llmw_string message) {
  if (!close_input(reader, LLMW_INPUT_FAILED)) return;
  reader->transport_error = llmw_error_kind_name(kind) ? kind : LLMW_ERROR_UNKNOWN;
  llmw_utf8_add(&reader->transport_message, message);
}

void llmw_reader_fail_with_body(llmw_reader *reader, int status, llmw_string name,
                                llmw_string body) {
  if (!close_input(reader, LLMW_INPUT_FAILED)) return;
  if (status && !reader->response->has_ended) reader->response->failure.status = status;
  reader->error_name_len = name.len;
  llmw_buffer_add(&reader->transport_message, name);
  llmw_buffer_add(&reader->transport_message, body);
}

static void begin_next_turn(llmw_reader *reader) {
  struct llmw_response *next = llmw_response_new(&reader->settings);
  struct llmw_response *last = reader->response;
  if (!next) {
    reader->lacks_memory = true;
    return;
  }
  if (last->metadata.is_run) {
    llmw_mark_run(next); /* Its next turn may be another provider's. */
  } else {
    llmw_json model = llmw_json_string(llmw_stored_string(last, last->metadata.model));
    llmw_set_identity(next, NULL, &model);
    llmw_set_dialect(next, llmw_stored_string(last, last->metadata.dialect));
  }
  memcpy(next->session_state, last->session_state, sizeof next->session_state);
  next->free_dialect_state = last->free_dialect_state;
  next->is_verbatim = last->is_verbatim;
  next->is_socket = last->is_socket;
  reader->has_concluded = false;
  llmw_framer_put_back(&reader->framer, llmw_buffer_text(&last->deferred_events));
  llmw_response_free(reader->previous);
  reader->previous = last;
  reader->response = next;
}

/* Enough of a body that will never be an answer has come to say what it is. */
static bool has_enough_to_describe(const llmw_reader *reader) {
  if (reader->framer.framing == LLMW_FRAMING_FOREIGN) return reader->head.len == HEAD_BYTES;
  return reader->is_error_body && reader->bytes_fed > LONGEST_ERROR_BODY;
}

static void end_event(llmw_reader *reader) {
  llmw_response *response = reader->response;
  if (!response->failure.kind) llmw_end_event(response);
  if (response->failure.kind || response->saw_terminal) llmw_end_reader_turn(reader);
}

/* Returns whether a run of like events has given a chunk. */
static bool replay(llmw_reader *reader) {
  if (!reader->shapes.replay.part || reader->saw_done) return false;
  llmw_replay_run(&reader->shapes.replay, &reader->framer, reader->settings.max_event_bytes);
  end_event(reader);
  return llmw_has_chunk(reader->response);
}

/* Reads one frame, or what the lack of one means. Returns false if it needs input. */
static bool step(llmw_reader *reader) {
  llmw_frame frame;
  llmw_frame_result result = LLMW_FRAME_NONE;
  if (!reader->saw_done)
    result = llmw_framer_next(&reader->framer, reader->settings.max_event_bytes, &frame);
  if (result == LLMW_FRAME_READY) {
    llmw_read_frame(reader, &frame);
  } else if (result != LLMW_FRAME_NONE || has_enough_to_describe(reader)) {
    llmw_read_bad_framing(reader, result);
  } else if (reader->input || reader->saw_done) {
    if (check_memory(reader) == LLMW_OK) llmw_read_end_of_input(reader);
    return true;
  } else {
    return false;
  }
  end_event(reader);
  return true;
}

/* Reads until there is a chunk to pull. */
LLMW_OUT_OF_LINE static llmw_status refill(llmw_reader *reader) {
  while (!llmw_has_chunk(reader->response)) {
    if (reader->is_over) {
      free_input(reader);
      return LLMW_DONE;
    }
    bool has_read = true;
    if (reader->response->has_ended) {
      begin_next_turn(reader);
    } else {
      has_read = replay(reader) || step(reader);
    }
    if (check_memory(reader)) return LLMW_ERR_NOMEM;
    if (!has_read) return LLMW_NEED_INPUT;
  }
  return LLMW_OK;
}

llmw_status llmw_reader_next(llmw_reader *reader, llmw_chunk *chunk) {
  reader->has_chunk = false;
  if (reader->lacks_memory) return LLMW_ERR_NOMEM;
  llmw_status status = llmw_has_chunk(reader->response) ? LLMW_OK : refill(reader);
  if (status) return status;
  llmw_pull(reader->response, chunk);
  reader->has_chunk = true;
  return LLMW_OK;
}

static llmw_status hand_over_json(llmw_reader *reader, llmw_string *json) {
  bool has_failed = reader->json.failed;
  if (has_failed) llmw_buffer_free(&reader->json);
  *json = llmw_buffer_text(&reader->json);
  return has_failed ? LLMW_ERR_NOMEM : LLMW_OK;
}

llmw_status llmw_reader_chunk_json(llmw_reader *reader, llmw_string *json) {
  if (!reader->has_chunk) return LLMW_ERR_INVALID;
  reader->json.len = 0;
  llmw_write_chunk(&reader->json, reader->response);
  return hand_over_json(reader, json);
}

llmw_status llmw_reader_snapshot(llmw_reader *reader, size_t unread, llmw_string *json) {
  llmw_response *response = reader->response;
  size_t pulled = response->queue.pulled;
  if (unread > pulled) return LLMW_ERR_INVALID;
  llmw_seek(response, pulled - unread);
  reader->json.len = 0;
  llmw_write_snapshot(&reader->json, llmw_shown_turn(reader));
  llmw_seek(response, pulled);
  return hand_over_json(reader, json);
}

llmw_status llmw_reader_restore_object(llmw_reader *reader, llmw_string value, llmw_string schema,
                                       llmw_string *json) {
  llmw_document answer = {0};
  llmw_document format = {0};
  llmw_buffer restored = {0}; /* `value` may lie in the reader's own JSON. */
  llmw_json_result result = llmw_document_parse(&answer, value, LLMW_JSON_DEEPEST);
  if (!result) result = llmw_document_parse(&format, schema, LLMW_JSON_DEEPEST);
  if (!result)
    llmw_write_without_optional_nulls(&restored, llmw_document_root(&answer),
                                      llmw_document_root(&format));
  llmw_document_free(&answer);
  llmw_document_free(&format);
  if (result) return result == LLMW_JSON_NO_MEMORY ? LLMW_ERR_NOMEM : LLMW_ERR_INVALID;
  llmw_buffer_free(&reader->json);
  reader->json = restored;
  return hand_over_json(reader, json);
}

llmw_outcome llmw_reader_outcome(const llmw_reader *reader) {
  llmw_response *response = llmw_shown_turn(reader);
  const int64_t *counts = response->queue.shown_metadata.usage.counts;
  llmw_outcome outcome = {.retry_after_ms = -1,
                          .input_tokens = counts[LLMW_COUNT_INPUT],
                          .output_tokens = counts[LLMW_COUNT_OUTPUT]};
  if (!response->end_shown.state) return outcome;
  outcome.finish = response->first.finish;
  outcome.interrupted = response->is_interrupted;
  outcome.error = response->failure.kind;
  outcome.error_message = llmw_buffer_text(&response->failure.message);
  outcome.retryable = llmw_failure_is_retryable(&response->failure);
  if (outcome.error) outcome.retry_after_ms = llmw_failure_retry_after_ms(&response->failure);
  return outcome;
}

bool llmw_reader_is_over(const llmw_reader *reader) { return reader->is_over; }

llmw_string llmw_reader_last_event_id(const llmw_reader *reader) {
  return reader->is_over || reader->saw_done ? LLMW_NO_TEXT
                                             : llmw_sequence_last_id(&reader->sequence);
}

void llmw_reader_resume(llmw_reader *reader, int http_status) {
  if (reader->input || reader->response->has_ended || check_memory(reader)) return;
  llmw_framer_free(&reader->framer);
  llmw_buffer_free(&reader->head);
  reader->bytes_fed = 1;
  reader->sequence.is_repeating = false;
  set_status(reader, http_status);
}
