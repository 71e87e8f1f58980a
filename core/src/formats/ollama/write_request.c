/* Ollama's /api/chat. https://docs.ollama.com/api/chat */
#include "request/template.h"
#include "schema/rewrite.h"

#define TURN                                                                                       \
  "{'role':'$name','content':'$text?'('thinking':'$thinking')"                                     \
  "('images':[$items])('tool_calls':[$tools])}"

/* A message has one text and a list of images. */
static llmw_piece_action adapt_piece(llmw_encoder *encoder, llmw_piece *piece) {
  (void)encoder;
  if (piece->kind == LLMW_PIECE_DOCUMENT && piece->values.text.len) piece->kind = LLMW_PIECE_PROMPT;
  return LLMW_PIECE_KEEP;
}

static void write_turn(llmw_encoder *encoder, llmw_buffer *out, llmw_pieces turn) {
  bool is_user = turn.first->role == LLMW_ROLE_USER;
  llmw_values values = {
      .name = llmw_text_of(is_user ? "user" : "assistant"),
      .text = llmw_join_texts(encoder, turn, is_user ? LLMW_PIECE_PROMPT : LLMW_PIECE_TEXT, "*"),
      .items = llmw_join_json(encoder, turn, is_user ? LLMW_PIECE_IMAGE : LLMW_PIECE_MEDIA, "*"),
      .thinking = llmw_join_texts(encoder, turn, LLMW_PIECE_THINKING, "*"),
      .tools = llmw_join_json(encoder, turn, LLMW_PIECE_CALL, "*")};
  llmw_add_template(out, encoder->dialect->turns[turn.first->role], &values);
}

const llmw_request_dialect llmw_ollama_request = {
    .path = "/api/chat",
    .capabilities = LLMW_CAN_TOP_K | LLMW_CAN_PENALTIES | LLMW_CAN_STOP | LLMW_CAN_JSON |
                    LLMW_CAN_EFFORT | LLMW_CAN_EFFORT_NONE | LLMW_CAN_EFFORT_MAX |
                    LLMW_CAN_CACHE_ITSELF,
    .pieces =
        {
            [LLMW_PIECE_SYSTEM] = "{'role':'system','content':'$text'}",
            [LLMW_PIECE_PROMPT] = "'$text'",
            [LLMW_PIECE_IMAGE] = "'$data'",
            [LLMW_PIECE_TEXT] = "'$text'",
            [LLMW_PIECE_THINKING] = "'$text?'",
            [LLMW_PIECE_MEDIA] = "#mime=image/* '$data'",
            [LLMW_PIECE_CALL] = "{('id':'$id'),'function':{'name':'$name','arguments':$args}}",
            [LLMW_PIECE_RESULT] =
                "{'role':'tool','tool_name':'$name'('tool_call_id':'$id'),'content':'$text?'}",
        },
    .turns = {[LLMW_ROLE_USER] = TURN, [LLMW_ROLE_ASSISTANT] = TURN},
    .tool = "{'type':'function','function':"
            "{'name':'$name'('description':$description),'parameters':$schema}}",
    .body = "{'model':$modelName,'messages':[$items?]"
            "('tools':[$tools])"
            "('format':$schema|#responseFormat.type=JSON 'format':'json')"
            "('think':('$effort'|#thinking=disabled false|#thinking true))"
            "('options':{"
            "('temperature':$temperature)"
            "('top_p':$topP)"
            "('top_k':$topK)"
            "('frequency_penalty':$frequencyPenalty)"
            "('presence_penalty':$presencePenalty)"
            "('num_predict':$limit)"
            "('stop':$stopSequences)}),"
            "'stream':($stream|false)}",
    .adapt_piece = adapt_piece,
    .write_turn = {[LLMW_ROLE_USER] = write_turn, [LLMW_ROLE_ASSISTANT] = write_turn},
    .schema_rules = {[LLMW_SCHEMA_TOOL] = LLMW_SCHEMA_OBJECT_ROOT},
};
