/* Marks where a prompt's cached prefixes end, for the APIs that cache only when asked. */
#include "request/template.h"

enum {
  MOST_MARKS = 4
};

/* The system prompt serves other conversations too; the whole history serves the next turn. */
static void choose_places(llmw_pieces all) {
  llmw_piece *system_end = NULL;
  llmw_piece *history_end = NULL; /* Never a late system message, which may move to the start. */
  LLMW_EACH_PIECE (piece, all) {
    if (piece->role != LLMW_ROLE_SYSTEM) history_end = piece;
    if (!history_end) system_end = piece;
  }
  if (system_end) system_end->ends_cache = true;
  if (history_end) history_end->ends_cache = true;
}

/* Returns false if the piece cannot carry a mark. */
static bool add_mark(llmw_encoder *encoder, llmw_piece *piece) {
  if (piece->kind == LLMW_PIECE_THINKING || piece->kind == LLMW_PIECE_BLOCK) return false;
  llmw_values values = piece->values;
  values.name = llmw_text_of(llmw_role_names[piece->role]);
  values.block = piece->rendered;
  llmw_string marked = llmw_render(encoder, encoder->dialect->cache_mark, &values);
  if (!marked.len) return false;
  piece->rendered = marked;
  piece->values.text = LLMW_NO_TEXT; /* So that its turn is not written as bare text. */
  return true;
}

void llmw_mark_cache(llmw_encoder *encoder) {
  llmw_pieces all = llmw_all_pieces(encoder);
  if (llmw_json_matches(encoder->request, "cache", "auto")) choose_places(all);
  size_t marks = 0;
  bool is_due = false;
  /* Backwards: a mark that a piece cannot carry goes to the one before, and later marks win. */
  for (llmw_piece *piece = all.end; piece != all.first;) {
    is_due |= (--piece)->ends_cache;
    if (!is_due) continue;
    if (!llmw_can(encoder, LLMW_CAN_MARK_CACHE)) {
      if (!llmw_can(encoder, LLMW_CAN_CACHE_ITSELF)) llmw_warn_unsupported(encoder, "cache");
    } else if (marks == MOST_MARKS) {
      llmw_warn(encoder, "Only the last four cache marks were sent.");
    } else if (add_mark(encoder, piece)) {
      marks++;
      is_due = false;
    }
  }
}
