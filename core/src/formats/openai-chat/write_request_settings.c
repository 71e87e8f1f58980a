/* The members that each server of Chat Completions spells in its own way. request/providers.c gives
 * the sources. */
#include "request/writing.h"

static void write_usage_option(llmw_buffer *out, const llmw_sent_parameters *sent) {
  if (!sent->stream) return;
  llmw_write_open(out, "stream_options", '{');
  llmw_write_bool(out, "include_usage", true);
  llmw_write_close(out, '}');
}

/* As most servers but OpenAI's have them. */
static void write_usual_numbers(llmw_buffer *out, const llmw_sent_parameters *sent) {
  llmw_write_count(out, "max_tokens", sent->limit);
  llmw_write_source(out, "top_k", sent->numbers[LLMW_TOP_K]);
  llmw_write_source(out, "seed", sent->numbers[LLMW_SEED]);
}

void llmw_write_openai_settings(llmw_buffer *out, const llmw_sent_parameters *sent) {
  llmw_write_count(out, "max_completion_tokens", sent->limit);
  llmw_write_source(out, "seed", sent->numbers[LLMW_SEED]);
  llmw_write_word(out, "reasoning_effort", llmw_effort_or_none(sent));
  write_usage_option(out, sent);
}

void llmw_write_mistral_settings(llmw_buffer *out, const llmw_sent_parameters *sent) {
  llmw_write_count(out, "max_tokens", sent->limit);
  llmw_write_source(out, "random_seed", sent->numbers[LLMW_SEED]);
  llmw_write_word(out, "reasoning_effort", llmw_effort_or_none(sent));
}

void llmw_write_deepseek_settings(llmw_buffer *out, const llmw_sent_parameters *sent) {
  write_usual_numbers(out, sent);
  if (sent->thinking) {
    llmw_write_open(out, "thinking", '{');
    llmw_write_word(out, "type", sent->thinking == LLMW_THINKING_OFF ? "disabled" : "enabled");
    llmw_write_close(out, '}');
  }
  llmw_write_word(out, "reasoning_effort", sent->effort);
  write_usage_option(out, sent);
}

void llmw_write_openrouter_settings(llmw_buffer *out, const llmw_sent_parameters *sent) {
  write_usual_numbers(out, sent);
  size_t reasoning = llmw_open_group(out, "reasoning");
  llmw_write_count(out, "max_tokens", sent->budget);
  if (sent->budget < 0) llmw_write_word(out, "effort", llmw_effort_or_none(sent));
  llmw_close_group(out, reasoning);
  write_usage_option(out, sent);
}

void llmw_write_ollama_chat_settings(llmw_buffer *out, const llmw_sent_parameters *sent) {
  write_usual_numbers(out, sent);
  llmw_write_word(out, "reasoning_effort", llmw_effort_or_none(sent));
  write_usage_option(out, sent);
}

void llmw_write_llama_cpp_settings(llmw_buffer *out, const llmw_sent_parameters *sent) {
  write_usual_numbers(out, sent);
  if (sent->thinking) {
    llmw_write_open(out, "chat_template_kwargs", '{');
    llmw_write_bool(out, "enable_thinking", sent->thinking != LLMW_THINKING_OFF);
    llmw_write_word(out, "reasoning_effort", sent->effort);
    llmw_write_close(out, '}');
  }
  llmw_write_count(out, "thinking_budget_tokens", sent->budget);
  write_usage_option(out, sent);
}

void llmw_write_vllm_settings(llmw_buffer *out, const llmw_sent_parameters *sent) {
  write_usual_numbers(out, sent);
  llmw_write_word(out, "reasoning_effort", llmw_effort_or_none(sent));
  llmw_write_count(out, "thinking_token_budget", sent->budget);
  write_usage_option(out, sent);
}
