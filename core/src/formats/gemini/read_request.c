/* A client's request to Gemini's generateContent. https://ai.google.dev/api/generate-content */
#include "formats/gemini/read_request.h"

#include "base/utf8.h"
#include "formats/spelling.h"
#include "request/formats.h"
#include "request/media_types.h"
#include "json/write.h"

#define ONE_OR_MANY (LLMW_A_LIST | LLMW_AN_OBJECT)

/* The API takes one object wherever it takes a list of them. */
// NOLINTBEGIN(bugprone-macro-parentheses): `item` is a name that it declares.
#define EACH_OBJECT(item, given)                                                                   \
  for (llmw_json *item = first_of(given); item;                                                    \
       item = item == (given) ? NULL : llmw_json_next(item))
// NOLINTEND(bugprone-macro-parentheses)

/* Scopes of the decoder's `seen`. */
enum {
  CALL_ID = 0x67656D31,
  NAME_OF_CALL_WITHOUT_ID
};

static const llmw_spelling spelling = {
    .is_camel_case = true,
    .data_keys = "args|response|parameters*|responseSchema|response_schema|responseJsonSchema|"
                 "response_json_schema|schema|partMetadata|part_metadata|labels|headers",
    .byte_keys = "thought_signature"};

static llmw_json *first_of(llmw_json *given) {
  return llmw_json_is(given, LLMW_JSON_OBJECT) ? given : llmw_json_first(given, LLMW_JSON_ARRAY);
}

static bool has_snake_case(llmw_json *value) {
  LLMW_EACH_ITEM (item, value) {
    if (has_snake_case(item)) return true;
  }
  LLMW_EACH_MEMBER (member, value) {
    llmw_string key = llmw_json_text(llmw_json_key(member));
    if (llmw_text_find(key, LLMW_LITERAL("_")) != LLMW_NOT_FOUND ||
        (llmw_json_has_children(member) && !llmw_text_is(key, spelling.data_keys) &&
         has_snake_case(member)))
      return true;
  }
  return false;
}

/* The API takes either spelling at each level, and Python's SDK mixes them. */
static llmw_json *in_camel_case(llmw_decoder *decoder, llmw_json *body) {
  if (!has_snake_case(body)) return body;
  llmw_buffer json = {0};
  llmw_write_respelled(&json, body, &spelling);
  return llmw_parse_body(decoder, llmw_arena_keep(&decoder->arena, &json), LLMW_REQUEST_DEEPEST);
}

/* As in /v1beta/models/NAME:streamGenerateContent?alt=sse. A name may have slashes and colons. */
static void read_path(llmw_decoder *decoder) {
  llmw_string path = decoder->path;
  size_t query = llmw_text_find(path, LLMW_LITERAL("?"));
  if (query != LLMW_NOT_FOUND) path.len = query;
  size_t method = path.len;
  while (method && path.data[method - 1] != ':') method--;
  if (!method) return;
  decoder->wants_stream = llmw_text_is(llmw_text_from(path, method), "streamGenerateContent*");
  llmw_write_flag(&decoder->context, "jsonArray",
                  decoder->wants_stream &&
                      !llmw_text_contains(llmw_text_from(decoder->path, path.len), "alt=sse"));
  path.len = method - 1;
  while (path.len && !llmw_text_is(path, "/models/*|/tunedModels/*"))
    path = llmw_text_from(path, 1);
  if (!path.len) return;
  path = llmw_text_from(path, llmw_text_is(path, "/models/*") ? LLMW_LITERAL("/models/").len : 1);
  llmw_buffer bytes = {0};
  llmw_buffer name = {0};
  llmw_add_percent_decoded(&bytes, path);
  llmw_utf8_add(&name, llmw_arena_keep(&decoder->arena, &bytes));
  decoder->chat.model = llmw_text_trim(llmw_arena_keep(&decoder->arena, &name));
}

/* ---- Parts ---- */

static uint64_t key_of(uint64_t scope, llmw_string text) { return llmw_text_hash(scope, text) | 1; }

static bool was_seen(const llmw_decoder *decoder, uint64_t scope, llmw_string text) {
  return llmw_map_get(&decoder->seen, key_of(scope, text)).number;
}

/* NULL if the part has no file. */
static llmw_content *add_file(llmw_decoder *decoder, llmw_message *message, llmw_json *holder) {
  llmw_json *file = llmw_take(decoder, holder, "inlineData|fileData", LLMW_AN_OBJECT);
  if (!file) return NULL;
  llmw_string name = llmw_take_string(decoder, file, "displayName");
  if (llmw_json_is_word(llmw_json_key(file), "inlineData")) {
    llmw_content *part = llmw_add_inline_file(decoder, message, file, "mimeType");
    part->file.name = name;
    return part;
  }
  llmw_string type = llmw_text_trim(llmw_take_string(decoder, file, "mimeType"));
  /* A link with no type is YouTube's. */
  llmw_content *part =
      llmw_add_linked_file(decoder, message, llmw_require(decoder, file, "fileUri", LLMW_A_STRING),
                           name, LLMW_LITERAL("video/mp4"));
  if (type.len) part->file.mime_type = type;
  return part;
}

static void read_input_part(llmw_decoder *decoder, llmw_message *message, llmw_json *holder) {
  llmw_json *text = llmw_take(decoder, holder, "text", LLMW_A_STRING);
  llmw_content *part =
      text ? llmw_add_text_part(decoder, message, text) : add_file(decoder, message, holder);
  if (part) {
    part->native = llmw_rest_of(decoder, holder);
  } else if (llmw_json_get(holder, "functionCall|functionResponse")) {
    llmw_refuse(decoder, holder, "@ is a call or a result, which cannot be in this place.");
  } else if (llmw_rest_of(decoder, holder).json.len) {
    llmw_add_part(decoder, message, LLMW_CONTENT_NATIVE)->native = llmw_all_of(decoder, holder);
  }
}

/* A result must be an object, so clients wrap any other value. The AI SDK adds the tool's name. */
static void read_output(llmw_decoder *decoder, llmw_message *message, llmw_json *response) {
  llmw_json *only = llmw_json_first(response, LLMW_JSON_OBJECT);
  if (only && !only->is_last && llmw_json_is_word(llmw_json_key(only), "name") &&
      llmw_text_equal(llmw_json_text(only), message->tool_name))
    only = llmw_json_next(only);
  llmw_json *key = only && only->is_last ? llmw_json_key(only) : NULL;
  llmw_json *value = llmw_json_is_word(key, "output|error|content|result") ? only : response;
  bool is_text = llmw_json_is(value, LLMW_JSON_STRING);
  message->is_error = key && llmw_json_is_word(key, "error") && only->type > LLMW_JSON_FALSE;
  message->text = is_text ? llmw_quoted_of(&decoder->arena, value)
                          : llmw_quote(&decoder->arena, llmw_valid_json(&decoder->arena, value));
  if (!is_text || !llmw_json_is_word(key, "output|error"))
    message->output = llmw_valid_json(&decoder->arena, response);
}

static void read_result(llmw_decoder *decoder, llmw_json *holder, llmw_json *result) {
  llmw_message *message = llmw_add_message(decoder, LLMW_ROLE_TOOL);
  message->id = llmw_take_string(decoder, result, "id");
  message->tool_name = llmw_take_string(decoder, result, "name");
  if (!message->id.len) llmw_require(decoder, result, "name", LLMW_A_STRING);
  /* Gemini CLI makes up an id for the result of a call that has none. */
  if (!was_seen(decoder, CALL_ID, message->id) &&
      was_seen(decoder, NAME_OF_CALL_WITHOUT_ID, message->tool_name)) {
    message->id = LLMW_NO_TEXT;
    llmw_leave(decoder, llmw_json_get(result, "id"));
  }
  read_output(decoder, message, llmw_take_whole(decoder, result, "response", LLMW_ANY_VALUE));
  LLMW_EACH_ITEM (part, llmw_take(decoder, result, "parts", LLMW_A_LIST))
    read_input_part(decoder, message, llmw_expect(decoder, part, LLMW_AN_OBJECT));
  message->native = llmw_rest_of(decoder, holder);
}

static llmw_content *add_call(llmw_decoder *decoder, llmw_message *message, llmw_json *given) {
  llmw_content *part = llmw_add_part(decoder, message, LLMW_CONTENT_CALL);
  llmw_call *call = &part->call;
  llmw_json *args = llmw_take_whole(decoder, given, "args", LLMW_AN_OBJECT);
  call->id = llmw_take_string(decoder, given, "id");
  call->name = llmw_json_text(llmw_require(decoder, given, "name", LLMW_A_STRING));
  call->arguments = args ? llmw_valid_json(&decoder->arena, args) : LLMW_LITERAL("{}");
  llmw_map_value *seen =
      llmw_map_at(&decoder->seen, call->id.len ? key_of(CALL_ID, call->id)
                                               : key_of(NAME_OF_CALL_WITHOUT_ID, call->name));
  decoder->arena.failed |= !seen;
  if (seen) seen->number = 1;
  return part;
}

/* Such as executableCode. NULL if the part holds none. */
static llmw_content *add_block(llmw_decoder *decoder, llmw_message *message, llmw_json *holder) {
  llmw_json *block = llmw_json_first(holder, LLMW_JSON_OBJECT);
  while (block && (block->type != LLMW_JSON_OBJECT ||
                   llmw_text_contains(llmw_json_text(llmw_json_key(block)), "metadata|media")))
    block = llmw_json_next(block);
  if (!block) return NULL;
  llmw_content *part = llmw_add_part(decoder, message, LLMW_CONTENT_BLOCK);
  part->block = (llmw_block_content){llmw_json_text(llmw_json_key(block)),
                                     llmw_valid_json(&decoder->arena, block)};
  llmw_use_whole(decoder, block);
  return part;
}

static void read_answer_part(llmw_decoder *decoder, llmw_message *message, llmw_json *holder) {
  llmw_json *signature = llmw_take(decoder, holder, "thoughtSignature", LLMW_A_STRING);
  llmw_json *text = llmw_take(decoder, holder, "text", LLMW_A_STRING);
  llmw_json *call = llmw_take(decoder, holder, "functionCall", LLMW_AN_OBJECT);
  bool is_thought = llmw_take_switch(decoder, holder, "thought") == LLMW_ON;
  if (llmw_take_envelope(decoder, signature)) signature = NULL;
  llmw_content *part = NULL;
  if (llmw_json_text(text).len) {
    part = llmw_add_text_part(decoder, message, text);
    if (is_thought) part->kind = LLMW_CONTENT_THINKING;
  }
  if (call) part = add_call(decoder, message, call);
  if (!part) part = add_file(decoder, message, holder);
  if (!part) part = add_block(decoder, message, holder);
  if (!part && llmw_json_text(signature).len)
    part = llmw_add_part(decoder, message, is_thought ? LLMW_CONTENT_THINKING : LLMW_CONTENT_TEXT);
  if (!part) return;
  part->is_thought = is_thought && !call;
  part->signature = llmw_quoted_of(&decoder->arena, signature);
  part->native = llmw_rest_of(decoder, holder);
}

/* ---- Turns ---- */

static void read_turn(llmw_decoder *decoder, llmw_json *content) {
  llmw_json *role = llmw_take(decoder, content, "role", LLMW_A_STRING);
  bool is_answer = llmw_text_is_like(llmw_json_text(role), "model|assistant");
  /* An answer that spent all its tokens on thinking has no parts. */
  llmw_json *parts = (is_answer ? llmw_take : llmw_require)(decoder, content, "parts", ONE_OR_MANY);
  if (!is_answer && !llmw_text_is_like(llmw_json_text(role), "|user|function|tool"))
    llmw_refuse(decoder, role, "@ must be user or model; got %.");
  /* The SDK's chat keeps each chunk of a stream as a turn. */
  llmw_message *message = is_answer ? llmw_current_message(decoder, LLMW_ROLE_ASSISTANT) : NULL;
  EACH_OBJECT(part, parts) {
    llmw_expect(decoder, part, LLMW_AN_OBJECT);
    llmw_json *result = llmw_take(decoder, part, "functionResponse", LLMW_AN_OBJECT);
    if (result) {
      read_result(decoder, part, result);
    } else if (is_answer) {
      message = llmw_current_message(decoder, LLMW_ROLE_ASSISTANT);
      read_answer_part(decoder, message, part);
    } else {
      message = message ? llmw_current_message(decoder, LLMW_ROLE_USER)
                        : llmw_add_message(decoder, LLMW_ROLE_USER);
      read_input_part(decoder, message, part);
    }
  }
  llmw_use_whole(decoder, parts);
  if (message && !message->native.json.len) message->native = llmw_rest_of(decoder, content);
}

static void read_system(llmw_decoder *decoder, llmw_json *body) {
  llmw_json *system = llmw_take(decoder, body, "systemInstruction", LLMW_A_STRING | LLMW_AN_OBJECT);
  llmw_json *parts = llmw_take(decoder, system, "parts", ONE_OR_MANY);
  llmw_take_string(decoder, system, "role");
  if (llmw_json_is(system, LLMW_JSON_STRING))
    llmw_add_text_part(decoder, llmw_add_message(decoder, LLMW_ROLE_SYSTEM), system);
  EACH_OBJECT(part, parts) {
    llmw_add_text_part(decoder, llmw_add_message(decoder, LLMW_ROLE_SYSTEM),
                       llmw_require(decoder, part, "text", LLMW_A_STRING));
  }
}

/* ---- Parameters ---- */

static void read_tools(llmw_decoder *decoder, llmw_json *tools) {
  EACH_OBJECT(group, tools) {
    llmw_json *functions = llmw_take(decoder, llmw_expect(decoder, group, LLMW_AN_OBJECT),
                                     "functionDeclarations", ONE_OR_MANY);
    EACH_OBJECT(function, functions) {
      llmw_tool *tool = llmw_add_tool(decoder, function, LLMW_NO_TEXT);
      tool->description = llmw_take_text(decoder, function, "description");
      tool->schema =
          llmw_take_gemini_schema(decoder, function, "parametersJsonSchema", "parameters");
      tool->native = llmw_rest_of(decoder, function);
    }
    llmw_use_whole(decoder, functions);
    llmw_leave_rest(decoder, group); /* The server's tools. */
  }
}

static void read_tool_config(llmw_decoder *decoder, llmw_json *body) {
  if (!decoder->chat.tools) return;
  llmw_json *config = llmw_take(decoder, llmw_take(decoder, body, "toolConfig", LLMW_AN_OBJECT),
                                "functionCallingConfig", LLMW_AN_OBJECT);
  llmw_json *mode = llmw_take(decoder, config, "mode", LLMW_A_STRING | LLMW_A_NUMBER);
  /* Google's older clients send enums as numbers. */
  llmw_string word =
      llmw_json_is(mode, LLMW_JSON_NUMBER) ? llmw_json_source(mode) : llmw_json_text(mode);
  llmw_json *name = llmw_json_first(llmw_json_get(config, "allowedFunctionNames"), LLMW_JSON_ARRAY);
  if (llmw_text_is_like(word, "any|2") && name && name->is_last) {
    llmw_take(decoder, config, "allowedFunctionNames", LLMW_A_LIST);
    llmw_choose_tools(decoder, LLMW_CHOICE_NAMED, name);
  } else if (llmw_text_is_like(word, "any|2")) {
    llmw_choose_tools(decoder, LLMW_CHOICE_REQUIRED, mode);
  } else if (llmw_text_is_like(word, "auto|1")) {
    llmw_choose_tools(decoder, LLMW_CHOICE_AUTO, mode);
  } else if (llmw_text_is_like(word, "none|3")) {
    llmw_choose_tools(decoder, LLMW_CHOICE_NONE, mode);
  } else if (llmw_text_is_like(word, "validated|4")) {
    for (llmw_tool *tool = decoder->chat.tools; tool; tool = tool->next) tool->strict = LLMW_ON;
  } else {
    llmw_leave(decoder, mode);
  }
}

static void read_generation_config(llmw_decoder *decoder, llmw_json *config) {
  llmw_response_format *format = &decoder->chat.format;
  for (int i = 0; i < LLMW_NUMBER_PARAMETERS; i++) /* Ours are Gemini's. */
    llmw_take_number(decoder, config, llmw_number_names[i], (llmw_number_parameter)i);
  llmw_take_limit(decoder, config, "maxOutputTokens");
  llmw_take_stops(decoder, config, "stopSequences", LLMW_A_LIST);
  if (llmw_take_word(decoder, config, "responseMimeType", "application/json")) {
    format->type = LLMW_ANSWER_JSON;
    format->schema =
        llmw_take_gemini_schema(decoder, config, "responseJsonSchema", "responseSchema");
  } else if (llmw_take_word(decoder, config, "responseMimeType", "text/plain")) {
    format->type = LLMW_ANSWER_TEXT;
  }
  llmw_json *thinking = llmw_take(decoder, config, "thinkingConfig", LLMW_AN_OBJECT);
  llmw_take_effort(decoder, thinking, "thinkingLevel");
  /* -1 leaves the budget to the model. */
  if (llmw_json_count(thinking, "thinkingBudget") >= 0)
    llmw_take_budget(decoder, thinking, "thinkingBudget");
  llmw_write_flag(&decoder->context, "oneCandidate", llmw_json_count(config, "candidateCount") < 2);
  llmw_write_flag(&decoder->context, "hidesThoughts", !llmw_json_flag(thinking, "includeThoughts"));
}

void llmw_read_gemini_request(llmw_decoder *decoder, llmw_json *body) {
  body = in_camel_case(decoder, body);
  llmw_take_model(decoder, body, "model");
  read_path(decoder);
  read_system(decoder, body);
  llmw_json *contents = llmw_take_history(decoder, body, "contents", ONE_OR_MANY);
  EACH_OBJECT(content, contents) read_turn(decoder, llmw_expect(decoder, content, LLMW_AN_OBJECT));
  llmw_use_whole(decoder, contents);
  read_tools(decoder, llmw_take(decoder, body, "tools", ONE_OR_MANY));
  read_tool_config(decoder, body);
  read_generation_config(decoder, llmw_take(decoder, body, "generationConfig", LLMW_AN_OBJECT));
}
