/* Anthropic Messages. https://platform.claude.com/docs/en/api/messages */
#include "request/template.h"

enum {
  DEFAULT_ANSWER_TOKENS = 4096 /* Every model allows this many. */
};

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
    llmw_warn(encoder, "maxOutputTokens does not exceed the thinking budget, which @ refuses.",
              LLMW_NO_TEXT);
  }
  llmw_buffer limit = {0};
  llmw_buffer_add_number(&limit, DEFAULT_ANSWER_TOKENS + (budget < 0 ? 0 : (uint64_t)budget));
  body->limit = llmw_keep(encoder, &limit);
}

const llmw_request_dialect llmw_anthropic_request = {
    .path = "/v1/messages",
    .capabilities = LLMW_CAN_TOP_K | LLMW_CAN_STOP | LLMW_CAN_CHOOSE_REQUIRED |
                    LLMW_CAN_CHOOSE_NONE | LLMW_CAN_FLAG_ERRORS | LLMW_CAN_CITATIONS,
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
                "|{'type':'thinking','thinking':'$text?','signature':'$signature'}",
            [LLMW_PIECE_BLOCK] = "$block",
            [LLMW_PIECE_CALL] =
                "{'type':'tool_use','id':'$id','name':'$name','input':$args(...$fields)}",
            [LLMW_PIECE_RESULT] =
                "{'type':'tool_result','tool_use_id':'$id'"
                "('content':'$text'|#failed 'content':'Error')('is_error':$failed)}",
        },
    .turns = {[LLMW_ROLE_USER] = "{'role':'user','content':[$items]}",
              [LLMW_ROLE_ASSISTANT] = "{'role':'assistant','content':[$items]}"},
    .tool = "{'name':'$name'('description':$description),'input_schema':$args}",
    .body = "{'model':$modelName,'max_tokens':($maxOutputTokens|$limit)!"
            "('system':[$system]),'messages':[$items?]"
            "('temperature':$temperature)"
            "('top_p':$topP)"
            "('top_k':$topK)"
            "('stop_sequences':$stopSequences)"
            "('tools':[$tools]('tool_choice':{'type':"
            "(#toolChoice=AUTO 'auto'|#toolChoice=REQUIRED 'any'|#toolChoice=NONE 'none')}))"
            "('output_config':{'format':"
            "{'type':'json_schema','schema':$responseFormat.jsonSchema.schema}})"
            "('stream':$stream)}",
    .adapt_body = adapt_body,
    .server_calls = "server_tool_use|mcp_tool_use",
    .longest_id = 64,
    .alternates = true,
    .rejects_blank_text = true,
    .rejects_final_thinking = true,
};
