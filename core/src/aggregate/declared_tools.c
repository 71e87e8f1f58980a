#include "aggregate/declared_tools.h"

#include "base/tool_alias.h"

static uint64_t key_of(llmw_string space, llmw_string name) {
  return llmw_text_hash(llmw_text_hash(space.len, space), name) | 1;
}

static bool add_name(llmw_declared_tools *tools, uint64_t key, llmw_json *tool) {
  llmw_map_value *value = llmw_map_at(&tools->by_name, key);
  if (value) value->pointer = tool;
  return value != NULL;
}

static bool add_tool(llmw_declared_tools *tools, llmw_json *tool) {
  llmw_string space = llmw_json_text_at(tool, "namespace");
  llmw_string name = llmw_json_text_at(tool, "name");
  llmw_buffer alias = {0};
  llmw_add_tool_alias(&alias, space, name);
  bool is_added = !alias.failed && add_name(tools, key_of(space, name), tool) &&
                  add_name(tools, key_of(LLMW_NO_TEXT, llmw_buffer_text(&alias)), tool) &&
                  add_name(tools, key_of(space, llmw_buffer_text(&alias)), tool);
  llmw_buffer_free(&alias);
  return is_added;
}

llmw_status llmw_declare_tools(llmw_declared_tools *tools, llmw_string json) {
  llmw_declared_tools_free(tools);
  llmw_buffer_add(&tools->json, json);
  llmw_json_result result =
      llmw_document_parse(&tools->document, llmw_buffer_text(&tools->json), LLMW_JSON_DEEPEST);
  if (tools->json.failed || result == LLMW_JSON_NO_MEMORY) return LLMW_ERR_NOMEM;
  llmw_json *list = llmw_document_root(&tools->document);
  if (!llmw_json_is(list, LLMW_JSON_ARRAY)) return LLMW_ERR_INVALID;
  LLMW_EACH_ITEM (tool, list) {
    if (llmw_json_text_at(tool, "name").len && !add_tool(tools, tool)) return LLMW_ERR_NOMEM;
  }
  return LLMW_OK;
}

llmw_json *llmw_declared_tool(const llmw_declared_tools *tools, llmw_string space,
                              llmw_string name) {
  if (!tools->by_name.count) return NULL;
  return (llmw_json *)llmw_map_get(&tools->by_name, key_of(space, name)).pointer;
}

void llmw_declared_tools_free(llmw_declared_tools *tools) {
  llmw_buffer_free(&tools->json);
  llmw_document_free(&tools->document);
  llmw_map_free(&tools->by_name);
}
