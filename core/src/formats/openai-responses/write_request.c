/* OpenAI Responses. An answer goes back as the output items that it came as.
 * https://platform.openai.com/docs/api-reference/responses/create */
#include "request/parts.h"
#include "request/template.h"
#include "schema/rewrite.h"

/* A reasoning item is all in its first part. Unless the server stores it, it must be encrypted. */
static bool adapt_thinking(llmw_encoder *encoder, llmw_values *values) {
  const llmw_piece *before = llmw_last_piece(encoder);
  if (!values->fields.len) return !before || before->kind != LLMW_PIECE_THINKING;
  bool is_stored =
      !llmw_json_is(llmw_json_get(encoder->request, "extraBody.store"), LLMW_JSON_FALSE);
  if (!is_stored && !values->signature.len) values->fields = LLMW_NO_TEXT;
  return true;
}

/* A built-in tool's result may be its whole output item. Without its call, any result may. */
static void adapt_result(llmw_encoder *encoder, llmw_values *values) {
  bool has_call = values->args.len;
  llmw_string type = llmw_json_text_at(llmw_parse_scratch(encoder, values->text), "type");
  if ((values->custom.len || !has_call) &&
      llmw_text_contains(type, "_call_output|tool_search_output"))
    values->block = llmw_object_text(encoder, values->text);
  type = llmw_json_text_at(llmw_parse_scratch(encoder, values->fields), "type");
  if (values->text.len && !values->block.len && llmw_text_is(type, "tool_search_call")) {
    llmw_warn(encoder, "A tool search found nothing, as its result is no tool_search_output item.");
  }
  if (values->files.len &&
      (values->block.len ||
       llmw_text_is(type, "local_shell_call|shell_call|apply_patch_call|tool_search_call")))
    llmw_warn_about(encoder, "A % part was left out: @ cannot take it.", values->mime);
}

static llmw_piece_action adapt_piece(llmw_encoder *encoder, llmw_piece *piece) {
  llmw_values *values = &piece->values;
  if (piece->kind == LLMW_PIECE_THINKING && !adapt_thinking(encoder, values))
    return LLMW_PIECE_SKIP;
  if (piece->kind == LLMW_PIECE_RESULT) adapt_result(encoder, values);
  if (piece->kind == LLMW_PIECE_BLOCK && llmw_text_is(values->name, "mcp_approval_request")) {
    llmw_is_new(encoder, LLMW_SEEN_APPROVAL_REQUEST,
                llmw_json_text_at(llmw_parse_scratch(encoder, values->block), "id"));
  }
  values->json = llmw_parse_scratch(encoder, values->fields);
  /* As input, an image's item has none of the settings that it came with. */
  if (piece->kind == LLMW_PIECE_MEDIA) values->id = llmw_json_text_at(values->json, "id");
  /* A computer call's output must be a screenshot, so a failure goes back as a function's. */
  if (values->failed.len && llmw_json_matches(values->json, "type", "computer_call")) {
    values->json = NULL;
    values->custom = values->fields = values->block = LLMW_NO_TEXT;
  }
  return LLMW_PIECE_KEEP;
}

static bool is_text_or_refusal(const llmw_piece *piece) {
  return piece->kind == LLMW_PIECE_TEXT || piece->kind == LLMW_PIECE_REFUSAL;
}

/* Parts with the same fields are one message item. Returns the piece after it. */
static llmw_piece *write_message(llmw_encoder *encoder, llmw_buffer *out, llmw_pieces rest) {
  llmw_values values = {.fields = rest.first->values.fields, .text = rest.first->values.text};
  llmw_buffer content = {0};
  do {
    llmw_add_item(&content, rest.first++->rendered);
  } while (values.fields.len && rest.first != rest.end && is_text_or_refusal(rest.first) &&
           llmw_text_equal(rest.first->values.fields, values.fields));
  values.items = llmw_keep(encoder, &content);
  llmw_add_template(out, encoder->dialect->turns[LLMW_ROLE_ASSISTANT], &values);
  return rest.first;
}

static void write_answer(llmw_encoder *encoder, llmw_buffer *out, llmw_pieces rest) {
  while (rest.first != rest.end) {
    if (is_text_or_refusal(rest.first)) {
      rest.first = write_message(encoder, out, rest);
    } else {
      llmw_add_item(out, rest.first++->rendered);
    }
  }
}

const llmw_request_dialect llmw_openai_responses_request = {
    .path = "/responses",
    .capabilities = LLMW_CAN_CHOOSE | LLMW_CAN_STRICT_TOOL | LLMW_CAN_JSON | LLMW_CAN_ANY_EFFORT |
                    LLMW_CAN_CACHE_ITSELF | LLMW_CAN_CITATIONS,
    .pieces =
        {
            [LLMW_PIECE_SYSTEM] = "{'role':'system','content':'$text'}",
            [LLMW_PIECE_PROMPT] = "{'type':'input_text','text':'$text'}",
            [LLMW_PIECE_IMAGE] =
                "{'type':'input_image','detail':'auto'"
                "('image_url':'data:$mime;base64,$data'|'image_url':'$url'|'file_id':'$id')}",
            [LLMW_PIECE_DOCUMENT] =
                "{'type':'input_file'('file_url':'$url'|'file_id':'$id'"
                "|'filename':('$name'|'$label.$format'),'file_data':'data:$mime;base64,$data')}",
            [LLMW_PIECE_TEXT] = "{'type':'output_text','text':'$text','annotations':[$items?]}",
            [LLMW_PIECE_REFUSAL] = "{'type':'refusal','refusal':'$text'}",
            [LLMW_PIECE_THINKING] =
                "#type=reasoning {...$fields('encrypted_content':'$signature')}",
            [LLMW_PIECE_MEDIA] = "{'type':$type,'id':'$id','status':'completed','result':'$data'}",
            [LLMW_PIECE_BLOCK] = "$block",
            [LLMW_PIECE_CALL] = "#type=custom_tool_call "
                                "{...$fields,'call_id':'$id','name':'$name','input':'$text?'}"
                                "|#custom #type {...$fields,'call_id':'$id'}"
                                "|#custom {'type':'custom_tool_call',"
                                "'call_id':'$id','name':'$name','input':'$text?'}"
                                "|{'type':'function_call'(...$fields),"
                                "'call_id':'$id','name':'$name','arguments':'$arguments'}",
            [LLMW_PIECE_RESULT] =
                "$block|{'call_id':'$id'"
                "(#type=computer_call 'type':'computer_call_output',"
                "'output':{'type':'computer_screenshot',"
                "'image_url':('data:$mime;base64,$data'|'$url'|'$text?')}"
                "|#type=local_shell_call "
                "'type':'local_shell_call_output','id':'$id','output':'$text?'"
                "|#type=shell_call 'type':'shell_call_output','output':[{"
                "(#failed 'stdout':'','stderr':'$text?','outcome':{'type':'exit','exit_code':1}"
                "|'stdout':'$text?','stderr':'','outcome':{'type':'exit','exit_code':0})}]"
                "|#type=apply_patch_call 'type':'apply_patch_call_output',"
                "'status':(#failed 'failed'|'completed'),'output':'$text?'"
                "|#type=tool_search_call "
                "'type':'tool_search_output','execution':'client','tools':[]"
                "|'type':(#custom #type '$type?_output'|#custom "
                "'custom_tool_call_output'|'function_call_output'),"
                "'output':(#files [$items]|'$text?'))"
                "('caller':$caller)}",
            [LLMW_PIECE_APPROVAL] = "{'type':'mcp_approval_response','approval_request_id':'$id',"
                                    "'approve':(#failed false|true)(#failed 'reason':'$text')}",
        },
    .turns = {[LLMW_ROLE_USER] = "{'role':'user','content':('$text'|[$items])}",
              [LLMW_ROLE_ASSISTANT] =
                  "{'type':'message','role':'assistant'"
                  "('status':'completed',...$fields,'content':[$items]|'content':'$text')}"},
    /* Here `strict` is on unless it is turned off, and would make every parameter required. */
    .tool = "{'type':'function','name':'$name'('description':$description),"
            "'parameters':$schema,'strict':($strict|false)}",
    .body = "{'model':$modelName,'input':[$system?$items?]"
            "('temperature':$temperature)"
            "('top_p':$topP)"
            "('max_output_tokens':$limit)"
            "('tools':[$tools]('tool_choice':({'type':'function','name':'$name'}"
            "|#choice=AUTO 'auto'|#choice=REQUIRED 'required'|#choice=NONE 'none')))"
            "('text':{'format':{'type':'json_schema',"
            "'name':$responseFormat.jsonSchema.name,'schema':$schema('strict':$strict)}}"
            "|#responseFormat.type=JSON 'text':{'format':{'type':'json_object'}})"
            "('reasoning':{'effort':" LLMW_EFFORT_OR_NONE "})"
            "('stream':$stream)}",
    .adapt_piece = adapt_piece,
    .write_turn = {[LLMW_ROLE_ASSISTANT] = write_answer},
    .name_marks = "_-",
    .schema_rules = LLMW_OPENAI_SCHEMAS,
    .result_files = LLMW_IMAGES_AND_DOCUMENTS,
    .longest_id = 64,
    .rejects_final_thinking = true,
};
