#include "request/encoder.h"

/* What a family of models lacks on any server. A row holds if the model's name contains one of
 * `names` and none of `unless`. */
static const struct {
  const char *dialects;
  const char *names;
  const char *unless;
  uint32_t lacks;
} models[] = {
    /* Before Claude 4.6 and Gemini 3, thinking has only a budget. */
    {"anthropic|bedrock", "claude-3|-4-0|-4-1|-4-5|-4-202|-4@", NULL, LLMW_CAN_EFFORT},
    {"gemini", "gemini-2.", NULL, LLMW_CAN_EFFORT},
    /* An id has its vendor before a dot. The fields for thinking are Claude's own, and a result's
     * status and cache points are for Claude and Nova: @aws-sdk/client-bedrock-runtime. */
    {"bedrock", ".", "claude", LLMW_CAN_BUDGET | LLMW_CAN_EFFORT_NONE},
    {"bedrock", ".", "claude|nova", LLMW_CAN_FLAG_ERRORS | LLMW_CAN_MARK_CACHE},
};

uint32_t llmw_model_lacks(llmw_string dialect, llmw_string model) {
  uint32_t lacks = 0;
  for (size_t i = 0; i < LLMW_COUNT(models); i++) {
    if (llmw_text_is(dialect, models[i].dialects) && llmw_text_contains(model, models[i].names) &&
        !(models[i].unless && llmw_text_contains(model, models[i].unless)))
      lacks |= models[i].lacks;
  }
  return lacks;
}
