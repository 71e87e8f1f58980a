/* The items of a Responses request. An answer goes back as the output items that it came as. */
#include "formats/openai-responses/write_request.h"

#define BUILT_IN_ITEMS                                                                             \
  "tool_search_*|shell_call*|local_shell_call*|computer_call*|apply_patch_call*"

static void write_image(llmw_buffer *out, const llmw_piece *piece, bool has_own_detail) {
  llmw_write_word(out, "type", "input_image");
  if (!has_own_detail) llmw_write_word(out, "detail", "auto");
  if (piece->file.id.len) {
    llmw_write_string(out, "file_id", piece->file.id);
  } else {
    llmw_write_file_url(out, "image_url", &piece->file);
  }
}

static void write_document(llmw_encoder *encoder, llmw_buffer *out, const llmw_sent_file *file) {
  llmw_write_word(out, "type", "input_file");
  if (file->url.len || file->id.len) {
    llmw_write_string(out, file->url.len ? "file_url" : "file_id", file->uri);
  } else {
    llmw_write_file_name(encoder, out, "filename", file);
    llmw_write_file_url(out, "file_data", file);
  }
}

void llmw_write_responses_part(llmw_encoder *encoder, llmw_buffer *out, const llmw_piece *piece) {
  if (piece->kind == LLMW_PIECE_IMAGE) {
    write_image(out, piece, llmw_json_get(llmw_parse_scratch(encoder, piece->native), "detail"));
  } else if (piece->kind == LLMW_PIECE_DOCUMENT) {
    write_document(encoder, out, &piece->file);
  } else {
    llmw_write_word(out, "type", "input_text");
    llmw_write_quoted(out, "text", piece->text);
  }
}

static void write_prompt(llmw_encoder *encoder, llmw_buffer *out, llmw_pieces turn) {
  bool is_system = turn.first->role == LLMW_ROLE_SYSTEM;
  llmw_json *native = llmw_parse_scratch(encoder, turn.first->message_native);
  bool is_from_agent = llmw_json_matches(native, "type", "agent_message");
  if (!is_from_agent)
    llmw_write_word(out, "role", is_system ? llmw_system_role(encoder, turn.first) : "user");
  if (is_system || (llmw_is_bare_text(turn) && !is_from_agent)) {
    llmw_write_quoted(out, "content", llmw_join_texts(encoder, turn, turn.first->kind, "*"));
  } else {
    llmw_write_pieces(encoder, out, "content", turn, llmw_write_responses_part);
  }
}

static bool is_instructions(llmw_encoder *encoder, const llmw_piece *piece) {
  return piece == encoder->system.first && piece->kind == LLMW_PIECE_SYSTEM &&
         llmw_json_get(llmw_parse_scratch(encoder, piece->message_native), "givenIn");
}

/* A client's goes back where it was given, and with its text's other members. */
static void write_system(llmw_encoder *encoder, llmw_buffer *out, llmw_pieces turn) {
  llmw_string native = turn.first->message_native;
  if (is_instructions(encoder, turn.first)) return;
  if (!llmw_json_get(llmw_parse_scratch(encoder, native), "content")) {
    llmw_write_turn(encoder, out, turn, write_prompt);
    return;
  }
  llmw_write_open(out, NULL, '{');
  llmw_write_word(out, "role", llmw_system_role(encoder, turn.first));
  llmw_write_fields(encoder, out, native, "role|content");
  llmw_write_open(out, "content", '[');
  llmw_write_open(out, NULL, '{');
  llmw_write_responses_part(encoder, out, turn.first);
  llmw_write_members(out, llmw_json_get(llmw_parse_scratch(encoder, native), "content"),
                     "type|text");
  llmw_buffer_add_literal(out, "}]}");
}

static void write_output_part(llmw_encoder *encoder, llmw_buffer *out, const llmw_piece *piece) {
  llmw_write_open(out, NULL, '{');
  if (piece->kind == LLMW_PIECE_REFUSAL) {
    llmw_write_word(out, "type", "refusal");
    llmw_write_quoted(out, "refusal", piece->text);
  } else {
    llmw_write_word(out, "type", "output_text");
    llmw_write_quoted(out, "text", piece->text);
    llmw_write_list(out, "annotations", piece->citations);
  }
  llmw_write_members(out, llmw_json_get(llmw_parse_scratch(encoder, piece->native), "content"),
                     "type|text|refusal|annotations");
  llmw_write_close(out, '}');
}

static bool is_text_or_refusal(const llmw_piece *piece) {
  return piece->kind == LLMW_PIECE_TEXT || piece->kind == LLMW_PIECE_REFUSAL;
}

/* Parts with the same fields are one message item. Returns the piece after it. */
static llmw_piece *write_answer_message(llmw_encoder *encoder, llmw_buffer *out, llmw_pieces rest) {
  llmw_piece *first = rest.first++;
  size_t start = llmw_open_item(out);
  llmw_write_word(out, "type", "message");
  llmw_write_word(out, "role", "assistant");
  if (first->fields.len || first->native.len) {
    llmw_write_word(out, "status", "completed");
    llmw_write_fields(encoder, out, first->fields, "type|role|status|content");
    llmw_write_open(out, "content", '[');
    write_output_part(encoder, out, first);
    while (first->fields.len && rest.first != rest.end && is_text_or_refusal(rest.first) &&
           llmw_text_equal(rest.first->fields, first->fields))
      write_output_part(encoder, out, rest.first++);
    llmw_write_close(out, ']');
  } else {
    llmw_write_quoted(out, "content", first->text);
  }
  llmw_close_item(encoder, out, start, first->native);
  return rest.first;
}

static void write_approval(llmw_buffer *out, const llmw_piece *piece) {
  llmw_write_word(out, "type", "mcp_approval_response");
  llmw_write_string(out, "approval_request_id", piece->call.id);
  llmw_write_bool(out, "approve", !piece->call.has_failed);
  if (piece->call.has_failed) llmw_write_quoted_text(out, "reason", piece->text);
}

static void write_item(llmw_encoder *encoder, llmw_buffer *out, const llmw_piece *piece) {
  /* A client's call of a built-in tool, or its result, is all in its native members. */
  if (llmw_json_matches(llmw_parse_scratch(encoder, piece->native), "type", BUILT_IN_ITEMS)) return;
  switch (piece->kind) {
  case LLMW_PIECE_THINKING:
    llmw_write_word(out, "type", "reasoning");
    llmw_write_fields(encoder, out, piece->fields, "type|role|encrypted_content");
    llmw_write_quoted_text(out, "encrypted_content", piece->signature);
    break;
  case LLMW_PIECE_MEDIA:
    llmw_write_word(out, "type", "image_generation_call");
    llmw_write_value(out, "id", llmw_json_get(llmw_parse_scratch(encoder, piece->fields), "id"));
    llmw_write_word(out, "status", "completed");
    llmw_write_quoted(out, "result", piece->file.data);
    break;
  case LLMW_PIECE_CALL: llmw_write_responses_call(encoder, out, piece); break;
  case LLMW_PIECE_RESULT: llmw_write_responses_result(encoder, out, piece); break;
  case LLMW_PIECE_APPROVAL: write_approval(out, piece); break;
  default: llmw_write_fields(encoder, out, piece->block, NULL); break;
  }
}

static void write_items(llmw_encoder *encoder, llmw_buffer *out, llmw_pieces rest) {
  while (rest.first != rest.end) {
    if (is_text_or_refusal(rest.first)) {
      rest.first = write_answer_message(encoder, out, rest);
    } else {
      llmw_write_piece(encoder, out, rest.first++, write_item);
    }
  }
}

void llmw_write_responses_input(llmw_encoder *encoder, llmw_buffer *out) {
  const llmw_piece *first = encoder->system.first;
  if (first != encoder->system.end && is_instructions(encoder, first))
    llmw_write_quoted(out, "instructions", first->text);
  llmw_write_open(out, "input", '[');
  for (llmw_pieces rest = llmw_all_pieces(encoder), turn; llmw_next_turn(encoder, &rest, &turn);) {
    if (turn.first->kind == LLMW_PIECE_SYSTEM) {
      write_system(encoder, out, turn);
    } else if (turn.first->role <= LLMW_ROLE_USER) {
      llmw_write_turn(encoder, out, turn, write_prompt);
    } else {
      write_items(encoder, out, turn);
    }
  }
  llmw_write_close(out, ']');
}
