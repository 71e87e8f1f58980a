/* The list of pieces, as it grows. */
#include "request/history.h"

static llmw_role role_of(llmw_piece_kind kind) {
  if (kind == LLMW_PIECE_SYSTEM) return LLMW_ROLE_SYSTEM;
  if (kind == LLMW_PIECE_RESULT || kind == LLMW_PIECE_APPROVAL) return LLMW_ROLE_TOOL;
  return kind >= LLMW_PIECE_TEXT && kind <= LLMW_PIECE_CALL ? LLMW_ROLE_ASSISTANT : LLMW_ROLE_USER;
}

llmw_string llmw_native_members_of(llmw_encoder *encoder, llmw_native native, llmw_role role) {
  llmw_string members = llmw_native_members(encoder, native);
  if (!members.len || role == LLMW_ROLE_SYSTEM) return members;
  LLMW_EACH_MEMBER (value, llmw_parse_scratch(encoder, members)) {
    if (llmw_json_is_word(llmw_json_key(value), "role") &&
        llmw_json_is_word(value, "system|developer")) {
      llmw_warn(encoder, "\"native\" was left out: it names a higher role.");
      return LLMW_NO_TEXT;
    }
  }
  return members;
}

llmw_piece llmw_piece_of(llmw_encoder *encoder, llmw_piece_kind kind, const llmw_content *part) {
  llmw_piece piece = {.kind = kind, .role = role_of(kind), .message = encoder->message};
  if (!part) return piece;
  piece.text = part->text;
  piece.native = llmw_native_members_of(encoder, part->native, piece.role);
  return piece;
}

bool llmw_add_piece(llmw_encoder *encoder, llmw_piece *piece) {
  llmw_piece_action action = encoder->dialect->adapt_piece(encoder, piece);
  if (action == LLMW_PIECE_KEEP) llmw_buffer_add_bytes(&encoder->pieces, piece, sizeof *piece);
  return action != LLMW_PIECE_DROP;
}

void llmw_add_text_piece(llmw_encoder *encoder, llmw_piece_kind kind, llmw_quoted text) {
  llmw_piece piece = llmw_piece_of(encoder, kind, NULL);
  piece.text = text;
  llmw_add_piece(encoder, &piece);
}

llmw_piece *llmw_last_piece(const llmw_encoder *encoder) {
  llmw_pieces all = llmw_all_pieces(encoder);
  return all.first != all.end && all.end[-1].message == encoder->message ? all.end - 1 : NULL;
}

void llmw_end_cache_if(llmw_encoder *encoder, bool ends_cache) {
  llmw_pieces all = llmw_all_pieces(encoder);
  if (ends_cache && all.first != all.end) all.end[-1].ends_cache = true;
}
