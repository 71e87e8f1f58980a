/* Anthropic Messages. https://platform.claude.com/docs/en/build-with-claude/streaming */
#include "formats/dialect.h"

enum {
  SCOPE_BLOCK = 1
};

static const llmw_usage_layout usage_layout = {
    .paths = {"input_tokens", "output_tokens", NULL, "cache_read_input_tokens",
              "cache_creation_input_tokens", "output_tokens_details.thinking_tokens"},
    .cost = "cost",
    .cache_is_extra = true};

typedef struct message_state {
  int64_t parts_before_fallback;
  bool has_restarted; /* A `message_start` came again, with no new id. */
} message_state;

LLMW_DEFINE_STATE(message_state, candidate)

static llmw_match recognise(const llmw_event *event) {
  llmw_json *type = llmw_json_get(event->json, "type");
  bool is_whole = llmw_json_has(event->json, "content") &&
                  (llmw_json_is_word(type, "message") || llmw_json_has(event->json, "stop_reason"));
  llmw_string name = type ? llmw_json_text(type) : event->name;
  return llmw_match_of(
      is_whole || llmw_text_is(name, "message_start|message_delta|message_stop|content_block_*"),
      llmw_json_is_word(type, "ping"));
}

/* Its offsets point into the source; in the answer it covers the whole block. */
static void read_citation(llmw_part *part, llmw_json *citation) {
  if (!part || !citation) return;
  size_t source = llmw_source_for(llmw_candidate_of(part), llmw_json_get(citation, "url|source"),
                                  llmw_json_get(citation, "title|document_title"));
  llmw_add_citation(llmw_candidate_of(part),
                    &(llmw_citation_event){.source = source,
                                           .cited_text = llmw_json_get(citation, "cited_text"),
                                           .raw = citation,
                                           .part = part,
                                           .covers_part = true});
}

static llmw_part *begin_call(llmw_candidate *candidate, llmw_json *block, bool is_whole) {
  llmw_json *input = llmw_json_get(block, "input");
  llmw_part *part =
      llmw_begin_call(candidate, &(llmw_call_fragment){.id = llmw_json_get(block, "id"),
                                                       .name = llmw_json_get(block, "name"),
                                                       .arguments = input,
                                                       .has_end_event = true});
  llmw_keep_fields(part, block, "type|id|name|input", NULL);
  if (is_whole) {
    llmw_append(part, input);
  } else if (llmw_json_has_children(input)) {
    llmw_hold_arguments(part, input);
  }
  return part;
}

/* Another model takes over. Thinking and calls until here were the stopped model's. */
static void fall_back(llmw_candidate *candidate, llmw_json *block) {
  int64_t *index = &message_state_mut(candidate)->parts_before_fallback;
  for (llmw_part *part; (part = llmw_part_at(candidate, *index)); ++*index) {
    if (llmw_kind_of(part) == LLMW_PART_THINKING || llmw_kind_of(part) == LLMW_PART_CALL)
      llmw_discard(part);
  }
  llmw_change_model(llmw_response_of(candidate), llmw_json_get(block, "to.model"));
}

static llmw_part *begin_block(llmw_candidate *candidate, llmw_json *block, bool is_whole) {
  llmw_json *type = llmw_json_get(block, "type");
  llmw_part *part = NULL;
  if (llmw_json_is_word(type, "text")) {
    part = llmw_begin_part(candidate, LLMW_PART_TEXT, 0);
    llmw_append(part, llmw_json_get(block, "text"));
    LLMW_EACH_ITEM (citation, llmw_json_get(block, "citations")) read_citation(part, citation);
  } else if (llmw_json_is_word(type, "thinking|redacted_thinking")) {
    part = llmw_begin_part(candidate, LLMW_PART_THINKING, 0);
    llmw_redact(part, llmw_json_get(block, "data"));
    llmw_set_signature(part, llmw_json_get(block, "signature"));
    llmw_append(part, llmw_json_get(block, "thinking"));
  } else if (llmw_json_is_word(type, "tool_use")) {
    part = begin_call(candidate, block, is_whole);
  } else if (type) {
    if (llmw_json_is_word(type, "fallback")) fall_back(candidate, block);
    part = llmw_begin_block(candidate, llmw_json_text(type), block);
  }
  return part;
}

static void read_start(llmw_candidate *candidate, llmw_label label, llmw_json *block) {
  if (message_state_of(candidate)->has_restarted && llmw_find_part(candidate, label)) {
    llmw_report_second_answer(llmw_response_of(candidate));
    return;
  }
  llmw_part *call = llmw_find_call(candidate, llmw_json_get(block, "id"));
  bool is_repeat = llmw_is_open(call) && call == llmw_find_part(candidate, label);
  if (!is_repeat) llmw_label_part(begin_block(candidate, block, false), label);
}

static void read_delta(llmw_candidate *candidate, llmw_label label, llmw_json *delta) {
  llmw_json *type = llmw_json_get(delta, "type");
  llmw_part *part = llmw_find_part(candidate, label);
  if (llmw_json_is_word(type, "text_delta")) {
    llmw_append(llmw_find_or_begin_part(candidate, LLMW_PART_TEXT, label),
                llmw_json_get(delta, "text"));
  } else if (llmw_json_is_word(type, "thinking_delta")) {
    llmw_append(llmw_find_or_begin_part(candidate, LLMW_PART_THINKING, label),
                llmw_json_get(delta, "thinking"));
  } else if (llmw_json_is_word(type, "input_json_delta")) {
    llmw_json *fragment = llmw_json_get(delta, "partial_json");
    if (!part && fragment) llmw_report_lost_call(llmw_response_of(candidate));
    if (llmw_kind_of(part) == LLMW_PART_CALL) llmw_append(part, fragment);
    llmw_grow_block(part, "input", LLMW_GROWS_JSON, fragment);
  } else if (llmw_json_is_word(type, "signature_delta")) {
    llmw_extend_signature(llmw_find_or_begin_part(candidate, LLMW_PART_THINKING, label),
                          llmw_json_get(delta, "signature"));
  } else if (llmw_json_is_word(type, "citations_delta")) {
    read_citation(llmw_find_or_begin_part(candidate, LLMW_PART_TEXT, label),
                  llmw_json_get(delta, "citation"));
  } else if (llmw_json_is_word(type, "compaction_delta")) {
    llmw_grow_block(part, "content", LLMW_GROWS_STRING, llmw_json_get(delta, "content"));
    llmw_set_block_member(part, "encrypted_content", llmw_json_get(delta, "encrypted_content"));
  }
}

static void read_stop(llmw_response *response, llmw_json *holder) {
  static const char *const extras[] = {
      "stop_sequence", "stop_details",          "container", "context_management",
      "diagnostics",   "input_transformations", NULL};
  llmw_copy_extras(llmw_first_candidate(response), holder, extras);
  llmw_set_finish_reason(llmw_first_candidate(response),
                         llmw_json_get(holder, "stop_reason|stopReason"),
                         llmw_json_get(holder, "stop_details.explanation"));
}

static void read_usage(llmw_response *response, llmw_json *holder) {
  /* A compaction is billed, and only listed here. */
  llmw_count_extra_usage(response, llmw_json_get(holder, "usage.iterations"), "compaction",
                         &usage_layout);
  llmw_count_usage(response, llmw_json_get(holder, "usage"), &usage_layout);
}

/* A whole body lists the block that was cut apart from its content. A stream closes it as such. */
static void read_incomplete_block(llmw_candidate *candidate, llmw_json *block) {
  llmw_json *type = llmw_json_get(block, "type");
  llmw_part *part = NULL;
  if (llmw_json_is_word(type, "incomplete_text|incomplete_thinking")) {
    part = llmw_begin_part(candidate,
                           llmw_json_has(block, "text") ? LLMW_PART_TEXT : LLMW_PART_THINKING, 0);
  } else if (llmw_json_is_word(type, "incomplete_tool_use")) {
    part =
        llmw_begin_call(candidate, &(llmw_call_fragment){.id = llmw_json_get(block, "tool_use_id"),
                                                         .name = llmw_json_get(block, "name")});
  }
  llmw_append(part, llmw_json_get(block, "text|thinking|partial_json"));
  if (!part) part = llmw_begin_block(candidate, llmw_json_text(type), block);
  LLMW_EACH_ITEM (citation, llmw_json_get(block, "citations")) read_citation(part, citation);
  llmw_discard(part);
  llmw_close_part(part);
}

static void read_message(llmw_response *response, llmw_json *message) {
  if (llmw_has_started(response)) {
    message_state_mut(llmw_first_candidate(response))->has_restarted = true;
    if (llmw_is_other_id(response, llmw_json_get(message, "id")) ||
        llmw_json_has_children(llmw_json_get(message, "content"))) {
      llmw_report_second_answer(response);
      return;
    }
  }
  llmw_set_identity(response, llmw_json_get(message, "id"), llmw_json_get(message, "model"));
  bool is_cut = llmw_json_matches(message, "stop_reason|stopReason", LLMW_LIMIT_STOPS);
  LLMW_EACH_ITEM (block, llmw_json_get(message, "content")) {
    llmw_part *part = begin_block(llmw_first_candidate(response), block, true);
    /* A call that the limit cuts short still comes as a well-formed object. */
    if (is_cut && block->is_last) llmw_finalize_call(part, false);
    llmw_close_part(part);
  }
  LLMW_EACH_ITEM (block, llmw_json_get(message, "incomplete_content"))
    read_incomplete_block(llmw_first_candidate(response), block);
  read_usage(response, message);
  read_stop(response, message);
}

static void read(llmw_response *response, const llmw_event *wire) {
  llmw_json *event = wire->json;
  llmw_candidate *candidate = llmw_first_candidate(response);
  llmw_json *type = llmw_json_get(event, "type");
  llmw_string name = type ? llmw_json_text(type) : wire->name;
  llmw_label label = llmw_label_number(SCOPE_BLOCK, llmw_json_count(event, "index"));
  if (llmw_text_is(name, "content_block_delta")) {
    read_delta(candidate, label, llmw_json_get(event, "delta"));
  } else if (llmw_text_is(name, "content_block_start")) {
    read_start(candidate, label, llmw_json_get(event, "content_block"));
  } else if (llmw_text_is(name, "content_block_stop")) {
    llmw_part *part = llmw_find_part(candidate, label);
    if (llmw_json_flag(event, "incomplete")) llmw_discard(part);
    llmw_close_part(part);
  } else if (llmw_text_is(name, "message_start")) {
    read_message(response, llmw_json_get(event, "message"));
  } else if (llmw_text_is(name, "message_delta")) {
    read_usage(response, event);
    read_stop(response, event);
    read_stop(response, llmw_json_get(event, "delta"));
  } else if (llmw_text_is(name, "message_stop")) {
    llmw_terminate(response);
  } else if (llmw_text_is(name, "message|") && llmw_json_has(event, "content")) {
    read_message(response, event);
    llmw_terminate(response);
  }
}

const llmw_dialect_module llmw_anthropic = {.recognise = recognise, .read = read};
