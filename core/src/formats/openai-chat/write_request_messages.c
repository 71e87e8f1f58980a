/* The messages of a Chat Completions request. */
#include "formats/openai-chat/write_request.h"

static void write_audio(llmw_buffer *out, const llmw_sent_file *file, bool is_flat) {
  llmw_write_word(out, "type", "input_audio");
  if (is_flat) {
    llmw_write_quoted(out, "input_audio", file->data);
    return;
  }
  llmw_write_open(out, "input_audio", '{');
  llmw_write_quoted(out, "data", file->data);
  llmw_write_string(out, "format", file->format);
  llmw_write_close(out, '}');
}

static void write_flat_document(llmw_encoder *encoder, llmw_buffer *out,
                                const llmw_sent_file *file) {
  llmw_write_word(out, "type", file->id.len ? "file" : "document_url");
  if (file->id.len) {
    llmw_write_string(out, "file_id", file->id);
  } else {
    llmw_write_file_url(out, "document_url", file);
    llmw_write_file_name(encoder, out, "document_name", file);
  }
}

static void write_document(llmw_encoder *encoder, llmw_buffer *out, const llmw_sent_file *file) {
  llmw_write_word(out, "type", "file");
  llmw_write_open(out, "file", '{');
  if (file->id.len) {
    llmw_write_string(out, "file_id", file->id);
  } else {
    llmw_write_file_name(encoder, out, "filename", file);
    llmw_write_file_url(out, "file_data", file);
  }
  llmw_write_close(out, '}');
}

static void write_part(llmw_encoder *encoder, llmw_buffer *out, const llmw_piece *piece) {
  bool is_flat = llmw_has_rule(encoder, LLMW_RULE_FLAT_FILES);
  if (piece->kind == LLMW_PIECE_IMAGE) {
    llmw_write_word(out, "type", "image_url");
    llmw_write_open(out, "image_url", '{');
    llmw_write_file_url(out, "url", &piece->file);
    llmw_write_close(out, '}');
  } else if (piece->kind == LLMW_PIECE_AUDIO) {
    write_audio(out, &piece->file, is_flat);
  } else if (piece->kind == LLMW_PIECE_DOCUMENT && !piece->text.len) {
    (is_flat ? write_flat_document : write_document)(encoder, out, &piece->file);
  } else {
    llmw_write_text_part(out, piece->text);
  }
  llmw_write_cache_control(out, piece);
}

/* Only a list of parts has a place for a cache mark, or for a client's own `members`. */
static void write_text_content(llmw_buffer *out, llmw_quoted text, const llmw_piece *last,
                               llmw_json *members) {
  if (!last->ends_cache && !members) {
    llmw_write_quoted(out, "content", text);
    return;
  }
  llmw_write_open(out, "content", '[');
  llmw_write_open(out, NULL, '{');
  llmw_write_text_part(out, text);
  llmw_write_members(out, members, last->ends_cache ? "type|text|cache_control" : "type|text");
  llmw_write_cache_control(out, last);
  llmw_write_close(out, '}');
  llmw_write_close(out, ']');
}

static void write_system(llmw_encoder *encoder, llmw_buffer *out, llmw_pieces turn) {
  llmw_quoted text = llmw_join_texts(encoder, turn, LLMW_PIECE_SYSTEM, "*");
  llmw_write_word(out, "role", llmw_system_role(encoder, turn.first));
  llmw_json *native = llmw_parse_scratch(encoder, turn.first->message_native);
  write_text_content(out, text, turn.end - 1, llmw_json_get(native, "content"));
}

static void write_user(llmw_encoder *encoder, llmw_buffer *out, llmw_pieces turn) {
  llmw_write_word(out, "role", "user");
  if (llmw_is_bare_text(turn)) {
    llmw_write_quoted(out, "content", turn.first->text);
  } else {
    llmw_write_pieces(encoder, out, "content", turn, write_part);
  }
}

static void write_result(llmw_encoder *encoder, llmw_buffer *out, const llmw_piece *piece) {
  llmw_write_word(out, "role", "tool");
  llmw_write_string(out, "tool_call_id", piece->call.id);
  if (piece->content.first) {
    llmw_write_pieces(encoder, out, "content", piece->content, write_part);
  } else {
    write_text_content(out, piece->text, piece, NULL);
  }
}

/* Gemini's, which goes back under the key that it came under. */
static void write_signature(llmw_encoder *encoder, llmw_buffer *out, const llmw_piece *piece) {
  if (!piece || !piece->signature.len) return;
  bool is_vertex =
      llmw_json_get(llmw_parse_scratch(encoder, piece->fields), "extra_content.vertex");
  llmw_write_open(out, "extra_content", '{');
  llmw_write_open(out, is_vertex ? "vertex" : "google", '{');
  llmw_write_quoted(out, "thought_signature", piece->signature);
  llmw_write_close(out, '}');
  llmw_write_close(out, '}');
}

static void write_call(llmw_encoder *encoder, llmw_buffer *out, const llmw_piece *piece) {
  const llmw_sent_call *call = &piece->call;
  const char *type = call->is_custom ? "custom" : "function";
  llmw_write_string(out, "id", call->id);
  llmw_write_word(out, "type", type);
  llmw_write_open(out, type, '{');
  llmw_write_string(out, "name", call->name);
  if (call->is_custom) {
    llmw_write_string(out, "input", call->input);
  } else {
    llmw_write_string(out, "arguments", call->arguments);
  }
  llmw_write_close(out, '}');
  write_signature(encoder, out, piece);
}

/* OpenRouter's. */
static void write_reasoning_detail(llmw_encoder *encoder, llmw_buffer *out,
                                   const llmw_piece *piece) {
  llmw_json *fields = llmw_parse_scratch(encoder, piece->fields);
  llmw_write_members(out, fields, "data|summary|text|signature");
  if (piece->redacted.len) {
    llmw_write_quoted(out, "data", piece->redacted);
  } else {
    llmw_write_quoted(out,
                      llmw_json_matches(fields, "type", "reasoning.summary") ? "summary" : "text",
                      piece->text);
  }
  llmw_write_quoted_text(out, "signature", piece->signature);
}

/* Mistral's. */
static void write_thinking_part(llmw_encoder *encoder, llmw_buffer *out, const llmw_piece *piece) {
  (void)encoder;
  llmw_write_word(out, "type", "thinking");
  llmw_write_open(out, "thinking", '[');
  llmw_write_text_item(out, piece->text);
  llmw_write_close(out, ']');
  llmw_write_quoted_text(out, "signature", piece->signature);
}

/* The text, after any thinking that came in tags. */
static llmw_quoted answer_text(llmw_encoder *encoder, llmw_pieces turn) {
  static const char *const tags[] = {"<think>", "<thinking>", "<thought>", "<seed:think>"};
  llmw_quoted text = llmw_join_texts(encoder, turn, LLMW_PIECE_TEXT, "*");
  llmw_buffer content = {0};
  for (size_t i = 0; i < LLMW_COUNT(tags); i++) {
    llmw_quoted thinking = llmw_join_texts(encoder, turn, LLMW_PIECE_THINKING, tags[i]);
    if (!thinking.len) continue;
    llmw_buffer_add_literal(&content, tags[i]);
    llmw_add_quoted(&content, thinking);
    llmw_buffer_add_literal(&content, "</");
    llmw_buffer_add_literal(&content, tags[i] + 1);
  }
  if (!content.len && !content.failed) return text;
  llmw_add_quoted(&content, text);
  return llmw_keep_quoted(&encoder->arena, &content);
}

static bool has_native_text(llmw_pieces turn) {
  LLMW_EACH_PIECE (piece, turn) {
    if (piece->kind == LLMW_PIECE_TEXT && piece->native.len) return true;
  }
  return false;
}

static void write_answer_content(llmw_encoder *encoder, llmw_buffer *out, llmw_pieces turn) {
  llmw_quoted text = answer_text(encoder, turn);
  if (llmw_has_piece(turn, LLMW_PIECE_THINKING, "content")) {
    llmw_write_open(out, "content", '[');
    llmw_write_matching(encoder, out, NULL, turn, (llmw_match){LLMW_PIECE_THINKING, "content"},
                        write_thinking_part);
    if (text.len) llmw_write_text_item(out, text);
    llmw_write_close(out, ']');
  } else if (has_native_text(turn) && !llmw_has_piece(turn, LLMW_PIECE_THINKING, "<*")) {
    llmw_write_matching(encoder, out, "content", turn, (llmw_match){LLMW_PIECE_TEXT, "*"},
                        write_part);
  } else if (!text.len && llmw_has_piece(turn, LLMW_PIECE_CALL, "*")) {
    llmw_write_source(out, "content", LLMW_LITERAL("null"));
  } else {
    llmw_write_quoted(out, "content", text);
  }
}

/* Thinking goes back under its key even if it is empty. */
static void write_reasoning(llmw_encoder *encoder, llmw_buffer *out, llmw_pieces turn) {
  static const char *const keys[] = {"reasoning_content", "reasoning", "reasoning_text"};
  for (size_t i = 0; i < LLMW_COUNT(keys); i++) {
    if (llmw_has_piece(turn, LLMW_PIECE_THINKING, keys[i]) ||
        (i == 0 && llmw_has_rule(encoder, LLMW_RULE_ALWAYS_REASONING)))
      llmw_write_quoted(out, keys[i], llmw_join_texts(encoder, turn, LLMW_PIECE_THINKING, keys[i]));
  }
}

static void write_answer(llmw_encoder *encoder, llmw_buffer *out, llmw_pieces turn) {
  const llmw_piece *signed_text = NULL;
  LLMW_EACH_PIECE (piece, turn) {
    if (piece->kind == LLMW_PIECE_TEXT && piece->signature.len) signed_text = piece;
  }
  llmw_write_word(out, "role", "assistant");
  write_answer_content(encoder, out, turn);
  llmw_write_matching(encoder, out, "tool_calls", turn, (llmw_match){LLMW_PIECE_CALL, "*"},
                      write_call);
  write_signature(encoder, out, signed_text);
  llmw_write_quoted_text(out, "refusal", llmw_join_texts(encoder, turn, LLMW_PIECE_REFUSAL, "*"));
  write_reasoning(encoder, out, turn);
  llmw_write_flag(out, "prefix",
                  llmw_has_rule(encoder, LLMW_RULE_FLAG_PREFIX) &&
                      turn.end == encoder->history.end);
  llmw_write_matching(encoder, out, "reasoning_details", turn,
                      (llmw_match){LLMW_PIECE_THINKING, "reasoning_details"},
                      write_reasoning_detail);
}

void llmw_write_chat_messages(llmw_encoder *encoder, llmw_buffer *out) {
  static llmw_turn_writer *const writers[] = {[LLMW_ROLE_SYSTEM] = write_system,
                                              [LLMW_ROLE_USER] = write_user,
                                              [LLMW_ROLE_ASSISTANT] = write_answer};
  llmw_write_open(out, "messages", '[');
  for (llmw_pieces rest = llmw_all_pieces(encoder), turn; llmw_next_turn(encoder, &rest, &turn);) {
    if (turn.first->role == LLMW_ROLE_TOOL) {
      llmw_write_piece(encoder, out, turn.first, write_result);
    } else {
      llmw_write_turn(encoder, out, turn, writers[turn.first->role]);
    }
  }
  llmw_write_close(out, ']');
}
