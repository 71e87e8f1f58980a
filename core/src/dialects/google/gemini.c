/* Gemini's generateContent, from Google AI and Vertex. https://ai.google.dev/api/generate-content
 */
#include "dialects/google/google.h"

/* Code Assist wraps each event. */
static llmw_json *unwrap(llmw_json *event) {
  return llmw_json_get(event, "response.candidates|response.usageMetadata")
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
                                                          : reason->source);
    reason = &word;
  }
  llmw_finish(candidate, reason, llmw_json_get(holder, "finishMessage"));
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
  llmw_identify(response, llmw_json_get(event, "responseId"), llmw_json_get(event, "modelVersion"));
  llmw_json *candidates = llmw_json_get(event, "candidates");
  int64_t position = 0;
  LLMW_EACH_ITEM (holder, candidates) {
    int64_t index = llmw_json_count(holder, "index");
    llmw_candidate *candidate = llmw_candidate_at(response, index < 0 ? position : index);
    position++;
    if (candidate) read_candidate(candidate, holder);
  }
  llmw_copy_extras(&response->first, event, extras);
  llmw_count_gemini_usage(response, llmw_json_get(event, "usageMetadata"));
  if (!response->first.parts.len && !response->first.finish_word.len) {
    llmw_block_prompt(response, llmw_json_get(event, "promptFeedback.blockReason"),
                      llmw_json_get(event, "promptFeedback.blockReasonMessage"));
  }
}

const llmw_dialect_module llmw_gemini = {
    .recognise = recognise, .read = read, .has_unmarked_bodies = true};
