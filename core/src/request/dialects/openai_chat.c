/* OpenAI Chat Completions, and the servers that imitate it.
 * https://platform.openai.com/docs/api-reference/chat/create */
#include "request/template.h"
#include "json/write.h"

#define SIGNATURE "('extra_content':{'google':{'thought_signature':'$signature'}})"

static bool adapt_piece(llmw_encoder *encoder, llmw_piece *piece) {
  llmw_values *values = &piece->values;
  if (piece->kind == LLMW_PIECE_THINKING) {
    if (!values->name.len) values->name = LLMW_LITERAL("reasoning_content");
    values->json = llmw_parse_scratch(encoder, values->fields);
  }
  return true;
}

static llmw_values answer_values(llmw_encoder *encoder, llmw_pieces turn) {
  llmw_values values = {.text = llmw_join_texts(encoder, turn, LLMW_PIECE_TEXT, "*"),
                        .items = llmw_join_json(encoder, turn, LLMW_PIECE_THINKING, "content"),
                        .thinking = llmw_join_texts(encoder, turn, LLMW_PIECE_THINKING, "<think>"),
                        .tools = llmw_join_json(encoder, turn, LLMW_PIECE_CALL, "*")};
  LLMW_EACH_PIECE (piece, turn) {
    if (piece->kind == LLMW_PIECE_TEXT && piece->values.signature.len)
      values.signature = piece->values.signature;
  }
  return values;
}

/* The members for a refusal and for thinking, which goes back under the key that it came with. */
static llmw_string fields_of(llmw_encoder *encoder, llmw_pieces turn) {
  static const char *const keys[] = {"reasoning_content", "reasoning", "reasoning_text"};
  llmw_buffer fields = {0};
  llmw_write_open(&fields, NULL, '{');
  llmw_write_text(&fields, "refusal", llmw_join_texts(encoder, turn, LLMW_PIECE_REFUSAL, "*"));
  for (size_t i = 0; i < LLMW_COUNT(keys); i++) {
    llmw_write_text(&fields, keys[i], llmw_join_texts(encoder, turn, LLMW_PIECE_THINKING, keys[i]));
  }
  llmw_write_close(&fields, '}');
  return llmw_keep(encoder, &fields);
}

static void write_answer(llmw_encoder *encoder, llmw_buffer *out, llmw_pieces turn) {
  llmw_values values = answer_values(encoder, turn);
  values.fields = fields_of(encoder, turn);
  values.block = llmw_join_json(encoder, turn, LLMW_PIECE_THINKING, "reasoning_details");
  llmw_add_template(out, encoder->dialect->turns[LLMW_ROLE_ASSISTANT], &values);
}

const llmw_request_dialect llmw_openai_chat_request = {
    .path = "/chat/completions",
    .capabilities = LLMW_CAN_PENALTIES | LLMW_CAN_STOP | LLMW_CAN_CHOOSE_REQUIRED |
                    LLMW_CAN_CHOOSE_NONE | LLMW_CAN_JSON_MODE,
    .pieces =
        {
            [LLMW_PIECE_SYSTEM] = "{'role':'system','content':'$text'}",
            [LLMW_PIECE_PROMPT] = "{'type':'text','text':'$text'}",
            [LLMW_PIECE_IMAGE] =
                "{'type':'image_url','image_url':{'url':('data:$mime;base64,$data'|'$url')}}",
            [LLMW_PIECE_AUDIO] =
                "{'type':'input_audio','input_audio':{'data':'$data','format':'$format'}}",
            [LLMW_PIECE_DOCUMENT] = "{'type':'text','text':'$text'}"
                                    "|{'type':'file','file':{'file_id':'$id'}}"
                                    "|{'type':'file','file':{'filename':('$name'|'$label.$format'),"
                                    "'file_data':'data:$mime;base64,$data'}}",
            [LLMW_PIECE_TEXT] = "'$text?'",
            [LLMW_PIECE_REFUSAL] = "'$text'",
            [LLMW_PIECE_THINKING] =
                "#name=reasoning_details {...$fields?"
                "('data':'$redacted'|#type=reasoning.summary 'summary':'$text?'|'text':'$text?')"
                "('signature':'$signature')}"
                "|{'type':'thinking','thinking':[{'type':'text','text':'$text?'}]}",
            [LLMW_PIECE_CALL] =
                "{'id':'$id'"
                "(#custom 'type':'custom','custom':{'name':'$name','input':'$text?'}"
                "|'type':'function','function':{'name':'$name','arguments':'$arguments'})" SIGNATURE
                "}",
            [LLMW_PIECE_RESULT] = "{'role':'tool','tool_call_id':'$id','content':'$text?'}",
        },
    .turns = {[LLMW_ROLE_USER] = "{'role':'user','content':('$text'|[$items])}",
              [LLMW_ROLE_ASSISTANT] = "{'role':'assistant',"
                                      "'content':([$items({'type':'text','text':'$text'})]"
                                      "|'<think>$thinking</think>$text?'|'$text'|#tools null|'')"
                                      "('tool_calls':[$tools])" SIGNATURE
                                      "(...$fields)('reasoning_details':[$block])}"},
    .tool = "{'type':'function','function':"
            "{'name':'$name'('description':$description),'parameters':$args}}",
    .body = "{'model':$modelName,'messages':[$items?]"
            "('temperature':$temperature)"
            "('top_p':$topP)"
            "('frequency_penalty':$frequencyPenalty)"
            "('presence_penalty':$presencePenalty)"
            "('max_completion_tokens':$maxOutputTokens)"
            "('stop':$stopSequences)"
            "('tools':[$tools]('tool_choice':"
            "(#toolChoice=AUTO 'auto'|#toolChoice=REQUIRED 'required'|#toolChoice=NONE 'none')))"
            "('response_format':{'type':'json_schema','json_schema':"
            "{'name':$responseFormat.jsonSchema.name,'schema':$responseFormat.jsonSchema.schema}}"
            "|#responseFormat.type=JSON 'response_format':{'type':'json_object'})"
            "('stream':$stream,'stream_options':{'include_usage':true})}",
    .adapt_piece = adapt_piece,
    .write_turn = {[LLMW_ROLE_ASSISTANT] = write_answer},
    .longest_id = 40,
};
