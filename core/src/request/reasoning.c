/* Gives `reasoning` to each API as what it has: an effort, a token budget or a switch. */
#include "request/encoder.h"

/* An effort that an API lacks becomes the next towards the middle. */
static const struct {
  const char *effort;
  uint32_t capability;
  const char *nearest;
} fallbacks[] = {
    {"none", LLMW_CAN_EFFORT_NONE, "minimal"},
    {"minimal", LLMW_CAN_EFFORT_MINIMAL, "low"},
    {"max", LLMW_CAN_EFFORT_MAX, "xhigh"},
    {"xhigh", LLMW_CAN_EFFORT_XHIGH, "high"},
};

enum {
  LEAST_ANSWER_TOKENS = 256,
  LOW_BUDGET = 2048,
  MEDIUM_BUDGET = 8192,
  HIGH_BUDGET = 16384
};

static llmw_string nearest_effort(llmw_encoder *encoder, llmw_string asked) {
  llmw_string effort = asked;
  for (size_t i = 0; i < LLMW_COUNT(fallbacks); i++) {
    if (llmw_text_is(effort, fallbacks[i].effort) && !llmw_can(encoder, fallbacks[i].capability))
      effort = llmw_text_of(fallbacks[i].nearest);
  }
  if (effort.data != asked.data)
    llmw_warn_about(encoder, "The effort became %, the nearest that @ has.", effort);
  return effort;
}

static int64_t budget_for(llmw_string effort) {
  if (llmw_text_is(effort, "minimal|low")) return LOW_BUDGET;
  return llmw_text_is(effort, "medium") ? MEDIUM_BUDGET : HIGH_BUDGET;
}

/* Thinking counts as output, so the limit must leave room for an answer. */
static void set_budget(llmw_encoder *encoder, llmw_values *body, int64_t budget) {
  int64_t least = encoder->dialect->least_budget;
  if (budget < least) {
    budget = least;
    llmw_warn(encoder, "budgetTokens was raised to the least that @ takes.");
  }
  if (least && (llmw_text_is(body->choice, "REQUIRED") ||
                llmw_json_get(encoder->request, "temperature|topK"))) {
    llmw_warn(encoder, "With a thinking budget, @ may refuse a forced tool, temperature or topK.");
  }
  body->thinking = LLMW_LITERAL("enabled");
  body->budget = llmw_keep_number(encoder, budget);
  int64_t limit = llmw_json_count(encoder->request, "maxOutputTokens");
  if (limit < 0 && least)
    body->limit = llmw_keep_number(encoder, budget + LLMW_DEFAULT_ANSWER_TOKENS);
  if (limit < 0 || limit >= budget + LEAST_ANSWER_TOKENS) return;
  body->limit = llmw_keep_number(encoder, budget + limit);
  llmw_warn_about(encoder, "maxOutputTokens was raised by the thinking budget, to ^.", body->limit);
}

void llmw_set_reasoning(llmw_encoder *encoder, llmw_values *body) {
  llmw_string effort = llmw_json_text_at(encoder->request, "reasoning.effort");
  int64_t budget = llmw_json_count(encoder->request, "reasoning.budgetTokens");
  if (budget == 0 && !effort.len) effort = LLMW_LITERAL("none");
  bool is_off = llmw_text_is(effort, "none");
  bool takes_budget = !is_off && llmw_can(encoder, LLMW_CAN_BUDGET);
  if (!is_off && (effort.len || budget > 0)) body->thinking = LLMW_LITERAL("adaptive");
  if (budget > 0 && takes_budget) {
    set_budget(encoder, body, budget);
  } else if (budget > 0) {
    llmw_warn_unsupported(encoder, "budgetTokens");
  }
  if (!effort.len) return;
  if (is_off && llmw_can(encoder, LLMW_CAN_EFFORT_NONE)) {
    body->thinking = LLMW_LITERAL("disabled");
  } else if (llmw_can(encoder, LLMW_CAN_EFFORT) &&
             (!body->budget.len || llmw_can(encoder, LLMW_CAN_EFFORT_WITH_BUDGET))) {
    body->effort = nearest_effort(encoder, effort);
  } else if (body->budget.len) {
    llmw_warn(encoder, "\"effort\" was left out: @ takes only the budget.");
  } else if (takes_budget) {
    set_budget(encoder, body, budget_for(effort));
  } else {
    llmw_warn_unsupported(encoder, "effort");
  }
}
