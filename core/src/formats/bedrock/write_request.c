/* Amazon Bedrock's Converse and ConverseStream.
 * https://docs.aws.amazon.com/bedrock/latest/APIReference/API_runtime_Converse.html */
#include "request/template.h"
#include "schema/rewrite.h"

#define IN_BYTES "'format':'$format','source':{'bytes':'$data'}"
#define IN_S3 "#uri=s3:* 'format':'$format','source':{'s3Location':{'uri':'$uri'}}"

/* The formats are enums. */
static const char *const formats[LLMW_PIECE_KINDS] = {
    [LLMW_PIECE_AUDIO] = "aac|flac|m4a|mka|mkv|mp3|mp4|mpga|ogg|opus|pcm|wav|webm|x-aac",
    [LLMW_PIECE_VIDEO] = "flv|mkv|mov|mp4|mpeg|mpg|three_gp|webm|wmv",
    [LLMW_PIECE_DOCUMENT] = "csv|doc|docx|html|md|pdf|txt|xls|xlsx",
};

static llmw_piece_action adapt_piece(llmw_encoder *encoder, llmw_piece *piece) {
  if (!llmw_can(encoder, LLMW_CAN_FLAG_ERRORS)) piece->values.failed = LLMW_NO_TEXT;
  const char *known = formats[piece->kind];
  return known && !llmw_text_is(piece->values.format, known) ? LLMW_PIECE_DROP : LLMW_PIECE_KEEP;
}

static void warn_invalid_history(llmw_encoder *encoder) {
  bool has_prompt = false;
  bool has_document = false;
  bool has_user_turn = false;
  LLMW_EACH_PIECE (piece, llmw_all_pieces(encoder)) {
    has_user_turn |= piece->role == LLMW_ROLE_USER;
    has_prompt |= piece->kind == LLMW_PIECE_PROMPT;
    has_document |= piece->kind == LLMW_PIECE_DOCUMENT;
    if (piece->role == LLMW_ROLE_ASSISTANT && !has_user_turn) {
      llmw_warn(encoder, "The history opens with an answer, which @ refuses.");
    }
  }
  if (has_document && !has_prompt)
    llmw_warn(encoder, "A document has no text beside it, which @ refuses.");
}

/* Calls in the history are refused unless some tool is declared. */
static void adapt_body(llmw_encoder *encoder, llmw_values *body) {
  warn_invalid_history(encoder);
  if (!llmw_can(encoder, LLMW_CAN_BUDGET)) body->thinking = LLMW_NO_TEXT;
  if (body->tools.len || llmw_json_get(encoder->request, "extraBody.toolConfig.tools")) return;
  llmw_buffer tools = {0};
  LLMW_EACH_PIECE (piece, llmw_all_pieces(encoder)) {
    if (piece->kind != LLMW_PIECE_CALL || !llmw_is_new(encoder, LLMW_SEEN_TOOL, piece->values.name))
      continue;
    llmw_add_template(&tools, encoder->dialect->unavailable_tool, &piece->values);
    llmw_warn_about(
        encoder,
        "The tool % was declared as unavailable: @ needs the tools that the history calls.",
        piece->values.name);
  }
  body->tools = llmw_keep(encoder, &tools);
}

const llmw_request_dialect llmw_bedrock_request = {
    .path = "/model/*/converse",
    .stream_path = "/model/*/converse-stream",
    .capabilities = LLMW_CAN_STOP | LLMW_CAN_CHOOSE_REQUIRED | LLMW_CAN_CHOOSE_NAME |
                    LLMW_CAN_STRICT_TOOL | LLMW_CAN_SCHEMA | LLMW_CAN_EFFORT |
                    LLMW_CAN_EFFORT_NONE | LLMW_CAN_EFFORT_XHIGH | LLMW_CAN_EFFORT_MAX |
                    LLMW_CAN_BUDGET | LLMW_CAN_EFFORT_WITH_BUDGET | LLMW_CAN_MARK_CACHE |
                    LLMW_CAN_FLAG_ERRORS,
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
            [LLMW_PIECE_RESULT] =
                "{'toolResult':{'toolUseId':'$id','content':"
                "[(#files $items|{'text':'$text'}|#failed {'text':'Error'}|{'text':''})]"
                "(#failed 'status':'error')}}",
        },
    .turns = {[LLMW_ROLE_USER] = "{'role':'user','content':[$items]}",
              [LLMW_ROLE_ASSISTANT] = "{'role':'assistant','content':[$items]}"},
    .tool = "{'toolSpec':{'name':'$name'('description':$description),"
            "'inputSchema':{'json':$schema}('strict':$strict)}}",
    .unavailable_tool =
        "{'toolSpec':{'name':'$name','description':'No longer available. Do not call it.',"
        "'inputSchema':{'json':{'type':'object'}}}}",
    .cache_mark = "$block,{'cachePoint':{'type':'default'}}",
    .body = "{('system':[$system]),'messages':[$items?]"
            "('inferenceConfig':{"
            "('temperature':$temperature)"
            "('topP':$topP)"
            "('maxTokens':$limit)"
            "('stopSequences':$stopSequences)})"
            "('toolConfig':{'tools':[$tools]('toolChoice':({'tool':{'name':'$name'}}"
            "|#choice=AUTO {'auto':{}}|#choice=REQUIRED {'any':{}}))})"
            "('additionalModelRequestFields':{" LLMW_CLAUDE_THINKING "})"
            "('outputConfig':{('textFormat':{'type':'json_schema','structure':{'jsonSchema':"
            "{'name':$responseFormat.jsonSchema.name,'schema':'$schema'}}})"
            "('effort':'$effort')})}",
    .adapt_piece = adapt_piece,
    .adapt_body = adapt_body,
    .server_calls = "toolUse",
    .name_marks = "_-",
    .schema_rules = LLMW_CLAUDE_SCHEMAS,
    .result_files = LLMW_IMAGES_AND_DOCUMENTS | 1 << LLMW_PIECE_VIDEO,
    .least_budget = 1024,
    .longest_id = 64,
    .alternates = true,
    .rejects_blank_text = true,
    .rejects_final_thinking = true,
};
