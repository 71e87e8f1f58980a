/* Gemini Live: a socket with many turns. https://ai.google.dev/api/live */
#include "formats/gemini/read_response.h"

/* As Google's Python SDK dumps them. */
#define SNAKE_CASE_KEYS                                                                            \
  "setup_complete|server_content|tool_call.function_calls|tool_call_cancellation|go_away|session_" \
  "resumption_update"

static llmw_match recognise(const llmw_event *event) {
  return llmw_match_of(llmw_json_get(event->json,
                                     "setupComplete|serverContent|toolCall|toolCallCancellation|"
                                     "goAway|sessionResumptionUpdate|" SNAKE_CASE_KEYS),
                       llmw_json_get(event->json, "usageMetadata|usage_metadata"));
}

static void read_server_content(llmw_response *response, llmw_json *content) {
  static const char *const extras[] = {"urlContextMetadata", "waitingForInput", "interactionStatus",
                                       NULL};
  llmw_candidate *candidate = llmw_first_candidate(response);
  llmw_append_input_transcript(response, llmw_json_text_at(content, "inputTranscription.text"));
  llmw_read_gemini_parts(candidate, llmw_json_get(content, "modelTurn.parts"));
  llmw_json *spoken = llmw_json_get(content, "outputTranscription.text");
  if (spoken) {
    llmw_append(llmw_find_or_begin_part(candidate, LLMW_PART_TRANSCRIPT,
                                        llmw_label_number(SCOPE_TRANSCRIPT, 0)),
                spoken);
  }
  llmw_read_gemini_grounding(candidate, content);
  llmw_copy_extras(candidate, content, extras);
  if (llmw_json_flag(content, "interrupted")) llmw_interrupt(response);
  llmw_set_finish_reason(candidate, llmw_json_get(content, "turnCompleteReason"), NULL);
  if (llmw_json_flag(content, "turnComplete")) llmw_terminate(response);
}

static void read_event(llmw_response *response, llmw_json *event) {
  static const char *const extras[] = {"goAway", "sessionResumptionUpdate", NULL};
  read_server_content(response, llmw_json_get(event, "serverContent"));
  LLMW_EACH_ITEM (call, llmw_json_get(event, "toolCall.functionCalls")) {
    /* The server waits for the result, so the call cannot wait for the turn's end. */
    llmw_finalize_call(llmw_read_gemini_call(llmw_first_candidate(response), call, NULL), true);
  }
  llmw_cancel_calls(response, llmw_json_get(event, "toolCallCancellation.ids"));
  llmw_copy_extras(llmw_first_candidate(response), event, extras);
  llmw_count_gemini_usage(response, llmw_json_get(event, "usageMetadata"));
}

static void read(llmw_response *response, const llmw_event *wire) {
  if (llmw_json_get(wire->json, "usage_metadata|" SNAKE_CASE_KEYS)) {
    llmw_read_respelled(response, wire->json, &llmw_gemini_spelling, read_event);
  } else {
    read_event(response, wire->json);
  }
}

const llmw_dialect_module llmw_gemini_live = {
    .recognise = recognise, .read = read, .free_state = llmw_free_gemini_state};
