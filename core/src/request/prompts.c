/* The parts of a user's or a tool's message. Content is never left out in silence. */
#include "request/history.h"

enum {
  LONGEST_TYPE = 100
};

void llmw_add_missing_note(llmw_encoder *encoder, llmw_piece_kind kind, llmw_string what) {
  llmw_buffer note = {0};
  llmw_buffer_add_literal(&note, "[A part of type ");
  for (size_t i = 0; i < what.len && i < LONGEST_TYPE; i++) {
    char c = what.data[i];
    bool is_plain = llmw_is_letter(c) || (c >= '-' && c <= '9') || c == '+';
    llmw_buffer_add_char(&note, (char)(is_plain ? c : '_'));
  }
  llmw_buffer_add_literal(&note, " was left out here, because this model cannot take it.]");
  llmw_add_text_piece(encoder, kind, llmw_keep_quoted(&encoder->arena, &note));
  llmw_warn_about(encoder, "A % part was left out, and the model was told: @ cannot take it.",
                  what);
}

static void leave_out(llmw_encoder *encoder, llmw_string what, bool is_link, bool is_vital) {
  if (!is_vital) {
    llmw_add_missing_note(encoder, LLMW_PIECE_PROMPT, what);
  } else if (is_link) {
    llmw_reject(encoder, "@ cannot take this link to a % file. Send its bytes, or its text.", what);
  } else {
    llmw_reject(encoder, "@ cannot take a % part. Convert it, or use a model that takes it.", what);
  }
}

static void add_file(llmw_encoder *encoder, const llmw_content *part, bool is_vital) {
  llmw_piece piece = llmw_piece_of(encoder, LLMW_PIECE_DOCUMENT, part);
  if (llmw_is_barred_upload(encoder, part)) {
    leave_out(encoder, part->file.mime_type, true, is_vital);
  } else if (!llmw_prepare_file(encoder, &piece, &part->file)) {
    leave_out(encoder, part->file.mime_type, false, is_vital);
  } else if (!llmw_add_piece(encoder, &piece)) {
    leave_out(encoder, piece.file.mime_type, piece.file.uri.len, is_vital);
  }
}

static void add_native(llmw_encoder *encoder, llmw_native native, bool is_vital) {
  llmw_piece piece = llmw_piece_of(encoder, LLMW_PIECE_NATIVE_PART, NULL);
  piece.block = llmw_object_text(encoder, native.json);
  if (piece.block.len && llmw_sends_native(encoder, native) && llmw_add_piece(encoder, &piece))
    return;
  const llmw_request_dialect *writer = llmw_request_dialect_of(native.dialect);
  llmw_json *part = llmw_parse_scratch(encoder, piece.block);
  llmw_string type = llmw_json_text_at(part, "type");
  llmw_buffer plain = {0};
  if (writer && writer->add_native_text) writer->add_native_text(&plain, part);
  llmw_string text = llmw_keep(encoder, &plain);
  if (text.len) {
    llmw_add_text_piece(encoder, LLMW_PIECE_PROMPT, llmw_quote(&encoder->arena, text));
    llmw_warn_about(encoder, "A % part was sent as text.", type);
    return;
  }
  leave_out(encoder, type.len ? type : LLMW_LITERAL("unknown"), false, is_vital);
}

void llmw_add_prompt_part(llmw_encoder *encoder, const llmw_content *part, bool is_vital) {
  if (part->kind == LLMW_CONTENT_FILE) {
    add_file(encoder, part, is_vital);
  } else if (part->kind == LLMW_CONTENT_NATIVE) {
    add_native(encoder, part->native, is_vital);
  } else if (!llmw_quoted_is_blank(part->text)) {
    llmw_piece piece = llmw_piece_of(encoder, LLMW_PIECE_PROMPT, part);
    llmw_add_piece(encoder, &piece);
  }
  llmw_end_cache_if(encoder, part->ends_cache);
}
