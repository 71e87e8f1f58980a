/* A client's request to OpenAI Responses.
 * https://platform.openai.com/docs/api-reference/responses/create */
#include "formats/openai-responses/read_request.h"

static void read_instructions(llmw_decoder *decoder, llmw_json *text) {
  if (!text) return;
  llmw_message *message = llmw_add_message(decoder, LLMW_ROLE_SYSTEM);
  llmw_add_text_part(decoder, message, text);
  /* Unlike a message, they are not carried into a stored history, so they go back as they came. */
  message->native = (llmw_native){decoder->dialect, LLMW_LITERAL("{\"givenIn\":\"instructions\"}")};
}

static void read_format(llmw_decoder *decoder, llmw_json *text) {
  llmw_json *given = llmw_take(decoder, text, "format", LLMW_AN_OBJECT);
  llmw_response_format *format = &decoder->chat.format;
  if (llmw_take_word(decoder, given, "type", "json_schema")) {
    llmw_require(decoder, given, "schema", LLMW_AN_OBJECT);
    format->type = LLMW_ANSWER_JSON;
    format->name = llmw_take_string(decoder, given, "name");
    format->schema = llmw_take_whole(decoder, given, "schema", LLMW_AN_OBJECT);
    format->strict = llmw_take_switch(decoder, given, "strict");
  } else if (llmw_take_word(decoder, given, "type", "json_object")) {
    format->type = LLMW_ANSWER_JSON;
  } else if (llmw_take_word(decoder, given, "type", "text")) {
    format->type = LLMW_ANSWER_TEXT;
  }
}

void llmw_read_openai_responses_request(llmw_decoder *decoder, llmw_json *body) {
  llmw_read_responses_tools(decoder, body);
  read_instructions(decoder, llmw_take(decoder, body, "instructions", LLMW_A_STRING));
  llmw_json *input = llmw_take_history(decoder, body, "input", LLMW_A_STRING | LLMW_A_LIST);
  if (llmw_json_is(input, LLMW_JSON_STRING)) llmw_read_responses_prompt(decoder, NULL, input);
  LLMW_EACH_ITEM (item, input) llmw_read_responses_item(decoder, item);
  llmw_read_responses_choice(decoder, body);
  llmw_take_model(decoder, body, "model");
  llmw_take_limit(decoder, body, "max_output_tokens");
  llmw_take_number(decoder, body, "temperature", LLMW_TEMPERATURE);
  llmw_take_number(decoder, body, "top_p", LLMW_TOP_P);
  llmw_take_effort(decoder, llmw_take(decoder, body, "reasoning", LLMW_AN_OBJECT), "effort");
  read_format(decoder, llmw_take(decoder, body, "text", LLMW_AN_OBJECT));
  decoder->chat.parallel_calls = llmw_take_switch(decoder, body, "parallel_tool_calls");
  decoder->wants_stream = llmw_take_switch(decoder, body, "stream") == LLMW_ON;
}
