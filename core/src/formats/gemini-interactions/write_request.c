/* Gemini's Interactions API, after the types of @google/genai. An answer goes back as its steps. */
#include "request/writing.h"
#include "schema/rewrite.h"

static llmw_piece_action adapt_piece(llmw_encoder *encoder, llmw_piece *piece) {
  (void)encoder;
  if (piece->kind != LLMW_PIECE_BLOCK) return LLMW_PIECE_KEEP;
  if (piece->file.uri.len && piece->file.full_type.len) piece->kind = LLMW_PIECE_MEDIA;
  /* These repeat the request's input, or answer a call that was discarded. */
  return llmw_text_is(piece->name, "user_input|function_result") ? LLMW_PIECE_SKIP
                                                                 : LLMW_PIECE_KEEP;
}

static const char *content_type(llmw_string mime_type) {
  if (llmw_text_is(mime_type, "image/*")) return "image";
  if (llmw_text_is(mime_type, "audio/*")) return "audio";
  return llmw_text_is(mime_type, "video/*") ? "video" : "document";
}

static void write_content(llmw_encoder *encoder, llmw_buffer *out, const llmw_piece *piece) {
  const llmw_sent_file *file = &piece->file;
  if (piece->kind == LLMW_PIECE_BLOCK) {
    llmw_write_fields(encoder, out, piece->block, NULL);
  } else if (piece->kind == LLMW_PIECE_MEDIA || (llmw_is_file(piece) && !piece->text.len)) {
    llmw_write_word(out, "type", content_type(file->full_type));
    llmw_write_string(out, "mime_type", file->mime_type.len ? file->mime_type : file->full_type);
    llmw_write_quoted_text(out, "data", file->data);
    if (!file->data.len) llmw_write_string(out, "uri", file->uri);
    llmw_write_fields(encoder, out, piece->fields, "type|mime_type|data|uri");
  } else {
    llmw_write_text_part(out, piece->text);
    if (piece->citations.len) llmw_write_list(out, "annotations", piece->citations);
  }
}

static void write_result(llmw_encoder *encoder, llmw_buffer *out, const llmw_piece *piece) {
  llmw_write_word(out, "type", "function_result");
  llmw_write_string(out, "call_id", piece->call.id);
  llmw_write_text(out, "name", piece->call.name);
  if (piece->content.first) {
    llmw_write_pieces(encoder, out, "result", piece->content, write_content);
  } else {
    llmw_write_quoted(out, "result", piece->text);
  }
  llmw_write_flag(out, "is_error", piece->call.has_failed);
}

static void write_step(llmw_encoder *encoder, llmw_buffer *out, const llmw_piece *piece) {
  if (piece->kind == LLMW_PIECE_RESULT) {
    write_result(encoder, out, piece);
  } else if (piece->kind == LLMW_PIECE_CALL) {
    llmw_write_word(out, "type", "function_call");
    llmw_write_string(out, "id", piece->call.id);
    llmw_write_string(out, "name", piece->call.name);
    llmw_write_source(out, "arguments", piece->call.args);
    llmw_write_quoted_text(out, "signature", piece->signature);
  } else {
    llmw_write_fields(encoder, out, piece->block, NULL);
  }
}

/* A linked file in an answer is stored as a block, but is content and no step. */
static bool is_content(const llmw_piece *piece) {
  return piece->kind < LLMW_PIECE_BLOCK ||
         (piece->kind == LLMW_PIECE_BLOCK &&
          llmw_text_is(piece->name, "image|audio|video|document"));
}

static bool has_content(const llmw_piece *piece) {
  return piece->text.len || piece->kind >= LLMW_PIECE_MEDIA;
}

/* Adjacent content is one step: a thought, which ends at its signature, or an output. */
static llmw_pieces first_content_step(llmw_pieces rest) {
  llmw_piece *end = rest.first + 1;
  while (end != rest.end && is_content(end) && end->is_thought == rest.first->is_thought &&
         !end[-1].signature.len)
    end++;
  return (llmw_pieces){rest.first, end};
}

static void write_content_step(llmw_encoder *encoder, llmw_buffer *out, llmw_pieces step) {
  bool is_thought = step.first->is_thought;
  bool is_empty = true;
  LLMW_EACH_PIECE (piece, step) is_empty &= !has_content(piece);
  if (is_empty && !is_thought) return;
  llmw_write_open(out, NULL, '{');
  llmw_write_word(out, "type", is_thought ? "thought" : "model_output");
  if (is_thought) llmw_write_quoted_text(out, "signature", step.end[-1].signature);
  if (!is_empty) {
    llmw_write_open(out, is_thought ? "summary" : "content", '[');
    LLMW_EACH_PIECE (piece, step) {
      if (has_content(piece)) llmw_write_piece(encoder, out, piece, write_content);
    }
    llmw_write_close(out, ']');
  }
  llmw_write_close(out, '}');
}

static void write_steps(llmw_encoder *encoder, llmw_buffer *out, llmw_pieces rest) {
  while (rest.first != rest.end) {
    if (is_content(rest.first)) {
      llmw_pieces step = first_content_step(rest);
      write_content_step(encoder, out, step);
      rest.first = step.end;
    } else {
      llmw_write_piece(encoder, out, rest.first++, write_step);
    }
  }
}

static void write_user_input(llmw_encoder *encoder, llmw_buffer *out, llmw_pieces turn) {
  llmw_write_word(out, "type", "user_input");
  llmw_write_pieces(encoder, out, "content", turn, write_content);
}

static void write_input(llmw_encoder *encoder, llmw_buffer *out) {
  llmw_write_open(out, "input", '[');
  for (llmw_pieces rest = encoder->history, turn; llmw_next_turn(encoder, &rest, &turn);) {
    if (turn.first->role == LLMW_ROLE_USER) {
      llmw_write_turn(encoder, out, turn, write_user_input);
    } else {
      write_steps(encoder, out, turn);
    }
  }
  llmw_write_close(out, ']');
}

static void write_tool(llmw_buffer *out, const llmw_sent_tool *tool) {
  llmw_write_word(out, "type", "function");
  llmw_write_function(out, tool, "parameters");
}

static const char *choice_mode(const llmw_sent_parameters *sent) {
  if (sent->choice == LLMW_CHOICE_REQUIRED) return "any";
  if (sent->choice == LLMW_CHOICE_NONE) return "none";
  if (sent->has_strict_tools) return "validated";
  return sent->choice ? "auto" : NULL;
}

static void write_tool_choice(llmw_buffer *out, const llmw_sent_parameters *sent) {
  if (!sent->chosen) {
    llmw_write_word(out, "tool_choice", choice_mode(sent));
    return;
  }
  llmw_write_open(out, "tool_choice", '{');
  llmw_write_open(out, "allowed_tools", '{');
  llmw_write_word(out, "mode", "any");
  llmw_write_open(out, "tools", '[');
  llmw_write_string(out, NULL, sent->chosen->name);
  llmw_write_close(out, ']');
  llmw_write_close(out, '}');
  llmw_write_close(out, '}');
}

static void write_body(llmw_encoder *encoder, llmw_buffer *out) {
  static const char *const numbers[LLMW_NUMBER_PARAMETERS] = {
      [LLMW_TEMPERATURE] = "temperature", [LLMW_TOP_P] = "top_p", [LLMW_SEED] = "seed"};
  const llmw_sent_parameters *sent = &encoder->sent;
  llmw_write_string(out, "model", sent->model);
  llmw_write_quoted_text(out, "system_instruction",
                         llmw_join_texts(encoder, encoder->system, LLMW_PIECE_SYSTEM, "*"));
  write_input(encoder, out);
  llmw_write_tools(encoder, out, "tools", write_tool);
  size_t config = llmw_open_group(out, "generation_config");
  llmw_write_numbers(out, sent, numbers);
  llmw_write_count(out, "max_output_tokens", sent->limit);
  llmw_write_stops(out, "stop_sequences", sent->stops);
  llmw_write_word(out, "thinking_level", sent->effort);
  write_tool_choice(out, sent);
  llmw_close_group(out, config);
  if (sent->wants_json) {
    llmw_write_open(out, "response_format", '{');
    llmw_write_word(out, "type", "text");
    llmw_write_word(out, "mime_type", "application/json");
    llmw_write_source(out, "schema", sent->schema);
    llmw_write_close(out, '}');
  }
  if (encoder->must_not_store) llmw_write_bool(out, "store", false);
  llmw_write_flag(out, "stream", sent->stream);
}

const llmw_request_dialect llmw_gemini_interactions_request = {
    .base_url = "https://generativelanguage.googleapis.com",
    .key_header = "x-goog-api-key: ",
    .path = "/v1beta/interactions",
    .adapt_piece = adapt_piece,
    .write_body = write_body,
    .capabilities = LLMW_CAN_STOP | LLMW_CAN_SEED | LLMW_CAN_CHOOSE | LLMW_CAN_STRICT_TOOLS |
                    LLMW_CAN_JSON | LLMW_CAN_EFFORT | LLMW_CAN_EFFORT_MINIMAL |
                    LLMW_CAN_CACHE_ITSELF | LLMW_CAN_FLAG_ERRORS | LLMW_CAN_CITATIONS |
                    LLMW_CAN_ANY_IMAGE,
    .stored_history = "previous_interaction_id",
    .name_marks = "_-.:",
    .schema_rules = LLMW_GEMINI_SCHEMAS,
    .result_files = LLMW_ALL_FILES,
    .longest_id = 64,
};
