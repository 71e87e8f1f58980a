/* The llmweave format: each event as a stored chunk in a numbered frame. */
#include "base/names.h"
#include "relay/passed_event.h"
#include "stored/keys.h"
#include "stored/part.h"
#include "stored/usage.h"

/* As the client knows them. */
typedef struct own_state {
  llmw_buffer id;
  llmw_buffer model;
  llmw_buffer dialect;
} own_state;

static void free_state(void *state) {
  own_state *own = state;
  llmw_buffer_free(&own->id);
  llmw_buffer_free(&own->model);
  llmw_buffer_free(&own->dialect);
}

static void write_if_changed(llmw_reply *reply, const char *key, llmw_string text,
                             llmw_buffer *known) {
  if (!text.len || llmw_text_equal(text, llmw_buffer_text(known))) return;
  llmw_buffer_set(known, text);
  llmw_check_memory(reply, known);
  llmw_write_string(&reply->out, key, text);
}

/* A turn names itself when it begins and ends, and in between only if that changes. */
static void write_identity(llmw_reply *reply, const llmw_identity *identity, bool is_renewed) {
  own_state *own = reply->state;
  if (is_renewed) own->id.len = own->model.len = own->dialect.len = 0;
  write_if_changed(reply, "id", identity->id, &own->id);
  write_if_changed(reply, "model", identity->model, &own->model);
  write_if_changed(reply, "dialect", identity->dialect, &own->dialect);
}

static void write_error(llmw_buffer *out, const llmw_reply_error *error) {
  llmw_write_open(out, "error", '{');
  llmw_write_word(out, "kind", llmw_error_kind_name(error->kind));
  llmw_write_string(out, "message", error->message);
  llmw_write_bool(out, "retryable", error->is_retryable);
  llmw_write_count(out, "retryAfterMs", error->retry_after_ms);
  llmw_write_count(out, "status", error->provider_status);
  llmw_write_text(out, "providerCode", error->provider_code);
  llmw_write_text(out, "requestId", error->request_id);
  llmw_write_source(out, "issues", error->issues);
  llmw_write_close(out, '}');
}

/* Without an error, a code repeats a finish that left no content. */
static void write_error_code(llmw_buffer *out, llmw_string code, const llmw_reply_error *error) {
  llmw_error_code room;
  if (error && !code.len) code = llmw_error_code_of(error->kind, &room);
  if (!code.len) return;
  llmw_write_string(out, "errorCode", code);
  llmw_write_string(out, "errorMessage",
                    error ? error->message
                          : LLMW_LITERAL("The model gave no content; see the finish reason."));
}

static void write_candidate(llmw_reply *reply, const llmw_candidate_end *end, llmw_json *extras,
                            const llmw_reply_error *error) {
  llmw_buffer *out = &reply->out;
  llmw_write_bool(out, "partial", false);
  llmw_write_bool(out, "turnComplete", true);
  llmw_write_text(out, "providerFinishReason", llmw_public_word(end->provider_reason));
  llmw_write_text(out, "finishReason", llmw_public_word(end->reason));
  llmw_write_word(out, "finishKind", llmw_finish_kind_name(end->finish));
  llmw_write_flag(out, "needsContinuation", end->needs_continuation);
  write_error_code(out, llmw_public_word(end->error_code), end->index ? NULL : error);
  llmw_write_public_extras(reply, extras);
}

static void write_ending(llmw_reply *reply, const llmw_passed_event *passed) {
  const llmw_turn_ending *ending = passed->event.ending;
  llmw_buffer *out = &reply->out;
  llmw_document document = {.is_stored_form = true};
  llmw_json *extras = llmw_parse_for(reply, &document, ending->candidates[0].extras);
  llmw_write_usage(out, passed->event.usage,
                   llmw_json_source(llmw_json_get(extras, "usageMetadata.promptTokensDetails")));
  write_candidate(reply, &ending->candidates[0], extras, passed->error);
  llmw_write_flag(out, "socket", ending->is_socket && !reply->is_run);
  llmw_write_flag(out, "interrupted", ending->is_interrupted);
  if (passed->error) write_error(out, passed->error);
  if (ending->candidate_count > 1) {
    llmw_write_open(out, "candidates", '[');
    for (size_t i = 0; i < ending->candidate_count; i++) {
      const llmw_candidate_end *end = &ending->candidates[i];
      llmw_write_open(out, NULL, '{');
      llmw_write_count(out, "candidateIndex", end->index);
      write_candidate(reply, end, llmw_parse_for(reply, &document, end->extras), passed->error);
      llmw_write_close(out, '}');
    }
    llmw_write_close(out, ']');
  }
  llmw_document_free(&document);
}

static void write_members(llmw_reply *reply, const llmw_response_event *event) {
  if (event->type != LLMW_CHUNK_METADATA) {
    llmw_write_inside(&reply->out, event->text);
    return;
  }
  llmw_document document = {.is_stored_form = true};
  llmw_write_public_extras(reply, llmw_parse_for(reply, &document, event->text));
  llmw_document_free(&document);
}

static void write_partial(llmw_reply *reply, const llmw_passed_event *passed) {
  const llmw_response_event *event = &passed->event;
  llmw_buffer *out = &reply->out;
  if (event->usage) llmw_write_usage(out, event->usage, LLMW_NO_TEXT);
  llmw_buffer_add(out, LLMW_LITERAL(",\"partial\":true"));
  if (event->citation) {
    llmw_write_citation_event(out, event);
  } else if (event->info) {
    llmw_write_part_event(out, event, passed->is_first, passed->has_new_details);
  } else {
    write_members(reply, event);
  }
}

static void pass_on(llmw_reply *reply, const llmw_passed_event *passed) {
  llmw_buffer *out = llmw_begin_frame(reply, NULL);
  /* A reader of version 1 would take a run's first turn for the whole, so it must refuse it. */
  llmw_buffer_add_literal(out, reply->is_run ? "\"llmweave\":2,\"run\":true" : "\"llmweave\":1");
  llmw_write_string(out, "streamId", reply->stream_id);
  if (passed->event.identity)
    write_identity(reply, passed->event.identity, passed->renews_identity);
  (passed->event.ending ? write_ending : write_partial)(reply, passed);
  llmw_end_frame(reply);
}

const llmw_response_format llmw_llmweave_response = {.state_size = sizeof(own_state),
                                                     .free_state = free_state,
                                                     .stream_headers = LLMW_SSE_HEADERS,
                                                     .is_for_page = true,
                                                     .has_candidates = true,
                                                     .has_event_ids = true,
                                                     .ends_with_done = true,
                                                     .pass_on = pass_on};
