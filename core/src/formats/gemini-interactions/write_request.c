/* Gemini's Interactions API, after the types of @google/genai. An answer goes back as its steps. */
#include "request/template.h"

#define TEXT "{'type':'text','text':'$text'}"
#define FILE_CONTENT                                                                               \
  "{'type':(#mime=image/* 'image'|#mime=audio/* 'audio'|#mime=video/* 'video'|'document'),"        \
  "'mime_type':'$mime'('data':'$data'|'uri':'$uri')!(...$fields)}"

static llmw_piece_action adapt_piece(llmw_encoder *encoder, llmw_piece *piece) {
  (void)encoder;
  if (piece->kind != LLMW_PIECE_BLOCK) return LLMW_PIECE_KEEP;
  if (piece->values.uri.len) piece->kind = LLMW_PIECE_MEDIA;
  /* These repeat the request's input, or answer a call that was discarded. */
  bool is_input = llmw_text_is(piece->values.name, "user_input|function_result");
  return is_input ? LLMW_PIECE_SKIP : LLMW_PIECE_KEEP;
}

/* A linked file in an answer is stored as a block, but is content and no step. */
static bool is_content(const llmw_piece *piece) {
  return piece->kind < LLMW_PIECE_BLOCK ||
         (piece->kind == LLMW_PIECE_BLOCK &&
          llmw_text_is(piece->values.name, "image|audio|video|document"));
}

/* Adjacent content is one step: a thought, which ends at its signature, or an output. */
static void write_answer(llmw_encoder *encoder, llmw_buffer *out, llmw_pieces rest) {
  while (rest.first != rest.end) {
    if (!is_content(rest.first)) {
      llmw_add_item(out, rest.first++->rendered);
      continue;
    }
    llmw_values step = {.thinking = rest.first->values.thinking};
    llmw_buffer items = {0};
    for (; rest.first != rest.end && is_content(rest.first); rest.first++) {
      const llmw_values *values = &rest.first->values;
      if (values->thinking.len != step.thinking.len || step.signature.len) break;
      step.signature = values->signature;
      if (values->text.len || rest.first->kind >= LLMW_PIECE_MEDIA)
        llmw_add_item(&items, rest.first->rendered);
    }
    step.items = llmw_keep(encoder, &items);
    llmw_add_template(out, encoder->dialect->turns[LLMW_ROLE_ASSISTANT], &step);
  }
}

const llmw_request_dialect llmw_gemini_interactions_request = {
    .path = "/v1beta/interactions",
    .capabilities = LLMW_CAN_STOP | LLMW_CAN_CHOOSE | LLMW_CAN_STRICT_TOOLS | LLMW_CAN_JSON |
                    LLMW_CAN_EFFORT | LLMW_CAN_EFFORT_MINIMAL | LLMW_CAN_CACHE_ITSELF |
                    LLMW_CAN_FLAG_ERRORS | LLMW_CAN_CITATIONS | LLMW_CAN_ANY_IMAGE,
    .pieces =
        {
            [LLMW_PIECE_SYSTEM] = "'$text'",
            [LLMW_PIECE_PROMPT] = TEXT,
            [LLMW_PIECE_IMAGE] = FILE_CONTENT,
            [LLMW_PIECE_AUDIO] = FILE_CONTENT,
            [LLMW_PIECE_VIDEO] = FILE_CONTENT,
            [LLMW_PIECE_DOCUMENT] = TEXT "|" FILE_CONTENT,
            [LLMW_PIECE_TEXT] = "{'type':'text','text':'$text?'('annotations':[$items])}",
            [LLMW_PIECE_THINKING] = "{'type':'text','text':'$text?'}",
            [LLMW_PIECE_MEDIA] = FILE_CONTENT,
            [LLMW_PIECE_BLOCK] = "$block",
            [LLMW_PIECE_CALL] =
                "{'type':'function_call','id':'$id','name':'$name','arguments':$args"
                "('signature':'$signature')}",
            [LLMW_PIECE_RESULT] = "{'type':'function_result','call_id':'$id'('name':'$name'),"
                                  "'result':(#files [$items]|'$text?')('is_error':$failed)}",
        },
    .turns = {[LLMW_ROLE_USER] = "{'type':'user_input','content':[$items]}",
              [LLMW_ROLE_ASSISTANT] =
                  "#thinking {'type':'thought'('signature':'$signature')('summary':[$items])}"
                  "|{'type':'model_output','content':[$items]}"},
    .tool = "{'type':'function','name':'$name'('description':$description),'parameters':$schema}",
    .body = "{'model':$modelName('system_instruction':$system),'input':[$items?]"
            "('tools':[$tools])"
            "('generation_config':{"
            "('temperature':$temperature)"
            "('top_p':$topP)"
            "('max_output_tokens':$limit)"
            "('stop_sequences':$stopSequences)"
            "('thinking_level':'$effort')"
            "('tool_choice':({'allowed_tools':{'mode':'any','tools':['$name']}}"
            "|#choice=REQUIRED 'any'|#choice=NONE 'none'|#strict_tools 'validated'|#choice=AUTO "
            "'auto'))})"
            "(#responseFormat.type=JSON 'response_format':"
            "{'type':'text','mime_type':'application/json'('schema':$schema)})"
            "('stream':$stream)}",
    .adapt_piece = adapt_piece,
    .write_turn = {[LLMW_ROLE_ASSISTANT] = write_answer},
    .name_marks = "_-.:",
    .result_files = LLMW_ALL_FILES,
    .longest_id = 64,
    .has_one_system_text = true,
};
