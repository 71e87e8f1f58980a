/* Amazon Bedrock's Converse and ConverseStream. An event's name is in its frame, or else, as the
 * AWS SDKs give it, the only key around it.
 * https://docs.aws.amazon.com/bedrock/latest/APIReference/API_runtime_ConverseStream.html */
#include "base/base64.h"
#include "formats/dialect.h"
#include "formats/media.h"
#include "formats/spelling.h"

#define EVENT_NAMES "messageStart|contentBlockStart|contentBlockDelta|contentBlockStop|messageStop"

enum {
  SCOPE_BLOCK = 1
};

static const llmw_usage_layout usage_layout = {.paths = {"inputTokens", "outputTokens",
                                                         "totalTokens", "cacheReadInputTokens",
                                                         "cacheWriteInputTokens"},
                                               .cache_is_extra = true};

/* An image comes in pieces, each in base64 of its own. */
typedef struct image_state {
  llmw_buffer bytes;
  llmw_label label;
} image_state;

LLMW_DEFINE_STATE(image_state, candidate)

static void free_state(void *state) { llmw_buffer_free(&((image_state *)state)->bytes); }

static void add_image_piece(llmw_candidate *candidate, llmw_label label, llmw_json *piece) {
  image_state *image = image_state_mut(candidate);
  if (!llmw_count_content(llmw_response_of(candidate), llmw_json_text(piece).len)) return;
  image->label = label;
  llmw_base64_decode(&image->bytes, llmw_json_text(piece));
  llmw_check_buffer(llmw_response_of(candidate), &image->bytes);
}

static void end_image(llmw_response *response) {
  llmw_candidate *candidate = llmw_first_candidate(response);
  if (!image_state_of(candidate)->bytes.len) return;
  llmw_buffer base64 = {0};
  llmw_base64_encode(&base64, llmw_buffer_text(&image_state_of(candidate)->bytes));
  llmw_buffer_free(&image_state_mut(candidate)->bytes);
  llmw_json data = llmw_json_string(llmw_buffer_text(&base64));
  if (llmw_check_buffer(response, &base64)) llmw_close_part(llmw_begin_image(candidate, &data));
  llmw_buffer_free(&base64);
}

/* The value of a union, whose key says what it is. */
static llmw_json *variant_of(llmw_json *object) {
  return llmw_json_first(object, LLMW_JSON_OBJECT);
}

static llmw_string name_of(llmw_json *variant) {
  return variant ? llmw_json_text(llmw_json_key(variant)) : LLMW_NO_TEXT;
}

static bool is_exception(llmw_string name) {
  return llmw_text_find(name, LLMW_LITERAL("Exception")) != LLMW_NOT_FOUND;
}

static llmw_match recognise(const llmw_event *event) {
  return llmw_match_of(llmw_text_is(event->name, EVENT_NAMES) || is_exception(event->name) ||
                           is_exception(name_of(variant_of(event->json))) ||
                           llmw_json_get(event->json, EVENT_NAMES "|output.message|stopReason"),
                       llmw_text_is(event->name, "metadata"));
}

static void read_citation(llmw_part *part, llmw_json *citation) {
  if (!part || !citation) return;
  llmw_json *quoted = llmw_json_first(llmw_json_get(citation, "sourceContent"), LLMW_JSON_ARRAY);
  size_t source =
      llmw_source_for(llmw_candidate_of(part), llmw_json_get(citation, "location.web.url|source"),
                      llmw_json_get(citation, "title|location.web.domain"));
  llmw_add_citation(llmw_candidate_of(part),
                    &(llmw_citation_event){.source = source,
                                           .cited_text = llmw_json_get(quoted, "text"),
                                           .raw = citation,
                                           .part = part,
                                           .covers_part = true});
}

static void read_reasoning(llmw_part *part, llmw_json *reasoning) {
  llmw_redact(part, llmw_json_get(reasoning, "redactedContent"));
  llmw_append(part, llmw_json_get(reasoning, "text|reasoningText.text"));
  llmw_extend_signature(part, llmw_json_get(reasoning, "signature|reasoningText.signature"));
}

/* Begins a block from all of it, or from what `contentBlockStart` gives. */
static llmw_part *begin_block(llmw_candidate *candidate, llmw_json *block) {
  llmw_string name = name_of(block);
  llmw_part *part = NULL;
  if (llmw_text_is(name, "text")) {
    part = llmw_begin_part(candidate, LLMW_PART_TEXT, 0);
    llmw_append(part, block);
  } else if (llmw_text_is(name, "citationsContent")) {
    part = llmw_begin_part(candidate, LLMW_PART_TEXT, 0);
    LLMW_EACH_ITEM (piece, llmw_json_get(block, "content"))
      llmw_append(part, llmw_json_get(piece, "text"));
    LLMW_EACH_ITEM (citation, llmw_json_get(block, "citations")) read_citation(part, citation);
  } else if (llmw_text_is(name, "reasoningContent")) {
    part = llmw_begin_part(candidate, LLMW_PART_THINKING, 0);
    read_reasoning(part, block);
  } else if (llmw_text_is(name, "toolUse") &&
             !llmw_json_matches(block, "type", "server_tool_use")) {
    part = llmw_begin_call(candidate, &(llmw_call_fragment){.id = llmw_json_get(block, "toolUseId"),
                                                            .name = llmw_json_get(block, "name"),
                                                            .has_end_event = true});
    llmw_append(part, llmw_json_get(block, "input"));
  } else if (llmw_text_is(name, "image") && !llmw_json_get(block, "source.s3Location|error")) {
    part = llmw_begin_image(candidate, llmw_json_get(block, "source.bytes"));
  } else {
    part = llmw_begin_block(candidate, name, block);
  }
  return part;
}

/* Text and reasoning blocks have no start event. */
static void read_delta(llmw_candidate *candidate, llmw_label label, llmw_json *delta) {
  llmw_string name = name_of(delta);
  llmw_part *part = llmw_find_part(candidate, label);
  if (llmw_text_is(name, "text")) {
    llmw_append(llmw_find_or_begin_part(candidate, LLMW_PART_TEXT, label), delta);
  } else if (llmw_text_is(name, "reasoningContent")) {
    read_reasoning(llmw_find_or_begin_part(candidate, LLMW_PART_THINKING, label), delta);
  } else if (llmw_text_is(name, "toolUse")) {
    llmw_json *fragment = llmw_json_get(delta, "input");
    if (!part && fragment) llmw_report_lost_call(llmw_response_of(candidate));
    if (llmw_kind_of(part) == LLMW_PART_CALL) llmw_append(part, fragment);
    llmw_grow_block(part, "input", LLMW_GROWS_JSON, fragment);
  } else if (llmw_text_is(name, "toolResult")) {
    llmw_grow_block(part, "content", LLMW_GROWS_ITEMS, delta);
  } else if (llmw_text_is(name, "citation")) {
    read_citation(llmw_find_or_begin_part(candidate, LLMW_PART_TEXT, label), delta);
  } else if (llmw_text_is(name, "image") && llmw_json_get(delta, "source.bytes")) {
    add_image_piece(candidate, label, llmw_json_get(delta, "source.bytes"));
  } else {
    llmw_close_part(begin_block(candidate, delta));
  }
}

/* The members of `messageStop`, of `metadata`, and of a whole body, which has both. */
static void read_ending(llmw_response *response, llmw_json *event) {
  static const char *const extras[] = {"additionalModelResponseFields",
                                       "trace",
                                       "metrics",
                                       "serviceTier",
                                       "performanceConfig",
                                       NULL};
  llmw_copy_extras(llmw_first_candidate(response), event, extras);
  llmw_set_finish_reason(llmw_first_candidate(response), llmw_json_get(event, "stopReason"), NULL);
  llmw_count_usage(response, llmw_json_get(event, "usage"), &usage_layout);
}

static void read_event(llmw_response *response, const llmw_event *wire) {
  llmw_candidate *candidate = llmw_first_candidate(response);
  llmw_json *inner = wire->name.len ? NULL : variant_of(wire->json);
  bool is_wrapped =
      llmw_text_is(name_of(inner), EVENT_NAMES "|metadata") || is_exception(name_of(inner));
  llmw_json *event = is_wrapped ? inner : wire->json;
  llmw_string name = is_wrapped ? name_of(inner) : wire->name;
  llmw_label label = llmw_label_number(SCOPE_BLOCK, llmw_json_count(event, "contentBlockIndex"));
  bool is_delta = llmw_text_is(name, "contentBlockDelta");
  if (!is_delta || label != image_state_of(candidate)->label) end_image(response);
  if (is_delta) {
    read_delta(candidate, label, variant_of(llmw_json_get(event, "delta")));
  } else if (llmw_text_is(name, "contentBlockStart")) {
    llmw_label_part(begin_block(candidate, variant_of(llmw_json_get(event, "start"))), label);
  } else if (llmw_text_is(name, "contentBlockStop")) {
    llmw_close_part(llmw_find_part(candidate, label));
  } else if (llmw_text_is(name, "messageStart") ||
             (llmw_has_started(response) && llmw_json_get(event, "output"))) {
    llmw_report_second_answer(response);
  } else if (is_exception(name)) {
    llmw_report_exception(response, name, event);
  } else {
    llmw_json *output = llmw_json_get(event, "output");
    LLMW_EACH_ITEM (block, llmw_json_get(output, "message.content")) {
      llmw_part *part = begin_block(candidate, variant_of(block));
      /* A call that the limit cuts short still comes as a well-formed object. */
      if (block->is_last && llmw_json_matches(event, "stopReason", LLMW_LIMIT_STOPS))
        llmw_finalize_call(part, false);
      llmw_close_part(part);
    }
    read_ending(response, event);
    bool is_last = llmw_text_is(name, "metadata") && llmw_json_get(event, "usage");
    if (output || (is_last && llmw_finish_reason_of(candidate).len)) llmw_terminate(response);
  }
}

static void read_body(llmw_response *response, llmw_json *body) {
  read_event(response, &(llmw_event){.json = body});
}

static void read(llmw_response *response, const llmw_event *wire) {
  static const llmw_spelling spelling = {.is_camel_case = true, .data_keys = "input|json"};
  if (llmw_json_has(wire->json, "stop_reason")) { /* As AWS's SDK for Ruby gives it. */
    llmw_read_respelled(response, wire->json, &spelling, read_body);
  } else {
    read_event(response, wire);
  }
}

const llmw_dialect_module llmw_bedrock = {
    .recognise = recognise, .read = read, .conclude = end_image, .free_state = free_state};
