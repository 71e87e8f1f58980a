/* The messages that follow an answer's calls: results, with their files, and approvals. */
#include "request/parts.h"

/* A file goes inside the result where the API has a place for it, and else into a user's turn. */
static void add_parts(llmw_encoder *encoder, llmw_tool_round *round, llmw_json *parts,
                      llmw_values *values) {
  size_t start = LLMW_ITEM_COUNT(llmw_piece, encoder->pieces);
  llmw_add_prompt(encoder, values->text);
  LLMW_EACH_ITEM (part, parts) {
    if (!llmw_add_user_part(encoder, part)) llmw_warn_unknown_part(encoder);
  }
  llmw_pieces added = llmw_all_pieces(encoder);
  if (start) added.first += start;
  llmw_buffer items = {0};
  llmw_buffer files = {0};
  LLMW_EACH_PIECE (piece, added) {
    encoder->nested_pieces++;
    if (piece->kind == LLMW_PIECE_PROMPT) {
      llmw_add_item(&items, piece->rendered);
    } else if (encoder->dialect->result_files & 1U << piece->kind) {
      llmw_add_item(&items, piece->rendered);
      llmw_add_item(&files, piece->rendered);
      values->mime = piece->values.mime;
      values->data = piece->values.data;
      values->url = piece->values.url;
    } else {
      piece->message = round->answer;
      llmw_buffer_add_bytes(&round->moved_files, piece, sizeof *piece);
      llmw_warn_about(encoder, "A result's % part was sent as the user's: @ cannot take it.",
                      piece->values.mime);
    }
  }
  values->text = llmw_join_texts(encoder, added, LLMW_PIECE_PROMPT, "*");
  values->items = llmw_keep(encoder, &items);
  values->files = llmw_keep(encoder, &files);
  encoder->pieces.len = start * sizeof(llmw_piece);
}

/* `message` is NULL if the call has no result. */
static void add_result(llmw_encoder *encoder, llmw_tool_round *round, llmw_json *message,
                       llmw_values *values) {
  llmw_json *parts = llmw_json_get(message, "parts");
  values->text = llmw_json_text_at(message, "text");
  if (!message || (llmw_is_denied(message) && !values->text.len))
    values->text = LLMW_LITERAL("The tool was not run.");
  if (values->failed.len && !llmw_can(encoder, LLMW_CAN_FLAG_ERRORS) &&
      !llmw_text_is_like(values->text, "error*"))
    values->text = llmw_keep_joined(encoder, "Error: ", values->text);
  if (llmw_json_has_children(parts)) add_parts(encoder, round, parts, values);
  llmw_add_piece(encoder, LLMW_PIECE_RESULT, values);
}

/* With a history that the server keeps, the call or the request for approval is there. */
static void add_orphan(llmw_encoder *encoder, llmw_tool_round *round, llmw_json *message) {
  llmw_values values = {.id = llmw_json_text_at(message, "id"),
                        .name = llmw_json_text_at(message, "toolName"),
                        .failed = llmw_failure_of(message)};
  bool is_on_server =
      values.id.len &&
      llmw_json_get(llmw_json_get(encoder->request, "extraBody"),
                    "previous_response_id|conversation|previous_interaction_id|thread");
  bool is_approval = encoder->dialect->pieces[LLMW_PIECE_APPROVAL] &&
                     (llmw_json_flag(message, "approved") || llmw_is_denied(message));
  if (is_approval &&
      (is_on_server || llmw_was_seen(encoder, LLMW_SEEN_APPROVAL_REQUEST, values.id))) {
    values.text = llmw_json_text_at(message, "text");
    if (values.text.len && !values.failed.len) llmw_warn_unsupported(encoder, "text");
    llmw_add_piece(encoder, LLMW_PIECE_APPROVAL, &values);
  } else if (is_on_server) {
    add_result(encoder, round, message, &values);
  } else {
    llmw_warn_about(encoder,
                    "The result for % was left out: the answer before it has no such call.",
                    llmw_json_text_at(message, "id|toolName"));
  }
}

void llmw_add_results(llmw_encoder *encoder, llmw_tool_round *round) {
  round->answer = encoder->message;
  for (size_t i = 0; i < LLMW_ITEM_COUNT(llmw_result, round->results); i++) {
    llmw_result *result = &LLMW_ITEMS(llmw_result, round->results)[i];
    encoder->message = result->source.message ? result->source.index : round->answer;
    add_result(encoder, round, result->source.message, &result->values);
    llmw_end_message(encoder, result->source.message);
  }
  for (size_t i = 0; i < LLMW_ITEM_COUNT(llmw_tool_message, round->tool_messages); i++) {
    llmw_tool_message unclaimed = LLMW_ITEMS(llmw_tool_message, round->tool_messages)[i];
    if (!unclaimed.message) continue;
    encoder->message = unclaimed.index;
    add_orphan(encoder, round, unclaimed.message);
    llmw_end_message(encoder, unclaimed.message);
  }
  encoder->message = round->answer;
  llmw_buffer_add(&encoder->pieces, llmw_keep(encoder, &round->moved_files));
  encoder->is_out_of_memory |= round->tool_messages.failed || round->results.failed;
  llmw_buffer_free(&round->tool_messages);
  llmw_buffer_free(&round->results);
}
