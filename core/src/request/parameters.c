/* What a dialect can express is what its body's template mentions, so the two cannot disagree. */
#include "request/template.h"

static bool mentions(llmw_encoder *encoder, const char *prefix, llmw_string name) {
  llmw_string wanted = llmw_keep_joined(encoder, prefix, name);
  return wanted.len &&
         llmw_text_find(llmw_text_of(encoder->dialect->body), wanted) != LLMW_NOT_FOUND;
}

llmw_string llmw_render_tools(llmw_encoder *encoder) {
  llmw_json *tools = llmw_json_get(encoder->request, "toolSpecifications");
  llmw_string choice = llmw_json_text_at(encoder->request, "toolChoice");
  if (!llmw_json_first(tools, LLMW_JSON_ARRAY)) return LLMW_NO_TEXT;
  if (!llmw_text_is(choice, "|AUTO") && !mentions(encoder, "#toolChoice=", choice)) {
    if (llmw_text_is(choice, "NONE")) {
      llmw_warn(encoder, "The tools were left out: @ has no toolChoice %.", choice);
      return LLMW_NO_TEXT;
    }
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
    bool is_everywhere = llmw_text_is(
        name, "llmweave|messages|modelName|toolSpecifications|toolChoice|responseFormat|extraBody");
    bool is_parameter = llmw_text_is(
        name,
        "temperature|topP|topK|frequencyPenalty|presencePenalty|maxOutputTokens|stopSequences");
    if (is_unset || is_everywhere || (is_parameter && mentions(encoder, "$", name))) continue;
    llmw_warn(encoder, "% was left out: @ has no such parameter.", name);
  }
  llmw_json *format = llmw_json_get(encoder->request, "responseFormat");
  if (llmw_json_matches(format, "type", "JSON") && !llmw_json_get(format, "jsonSchema") &&
      !mentions(encoder, "#responseFormat.type", LLMW_NO_TEXT)) {
    llmw_warn(encoder, "responseFormat was left out: @ gives JSON only for a jsonSchema.",
              LLMW_NO_TEXT);
  }
}
