/* Every API wants each call answered exactly once, straight after the message that made it. */
#include "request/parts.h"
#include "json/write.h"

static bool is_result_of(llmw_json *result, llmw_json *call) {
  llmw_json *id = llmw_json_get(result, "id");
  if (id) return llmw_text_equal(llmw_json_text(id), llmw_json_text_at(call, "id"));
  return result &&
         llmw_text_equal(llmw_json_text_at(result, "toolName"), llmw_json_text_at(call, "name"));
}

/* A user's yes to a call that the application runs, whose result follows. */
static bool is_bare_approval(llmw_json *message) {
  return llmw_json_flag(message, "approved") && !llmw_json_get(message, "text|parts");
}

static llmw_tool_message claim_result(llmw_tool_round *round, llmw_json *call) {
  llmw_tool_message *messages = LLMW_ITEMS(llmw_tool_message, round->tool_messages);
  for (size_t i = round->first_unclaimed;
       i < LLMW_ITEM_COUNT(llmw_tool_message, round->tool_messages); i++) {
    llmw_json *message = messages[i].message;
    if (!message && i == round->first_unclaimed) round->first_unclaimed++;
    if (!is_result_of(message, call)) continue;
    messages[i].message = NULL;
    if (is_bare_approval(message)) continue;
    return (llmw_tool_message){message, messages[i].index};
  }
  return (llmw_tool_message){0};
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
static bool read_arguments(llmw_encoder *encoder, llmw_json *part, llmw_values *values) {
  llmw_json *exact = llmw_json_get(part, "argsText");
  bool is_custom = llmw_json_matches(part, "callKind", "custom");
  values->arguments = values->args = LLMW_LITERAL("{}");
  if (!llmw_json_get(part, "functionCall")) return false;
  values->text =
      exact ? llmw_json_text(exact) : llmw_json_source(llmw_json_get(part, "functionCall.args"));
  if (!is_custom && llmw_text_is(llmw_text_trim(values->text), "|null")) return true;
  if (!is_custom && !llmw_parse_scratch(encoder, values->text)) return false;
  llmw_string object = llmw_object_text(encoder, values->text);
  values->args = object.len ? object : wrap_in_object(encoder, values->text);
  values->arguments = object.len || !is_custom ? values->text : values->args;
  return true;
}

llmw_string llmw_failure_of(llmw_json *message) {
  return !message || llmw_json_flag(message, "isError") || llmw_is_denied(message) ? LLMW_SET
                                                                                   : LLMW_NO_TEXT;
}

/* From version 3, Gemini demands a signature on an answer's first call, through its Chat endpoint
 * too. This one marks a call that it did not make. */
static llmw_string placeholder_signature(const llmw_encoder *encoder) {
  bool is_gemini =
      encoder->target == LLMW_DIALECT_GEMINI || (encoder->target == LLMW_DIALECT_OPENAI_CHAT &&
                                                 llmw_text_contains(encoder->model, "gemini-"));
  if (!is_gemini || llmw_text_contains(encoder->model, "gemini-1.|gemini-2.")) return LLMW_NO_TEXT;
  return LLMW_LITERAL("skip_thought_signature_validator");
}

bool llmw_add_call(llmw_encoder *encoder, llmw_tool_round *round, llmw_json *part,
                   llmw_origin origin) {
  llmw_json *call = llmw_json_get(part, "functionCall|invalidFunctionCall|partialFunctionCall");
  if (!call) return false;
  llmw_result result = {claim_result(round, call)};
  llmw_values values = llmw_answer_values(encoder, part, origin);
  values.name =
      llmw_json_get(call, "name") ? llmw_json_text_at(call, "name") : LLMW_LITERAL("unknown");
  bool is_custom = llmw_json_matches(part, "callKind", "custom");
  if (read_arguments(encoder, part, &values)) {
    if (is_custom && origin.is_native) values.custom = LLMW_SET;
    if (!result.source.message)
      llmw_warn_about(encoder, "A call of % had no result, so it was given an error result.",
                      values.name);
  } else if (result.source.message) {
    if (is_custom) values.fields = LLMW_NO_TEXT;
    llmw_warn_about(encoder,
                    "An invalid or unfinished call of % was sent with {} as its arguments.",
                    values.name);
  } else {
    llmw_warn_about(encoder, "An invalid or unfinished call of % was left out.", values.name);
    return true;
  }
  values.id = llmw_valid_call_id(encoder, llmw_json_text_at(call, "id"), origin.is_native);
  values.name = llmw_valid_call_name(encoder, values.name);
  values.failed = llmw_failure_of(result.source.message);
  result.values = values;
  llmw_buffer_add_bytes(&round->results, &result, sizeof result);
  if (!origin.keeps_signatures && round->results.len == sizeof result) {
    values.signature = placeholder_signature(encoder);
  }
  llmw_add_piece(encoder, LLMW_PIECE_CALL, &values);
  return true;
}
