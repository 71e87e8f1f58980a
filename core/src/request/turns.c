/* Groups pieces into the API's messages. */
#include "request/template.h"
#include "json/write.h"

void llmw_add_item(llmw_buffer *list, llmw_string json) {
  if (!json.len) return;
  llmw_write_key(list, NULL);
  llmw_buffer_add(list, json);
}

static bool matches(const llmw_piece *piece, llmw_piece_kind kind, const char *names) {
  return piece->kind == kind && llmw_text_is(piece->values.name, names);
}

llmw_string llmw_join_texts(llmw_encoder *encoder, llmw_pieces pieces, llmw_piece_kind kind,
                            const char *names) {
  llmw_buffer text = {0};
  LLMW_EACH_PIECE (piece, pieces) {
    if (!matches(piece, kind, names)) continue;
    /* An answer's parts are contiguous text; a user's are separate paragraphs. */
    if (text.len && piece->role == LLMW_ROLE_USER) llmw_buffer_add_literal(&text, "\n\n");
    llmw_buffer_add(&text, piece->values.text);
  }
  return llmw_keep(encoder, &text);
}

llmw_string llmw_join_json(llmw_encoder *encoder, llmw_pieces pieces, llmw_piece_kind kind,
                           const char *names) {
  llmw_buffer list = {0};
  LLMW_EACH_PIECE (piece, pieces) {
    if (matches(piece, kind, names)) llmw_add_item(&list, piece->rendered);
  }
  return llmw_keep(encoder, &list);
}

/* Results are the user's where they have no turn of their own. */
static llmw_role turn_role(const llmw_request_dialect *dialect, const llmw_piece *piece) {
  bool is_user =
      piece->role == LLMW_ROLE_TOOL && dialect->alternates && !dialect->turns[LLMW_ROLE_TOOL];
  return is_user ? LLMW_ROLE_USER : piece->role;
}

static bool is_same_turn(const llmw_request_dialect *dialect, const llmw_piece *first,
                         const llmw_piece *piece) {
  if (dialect->alternates && piece->role == LLMW_ROLE_SYSTEM) return true;
  return turn_role(dialect, piece) == turn_role(dialect, first) &&
         (dialect->alternates || piece->message == first->message);
}

static void write_turn(llmw_encoder *encoder, llmw_buffer *out, llmw_pieces turn) {
  const llmw_request_dialect *dialect = encoder->dialect;
  llmw_role role = turn_role(dialect, turn.first);
  if (dialect->write_turn[role]) {
    dialect->write_turn[role](encoder, out, turn);
  } else if (!dialect->turns[role]) {
    LLMW_EACH_PIECE (piece, turn) llmw_add_item(out, piece->rendered);
  } else {
    llmw_buffer items = {0};
    LLMW_EACH_PIECE (piece, turn) {
      if (piece->role != LLMW_ROLE_SYSTEM) llmw_add_item(&items, piece->rendered);
    }
    llmw_values values = {.items = llmw_keep(encoder, &items)};
    if (turn.end - turn.first == 1 && turn.first->kind == LLMW_PIECE_PROMPT)
      values.text = turn.first->values.text;
    llmw_add_template(out, dialect->turns[role], &values);
  }
}

static void warn_late_system(llmw_encoder *encoder, llmw_pieces turn) {
  LLMW_EACH_PIECE (piece, turn) {
    if (piece->role != LLMW_ROLE_SYSTEM) continue;
    encoder->message = piece->message;
    llmw_warn(encoder, "The system message was moved to the start, where @ takes it.",
              LLMW_NO_TEXT);
  }
  encoder->message = LLMW_NOT_FOUND;
}

void llmw_write_turns(llmw_encoder *encoder, llmw_values *body) {
  llmw_pieces rest = llmw_all_pieces(encoder);
  if (encoder->dialect->alternates) {
    body->system = llmw_join_json(encoder, rest, LLMW_PIECE_SYSTEM, "*");
    while (rest.first != rest.end && rest.first->role == LLMW_ROLE_SYSTEM) rest.first++;
    if (rest.first == rest.end) {
      llmw_warn(encoder, "There is no message but the system's, which @ refuses.", LLMW_NO_TEXT);
    }
    warn_late_system(encoder, rest);
  }
  llmw_buffer out = {0};
  while (rest.first != rest.end) {
    llmw_pieces turn = {rest.first, rest.first + 1};
    while (turn.end != rest.end && is_same_turn(encoder->dialect, turn.first, turn.end)) turn.end++;
    write_turn(encoder, &out, turn);
    rest.first = turn.end;
  }
  body->items = llmw_keep(encoder, &out);
}
