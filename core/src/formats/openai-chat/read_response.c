/* OpenAI Chat Completions, and the servers that imitate it.
 * https://platform.openai.com/docs/api-reference/chat */
#include "formats/openai-chat/read_response.h"
#include "formats/annotations.h"
#include "formats/media.h"
#include "formats/spelling.h"

static const llmw_usage_layout usage_layout = {
    .paths = {"prompt_tokens|input_tokens", "completion_tokens|output_tokens", "total_tokens",
              ("prompt_tokens_details.cached_tokens|prompt_cache_hit_tokens|cached_tokens|"
               "num_cached_tokens|cache_read_input_tokens"),
              "prompt_tokens_details.cache_write_tokens|cache_creation_input_tokens",
              "completion_tokens_details.reasoning_tokens|reasoning_tokens"},
    .cost = "cost.total_cost|cost|estimated_cost"};

/* llama.cpp's `timings` come even where `usage` was not asked for. */
static const llmw_usage_layout timings_layout = {
    .paths = {"prompt_n", "predicted_n", NULL, "cache_n"},
    .cache_is_extra = true,
    .is_event = true};

static llmw_match recognise(const llmw_event *event) {
  /* LiteLLM calls other APIs' bodies a chat.completion, and a router its envelope. */
  if (llmw_json_is(llmw_json_get(event->json, "output|content|candidates|data.choices"),
                   LLMW_JSON_ARRAY) &&
      !llmw_json_has_children(llmw_json_get(event->json, "choices")))
    return LLMW_MATCH_NO;
  return llmw_match_of(llmw_json_has(event->json, "choices") ||
                           llmw_json_matches(event->json, "object", "chat.completion*"),
                       llmw_json_get(event->json, "usage.prompt_tokens|prompt_filter_results"));
}

static llmw_part *listed_thinking(llmw_candidate *candidate) {
  llmw_part *part = llmw_current_or_new_part(candidate, LLMW_PART_THINKING);
  llmw_set_detail(part, LLMW_DETAIL_NAME, LLMW_LITERAL("content"));
  return part;
}

static void read_listed_thinking(llmw_candidate *candidate, llmw_json *text) {
  if (text) llmw_append(listed_thinking(candidate), text);
}

static void read_content_part(llmw_candidate *candidate, llmw_json *part) {
  llmw_json *type = llmw_json_get(part, "type");
  if (part->type == LLMW_JSON_STRING) {
    llmw_append_text(candidate, LLMW_PART_TEXT, part);
  } else if (llmw_json_is_word(type, "thinking|reasoning")) {
    llmw_json *thinking = llmw_json_get(part, "thinking|text");
    if (llmw_json_is(thinking, LLMW_JSON_STRING)) read_listed_thinking(candidate, thinking);
    LLMW_EACH_ITEM (piece, thinking) read_listed_thinking(candidate, llmw_json_get(piece, "text"));
    llmw_json *signature = llmw_json_get(part, "signature");
    if (!signature) return;
    llmw_part *signed_part = listed_thinking(candidate);
    llmw_set_signature(signed_part, signature);
    llmw_close_part(signed_part);
  } else if (llmw_json_is_word(type, "refusal")) {
    llmw_append_text(candidate, LLMW_PART_REFUSAL, llmw_json_get(part, "refusal"));
  } else if (!type || llmw_json_is_word(type, "text|output_text")) {
    llmw_append_text(candidate, LLMW_PART_TEXT, llmw_json_get(part, "text"));
  } else {
    llmw_part *image =
        llmw_begin_data_url(candidate, llmw_json_get(part, "image_url.url|image_url"));
    llmw_close_part(image ? image : llmw_begin_block(candidate, llmw_json_text(type), part));
  }
}

static void read_content(llmw_candidate *candidate, llmw_json *content) {
  if (llmw_json_is(content, LLMW_JSON_OBJECT)) {
    read_content_part(candidate, content);
  } else if (llmw_json_is(content, LLMW_JSON_ARRAY)) {
    LLMW_EACH_ITEM (part, content) read_content_part(candidate, part);
  } else {
    llmw_append_text(candidate, LLMW_PART_TEXT, content);
  }
}

static void read_audio(llmw_candidate *candidate, llmw_json *audio, bool is_whole) {
  if (!audio) return;
  llmw_part *spoken = llmw_find_or_begin_part(candidate, LLMW_PART_TRANSCRIPT,
                                              llmw_label_number(SCOPE_TRANSCRIPT, 0));
  if (llmw_json_get(audio, "id")) llmw_keep_fields(spoken, audio, "transcript|data", NULL);
  llmw_append(spoken, llmw_json_get(audio, "transcript"));
  llmw_json *data = llmw_json_get(audio, "data");
  /* Streams are always PCM, whose samples could pass for any file's first bytes. */
  llmw_close_part(is_whole ? llmw_begin_audio(candidate, data)
                           : llmw_begin_media(candidate, LLMW_LITERAL("audio/pcm"), data));
}

/* Groq reports a tool that it runs itself twice: when it starts, and with its output. */
static void read_executed_tool(llmw_candidate *candidate, llmw_json *tool) {
  int64_t index = llmw_json_count(tool, "index");
  llmw_label label = index < 0 ? 0 : llmw_label_number(SCOPE_EXECUTED_TOOL, index);
  llmw_part *part = llmw_find_part(candidate, label);
  if (!llmw_is_open(part)) part = llmw_begin_block(candidate, LLMW_LITERAL("executed_tool"), tool);
  llmw_label_part(part, label);
  llmw_replace_block(part, tool);
  if (llmw_json_get(tool, "output")) llmw_close_part(part);
}

static void read_annotations(llmw_candidate *candidate, llmw_json *message) {
  LLMW_EACH_ITEM (annotation, llmw_json_get(message, "annotations")) {
    llmw_read_annotation(candidate, NULL, annotation, LLMW_UNIT_CODE_POINTS);
  }
}

/* All but tool calls. */
static void read_body(llmw_candidate *candidate, llmw_json *message, bool is_whole) {
  llmw_read_chat_reasoning(candidate, message);
  LLMW_EACH_ITEM (tool, llmw_json_get(message, "executed_tools"))
    read_executed_tool(candidate, tool);
  read_content(candidate, llmw_json_get(message, "content"));
  if (llmw_extra_signature(message))
    llmw_read_extra_signature(llmw_current_or_new_part(candidate, LLMW_PART_TEXT), message);
  llmw_append_text(candidate, LLMW_PART_REFUSAL, llmw_json_get(message, "refusal"));
  read_audio(candidate, llmw_json_get(message, "audio"), is_whole);
  LLMW_EACH_ITEM (image, llmw_json_get(message, "images")) read_content_part(candidate, image);
  read_annotations(candidate, message);
}

static void read_delta(llmw_candidate *candidate, llmw_json *delta, llmw_json *event) {
  read_body(candidate, delta, false);
  llmw_read_chat_call_deltas(candidate, delta, event);
}

static void read_snapshot(llmw_candidate *candidate, llmw_json *message) {
  static const char *const paths[] = {[LLMW_PART_TEXT] = "content",
                                      [LLMW_PART_THINKING] = "reasoning_content|reasoning",
                                      [LLMW_PART_REFUSAL] = "refusal"};
  for (size_t kind = 0; kind < LLMW_COUNT(paths); kind++) {
    llmw_json *text = llmw_json_get(message, paths[kind]);
    if (llmw_json_is(text, LLMW_JSON_STRING)) llmw_fill_text(candidate, (llmw_part_kind)kind, text);
  }
  read_annotations(candidate, message);
}

/* vLLM's `stop_reason` is the stop sequence, so only Anthropic's words for a limit count there. */
static llmw_json *finish_of(llmw_json *choice) {
  llmw_json *finish = llmw_json_get(choice, "finish_reason|finishReason|finish_details.type");
  if (finish || !llmw_json_matches(choice, "stop_reason", LLMW_LIMIT_STOPS)) return finish;
  return llmw_json_get(choice, "stop_reason");
}

/* Returns whether the choice is a whole message, with no delta before or beside it. */
static bool read_choice(llmw_candidate *candidate, llmw_json *choice, llmw_json *event) {
  static const char *const extras[] = {"content_filter_results", "native_finish_reason",
                                       "stop_reason", NULL};
  llmw_json *delta = llmw_json_get(choice, "delta");
  llmw_json *message = llmw_json_get(choice, "message");
  llmw_json *finish = finish_of(choice);
  bool is_whole = message && !llmw_json_has_children(delta) && !llmw_has_begun_a_part(candidate);
  if (is_whole) {
    read_body(candidate, message, true);
  } else if (delta) {
    read_delta(candidate, delta, event);
  } else if (!message) {
    llmw_append_text(candidate, LLMW_PART_TEXT, llmw_json_get(choice, "text"));
  }
  /* Beside a delta, a message may run ahead of it until the last event. */
  if (message && (is_whole || finish || !delta)) {
    if (!is_whole) read_snapshot(candidate, message);
    llmw_read_chat_calls(candidate, message, event);
  }
  llmw_json *logprobs = llmw_json_get(choice, "logprobs.content|logprobs.refusal");
  if (!logprobs && llmw_json_get(choice, "logprobs.tokens"))
    logprobs = llmw_json_get(choice, "logprobs");
  llmw_add_extra(candidate, LLMW_EXTRA_CUSTOM, "logprobs", logprobs);
  llmw_copy_extras(candidate, choice, extras);
  llmw_count_usage(llmw_response_of(candidate), llmw_json_get(choice, "usage"), &usage_layout);
  llmw_set_finish_reason(candidate, finish, NULL);
  llmw_report_error(llmw_response_of(candidate), llmw_json_get(choice, "error"));
  return is_whole && !delta;
}

static void read_event(llmw_response *response, llmw_json *event) {
  static const char *const extras[] = {"system_fingerprint",
                                       "service_tier",
                                       "provider",
                                       "prompt_filter_results",
                                       "citations",
                                       "search_results",
                                       "timings",
                                       "moderation",
                                       NULL};
  if (!llmw_check_chat_start(response, event)) return;
  llmw_set_identity(response, llmw_json_get(event, "id"), llmw_json_get(event, "model"));
  llmw_salt_ids(response, event, "created");
  bool is_whole = false;
  LLMW_EACH_ITEM (choice, llmw_json_get(event, "choices")) {
    llmw_candidate *candidate = llmw_candidate_at(response, llmw_json_count(choice, "index"));
    if (candidate) is_whole |= read_choice(candidate, choice, event);
  }
  llmw_copy_extras(llmw_first_candidate(response), event, extras);
  llmw_count_usage(response, llmw_json_get(event, "usage|x_groq.usage"), &usage_layout);
  if (!llmw_extra_json(llmw_first_candidate(response), "providerUsage").len)
    llmw_count_usage(response, llmw_json_get(event, "timings"), &timings_layout);
  llmw_report_error(response, llmw_json_get(event, "x_groq.error"));
  if (llmw_json_count(event, "base_resp.status_code") > 0) { /* MiniMax. */
    llmw_report_error(response, llmw_json_get(event, "base_resp"));
  }
  if (is_whole && !llmw_json_matches(event, "object", "chat.completion.chunk"))
    llmw_terminate(response);
  /* Some servers call their chunks this too, so it is judged at the end. */
  llmw_json *choices = llmw_json_get(event, "choices");
  if (!llmw_json_has_children(choices) && llmw_json_matches(event, "object", "chat.completion"))
    chat_state_mut(llmw_first_candidate(response))->saw_empty_body = true;
}

/* As the SDKs of Mistral and OpenRouter give it. */
static bool is_camel_case(llmw_json *event) {
  llmw_json *choice = llmw_json_first(llmw_json_get(event, "choices"), LLMW_JSON_ARRAY);
  if (llmw_json_has(choice, "finish_reason")) return false;
  return llmw_json_has(choice, "finishReason") || llmw_json_get(event, "usage.promptTokens") ||
         llmw_json_get(llmw_json_get(choice, "delta|message"),
                       "toolCalls|functionCall|reasoningContent|reasoningDetails");
}

static void read(llmw_response *response, const llmw_event *wire) {
  static const llmw_spelling spelling = {.data_keys = "arguments|input"};
  if (is_camel_case(wire->json)) {
    llmw_read_respelled(response, wire->json, &spelling, read_event);
  } else {
    read_event(response, wire->json);
  }
}

static void conclude(llmw_response *response) {
  if (!llmw_has_started(response) && !llmw_saw_terminal_event(response) &&
      chat_state_of(llmw_first_candidate(response))->saw_empty_body) {
    llmw_report_malformed(response, "The response has no choices.");
  }
  llmw_cite_numbered_sources(response);
}

const llmw_dialect_module llmw_openai_chat = {
    .recognise = recognise, .read = read, .conclude = conclude, .ends_with_done = true};
