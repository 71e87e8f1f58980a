/* Gemini's Interactions API, after the types of @google/genai.
 *
 * An answer is a list of steps. A step, its content and its deltas are all items with a `type`, so
 * one function reads them. That covers the API's first form too, in which content stood in place of
 * steps: in `outputs`, and in the events `content.*`. */
#include "formats/annotations.h"
#include "formats/dialect.h"

enum {
  SCOPE_INDEX = 1
};

typedef struct interaction_state {
  bool saw_creation;
} interaction_state;

LLMW_DEFINE_STATE(interaction_state, session)

static const llmw_usage_layout usage_layout = {
    .paths = {"total_input_tokens", "total_output_tokens", "total_tokens", "total_cached_tokens",
              NULL, "total_thought_tokens|total_reasoning_tokens", "total_tool_use_tokens"},
    .reasoning_is_extra = true};

/* Google's migration guide names an event by `type`. */
#define EVENT_TYPE "event_type|type"

static bool has_type(llmw_json *object, const char *types) {
  return llmw_json_matches(object, EVENT_TYPE, types);
}

static llmw_match recognise(const llmw_event *wire) {
  llmw_json *event = wire->json;
  bool has_status = llmw_json_get(event, "status");
  return llmw_match_of(has_type(event, "interaction.*|step.*|content.*") ||
                           llmw_json_matches(event, "object", "interaction") ||
                           (has_status && llmw_json_get(event, "steps|outputs")),
                       has_status && llmw_json_get(event, "id"));
}

static llmw_part *read_call(llmw_candidate *candidate, llmw_part *part, llmw_json *item) {
  llmw_call_fragment call = {
      .id = llmw_json_get(item, "id"), .name = llmw_json_get(item, "name"), .has_end_event = true};
  llmw_json *arguments = llmw_json_get(item, "arguments|partial_arguments");
  if (!part) part = llmw_begin_call(candidate, &call);
  llmw_name_call(part, &call);
  /* A streamed call starts with {}, which must not pass for its arguments if the body is cut. */
  if (llmw_kind_of(part) != LLMW_PART_CALL) {
    llmw_grow_block(part, "arguments", LLMW_GROWS_JSON, arguments);
  } else if (llmw_json_has_children(arguments)) {
    llmw_hold_arguments(part, arguments);
  } else if (llmw_json_is(arguments, LLMW_JSON_STRING)) {
    llmw_append(part, arguments);
  }
  return part;
}

/* A file that is only linked stays a block. */
static llmw_part *read_media(llmw_candidate *candidate, llmw_json *item, llmw_part_kind kind) {
  llmw_part *part = llmw_begin_media(candidate, llmw_json_text_at(item, "mime_type"),
                                     llmw_json_get(item, "data"));
  llmw_keep_fields(part, item, "type|mime_type|data", NULL);
  if (!part) part = llmw_begin_block(candidate, llmw_json_text_at(item, "type"), item);
  if (kind == LLMW_PART_THINKING)
    llmw_set_detail(part, LLMW_DETAIL_MEMBERS, LLMW_LITERAL("{\"thought\":true}"));
  llmw_close_part(part);
  return part;
}

/* A server tool's step starts with little but its id, and deltas bring its other members. */
static llmw_part *read_block(llmw_candidate *candidate, llmw_part *part, llmw_json *item) {
  static const char *const members[] = {"id",        "call_id", "name",     "server_name",
                                        "arguments", "result",  "is_error", "retrieval_type",
                                        "signature", NULL};
  for (const char *const *key = members; *key; key++)
    llmw_set_block_member(part, *key, llmw_json_get(item, *key));
  if (!part) part = llmw_begin_block(candidate, llmw_json_text_at(item, "type"), item);
  /* A call that comes with its result has been run already. */
  llmw_discard(llmw_find_call(candidate, llmw_json_get(item, "call_id")));
  return part;
}

/* `part` is the latest of the item's step, or NULL. Returns the latest after the item. */
static llmw_part *read_item(llmw_candidate *candidate, llmw_part *part, llmw_json *item,
                            llmw_part_kind kind) {
  if (has_type(item, "thought*")) kind = LLMW_PART_THINKING;
  if (has_type(item, "function_call|arguments*")) {
    part = read_call(candidate, part, item);
  } else if (has_type(item, "model_output|thought*|text*")) {
    llmw_json *content = llmw_json_get(item, "content|summary");
    if (llmw_json_is(content, LLMW_JSON_OBJECT)) return read_item(candidate, part, content, kind);
    LLMW_EACH_ITEM (entry, content) part = read_item(candidate, NULL, entry, kind);
    if (llmw_kind_of(part) != kind) part = llmw_begin_part(candidate, kind, 0);
    llmw_append(part, llmw_json_get(item, "text"));
    LLMW_EACH_ITEM (annotation, llmw_json_get(item, "annotations"))
      llmw_read_annotation(candidate, part, annotation, LLMW_UNIT_BYTES);
    if (llmw_json_get(item, "error.message|error.code"))
      llmw_report_error(llmw_response_of(candidate), item);
  } else if (has_type(item, "image|image_annotation*|audio|video|document")) {
    LLMW_EACH_ITEM (annotation, llmw_json_get(item, "annotations"))
      llmw_read_annotation(candidate, NULL, annotation, LLMW_UNIT_BYTES);
    return llmw_json_get(item, "data|uri") ? read_media(candidate, item, kind) : part;
  } else {
    return read_block(candidate, part, item);
  }
  llmw_set_signature(part, llmw_json_get(item, "signature"));
  return part;
}

static void read_step_event(llmw_response *response, llmw_json *event) {
  llmw_candidate *candidate = llmw_first_candidate(response);
  int64_t index = llmw_json_count(event, "index");
  llmw_json *step = llmw_json_get(event, "step|content");
  llmw_json *item = llmw_json_get(event, "step|content|delta");
  llmw_label label = llmw_label_number(SCOPE_INDEX, index);
  llmw_part *part = step ? NULL : llmw_find_part(candidate, label);
  /* A stream that is resumed with `last_event_id` begins in mid-answer. A gateway may show any one
   * sign of that, so it takes two. */
  int signs = !interaction_state_of(response)->saw_creation + !step + (index > 0);
  if (signs > 1 && !llmw_has_begun_a_part(candidate)) {
    llmw_report_missing_start(response);
  } else if (item) {
    llmw_label_part(read_item(candidate, part, item, LLMW_PART_TEXT), label);
  } else if (has_type(event, "step.stop|content.stop")) {
    llmw_close_part(part);
  }
}

/* A stored interaction lists its input too, and the earlier answers in that. */
static llmw_json *first_of_answer(llmw_json *steps) {
  llmw_json *first = llmw_json_first(steps, LLMW_JSON_ARRAY);
  for (llmw_json *step = first; step; step = llmw_json_next(step)) {
    if (has_type(step, "user_input|system_input")) first = llmw_json_next(step);
  }
  return first;
}

/* A stream joins a step's texts in one part, unless media comes between them. */
static void fill_step(llmw_part *part, llmw_json *step) {
  llmw_part_kind kind = has_type(step, "thought*") ? LLMW_PART_THINKING : LLMW_PART_TEXT;
  if (llmw_kind_of(part) != (has_type(step, "function_call") ? LLMW_PART_CALL : kind)) return;
  llmw_fill(part, llmw_json_get(step, "text|arguments"));
  llmw_buffer joined = {0};
  bool is_all_text = true;
  LLMW_EACH_ITEM (entry, llmw_json_get(step, "content|summary")) {
    is_all_text &= llmw_json_has(entry, "text");
    llmw_buffer_add(&joined, llmw_json_text_at(entry, "text"));
  }
  llmw_json text = llmw_json_string(llmw_buffer_text(&joined));
  if (llmw_check_buffer(llmw_response_of(llmw_candidate_of(part)), &joined) && is_all_text &&
      joined.len)
    llmw_fill(part, &text);
  llmw_buffer_free(&joined);
}

/* The steps of a whole body, or those that a stream's last event may repeat. */
static void read_steps(llmw_candidate *candidate, llmw_json *body) {
  llmw_json *step = first_of_answer(llmw_json_get(body, "steps|outputs"));
  for (int64_t index = 0; step; step = llmw_json_next(step), index++) {
    llmw_part *part = llmw_find_call(candidate, llmw_json_get(step, "id"));
    if (!part) part = llmw_find_part(candidate, llmw_label_number(SCOPE_INDEX, index));
    fill_step(part, step);
    if (part) continue;
    part = read_item(candidate, NULL, step, LLMW_PART_TEXT);
    /* A call that is cut short still comes as a well-formed object. */
    if (step->is_last && !llmw_json_matches(body, "status", "completed|requires_action"))
      llmw_finalize_call(part, false);
    llmw_close_part(part);
  }
}

static void read_status(llmw_response *response, llmw_json *event, llmw_json *body) {
  llmw_candidate *candidate = llmw_first_candidate(response);
  llmw_json *status = llmw_json_get(body, "status");
  bool is_whole = llmw_json_get(event, "status") && !llmw_json_get(event, EVENT_TYPE);
  if (is_whole || has_type(event, "interaction.complete*")) {
    read_steps(candidate, body);
    llmw_terminate(response);
  } else if (!status || !has_type(event, "interaction.*") ||
             llmw_json_is_word(status, "in_progress|queued")) {
    return;
  }
  /* With any other status, `errors` are only diagnostics. */
  if (llmw_json_is_word(status, "failed"))
    llmw_report_error(response, llmw_json_first(llmw_json_get(body, "errors"), LLMW_JSON_ARRAY));
  llmw_set_finish_reason(candidate, status, NULL);
  if (!is_whole && !interaction_state_of(response)->saw_creation &&
      !llmw_has_begun_a_part(candidate))
    llmw_report_missing_start(response);
}

static void read(llmw_response *response, const llmw_event *wire) {
  static const char *const extras[] = {"continuation_token", "environment_id", "service_tier",
                                       "errors", NULL};
  llmw_json *event = wire->json;
  llmw_json *body = llmw_json_get(event, "interaction");
  if (!body) body = event;
  llmw_set_identity(response, llmw_json_get(body, "id"), llmw_json_get(body, "model|agent"));
  llmw_copy_extras(llmw_first_candidate(response), body, extras);
  llmw_count_usage(response, llmw_json_get(body, "usage|metadata.total_usage"), &usage_layout);
  if (has_type(event, "step.*|content.*")) {
    read_step_event(response, event);
  } else if (has_type(event, "interaction.created|interaction.start")) {
    llmw_report_second_answer(response);
    interaction_state_mut(response)->saw_creation = true;
  } else {
    read_status(response, event, body);
  }
}

const llmw_dialect_module llmw_gemini_interactions = {.recognise = recognise, .read = read};
