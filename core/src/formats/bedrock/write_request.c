/* Amazon Bedrock's Converse and ConverseStream.
 * https://docs.aws.amazon.com/bedrock/latest/APIReference/API_runtime_Converse.html */
#include "request/writing.h"
#include "schema/rewrite.h"

typedef struct file_block {
  const char *key;
  const char *formats; /* Words. They are enums. */
} file_block;

static const file_block file_blocks[] = {
    [LLMW_PIECE_IMAGE] = {"image", "gif|jpeg|png|webp"},
    [LLMW_PIECE_AUDIO] = {"audio", "aac|flac|m4a|mka|mkv|mp3|mp4|mpga|ogg|opus|pcm|wav|webm|x-aac"},
    [LLMW_PIECE_VIDEO] = {"video", "flv|mkv|mov|mp4|mpeg|mpg|three_gp|webm|wmv"},
    [LLMW_PIECE_DOCUMENT] = {"document", "csv|doc|docx|html|md|pdf|txt|xls|xlsx"},
};

static llmw_piece_action adapt_piece(llmw_encoder *encoder, llmw_piece *piece) {
  llmw_sent_file *file = &piece->file;
  bool is_taken = piece->kind != LLMW_PIECE_MEDIA;
  if (!llmw_can(encoder, LLMW_CAN_FLAG_ERRORS)) piece->call.has_failed = false;
  if (piece->kind == LLMW_PIECE_THINKING) is_taken = piece->signature.len || piece->redacted.len;
  if (llmw_is_file(piece)) {
    const char *formats = file_blocks[piece->kind].formats;
    if (piece->text.len && !llmw_text_is(file->format, formats)) file->format = LLMW_LITERAL("txt");
    is_taken =
        llmw_text_is(file->format, formats) && (file->data.len || llmw_text_is(file->uri, "s3:*"));
  }
  return is_taken ? LLMW_PIECE_KEEP : LLMW_PIECE_DROP;
}

static void warn_invalid_history(llmw_encoder *encoder) {
  bool has_prompt = false;
  bool has_document = false;
  bool has_user_turn = false;
  LLMW_EACH_PIECE (piece, encoder->history) {
    has_user_turn |= piece->role == LLMW_ROLE_USER;
    has_prompt |= piece->kind == LLMW_PIECE_PROMPT;
    has_document |= piece->kind == LLMW_PIECE_DOCUMENT;
    if (piece->role == LLMW_ROLE_ASSISTANT && !has_user_turn)
      llmw_warn(encoder, "The history opens with an answer, which @ refuses.");
  }
  if (has_document && !has_prompt)
    llmw_warn(encoder, "A document has no text beside it, which @ refuses.");
}

/* Calls in the history are refused unless some tool is declared. */
static void declare_called_tools(llmw_encoder *encoder) {
  llmw_buffer tools = {0};
  LLMW_EACH_PIECE (piece, encoder->history) {
    if (piece->kind != LLMW_PIECE_CALL || !llmw_is_new(encoder, LLMW_SEEN_TOOL, piece->call.name))
      continue;
    llmw_sent_tool tool = {.name = piece->call.name,
                           .description = LLMW_QUOTED("No longer available. Do not call it."),
                           .schema = LLMW_LITERAL("{\"type\":\"object\"}")};
    llmw_buffer_add_bytes(&tools, &tool, sizeof tool);
    llmw_warn_about(
        encoder,
        "The tool % was declared as unavailable: @ needs the tools that the history calls.",
        tool.name);
  }
  encoder->sent.tools = LLMW_ITEMS(llmw_sent_tool, tools);
  encoder->sent.tool_count = llmw_keep(encoder, &tools).len / sizeof(llmw_sent_tool);
}

static void prepare(llmw_encoder *encoder) {
  warn_invalid_history(encoder);
  /* Only Claude has these. */
  if (!llmw_can(encoder, LLMW_CAN_BUDGET) && !llmw_has_rule(encoder, LLMW_RULE_EFFORT_FOR_BUDGET))
    encoder->sent.thinking = LLMW_THINKING_UNSET;
  if (!encoder->sent.tool_count && !llmw_json_get(encoder->to.extra_body, "toolConfig.tools"))
    declare_called_tools(encoder);
}

/* What a message and a result can both hold. */
static void write_content(llmw_encoder *encoder, llmw_buffer *out, const llmw_piece *piece) {
  (void)encoder;
  const llmw_sent_file *file = &piece->file;
  if (!llmw_is_file(piece)) {
    llmw_write_quoted(out, "text", piece->text);
    return;
  }
  llmw_write_open(out, file_blocks[piece->kind].key, '{');
  if (piece->kind == LLMW_PIECE_DOCUMENT) llmw_write_string(out, "name", file->label);
  llmw_write_string(out, "format", file->format);
  llmw_write_open(out, "source", '{');
  if (file->data.len) {
    llmw_write_quoted(out, "bytes", file->data);
  } else {
    llmw_write_open(out, "s3Location", '{');
    llmw_write_string(out, "uri", file->uri);
    llmw_write_close(out, '}');
  }
  llmw_write_close(out, '}');
  llmw_write_close(out, '}');
}

static void write_thinking(llmw_buffer *out, const llmw_piece *piece) {
  llmw_write_open(out, "reasoningContent", '{');
  if (piece->redacted.len) {
    llmw_write_quoted(out, "redactedContent", piece->redacted);
  } else {
    llmw_write_open(out, "reasoningText", '{');
    llmw_write_quoted(out, "text", piece->text);
    llmw_write_quoted(out, "signature", piece->signature);
    llmw_write_close(out, '}');
  }
  llmw_write_close(out, '}');
}

static void write_call(llmw_buffer *out, const llmw_sent_call *call) {
  llmw_write_open(out, "toolUse", '{');
  llmw_write_string(out, "toolUseId", call->id);
  llmw_write_string(out, "name", call->name);
  llmw_write_source(out, "input", call->args);
  llmw_write_close(out, '}');
}

static void write_result(llmw_encoder *encoder, llmw_buffer *out, const llmw_piece *piece) {
  bool has_failed = piece->call.has_failed;
  llmw_piece text = {.kind = LLMW_PIECE_PROMPT,
                     .text = has_failed && !piece->text.len ? LLMW_QUOTED("Error") : piece->text};
  llmw_write_open(out, "toolResult", '{');
  llmw_write_string(out, "toolUseId", piece->call.id);
  llmw_write_pieces(encoder, out, "content",
                    piece->content.first ? piece->content : (llmw_pieces){&text, &text + 1},
                    write_content);
  if (has_failed) llmw_write_word(out, "status", "error");
  llmw_write_close(out, '}');
}

static void write_block(llmw_encoder *encoder, llmw_buffer *out, const llmw_piece *piece) {
  switch (piece->kind) {
  case LLMW_PIECE_THINKING: write_thinking(out, piece); break;
  case LLMW_PIECE_BLOCK: llmw_write_named_block(out, piece); break;
  case LLMW_PIECE_CALL: write_call(out, &piece->call); break;
  case LLMW_PIECE_RESULT: write_result(encoder, out, piece); break;
  default: write_content(encoder, out, piece); break;
  }
}

static void write_blocks(llmw_encoder *encoder, llmw_buffer *out, const char *key,
                         llmw_pieces pieces) {
  llmw_write_open(out, key, '[');
  LLMW_EACH_PIECE (piece, pieces) {
    llmw_write_piece(encoder, out, piece, write_block);
    if (piece->ends_cache)
      llmw_write_source(out, NULL, LLMW_LITERAL("{\"cachePoint\":{\"type\":\"default\"}}"));
  }
  llmw_write_close(out, ']');
}

static void write_message(llmw_encoder *encoder, llmw_buffer *out, llmw_pieces turn) {
  llmw_write_word(out, "role", turn.first->role == LLMW_ROLE_ASSISTANT ? "assistant" : "user");
  write_blocks(encoder, out, "content", turn);
}

static void write_tool(llmw_buffer *out, const llmw_sent_tool *tool) {
  llmw_write_open(out, "toolSpec", '{');
  llmw_write_string(out, "name", tool->name);
  llmw_write_quoted_text(out, "description", tool->description);
  llmw_write_open(out, "inputSchema", '{');
  llmw_write_source(out, "json", tool->schema);
  llmw_write_close(out, '}');
  llmw_write_switch(out, "strict", tool->strict);
  llmw_write_close(out, '}');
}

static void write_tool_config(llmw_encoder *encoder, llmw_buffer *out) {
  static const char *const choices[] = {
      [LLMW_CHOICE_AUTO] = "auto", [LLMW_CHOICE_REQUIRED] = "any", [LLMW_CHOICE_NAMED] = "tool"};
  const llmw_sent_parameters *sent = &encoder->sent;
  size_t config = llmw_open_group(out, "toolConfig");
  llmw_write_tools(encoder, out, "tools", write_tool);
  if (choices[sent->choice]) {
    llmw_write_open(out, "toolChoice", '{');
    llmw_write_open(out, choices[sent->choice], '{');
    if (sent->chosen) llmw_write_string(out, "name", sent->chosen->name);
    llmw_write_close(out, '}');
    llmw_write_close(out, '}');
  }
  llmw_close_group(out, config);
}

static void write_output_config(llmw_buffer *out, const llmw_sent_parameters *sent) {
  size_t config = llmw_open_group(out, "outputConfig");
  if (sent->schema.len) {
    llmw_write_open(out, "textFormat", '{');
    llmw_write_word(out, "type", "json_schema");
    llmw_write_open(out, "structure", '{');
    llmw_write_open(out, "jsonSchema", '{');
    llmw_write_string(out, "name", sent->schema_name);
    llmw_write_string(out, "schema", sent->schema);
    llmw_write_close(out, '}');
    llmw_write_close(out, '}');
    llmw_write_close(out, '}');
  }
  llmw_write_word(out, "effort", sent->effort);
  llmw_close_group(out, config);
}

static void write_body(llmw_encoder *encoder, llmw_buffer *out) {
  static const char *const numbers[LLMW_NUMBER_PARAMETERS] = {
      [LLMW_TEMPERATURE] = "temperature", [LLMW_TOP_P] = "topP"};
  const llmw_sent_parameters *sent = &encoder->sent;
  if (encoder->system.first != encoder->system.end)
    write_blocks(encoder, out, "system", encoder->system);
  llmw_write_turns(encoder, out, "messages", write_message);
  size_t inference = llmw_open_group(out, "inferenceConfig");
  llmw_write_numbers(out, sent, numbers);
  llmw_write_count(out, "maxTokens", sent->limit);
  llmw_write_stops(out, "stopSequences", sent->stops);
  llmw_close_group(out, inference);
  write_tool_config(encoder, out);
  size_t fields = llmw_open_group(out, "additionalModelRequestFields");
  llmw_write_claude_thinking(out, sent);
  llmw_close_group(out, fields);
  write_output_config(out, sent);
}

const llmw_request_dialect llmw_bedrock_request = {
    .key_header = LLMW_BEARER,
    .path = "/model/*/converse",
    .stream_path = "/model/*/converse-stream",
    .adapt_piece = adapt_piece,
    .prepare = prepare,
    .write_body = write_body,
    .capabilities = LLMW_CAN_STOP | LLMW_CAN_CHOOSE_REQUIRED | LLMW_CAN_CHOOSE_NAME |
                    LLMW_CAN_STRICT_TOOL | LLMW_CAN_SCHEMA | LLMW_CAN_EFFORT |
                    LLMW_CAN_EFFORT_NONE | LLMW_CAN_EFFORT_XHIGH | LLMW_CAN_EFFORT_MAX |
                    LLMW_CAN_BUDGET | LLMW_CAN_EFFORT_WITH_BUDGET | LLMW_CAN_MARK_CACHE |
                    LLMW_CAN_FLAG_ERRORS,
    .server_calls = "toolUse",
    .name_marks = "_-",
    .schema_rules = LLMW_CLAUDE_SCHEMAS,
    .result_files = LLMW_IMAGES_AND_DOCUMENTS | 1 << LLMW_PIECE_VIDEO,
    .least_budget = 1024,
    .longest_id = 64,
    .alternates = true,
    .has_results_in_user_turns = true,
    .rejects_other_images = true,
    .rejects_blank_text = true,
    .rejects_final_thinking = true,
};
