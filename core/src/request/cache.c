/* Marks where a prompt's cached prefixes end, for the APIs that cache only when asked. */
#include "request/history.h"

enum {
  MOST_MARKS = 4
};

/* The system prompt serves other conversations too; the whole history serves the next turn. */
static void choose_places(llmw_encoder *encoder) {
  if (encoder->system.first != encoder->system.end) encoder->system.end[-1].ends_cache = true;
  if (encoder->history.first != encoder->history.end) encoder->history.end[-1].ends_cache = true;
}

static bool can_carry_mark(const llmw_encoder *encoder, const llmw_piece *piece) {
  if (piece->kind == LLMW_PIECE_THINKING || piece->kind == LLMW_PIECE_BLOCK ||
      piece->kind >= LLMW_PIECE_NATIVE_PART)
    return false;
  /* In Chat, an answer is one text. */
  return encoder->dialect->alternates ||
         (piece->role != LLMW_ROLE_ASSISTANT && (piece->role == LLMW_ROLE_USER || piece->text.len));
}

void llmw_mark_cache(llmw_encoder *encoder) {
  llmw_pieces all = llmw_all_pieces(encoder);
  if (encoder->chat->caches_automatically) choose_places(encoder);
  size_t marks = 0;
  bool is_due = false;
  /* Backwards: a mark that a piece cannot carry goes to the one before, and later marks win. */
  for (llmw_piece *piece = all.end; piece != all.first;) {
    is_due |= (--piece)->ends_cache;
    piece->ends_cache = false;
    if (!is_due) continue;
    if (!llmw_can(encoder, LLMW_CAN_MARK_CACHE)) {
      if (!llmw_can(encoder, LLMW_CAN_CACHE_ITSELF)) llmw_warn_unsupported(encoder, "cache");
      is_due = false;
    } else if (marks == MOST_MARKS) {
      llmw_warn(encoder, "Only the last four cache marks were sent.");
      is_due = false;
    } else if (can_carry_mark(encoder, piece)) {
      piece->ends_cache = true;
      marks++;
      is_due = false;
    }
  }
}
