/* OpenAI Responses. https://platform.openai.com/docs/api-reference/responses/create */
#include "formats/openai-responses/write_request.h"
#include "request/history.h"
#include "schema/rewrite.h"

static bool is_stored(llmw_encoder *encoder) {
  return !encoder->must_not_store &&
         !llmw_json_is(llmw_json_get(encoder->to.extra_body, "store"), LLMW_JSON_FALSE);
}

/* A reasoning item is all in its first part. Unless the server stores it, it must be encrypted. */
static llmw_piece_action adapt_thinking(llmw_encoder *encoder, llmw_piece *piece) {
  const llmw_piece *before = llmw_last_piece(encoder);
  if (!piece->fields.len)
    return before && before->kind == LLMW_PIECE_THINKING ? LLMW_PIECE_SKIP : LLMW_PIECE_DROP;
  llmw_json *item = llmw_parse_scratch(encoder, piece->fields);
  bool is_taken = llmw_has_rule(encoder, LLMW_RULE_PLAIN_REASONING)
                      ? llmw_json_has_children(llmw_json_get(item, "content"))
                      : piece->signature.len || is_stored(encoder);
  return is_taken && llmw_json_matches(item, "type", "reasoning") ? LLMW_PIECE_KEEP
                                                                  : LLMW_PIECE_DROP;
}

/* As input, an image's item has none of the settings that it came with. */
static llmw_piece_action adapt_media(llmw_encoder *encoder, llmw_piece *piece) {
  llmw_json *item = llmw_parse_scratch(encoder, piece->fields);
  bool is_image = llmw_json_matches(item, "type", "image_generation_call");
  return is_image && piece->file.data.len && llmw_json_text_at(item, "id").len ? LLMW_PIECE_KEEP
                                                                               : LLMW_PIECE_DROP;
}

static llmw_piece_action adapt_piece(llmw_encoder *encoder, llmw_piece *piece) {
  const llmw_sent_file *file = &piece->file;
  switch (piece->kind) {
  case LLMW_PIECE_IMAGE:
  case LLMW_PIECE_DOCUMENT:
    return file->data.len || file->url.len || file->id.len ? LLMW_PIECE_KEEP : LLMW_PIECE_DROP;
  case LLMW_PIECE_AUDIO:
  case LLMW_PIECE_VIDEO: return LLMW_PIECE_DROP;
  case LLMW_PIECE_TEXT:
  case LLMW_PIECE_REFUSAL: return piece->text.len ? LLMW_PIECE_KEEP : LLMW_PIECE_SKIP;
  case LLMW_PIECE_THINKING: return adapt_thinking(encoder, piece);
  case LLMW_PIECE_MEDIA: return adapt_media(encoder, piece);
  case LLMW_PIECE_CALL:
  case LLMW_PIECE_RESULT: llmw_adapt_responses_call(encoder, piece); break;
  case LLMW_PIECE_BLOCK:
    if (llmw_text_is(piece->name, "mcp_approval_request"))
      llmw_is_new(encoder, LLMW_SEEN_APPROVAL_REQUEST,
                  llmw_json_text_at(llmw_parse_scratch(encoder, piece->block), "id"));
    break;
  default: break;
  }
  return LLMW_PIECE_KEEP;
}

static void write_tool(llmw_buffer *out, const llmw_sent_tool *tool) {
  llmw_write_word(out, "type", tool->schema.len ? "function" : "custom");
  llmw_write_function(out, tool, "parameters");
  if (tool->schema.len) {
    llmw_write_switch(out, "strict", tool->strict);
  } else if (tool->declared->grammar.len) {
    llmw_write_open(out, "format", '{');
    llmw_write_word(out, "type", "grammar");
    llmw_write_string(out, "syntax", tool->declared->grammar_syntax);
    llmw_write_quoted(out, "definition", tool->declared->grammar);
    llmw_write_close(out, '}');
  }
}

/* Its `type` is among its native members. */
static void write_built_in_tool(llmw_buffer *out, const llmw_sent_tool *tool) {
  llmw_write_quoted_text(out, "description", tool->description);
  llmw_write_value(out, "parameters", tool->declared->schema);
}

/* A client's tool that an item of the input declares, which is being sent too. */
static bool is_in_input(llmw_encoder *encoder, const llmw_sent_tool *tool) {
  return llmw_json_get(llmw_parse_scratch(encoder, tool->native), "givenIn");
}

static void write_any_tool(llmw_encoder *encoder, llmw_buffer *out, llmw_sent_tool tool) {
  if (is_in_input(encoder, &tool)) return;
  /* Here it is on unless it is turned off, and would make every parameter required. */
  if (!tool.strict && !encoder->is_passed_on) tool.strict = LLMW_OFF;
  bool is_built_in = llmw_json_get(llmw_parse_scratch(encoder, tool.native), "type");
  llmw_write_tool(encoder, out, &tool, is_built_in ? write_built_in_tool : write_tool);
}

/* Returns the tool after the last of the namespace. */
static const llmw_sent_tool *write_namespace(llmw_encoder *encoder, llmw_buffer *out,
                                             const llmw_sent_tool *tool,
                                             const llmw_sent_tool *end) {
  llmw_string name = tool->space;
  llmw_write_open(out, NULL, '{');
  llmw_write_word(out, "type", "namespace");
  llmw_write_string(out, "name", name);
  llmw_write_quoted(out, "description", tool->declared->space_description);
  llmw_write_open(out, "tools", '[');
  for (; tool != end && llmw_text_equal(tool->space, name); tool++)
    write_any_tool(encoder, out, *tool);
  llmw_write_close(out, ']');
  llmw_write_close(out, '}');
  return tool;
}

static void write_tools(llmw_encoder *encoder, llmw_buffer *out) {
  if (!encoder->sent.tool_count) return;
  const llmw_sent_tool *end = encoder->sent.tools + encoder->sent.tool_count;
  llmw_write_open(out, "tools", '[');
  for (const llmw_sent_tool *tool = encoder->sent.tools; tool != end;) {
    if (tool->space.len && !is_in_input(encoder, tool)) {
      tool = write_namespace(encoder, out, tool, end);
    } else {
      write_any_tool(encoder, out, *tool++);
    }
  }
  llmw_write_close(out, ']');
}

static void write_tool_choice(llmw_buffer *out, const llmw_sent_parameters *sent) {
  static const char *const choices[LLMW_CHOICE_NAMED] = {[LLMW_CHOICE_AUTO] = "auto",
                                                         [LLMW_CHOICE_NONE] = "none",
                                                         [LLMW_CHOICE_REQUIRED] = "required"};
  if (!sent->chosen) {
    llmw_write_word(out, "tool_choice", choices[sent->choice]);
    return;
  }
  llmw_write_open(out, "tool_choice", '{');
  llmw_write_word(out, "type", sent->chosen->schema.len ? "function" : "custom");
  llmw_write_string(out, "name", sent->chosen->name);
  llmw_write_close(out, '}');
}

static void write_text_format(llmw_buffer *out, const llmw_sent_parameters *sent) {
  if (!sent->wants_json) return;
  llmw_write_open(out, "text", '{');
  llmw_write_open(out, "format", '{');
  llmw_write_word(out, "type", sent->schema.len ? "json_schema" : "json_object");
  if (sent->schema.len) {
    llmw_write_string(out, "name", sent->schema_name);
    llmw_write_source(out, "schema", sent->schema);
    llmw_write_switch(out, "strict", sent->strict);
  }
  llmw_write_close(out, '}');
  llmw_write_close(out, '}');
}

/* Reasoning then has to come back encrypted. Other servers, and models that do not reason, refuse
 * to be asked for that. */
static void write_no_storing(const llmw_encoder *encoder, llmw_buffer *out) {
  llmw_write_bool(out, "store", false);
  if (llmw_text_is(encoder->server, "openai-responses|azure") && llmw_can(encoder, LLMW_CAN_EFFORT))
    llmw_write_list(out, "include", LLMW_LITERAL("\"reasoning.encrypted_content\""));
}

static void write_body(llmw_encoder *encoder, llmw_buffer *out) {
  static const char *const numbers[LLMW_NUMBER_PARAMETERS] = {
      [LLMW_TEMPERATURE] = "temperature", [LLMW_TOP_P] = "top_p"};
  const llmw_sent_parameters *sent = &encoder->sent;
  llmw_write_string(out, "model", sent->model);
  llmw_write_responses_input(encoder, out);
  llmw_write_numbers(out, sent, numbers);
  llmw_write_count(out, "max_output_tokens", sent->limit);
  write_tools(encoder, out);
  if (!llmw_sends_clients_choice(encoder)) write_tool_choice(out, sent);
  llmw_write_switch(out, "parallel_tool_calls", sent->parallel_calls);
  write_text_format(out, sent);
  size_t reasoning = llmw_open_group(out, "reasoning");
  llmw_write_word(out, "effort", llmw_effort_or_none(sent));
  llmw_close_group(out, reasoning);
  if (encoder->must_not_store) write_no_storing(encoder, out);
  llmw_write_flag(out, "stream", sent->stream);
}

const llmw_request_dialect llmw_openai_responses_request = {
    .base_url = "https://api.openai.com/v1",
    .key_header = LLMW_BEARER,
    .path = "/responses",
    .adapt_piece = adapt_piece,
    .write_body = write_body,
    .capabilities = LLMW_CAN_CHOOSE | LLMW_CAN_STRICT_TOOL | LLMW_CAN_SERIAL_CALLS | LLMW_CAN_JSON |
                    LLMW_CAN_ANY_EFFORT | LLMW_CAN_CACHE_ITSELF | LLMW_CAN_CITATIONS |
                    LLMW_CAN_LATE_SYSTEM,
    .rare_capabilities = LLMW_CAN_CUSTOM_TOOLS | LLMW_CAN_NAMESPACES,
    .stored_history = "previous_response_id|conversation|prompt",
    .stored_items = "item_reference|compaction*|context_compaction",
    .allowed_tools = "tool_choice.tools",
    .native_groups = "reasoning|text|format|content",
    .unmissed_natives = "givenIn|additional_tools|type|role|id|status|execution|call_id|arguments|"
                        "action*|operation|output",
    .name_marks = "_-",
    .schema_rules = LLMW_OPENAI_SCHEMAS,
    .result_files = LLMW_IMAGES_AND_DOCUMENTS,
    .longest_id = 64,
    .has_system_among_turns = true,
    .has_namespaces = true,
    .takes_approvals = true,
    .takes_refusals = true,
    .rejects_final_thinking = true,
};
