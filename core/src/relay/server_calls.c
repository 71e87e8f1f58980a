#include "relay/server_calls.h"

/* The first row whose `types` has a block's type describes it. A NULL path stands for the whole
 * block. */
static const struct {
  const char *types;
  bool is_call;
  bool is_result;
  const char *input;
  const char *output;
} rows[] = {
    /* Anthropic and Bedrock. */
    {"server_tool_use|mcp_tool_use|toolUse", true, false, "input"},
    /* Responses. */
    {"mcp_approval_request", true, false, "arguments"},
    {"mcp_call|web_search_call|file_search_call|code_interpreter_call|image_generation_call", true,
     true, "arguments|action|queries|code"},
    /* Gemini, and its Interactions. */
    {"executableCode", true, false},
    {"toolCall|google_search_call|google_maps_call|code_execution_call|url_context_call|"
     "mcp_server_tool_call",
     true, false, "args|arguments"},
    {"codeExecutionResult", false, true},
    {"*", false, true, NULL, "content|result|response"},
};

static llmw_string name_of(llmw_json *block, llmw_string type) {
  llmw_string name = llmw_json_text_at(block, "name|toolType");
  if (name.len) return name;
  if (llmw_text_is(type, "executableCode")) return LLMW_LITERAL("code_execution");
  size_t end = llmw_text_find(type, LLMW_LITERAL("_call"));
  return (llmw_string){type.data, end < type.len ? end : type.len};
}

static llmw_string input_of(llmw_reply *reply, llmw_server_calls *calls, llmw_json *block,
                            const char *path) {
  llmw_json *input = path ? llmw_json_get(block, path) : block;
  if (llmw_json_is(input, LLMW_JSON_STRING) && llmw_json_is_word(llmw_json_key(input), "arguments"))
    input = llmw_parse_for(reply, &calls->arguments, llmw_json_text(input));
  return input ? llmw_json_source(input) : LLMW_LITERAL("{}");
}

/* Gemini's code and its result have no ids, and follow each other. */
static llmw_string made_id(llmw_reply *reply, llmw_server_calls *calls, const llmw_reply_part *part,
                           bool is_call) {
  llmw_buffer *id = &calls->made_id;
  if (is_call) {
    id->len = 0;
    llmw_buffer_add(id, reply->stream_id);
    llmw_buffer_add_literal(id, "_call_");
    llmw_buffer_add_number(id, part->number);
    llmw_check_memory(reply, id);
  }
  return llmw_buffer_text(id);
}

llmw_server_call llmw_server_call_in(llmw_reply *reply, llmw_server_calls *calls,
                                     const llmw_reply_part *part) {
  llmw_json *block = llmw_parse_for(reply, &calls->block, part->text);
  size_t row = 0;
  while (!llmw_text_is(part->name, rows[row].types)) row++;
  bool is_call = rows[row].is_call;
  llmw_server_call call = {
      .id = llmw_json_text_at(block, is_call ? "id|toolUseId" : "tool_use_id|toolUseId|call_id|id"),
      .is_mcp = llmw_text_is(part->name, "mcp_*"),
      .approval_id = llmw_json_text_at(block, "approval_request_id"),
      .has_failed = llmw_json_get(block, "error|content.error_code") ||
                    llmw_json_flag(block, "is_error") ||
                    llmw_json_matches(block, "status", "failed|error")};
  if (!block || (!is_call && !llmw_text_contains(part->name, "result|response")))
    return (llmw_server_call){0};
  if (!call.id.len) call.id = made_id(reply, calls, part, is_call);
  if (is_call) {
    call.name = name_of(block, part->name);
    call.input = input_of(reply, calls, block, rows[row].input);
  }
  /* In Interactions a search of files has its result in a block of its own. */
  if (rows[row].is_result && (!is_call || part->dialect != LLMW_DIALECT_GEMINI_INTERACTIONS)) {
    llmw_json *output = rows[row].output ? llmw_json_get(block, rows[row].output) : NULL;
    call.output = llmw_json_source(output ? output : block);
  }
  return call;
}

void llmw_server_calls_free(llmw_server_calls *calls) {
  llmw_document_free(&calls->block);
  llmw_document_free(&calls->arguments);
  llmw_buffer_free(&calls->made_id);
}
