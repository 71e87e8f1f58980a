#include "support/answer.h"

#include "base/names.h"
#include "base/utf8.h"
#include "stored/keys.h"
#include "json/document.h"

static void check_string(llmw_string actual, llmw_json *expected) {
  CHECK_SAME(actual, llmw_json_text(expected));
  CHECK(actual.data[actual.len] == '\0');
}

static void check_calls(const llmw_answer *answer, llmw_json *stored) {
  size_t count = 0;
  LLMW_EACH_ITEM (expected, llmw_json_get(stored, "toolCalls")) {
    CHECK(count < answer->call_count);
    const llmw_answer_call *call = answer->calls[count++];
    check_string(call->id, llmw_json_get(expected, "id"));
    check_string(call->name, llmw_json_get(expected, "name"));
    CHECK(call->is_valid == !llmw_json_flag(expected, "invalid"));
    CHECK(call->is_custom == llmw_json_matches(expected, "kind", "custom"));
    llmw_json *text = llmw_json_get(expected, "argsText");
    llmw_string args = llmw_json_source(llmw_json_get(expected, "args"));
    if (llmw_text_is(args, "{}") && !llmw_text_equal_but_for_space(llmw_json_text(text), args)) {
      CHECK_IS(call->arguments, "{}");
    } else {
      check_string(call->arguments, text);
    }
  }
  CHECK(count == answer->call_count);
}

/* The stored form counts UTF-16 units. */
static int64_t units_before(llmw_string text, int64_t byte) {
  if (byte == -1) return -1;
  CHECK((size_t)byte <= text.len && !llmw_utf8_continues(text.data[byte]));
  return (int64_t)llmw_utf8_measure((llmw_string){text.data, (size_t)byte}, LLMW_UNIT_UTF16);
}

static void check_citations(const llmw_answer *answer, llmw_json *stored) {
  llmw_json *passages = llmw_json_get(stored, "passages");
  size_t count = 0;
  LLMW_EACH_ITEM (expected, llmw_json_get(stored, "citations")) {
    CHECK(count < answer->citation_count);
    const llmw_answer_citation *citation = answer->citations[count++];
    check_string(citation->url, llmw_json_get(expected, "url"));
    check_string(citation->title, llmw_json_get(expected, "title"));
    check_string(citation->cited_text, llmw_passage_of(expected, "citedText", passages));
    CHECK(units_before(answer->text, citation->start) == llmw_json_count(expected, "start"));
    CHECK(units_before(answer->text, citation->end) == llmw_json_count(expected, "end"));
  }
  CHECK(count == answer->citation_count);
}

static void check_usage(const llmw_answer *answer, llmw_json *stored) {
  llmw_json *usage = llmw_json_get(stored, "tokenUsage");
  CHECK(answer->input_tokens == llmw_json_count(usage, "inputTokenCount"));
  CHECK(answer->output_tokens == llmw_json_count(usage, "outputTokenCount"));
  CHECK(answer->total_tokens == llmw_json_count(usage, "totalTokenCount"));
  CHECK(answer->cached_input_tokens == llmw_json_count(usage, "cachedInputTokenCount"));
  CHECK(answer->cache_write_tokens == llmw_json_count(usage, "cacheWriteTokenCount"));
  CHECK(answer->reasoning_tokens == llmw_json_count(usage, "reasoningTokenCount"));
  CHECK(answer->tool_prompt_tokens ==
        llmw_json_count(stored, "usageMetadata.toolUsePromptTokenCount"));
  CHECK(answer->is_usage_incomplete == llmw_json_flag(usage, "incomplete"));
  llmw_json *cost = llmw_json_get(stored, "cost");
  bool has_cost = llmw_json_is(cost, LLMW_JSON_NUMBER);
  CHECK(answer->cost == (has_cost ? strtod(llmw_json_source(cost).data, NULL) : -1));
}

void check_answer_shows(const llmw_reader *reader, llmw_string snapshot) {
  llmw_document document = {0};
  CHECK(llmw_document_parse(&document, snapshot, LLMW_JSON_DEEPEST) == LLMW_JSON_OK);
  llmw_json *stored = llmw_document_root(&document);
  const llmw_answer *answer = llmw_reader_answer(reader);
  CHECK(answer);
  check_string(answer->id, llmw_json_get(stored, "id"));
  check_string(answer->model, llmw_json_get(stored, "model"));
  llmw_json *request_id = llmw_json_get(stored, "requestId");
  if (!llmw_json_text(request_id).len) request_id = llmw_json_get(stored, "error.requestId");
  check_string(answer->request_id, request_id);
  CHECK(answer->dialect == llmw_dialect_named(llmw_json_text_at(stored, "dialect")));
  CHECK(answer->is_partial == llmw_json_flag(stored, "partial"));
  check_string(answer->text, llmw_json_get(stored, "text"));
  check_string(answer->thinking, llmw_json_get(stored, "thinking"));
  check_string(answer->refusal, llmw_json_get(stored, "refusal"));
  check_calls(answer, stored);
  check_citations(answer, stored);
  check_usage(answer, stored);
  llmw_answer_free(answer);
  llmw_document_free(&document);
}
