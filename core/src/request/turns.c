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
  size_t message = 0;
  LLMW_EACH_PIECE (piece, pieces) {
    if (!matches(piece, kind, names)) continue;
    /* An answer's parts are contiguous text; all others are separate paragraphs. */
    if (text.len && (piece->role != LLMW_ROLE_ASSISTANT || piece->message != message))
      llmw_buffer_add_literal(&text, "\n\n");
    llmw_buffer_add(&text, piece->values.text);
    message = piece->message;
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

static bool is_same_turn(const llmw_encoder *encoder, const llmw_piece *first,
                         const llmw_piece *piece) {
  const llmw_request_dialect *dialect = encoder->dialect;
  return turn_role(dialect, piece) == turn_role(dialect, first) &&
         (dialect->alternates || llmw_has_rule(encoder, LLMW_RULE_MERGE_TURNS) ||
          piece->message == first->message);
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
    LLMW_EACH_PIECE (piece, turn) llmw_add_item(&items, piece->rendered);
    llmw_values values = {.items = llmw_keep(encoder, &items)};
    if (turn.end - turn.first == 1 && turn.first->kind == LLMW_PIECE_PROMPT)
      values.text = turn.first->values.text;
    llmw_add_template(out, dialect->turns[role], &values);
  }
}

/* Sets $system, and returns the other pieces. */
static llmw_pieces extract_system(llmw_encoder *encoder, llmw_values *body) {
  const llmw_request_dialect *dialect = encoder->dialect;
  llmw_pieces all = llmw_all_pieces(encoder);
  llmw_values joined = {.text = llmw_join_texts(encoder, all, LLMW_PIECE_SYSTEM, "*")};
  body->system = dialect->alternates
                     ? llmw_join_json(encoder, all, LLMW_PIECE_SYSTEM, "*")
                     : llmw_render(encoder, dialect->pieces[LLMW_PIECE_SYSTEM], &joined);
  llmw_pieces rest = {all.first, all.first};
  LLMW_EACH_PIECE (piece, all) {
    encoder->message = piece->message;
    if (piece->role != LLMW_ROLE_SYSTEM) {
      *rest.end++ = *piece;
    } else if (rest.first != rest.end) {
      llmw_warn(encoder, "The system message was moved to the start, where @ takes it.");
    }
  }
  encoder->message = LLMW_NOT_FOUND;
  encoder->pieces.len = rest.first ? (size_t)(rest.end - rest.first) * sizeof *rest.first : 0;
  if (rest.first == rest.end)
    llmw_warn(encoder, "There is no message but the system's, which @ refuses.");
  return rest;
}

void llmw_write_turns(llmw_encoder *encoder, llmw_values *body) {
  const llmw_request_dialect *dialect = encoder->dialect;
  bool has_system_apart = dialect->alternates || dialect->has_one_system_text ||
                          llmw_has_rule(encoder, LLMW_RULE_MERGE_TURNS);
  llmw_pieces rest = has_system_apart ? extract_system(encoder, body) : llmw_all_pieces(encoder);
  llmw_buffer out = {0};
  while (rest.first != rest.end) {
    llmw_pieces turn = {rest.first, rest.first + 1};
    while (turn.end != rest.end && is_same_turn(encoder, turn.first, turn.end)) turn.end++;
    write_turn(encoder, &out, turn);
    rest.first = turn.end;
    if (llmw_has_rule(encoder, LLMW_RULE_ANSWER_AFTER_RESULTS) &&
        turn.first->role == LLMW_ROLE_TOOL && rest.first != rest.end &&
        rest.first->role == LLMW_ROLE_USER) {
      llmw_add_template(&out, dialect->turns[LLMW_ROLE_ASSISTANT],
                        &(llmw_values){.text = LLMW_LITERAL("OK.")});
      llmw_warn(encoder,
                "The answer \"OK.\" was put between a result and the user, which @ needs.");
    }
  }
  body->items = llmw_keep(encoder, &out);
}
