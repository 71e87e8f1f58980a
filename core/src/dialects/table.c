#include "dialects/dialect.h"

static const llmw_dialect_module *const modules[] = {
    [LLMW_DIALECT_OPENAI_CHAT] = &llmw_openai_chat,
    [LLMW_DIALECT_OPENAI_RESPONSES] = &llmw_openai_responses,
    [LLMW_DIALECT_OPENAI_REALTIME] = &llmw_openai_realtime,
    [LLMW_DIALECT_ANTHROPIC] = &llmw_anthropic,
    [LLMW_DIALECT_GEMINI] = &llmw_gemini,
    [LLMW_DIALECT_GEMINI_LIVE] = &llmw_gemini_live,
    [LLMW_DIALECT_BEDROCK] = &llmw_bedrock,
    [LLMW_DIALECT_OLLAMA] = &llmw_ollama,
    [LLMW_DIALECT_COHERE] = &llmw_cohere,
    [LLMW_DIALECT_LLMWEAVE] = &llmw_relay,
};

const llmw_dialect_module *llmw_module_of(llmw_dialect dialect) { return modules[dialect]; }

llmw_match llmw_detect(const llmw_event *event, llmw_dialect *dialect) {
  /* The relay is asked first, because its members borrow their names from the others. */
  *dialect = LLMW_DIALECT_LLMWEAVE;
  llmw_match best = llmw_relay.recognise(event);
  for (size_t i = 1; i < LLMW_COUNT(modules) && best != LLMW_MATCH_CERTAIN; i++) {
    llmw_match match = modules[i]->recognise(event);
    if (match > best) best = match;
    *dialect = (llmw_dialect)i;
  }
  return best;
}
