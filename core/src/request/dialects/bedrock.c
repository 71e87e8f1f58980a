/* Amazon Bedrock's Converse and ConverseStream.
 * https://docs.aws.amazon.com/bedrock/latest/APIReference/API_runtime_Converse.html */
#include "request/template.h"

#define IN_BYTES "'format':'$format','source':{'bytes':'$data'}"
#define IN_S3 "#uri=s3:* 'format':'$format','source':{'s3Location':{'uri':'$uri'}}"

static void warn_invalid_history(llmw_encoder *encoder) {
  bool has_prompt = false;
  bool has_document = false;
  bool has_user_turn = false;
  LLMW_EACH_PIECE (piece, llmw_all_pieces(encoder)) {
    has_user_turn |= piece->role == LLMW_ROLE_USER;
    has_prompt |= piece->kind == LLMW_PIECE_PROMPT;
    has_document |= piece->kind == LLMW_PIECE_DOCUMENT;
    if (piece->role == LLMW_ROLE_ASSISTANT && !has_user_turn) {
      llmw_warn(encoder, "The history opens with an answer, which @ refuses.", LLMW_NO_TEXT);
    }
  }
  if (has_document && !has_prompt)
    llmw_warn(encoder, "A document has no text beside it, which @ refuses.", LLMW_NO_TEXT);
}

/* Calls in the history are refused unless some tool is declared. */
static void adapt_body(llmw_encoder *encoder, llmw_values *body) {
  warn_invalid_history(encoder);
  if (body->tools.len || llmw_json_get(encoder->request, "extraBody.toolConfig.tools")) return;
  llmw_buffer tools = {0};
  LLMW_EACH_PIECE (piece, llmw_all_pieces(encoder)) {
    if (piece->kind != LLMW_PIECE_CALL || !llmw_is_new(encoder, LLMW_SEEN_TOOL, piece->values.name))
      continue;
    llmw_add_template(&tools, encoder->dialect->unavailable_tool, &piece->values);
    llmw_warn(encoder,
              "The tool % was declared as unavailable: @ needs the tools that the history calls.",
              piece->values.name);
  }
  body->tools = llmw_keep(encoder, &tools);
}

const llmw_request_dialect llmw_bedrock_request = {
    .path = "/model/*/converse",
    .stream_path = "/model/*/converse-stream",
    .capabilities = LLMW_CAN_STOP | LLMW_CAN_CHOOSE_REQUIRED | LLMW_CAN_FLAG_ERRORS,
    .pieces =
        {
            [LLMW_PIECE_SYSTEM] = "{'text':'$text'}",
            [LLMW_PIECE_PROMPT] = "{'text':'$text'}",
            [LLMW_PIECE_IMAGE] = "{'image':{(" IN_BYTES "|" IN_S3 ")}}",
            [LLMW_PIECE_AUDIO] = "{'audio':{(" IN_BYTES "|" IN_S3 ")}}",
            [LLMW_PIECE_VIDEO] = "{'video':{(" IN_BYTES "|" IN_S3 ")}}",
            [LLMW_PIECE_DOCUMENT] = "{'document':{'name':'$label'(" IN_BYTES "|" IN_S3 ")!}}",
            [LLMW_PIECE_TEXT] = "{'text':'$text'}",
            [LLMW_PIECE_THINKING] =
                "{'reasoningContent':({'redactedContent':'$redacted'}"
                "|{'reasoningText':{'text':'$text?','signature':'$signature'}})}",
            [LLMW_PIECE_BLOCK] = "{'$name':$block}",
            [LLMW_PIECE_CALL] = "{'toolUse':{'toolUseId':'$id','name':'$name','input':$args}}",
            [LLMW_PIECE_RESULT] = "{'toolResult':{'toolUseId':'$id'"
                                  "(#failed 'content':[{'text':('$text'|'Error')}],'status':'error'"
                                  "|'content':[{'text':'$text?'}])}}",
        },
    .turns = {[LLMW_ROLE_USER] = "{'role':'user','content':[$items]}",
              [LLMW_ROLE_ASSISTANT] = "{'role':'assistant','content':[$items]}"},
    .tool =
        "{'toolSpec':{'name':'$name'('description':$description),'inputSchema':{'json':$args}}}",
    .unavailable_tool =
        "{'toolSpec':{'name':'$name','description':'No longer available. Do not call it.',"
        "'inputSchema':{'json':{'type':'object'}}}}",
    .body = "{('system':[$system]),'messages':[$items?]"
            "('inferenceConfig':{"
            "('temperature':$temperature)"
            "('topP':$topP)"
            "('maxTokens':$maxOutputTokens)"
            "('stopSequences':$stopSequences)})"
            "('toolConfig':{'tools':[$tools]"
            "('toolChoice':(#toolChoice=AUTO {'auto':{}}|#toolChoice=REQUIRED {'any':{}}))})"
            "('outputConfig':{'textFormat':{'type':'json_schema','structure':{'jsonSchema':"
            "{'name':$responseFormat.jsonSchema.name,'schema':'$responseFormat.jsonSchema.schema'}}"
            "}})}",
    .adapt_body = adapt_body,
    .server_calls = "toolUse",
    .longest_id = 64,
    .alternates = true,
    .rejects_blank_text = true,
    .rejects_final_thinking = true,
};
