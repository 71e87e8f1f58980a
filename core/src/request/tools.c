/* The tools that the model may call, the choice among them, and their names. */
#include <string.h>

#include "request/parts.h"
#include "request/template.h"
#include "schema/rewrite.h"

enum {
  LONGEST_NAME = 64
};

llmw_json *llmw_find_tool(const llmw_encoder *encoder, llmw_string name) {
  LLMW_EACH_ITEM (tool, llmw_json_get(encoder->request, "toolSpecifications")) {
    if (llmw_text_equal(llmw_json_text_at(tool, "name"), name)) return tool;
  }
  return NULL;
}

static llmw_string legal_name(llmw_encoder *encoder, llmw_string name) {
  const char *marks = encoder->dialect->name_marks;
  if (!marks) return name;
  llmw_buffer legal = {0};
  for (size_t i = 0; i < name.len && i < LONGEST_NAME; i++) {
    char c = name.data[i];
    llmw_buffer_add_char(&legal,
                         (char)(llmw_is_alphanumeric(c) || (c && strchr(marks, c)) ? c : '_'));
  }
  return llmw_keep(encoder, &legal);
}

llmw_string llmw_valid_call_name(llmw_encoder *encoder, llmw_string name) {
  llmw_string legal = legal_name(encoder, name);
  if (llmw_text_equal(legal, name) || llmw_find_tool(encoder, name)) return name;
  llmw_warn_about(encoder, "A call of % was sent with a name that @ takes.", name);
  /* It must not pass for a call of another tool. */
  for (size_t i = 0; i < LONGEST_NAME && llmw_find_tool(encoder, legal); i++)
    legal = legal_name(encoder, llmw_keep_joined(encoder, "_", legal));
  return legal;
}

/* Returns whether the tool is strict. */
static bool add_tool(llmw_encoder *encoder, llmw_buffer *list, llmw_json *tool) {
  llmw_json *schema = llmw_json_get(tool, "parameters");
  if (!llmw_json_has_children(schema))
    schema = llmw_parse_scratch(encoder, LLMW_LITERAL("{\"type\":\"object\",\"properties\":{}}"));
  bool is_strict = llmw_json_flag(tool, "strict");
  llmw_values values = {.json = tool, .name = llmw_json_text_at(tool, "name")};
  if (is_strict && llmw_can(encoder, LLMW_CAN_STRICT_TOOL)) values.strict = LLMW_SET;
  values.schema = llmw_rewrite_schema(
      encoder, schema, values.strict.len ? LLMW_SCHEMA_STRICT_TOOL : LLMW_SCHEMA_TOOL);
  /* Renaming it would rename the calls that the program has to run. */
  if (!llmw_text_equal(legal_name(encoder, values.name), values.name))
    llmw_warn_about(encoder, "A tool is called %, which @ may refuse.", values.name);
  llmw_add_template(list, encoder->dialect->tool, &values);
  return is_strict;
}

/* Returns false if no tool is to be sent. */
static bool set_choice(llmw_encoder *encoder, llmw_values *body, llmw_string name) {
  body->choice =
      name.len ? LLMW_LITERAL("REQUIRED") : llmw_json_text_at(encoder->request, "toolChoice");
  if (llmw_text_is(body->choice, "NONE") && !llmw_can(encoder, LLMW_CAN_CHOOSE_NONE)) {
    llmw_warn_about(encoder, "The tools were left out: @ has no toolChoice %.", body->choice);
    return false;
  }
  if (llmw_can(encoder, LLMW_CAN_CHOOSE_NAME)) {
    body->name = name;
  } else if (name.len) {
    llmw_warn_about(encoder, "Only the tool % was sent: @ has no toolChoice by name.", name);
  }
  if (llmw_text_is(body->choice, "REQUIRED") && !llmw_can(encoder, LLMW_CAN_CHOOSE_REQUIRED)) {
    llmw_warn_about(encoder, "The model may call no tool: @ has no toolChoice %.", body->choice);
    body->choice = LLMW_NO_TEXT;
  }
  return true;
}

void llmw_set_tools(llmw_encoder *encoder, llmw_values *body) {
  llmw_json *tools = llmw_json_get(encoder->request, "toolSpecifications");
  llmw_string name = llmw_json_text_at(encoder->request, "toolChoice.name");
  if (!llmw_json_has_children(tools) || !set_choice(encoder, body, name)) return;
  llmw_json *only = body->name.len ? NULL : llmw_find_tool(encoder, name);
  llmw_buffer list = {0};
  bool is_any_strict = false;
  bool are_all_strict = true;
  LLMW_EACH_ITEM (tool, tools) {
    if (only && tool != only) continue;
    bool is_strict = add_tool(encoder, &list, tool);
    is_any_strict |= is_strict;
    are_all_strict &= is_strict;
  }
  body->tools = llmw_keep(encoder, &list);
  if (!is_any_strict || llmw_can(encoder, LLMW_CAN_STRICT_TOOL)) return;
  if (!llmw_can(encoder, LLMW_CAN_STRICT_TOOLS)) {
    llmw_warn_unsupported(encoder, "strict");
  } else if (are_all_strict) {
    body->strict_tools = LLMW_SET;
  } else {
    llmw_warn(encoder, "\"strict\" was left out: @ has it only for all tools.");
  }
}
