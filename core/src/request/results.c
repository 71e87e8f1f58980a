/* The messages that follow an answer's calls: results, with their files, and approvals. */
#include "request/history.h"
#include "request/writing.h"

/* A file goes inside the result where the API has a place for it, and else into a user's turn. */
static void add_content(llmw_encoder *encoder, llmw_tool_round *round, const llmw_message *message,
                        llmw_piece *result, size_t answer) {
  size_t start = LLMW_ITEM_COUNT(llmw_piece, encoder->pieces);
  if (!llmw_quoted_is_blank(result->text))
    llmw_add_text_piece(encoder, LLMW_PIECE_PROMPT, result->text);
  LLMW_EACH (llmw_content, part, message->parts) llmw_add_prompt_part(encoder, part, false);
  llmw_pieces added = llmw_all_pieces(encoder);
  if (start) added.first += start;
  llmw_buffer content = {0};
  bool is_only_text = true;
  LLMW_EACH_PIECE (piece, added) {
    encoder->nested_pieces++;
    result->ends_cache |= piece->ends_cache;
    piece->ends_cache = false;
    bool is_text = piece->kind == LLMW_PIECE_PROMPT;
    if (is_text || piece->kind == LLMW_PIECE_NATIVE_PART ||
        encoder->dialect->result_files & 1U << piece->kind) {
      llmw_buffer_add_bytes(&content, piece, sizeof *piece);
      is_only_text &= is_text && !piece->native.len;
    } else {
      piece->message = answer;
      llmw_buffer_add_bytes(&round->moved_files, piece, sizeof *piece);
      llmw_warn_about(encoder, "A result's % part was sent as the user's: @ cannot take it.",
                      piece->file.mime_type);
    }
  }
  result->text = llmw_join_texts(encoder, added, LLMW_PIECE_PROMPT, "*");
  encoder->pieces.len = start * sizeof(llmw_piece);
  llmw_string kept = llmw_keep(encoder, &content);
  llmw_piece *first = (llmw_piece *)(const void *)kept.data;
  if (kept.len && !is_only_text)
    result->content = (llmw_pieces){first, first + kept.len / sizeof *first};
}

static llmw_quoted text_of(llmw_encoder *encoder, const llmw_result *result) {
  const llmw_message *message = result->message;
  llmw_quoted text = message ? message->text : LLMW_QUOTED("The tool was not run.");
  if (message && message->approval == LLMW_OFF && !text.len)
    text = LLMW_QUOTED("The tool was not run.");
  bool says_error = text.len && llmw_text_is_like((llmw_string){text.data, text.len}, "error*");
  if (!result->call.has_failed || says_error || llmw_can(encoder, LLMW_CAN_FLAG_ERRORS))
    return text;
  return llmw_quoted_between(&encoder->arena, "Error: ", text, "");
}

static void add_result(llmw_encoder *encoder, llmw_tool_round *round, const llmw_result *result,
                       size_t answer) {
  const llmw_message *message = result->message;
  encoder->message = message ? message->index : answer;
  llmw_piece piece = llmw_piece_of(encoder, LLMW_PIECE_RESULT, NULL);
  piece.call = result->call;
  piece.fields = result->fields;
  piece.text = text_of(encoder, result);
  if (message) {
    piece.output = message->output;
    piece.native = llmw_native_members_of(encoder, message->native, LLMW_ROLE_TOOL);
    piece.ends_cache = message->ends_cache;
    if (message->parts) add_content(encoder, round, message, &piece, answer);
  }
  llmw_add_piece(encoder, &piece);
}

/* With a history that the server keeps, the call or the request for approval is there. */
static void add_orphan(llmw_encoder *encoder, llmw_tool_round *round, const llmw_message *message,
                       size_t answer) {
  llmw_result result = {
      message,
      {.id = message->id, .name = message->tool_name, .has_failed = llmw_is_failure(message)}};
  bool is_on_server = message->id.len && encoder->has_stored_history;
  bool is_approval = encoder->dialect->takes_approvals && message->approval;
  encoder->message = message->index;
  if (is_approval &&
      (is_on_server || llmw_was_seen(encoder, LLMW_SEEN_APPROVAL_REQUEST, message->id))) {
    llmw_piece piece = llmw_piece_of(encoder, LLMW_PIECE_APPROVAL, NULL);
    piece.call = result.call;
    piece.text = message->text;
    piece.native = llmw_native_members_of(encoder, message->native, LLMW_ROLE_TOOL);
    if (piece.text.len && !piece.call.has_failed) llmw_warn_unsupported(encoder, "text");
    llmw_add_piece(encoder, &piece);
  } else if (is_on_server) {
    add_result(encoder, round, &result, answer);
  } else {
    llmw_warn_about(encoder,
                    "The result for % was left out: the answer before it has no such call.",
                    message->id.len ? message->id : message->tool_name);
  }
  llmw_end_cache_if(encoder, message->ends_cache);
}

void llmw_end_round(llmw_encoder *encoder, llmw_tool_round *round) {
  size_t answer = encoder->message;
  for (size_t i = 0; i < LLMW_ITEM_COUNT(llmw_result, round->results); i++)
    add_result(encoder, round, &LLMW_ITEMS(llmw_result, round->results)[i], answer);
  for (size_t i = 0; i < LLMW_ITEM_COUNT(llmw_tool_message, round->tool_messages); i++) {
    const llmw_message *unclaimed = LLMW_ITEMS(llmw_tool_message, round->tool_messages)[i].message;
    if (unclaimed) add_orphan(encoder, round, unclaimed, answer);
  }
  encoder->message = answer;
  llmw_buffer_add(&encoder->pieces, llmw_keep(encoder, &round->moved_files));
  encoder->is_out_of_memory |= round->tool_messages.failed || round->results.failed;
  llmw_buffer_free(&round->tool_messages);
  llmw_buffer_free(&round->results);
  llmw_map_free(&round->first_alike);
}
