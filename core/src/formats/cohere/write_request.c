/* Cohere's v2 chat. https://docs.cohere.com/reference/chat */
#include "request/writing.h"
#include "schema/rewrite.h"

/* The keys of thinking that is no plan for tools. */
#define THINKING "|<*"

static bool has_place_for(const llmw_piece *piece) {
  if (piece->kind == LLMW_PIECE_IMAGE) return piece->file.data.len || piece->file.url.len;
  if (llmw_is_file(piece)) return piece->text.len;
  return piece->kind != LLMW_PIECE_MEDIA && piece->kind != LLMW_PIECE_BLOCK;
}

static llmw_piece_action adapt_piece(llmw_encoder *encoder, llmw_piece *piece) {
  (void)encoder;
  return has_place_for(piece) ? LLMW_PIECE_KEEP : LLMW_PIECE_DROP;
}

static void write_part(llmw_encoder *encoder, llmw_buffer *out, const llmw_piece *piece) {
  (void)encoder;
  if (piece->kind == LLMW_PIECE_IMAGE) {
    llmw_write_word(out, "type", "image_url");
    llmw_write_open(out, "image_url", '{');
    llmw_write_file_url(out, "url", &piece->file);
    llmw_write_close(out, '}');
  } else if (piece->kind == LLMW_PIECE_THINKING) {
    llmw_write_word(out, "type", "thinking");
    llmw_write_quoted(out, "thinking", piece->text);
  } else {
    llmw_write_text_part(out, piece->text);
  }
}

static void write_call(llmw_encoder *encoder, llmw_buffer *out, const llmw_piece *piece) {
  (void)encoder;
  llmw_write_string(out, "id", piece->call.id);
  llmw_write_word(out, "type", "function");
  llmw_write_open(out, "function", '{');
  llmw_write_string(out, "name", piece->call.name);
  llmw_write_string(out, "arguments", piece->call.arguments);
  llmw_write_close(out, '}');
}

static void write_answer(llmw_encoder *encoder, llmw_buffer *out, llmw_pieces turn) {
  llmw_quoted text = llmw_join_texts(encoder, turn, LLMW_PIECE_TEXT, "*");
  if (llmw_has_piece(turn, LLMW_PIECE_THINKING, THINKING)) {
    llmw_write_open(out, "content", '[');
    llmw_write_matching(encoder, out, NULL, turn, (llmw_match){LLMW_PIECE_THINKING, THINKING},
                        write_part);
    if (text.len) llmw_write_text_item(out, text);
    llmw_write_close(out, ']');
  } else {
    llmw_write_quoted_text(out, "content", text);
  }
  llmw_write_quoted_text(out, "tool_plan",
                         llmw_join_texts(encoder, turn, LLMW_PIECE_THINKING, "tool_plan"));
  llmw_write_matching(encoder, out, "tool_calls", turn, (llmw_match){LLMW_PIECE_CALL, "*"},
                      write_call);
}

static void write_message(llmw_encoder *encoder, llmw_buffer *out, llmw_pieces turn) {
  const llmw_piece *first = turn.first;
  llmw_write_word(out, "role", llmw_role_names[first->role]);
  if (first->role == LLMW_ROLE_TOOL) llmw_write_string(out, "tool_call_id", first->call.id);
  if (first->role == LLMW_ROLE_ASSISTANT) {
    write_answer(encoder, out, turn);
  } else if (first->role == LLMW_ROLE_TOOL || llmw_is_bare_text(turn)) {
    llmw_write_quoted(out, "content", first->text);
  } else {
    llmw_write_pieces(encoder, out, "content", turn, write_part);
  }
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
      [LLMW_TOP_P] = "p",
      [LLMW_TOP_K] = "k",
      [LLMW_FREQUENCY_PENALTY] = "frequency_penalty",
      [LLMW_PRESENCE_PENALTY] = "presence_penalty",
      [LLMW_SEED] = "seed"};
  static const char *const choices[LLMW_CHOICE_NAMED + 1] = {
      [LLMW_CHOICE_NONE] = "NONE", [LLMW_CHOICE_REQUIRED] = "REQUIRED"};
  const llmw_sent_parameters *sent = &encoder->sent;
  llmw_write_string(out, "model", sent->model);
  llmw_write_turns(encoder, out, "messages", write_message);
  llmw_write_numbers(out, sent, numbers);
  llmw_write_count(out, "max_tokens", sent->limit);
  llmw_write_stops(out, "stop_sequences", sent->stops);
  llmw_write_tools(encoder, out, "tools", write_tool);
  llmw_write_flag(out, "strict_tools", sent->has_strict_tools);
  llmw_write_word(out, "tool_choice", choices[sent->choice]);
  if (sent->thinking) {
    llmw_write_open(out, "thinking", '{');
    llmw_write_word(out, "type", sent->thinking == LLMW_THINKING_OFF ? "disabled" : "enabled");
    llmw_write_count(out, "token_budget", sent->budget);
    llmw_write_close(out, '}');
  }
  if (sent->wants_json) {
    llmw_write_open(out, "response_format", '{');
    llmw_write_word(out, "type", "json_object");
    llmw_write_source(out, "json_schema", sent->schema);
    llmw_write_close(out, '}');
  }
  llmw_write_bool(out, "stream", sent->stream);
}

const llmw_request_dialect llmw_cohere_request = {
    .base_url = "https://api.cohere.com",
    .key_header = LLMW_BEARER,
    .path = "/v2/chat",
    .adapt_piece = adapt_piece,
    .write_body = write_body,
    .capabilities = LLMW_CAN_TOP_K | LLMW_CAN_PENALTIES | LLMW_CAN_STOP | LLMW_CAN_SEED |
                    LLMW_CAN_CHOOSE_REQUIRED | LLMW_CAN_CHOOSE_NONE | LLMW_CAN_STRICT_TOOLS |
                    LLMW_CAN_JSON | LLMW_CAN_EFFORT_NONE | LLMW_CAN_BUDGET | LLMW_CAN_CACHE_ITSELF |
                    LLMW_CAN_LATE_SYSTEM,
    .name_marks = "_-",
    .schema_rules = {[LLMW_SCHEMA_TOOL] = LLMW_SCHEMA_OBJECT_ROOT},
    .longest_id = 64,
    .has_system_among_turns = true,
};
