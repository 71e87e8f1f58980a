/* Gemini's generateContent, from Google AI and Vertex. https://ai.google.dev/api/generate-content
 */
#include "formats/gemini/read_response.h"

/* Code Assist wraps each event, and so does a line of a batch result. */
static llmw_json *unwrap(llmw_json *event) {
  return llmw_json_get(event, "response.candidates|response.usageMetadata|response.promptFeedback")
             ? llmw_json_get(event, "response")
             : event;
}

static llmw_match recognise(const llmw_event *event) {
  llmw_json *body = unwrap(event->json);
  llmw_json *usage = llmw_json_get(body, "usageMetadata");
  /* Live sends usage alone too, but never first. */
  bool is_usage_alone = usage && body->size == usage->size + 2;
  return llmw_match_of(is_usage_alone ||
                           llmw_json_get(body, "candidates|promptFeedback|modelVersion|responseId"),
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

static void read(llmw_response *response, const llmw_event *wire) {
  static const char *const extras[] = {"promptFeedback", "modelStatus", "continuationToken", NULL};
  llmw_json *event = unwrap(wire->json);
  llmw_json *id = llmw_json_get(event, "responseId");
  bool has_finished = llmw_finish_reason_of(llmw_first_candidate(response)).len;
  llmw_json *candidates = llmw_json_get(event, "candidates");
  if (candidates &&
      !llmw_check_id(response, id, has_finished ? LLMW_LIKELY_START : LLMW_POSSIBLE_START))
    return;
  llmw_set_identity(response, id, llmw_json_get(event, "modelVersion"));
  if (event != wire->json && llmw_json_get(wire->json, "key|request")) llmw_terminate(response);
  int64_t position = 0;
  LLMW_EACH_ITEM (holder, candidates) {
    int64_t index = llmw_json_count(holder, "index");
    llmw_candidate *candidate = llmw_candidate_at(response, index < 0 ? position : index);
    position++;
    if (candidate) read_candidate(candidate, holder);
  }
  llmw_copy_extras(llmw_first_candidate(response), event, extras);
  llmw_count_gemini_usage(response, llmw_json_get(event, "usageMetadata"));
  if (!llmw_part_at(llmw_first_candidate(response), 0) &&
      !llmw_finish_reason_of(llmw_first_candidate(response)).len) {
    llmw_block_prompt(response, llmw_json_get(event, "promptFeedback.blockReason"),
                      llmw_json_get(event, "promptFeedback.blockReasonMessage"));
  }
}

const llmw_dialect_module llmw_gemini = {.recognise = recognise,
                                         .read = read,
                                         .free_state = llmw_free_gemini_state,
                                         .has_unmarked_bodies = true};
