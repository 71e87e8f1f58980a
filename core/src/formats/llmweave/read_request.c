/* A request in the stored form, which is also what createChat posts. */
#include "formats/llmweave/read_request.h"

#include "request/formats.h"

static llmw_switch take_optional_switch(llmw_decoder *decoder, llmw_json *object, const char *key) {
  return llmw_take_if(decoder, object, key, LLMW_A_BOOLEAN) ? llmw_take_switch(decoder, object, key)
                                                            : LLMW_UNSET;
}

static void refuse_misplaced_schema(llmw_decoder *decoder, llmw_json *stored) {
  LLMW_EACH_MEMBER (value, stored) {
    llmw_json *key = llmw_json_key(value);
    if (llmw_text_contains(llmw_json_text(key), "schema"))
      llmw_refuse(decoder, value,
                  "@ must be called \"parameters\": that is where a tool has its schema.");
  }
}

void llmw_read_stored_tool(llmw_decoder *decoder, llmw_json *stored) {
  llmw_tool *tool = llmw_add_tool(decoder, stored, llmw_take_string(decoder, stored, "namespace"));
  tool->space_description = llmw_take_text(decoder, stored, "namespaceDescription");
  tool->description = llmw_take_text(decoder, stored, "description");
  tool->schema = llmw_take_whole(decoder, stored, "parameters", LLMW_AN_OBJECT);
  if (!tool->schema) refuse_misplaced_schema(decoder, stored);
  tool->strict = take_optional_switch(decoder, stored, "strict");
  tool->is_custom = llmw_take_word(decoder, stored, "kind", "custom");
  llmw_take_word(decoder, stored, "kind", "function");
  if (tool->is_custom) {
    llmw_json *grammar = llmw_take(decoder, stored, "grammar", LLMW_AN_OBJECT);
    tool->grammar_syntax = llmw_json_text(llmw_require(decoder, grammar, "syntax", LLMW_A_STRING));
    tool->grammar = llmw_quoted_of(&decoder->arena,
                                   llmw_require(decoder, grammar, "definition", LLMW_A_STRING));
    if (tool->schema)
      llmw_refuse(decoder, tool->schema, "@: a custom tool takes free text, and has no schema.");
  }
  tool->native = llmw_take_stored_native(decoder, stored);
  llmw_warn_of_rest(decoder, stored, NULL, "needsApproval");
}

void llmw_read_stored_format(llmw_decoder *decoder, llmw_json *stored) {
  llmw_response_format *format = &decoder->chat.format;
  if (llmw_take_word(decoder, stored, "type", "TEXT")) format->type = LLMW_ANSWER_TEXT;
  if (llmw_take_word(decoder, stored, "type", "JSON")) format->type = LLMW_ANSWER_JSON;
  if (!format->type) llmw_refuse(decoder, stored, "@ needs the type \"TEXT\" or \"JSON\".");
  if (llmw_json_has(stored, "schema"))
    llmw_refuse(decoder, stored, "@ takes its schema as jsonSchema: { name, schema }.");
  llmw_json *named = llmw_take(decoder, stored, "jsonSchema", LLMW_AN_OBJECT);
  if (named && format->type != LLMW_ANSWER_JSON)
    llmw_refuse(decoder, named, "@ needs the type \"JSON\".");
  format->name = llmw_take_string(decoder, named, "name");
  if (named && !llmw_text_trim(format->name).len)
    llmw_refuse(decoder, named, "@ needs a name: { name, schema }.");
  format->schema = llmw_require(decoder, named, "schema", LLMW_AN_OBJECT);
  /* OpenAI has `strict` beside the schema's name, so it is taken there too. */
  llmw_switch inner = take_optional_switch(decoder, named, "strict");
  format->strict = take_optional_switch(decoder, stored, "strict");
  if (!format->strict) format->strict = inner;
  llmw_warn_of_rest(decoder, stored, NULL, "");
  llmw_warn_of_rest(decoder, named, NULL, "");
}

static bool is_reasoning(llmw_json *reasoning) {
  LLMW_EACH_MEMBER (value, reasoning) {
    llmw_json *key = llmw_json_key(value);
    bool is_effort = llmw_json_is_word(key, "effort") &&
                     llmw_json_is_word(value, "none|minimal|low|medium|high|xhigh|max");
    bool is_budget = llmw_json_is_word(key, "budgetTokens") && value->type == LLMW_JSON_NUMBER;
    if (!is_effort && !is_budget && value->type != LLMW_JSON_NULL) return false;
  }
  return llmw_json_is(reasoning, LLMW_JSON_OBJECT);
}

static void read_reasoning(llmw_decoder *decoder, llmw_json *stored, bool is_lenient) {
  llmw_json *reasoning = llmw_json_get(stored, "reasoning");
  if (is_reasoning(reasoning)) {
    llmw_take(decoder, stored, "reasoning", LLMW_AN_OBJECT);
    llmw_take_effort(decoder, reasoning, "effort");
    llmw_take_budget(decoder, reasoning, "budgetTokens");
  } else if (reasoning && !is_lenient) {
    llmw_refuse(
        decoder, reasoning,
        "@ takes an effort (none, minimal, low, medium, high, xhigh, max) and budgetTokens, "
        "an integer, 0 or more.");
  }
}

/* Parameters on their own may choose among tools that a request will bring. */
static void read_choice(llmw_decoder *decoder, llmw_json *stored, bool has_all_tools) {
  llmw_json *given = llmw_take(decoder, stored, "toolChoice", LLMW_ANY_VALUE);
  if (!given) return;
  llmw_json *name = given->size == 3 ? llmw_take(decoder, given, "name", LLMW_A_STRING) : NULL;
  llmw_tool_choice choice = name ? LLMW_CHOICE_NAMED : LLMW_CHOICE_AUTO;
  while (choice < LLMW_CHOICE_NAMED && !llmw_json_is_word(given, llmw_choice_names[choice]))
    choice++;
  if (choice == LLMW_CHOICE_NAMED && !name)
    llmw_refuse(decoder, given, "@ must be { name }, AUTO, REQUIRED or NONE; got %.");
  decoder->chat.choice = choice;
  decoder->chat.choice_name = llmw_json_text(name);
  if (has_all_tools) llmw_choose_tools(decoder, choice, name ? name : given);
}

static void refuse_rest(llmw_decoder *decoder, llmw_json *stored) {
  LLMW_EACH_MEMBER (value, stored) {
    if (!llmw_is_left(decoder, value)) continue;
    llmw_refuse(
        decoder, llmw_json_key(value),
        "Unknown option %; use one of messages, modelName, temperature, topP, topK, "
        "frequencyPenalty, presencePenalty, seed, maxOutputTokens, stopSequences, "
        "toolSpecifications, toolChoice, parallelToolCalls, responseFormat, reasoning, cache.");
  }
}

void llmw_read_stored_parameters(llmw_decoder *decoder, llmw_json *stored, bool is_lenient) {
  llmw_chat *chat = &decoder->chat;
  is_lenient |= llmw_take_version(decoder, stored);
  llmw_take_model(decoder, stored, "modelName");
  if (!chat->model.len &&
      llmw_json_is(llmw_json_member(stored, LLMW_LITERAL("modelName")), LLMW_JSON_STRING))
    llmw_refuse(decoder, stored, "@ needs a modelName that is not blank.");
  for (int i = 0; i < LLMW_NUMBER_PARAMETERS; i++) {
    /* `seed` was free for an application's own use in the first releases. */
    if (i != LLMW_SEED || !is_lenient || llmw_take_if(decoder, stored, "seed", LLMW_A_NUMBER))
      llmw_take_number(decoder, stored, llmw_number_names[i], (llmw_number_parameter)i);
  }
  llmw_take_limit(decoder, stored, "maxOutputTokens");
  llmw_take_stops(decoder, stored, "stopSequences", LLMW_A_LIST);
  llmw_json *tools = llmw_take(decoder, stored, "toolSpecifications", LLMW_A_LIST);
  chat->has_tool_list = tools != NULL;
  LLMW_EACH_ITEM (tool, tools) llmw_read_stored_tool(decoder, tool);
  read_choice(decoder, stored, llmw_json_has(stored, "messages"));
  chat->parallel_calls = llmw_take_switch(decoder, stored, "parallelToolCalls");
  llmw_json *format = llmw_take(decoder, stored, "responseFormat", LLMW_ANY_VALUE);
  if (format) llmw_read_stored_format(decoder, format);
  read_reasoning(decoder, stored, is_lenient);
  chat->caches_automatically = llmw_take_word(decoder, stored, "cache", "auto");
  llmw_json *cache = llmw_json_get(stored, "cache");
  if (cache && !chat->caches_automatically && !is_lenient)
    llmw_refuse(decoder, cache, "@ must be \"auto\"; got %.");
  chat->native = llmw_take_stored_native(decoder, stored);
  if (is_lenient) {
    llmw_warn_of_rest(decoder, stored, NULL, "");
  } else {
    refuse_rest(decoder, stored);
  }
}

void llmw_read_stored_request(llmw_decoder *decoder, llmw_json *request, bool is_lenient) {
  llmw_json *messages = llmw_json_is(request, LLMW_JSON_ARRAY)
                            ? request
                            : llmw_take(decoder, request, "messages", LLMW_A_LIST);
  if (!llmw_json_has_children(messages))
    llmw_refuse(decoder, request, "@ needs a list of at least one message.");
  LLMW_EACH_ITEM (message, messages) llmw_read_stored_message(decoder, message);
  llmw_read_stored_parameters(decoder, request, is_lenient);
}

void llmw_read_llmweave_request(llmw_decoder *decoder, llmw_json *body) {
  decoder->wants_stream = true;
  llmw_read_stored_request(decoder, body, true);
}
