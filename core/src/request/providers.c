/* The option `provider`, a row for each. A server is never guessed from a model's name. */
#include "request/encoder.h"

#define CHAT "openai-chat"
#define RESPONSES "openai-responses"
#define GROQ "https://api.groq.com/openai/v1"
#define OLLAMA "http://127.0.0.1:11434"
#define LLAMA_CPP "http://127.0.0.1:8080"
#define VLLM "http://127.0.0.1:8000"

enum {
  OPENAI_TOOLS = LLMW_CAN_CUSTOM_TOOLS | LLMW_CAN_NAMESPACES
};

typedef struct provider {
  const char *name;
  llmw_endpoint endpoints[4];
} provider;

static const provider providers[] = {
    /* https://learn.microsoft.com/de-de/azure/foundry/openai/api-version-lifecycle
     * It hosts DeepSeek too: https://github.com/esengine/DeepSeek-Reasonix/issues/1299 */
    {"azure",
     {{CHAT, .rules = LLMW_RULE_MANY_VENDORS, .thinking_keys = "reasoning*|<*",
       .path = "/openai/v1/chat/completions", .key_header = "api-key: "},
      {RESPONSES, .path = "/openai/v1/responses", .key_header = "api-key: "}}},

    /* The requests of @google/genai and @anthropic-ai/vertex-sdk.
     * Ids: https://github.com/pydantic/pydantic-ai/issues/5081 */
    {"vertex",
     {{"gemini", .rules = LLMW_RULE_NO_IDS, .path = "/publishers/google/models/*:generateContent",
       .stream_path = "/publishers/google/models/*:streamGenerateContent?alt=sse",
       .key_header = LLMW_BEARER},
      {"gemini-interactions", .path = "/interactions", .key_header = LLMW_BEARER},
      {"anthropic", .lacks = LLMW_CAN_LATE_SYSTEM,
       .write_settings = llmw_write_vertex_claude_settings, .key_header = LLMW_BEARER,
       .path = "/publishers/anthropic/models/*:rawPredict",
       .stream_path = "/publishers/anthropic/models/*:streamRawPredict"}}},

    /* It refuses any member that it does not know.
     * Thinking: https://docs.mistral.ai/capabilities/reasoning/
     * The limit: https://github.com/editor-code-assistant/eca/issues/231
     * The order: https://github.com/datapizza-labs/datapizza-ai/issues/98 */
    {"mistral",
     {{CHAT, "https://api.mistral.ai/v1",
       .lacks = OPENAI_TOOLS | (LLMW_CAN_EFFORT_LEVEL & ~LLMW_CAN_EFFORT_HIGH),
       .rules = LLMW_RULE_PLAIN_IDS | LLMW_RULE_MERGE_TURNS | LLMW_RULE_ANSWER_AFTER_RESULTS |
                LLMW_RULE_FLAG_PREFIX | LLMW_RULE_FLAT_FILES,
       .write_settings = llmw_write_mistral_settings, .thinking_keys = "content"}}},

    /* https://api-docs.deepseek.com/guides/thinking_mode
     * No schema: https://github.com/llm-exe/llm-exe/issues/662 */
    {"deepseek",
     {{CHAT, "https://api.deepseek.com", .lacks = OPENAI_TOOLS | LLMW_CAN_SCHEMA | LLMW_CAN_SEED,
       .rules = LLMW_RULE_ALWAYS_REASONING, .write_settings = llmw_write_deepseek_settings,
       .thinking_keys = "reasoning_content|<*"},
      {RESPONSES, "https://api.deepseek.com", .lacks = OPENAI_TOOLS},
      {"anthropic", "https://api.deepseek.com/anthropic"}}},

    /* groq-python's ChatCompletionAssistantMessageParam.
     * https://github.com/janhq/jan/issues/8136 */
    {"groq",
     {{CHAT, GROQ, .lacks = OPENAI_TOOLS, .thinking_keys = "reasoning|<*"},
      {RESPONSES, GROQ, .lacks = OPENAI_TOOLS}}},

    /* https://openrouter.ai/docs/use-cases/reasoning-tokens
     * https://openrouter.ai/docs/client-sdks/typescript/models/anthropiccachecontroldirective
     * top_k: https://reference.langchain.com/javascript/langchain-openrouter/ChatOpenRouterInput */
    {"openrouter",
     {{CHAT, "https://openrouter.ai/api/v1", .lacks = OPENAI_TOOLS,
       .adds = LLMW_CAN_TOP_K | LLMW_CAN_BUDGET | LLMW_CAN_MARK_CACHE,
       .rules = LLMW_RULE_MANY_VENDORS, .write_settings = llmw_write_openrouter_settings,
       .thinking_keys = "reasoning*|<*"},
      {RESPONSES, "https://openrouter.ai/api/v1", .lacks = OPENAI_TOOLS},
      {"anthropic", "https://openrouter.ai/api", .lacks = LLMW_CAN_LATE_SYSTEM,
       .key_header = LLMW_BEARER}}},

    /* Observed on Ollama 0.24, which tests/servers runs. */
    {"ollama",
     {{CHAT, OLLAMA "/v1",
       .lacks = OPENAI_TOOLS | LLMW_CAN_SERIAL_CALLS | LLMW_CAN_CHOOSE | LLMW_CAN_STRICT_TOOL |
                LLMW_CAN_EFFORT_MINIMAL | LLMW_CAN_EFFORT_XHIGH,
       .write_settings = llmw_write_ollama_chat_settings, .thinking_keys = "reasoning|<*"},
      {RESPONSES, OLLAMA "/v1",
       .lacks = OPENAI_TOOLS | LLMW_CAN_SERIAL_CALLS | LLMW_CAN_CHOOSE | LLMW_CAN_STRICT_TOOL |
                LLMW_CAN_EFFORT_MINIMAL | LLMW_CAN_EFFORT_XHIGH | LLMW_CAN_JSON_MODE},
      {"anthropic", OLLAMA,
       .lacks = LLMW_CAN_SERIAL_CALLS | LLMW_CAN_CHOOSE | LLMW_CAN_STRICT_TOOL | LLMW_CAN_SCHEMA,
       .adds = LLMW_CAN_UNSIGNED_THINKING},
      {"ollama", OLLAMA}}},

    /* Observed on build 9222, which tests/servers runs. The order of turns is for the templates
     * of models: https://github.com/charmbracelet/crush/issues/279 */
    {"llama.cpp",
     {{CHAT, LLAMA_CPP "/v1", .lacks = OPENAI_TOOLS | LLMW_CAN_CHOOSE_NAME,
       .adds = LLMW_CAN_TOP_K | LLMW_CAN_BUDGET | LLMW_CAN_EFFORT_WITH_BUDGET,
       .rules = LLMW_RULE_MERGE_TURNS, .write_settings = llmw_write_llama_cpp_settings,
       .thinking_keys = "reasoning_content|<*"},
      {RESPONSES, LLAMA_CPP "/v1",
       .lacks = OPENAI_TOOLS | LLMW_CAN_CHOOSE_NAME | LLMW_CAN_JSON | LLMW_CAN_ANY_EFFORT,
       .rules = LLMW_RULE_MERGE_TURNS | LLMW_RULE_PLAIN_REASONING},
      {"anthropic", LLAMA_CPP,
       .lacks = LLMW_CAN_CHOOSE_NAME | LLMW_CAN_CHOOSE_NONE | LLMW_CAN_SCHEMA | LLMW_CAN_ANY_EFFORT,
       .adds = LLMW_CAN_UNSIGNED_THINKING}}},

    /* https://docs.vllm.ai/en/v0.8.3/features/reasoning_outputs.html
     * The budget: https://github.com/skye-harris/hass_local_openai_llm/pull/97
     * top_k: https://docs.vllm.ai/en/latest/serving/openai_compatible_server.html */
    {"vllm",
     {{CHAT, VLLM "/v1", .lacks = OPENAI_TOOLS,
       .adds = LLMW_CAN_TOP_K | LLMW_CAN_BUDGET | LLMW_CAN_EFFORT_WITH_BUDGET,
       .rules = LLMW_RULE_MERGE_TURNS, .write_settings = llmw_write_vllm_settings,
       .thinking_keys = "reasoning|reasoning_content|<*"},
      {RESPONSES, VLLM "/v1", .lacks = OPENAI_TOOLS, .rules = LLMW_RULE_PLAIN_REASONING},
      {"anthropic", VLLM, .adds = LLMW_CAN_UNSIGNED_THINKING, .key_header = LLMW_BEARER}}},
};

static void find_endpoint(llmw_encoder *encoder, llmw_string name) {
  for (size_t row = 0; row < LLMW_COUNT(providers); row++) {
    for (size_t i = 0; i < LLMW_COUNT(providers->endpoints); i++) {
      const llmw_endpoint *endpoint = &providers[row].endpoints[i];
      if (endpoint->dialects && llmw_text_is(encoder->server, endpoint->dialects) &&
          llmw_text_is(name, providers[row].name)) {
        encoder->endpoint = *endpoint;
        encoder->server = name;
        return;
      }
    }
  }
  llmw_warn_about(encoder, "The provider % was left out: it is unknown for @.", name);
}

void llmw_select_provider(llmw_encoder *encoder) {
  const llmw_endpoint *endpoint = &encoder->endpoint;
  encoder->server = llmw_text_of(llmw_dialect_name(encoder->to.dialect));
  if (encoder->to.provider.len) find_endpoint(encoder, encoder->to.provider);
  encoder->is_passed_on = !endpoint->dialects && llmw_sends_native(encoder, encoder->chat->native);
  encoder->capabilities = (encoder->dialect->capabilities | endpoint->adds) & ~endpoint->lacks;
  if (encoder->is_passed_on) encoder->capabilities |= encoder->dialect->rare_capabilities;
  encoder->rules = encoder->dialect->rules | endpoint->rules;
}
