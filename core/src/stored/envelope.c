/* The members around the content: version, identity, usage and ending. */
#include "stored/stored.h"
#include "json/write.h"

/* The part of `count` that is not `share`. */
static int64_t without(int64_t count, int64_t share) {
  if (count < 0 || share < 0) return count;
  return count > share ? count - share : 0;
}

bool llmw_stored_counts(int64_t *stored, const llmw_usage *usage) {
  const int64_t *counts = usage->counts;
  bool has_any = false;
  for (int i = 0; i < LLMW_COUNT_KINDS; i++) {
    stored[i] = counts[i];
    has_any |= counts[i] >= 0 && i != LLMW_COUNT_TOOL_PROMPT;
  }
  stored[LLMW_STORED_PROMPT] = without(counts[LLMW_COUNT_INPUT], counts[LLMW_COUNT_TOOL_PROMPT]);
  stored[LLMW_STORED_CANDIDATES] = without(counts[LLMW_COUNT_OUTPUT], counts[LLMW_COUNT_REASONING]);
  return has_any;
}

static void write_usage(llmw_buffer *out, const llmw_usage *usage) {
  static const char *const keys[] = {"inputTokenCount",      "outputTokenCount",
                                     "totalTokenCount",      "cachedInputTokenCount",
                                     "cacheWriteTokenCount", "reasoningTokenCount"};
  int64_t counts[LLMW_STORED_COUNTS];
  if (!llmw_stored_counts(counts, usage)) return;
  llmw_write_open(out, "tokenUsage", '{');
  for (size_t i = 0; i < LLMW_COUNT(keys); i++) llmw_write_count(out, keys[i], counts[i]);
  llmw_write_close(out, '}');

  llmw_write_open(out, "usageMetadata", '{');
  llmw_write_count(out, "promptTokenCount", counts[LLMW_STORED_PROMPT]);
  llmw_write_count(out, "candidatesTokenCount", counts[LLMW_STORED_CANDIDATES]);
  llmw_write_count(out, "totalTokenCount", counts[LLMW_COUNT_TOTAL]);
  llmw_write_count(out, "cachedContentTokenCount", counts[LLMW_COUNT_CACHED]);
  llmw_write_count(out, "thoughtsTokenCount", counts[LLMW_COUNT_REASONING]);
  llmw_write_count(out, "toolUsePromptTokenCount", counts[LLMW_COUNT_TOOL_PROMPT]);
  llmw_write_close(out, '}');
}

void llmw_write_head(llmw_buffer *out, llmw_response *response, const llmw_metadata *before) {
  const llmw_metadata *metadata = &response->queue.shown_metadata;
  llmw_write_open(out, NULL, '{');
  llmw_write_count(out, "llmweave", LLMW_STORED_VERSION);
  if (!before || !before->id.len)
    llmw_write_text(out, "id", llmw_stored_string(response, metadata->id));
  if (!before || !before->model.len) {
    llmw_write_text(out, "model", llmw_stored_string(response, metadata->model));
  }
  if (!before || !before->dialect.len) {
    llmw_write_text(out, "dialect", llmw_stored_string(response, metadata->dialect));
  }
  if (!before || !llmw_is_same_usage(&before->usage, &metadata->usage)) {
    write_usage(out, &metadata->usage);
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
