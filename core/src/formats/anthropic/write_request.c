/* Anthropic Messages. https://platform.claude.com/docs/en/api/messages */
#include "request/template.h"
#include "schema/rewrite.h"

enum {
  ADAPTIVE_THINKING_TOKENS = 16384 /* Room in the default limit where no budget says how much. */
};

static llmw_piece_action adapt_piece(llmw_encoder *encoder, llmw_piece *piece) {
  llmw_values *values = &piece->values;
  if (piece->kind == LLMW_PIECE_RESULT) values->json = llmw_parse_scratch(encoder, values->fields);
  bool is_unsigned =
      piece->kind == LLMW_PIECE_THINKING && !values->signature.len && !values->redacted.len;
  return is_unsigned && !llmw_can(encoder, LLMW_CAN_UNSIGNED_THINKING) ? LLMW_PIECE_DROP
                                                                       : LLMW_PIECE_KEEP;
}

static void adapt_body(llmw_encoder *encoder, llmw_values *body) {
  /* The current version of the API refuses the sampling parameters. */
  bool samples =
      llmw_json_get(encoder->request,
                    "temperature|topP|topK|extraBody.temperature|extraBody.top_p|extraBody.top_k");
  llmw_buffer_add_literal(&encoder->headers, samples ? "anthropic-version: 2023-06-01\n"
                                                     : "anthropic-version: 2026-10-21\n");
  /* max_tokens is required, and must exceed the thinking budget. */
  int64_t budget = llmw_json_count(encoder->request, "extraBody.thinking.budget_tokens");
  int64_t given = llmw_json_count(encoder->request, "maxOutputTokens");
  if (given >= 0 && given <= budget) {
    llmw_warn(encoder, "maxOutputTokens does not exceed the thinking budget, which @ refuses.");
  }
  if (budget < 0) budget = llmw_text_is(body->thinking, "adaptive") ? ADAPTIVE_THINKING_TOKENS : 0;
  if (!body->limit.len)
    body->limit = llmw_keep_number(encoder, LLMW_DEFAULT_ANSWER_TOKENS + budget);
}

const llmw_request_dialect llmw_anthropic_request = {
    .path = "/v1/messages",
    .capabilities = LLMW_CAN_TOP_K | LLMW_CAN_STOP | LLMW_CAN_CHOOSE | LLMW_CAN_STRICT_TOOL |
                    LLMW_CAN_SCHEMA | LLMW_CAN_EFFORT | LLMW_CAN_EFFORT_NONE |
                    LLMW_CAN_EFFORT_XHIGH | LLMW_CAN_EFFORT_MAX | LLMW_CAN_BUDGET |
                    LLMW_CAN_EFFORT_WITH_BUDGET | LLMW_CAN_MARK_CACHE | LLMW_CAN_FLAG_ERRORS |
                    LLMW_CAN_CITATIONS,
    .pieces =
        {
            [LLMW_PIECE_SYSTEM] = "{'type':'text','text':'$text'}",
            [LLMW_PIECE_PROMPT] = "{'type':'text','text':'$text'}",
            [LLMW_PIECE_IMAGE] =
                "{'type':'image','source':({'type':'base64','media_type':'$mime','data':'$data'}"
                "|{'type':'url','url':'$url'}|{'type':'file','file_id':'$id'})}",
            [LLMW_PIECE_DOCUMENT] =
                "{'type':'document'('title':'$name'),'source':"
                "({'type':'text','media_type':'text/plain','data':'$text'}"
                "|{'type':'file','file_id':'$id'}"
                "|#format=pdf {'type':'url','url':'$url'}"
                "|#format=pdf {'type':'base64','media_type':'$mime','data':'$data'})!}",
            [LLMW_PIECE_TEXT] = "{'type':'text','text':'$text'('citations':[$items])}",
            [LLMW_PIECE_THINKING] =
                "{'type':'redacted_thinking','data':'$redacted'}"
                "|{'type':'thinking','thinking':'$text?','signature':'$signature?'}",
            [LLMW_PIECE_BLOCK] = "$block",
            [LLMW_PIECE_CALL] =
                "{'type':'tool_use','id':'$id','name':'$name','input':$args(...$fields)}",
            [LLMW_PIECE_RESULT] =
                "{'type':'tool_result','tool_use_id':'$id'"
                "(#files 'content':[$items]|'content':'$text'|#failed 'content':'Error')"
                "('is_error':$failed)('toolset_name':$toolset_name)}",
        },
    .turns = {[LLMW_ROLE_USER] = "{'role':'user','content':[$items]}",
              [LLMW_ROLE_ASSISTANT] = "{'role':'assistant','content':[$items]}"},
    .tool = "{'name':'$name'('description':$description),'input_schema':$schema('strict':$strict)}",
    .cache_mark = "{...$block," LLMW_CACHE_CONTROL "}",
    .settings = "'model':$modelName",
    .body =
        "{$settings,'max_tokens':$limit"
        "('system':[$system]),'messages':[$items?]"
        "('temperature':$temperature)"
        "('top_p':$topP)"
        "('top_k':$topK)"
        "('stop_sequences':$stopSequences)"
        "('tools':[$tools]('tool_choice':{'type':('tool','name':'$name'"
        "|#choice=AUTO 'auto'|#choice=REQUIRED 'any'|#choice=NONE 'none')}))"
        "(" LLMW_CLAUDE_THINKING ")"
        "('output_config':{('format':{'type':'json_schema','schema':$schema})('effort':'$effort')})"
        "('stream':$stream)}",
    .adapt_piece = adapt_piece,
    .adapt_body = adapt_body,
    .server_calls = "server_tool_use|mcp_tool_use",
    .name_marks = "_-",
    .schema_rules = LLMW_CLAUDE_SCHEMAS,
    .result_files = LLMW_IMAGES_AND_DOCUMENTS,
    .least_budget = 1024,
    .longest_id = 64,
    .alternates = true,
    .rejects_blank_text = true,
    .rejects_final_thinking = true,
};
