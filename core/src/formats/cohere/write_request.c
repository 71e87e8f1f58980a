/* Cohere's v2 chat. https://docs.cohere.com/reference/chat */
#include "request/template.h"
#include "schema/rewrite.h"

static void write_answer(llmw_encoder *encoder, llmw_buffer *out, llmw_pieces turn) {
  llmw_values values = {.text = llmw_join_texts(encoder, turn, LLMW_PIECE_TEXT, "*"),
                        .items = llmw_join_json(encoder, turn, LLMW_PIECE_THINKING, "|<*"),
                        .thinking =
                            llmw_join_texts(encoder, turn, LLMW_PIECE_THINKING, "tool_plan"),
                        .tools = llmw_join_json(encoder, turn, LLMW_PIECE_CALL, "*")};
  llmw_add_template(out, encoder->dialect->turns[LLMW_ROLE_ASSISTANT], &values);
}

const llmw_request_dialect llmw_cohere_request = {
    .path = "/v2/chat",
    .capabilities = LLMW_CAN_TOP_K | LLMW_CAN_PENALTIES | LLMW_CAN_STOP | LLMW_CAN_CHOOSE_REQUIRED |
                    LLMW_CAN_CHOOSE_NONE | LLMW_CAN_STRICT_TOOLS | LLMW_CAN_JSON |
                    LLMW_CAN_EFFORT_NONE | LLMW_CAN_BUDGET | LLMW_CAN_CACHE_ITSELF,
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
            "{'name':'$name'('description':$description),'parameters':$schema}}",
    .body = "{'model':$modelName,'messages':[$items?]"
            "('temperature':$temperature)"
            "('p':$topP)"
            "('k':$topK)"
            "('frequency_penalty':$frequencyPenalty)"
            "('presence_penalty':$presencePenalty)"
            "('max_tokens':$limit)"
            "('stop_sequences':$stopSequences)"
            "('tools':[$tools]('strict_tools':$strict_tools)"
            "('tool_choice':(#choice=REQUIRED 'REQUIRED'|#choice=NONE 'NONE')))"
            "('thinking':{'type':" LLMW_THINKING_SWITCH "('token_budget':$budget)})"
            "(#responseFormat.type=JSON 'response_format':"
            "{'type':'json_object'('json_schema':$schema)}),"
            "'stream':($stream|false)}",
    .write_turn = {[LLMW_ROLE_ASSISTANT] = write_answer},
    .name_marks = "_-",
    .schema_rules = {[LLMW_SCHEMA_TOOL] = LLMW_SCHEMA_OBJECT_ROOT},
    .longest_id = 64,
};
