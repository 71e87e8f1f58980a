/* The formats in which a server answers, a row each. */
#include "relay/writer.h"

extern const llmw_response_format llmw_llmweave_response;
extern const llmw_response_format llmw_openai_chat_response;
extern const llmw_response_format llmw_ai_sdk_ui_response;
extern const llmw_response_format llmw_openai_responses_response;
extern const llmw_response_format llmw_anthropic_response;
extern const llmw_response_format llmw_gemini_response;
extern const llmw_response_format llmw_ag_ui_response;

typedef struct format_row {
  const char *name;
  const llmw_response_format *response;
  const char *path_endings[2]; /* Of the URLs at which its API answers. */
} format_row;

static const format_row rows[] = {
    [LLMW_RELAY_LLMWEAVE] = {"llmweave", &llmw_llmweave_response},

    [LLMW_RELAY_OPENAI_CHAT] = {"openai-chat", &llmw_openai_chat_response, {"/chat/completions"}},

    [LLMW_RELAY_AI_SDK_UI] = {"ai-sdk-ui", &llmw_ai_sdk_ui_response},

    [LLMW_RELAY_OPENAI_RESPONSES] = {"openai-responses",
                                     &llmw_openai_responses_response,
                                     {"/responses"}},

    [LLMW_RELAY_ANTHROPIC] = {"anthropic", &llmw_anthropic_response, {"/messages"}},

    [LLMW_RELAY_GEMINI] = {"gemini",
                           &llmw_gemini_response,
                           {":generateContent", ":streamGenerateContent"}},

    [LLMW_RELAY_AG_UI] = {"ag-ui", &llmw_ag_ui_response},
};

const llmw_response_format *llmw_response_format_of(llmw_relay_format format) {
  return (size_t)format < LLMW_COUNT(rows) ? rows[format].response : NULL;
}

const char *llmw_relay_format_name(llmw_relay_format format) {
  return (size_t)format < LLMW_COUNT(rows) ? rows[format].name : NULL;
}

static bool ends_with(llmw_string text, const char *terminated) {
  if (!terminated) return false;
  llmw_string end = llmw_text_of(terminated);
  return text.len >= end.len && llmw_text_equal(llmw_text_from(text, text.len - end.len), end);
}

bool llmw_relay_format_of_path(llmw_string path, llmw_relay_format *format) {
  size_t query = path.len ? llmw_text_find(path, LLMW_LITERAL("?")) : LLMW_NOT_FOUND;
  if (query != LLMW_NOT_FOUND) path.len = query;
  if (ends_with(path, "/")) path.len--;
  for (size_t i = 0; i < LLMW_COUNT(rows); i++) {
    if (!ends_with(path, rows[i].path_endings[0]) && !ends_with(path, rows[i].path_endings[1]))
      continue;
    *format = (llmw_relay_format)i;
    return true;
  }
  return false;
}
