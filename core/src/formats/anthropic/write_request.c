/* Anthropic Messages. https://platform.claude.com/docs/en/api/messages */
#include "request/writing.h"
#include "schema/rewrite.h"

enum {
  ADAPTIVE_THINKING_TOKENS = 16384 /* Room in the default limit where no budget says how much. */
};

static bool has_place_for(const llmw_encoder *encoder, const llmw_piece *piece) {
  const llmw_sent_file *file = &piece->file;
  switch (piece->kind) {
  case LLMW_PIECE_IMAGE: return file->data.len || file->url.len || file->id.len;
  case LLMW_PIECE_DOCUMENT:
    return piece->text.len || file->id.len ||
           (llmw_text_is(file->format, "pdf") && (file->url.len || file->data.len));
  case LLMW_PIECE_AUDIO:
  case LLMW_PIECE_VIDEO:
  case LLMW_PIECE_MEDIA: return false;
  case LLMW_PIECE_THINKING:
    return piece->signature.len || piece->redacted.len ||
           llmw_can(encoder, LLMW_CAN_UNSIGNED_THINKING);
  default: return true;
  }
}

static llmw_piece_action adapt_piece(llmw_encoder *encoder, llmw_piece *piece) {
  return has_place_for(encoder, piece) ? LLMW_PIECE_KEEP : LLMW_PIECE_DROP;
}

/* max_tokens is required, and must exceed the thinking budget. */
static void set_limit(llmw_encoder *encoder) {
  llmw_sent_parameters *sent = &encoder->sent;
  int64_t budget = llmw_json_count(encoder->to.extra_body, "thinking.budget_tokens");
  if (sent->limit >= 0) {
    if (sent->limit <= budget)
      llmw_warn(encoder, "maxOutputTokens does not exceed the thinking budget, which @ refuses.");
    return;
  }
  if (budget < 0) budget = sent->thinking == LLMW_THINKING_ADAPTIVE ? ADAPTIVE_THINKING_TOKENS : 0;
  sent->limit = llmw_fit_limit(encoder, LLMW_DEFAULT_ANSWER_TOKENS + budget);
}

/* A client's system message has its block's members beside its own. */
static void divide_natives(llmw_encoder *encoder, llmw_piece *piece) {
  llmw_buffer members[2] = {{0}};
  for (int i = 0; i < 2; i++) llmw_write_open(&members[i], NULL, '{');
  LLMW_EACH_MEMBER (value, llmw_parse_scratch(encoder, piece->message_native)) {
    bool is_blocks = piece < encoder->system.end ||
                     llmw_json_is_word(llmw_json_key(value), "cache_control|citations");
    llmw_write_member(&members[is_blocks], value);
  }
  for (int i = 0; i < 2; i++) llmw_write_close(&members[i], '}');
  piece->message_native = llmw_keep(encoder, &members[0]);
  piece->native = llmw_keep(encoder, &members[1]);
}

/* See read_reasoning in read_request.c. */
static void keep_clients_reasoning(llmw_encoder *encoder) {
  llmw_sent_parameters *sent = &encoder->sent;
  llmw_json *native = llmw_parse_scratch(encoder, encoder->chat->native.json);
  if (sent->thinking != LLMW_THINKING_ADAPTIVE) return;
  if (llmw_json_matches(native, "thinking.type", "adaptive")) {
    if (encoder->chat->effort == LLMW_EFFORT_HIGH) sent->effort = NULL;
  } else if (llmw_json_get(native, "output_config.effort")) {
    sent->thinking = LLMW_THINKING_UNSET;
  }
}

static void prepare(llmw_encoder *encoder) {
  const llmw_string *numbers = encoder->sent.numbers;
  /* The current version of the API refuses the sampling parameters. */
  bool samples = numbers[LLMW_TEMPERATURE].len || numbers[LLMW_TOP_P].len ||
                 numbers[LLMW_TOP_K].len ||
                 llmw_json_get(encoder->to.extra_body, "temperature|top_p|top_k");
  llmw_buffer_add_literal(&encoder->headers, samples ? "anthropic-version: 2023-06-01\n"
                                                     : "anthropic-version: 2026-10-21\n");
  set_limit(encoder);
  if (llmw_sends_native(encoder, encoder->chat->native)) keep_clients_reasoning(encoder);
  llmw_pieces all = llmw_all_pieces(encoder);
  LLMW_EACH_PIECE (piece, all) {
    if (piece->kind == LLMW_PIECE_SYSTEM && piece->message_native.len)
      divide_natives(encoder, piece);
  }
}

static void add_line(llmw_buffer *text, llmw_string line) {
  if (text->len && line.len) llmw_buffer_add_char(text, '\n');
  llmw_buffer_add(text, line);
}

static void add_native_text(llmw_buffer *text, llmw_json *block) {
  if (llmw_json_matches(block, "type", "tool_reference")) {
    llmw_buffer_add_literal(text, "This tool can be called: ");
    llmw_buffer_add(text, llmw_json_text_at(block, "tool_name"));
  }
  llmw_json *content = llmw_json_get(block, "content|source.content");
  if (!content || !llmw_json_matches(block, "type", "search_result|document")) return;
  add_line(text, llmw_json_text_at(block, "title"));
  add_line(text, llmw_json_text_at(block, "source|context"));
  add_line(text, llmw_json_text(content));
  LLMW_EACH_ITEM (item, content) {
    add_line(text, llmw_json_text_at(item, "text"));
    if (llmw_json_has(item, "text")) continue;
    text->len = 0; /* Its image would be lost. */
    return;
  }
}

static void write_source(llmw_buffer *out, const llmw_piece *piece) {
  const llmw_sent_file *file = &piece->file;
  llmw_write_open(out, "source", '{');
  if (piece->text.len) {
    llmw_write_word(out, "type", "text");
    llmw_write_word(out, "media_type", "text/plain");
    llmw_write_quoted(out, "data", piece->text);
  } else if (file->data.len) {
    llmw_write_word(out, "type", "base64");
    llmw_write_string(out, "media_type", file->mime_type);
    llmw_write_quoted(out, "data", file->data);
  } else {
    llmw_write_word(out, "type", file->url.len ? "url" : "file");
    llmw_write_string(out, file->url.len ? "url" : "file_id", file->uri);
  }
  llmw_write_close(out, '}');
}

/* What a message and a result can both hold. */
static void write_content(llmw_encoder *encoder, llmw_buffer *out, const llmw_piece *piece) {
  (void)encoder;
  if (piece->kind == LLMW_PIECE_IMAGE) {
    llmw_write_word(out, "type", "image");
    write_source(out, piece);
  } else if (piece->kind == LLMW_PIECE_DOCUMENT) {
    llmw_write_word(out, "type", "document");
    llmw_write_text(out, "title", piece->file.name);
    write_source(out, piece);
  } else {
    llmw_write_text_part(out, piece->text);
    if (piece->citations.len) llmw_write_list(out, "citations", piece->citations);
  }
}

static void write_thinking(llmw_buffer *out, const llmw_piece *piece) {
  if (piece->redacted.len) {
    llmw_write_word(out, "type", "redacted_thinking");
    llmw_write_quoted(out, "data", piece->redacted);
  } else {
    llmw_write_word(out, "type", "thinking");
    llmw_write_quoted(out, "thinking", piece->text);
    llmw_write_quoted(out, "signature", piece->signature);
  }
}

static void write_call(llmw_encoder *encoder, llmw_buffer *out, const llmw_piece *piece) {
  llmw_write_word(out, "type", "tool_use");
  llmw_write_string(out, "id", piece->call.id);
  llmw_write_string(out, "name", piece->call.name);
  llmw_write_source(out, "input", piece->call.args);
  llmw_write_fields(encoder, out, piece->fields, "type|id|name|input|cache_control");
}

static void write_result(llmw_encoder *encoder, llmw_buffer *out, const llmw_piece *piece) {
  llmw_write_word(out, "type", "tool_result");
  llmw_write_string(out, "tool_use_id", piece->call.id);
  if (piece->content.first) {
    llmw_write_pieces(encoder, out, "content", piece->content, write_content);
  } else if (piece->text.len) {
    llmw_write_quoted(out, "content", piece->text);
  } else if (piece->call.has_failed) {
    llmw_write_word(out, "content", "Error");
  }
  llmw_write_flag(out, "is_error", piece->call.has_failed);
  llmw_write_value(out, "toolset_name",
                   llmw_json_get(llmw_parse_scratch(encoder, piece->fields), "toolset_name"));
}

static void write_block(llmw_encoder *encoder, llmw_buffer *out, const llmw_piece *piece) {
  switch (piece->kind) {
  case LLMW_PIECE_THINKING: write_thinking(out, piece); break;
  case LLMW_PIECE_BLOCK: llmw_write_fields(encoder, out, piece->block, NULL); break;
  case LLMW_PIECE_CALL: write_call(encoder, out, piece); break;
  case LLMW_PIECE_RESULT: write_result(encoder, out, piece); break;
  default: write_content(encoder, out, piece); break;
  }
  llmw_write_cache_control(out, piece);
}

static void write_message(llmw_encoder *encoder, llmw_buffer *out, llmw_pieces turn) {
  llmw_role role = turn.first->role;
  llmw_write_word(out, "role", role == LLMW_ROLE_TOOL ? "user" : llmw_role_names[role]);
  llmw_write_pieces(encoder, out, "content", turn, write_block);
}

static void write_tool(llmw_buffer *out, const llmw_sent_tool *tool) {
  llmw_write_function(out, tool, "input_schema");
  llmw_write_switch(out, "strict", tool->strict);
}

static void write_tool_choice(llmw_buffer *out, const llmw_sent_parameters *sent) {
  static const char *const types[] = {[LLMW_CHOICE_UNSET] = "auto",
                                      [LLMW_CHOICE_AUTO] = "auto",
                                      [LLMW_CHOICE_NONE] = "none",
                                      [LLMW_CHOICE_REQUIRED] = "any",
                                      [LLMW_CHOICE_NAMED] = "tool"};
  bool is_serial = sent->parallel_calls == LLMW_OFF && sent->choice != LLMW_CHOICE_NONE;
  if (!sent->choice && !is_serial) return;
  llmw_write_open(out, "tool_choice", '{');
  llmw_write_word(out, "type", types[sent->choice]);
  if (sent->chosen) llmw_write_string(out, "name", sent->chosen->name);
  llmw_write_flag(out, "disable_parallel_tool_use", is_serial);
  llmw_write_close(out, '}');
}

static void write_output_config(llmw_buffer *out, const llmw_sent_parameters *sent) {
  size_t config = llmw_open_group(out, "output_config");
  if (sent->schema.len) {
    llmw_write_open(out, "format", '{');
    llmw_write_word(out, "type", "json_schema");
    llmw_write_source(out, "schema", sent->schema);
    llmw_write_close(out, '}');
  }
  llmw_write_word(out, "effort", sent->effort);
  llmw_close_group(out, config);
}

/* The model is in the path. */
void llmw_write_vertex_claude_settings(llmw_buffer *out, const llmw_sent_parameters *sent) {
  (void)sent;
  llmw_write_word(out, "anthropic_version", "vertex-2023-10-16");
}

static void write_body(llmw_encoder *encoder, llmw_buffer *out) {
  static const char *const numbers[LLMW_NUMBER_PARAMETERS] = {
      [LLMW_TEMPERATURE] = "temperature", [LLMW_TOP_P] = "top_p", [LLMW_TOP_K] = "top_k"};
  const llmw_sent_parameters *sent = &encoder->sent;
  if (encoder->endpoint.write_settings) {
    encoder->endpoint.write_settings(out, sent);
  } else {
    llmw_write_string(out, "model", sent->model);
  }
  llmw_write_count(out, "max_tokens", sent->limit);
  if (encoder->system.first != encoder->system.end)
    llmw_write_pieces(encoder, out, "system", encoder->system, write_block);
  llmw_write_turns(encoder, out, "messages", write_message);
  llmw_write_numbers(out, sent, numbers);
  llmw_write_stops(out, "stop_sequences", sent->stops);
  llmw_write_tools(encoder, out, "tools", write_tool);
  write_tool_choice(out, sent);
  llmw_write_claude_thinking(out, sent);
  write_output_config(out, sent);
  llmw_write_flag(out, "stream", sent->stream);
}

const llmw_request_dialect llmw_anthropic_request = {
    .base_url = "https://api.anthropic.com",
    .key_header = "x-api-key: ",
    .path = "/v1/messages",
    .adapt_piece = adapt_piece,
    .prepare = prepare,
    .add_native_text = add_native_text,
    .write_body = write_body,
    .capabilities = LLMW_CAN_TOP_K | LLMW_CAN_STOP | LLMW_CAN_CHOOSE | LLMW_CAN_STRICT_TOOL |
                    LLMW_CAN_SERIAL_CALLS | LLMW_CAN_SCHEMA | LLMW_CAN_EFFORT |
                    LLMW_CAN_EFFORT_NONE | LLMW_CAN_EFFORT_XHIGH | LLMW_CAN_EFFORT_MAX |
                    LLMW_CAN_BUDGET | LLMW_CAN_EFFORT_WITH_BUDGET | LLMW_CAN_MARK_CACHE |
                    LLMW_CAN_FLAG_ERRORS | LLMW_CAN_CITATIONS,
    .rare_capabilities = LLMW_CAN_LATE_SYSTEM,
    .server_calls = "server_tool_use|mcp_tool_use",
    .stored_history = "thread",
    .native_groups = "thinking|output_config|cache_control|source",
    .unmissed_natives = "type|effort|text",
    .name_marks = "_-",
    .schema_rules = LLMW_CLAUDE_SCHEMAS,
    .result_files = LLMW_IMAGES_AND_DOCUMENTS,
    .least_budget = 1024,
    .longest_id = 64,
    .alternates = true,
    .has_results_in_user_turns = true,
    .rejects_other_images = true,
    .rejects_blank_text = true,
    .rejects_final_thinking = true,
};
