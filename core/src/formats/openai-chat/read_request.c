/* A client's request to Chat Completions, with what compatible servers have added to it.
 * https://platform.openai.com/docs/api-reference/chat/create */
#include "formats/openai-chat/read_request.h"
#include "json/write.h"

static llmw_tool *add_tool(llmw_decoder *decoder, llmw_json *declared) {
  llmw_tool *tool = llmw_add_tool(decoder, declared, LLMW_NO_TEXT);
  tool->description = llmw_take_text(decoder, declared, "description");
  tool->schema = llmw_take_whole(decoder, declared, "parameters", LLMW_AN_OBJECT);
  tool->strict = llmw_take_switch(decoder, declared, "strict");
  return tool;
}

static void read_custom_format(llmw_decoder *decoder, llmw_tool *tool, llmw_json *declared) {
  llmw_json *format = llmw_take(decoder, declared, "format", LLMW_AN_OBJECT);
  llmw_take_word(decoder, format, "type", "text|grammar");
  llmw_json *grammar = llmw_take(decoder, format, "grammar", LLMW_AN_OBJECT);
  tool->grammar_syntax = llmw_json_text(llmw_require(decoder, grammar, "syntax", LLMW_A_STRING));
  tool->grammar = llmw_take_text(decoder, grammar, "definition");
}

/* Returns whether it takes free text. */
static bool read_tool(llmw_decoder *decoder, llmw_json *item) {
  if (!llmw_expect(decoder, item, LLMW_AN_OBJECT)) return false;
  if (llmw_json_get(item, "type") && !llmw_take_word(decoder, item, "type", "function|custom")) {
    llmw_leave(decoder, item);
    return false;
  }
  bool is_custom = llmw_json_matches(item, "type", "custom");
  llmw_json *declared =
      llmw_require(decoder, item, is_custom ? "custom" : "function", LLMW_AN_OBJECT);
  llmw_tool *tool = add_tool(decoder, declared);
  tool->is_custom = is_custom;
  if (is_custom) read_custom_format(decoder, tool, declared);
  tool->native = llmw_rest_of(decoder, item);
  return is_custom;
}

static void read_tools(llmw_decoder *decoder, llmw_json *body) {
  bool has_custom = false;
  LLMW_EACH_ITEM (item, llmw_take(decoder, body, "tools", LLMW_A_LIST))
    has_custom |= read_tool(decoder, item);
  llmw_write_flag(&decoder->context, "customTools", has_custom);
  decoder->chat.parallel_calls = llmw_take_switch(decoder, body, "parallel_tool_calls");
  if (decoder->chat.tools) return;
  /* The API's first form of tools, whose answer has room for one call. */
  LLMW_EACH_ITEM (item, llmw_take(decoder, body, "functions", LLMW_A_LIST))
    add_tool(decoder, llmw_expect(decoder, item, LLMW_AN_OBJECT));
  if (!decoder->chat.tools) return;
  decoder->chat.parallel_calls = LLMW_OFF;
  llmw_write_flag(&decoder->context, "functions", true);
}

static void read_tool_choice(llmw_decoder *decoder, llmw_json *body) {
  /* A choice among the server's tools means nothing elsewhere. */
  if (!decoder->chat.tools) return;
  llmw_json *choice =
      llmw_take(decoder, body, "tool_choice|function_call", LLMW_A_STRING | LLMW_AN_OBJECT);
  llmw_json *name = llmw_json_get(choice, "function.name|custom.name|name");
  if (name) {
    llmw_use_whole(decoder, choice);
    llmw_choose_tools(decoder, LLMW_CHOICE_NAMED, name);
  } else if (llmw_json_is_word(choice, "auto")) {
    llmw_choose_tools(decoder, LLMW_CHOICE_AUTO, choice);
  } else if (llmw_json_is_word(choice, "none")) {
    llmw_choose_tools(decoder, LLMW_CHOICE_NONE, choice);
  } else if (llmw_json_is_word(choice, "required|any")) {
    llmw_choose_tools(decoder, LLMW_CHOICE_REQUIRED, choice);
  } else {
    llmw_leave(decoder, choice);
    if (llmw_json_matches(choice, "allowed_tools.mode", "required"))
      llmw_choose_tools(decoder, LLMW_CHOICE_REQUIRED, choice);
  }
}

static void read_format(llmw_decoder *decoder, llmw_json *body) {
  llmw_response_format *format = &decoder->chat.format;
  llmw_json *given = llmw_take(decoder, body, "response_format", LLMW_AN_OBJECT);
  if (llmw_take_word(decoder, given, "type", "text")) format->type = LLMW_ANSWER_TEXT;
  if (llmw_take_word(decoder, given, "type", "json_object")) format->type = LLMW_ANSWER_JSON;
  if (!llmw_json_get(given, "json_schema.schema") ||
      !llmw_take_word(decoder, given, "type", "json_schema"))
    return;
  llmw_json *named = llmw_take(decoder, given, "json_schema", LLMW_AN_OBJECT);
  format->type = LLMW_ANSWER_JSON;
  format->name = llmw_take_string(decoder, named, "name");
  format->schema = llmw_take_whole(decoder, named, "schema", LLMW_AN_OBJECT);
  format->strict = llmw_take_switch(decoder, named, "strict");
}

/* OpenAI has neither, so they are also left: a server that the client knows may have them. */
static void read_extensions(llmw_decoder *decoder, llmw_json *body, llmw_json *reasoning) {
  if (llmw_json_count(body, "top_k") > 0) llmw_take_number(decoder, body, "top_k", LLMW_TOP_K);
  llmw_take_budget(decoder, reasoning, "max_tokens");
  llmw_leave(decoder, llmw_json_get(body, "top_k"));
  llmw_leave(decoder, llmw_json_get(reasoning, "max_tokens"));
}

static void read_parameters(llmw_decoder *decoder, llmw_json *body) {
  llmw_take_model(decoder, body, "model");
  llmw_take_limit(decoder, body, "max_tokens");
  llmw_take_limit(decoder, body, "max_completion_tokens");
  llmw_take_number(decoder, body, "temperature", LLMW_TEMPERATURE);
  llmw_take_number(decoder, body, "top_p", LLMW_TOP_P);
  llmw_take_number(decoder, body, "frequency_penalty", LLMW_FREQUENCY_PENALTY);
  llmw_take_number(decoder, body, "presence_penalty", LLMW_PRESENCE_PENALTY);
  llmw_take_number(decoder, body, "seed", LLMW_SEED);
  llmw_take_stops(decoder, body, "stop", LLMW_A_STRING | LLMW_A_LIST);
  if (llmw_json_count(body, "n") == 1) llmw_take(decoder, body, "n", LLMW_A_NUMBER);
  llmw_json *reasoning = llmw_json_is(llmw_json_get(body, "reasoning"), LLMW_JSON_OBJECT)
                             ? llmw_take(decoder, body, "reasoning", LLMW_AN_OBJECT)
                             : NULL;
  if (!llmw_take_effort(decoder, body, "reasoning_effort"))
    llmw_take_effort(decoder, reasoning, "effort");
  read_extensions(decoder, body, reasoning);
}

void llmw_read_openai_chat_request(llmw_decoder *decoder, llmw_json *body) {
  LLMW_EACH_ITEM (item, llmw_take_history(decoder, body, "messages", LLMW_A_LIST))
    llmw_read_chat_message(decoder, item);
  read_parameters(decoder, body);
  read_tools(decoder, body);
  read_tool_choice(decoder, body);
  read_format(decoder, body);
  decoder->wants_stream = llmw_take_switch(decoder, body, "stream") == LLMW_ON;
  llmw_json *options = llmw_take_whole(decoder, body, "stream_options", LLMW_AN_OBJECT);
  llmw_write_flag(&decoder->context, "includeUsage", llmw_json_flag(options, "include_usage"));
  llmw_write_flag(&decoder->context, "audio", llmw_json_get(body, "audio"));
}
