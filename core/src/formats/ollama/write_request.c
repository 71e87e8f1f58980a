/* Ollama's /api/chat. https://docs.ollama.com/api/chat */
#include "request/writing.h"
#include "schema/rewrite.h"

static bool is_image(const llmw_piece *piece) {
  return piece->file.data.len && llmw_text_is(piece->file.mime_type, "image/*");
}

/* A message has one text and a list of images. */
static llmw_piece_action adapt_piece(llmw_encoder *encoder, llmw_piece *piece) {
  (void)encoder;
  if (piece->kind == LLMW_PIECE_DOCUMENT && piece->text.len) piece->kind = LLMW_PIECE_PROMPT;
  if (llmw_is_file(piece) || piece->kind == LLMW_PIECE_MEDIA)
    return is_image(piece) ? LLMW_PIECE_KEEP : LLMW_PIECE_DROP;
  return piece->kind == LLMW_PIECE_BLOCK || piece->kind == LLMW_PIECE_NATIVE_PART ? LLMW_PIECE_DROP
                                                                                  : LLMW_PIECE_KEEP;
}

static void write_images(llmw_buffer *out, llmw_pieces turn) {
  if (!llmw_has_piece(turn, LLMW_PIECE_IMAGE, "*") && !llmw_has_piece(turn, LLMW_PIECE_MEDIA, "*"))
    return;
  llmw_write_open(out, "images", '[');
  LLMW_EACH_PIECE (piece, turn) {
    if (is_image(piece)) llmw_write_quoted(out, NULL, piece->file.data);
  }
  llmw_write_close(out, ']');
}

static void write_call(llmw_encoder *encoder, llmw_buffer *out, const llmw_piece *piece) {
  (void)encoder;
  llmw_write_text(out, "id", piece->call.id);
  llmw_write_open(out, "function", '{');
  llmw_write_string(out, "name", piece->call.name);
  llmw_write_source(out, "arguments", piece->call.args);
  llmw_write_close(out, '}');
}

static void write_message(llmw_encoder *encoder, llmw_buffer *out, llmw_pieces turn) {
  static const llmw_piece_kind texts[LLMW_ROLES] = {[LLMW_ROLE_SYSTEM] = LLMW_PIECE_SYSTEM,
                                                    [LLMW_ROLE_USER] = LLMW_PIECE_PROMPT,
                                                    [LLMW_ROLE_ASSISTANT] = LLMW_PIECE_TEXT,
                                                    [LLMW_ROLE_TOOL] = LLMW_PIECE_RESULT};
  llmw_role role = turn.first->role;
  llmw_write_word(out, "role", llmw_role_names[role]);
  if (role == LLMW_ROLE_TOOL) {
    llmw_write_string(out, "tool_name", turn.first->call.name);
    llmw_write_text(out, "tool_call_id", turn.first->call.id);
  }
  llmw_write_quoted(out, "content", llmw_join_texts(encoder, turn, texts[role], "*"));
  llmw_write_quoted_text(out, "thinking", llmw_join_texts(encoder, turn, LLMW_PIECE_THINKING, "*"));
  write_images(out, turn);
  llmw_write_matching(encoder, out, "tool_calls", turn, (llmw_match){LLMW_PIECE_CALL, "*"},
                      write_call);
}

static void write_tool(llmw_buffer *out, const llmw_sent_tool *tool) {
  llmw_write_word(out, "type", "function");
  llmw_write_open(out, "function", '{');
  llmw_write_function(out, tool, "parameters");
  llmw_write_close(out, '}');
}

static void write_body(llmw_encoder *encoder, llmw_buffer *out) {
  static const char *const numbers[LLMW_NUMBER_PARAMETERS] = {
      [LLMW_TEMPERATURE] = "temperature",
      [LLMW_TOP_P] = "top_p",
      [LLMW_TOP_K] = "top_k",
      [LLMW_FREQUENCY_PENALTY] = "frequency_penalty",
      [LLMW_PRESENCE_PENALTY] = "presence_penalty",
      [LLMW_SEED] = "seed"};
  const llmw_sent_parameters *sent = &encoder->sent;
  llmw_write_string(out, "model", sent->model);
  llmw_write_turns(encoder, out, "messages", write_message);
  llmw_write_tools(encoder, out, "tools", write_tool);
  if (sent->schema.len) {
    llmw_write_source(out, "format", sent->schema);
  } else if (sent->wants_json) {
    llmw_write_word(out, "format", "json");
  }
  if (sent->effort) {
    llmw_write_word(out, "think", sent->effort);
  } else if (sent->thinking) {
    llmw_write_bool(out, "think", sent->thinking != LLMW_THINKING_OFF);
  }
  size_t options = llmw_open_group(out, "options");
  llmw_write_numbers(out, sent, numbers);
  llmw_write_count(out, "num_predict", sent->limit);
  llmw_write_stops(out, "stop", sent->stops);
  llmw_close_group(out, options);
  /* Else it drops the start of a conversation that is too long, and says nothing. */
  llmw_write_bool(out, "truncate", false);
  llmw_write_bool(out, "shift", false);
  llmw_write_bool(out, "stream", sent->stream);
}

const llmw_request_dialect llmw_ollama_request = {
    .base_url = "http://127.0.0.1:11434",
    .key_header = LLMW_BEARER,
    .path = "/api/chat",
    .adapt_piece = adapt_piece,
    .write_body = write_body,
    .capabilities = LLMW_CAN_TOP_K | LLMW_CAN_PENALTIES | LLMW_CAN_STOP | LLMW_CAN_SEED |
                    LLMW_CAN_JSON | LLMW_CAN_EFFORT | LLMW_CAN_EFFORT_NONE | LLMW_CAN_EFFORT_MAX |
                    LLMW_CAN_CACHE_ITSELF | LLMW_CAN_LATE_SYSTEM,
    .schema_rules = {[LLMW_SCHEMA_TOOL] = LLMW_SCHEMA_OBJECT_ROOT},
    .has_system_among_turns = true,
};
