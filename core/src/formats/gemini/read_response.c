/* Gemini's generateContent, from Google AI and Vertex. https://ai.google.dev/api/generate-content
 */
#include "formats/gemini/read_response.h"

/* Code Assist wraps each event, and so does a line of a batch result. */
static llmw_json *unwrap(llmw_json *event) {
  llmw_json *inner = llmw_json_get(event, "response");
  return llmw_json_get(inner, "candidates|usageMetadata|promptFeedback") ? inner : event;
}

static llmw_match recognise(const llmw_event *event) {
  llmw_json *body = unwrap(event->json);
  llmw_json *usage = llmw_json_get(body, "usageMetadata|usage_metadata");
  /* Live sends usage alone too, but never first. */
  bool is_usage_alone = usage && body->size == usage->size + 2;
  return llmw_match_of(
      is_usage_alone ||
          llmw_json_get(body, "candidates|promptFeedback|modelVersion|responseId|prompt_feedback"),
      usage);
}

static void read_finish(llmw_candidate *candidate, llmw_json *holder) {
  /* Google's older clients ask for enums as numbers. */
  static const char *const numbered[] = {"", "STOP", "MAX_TOKENS", "SAFETY", "RECITATION", "OTHER"};
  llmw_json *reason = llmw_json_get(holder, "finishReason");
  llmw_json word;
  if (llmw_json_is(reason, LLMW_JSON_NUMBER)) {
    uint64_t number = (uint64_t)llmw_json_count(holder, "finishReason");
    word = llmw_json_string(number < LLMW_COUNT(numbered) ? llmw_text_of(numbered[number])
                                                          : llmw_json_source(reason));
    reason = &word;
  }
  llmw_set_finish_reason(candidate, reason, llmw_json_get(holder, "finishMessage"));
}

static void read_candidate(llmw_candidate *candidate, llmw_json *holder) {
  static const char *const extras[] = {"safetyRatings", "avgLogprobs",       "urlContextMetadata",
                                       "finishMessage", "continuationToken", NULL};
  llmw_read_gemini_parts(candidate, llmw_json_get(holder, "content.parts"));
  llmw_read_gemini_grounding(candidate, holder);
  llmw_copy_extras(candidate, holder, extras);
  llmw_add_extra(candidate, LLMW_EXTRA_CUSTOM, "logprobs", llmw_json_get(holder, "logprobsResult"));
  read_finish(candidate, holder);
}

static void read_feedback(llmw_response *response, llmw_json *feedback) {
  llmw_candidate *first = llmw_first_candidate(response);
  llmw_json *reason = llmw_json_get(feedback, "blockReason");
  if (!reason || llmw_part_at(first, 0) || llmw_finish_reason_of(first).len) return;
  llmw_json other = llmw_json_string(LLMW_LITERAL("OTHER"));
  if (llmw_json_is(reason, LLMW_JSON_NUMBER)) reason = llmw_json_number(reason) ? &other : NULL;
  if (llmw_json_is_word(reason, "BLOCKED_REASON_UNSPECIFIED|BLOCK_REASON_UNSPECIFIED")) {
    gemini_state_mut(first)->has_unspecified_block = true;
  } else {
    llmw_block_prompt(response, reason, llmw_json_get(feedback, "blockReasonMessage"));
  }
}

static void read_event(llmw_response *response, llmw_json *event) {
  static const char *const extras[] = {"promptFeedback", "modelStatus", "continuationToken", NULL};
  llmw_json *id = llmw_json_get(event, "responseId");
  bool has_finished = llmw_finish_reason_of(llmw_first_candidate(response)).len;
  llmw_json *candidates = llmw_json_get(event, "candidates");
  if (candidates &&
      !llmw_check_id(response, id, has_finished ? LLMW_LIKELY_START : LLMW_POSSIBLE_START))
    return;
  llmw_set_identity(response, id, llmw_json_get(event, "modelVersion"));
  llmw_salt_ids(response, event, "createTime");
  int64_t position = 0;
  LLMW_EACH_ITEM (holder, candidates) {
    int64_t index = llmw_json_count(holder, "index");
    llmw_candidate *candidate = llmw_candidate_at(response, index < 0 ? position : index);
    position++;
    if (candidate) read_candidate(candidate, holder);
  }
  llmw_copy_extras(llmw_first_candidate(response), event, extras);
  llmw_count_gemini_usage(response, llmw_json_get(event, "usageMetadata"));
  read_feedback(response, llmw_json_get(event, "promptFeedback"));
}

/* Content after the finish. Older models put STOP on every event, and a call or a signature may
 * trail it, so it takes a sign that the first answer was whole. */
static bool begins_again(llmw_candidate *first, llmw_json *event, llmw_json *holder, bool is_bare) {
  llmw_json *part = llmw_json_first(llmw_json_get(holder, "content.parts"), LLMW_JSON_ARRAY);
  if (!part || llmw_json_count(holder, "index") > 0) return false;
  bool is_marked = llmw_json_get(holder, "finishReason|finish_reason");
  bool marks_only_its_end = gemini_state_of(first)->marks_only_its_end;
  if (!llmw_finish_reason_of(first).len) {
    if (!is_marked && !marks_only_its_end) gemini_state_mut(first)->marks_only_its_end = true;
    return false;
  }
  llmw_json *text = llmw_json_get(part, "text");
  if (llmw_repeats_start(first, LLMW_PART_TEXT, text) && marks_only_its_end) return true;
  if (llmw_json_get(event, "responseId|response_id")) return false; /* That tells. */
  if (is_bare && is_marked) return text || llmw_json_get(part, "functionCall|function_call");
  return text && (marks_only_its_end || !is_marked);
}

static bool is_snake_case(llmw_json *event, llmw_json *holder) {
  if (llmw_json_has(event, "usageMetadata")) return false;
  return llmw_json_get(event, "usage_metadata|model_version|response_id|prompt_feedback") ||
         llmw_json_has(holder, "finish_reason") || llmw_json_has(holder, "grounding_metadata");
}

static void read(llmw_response *response, const llmw_event *wire) {
  llmw_json *event = unwrap(wire->json);
  llmw_json *holder = llmw_json_first(llmw_json_get(event, "candidates"), LLMW_JSON_ARRAY);
  if (begins_again(llmw_first_candidate(response), event, holder, wire->is_bare)) {
    llmw_report_second_answer(response);
  } else if (is_snake_case(event, holder)) {
    llmw_read_respelled(response, event, &llmw_gemini_spelling, read_event);
  } else {
    read_event(response, event);
  }
  if (event != wire->json && llmw_json_get(wire->json, "key|request")) llmw_terminate(response);
}

/* Such a reason counts only if no answer has come with it. */
static void conclude(llmw_response *response) {
  llmw_json reason = llmw_json_string(LLMW_LITERAL("BLOCKED_REASON_UNSPECIFIED"));
  if (gemini_state_of(llmw_first_candidate(response))->has_unspecified_block &&
      !llmw_has_started(response))
    llmw_block_prompt(response, &reason, NULL);
}

const llmw_dialect_module llmw_gemini = {.recognise = recognise,
                                         .read = read,
                                         .conclude = conclude,
                                         .free_state = llmw_free_gemini_state,
                                         .has_unmarked_bodies = true};
