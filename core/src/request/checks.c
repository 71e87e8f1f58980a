/* Rejects a request that is not in the documented form, and warns of members that are not read. */
#include "request/request.h"
#include "stored/keys.h"

/* The members that have one type wherever they appear. */
static const struct {
  const char *names;
  llmw_json_type type;
  const char *message;
} types[] = {
    {"temperature|topP|topK|frequencyPenalty|presencePenalty|maxOutputTokens|llmweave",
     LLMW_JSON_NUMBER, "% must be a number."},
    {"modelName|role|text|id|toolName|name|description", LLMW_JSON_STRING, "% must be a string."},
    {"messages|parts|stopSequences|toolSpecifications", LLMW_JSON_ARRAY, "% must be a list."},
    {"responseFormat|jsonSchema|schema|parameters|content|extraBody", LLMW_JSON_OBJECT,
     "% must be an object."},
};

/* A wrong type here is only a warning: stored data may have such a member for its own use. */
static const struct {
  const char *names;
  llmw_json_type type;
} optional_types[] = {
    {"reasoning", LLMW_JSON_OBJECT},
    {"effort", LLMW_JSON_STRING},
    {"budgetTokens", LLMW_JSON_NUMBER},
    {"strict|approved|isError", LLMW_JSON_TRUE},
};

#define MESSAGE "llmweave|role|id|metadata|cache|text"

static const char *const message_members[LLMW_ROLES] = {
    MESSAGE,
    MESSAGE "|parts",
    MESSAGE "|parts|content|dialect|wrappedDialect|model",
    MESSAGE "|parts|toolName|isError|approved",
};

static void check_members(llmw_encoder *encoder, llmw_json *object, const char *known) {
  llmw_warn_unknown(encoder, object, known);
  LLMW_EACH_MEMBER (value, object) {
    llmw_string name = llmw_json_text(llmw_json_key(value));
    if (!llmw_is_set(value) || !llmw_text_is(name, known)) continue;
    for (size_t i = 0; i < LLMW_COUNT(optional_types); i++) {
      if (llmw_text_is(name, optional_types[i].names) && value->type != optional_types[i].type)
        llmw_warn_about(encoder, "% was left out: it has the wrong type.", name);
    }
  }
}

static void check_object(llmw_encoder *encoder, llmw_json *object) {
  LLMW_EACH_MEMBER (value, object) {
    llmw_string name = llmw_json_text(llmw_json_key(value));
    for (size_t i = 0; i < LLMW_COUNT(types); i++) {
      if (value->type == LLMW_JSON_NULL || value->type == types[i].type) continue;
      if (llmw_text_is(name, types[i].names)) llmw_reject(encoder, types[i].message, name);
    }
  }
  if (llmw_is_from_later_release(object)) {
    llmw_reject(encoder, "This was stored in a newer format; upgrade llmweave.", LLMW_NO_TEXT);
  }
}

static void require(llmw_encoder *encoder, llmw_json *object, const char *path) {
  if (!llmw_json_get(object, path)) llmw_reject(encoder, "% is missing.", llmw_text_of(path));
}

static void check_message(llmw_encoder *encoder, llmw_json *message) {
  llmw_role role = llmw_role_of(message);
  if (role == LLMW_ROLES) {
    llmw_reject(encoder, "The role must be system, user, assistant or tool.", LLMW_NO_TEXT);
    return;
  }
  if (role == LLMW_ROLE_SYSTEM) require(encoder, message, "text");
  if (role == LLMW_ROLE_USER)
    require(encoder, message, llmw_json_get(message, "parts") ? "parts" : "text");
  if (role == LLMW_ROLE_TOOL) require(encoder, message, "id|toolName");
  check_object(encoder, message);
  if (!llmw_json_get(message, "role")) return; /* A response has much that is not for the model. */
  check_members(encoder, message, message_members[role]);
  bool has_parts =
      (role == LLMW_ROLE_USER || role == LLMW_ROLE_ASSISTANT) && llmw_json_get(message, "parts");
  if (has_parts && llmw_json_get(message, "text"))
    llmw_warn(encoder, "\"text\" was left out: put it among the parts.");
}

static void check_tools(llmw_encoder *encoder) {
  llmw_json *tools = llmw_json_get(encoder->request, "toolSpecifications");
  LLMW_EACH_ITEM (tool, tools) {
    check_object(encoder, tool);
    check_members(encoder, tool, "name|description|parameters|strict");
    if (!llmw_json_get(tool, "name")) llmw_reject(encoder, "A tool needs a name.", LLMW_NO_TEXT);
  }
  llmw_json *choice = llmw_json_get(encoder->request, "toolChoice");
  check_members(encoder, choice, "name");
  const char *modes = llmw_json_has_children(tools) ? "AUTO|NONE|REQUIRED" : "AUTO|NONE";
  if (choice && !llmw_json_is_word(choice, modes) &&
      !llmw_find_tool(encoder, llmw_json_text_at(choice, "name"))) {
    llmw_reject(
        encoder, "toolChoice must be AUTO, NONE or, given a tool, REQUIRED or its { name }; got %.",
        llmw_json_text(llmw_json_get(choice, "name") ? llmw_json_get(choice, "name") : choice));
  }
}

static void check_format(llmw_encoder *encoder, llmw_json *format) {
  llmw_json *schema = llmw_json_get(format, "jsonSchema");
  check_object(encoder, format);
  check_object(encoder, schema);
  check_members(encoder, format, "type|jsonSchema|strict");
  check_members(encoder, schema, "name|schema|strict");
  if (format && !llmw_json_matches(format, "type", schema ? "JSON" : "JSON|TEXT")) {
    llmw_reject(encoder, "responseFormat.type must be JSON or, without a schema, TEXT.",
                LLMW_NO_TEXT);
  }
  if (!schema) return;
  require(encoder, format, "jsonSchema.name");
  require(encoder, format, "jsonSchema.schema");
}

void llmw_check_request(llmw_encoder *encoder, llmw_string json) {
  llmw_json *request = encoder->request;
  llmw_json *messages = llmw_json_get(request, "messages");
  if (!request) {
    llmw_reject(encoder, "The request has a syntax error at offset ^.",
                llmw_keep_number(encoder, (int64_t)llmw_syntax_error_offset(json)));
  } else if (request->type != LLMW_JSON_OBJECT) {
    llmw_reject(encoder, "The request is not a JSON object.", LLMW_NO_TEXT);
  }
  check_object(encoder, request);
  check_members(
      encoder, request,
      "llmweave|messages|modelName|temperature|topP|topK|frequencyPenalty|presencePenalty|"
      "maxOutputTokens|stopSequences|toolSpecifications|toolChoice|responseFormat|reasoning|"
      "cache|provider|extraBody");
  check_members(encoder, llmw_json_get(request, "reasoning"), "effort|budgetTokens");
  if (llmw_is_set(llmw_json_get(request, "cache")) && !llmw_json_matches(request, "cache", "auto"))
    llmw_warn(encoder, "\"cache\" was left out: it must be \"auto\".");
  if (!llmw_json_first(messages, LLMW_JSON_ARRAY)) {
    llmw_reject(encoder, "The request needs at least one message.", LLMW_NO_TEXT);
  }
  check_tools(encoder);
  check_format(encoder, llmw_json_get(request, "responseFormat"));
  encoder->message = 0;
  LLMW_EACH_ITEM (message, messages) {
    check_message(encoder, message);
    encoder->message++;
  }
  encoder->message = LLMW_NOT_FOUND;
}
