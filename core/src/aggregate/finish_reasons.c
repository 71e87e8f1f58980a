/* What providers mean by their finish reasons. A relay brings its own ending. */
#include "aggregate/internal.h"
#include "json/write.h"

/* No two providers use one word differently, and compatible servers pass each other's through. */
static const llmw_finish_rule finish_rules[] = {
    {"|stop|end_turn|stop_sequence|complete|completed|eos|eos_token|end|tool_call|tool_calls|"
     "tool_use|function_call|requires_action",
     "STOP", LLMW_FINISH_STOP, 0},
    {"length|max_tokens|max_output_tokens|model_length|error_limit|model_context_window_exceeded|"
     "incomplete|maxtokens|finishreason.max_tokens|finish_reason_max_tokens",
     "MAX_TOKENS", LLMW_FINISH_LENGTH, 0},
    {"recitation|image_recitation", "RECITATION", LLMW_FINISH_CONTENT_FILTER, LLMW_VOIDS_CALLS},
    {"content_filter*|refusal|safety|blocklist|prohibited_*|spii|image_safety|image_prohibited*|"
     "model_armor|escalation|jailbreak|guardrail_intervened|sensitive|error_toxic|input_*|"
     "generated_*|output_image_*|unsafe_*",
     "SAFETY", LLMW_FINISH_CONTENT_FILTER, LLMW_VOIDS_CALLS},
    {"pause_turn|continuation|requires_continuation|compaction|server_timeout|queued|in_progress",
     "OTHER", LLMW_FINISH_OTHER, LLMW_NEEDS_CONTINUATION},
    {"schema_enforcement_failed|malformed_tool_use|malformed_model_output", "OTHER",
     LLMW_FINISH_OTHER, LLMW_VOIDS_CALLS},
    {"*", "OTHER", LLMW_FINISH_OTHER, 0},
};

/* A reason that no other rule names, and that holds one of these, says that the server gave up. */
static const char failure_words[] =
    "error|fail|abort|timeout|timed|exception|disconnect|overload|insufficient";

const llmw_finish_rule *llmw_finish_rule_of(llmw_candidate *candidate) {
  llmw_string word = llmw_buffer_text(&candidate->finish_reason);
  if (candidate->is_prompt_blocked) word = LLMW_LITERAL("safety");
  const llmw_finish_rule *rule = finish_rules;
  while (!llmw_text_is_like(word, rule->words)) rule++;
  return rule;
}

void llmw_fail_by_finish_reason(llmw_candidate *candidate) {
  llmw_failure *failure = &llmw_edit(candidate->response)->failure;
  llmw_string word = llmw_buffer_text(&candidate->finish_reason);
  if (*llmw_finish_rule_of(candidate)->words != '*' || !llmw_text_contains(word, failure_words))
    return;
  llmw_error_kind kind = llmw_text_contains(word, "time") ? LLMW_ERROR_TIMEOUT : LLMW_ERROR_SERVER;
  if (llmw_text_contains(word, "insufficient|overload")) kind = LLMW_ERROR_OVERLOADED;
  if (!llmw_failure_set(failure, kind, "The provider gave up on the answer, with finish reason "))
    return;
  llmw_write_string(&failure->message, NULL, word);
  llmw_buffer_add_char(&failure->message, '.');
  llmw_buffer_set(&failure->provider_code, word);
}
