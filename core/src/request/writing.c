#include "request/writing.h"

static llmw_role turn_role(const llmw_encoder *encoder, const llmw_piece *piece) {
  bool is_user = piece->role == LLMW_ROLE_TOOL && encoder->dialect->has_results_in_user_turns;
  return is_user ? LLMW_ROLE_USER : piece->role;
}

static bool is_same_turn(const llmw_encoder *encoder, const llmw_piece *first,
                         const llmw_piece *piece) {
  if (first->kind == LLMW_PIECE_NATIVE_MESSAGE || piece->kind == LLMW_PIECE_NATIVE_MESSAGE)
    return false;
  if (first->role == LLMW_ROLE_TOOL && !encoder->dialect->alternates) return false;
  return turn_role(encoder, piece) == turn_role(encoder, first) &&
         (encoder->dialect->alternates || llmw_has_rule(encoder, LLMW_RULE_MERGE_TURNS) ||
          piece->message == first->message);
}

bool llmw_next_turn(const llmw_encoder *encoder, llmw_pieces *rest, llmw_pieces *turn) {
  if (rest->first == rest->end) return false;
  *turn = (llmw_pieces){rest->first, rest->first + 1};
  while (turn->end != rest->end && is_same_turn(encoder, turn->first, turn->end)) turn->end++;
  rest->first = turn->end;
  return true;
}

static bool matches(const llmw_piece *piece, llmw_piece_kind kind, const char *names) {
  return piece->kind == kind && llmw_text_is(piece->name, names);
}

bool llmw_has_piece(llmw_pieces pieces, llmw_piece_kind kind, const char *names) {
  LLMW_EACH_PIECE (piece, pieces) {
    if (matches(piece, kind, names)) return true;
  }
  return false;
}

llmw_quoted llmw_join_texts(llmw_encoder *encoder, llmw_pieces pieces, llmw_piece_kind kind,
                            const char *names) {
  const llmw_piece *latest = NULL;
  llmw_buffer text = {0};
  LLMW_EACH_PIECE (piece, pieces) {
    if (!matches(piece, kind, names) || !piece->text.len) continue;
    if (latest) {
      if (!text.len) llmw_add_quoted(&text, latest->text);
      /* An answer's parts are contiguous text; all others are separate paragraphs. */
      if (piece->role != LLMW_ROLE_ASSISTANT || piece->message != latest->message)
        llmw_buffer_add_literal(&text, "\\n\\n");
      llmw_add_quoted(&text, piece->text);
    }
    latest = piece;
  }
  /* One text alone needs no copy. */
  if (latest && !text.len && !text.failed) return latest->text;
  return llmw_keep_quoted(&encoder->arena, &text);
}

bool llmw_is_bare_text(llmw_pieces turn) {
  const llmw_piece *piece = turn.first;
  return turn.end - piece == 1 && piece->kind <= LLMW_PIECE_PROMPT && !piece->ends_cache &&
         !piece->native.len;
}

size_t llmw_open_item(llmw_buffer *out) {
  llmw_write_key(out, NULL);
  size_t start = out->len;
  llmw_buffer_add_char(out, '{');
  return start;
}

void llmw_close_item(llmw_encoder *encoder, llmw_buffer *out, size_t start, llmw_string native) {
  llmw_write_close(out, '}');
  if (!native.len || out->failed) return;
  llmw_buffer written = {0};
  llmw_buffer_add(&written, llmw_text_from(llmw_buffer_text(out), start));
  llmw_document base = {0};
  encoder->is_out_of_memory |=
      written.failed || llmw_document_parse(&base, llmw_buffer_text(&written), LLMW_JSON_DEEPEST) ==
                            LLMW_JSON_NO_MEMORY;
  if (llmw_document_root(&base)) {
    out->len = start;
    llmw_write_completed(out, llmw_document_root(&base), llmw_parse_scratch(encoder, native));
  } else {
    llmw_reject(encoder, "The request is too deep or too wide.", LLMW_NO_TEXT);
  }
  llmw_document_free(&base);
  llmw_buffer_free(&written);
}

void llmw_write_piece(llmw_encoder *encoder, llmw_buffer *out, const llmw_piece *piece,
                      llmw_piece_writer *write) {
  if (piece->kind >= LLMW_PIECE_NATIVE_PART) {
    llmw_write_source(out, NULL, piece->block);
    return;
  }
  size_t start = llmw_open_item(out);
  write(encoder, out, piece);
  llmw_close_item(encoder, out, start, piece->native);
}

void llmw_write_pieces(llmw_encoder *encoder, llmw_buffer *out, const char *key, llmw_pieces pieces,
                       llmw_piece_writer *write) {
  llmw_write_open(out, key, '[');
  LLMW_EACH_PIECE (piece, pieces) llmw_write_piece(encoder, out, piece, write);
  llmw_write_close(out, ']');
}

void llmw_write_matching(llmw_encoder *encoder, llmw_buffer *out, const char *key,
                         llmw_pieces pieces, llmw_match match, llmw_piece_writer *write) {
  if (!llmw_has_piece(pieces, match.kind, match.names)) return;
  if (key) llmw_write_open(out, key, '[');
  LLMW_EACH_PIECE (piece, pieces) {
    if (matches(piece, match.kind, match.names)) llmw_write_piece(encoder, out, piece, write);
  }
  if (key) llmw_write_close(out, ']');
}

void llmw_write_turn(llmw_encoder *encoder, llmw_buffer *out, llmw_pieces turn,
                     llmw_turn_writer *write) {
  if (turn.first->kind == LLMW_PIECE_NATIVE_MESSAGE) {
    llmw_write_source(out, NULL, turn.first->block);
    return;
  }
  size_t start = llmw_open_item(out);
  write(encoder, out, turn);
  llmw_close_item(encoder, out, start, turn.first->message_native);
}

void llmw_write_turns(llmw_encoder *encoder, llmw_buffer *out, const char *key,
                      llmw_turn_writer *write) {
  llmw_pieces rest =
      encoder->dialect->has_system_among_turns ? llmw_all_pieces(encoder) : encoder->history;
  llmw_write_open(out, key, '[');
  for (llmw_pieces turn; llmw_next_turn(encoder, &rest, &turn);)
    llmw_write_turn(encoder, out, turn, write);
  llmw_write_close(out, ']');
}

void llmw_write_tool(llmw_encoder *encoder, llmw_buffer *out, const llmw_sent_tool *tool,
                     llmw_tool_writer *write) {
  size_t start = llmw_open_item(out);
  write(out, tool);
  llmw_close_item(encoder, out, start, tool->native);
}

void llmw_write_tools(llmw_encoder *encoder, llmw_buffer *out, const char *key,
                      llmw_tool_writer *write) {
  if (!encoder->sent.tool_count) return;
  llmw_write_open(out, key, '[');
  for (size_t i = 0; i < encoder->sent.tool_count; i++)
    llmw_write_tool(encoder, out, &encoder->sent.tools[i], write);
  llmw_write_close(out, ']');
}

void llmw_write_function(llmw_buffer *out, const llmw_sent_tool *tool, const char *schema_key) {
  llmw_write_string(out, "name", tool->name);
  llmw_write_quoted_text(out, "description", tool->description);
  llmw_write_source(out, schema_key, tool->schema);
}

void llmw_write_numbers(llmw_buffer *out, const llmw_sent_parameters *sent,
                        const char *const keys[LLMW_NUMBER_PARAMETERS]) {
  for (int i = 0; i < LLMW_NUMBER_PARAMETERS; i++) {
    if (keys[i]) llmw_write_source(out, keys[i], sent->numbers[i]);
  }
}

const char *llmw_effort_or_none(const llmw_sent_parameters *sent) {
  return sent->thinking == LLMW_THINKING_OFF ? "none" : sent->effort;
}

const char *llmw_system_role(llmw_encoder *encoder, const llmw_piece *piece) {
  llmw_json *native = llmw_parse_scratch(encoder, piece->message_native);
  return llmw_json_matches(native, "role", "developer") ? "developer" : "system";
}

void llmw_write_cache_control(llmw_buffer *out, const llmw_piece *piece) {
  if (!piece->ends_cache) return;
  llmw_write_open(out, "cache_control", '{');
  llmw_write_word(out, "type", "ephemeral");
  llmw_write_close(out, '}');
}

void llmw_write_claude_thinking(llmw_buffer *out, const llmw_sent_parameters *sent) {
  static const char *const types[] = {[LLMW_THINKING_OFF] = "disabled",
                                      [LLMW_THINKING_ADAPTIVE] = "adaptive",
                                      [LLMW_THINKING_BUDGET] = "enabled"};
  if (!sent->thinking) return;
  llmw_write_open(out, "thinking", '{');
  llmw_write_word(out, "type", types[sent->thinking]);
  llmw_write_count(out, "budget_tokens", sent->budget);
  llmw_write_close(out, '}');
}

void llmw_write_text_part(llmw_buffer *out, llmw_quoted text) {
  llmw_write_word(out, "type", "text");
  llmw_write_quoted(out, "text", text);
}

void llmw_write_text_item(llmw_buffer *out, llmw_quoted text) {
  llmw_write_open(out, NULL, '{');
  llmw_write_text_part(out, text);
  llmw_write_close(out, '}');
}

void llmw_write_named_block(llmw_buffer *out, const llmw_piece *piece) {
  llmw_write_string(out, NULL, piece->name);
  llmw_buffer_add_char(out, ':');
  llmw_buffer_add(out, piece->block);
}

void llmw_write_fields(llmw_encoder *encoder, llmw_buffer *out, llmw_string json,
                       const char *except) {
  if (json.len) llmw_write_members(out, llmw_parse_scratch(encoder, json), except);
}

void llmw_write_list(llmw_buffer *out, const char *key, llmw_string items) {
  llmw_write_open(out, key, '[');
  llmw_buffer_add(out, items);
  llmw_write_close(out, ']');
}

void llmw_write_file_url(llmw_buffer *out, const char *key, const llmw_sent_file *file) {
  if (!file->data.len) {
    llmw_write_string(out, key, file->url);
    return;
  }
  llmw_write_open(out, key, '"');
  llmw_buffer_add_literal(out, "data:");
  llmw_buffer_add(out, file->mime_type);
  llmw_buffer_add_literal(out, ";base64,");
  llmw_add_quoted(out, file->data);
  llmw_write_close(out, '"');
}

void llmw_write_file_name(llmw_encoder *encoder, llmw_buffer *out, const char *key,
                          const llmw_sent_file *file) {
  llmw_buffer made_up = {0};
  llmw_buffer_add(&made_up, file->label);
  llmw_buffer_add_char(&made_up, '.');
  llmw_buffer_add(&made_up, file->format);
  llmw_string name = llmw_keep(encoder, &made_up);
  llmw_write_string(out, key, file->name.len ? file->name : name);
}

size_t llmw_open_group(llmw_buffer *out, const char *key) {
  size_t start = out->len;
  llmw_write_open(out, key, '{');
  return start;
}

void llmw_close_group(llmw_buffer *out, size_t start) {
  if (out->failed) return;
  if (out->data[out->len - 1] == '{') {
    out->len = start;
  } else {
    llmw_write_close(out, '}');
  }
}
