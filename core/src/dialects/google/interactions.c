/* Gemini's Interactions API. Its responses are not read: no event is recognised. */
#include "dialects/dialect.h"

static llmw_match recognise(const llmw_event *event) {
  (void)event;
  return LLMW_MATCH_NO;
}

static void read(llmw_response *response, const llmw_event *event) {
  (void)response;
  (void)event;
}

const llmw_dialect_module llmw_gemini_interactions = {.recognise = recognise, .read = read};
