/* Cohere's v2 chat. https://docs.cohere.com/reference/chat */
#include "request/template.h"

static void write_answer(llmw_encoder *encoder, llmw_buffer *out, llmw_pieces turn) {
  llmw_values values = {.text = llmw_join_texts(encoder, turn, LLMW_PIECE_TEXT, "*"),
                        .items = llmw_join_json(encoder, turn, LLMW_PIECE_THINKING, "|<think>"),
                        .thinking =
                            llmw_join_texts(encoder, turn, LLMW_PIECE_THINKING, "tool_plan"),
                        .tools = llmw_join_json(encoder, turn, LLMW_PIECE_CALL, "*")};
  llmw_add_template(out, encoder->dialect->turns[LLMW_ROLE_ASSISTANT], &values);
}

const llmw_request_dialect llmw_cohere_request = {
    .path = "/v2/chat",
    .capabilities = LLMW_CAN_TOP_K | LLMW_CAN_PENALTIES | LLMW_CAN_STOP | LLMW_CAN_CHOOSE_REQUIRED |
                    LLMW_CAN_CHOOSE_NONE | LLMW_CAN_JSON_MODE,
    .pieces =
        {
            [LLMW_PIECE_SYSTEM] = "{'role':'system','content':'$text'}",
            [LLMW_PIECE_PROMPT] = "{'type':'text','text':'$text'}",
            [LLMW_PIECE_IMAGE] =
                "{'type':'image_url','image_url':{'url':('data:$mime;base64,$data'|'$url')}}",
            [LLMW_PIECE_DOCUMENT] = "{'type':'text','text':'$text'}",
            [LLMW_PIECE_TEXT] = "'$text'",
            [LLMW_PIECE_THINKING] = "{'type':'thinking','thinking':'$text?'}",
            [LLMW_PIECE_CALL] = "{'id':'$id','type':'function','function':{'name':'$name','"
                                "arguments':'$arguments'}}",
            [LLMW_PIECE_RESULT] = "{'role':'tool','tool_call_id':'$id','content':'$text?'}",
        },
    .turns = {[LLMW_ROLE_USER] = "{'role':'user','content':('$text'|[$items])}",
              [LLMW_ROLE_ASSISTANT] =
                  "{'role':'assistant'"
                  "('content':[$items({'type':'text','text':'$text'})]|'content':'$text')"
                  "('tool_plan':'$thinking')('tool_calls':[$tools])}"},
    .tool = "{'type':'function','function':"
            "{'name':'$name'('description':$description),'parameters':$args}}",
    .body = "{'model':$modelName,'messages':[$items?]"
            "('temperature':$temperature)"
            "('p':$topP)"
            "('k':$topK)"
            "('frequency_penalty':$frequencyPenalty)"
            "('presence_penalty':$presencePenalty)"
            "('max_tokens':$maxOutputTokens)"
            "('stop_sequences':$stopSequences)"
            "('tools':[$tools]('tool_choice':(#toolChoice=REQUIRED 'REQUIRED'|#toolChoice=NONE "
            "'NONE')))"
            "(#responseFormat.type=JSON 'response_format':"
            "{'type':'json_object'('json_schema':$responseFormat.jsonSchema.schema)}),"
            "'stream':($stream|false)}",
    .write_turn = {[LLMW_ROLE_ASSISTANT] = write_answer},
    .longest_id = 64,
};
