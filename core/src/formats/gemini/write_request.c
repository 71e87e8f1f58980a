/* Gemini's generateContent. https://ai.google.dev/api/generate-content */
#include "request/template.h"

#define FILE_PART                                                                                  \
  "('inlineData':{'mimeType':'$mime','data':'$data'}|'fileData':{'mimeType':'$mime','fileUri':'$"  \
  "uri'})"
#define DETAILS "('thoughtSignature':'$signature')(...$fields)"

/* The API lists a model under a name that begins with its collection; on Vertex, its publisher. */
static void adapt_body(llmw_encoder *encoder, llmw_values *body) {
  llmw_string name = encoder->model;
  if (llmw_text_is(name, "tunedModels/*") && !encoder->endpoint.path) {
    encoder->path = body->stream.len ? "/v1beta/tunedModels/*:streamGenerateContent?alt=sse"
                                     : "/v1beta/tunedModels/*:generateContent";
  } else if (!llmw_text_is(name, "models/*|google/*") &&
             !llmw_text_contains(name, "publishers/google/")) {
    return;
  }
  for (size_t i = 0; i < name.len; i++) {
    if (name.data[i] == '/') encoder->model = llmw_text_from(name, i + 1);
  }
}

const llmw_request_dialect llmw_gemini_request = {
    .path = "/v1beta/models/*:generateContent",
    .stream_path = "/v1beta/models/*:streamGenerateContent?alt=sse",
    .capabilities = LLMW_CAN_TOP_K | LLMW_CAN_PENALTIES | LLMW_CAN_STOP | LLMW_CAN_CHOOSE |
                    LLMW_CAN_STRICT_TOOLS | LLMW_CAN_JSON | LLMW_CAN_EFFORT | LLMW_CAN_EFFORT_NONE |
                    LLMW_CAN_EFFORT_MINIMAL | LLMW_CAN_BUDGET | LLMW_CAN_CACHE_ITSELF |
                    LLMW_CAN_FLAG_ERRORS | LLMW_CAN_ANY_IMAGE,
    .pieces =
        {
            [LLMW_PIECE_SYSTEM] = "{'text':'$text'}",
            [LLMW_PIECE_PROMPT] = "{'text':'$text'}",
            [LLMW_PIECE_IMAGE] = "{" FILE_PART "}",
            [LLMW_PIECE_AUDIO] = "{" FILE_PART "}",
            [LLMW_PIECE_VIDEO] = "{" FILE_PART "}",
            [LLMW_PIECE_DOCUMENT] = "{" FILE_PART "}",
            [LLMW_PIECE_TEXT] = "{'text':'$text?'" DETAILS "}",
            [LLMW_PIECE_THINKING] = "{'text':'$text?','thought':true" DETAILS "}",
            [LLMW_PIECE_MEDIA] =
                "{'inlineData':{'mimeType':'$mime','data':'$data'}('thought':$thinking)" DETAILS
                "}",
            [LLMW_PIECE_BLOCK] = "{'$name':$block('thought':$thinking)" DETAILS "}",
            [LLMW_PIECE_CALL] =
                "{'functionCall':{('id':'$id'),'name':'$name','args':$args}" DETAILS "}",
            [LLMW_PIECE_RESULT] =
                "{'functionResponse':{('id':'$id'),'name':'$name',"
                "'response':{(#failed 'error'|'output'):'$text?'}('parts':[$files])}}",
        },
    .turns = {[LLMW_ROLE_USER] = "{'role':'user','parts':[$items]}",
              [LLMW_ROLE_ASSISTANT] = "{'role':'model','parts':[$items]}",
              [LLMW_ROLE_TOOL] = "{'role':'user','parts':[$items]}"},
    .tool = "{'name':'$name'('description':$description),'parametersJsonSchema':$schema}",
    .body = "{('systemInstruction':{'parts':[$system]}),'contents':[$items?]"
            "('tools':[{'functionDeclarations':[$tools]}]"
            "('toolConfig':{'functionCallingConfig':{'mode':"
            "(#choice=REQUIRED 'ANY'|#choice=NONE 'NONE'|#strict_tools 'VALIDATED'|#choice=AUTO "
            "'AUTO')!"
            "('allowedFunctionNames':['$name'])}}))"
            "('generationConfig':{"
            "('temperature':$temperature)"
            "('topP':$topP)"
            "('topK':$topK)"
            "('frequencyPenalty':$frequencyPenalty)"
            "('presencePenalty':$presencePenalty)"
            "('maxOutputTokens':$limit)"
            "('stopSequences':$stopSequences)"
            "(#responseFormat.type=JSON 'responseMimeType':'application/json')"
            "('responseJsonSchema':$schema)"
            "('thinkingConfig':{('thinkingBudget':($budget|#thinking=disabled 0)|'thinkingLevel':"
            "(#effort=minimal 'MINIMAL'|#effort=low 'LOW'|#effort=medium 'MEDIUM'|#effort "
            "'HIGH'))})})}",
    .adapt_body = adapt_body,
    .name_marks = "_-.:",
    .result_files = LLMW_ALL_FILES,
    .alternates = true,
};
