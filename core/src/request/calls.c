/* Every API wants each call answered exactly once, straight after the message that made it. */
#include "request/history.h"

enum {
  BY_ID = 1,
  BY_NAME
};

static uint64_t key_of(uint64_t scope, llmw_string text) { return llmw_text_hash(scope, text) | 1; }

static llmw_tool_message *message_at(llmw_tool_round *round, size_t number) {
  return &LLMW_ITEMS(llmw_tool_message, round->tool_messages)[number - 1];
}

llmw_tool_round llmw_begin_round(llmw_encoder *encoder, const llmw_message *first) {
  llmw_tool_round round = {0};
  for (; first && first->role != LLMW_ROLE_ASSISTANT; first = first->next) {
    if (first->role == LLMW_ROLE_TOOL)
      llmw_buffer_add_bytes(&round.tool_messages, &(llmw_tool_message){first},
                            sizeof(llmw_tool_message));
  }
  for (size_t number = LLMW_ITEM_COUNT(llmw_tool_message, round.tool_messages); number; number--) {
    llmw_tool_message *each = message_at(&round, number);
    llmw_string id = each->message->id;
    llmw_map_value *alike = llmw_map_at(
        &round.first_alike, id.len ? key_of(BY_ID, id) : key_of(BY_NAME, each->message->tool_name));
    encoder->is_out_of_memory |= !alike;
    if (!alike) break;
    each->next_alike = alike->number;
    alike->number = number;
  }
  return round;
}

/* A user's yes to a call that the application runs, whose result follows. */
static bool is_bare_approval(const llmw_message *message) {
  return message->approval == LLMW_ON && !message->text.len && !message->parts;
}

/* The first result that has the call's id, or no id and its name. */
static const llmw_message *claim_result(llmw_tool_round *round, const llmw_call *call) {
  for (;;) {
    uint64_t key = key_of(BY_ID, call->id);
    size_t number = llmw_map_get(&round->first_alike, key).number;
    size_t by_name = llmw_map_get(&round->first_alike, key_of(BY_NAME, call->name)).number;
    if (by_name && (!number || by_name < number)) {
      key = key_of(BY_NAME, call->name);
      number = by_name;
    }
    llmw_map_value *alike = number ? llmw_map_at(&round->first_alike, key) : NULL;
    round->results.failed |= number && !alike;
    if (!alike) return NULL;
    const llmw_message *message = message_at(round, number)->message;
    alike->number = message_at(round, number)->next_alike;
    message_at(round, number)->message = NULL;
    if (!is_bare_approval(message)) return message;
  }
}

/* Some APIs take only an object as arguments. */
static llmw_string wrap_in_object(llmw_encoder *encoder, llmw_string text) {
  llmw_buffer object = {0};
  llmw_write_open(&object, NULL, '{');
  llmw_write_string(&object, "input", text);
  llmw_write_close(&object, '}');
  return llmw_keep(encoder, &object);
}

/* Returns false, and leaves `{}`, if they are not JSON. */
static bool set_arguments(llmw_encoder *encoder, const llmw_call *call, bool is_free_text,
                          llmw_sent_call *sent) {
  sent->arguments = sent->args = LLMW_LITERAL("{}");
  if (call->is_invalid) return false;
  sent->input = call->arguments;
  if (!call->is_custom &&
      (!call->arguments.len || llmw_text_is(llmw_text_trim(call->arguments), "|null")))
    return true;
  llmw_json *value = is_free_text ? NULL : llmw_parse_scratch(encoder, call->arguments);
  if (!value && !call->is_custom) return false;
  bool is_object = llmw_json_is(value, LLMW_JSON_OBJECT);
  sent->args = is_object ? llmw_valid_json(&encoder->arena, value)
                         : wrap_in_object(encoder, call->arguments);
  sent->arguments = is_object || !call->is_custom ? call->arguments : sent->args;
  return true;
}

/* From version 3, Gemini demands a signature on an answer's first call, through its Chat endpoint
 * too. This one marks a call that it did not make. */
static bool needs_placeholder(const llmw_encoder *encoder, llmw_origin origin) {
  if (llmw_has_rule(encoder, LLMW_RULE_SIGNED_CALLS)) return true;
  /* A name that tells no version may be any. */
  return encoder->to.dialect == LLMW_DIALECT_GEMINI && !origin.keeps_signatures &&
         !llmw_text_contains(encoder->chat->model, "gemini-1.|gemini-2.");
}

void llmw_add_call(llmw_encoder *encoder, llmw_tool_round *round, const llmw_content *part,
                   llmw_origin origin) {
  const llmw_call *call = &part->call;
  const llmw_message *result = claim_result(round, call);
  const llmw_sent_tool *tool = llmw_find_tool(encoder, call->space, call->name);
  bool is_free_text = call->is_custom && tool && tool->declared->is_custom;
  llmw_piece piece = llmw_answer_piece(encoder, LLMW_PIECE_CALL, part, origin);
  llmw_sent_call *sent = &piece.call;
  *sent = (llmw_sent_call){.name = call->name.len ? call->name : LLMW_LITERAL("unknown"),
                           .space = call->space,
                           .keeps_space = origin.is_native && encoder->dialect->has_namespaces,
                           .has_failed = llmw_is_failure(result)};
  if (set_arguments(encoder, call, is_free_text, sent)) {
    sent->is_custom = is_free_text ? !tool->schema.len : call->is_custom && origin.is_native;
    if (!result)
      llmw_warn_about(encoder, "A call of % had no result, so it was given an error result.",
                      sent->name);
  } else if (result) {
    if (call->is_custom) piece.fields = piece.native = LLMW_NO_TEXT;
    llmw_warn_about(encoder,
                    "An invalid or unfinished call of % was sent with {} as its arguments.",
                    sent->name);
  } else {
    llmw_warn_about(encoder, "An invalid or unfinished call of % was left out.", sent->name);
    return;
  }
  sent->id = llmw_valid_call_id(encoder, call->id, origin.is_native);
  llmw_name_sent_call(encoder, sent);
  if (!round->results.len && !piece.signature.len && needs_placeholder(encoder, origin))
    piece.signature = LLMW_QUOTED("skip_thought_signature_validator");
  llmw_buffer_add_bytes(&round->results, &(llmw_result){result, *sent, piece.fields},
                        sizeof(llmw_result));
  llmw_add_piece(encoder, &piece);
}
