#include "request/chat.h"

#include "json/write.h"

const char *const llmw_role_names[] = {"system", "user", "assistant", "tool"};
const char *const llmw_choice_names[] = {NULL, "AUTO", "NONE", "REQUIRED"};
const char *const llmw_effort_names[] = {NULL,     "none", "minimal", "low",
                                         "medium", "high", "xhigh",   "max"};
const char *const llmw_number_names[] = {"temperature",     "topP", "topK", "frequencyPenalty",
                                         "presencePenalty", "seed"};

void llmw_write_stops(llmw_buffer *out, const char *key, llmw_stops stops) {
  if (!stops.count) return;
  llmw_write_open(out, key, '[');
  for (size_t i = 0; i < stops.count; i++) llmw_write_quoted(out, NULL, stops.texts[i]);
  llmw_write_close(out, ']');
}

void llmw_write_switch(llmw_buffer *out, const char *key, llmw_switch value) {
  if (value) llmw_write_bool(out, key, value == LLMW_ON);
}
