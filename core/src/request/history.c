/* Turns messages into a history that an API will accept, whoever wrote it and wherever it was cut.
 */
#include "request/history.h"

static void add_answer(llmw_encoder *encoder, const llmw_message *answer, llmw_tool_round *round) {
  llmw_origin origin = llmw_origin_of(encoder, answer);
  LLMW_EACH (llmw_content, part, answer->parts) {
    if (part->is_discarded) {
      llmw_warn(encoder, "A part that the provider discarded was left out.");
    } else if (part->kind == LLMW_CONTENT_CALL) {
      llmw_add_call(encoder, round, part, origin);
    } else {
      part = llmw_add_answer_part(encoder, part, origin);
    }
    llmw_end_cache_if(encoder, part->ends_cache);
  }
}

/* It is sent as it is, so any role that it names must be its message's own. */
static bool keeps_role(llmw_json *item, llmw_role role) {
  static const char *const roles[] = {"system|developer", "user", "assistant|model", ""};
  LLMW_EACH_MEMBER (value, item) {
    if (llmw_json_is_word(llmw_json_key(value), "role") && !llmw_json_is_word(value, roles[role]))
      return false;
  }
  return item != NULL;
}

static void add_native_message(llmw_encoder *encoder, const llmw_message *message) {
  llmw_piece piece = llmw_piece_of(encoder, LLMW_PIECE_NATIVE_MESSAGE, NULL);
  piece.role = message->role;
  piece.block = llmw_object_text(encoder, message->native.json);
  if (!llmw_sends_native(encoder, message->native) ||
      !keeps_role(llmw_parse_scratch(encoder, piece.block), message->role) ||
      !llmw_add_piece(encoder, &piece))
    llmw_leave_out_native_message(encoder, message->native);
  /* It may stand for the call of a result that follows. */
  const char *stored = encoder->dialect->stored_items;
  encoder->has_stored_history |=
      stored && llmw_json_matches(llmw_parse_scratch(encoder, piece.block), "type", stored);
}

/* Whether nothing but system messages follows it. */
static bool ends_history(const llmw_message *message) {
  LLMW_EACH (llmw_message, later, message->next) {
    if (later->role != LLMW_ROLE_SYSTEM) return false;
  }
  return true;
}

static void add_message(llmw_encoder *encoder, const llmw_message *message,
                        llmw_tool_round *round) {
  size_t start = LLMW_ITEM_COUNT(llmw_piece, encoder->pieces);
  if (message->role == LLMW_ROLE_ASSISTANT) {
    add_answer(encoder, message, round);
  } else if (message->role == LLMW_ROLE_SYSTEM) {
    LLMW_EACH (llmw_content, part, message->parts)
      llmw_add_text_piece(encoder, LLMW_PIECE_SYSTEM, part->text);
  } else {
    bool is_vital = ends_history(message);
    LLMW_EACH (llmw_content, part, message->parts) llmw_add_prompt_part(encoder, part, is_vital);
  }
  llmw_string native = llmw_native_members_of(encoder, message->native, message->role);
  if (start < LLMW_ITEM_COUNT(llmw_piece, encoder->pieces)) {
    LLMW_ITEMS(llmw_piece, encoder->pieces)[start].message_native = native;
  } else {
    llmw_warn(encoder, "The message was left out: it has nothing to send.");
  }
  llmw_end_cache_if(encoder, message->ends_cache);
}

static void add_messages(llmw_encoder *encoder) {
  const llmw_message *first = encoder->chat->messages;
  while (first && first->role == LLMW_ROLE_SYSTEM && !first->is_native) {
    encoder->message = first->index;
    add_message(encoder, first, NULL);
    first = first->next;
  }
  encoder->message = LLMW_NOT_FOUND;
  if (encoder->instruction.len)
    llmw_add_text_piece(encoder, LLMW_PIECE_SYSTEM, encoder->instruction);
  llmw_tool_round round = llmw_begin_round(encoder, first);
  llmw_end_round(encoder, &round);
  LLMW_EACH (llmw_message, message, first) {
    encoder->message = message->index;
    bool is_answer = message->role == LLMW_ROLE_ASSISTANT;
    if (is_answer) round = llmw_begin_round(encoder, message->next);
    if (message->is_native) {
      add_native_message(encoder, message);
    } else if (message->role != LLMW_ROLE_TOOL) { /* The answer before it takes a result. */
      add_message(encoder, message, &round);
    }
    if (is_answer) llmw_end_round(encoder, &round);
  }
}

void llmw_set_history(llmw_encoder *encoder) {
  add_messages(encoder);
  llmw_drop_dangling_pieces(encoder);
  llmw_mend_order(encoder);
  encoder->message = LLMW_NOT_FOUND;
  llmw_pieces all = llmw_all_pieces(encoder);
  encoder->system = (llmw_pieces){all.first, all.first};
  while (encoder->system.end != all.end && encoder->system.end->role == LLMW_ROLE_SYSTEM)
    encoder->system.end++;
  encoder->history = (llmw_pieces){encoder->system.end, all.end};
  llmw_mark_cache(encoder);
  if (encoder->history.first == all.end && !encoder->dialect->has_system_among_turns)
    llmw_warn(encoder, "There is no message but the system's, which @ refuses.");
}
