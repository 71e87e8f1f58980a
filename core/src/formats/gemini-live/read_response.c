/* Gemini Live: a socket with many turns. https://ai.google.dev/api/live */
#include "formats/gemini/read_response.h"

static llmw_match recognise(const llmw_event *event) {
  return llmw_match_of(llmw_json_get(event->json,
                                     "setupComplete|serverContent|toolCall|toolCallCancellation|"
                                     "goAway|sessionResumptionUpdate"),
                       llmw_json_get(event->json, "usageMetadata"));
}

static void read_server_content(llmw_response *response, llmw_json *content) {
  static const char *const extras[] = {"urlContextMetadata", "waitingForInput", NULL};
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

static void read(llmw_response *response, const llmw_event *wire) {
  static const char *const extras[] = {"goAway", "sessionResumptionUpdate", NULL};
  llmw_json *event = wire->json;
  read_server_content(response, llmw_json_get(event, "serverContent"));
  LLMW_EACH_ITEM (call, llmw_json_get(event, "toolCall.functionCalls")) {
    /* The server waits for the result, so the call cannot wait for the turn's end. */
    llmw_finalize_call(llmw_read_gemini_call(llmw_first_candidate(response), call, NULL), true);
  }
  llmw_cancel_calls(response, llmw_json_get(event, "toolCallCancellation.ids"));
  llmw_copy_extras(llmw_first_candidate(response), event, extras);
  llmw_count_gemini_usage(response, llmw_json_get(event, "usageMetadata"));
}

const llmw_dialect_module llmw_gemini_live = {
    .recognise = recognise, .read = read, .free_state = llmw_free_gemini_state};
