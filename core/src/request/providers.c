/* The option `provider`, a row for each. A server is never guessed from a model's name. */
#include "request/template.h"

#define MAX_TOKENS "('max_tokens':$limit)"
#define TOP_K "('top_k':$topK)"
#define CHAT "openai-chat"
#define RESPONSES "openai-responses"

const llmw_provider llmw_providers[] = {
    /* https://learn.microsoft.com/de-de/azure/foundry/openai/api-version-lifecycle
     * It hosts DeepSeek too: https://github.com/esengine/DeepSeek-Reasonix/issues/1299 */
    {"azure",
     {{CHAT, .rules = LLMW_RULE_MANY_VENDORS, .thinking_keys = "reasoning*|<*",
       .path = "/openai/v1/chat/completions"},
      {RESPONSES, .path = "/openai/v1/responses"}}},

    /* The requests of @google/genai and @anthropic-ai/vertex-sdk.
     * Ids: https://github.com/pydantic/pydantic-ai/issues/5081 */
    {"vertex",
     {{"gemini", .rules = LLMW_RULE_NO_IDS, .path = "/publishers/google/models/*:generateContent",
       .stream_path = "/publishers/google/models/*:streamGenerateContent?alt=sse"},
      {"gemini-interactions", .path = "/interactions"},
      {"anthropic", .settings = "'anthropic_version':'vertex-2023-10-16'",
       .path = "/publishers/anthropic/models/*:rawPredict",
       .stream_path = "/publishers/anthropic/models/*:streamRawPredict"}}},

    /* It refuses any member that it does not know.
     * Thinking: https://docs.mistral.ai/capabilities/reasoning/
     * The limit: https://github.com/editor-code-assistant/eca/issues/231
     * The order: https://github.com/datapizza-labs/datapizza-ai/issues/98 */
    {"mistral",
     {{CHAT,
       .rules = LLMW_RULE_PLAIN_IDS | LLMW_RULE_MERGE_TURNS | LLMW_RULE_ANSWER_AFTER_RESULTS |
                LLMW_RULE_FLAG_PREFIX,
       .settings = MAX_TOKENS LLMW_CHAT_EFFORT, .thinking_keys = "content"}}},

    /* https://api-docs.deepseek.com/guides/thinking_mode
     * No schema: https://github.com/llm-exe/llm-exe/issues/662 */
    {"deepseek",
     {{CHAT, .lacks = LLMW_CAN_SCHEMA, .rules = LLMW_RULE_ALWAYS_REASONING,
       .settings = MAX_TOKENS "('thinking':{'type':" LLMW_THINKING_SWITCH "})"
                              "('reasoning_effort':'$effort')" LLMW_CHAT_USAGE,
       .thinking_keys = "reasoning_content|<*"},
      {RESPONSES "|anthropic"}}},

    /* groq-python's ChatCompletionAssistantMessageParam.
     * https://github.com/janhq/jan/issues/8136 */
    {"groq", {{CHAT, .thinking_keys = "reasoning|<*"}, {RESPONSES}}},

    /* https://openrouter.ai/docs/use-cases/reasoning-tokens
     * https://openrouter.ai/docs/client-sdks/typescript/models/anthropiccachecontroldirective
     * top_k: https://reference.langchain.com/javascript/langchain-openrouter/ChatOpenRouterInput */
    {"openrouter",
     {{CHAT, .adds = LLMW_CAN_TOP_K | LLMW_CAN_BUDGET | LLMW_CAN_MARK_CACHE,
       .rules = LLMW_RULE_MANY_VENDORS,
       .settings = MAX_TOKENS TOP_K
       "('reasoning':{('max_tokens':$budget|'effort':" LLMW_EFFORT_OR_NONE ")})" LLMW_CHAT_USAGE,
       .thinking_keys = "reasoning*|<*"},
      {RESPONSES "|anthropic"}}},

    /* Observed on Ollama 0.24, which tests/servers runs. */
    {"ollama",
     {{CHAT,
       .lacks =
           LLMW_CAN_CHOOSE | LLMW_CAN_STRICT_TOOL | LLMW_CAN_EFFORT_MINIMAL | LLMW_CAN_EFFORT_XHIGH,
       .settings = MAX_TOKENS LLMW_CHAT_EFFORT LLMW_CHAT_USAGE, .thinking_keys = "reasoning|<*"},
      {RESPONSES, .lacks = LLMW_CAN_CHOOSE | LLMW_CAN_STRICT_TOOL | LLMW_CAN_EFFORT_MINIMAL |
                           LLMW_CAN_EFFORT_XHIGH | LLMW_CAN_JSON_MODE},
      {"anthropic", .lacks = LLMW_CAN_CHOOSE | LLMW_CAN_STRICT_TOOL | LLMW_CAN_SCHEMA,
       .adds = LLMW_CAN_UNSIGNED_THINKING},
      {"ollama"}}},

    /* Observed on build 9222, which tests/servers runs. The order of turns is for the templates
     * of models: https://github.com/charmbracelet/crush/issues/279 */
    {"llama.cpp",
     {{CHAT, .lacks = LLMW_CAN_CHOOSE_NAME,
       .adds = LLMW_CAN_TOP_K | LLMW_CAN_BUDGET | LLMW_CAN_EFFORT_WITH_BUDGET,
       .rules = LLMW_RULE_MERGE_TURNS,
       .settings = MAX_TOKENS TOP_K
       "('chat_template_kwargs':{'enable_thinking':"
       "(#thinking=disabled false|#thinking true)!('reasoning_effort':'$effort')})"
       "('thinking_budget_tokens':$budget)" LLMW_CHAT_USAGE,
       .thinking_keys = "reasoning_content|<*"},
      {RESPONSES, .lacks = LLMW_CAN_CHOOSE_NAME | LLMW_CAN_JSON | LLMW_CAN_ANY_EFFORT,
       .rules = LLMW_RULE_MERGE_TURNS},
      {"anthropic",
       .lacks = LLMW_CAN_CHOOSE_NAME | LLMW_CAN_CHOOSE_NONE | LLMW_CAN_SCHEMA | LLMW_CAN_ANY_EFFORT,
       .adds = LLMW_CAN_UNSIGNED_THINKING}}},

    /* https://docs.vllm.ai/en/v0.8.3/features/reasoning_outputs.html
     * The budget: https://github.com/skye-harris/hass_local_openai_llm/pull/97
     * top_k: https://docs.vllm.ai/en/latest/serving/openai_compatible_server.html */
    {"vllm",
     {{CHAT, .adds = LLMW_CAN_TOP_K | LLMW_CAN_BUDGET | LLMW_CAN_EFFORT_WITH_BUDGET,
       .rules = LLMW_RULE_MERGE_TURNS,
       .settings =
           MAX_TOKENS TOP_K LLMW_CHAT_EFFORT "('thinking_token_budget':$budget)" LLMW_CHAT_USAGE,
       .thinking_keys = "reasoning|reasoning_content|<*"},
      {RESPONSES "|anthropic", .adds = LLMW_CAN_UNSIGNED_THINKING}}},
    {NULL},
};

static void find_endpoint(llmw_encoder *encoder, llmw_json *name) {
  for (const llmw_provider *provider = llmw_providers; provider->name; provider++) {
    for (size_t i = 0; i < LLMW_COUNT(provider->endpoints); i++) {
      const llmw_endpoint *endpoint = &provider->endpoints[i];
      if (endpoint->dialects && llmw_text_is(encoder->server, endpoint->dialects) &&
          llmw_json_is_word(name, provider->name)) {
        encoder->endpoint = *endpoint;
        return;
      }
    }
  }
  llmw_warn_about(encoder, "The provider % was left out: it is unknown for @.",
                  llmw_json_text(name));
}

void llmw_select_provider(llmw_encoder *encoder) {
  llmw_json *name = llmw_json_get(encoder->request, "provider");
  if (name) find_endpoint(encoder, name);
  uint32_t lacks = encoder->endpoint.lacks | llmw_model_lacks(encoder->server, encoder->model);
  encoder->capabilities = (encoder->dialect->capabilities | encoder->endpoint.adds) & ~lacks;
  if (encoder->endpoint.dialects) encoder->server = llmw_json_text(name);
}
