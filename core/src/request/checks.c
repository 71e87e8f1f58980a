/* Rejects a request that is not in the documented form, so that later stages can trust its shape.
 */
#include "request/encoder.h"
#include "stored/keys.h"

/* The members that have one type wherever they appear. */
static const struct {
  const char *names;
  llmw_json_type type;
  const char *message;
} types[] = {
    {"temperature|topP|topK|frequencyPenalty|presencePenalty|maxOutputTokens|llmweave",
     LLMW_JSON_NUMBER, "% must be a number."},
    {"modelName|toolChoice|role|text|id|toolName|name|description", LLMW_JSON_STRING,
     "% must be a string."},
    {"messages|parts|stopSequences|toolSpecifications", LLMW_JSON_ARRAY, "% must be a list."},
    {"responseFormat|jsonSchema|schema|parameters|content|extraBody", LLMW_JSON_OBJECT,
     "% must be an object."},
};

static void check_object(llmw_encoder *encoder, llmw_json *object) {
  LLMW_EACH_MEMBER (value, object) {
    llmw_string name = llmw_json_text(llmw_json_key(value));
    for (size_t i = 0; i < LLMW_COUNT(types); i++) {
      if (value->type == LLMW_JSON_NULL || value->type == types[i].type) continue;
      if (llmw_text_is(name, types[i].names)) llmw_reject(encoder, types[i].message, name);
    }
  }
  if (llmw_json_count(object, "llmweave") > LLMW_STORED_VERSION) {
    llmw_reject(encoder, "This was stored in a newer format; upgrade llmweave.", LLMW_NO_TEXT);
  }
}

static void require(llmw_encoder *encoder, llmw_json *object, const char *path) {
  if (!llmw_json_get(object, path)) llmw_reject(encoder, "% is missing.", llmw_text_of(path));
}

llmw_role llmw_role_of(llmw_json *message) {
  static const char *const names[] = {"system", "user", "assistant", "tool"};
  llmw_json *name = llmw_json_get(message, "role");
  if (!name && llmw_json_has(message, "llmweave")) return LLMW_ROLE_ASSISTANT; /* A response. */
  llmw_role role = LLMW_ROLE_SYSTEM;
  while (role < LLMW_ROLES && !llmw_json_is_word(name, names[role])) role++;
  return role;
}

static void check_message(llmw_encoder *encoder, llmw_json *message) {
  llmw_role role = llmw_role_of(message);
  if (role == LLMW_ROLES) {
    llmw_reject(encoder, "The role must be system, user, assistant or tool.", LLMW_NO_TEXT);
  }
  if (role == LLMW_ROLE_SYSTEM) require(encoder, message, "text");
  if (role == LLMW_ROLE_USER) require(encoder, message, "text|parts");
  if (role == LLMW_ROLE_TOOL) require(encoder, message, "id|toolName");
  check_object(encoder, message);
}

static void check_tools(llmw_encoder *encoder) {
  llmw_json *tools = llmw_json_get(encoder->request, "toolSpecifications");
  LLMW_EACH_ITEM (tool, tools) {
    check_object(encoder, tool);
    if (!llmw_json_get(tool, "name")) llmw_reject(encoder, "A tool needs a name.", LLMW_NO_TEXT);
  }
  llmw_string choice = llmw_json_text_at(encoder->request, "toolChoice");
  if (!llmw_text_is(choice, llmw_json_first(tools, LLMW_JSON_ARRAY) ? "|AUTO|NONE|REQUIRED"
                                                                    : "|AUTO|NONE")) {
    llmw_reject(encoder, "toolChoice must be AUTO, NONE or, given a tool, REQUIRED; got %.",
                choice);
  }
}

static void check_format(llmw_encoder *encoder, llmw_json *format) {
  llmw_json *schema = llmw_json_get(format, "jsonSchema");
  check_object(encoder, format);
  check_object(encoder, schema);
  if (format && !llmw_json_matches(format, "type", schema ? "JSON" : "JSON|TEXT")) {
    llmw_reject(encoder, "responseFormat.type must be JSON or, without a schema, TEXT.",
                LLMW_NO_TEXT);
  }
  if (!schema) return;
  require(encoder, format, "jsonSchema.name");
  require(encoder, format, "jsonSchema.schema");
}

void llmw_check_request(llmw_encoder *encoder) {
  llmw_json *request = encoder->request;
  llmw_json *messages = llmw_json_get(request, "messages");
  check_object(encoder, request);
  /* As a segment of a path, these two would lead elsewhere however they were escaped. */
  if (llmw_text_is(encoder->model, "|.|..")) {
    llmw_reject(encoder, "The request needs a modelName.", LLMW_NO_TEXT);
  }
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
