/* Every API wants each call answered exactly once, straight after the message that made it. */
#include "request/parts.h"
#include "json/write.h"

static bool is_result_of(llmw_json *result, llmw_json *call) {
  llmw_json *id = llmw_json_get(result, "id");
  if (id) return llmw_text_equal(llmw_json_text(id), llmw_json_text_at(call, "id"));
  return result &&
         llmw_text_equal(llmw_json_text_at(result, "toolName"), llmw_json_text_at(call, "name"));
}

static llmw_json *claim_result(llmw_tool_round *round, llmw_json *call) {
  llmw_tool_message *messages = LLMW_ITEMS(llmw_tool_message, round->tool_messages);
  for (size_t i = round->first_unclaimed;
       i < LLMW_ITEM_COUNT(llmw_tool_message, round->tool_messages); i++) {
    llmw_json *message = messages[i].message;
    if (!message && i == round->first_unclaimed) round->first_unclaimed++;
    if (!is_result_of(message, call)) continue;
    messages[i].message = NULL;
    return message;
  }
  return NULL;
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

static void read_result(llmw_json *message, llmw_values *values) {
  values->text =
      message ? llmw_json_text_at(message, "text") : LLMW_LITERAL("The tool was not run.");
  if (!message || llmw_json_flag(message, "isError")) values->failed = LLMW_SET;
}

/* From version 3, Gemini demands a signature on an answer's first call, through its Chat endpoint
 * too. This one marks a call that it did not make. */
static llmw_string placeholder_signature(const llmw_encoder *encoder) {
  bool is_gemini =
      encoder->target == LLMW_DIALECT_GEMINI || llmw_text_contains(encoder->model, "gemini-");
  if (!is_gemini || llmw_text_contains(encoder->model, "gemini-1.|gemini-2.")) return LLMW_NO_TEXT;
  return LLMW_LITERAL("skip_thought_signature_validator");
}

bool llmw_add_call(llmw_encoder *encoder, llmw_tool_round *round, llmw_json *part,
                   llmw_origin origin) {
  llmw_json *call = llmw_json_get(part, "functionCall|invalidFunctionCall|partialFunctionCall");
  if (!call) return false;
  llmw_json *result = claim_result(round, call);
  llmw_values values = llmw_answer_values(encoder, part, origin);
  values.name =
      llmw_json_get(call, "name") ? llmw_json_text_at(call, "name") : LLMW_LITERAL("unknown");
  bool is_custom = llmw_json_matches(part, "callKind", "custom");
  if (read_arguments(encoder, part, &values)) {
    if (is_custom && origin.is_native) values.custom = LLMW_SET;
    if (!result)
      llmw_warn(encoder, "A call of % had no result, so it was given an error result.",
                values.name);
  } else if (result) {
    if (is_custom) values.fields = LLMW_NO_TEXT;
    llmw_warn(encoder, "An invalid or unfinished call of % was sent with {} as its arguments.",
              values.name);
  } else {
    llmw_warn(encoder, "An invalid or unfinished call of % was left out.", values.name);
    return true;
  }
  values.id = llmw_valid_call_id(encoder, llmw_json_text_at(call, "id"), origin.is_native);
  llmw_values result_values = values;
  read_result(result, &result_values);
  llmw_buffer_add_bytes(&round->results, &result_values, sizeof result_values);
  values.failed = result_values.failed;
  if (!origin.keeps_signatures && round->results.len == sizeof result_values) {
    values.signature = placeholder_signature(encoder);
  }
  llmw_add_piece(encoder, LLMW_PIECE_CALL, &values);
  return true;
}

static void add_result(llmw_encoder *encoder, llmw_values *values) {
  if (values->failed.len && !llmw_can(encoder, LLMW_CAN_FLAG_ERRORS) &&
      !llmw_text_is_like(values->text, "error*")) {
    values->text = llmw_keep_joined(encoder, "Error: ", values->text);
  }
  llmw_add_piece(encoder, LLMW_PIECE_RESULT, values);
}

/* With a history that the server keeps, the call is there. */
static void add_orphan_result(llmw_encoder *encoder, llmw_json *message) {
  llmw_values values = {.id = llmw_json_text_at(message, "id")};
  if (values.id.len &&
      llmw_json_get(encoder->request, "extraBody.previous_response_id|extraBody.conversation")) {
    read_result(message, &values);
    add_result(encoder, &values);
  } else {
    llmw_warn(encoder, "The result for % was left out: the answer before it has no such call.",
              llmw_json_text_at(message, "id|toolName"));
  }
}

void llmw_add_results(llmw_encoder *encoder, llmw_tool_round *round) {
  for (size_t i = 0; i < LLMW_ITEM_COUNT(llmw_values, round->results); i++) {
    add_result(encoder, &LLMW_ITEMS(llmw_values, round->results)[i]);
  }
  size_t answer = encoder->message;
  for (size_t i = 0; i < LLMW_ITEM_COUNT(llmw_tool_message, round->tool_messages); i++) {
    llmw_tool_message result = LLMW_ITEMS(llmw_tool_message, round->tool_messages)[i];
    encoder->message = result.index;
    if (result.message) add_orphan_result(encoder, result.message);
  }
  encoder->message = answer;
  encoder->is_out_of_memory |= round->tool_messages.failed || round->results.failed;
  llmw_buffer_free(&round->tool_messages);
  llmw_buffer_free(&round->results);
}
