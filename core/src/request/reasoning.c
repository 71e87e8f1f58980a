/* Gives `reasoning` to each API as what it has: an effort, a token budget or a switch. Thinking
 * counts as output, so the limit on that is set here too. */
#include "request/encoder.h"

enum {
  LEAST_ANSWER_TOKENS = 256,
  LEAST_THINKING_TOKENS = 128, /* For a model that always thinks. */
  LOW_BUDGET = 2048,
  MEDIUM_BUDGET = 8192,
  HIGH_BUDGET = 16384
};

static bool has_effort(const llmw_encoder *encoder, int effort) {
  return llmw_can(encoder, (uint32_t)LLMW_CAN_EFFORT_NONE << (effort - LLMW_EFFORT_NONE));
}

/* An effort that an API lacks becomes the next towards high. */
static const char *nearest_effort(llmw_encoder *encoder, llmw_effort asked) {
  int effort = (int)asked;
  while (effort != LLMW_EFFORT_HIGH && !has_effort(encoder, effort))
    effort += effort < LLMW_EFFORT_HIGH ? 1 : -1;
  if (effort != (int)asked)
    llmw_warn_about(encoder, "The effort became %, the nearest that @ has.",
                    llmw_text_of(llmw_effort_names[effort]));
  return llmw_effort_names[effort];
}

static int64_t budget_for(llmw_effort effort) {
  if (effort == LLMW_EFFORT_NONE) return LEAST_THINKING_TOKENS;
  if (effort <= LLMW_EFFORT_LOW) return LOW_BUDGET;
  return effort == LLMW_EFFORT_MEDIUM ? MEDIUM_BUDGET : HIGH_BUDGET;
}

static llmw_effort effort_for(int64_t budget) {
  if (budget <= LOW_BUDGET) return LLMW_EFFORT_LOW;
  return budget <= MEDIUM_BUDGET ? LLMW_EFFORT_MEDIUM : LLMW_EFFORT_HIGH;
}

/* The lower of the sender's ceiling and the model's own; -1 for neither. */
static int64_t ceiling_of(const llmw_encoder *encoder) {
  int64_t ceiling = encoder->to.ceiling;
  int64_t own = encoder->most_output;
  return ceiling < 0 || (own >= 0 && own < ceiling) ? own : ceiling;
}

int64_t llmw_fit_limit(const llmw_encoder *encoder, int64_t limit) {
  int64_t ceiling = ceiling_of(encoder);
  return ceiling >= 0 && limit > ceiling ? ceiling : limit;
}

static void set_limit(llmw_encoder *encoder) {
  encoder->sent.limit = llmw_fit_limit(encoder, encoder->chat->max_output_tokens);
  if (encoder->sent.limit == encoder->chat->max_output_tokens) return;
  llmw_warn_about(encoder, "maxOutputTokens was lowered to the model's limit of ^.",
                  llmw_keep_number(encoder, encoder->sent.limit));
}

/* Returns the budget that leaves room for an answer, or 0 if the API takes none so small. */
static int64_t fit_budget(llmw_encoder *encoder, int64_t budget) {
  int64_t least = encoder->dialect->least_budget;
  int64_t ceiling = ceiling_of(encoder);
  if (budget < least) {
    budget = least;
    llmw_warn(encoder, "budgetTokens was raised to the least that @ takes.");
  }
  if (ceiling < 0 || budget + LEAST_ANSWER_TOKENS <= ceiling) return budget;
  budget = ceiling / 2 < least ? least : ceiling / 2;
  if (budget + LEAST_ANSWER_TOKENS > ceiling && least) budget = 0;
  llmw_warn_about(encoder, "The thinking budget shrank to ^, to fit the model's limit.",
                  llmw_keep_number(encoder, budget));
  return budget;
}

static void set_budget(llmw_encoder *encoder, int64_t budget) {
  llmw_sent_parameters *sent = &encoder->sent;
  budget = fit_budget(encoder, budget);
  sent->thinking = budget ? LLMW_THINKING_BUDGET : LLMW_THINKING_UNSET;
  if (!budget) return;
  sent->budget = budget;
  int64_t given = sent->limit;
  /* A client of this API may give the answer as little room as it likes. */
  int64_t least_answer = encoder->is_passed_on ? 1 : LEAST_ANSWER_TOKENS;
  if (given < 0 ? !encoder->dialect->least_budget : given >= budget + least_answer) return;
  sent->limit = llmw_fit_limit(encoder, budget + (given < 0 ? LLMW_DEFAULT_ANSWER_TOKENS : given));
  if (given >= 0 && sent->limit > given)
    llmw_warn_about(encoder, "maxOutputTokens was raised by the thinking budget, to ^.",
                    llmw_keep_number(encoder, sent->limit));
}

static void set_effort(llmw_encoder *encoder, llmw_effort effort) {
  llmw_sent_parameters *sent = &encoder->sent;
  bool has_budget = sent->thinking == LLMW_THINKING_BUDGET;
  if (effort == LLMW_EFFORT_NONE && llmw_can(encoder, LLMW_CAN_EFFORT_NONE)) {
    sent->thinking = LLMW_THINKING_OFF;
  } else if (llmw_can(encoder, LLMW_CAN_EFFORT) &&
             (!has_budget || llmw_can(encoder, LLMW_CAN_EFFORT_WITH_BUDGET))) {
    sent->effort = nearest_effort(encoder, effort);
  } else if (has_budget) {
    llmw_warn(encoder, "\"effort\" was left out: @ takes only the budget.");
  } else if (llmw_can(encoder, LLMW_CAN_BUDGET) &&
             (effort != LLMW_EFFORT_NONE || llmw_has_rule(encoder, LLMW_RULE_THINKS_BY_DEFAULT))) {
    if (effort == LLMW_EFFORT_NONE)
      llmw_warn(encoder, "The model always thinks, so it got the least budget.");
    set_budget(encoder, budget_for(effort));
  } else {
    llmw_warn_lacking(encoder, "effort", LLMW_CAN_EFFORT);
  }
}

/* Only OpenAI's own servers refuse the two together: others pass such a request to Responses. */
static bool must_not_think(llmw_encoder *encoder) {
  if (!encoder->chat->tools || !llmw_has_rule(encoder, LLMW_RULE_NO_TOOLS_IN_THINKING) ||
      encoder->endpoint.write_settings || encoder->is_passed_on)
    return false;
  if (llmw_can(encoder, LLMW_CAN_EFFORT_NONE)) return true;
  llmw_warn(encoder, "OpenAI refuses tools for this model in @; use openai-responses.");
  return false;
}

void llmw_set_reasoning(llmw_encoder *encoder) {
  const llmw_chat *chat = encoder->chat;
  int64_t budget = chat->budget_tokens;
  llmw_effort effort = !budget && !chat->effort ? LLMW_EFFORT_NONE : chat->effort;
  if (must_not_think(encoder)) {
    if (effort > LLMW_EFFORT_NONE || budget > 0)
      llmw_warn(
          encoder,
          "Thinking was turned off: the model refuses it beside tools in @; use openai-responses.");
    effort = LLMW_EFFORT_NONE;
    budget = 0;
  }
  bool is_off = effort == LLMW_EFFORT_NONE;
  encoder->sent.budget = -1;
  set_limit(encoder);
  if (!is_off && (effort || budget > 0)) encoder->sent.thinking = LLMW_THINKING_ADAPTIVE;
  if (budget > 0 && !is_off && llmw_can(encoder, LLMW_CAN_BUDGET)) {
    set_budget(encoder, budget);
  } else if (budget > 0 && !effort && llmw_has_rule(encoder, LLMW_RULE_EFFORT_FOR_BUDGET)) {
    effort = effort_for(budget);
    llmw_warn_about(encoder, "budgetTokens became the effort %: the model takes no budget.",
                    llmw_text_of(llmw_effort_names[effort]));
  } else if (budget > 0) {
    llmw_warn_lacking(encoder, "budgetTokens", LLMW_CAN_BUDGET);
  }
  if (effort) set_effort(encoder, effort);
}
