/* An answer that was cut short can end in something that an API takes only with its continuation.
 */
#include "request/parts.h"
#include "request/template.h"

/* A server's tool may report in a later answer, but not after another user message. */
static bool is_unanswered_server_call(llmw_encoder *encoder, const llmw_piece *piece,
                                      llmw_pieces later) {
  const char *types = encoder->dialect->server_calls;
  if (piece->kind != LLMW_PIECE_BLOCK || !types || !llmw_text_is(piece->values.name, types))
    return false;
  llmw_string id =
      llmw_json_text_at(llmw_parse_scratch(encoder, piece->values.block), "id|toolUseId");
  if (!id.len) return false;
  LLMW_EACH_PIECE (other, later) {
    if (other->role == LLMW_ROLE_USER) return true;
    if (other->kind == LLMW_PIECE_BLOCK && llmw_text_find(other->rendered, id) != LLMW_NOT_FOUND)
      return false;
  }
  return false;
}

static bool is_final_thinking(const llmw_encoder *encoder, const llmw_piece *piece,
                              llmw_pieces later) {
  if (piece->kind != LLMW_PIECE_THINKING) return false;
  if (later.first != later.end && later.first->message == piece->message) {
    /* A reasoning item that has an id is tied to the id of the item after it. */
    const llmw_values *next = &later.first->values;
    return encoder->dialect->rejects_final_thinking && piece->values.fields.len &&
           !next->fields.len && !next->block.len;
  }
  if (encoder->dialect->rejects_final_thinking) return true;
  /* No API takes a message of nothing but thinking. */
  for (; piece != llmw_all_pieces(encoder).first && piece[-1].message == piece->message; piece--) {
    if (piece[-1].kind != LLMW_PIECE_THINKING) return false;
  }
  return true;
}

/* The model goes on from a history that ends in its own text, but not from white space. */
static void trim_last_text(llmw_encoder *encoder, llmw_piece *last) {
  if (last->kind != LLMW_PIECE_TEXT || !encoder->dialect->rejects_blank_text) return;
  llmw_string *text = &last->values.text;
  while (text->len > 1 && llmw_is_space(text->data[text->len - 1])) text->len--;
  last->rendered = llmw_render(encoder, encoder->dialect->pieces[LLMW_PIECE_TEXT], &last->values);
}

void llmw_drop_dangling_pieces(llmw_encoder *encoder) {
  llmw_pieces all = llmw_all_pieces(encoder);
  /* Backwards, since dropping one piece can leave the one before it dangling. */
  llmw_pieces kept = {all.end, all.end};
  for (llmw_piece *piece = all.end; piece != all.first;) {
    encoder->message = (--piece)->message;
    if (is_unanswered_server_call(encoder, piece, kept)) {
      llmw_warn_about(encoder, "A % block that never got its result was left out.",
                      piece->values.name);
    } else if (is_final_thinking(encoder, piece, kept)) {
      llmw_warn(encoder, "Thinking without what it led to was left out.");
    } else {
      *--kept.first = *piece;
      continue;
    }
    if (piece != all.first) piece[-1].ends_cache |= piece->ends_cache;
  }
  if (kept.first != kept.end) trim_last_text(encoder, kept.end - 1);
  encoder->pieces.len = 0;
  LLMW_EACH_PIECE (piece, kept) {
    *all.first++ = *piece;
    encoder->pieces.len += sizeof *piece;
  }
}
