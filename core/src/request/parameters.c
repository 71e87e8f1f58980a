/* The tools, and warnings for the parameters that a dialect lacks. */
#include "request/template.h"

/* With the capability that each needs, if any. */
static const struct {
  const char *names;
  uint32_t capability;
} parameters[] = {
    {"llmweave|messages|modelName|toolSpecifications|toolChoice|responseFormat|extraBody|"
     "temperature|topP|maxOutputTokens",
     0},
    {"topK", LLMW_CAN_TOP_K},
    {"frequencyPenalty|presencePenalty", LLMW_CAN_PENALTIES},
    {"stopSequences", LLMW_CAN_STOP},
};

static bool is_supported(const llmw_encoder *encoder, llmw_string name) {
  for (size_t i = 0; i < LLMW_COUNT(parameters); i++) {
    if (llmw_text_is(name, parameters[i].names))
      return !parameters[i].capability || llmw_can(encoder, parameters[i].capability);
  }
  return false;
}

llmw_string llmw_render_tools(llmw_encoder *encoder) {
  llmw_json *tools = llmw_json_get(encoder->request, "toolSpecifications");
  llmw_string choice = llmw_json_text_at(encoder->request, "toolChoice");
  if (!llmw_json_first(tools, LLMW_JSON_ARRAY)) return LLMW_NO_TEXT;
  if (llmw_text_is(choice, "NONE") && !llmw_can(encoder, LLMW_CAN_CHOOSE_NONE)) {
    llmw_warn(encoder, "The tools were left out: @ has no toolChoice %.", choice);
    return LLMW_NO_TEXT;
  }
  if (llmw_text_is(choice, "REQUIRED") && !llmw_can(encoder, LLMW_CAN_CHOOSE_REQUIRED)) {
    llmw_warn(encoder, "The model may call no tool: @ has no toolChoice %.", choice);
  }
  llmw_buffer list = {0};
  LLMW_EACH_ITEM (tool, tools) {
    llmw_values values = {
        .json = tool,
        .name = llmw_json_text_at(tool, "name"),
        .args = llmw_object_text(encoder, llmw_json_source(llmw_json_get(tool, "parameters")))};
    if (values.args.len <= LLMW_LITERAL("{}").len)
      values.args = LLMW_LITERAL("{\"type\":\"object\",\"properties\":{}}");
    llmw_add_template(&list, encoder->dialect->tool, &values);
  }
  return llmw_keep(encoder, &list);
}

void llmw_warn_unsupported_parameters(llmw_encoder *encoder) {
  LLMW_EACH_MEMBER (value, encoder->request) {
    llmw_string name = llmw_json_text(llmw_json_key(value));
    bool is_unset =
        value->type == LLMW_JSON_NULL || (value->type == LLMW_JSON_ARRAY && value->size == 1);
    if (is_unset || is_supported(encoder, name)) continue;
    llmw_warn(encoder, "% was left out: @ has no such parameter.", name);
  }
  llmw_json *format = llmw_json_get(encoder->request, "responseFormat");
  if (llmw_json_matches(format, "type", "JSON") && !llmw_json_get(format, "jsonSchema") &&
      !llmw_can(encoder, LLMW_CAN_JSON_MODE)) {
    llmw_warn(encoder, "responseFormat was left out: @ gives JSON only for a jsonSchema.",
              LLMW_NO_TEXT);
  }
}
