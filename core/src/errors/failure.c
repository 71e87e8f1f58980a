#include "errors/failure.h"

#include "base/names.h"

bool llmw_failure_set(llmw_failure *failure, llmw_error_kind kind, const char *message) {
  if (failure->kind) return false;
  failure->kind = kind;
  llmw_buffer_add_literal(&failure->message, message);
  return true;
}

void llmw_failure_exceed(llmw_failure *failure, const char *subject, size_t limit,
                         const char *unit) {
  if (!llmw_failure_set(failure, LLMW_ERROR_LIMIT, subject)) return;
  llmw_buffer_add_literal(&failure->message, " exceeds the limit of ");
  llmw_buffer_add_number(&failure->message, limit);
  llmw_buffer_add_char(&failure->message, ' ');
  llmw_buffer_add_literal(&failure->message, unit);
  llmw_buffer_add_char(&failure->message, '.');
}

void llmw_failure_exceed_json(llmw_failure *failure, llmw_json_result result, size_t max_depth) {
  if (max_depth > LLMW_JSON_DEEPEST) max_depth = LLMW_JSON_DEEPEST;
  if (result == LLMW_JSON_TOO_DEEP) llmw_failure_exceed(failure, "JSON depth", max_depth, "levels");
  if (result == LLMW_JSON_TOO_WIDE) {
    llmw_failure_exceed(failure, "A JSON text", LLMW_JSON_WIDEST, "keys and values");
  }
}

static void copy_text(llmw_buffer *to, llmw_json *holder, const char *key) {
  llmw_buffer_set(to, llmw_json_text_at(holder, key));
}

void llmw_failure_restore(llmw_failure *failure, llmw_json *chunk) {
  llmw_json *stored = llmw_json_get(chunk, "error");
  if (failure->kind || !stored) return;
  failure->kind = llmw_error_kind_named(llmw_json_text_at(chunk, "error.kind|errorCode"));
  copy_text(&failure->message, stored, "message");
  copy_text(&failure->provider_code, stored, "providerCode");
  copy_text(&failure->request_id, stored, "requestId");
  llmw_buffer_set(&failure->issues, llmw_json_source(llmw_json_get(stored, "issues")));
  failure->status = llmw_json_count(stored, "status");
  failure->delay_ms = llmw_json_count(stored, "retryAfterMs");
  failure->retry_at_ms = -1;
  /* A structured clone of an error has only its message, which may be one to withhold. */
  bool is_clone = !llmw_json_has(stored, "kind");
  failure->is_raw = is_clone || llmw_json_flag(stored, "raw");
  failure->advice = llmw_json_flag(stored, "retryable") ? LLMW_RETRY_YES : LLMW_RETRY_NO;
  if (is_clone) failure->advice = LLMW_RETRY_BY_KIND;
}

bool llmw_failure_is_retryable(const llmw_failure *failure) {
  if (!failure->kind) return false;
  if (failure->advice) return failure->advice == LLMW_RETRY_YES;
  switch (failure->kind) {
  case LLMW_ERROR_RATE_LIMIT:
  case LLMW_ERROR_OVERLOADED:
  case LLMW_ERROR_TIMEOUT:
  case LLMW_ERROR_SERVER:
  case LLMW_ERROR_NETWORK:
  case LLMW_ERROR_TRUNCATED: return true;
  default: return false;
  }
}

int64_t llmw_ms_until(const llmw_failure *failure, int64_t unix_ms) {
  if (unix_ms < 0 || failure->now_ms < 0) return -1;
  return unix_ms > failure->now_ms ? unix_ms - failure->now_ms : 0;
}

int64_t llmw_failure_retry_after_ms(const llmw_failure *failure) {
  return failure->delay_ms >= 0 ? failure->delay_ms : llmw_ms_until(failure, failure->retry_at_ms);
}

bool llmw_failure_lacked_memory(const llmw_failure *failure) {
  return failure->message.failed || failure->provider_code.failed || failure->request_id.failed ||
         failure->rate_limits.failed || failure->issues.failed;
}

void llmw_failure_free(llmw_failure *failure) {
  llmw_buffer_free(&failure->message);
  llmw_buffer_free(&failure->provider_code);
  llmw_buffer_free(&failure->request_id);
  llmw_buffer_free(&failure->rate_limits);
  llmw_buffer_free(&failure->issues);
}
