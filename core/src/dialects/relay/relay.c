/* This library's own stored form (docs/formats.md). Its chunks have been through an aggregator, so
 * they are taken at their word, and the last one's ending is copied, unknown members and all. */
#include "dialects/relay/relay.h"

#include "dialects/google/google.h"
#include "stored/stored.h"
#include "json/write.h"

static const char members_read_elsewhere[] =
    "llmweave|id|model|dialect|tokenUsage|usageMetadata|partial|turnComplete|interrupted|error|"
    "candidateIndex|candidates|partIndex|partUpdate|partialToolCall|content|text|thinking|refusal|"
    "transcript|toolCalls|citations|inputTranscript|cancelledToolCallIds|toJSON|toChatResponse";

static llmw_match recognise(const llmw_event *event) {
  return llmw_match_of(llmw_json_has(event->json, "llmweave"), false);
}

static void read_usage(llmw_response *response, llmw_json *event) {
  static const llmw_usage_layout own = {
      .paths = {"tokenUsage.inputTokenCount", "tokenUsage.outputTokenCount",
                "tokenUsage.totalTokenCount", "tokenUsage.cachedInputTokenCount",
                "tokenUsage.cacheWriteTokenCount", "tokenUsage.reasoningTokenCount",
                "usageMetadata.toolUsePromptTokenCount"},
      .is_normal = true,
      .is_event = true};
  if (llmw_json_get(event, "tokenUsage")) {
    llmw_count_usage(response, event, &own);
  } else {
    llmw_count_gemini_usage(response, llmw_json_get(event, "usageMetadata"));
  }
}

static void copy_text(llmw_buffer *to, llmw_json *holder, const char *key) {
  llmw_buffer_set(to, llmw_json_text(llmw_json_get(holder, key)));
}

static void read_error(llmw_failure *failure, llmw_json *error) {
  if (!error || failure->kind) return;
  failure->kind = llmw_error_kind_named(llmw_json_text(llmw_json_get(error, "kind")));
  copy_text(&failure->message, error, "message");
  copy_text(&failure->provider_code, error, "providerCode");
  copy_text(&failure->request_id, error, "requestId");
  llmw_buffer_set(&failure->issues, llmw_json_source(llmw_json_get(error, "issues")));
  failure->is_raw = llmw_json_flag(error, "raw");
  failure->status = llmw_json_count(error, "status");
  failure->delay_ms = llmw_json_count(error, "retryAfterMs");
  failure->retry_at_ms = -1;
  failure->advice = llmw_json_flag(error, "retryable") ? LLMW_RETRY_YES : LLMW_RETRY_NO;
}

static void read_candidate(llmw_response *response, llmw_json *stored, bool is_last) {
  llmw_candidate *candidate =
      llmw_candidate_at(response, llmw_json_count(stored, "candidateIndex"));
  if (!candidate) return;
  llmw_read_stored_content(candidate, stored);
  if (!is_last) return;
  candidate->finish = llmw_finish_kind_named(llmw_json_text(llmw_json_get(stored, "finishKind")));
  candidate->ending.len = 0;
  llmw_write_bool(&candidate->ending, "turnComplete", true);
  llmw_write_members(&candidate->ending, stored, members_read_elsewhere);
}

static void read(llmw_response *response, const llmw_event *wire) {
  llmw_json *event = wire->json;
  if (llmw_json_count(event, "llmweave") > LLMW_STORED_VERSION) {
    llmw_failure_set(&response->failure, LLMW_ERROR_MALFORMED,
                     "The stream was written by a newer llmweave; upgrade to read it.");
    return;
  }
  response->is_verbatim = true;
  bool is_last = llmw_json_flag(event, "turnComplete") ||
                 llmw_json_is(llmw_json_get(event, "partial"), LLMW_JSON_FALSE);
  llmw_identify(response, llmw_json_get(event, "id"), llmw_json_get(event, "model"));
  llmw_name_dialect(response, llmw_json_text(llmw_json_get(event, "dialect")));
  llmw_hear(response, llmw_json_get(event, "inputTranscript"));
  read_candidate(response, event, is_last);
  LLMW_EACH_ITEM (other, llmw_json_get(event, "candidates")) {
    if (llmw_json_count(other, "candidateIndex") > 0) read_candidate(response, other, is_last);
  }
  llmw_cancel_calls(response, llmw_json_get(event, "cancelledToolCallIds"));
  read_usage(response, event);
  if (!is_last) return;
  if (llmw_json_flag(event, "interrupted")) llmw_interrupt(response);
  read_error(&response->failure, llmw_json_get(event, "error"));
  llmw_terminate(response);
}

const llmw_dialect_module llmw_relay = {.recognise = recognise, .read = read, .owns_errors = true};
