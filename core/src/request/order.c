/* Makes the sequence of roles one that the API takes, without changing what comes before a later
 * message: signed thinking and the prompt cache both depend on that. */
#include "request/history.h"

static void add_text(llmw_encoder *encoder, llmw_piece_kind kind, llmw_quoted text,
                     const char *warning) {
  llmw_warn(encoder, warning);
  size_t message = encoder->message;
  encoder->message = LLMW_NOT_FOUND;
  llmw_add_text_piece(encoder, kind, text);
  encoder->message = message;
}

/* Claude takes one only between a user's turn and its own. `next` is the first piece after it that
 * is not the system's, or NULL. */
static bool may_stay_system(const llmw_encoder *encoder, const llmw_piece *before,
                            const llmw_piece *next) {
  if (!llmw_can(encoder, LLMW_CAN_LATE_SYSTEM) || llmw_has_rule(encoder, LLMW_RULE_MERGE_TURNS))
    return false;
  return encoder->dialect->has_system_among_turns ||
         (before->role != LLMW_ROLE_ASSISTANT && (!next || next->role == LLMW_ROLE_ASSISTANT));
}

static void mark_as_system(llmw_encoder *encoder, llmw_piece *piece) {
  piece->kind = LLMW_PIECE_PROMPT;
  piece->role = LLMW_ROLE_USER;
  piece->text = llmw_quoted_between(&encoder->arena, "<system-message>\\n", piece->text,
                                    "\\n</system-message>");
  piece->message_native = LLMW_NO_TEXT;
  llmw_warn(
      encoder,
      "The system message was sent as a user's text that is marked as one: @ takes none so late.");
}

static void place_late_system_messages(llmw_encoder *encoder) {
  llmw_pieces all = llmw_all_pieces(encoder);
  llmw_piece *piece = all.first;
  while (piece != all.end && piece->role == LLMW_ROLE_SYSTEM) piece++;
  while (piece != all.end) {
    llmw_piece *next = piece;
    while (next != all.end && next->role == LLMW_ROLE_SYSTEM) next++;
    bool may_stay =
        next == piece || may_stay_system(encoder, piece - 1, next == all.end ? NULL : next);
    for (; piece != next; piece++) {
      encoder->message = piece->message;
      if (!may_stay && piece->kind == LLMW_PIECE_SYSTEM) mark_as_system(encoder, piece);
    }
    if (piece != all.end) piece++;
  }
}

static void answer_after_results(llmw_encoder *encoder) {
  llmw_pieces all = llmw_all_pieces(encoder);
  llmw_buffer given = encoder->pieces;
  encoder->pieces = (llmw_buffer){.failed = given.failed};
  encoder->message = LLMW_NOT_FOUND;
  LLMW_EACH_PIECE (piece, all) {
    if (piece != all.first && piece[-1].role == LLMW_ROLE_TOOL && piece->role == LLMW_ROLE_USER)
      add_text(encoder, LLMW_PIECE_TEXT, LLMW_QUOTED("OK."),
               "The answer \"OK.\" was put between a result and the user, which @ needs.");
    llmw_buffer_add_bytes(&encoder->pieces, piece, sizeof *piece);
  }
  llmw_buffer_free(&given);
}

/* A turn that a server's tool has paused ends in that tool's block, and goes on as it is. */
static void end_with_user(llmw_encoder *encoder) {
  llmw_pieces all = llmw_all_pieces(encoder);
  if (all.first == all.end || all.end[-1].kind != LLMW_PIECE_TEXT) return;
  encoder->message = all.end[-1].message;
  add_text(encoder, LLMW_PIECE_PROMPT, LLMW_QUOTED("Go on from exactly where you stopped."),
           "The model takes no history that ends in its own text, so it was asked to go on.");
}

/* The model goes on from a history that ends in its own text, but not from white space. */
static void trim_last_text(llmw_encoder *encoder) {
  llmw_pieces all = llmw_all_pieces(encoder);
  if (all.first == all.end || all.end[-1].kind != LLMW_PIECE_TEXT) return;
  llmw_string text = llmw_unquote(&encoder->arena, all.end[-1].text);
  while (text.len > 1 && llmw_is_space(text.data[text.len - 1])) text.len--;
  all.end[-1].text = llmw_quote(&encoder->arena, text);
}

void llmw_mend_order(llmw_encoder *encoder) {
  place_late_system_messages(encoder);
  if (llmw_has_rule(encoder, LLMW_RULE_ANSWER_AFTER_RESULTS)) answer_after_results(encoder);
  if (llmw_has_rule(encoder, LLMW_RULE_NO_PREFILL)) end_with_user(encoder);
  if (encoder->dialect->rejects_blank_text) trim_last_text(encoder);
}
