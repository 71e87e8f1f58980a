/* What it means that a body has ended where it has. */
#include "errors/describe.h"
#include "reader/reader.h"

bool llmw_has_many_turns(const llmw_reader *reader) {
  llmw_response *response = reader->response;
  llmw_string dialect = llmw_stored_string(response, response->metadata.dialect);
  return reader->module && (response->metadata.is_run || response->is_socket ||
                            llmw_text_is(dialect, LLMW_SOCKET_DIALECTS));
}

static void conclude(llmw_reader *reader) {
  if (reader->has_concluded || !reader->module || !reader->module->conclude) return;
  reader->has_concluded = true;
  reader->module->conclude(reader->response);
}

void llmw_end_reader_turn(llmw_reader *reader) {
  llmw_response *response = reader->response;
  conclude(reader);
  if (!reader->module && reader->named_dialect && reader->named_dialect != LLMW_DIALECT_LLMWEAVE) {
    llmw_set_dialect(response, llmw_text_of(llmw_dialect_name(reader->named_dialect)));
  }
  /* A bill for output shows that there was an answer, though an empty one. */
  bool is_billed = reader->saw_done && response->metadata.usage.counts[LLMW_COUNT_OUTPUT] > 0;
  reader->response->needs_answer = response->saw_terminal && !reader->is_lone_value && !is_billed &&
                                   reader->module != &llmw_relay && !llmw_has_many_turns(reader);
  llmw_end_turn(response);
  /* A provider's error ends a socket's turn; one in the reading ends the socket. Any ends a run. */
  llmw_error_kind error = response->failure.kind;
  bool is_socket =
      llmw_has_many_turns(reader) || (!reader->module && reader->status == LLMW_SOCKET_STATUS);
  if (!is_socket || error == LLMW_ERROR_MALFORMED || error == LLMW_ERROR_LIMIT ||
      (error && response->metadata.is_run)) {
    reader->is_over = true;
  }
  reader->shapes.replay.part = NULL;
}

/* An HTTP error whose body is not JSON. */
static void fail_by_status(llmw_reader *reader) {
  llmw_failure *failure = &reader->response->failure;
  llmw_string head = llmw_text_trim(llmw_buffer_text(&reader->head));
  if (failure->kind) return;
  if (llmw_is_plain_text(head)) {
    llmw_json message = llmw_json_string(head);
    llmw_failure_read(failure, &message, LLMW_NO_TEXT);
    return;
  }
  llmw_failure_read(failure, NULL, LLMW_NO_TEXT);
  llmw_buffer_set(&failure->message, LLMW_LITERAL("HTTP "));
  llmw_buffer_add_number(&failure->message, (uint64_t)failure->status);
  llmw_buffer_add_literal(&failure->message,
                          head.len ? ", with what looks like " : ", with an empty body");
  failure->is_raw = head.len > 0;
  if (head.len) llmw_describe_body(&failure->message, head);
  llmw_buffer_add_char(&failure->message, '.');
}

static void fail_by_thrown_body(llmw_reader *reader) {
  llmw_string all = llmw_buffer_text(&reader->transport_message);
  if (reader->transport_message.failed) return;
  llmw_string body = llmw_text_from(all, reader->error_name_len);
  llmw_json message = llmw_json_string(body);
  llmw_document document = {0};
  /* Google's SDK puts the body at the end of its message. */
  size_t at = llmw_text_is(body, "{*") ? 0 : llmw_text_find(body, LLMW_LITERAL("{\"error\""));
  llmw_json *json = at == LLMW_NOT_FOUND
                        ? NULL
                        : llmw_parse_content(reader->response, &document, llmw_text_from(body, at));
  llmw_string name = {all.data, reader->error_name_len};
  llmw_failure_read(&reader->response->failure, json ? json : &message, name);
  llmw_document_free(&document);
}

void llmw_fail_as_foreign(llmw_reader *reader) {
  llmw_failure *failure = &reader->response->failure;
  if (llmw_other_format_message && reader->framer.framing != LLMW_FRAMING_FOREIGN)
    llmw_failure_set(failure, LLMW_ERROR_MALFORMED, llmw_other_format_message);
  if (!llmw_failure_set(failure, LLMW_ERROR_MALFORMED,
                        "The body is no LLM response; it looks like "))
    return;
  failure->is_raw = true;
  llmw_describe_body(&failure->message, llmw_buffer_text(&reader->head));
  llmw_buffer_add_char(&failure->message, '.');
}

static bool is_foreign(const llmw_reader *reader) {
  /* Another API's socket may have some events that pass for a dialect's, but no turn. */
  if (llmw_has_many_turns(reader))
    return reader->saw_foreign_event && !reader->previous && !reader->response->has_started;
  return !reader->module &&
         (reader->saw_foreign_event || reader->is_lone_value || reader->framer.saw_prose ||
          reader->framer.framing == LLMW_FRAMING_FOREIGN);
}

/* What follows [DONE] is not waited for, so whether it has come must not matter. */
static bool ends_inside_an_event(const llmw_reader *reader) {
  return !reader->saw_done &&
         (reader->saw_cut_frame || llmw_framer_is_inside_event(&reader->framer));
}

static bool is_complete(const llmw_reader *reader) {
  if (!reader->module || ends_inside_an_event(reader)) return false;
  if (reader->module != &llmw_relay && llmw_has_many_turns(reader))
    return !reader->response->has_started;
  return llmw_has_finished(reader->response) ||
         (reader->module->has_unmarked_bodies && reader->is_lone_value);
}

static void check_completeness(llmw_reader *reader) {
  llmw_failure *failure = &reader->response->failure;
  if (is_foreign(reader)) {
    llmw_fail_as_foreign(reader);
  } else if (!is_complete(reader)) {
    conclude(reader); /* A dialect may know of a better reason. */
    llmw_failure_set(failure, LLMW_ERROR_TRUNCATED,
                     reader->bytes_fed ? "The body ended before the answer did."
                                       : "The body is empty.");
  }
}

static bool is_between_turns(const llmw_reader *reader) {
  bool is_cut = reader->response->metadata.is_run
                    ? !reader->saw_done
                    : reader->input == LLMW_INPUT_ENDED && ends_inside_an_event(reader);
  return reader->previous && !reader->response->has_started && !is_cut;
}

void llmw_read_end_of_input(llmw_reader *reader) {
  struct llmw_response *response = reader->response;
  bool has_stopped = reader->input == LLMW_INPUT_CANCELLED;
  bool has_failed = reader->input == LLMW_INPUT_FAILED && !reader->saw_done;
  reader->is_over = !response->deferred_events.len;
  if (!has_failed && is_between_turns(reader)) return;
  if (has_failed && !reader->transport_error) {
    fail_by_thrown_body(reader);
  } else if (reader->is_error_body && !has_stopped) {
    fail_by_status(reader);
  } else if (has_failed) {
    if (llmw_failure_set(&response->failure, reader->transport_error, "")) {
      response->failure.is_raw = true;
      llmw_buffer_add(&response->failure.message, llmw_buffer_text(&reader->transport_message));
    }
    if (reader->transport_error == LLMW_ERROR_TIMEOUT) llmw_interrupt(response);
  } else if (has_stopped) {
    llmw_interrupt(response);
  } else {
    check_completeness(reader);
  }
  llmw_end_reader_turn(reader);
}

void llmw_read_bad_framing(llmw_reader *reader, llmw_frame_result result) {
  llmw_failure *failure = &reader->response->failure;
  if (reader->is_error_body) {
    fail_by_status(reader);
  } else if (reader->framer.framing == LLMW_FRAMING_FOREIGN) {
    llmw_fail_as_foreign(reader);
  } else if (result == LLMW_FRAME_TOO_LARGE) {
    llmw_failure_exceed(failure, "An event", reader->settings.max_event_bytes, "bytes");
  } else {
    llmw_failure_set(failure, LLMW_ERROR_MALFORMED,
                     "An AWS event stream frame is corrupt: its CRC or a length is wrong.");
  }
}
