/* An answer that was cut short can end in something that an API takes only with its continuation.
 */
#include "request/history.h"

/* What is known of the pieces after the one at hand. */
typedef struct later_pieces {
  llmw_pieces kept;
  size_t user_pieces;
} later_pieces;

/* A server's tool may report in a later answer, but not after another user message. */
static bool is_unanswered_server_call(llmw_encoder *encoder, const llmw_piece *piece,
                                      const later_pieces *later) {
  const char *types = encoder->dialect->server_calls;
  if (piece->kind != LLMW_PIECE_BLOCK || !types) return false;
  uint64_t scope = llmw_scope_of(LLMW_SEEN_SERVER_RESULT, later->user_pieces);
  llmw_json *block = llmw_parse_scratch(encoder, piece->block);
  if (!llmw_text_is(piece->name, types)) {
    llmw_is_new(encoder, scope, llmw_json_text_at(block, "tool_use_id|toolUseId"));
    return false;
  }
  llmw_string id = llmw_json_text_at(block, "id|toolUseId");
  return id.len && later->user_pieces && !llmw_was_seen(encoder, scope, id);
}

/* `has_more` says whether its message has anything but thinking before it. */
static bool is_final_thinking(const llmw_encoder *encoder, const llmw_piece *piece,
                              llmw_pieces later, bool has_more) {
  if (piece->kind != LLMW_PIECE_THINKING) return false;
  if (later.first == later.end || later.first->message != piece->message)
    return encoder->dialect->rejects_final_thinking || !has_more; /* No API takes thinking alone. */
  /* A reasoning item that has an id is tied to the id of the item after it. */
  const llmw_piece *next = later.first;
  return encoder->dialect->rejects_final_thinking && piece->fields.len && !next->fields.len &&
         !next->block.len && !next->native.len && !encoder->is_passed_on;
}

/* The first piece of the same message that is not thinking; else the one after them all. */
static const llmw_piece *first_content(llmw_pieces all, const llmw_piece *last) {
  const llmw_piece *found = last + 1;
  for (const llmw_piece *at = last + 1; at != all.first && at[-1].message == last->message; at--) {
    if (at[-1].kind != LLMW_PIECE_THINKING) found = at - 1;
  }
  return found;
}

void llmw_drop_dangling_pieces(llmw_encoder *encoder) {
  llmw_pieces all = llmw_all_pieces(encoder);
  /* Backwards, since dropping one piece can leave the one before it dangling. */
  later_pieces later = {{all.end, all.end}};
  const llmw_piece *content = NULL;
  for (llmw_piece *piece = all.end; piece != all.first;) {
    piece--;
    if (!content || piece->message != encoder->message) content = first_content(all, piece);
    encoder->message = piece->message;
    later.user_pieces += piece->role == LLMW_ROLE_USER;
    if (is_unanswered_server_call(encoder, piece, &later)) {
      llmw_warn_about(encoder, "A % block that never got its result was left out.", piece->name);
    } else if (is_final_thinking(encoder, piece, later.kept, content < piece)) {
      llmw_warn(encoder, "Thinking without what it led to was left out.");
    } else {
      if (--later.kept.first != piece) *later.kept.first = *piece;
      continue;
    }
    if (piece != all.first) piece[-1].ends_cache |= piece->ends_cache;
  }
  if (later.kept.first == all.first) return;
  encoder->pieces.len = 0;
  LLMW_EACH_PIECE (piece, later.kept) {
    *all.first++ = *piece;
    encoder->pieces.len += sizeof *piece;
  }
}
