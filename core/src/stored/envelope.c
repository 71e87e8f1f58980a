/* The members around the content: version, identity, usage and ending. */
#include "aggregate/turn.h"
#include "stored/stored.h"
#include "json/write.h"

void llmw_write_head(llmw_buffer *out, llmw_response *response, const llmw_metadata *before,
                     int version) {
  const llmw_metadata *metadata = &response->queue.shown_metadata;
  llmw_write_open(out, NULL, '{');
  llmw_write_count(out, "llmweave", version);
  if (!before || !before->id.len)
    llmw_write_text(out, "id", llmw_stored_string(response, metadata->id));
  if (!before || before->model.at + before->model.len != metadata->model.at + metadata->model.len) {
    llmw_write_text(out, "model", llmw_stored_string(response, metadata->model));
  }
  if (!before || !before->dialect.len) {
    llmw_write_text(out, "dialect", llmw_stored_string(response, metadata->dialect));
  }
  if (!before || !llmw_is_same_usage(&before->usage, &metadata->usage)) {
    llmw_write_usage(out, &metadata->usage,
                     response->end_shown.state ? llmw_prompt_details(response) : LLMW_NO_TEXT);
  }
}

void llmw_write_candidate_state(llmw_buffer *out, llmw_candidate *candidate) {
  bool has_ended = candidate->response->end_shown.state != LLMW_STATE_PENDING;
  llmw_write_bool(out, "partial", !has_ended);
  if (!has_ended) return;
  llmw_write_key(out, NULL);
  llmw_buffer_add(out, llmw_buffer_text(&candidate->ending));
}

void llmw_write_turn_state(llmw_buffer *out, llmw_response *response) {
  const llmw_failure *failure = &response->failure;
  llmw_write_candidate_state(out, &response->first);
  if (!response->end_shown.state) return;
  llmw_write_flag(out, "interrupted", response->is_interrupted);
  if (!failure->kind) return;
  llmw_write_open(out, "error", '{');
  llmw_write_word(out, "kind", llmw_error_kind_name(failure->kind));
  llmw_write_string(out, "message", llmw_buffer_text(&failure->message));
  llmw_write_flag(out, "raw", failure->is_raw);
  llmw_write_bool(out, "retryable", llmw_failure_is_retryable(failure));
  llmw_write_count(out, "retryAfterMs", llmw_failure_retry_after_ms(failure));
  llmw_write_count(out, "status", failure->status);
  llmw_write_buffer(out, "providerCode", &failure->provider_code);
  llmw_write_buffer(out, "requestId", &failure->request_id);
  llmw_write_source(out, "issues", llmw_buffer_text(&failure->issues));
  llmw_write_close(out, '}');
}

void llmw_write_cancelled_calls(llmw_buffer *out, llmw_response *response, size_t from) {
  size_t end = response->cancelled_calls_shown.len;
  if (!end) return;
  const char *list = response->cancelled_calls.data;
  llmw_write_open(out, "cancelledToolCallIds", '[');
  llmw_buffer_add(out, llmw_text_between(list + from + (list[from] == ','), list + end));
  llmw_write_close(out, ']');
}
