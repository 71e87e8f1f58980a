/* Cohere's v2 chat, as on the wire or in the camelCase of its SDK.
 * https://docs.cohere.com/reference/chat-stream */
#include "formats/dialect.h"

#define PLAN "tool_plan|toolPlan"
#define CALLS "tool_calls|toolCalls"

enum {
  SCOPE_CONTENT = 1,
  SCOPE_CALL,
  SCOPE_PLAN
};

static const llmw_usage_layout usage_layout = {
    .paths = {"tokens.input_tokens|tokens.inputTokens", "tokens.output_tokens|tokens.outputTokens",
              NULL, "cached_tokens|cachedTokens", NULL,
              "tokens.reasoning_tokens|tokens.reasoningTokens"}};

static bool is_whole_body(llmw_json *event) {
  return (llmw_json_has(event, "finish_reason") || llmw_json_has(event, "finishReason")) &&
         llmw_json_is(llmw_json_get(event, "message"), LLMW_JSON_OBJECT);
}

static llmw_match recognise(const llmw_event *event) {
  llmw_json *type = llmw_json_get(event->json, "type");
  return llmw_match_of(
      is_whole_body(event->json) ||
          llmw_json_is_word(
              type, "message-start|message-end|content-*|tool-plan-*|tool-call-*|citation-*"),
      llmw_json_is_word(type, "debug"));
}

static void read_plan(llmw_candidate *candidate, llmw_json *text) {
  if (!text) return;
  llmw_part *part =
      llmw_find_or_begin_part(candidate, LLMW_PART_THINKING, llmw_label_number(SCOPE_PLAN, 0));
  llmw_set_detail(part, LLMW_DETAIL_NAME, LLMW_LITERAL("tool_plan"));
  llmw_append(part, text);
}

static void read_content(llmw_candidate *candidate, int64_t index, llmw_json *content) {
  llmw_json *thinking = llmw_json_get(content, "thinking");
  llmw_json *text = thinking ? thinking : llmw_json_get(content, "text");
  llmw_part_kind kind = thinking ? LLMW_PART_THINKING : LLMW_PART_TEXT;
  if (text)
    llmw_append(llmw_find_or_begin_part(candidate, kind, llmw_label_number(SCOPE_CONTENT, index)),
                text);
}

static llmw_part *begin_call(llmw_candidate *candidate, llmw_json *call) {
  llmw_call_fragment fragment = {.id = llmw_json_get(call, "id"),
                                 .name = llmw_json_get(call, "function.name"),
                                 .arguments = llmw_json_get(call, "function.arguments"),
                                 .has_end_event = true};
  llmw_part *part = llmw_begin_call(candidate, &fragment);
  llmw_append(part, fragment.arguments);
  return part;
}

static void read_citation(llmw_candidate *candidate, llmw_json *citation) {
  llmw_citation_event cite = {.raw = citation, .unit = LLMW_UNIT_CODE_POINTS};
  /* The offsets of the other types are not in the answer. */
  if (!llmw_json_matches(citation, "type", "PLAN|THINKING_CONTENT")) {
    cite.start = llmw_json_count(citation, "start");
    cite.end = llmw_json_count(citation, "end");
    int64_t index = llmw_json_count(citation, "content_index|contentIndex");
    llmw_part *part =
        index < 0 ? NULL : llmw_find_part(candidate, llmw_label_number(SCOPE_CONTENT, index));
    if (llmw_kind_of(part) == LLMW_PART_TEXT) cite.part = part;
  }
  LLMW_EACH_ITEM (source, llmw_json_get(citation, "sources")) {
    cite.source = llmw_source_for(
        candidate, llmw_json_get(source, "document.url|tool_output.url|toolOutput.url"),
        llmw_json_get(source, "document.title|tool_output.title|toolOutput.title|id"));
    cite.cited_text = llmw_json_get(source, "document.snippet|document.text");
    llmw_add_citation(candidate, &cite);
  }
}

static void read_ending(llmw_response *response, llmw_json *ending) {
  llmw_count_usage(response, llmw_json_get(ending, "usage"), &usage_layout);
  llmw_set_finish_reason(llmw_first_candidate(response),
                         llmw_json_get(ending, "finish_reason|finishReason"), NULL);
  if (llmw_json_get(ending, "error")) llmw_report_error(response, ending);
  llmw_terminate(response);
}

static void read_whole_message(llmw_candidate *candidate, llmw_json *message) {
  int64_t index = 0;
  read_plan(candidate, llmw_json_get(message, PLAN));
  LLMW_EACH_ITEM (content, llmw_json_get(message, "content"))
    read_content(candidate, index++, content);
  LLMW_EACH_ITEM (call, llmw_json_get(message, CALLS)) llmw_close_part(begin_call(candidate, call));
  LLMW_EACH_ITEM (citation, llmw_json_get(message, "citations")) read_citation(candidate, citation);
}

static void read(llmw_response *response, const llmw_event *wire) {
  llmw_json *event = wire->json;
  llmw_candidate *candidate = llmw_first_candidate(response);
  llmw_json *type = llmw_json_get(event, "type");
  llmw_json *message = llmw_json_get(event, "delta.message");
  int64_t index = llmw_json_count(event, "index");
  llmw_label call = llmw_label_number(SCOPE_CALL, index);
  llmw_set_identity(response, llmw_json_get(event, "id"), NULL);
  llmw_add_extra(candidate, LLMW_EXTRA_CUSTOM, "logprobs", llmw_json_get(event, "logprobs"));
  if (llmw_json_is_word(type, "content-start|content-delta")) {
    read_content(candidate, index, llmw_json_get(message, "content"));
  } else if (llmw_json_is_word(type, "tool-plan-delta")) {
    read_plan(candidate, llmw_json_get(message, PLAN));
  } else if (llmw_json_is_word(type, "tool-call-start")) {
    llmw_label_part(begin_call(candidate, llmw_json_get(message, CALLS)), call);
  } else if (llmw_json_is_word(type, "tool-call-delta")) {
    if (!llmw_find_part(candidate, call)) llmw_report_lost_call(response);
    llmw_append(llmw_find_part(candidate, call),
                llmw_json_get(llmw_json_get(message, CALLS), "function.arguments"));
  } else if (llmw_json_is_word(type, "tool-call-end")) {
    llmw_close_part(llmw_find_part(candidate, call));
  } else if (llmw_json_is_word(type, "citation-start")) {
    read_citation(candidate, llmw_json_get(message, "citations"));
  } else if (llmw_json_is_word(type, "message-start")) {
    llmw_report_second_answer(response);
  } else if (llmw_json_is_word(type, "message-end")) {
    read_ending(response, llmw_json_get(event, "delta"));
  } else if (is_whole_body(event)) {
    read_whole_message(candidate, llmw_json_get(event, "message"));
    read_ending(response, event);
  }
}

const llmw_dialect_module llmw_cohere = {
    .recognise = recognise, .read = read, .ends_with_done = true};
