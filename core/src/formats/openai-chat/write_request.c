/* OpenAI Chat Completions, and the servers that imitate it.
 * https://platform.openai.com/docs/api-reference/chat/create */
#include "request/template.h"
#include "schema/rewrite.h"
#include "json/write.h"

#define SIGNATURE "('extra_content':{'google':{'thought_signature':'$signature'}})"

/* Thinking that is mere text can change its key for the server's own. */
static llmw_string thinking_key(llmw_string given, const char *keys) {
  llmw_string usual = LLMW_LITERAL("reasoning_content");
  /* A channel's markup is for the model's template to write. */
  if (!given.len || llmw_text_starts(given, LLMW_LITERAL("<|"))) given = usual;
  if (!keys || llmw_text_is(given, keys) || llmw_text_is(given, "reasoning_details")) return given;
  return llmw_text_is(usual, keys) ? usual : LLMW_LITERAL("reasoning");
}

/* Most servers that list their keys for thinking take no other server's extensions either. */
static llmw_piece_action adapt_piece(llmw_encoder *encoder, llmw_piece *piece) {
  llmw_values *values = &piece->values;
  const char *keys = encoder->endpoint.thinking_keys;
  bool takes_extensions = !keys || llmw_has_rule(encoder, LLMW_RULE_MANY_VENDORS);
  bool takes_signature = takes_extensions;
  if (piece->kind == LLMW_PIECE_THINKING) {
    values->name = thinking_key(values->name, keys);
    if (keys && !llmw_text_is(values->name, keys)) return LLMW_PIECE_DROP;
    values->json = llmw_parse_scratch(encoder, values->fields);
    takes_signature = llmw_text_is(values->name, "content|reasoning_details");
  }
  if (!takes_extensions && piece->kind == LLMW_PIECE_REFUSAL) piece->kind = LLMW_PIECE_TEXT;
  if (!takes_signature && values->signature.len && piece->role == LLMW_ROLE_ASSISTANT) {
    values->signature = LLMW_NO_TEXT;
    llmw_warn(encoder, "A \"signature\" part was left out: @ cannot take it.");
  }
  return LLMW_PIECE_KEEP;
}

/* The text, after any thinking that came in tags. */
static llmw_string content_of(llmw_encoder *encoder, llmw_pieces turn) {
  static const char *const tags[] = {"<think>", "<thinking>", "<thought>"};
  llmw_buffer content = {0};
  for (size_t i = 0; i < LLMW_COUNT(tags); i++) {
    llmw_string thinking = llmw_join_texts(encoder, turn, LLMW_PIECE_THINKING, tags[i]);
    if (!thinking.len) continue;
    llmw_buffer_add_literal(&content, tags[i]);
    llmw_buffer_add(&content, thinking);
    llmw_buffer_add_literal(&content, "</");
    llmw_buffer_add_literal(&content, tags[i] + 1);
  }
  llmw_buffer_add(&content, llmw_join_texts(encoder, turn, LLMW_PIECE_TEXT, "*"));
  return llmw_keep(encoder, &content);
}

/* The members for a refusal and for thinking, which goes back under its key even if it is empty. */
static llmw_string fields_of(llmw_encoder *encoder, llmw_pieces turn) {
  static const char *const keys[] = {"reasoning_content", "reasoning", "reasoning_text"};
  llmw_buffer fields = {0};
  llmw_write_open(&fields, NULL, '{');
  llmw_write_text(&fields, "refusal", llmw_join_texts(encoder, turn, LLMW_PIECE_REFUSAL, "*"));
  for (size_t i = 0; i < LLMW_COUNT(keys); i++) {
    if (llmw_join_json(encoder, turn, LLMW_PIECE_THINKING, keys[i]).len ||
        (i == 0 && llmw_has_rule(encoder, LLMW_RULE_ALWAYS_REASONING)))
      llmw_write_string(&fields, keys[i],
                        llmw_join_texts(encoder, turn, LLMW_PIECE_THINKING, keys[i]));
  }
  llmw_write_flag(&fields, "prefix",
                  llmw_has_rule(encoder, LLMW_RULE_FLAG_PREFIX) &&
                      turn.end == llmw_all_pieces(encoder).end);
  llmw_write_close(&fields, '}');
  return llmw_keep(encoder, &fields);
}

static void write_answer(llmw_encoder *encoder, llmw_buffer *out, llmw_pieces turn) {
  llmw_values values = {.text = content_of(encoder, turn),
                        .fields = fields_of(encoder, turn),
                        .block =
                            llmw_join_json(encoder, turn, LLMW_PIECE_THINKING, "reasoning_details"),
                        .items = llmw_join_json(encoder, turn, LLMW_PIECE_THINKING, "content"),
                        .tools = llmw_join_json(encoder, turn, LLMW_PIECE_CALL, "*")};
  LLMW_EACH_PIECE (piece, turn) {
    if (piece->kind == LLMW_PIECE_TEXT && piece->values.signature.len)
      values.signature = piece->values.signature;
  }
  llmw_add_template(out, encoder->dialect->turns[LLMW_ROLE_ASSISTANT], &values);
}

const llmw_request_dialect llmw_openai_chat_request = {
    .path = "/chat/completions",
    .capabilities = LLMW_CAN_PENALTIES | LLMW_CAN_STOP | LLMW_CAN_CHOOSE | LLMW_CAN_STRICT_TOOL |
                    LLMW_CAN_JSON | LLMW_CAN_ANY_EFFORT | LLMW_CAN_CACHE_ITSELF,
    .pieces =
        {
            [LLMW_PIECE_SYSTEM] = "{'role':'system','content':'$text'}",
            [LLMW_PIECE_PROMPT] = "{'type':'text','text':'$text'}",
            [LLMW_PIECE_IMAGE] =
                "{'type':'image_url','image_url':{'url':('data:$mime;base64,$data'|'$url')}}",
            [LLMW_PIECE_AUDIO] =
                "{'type':'input_audio','input_audio':{'data':'$data','format':'$format'}}",
            [LLMW_PIECE_DOCUMENT] = "{'type':'text','text':'$text'}"
                                    "|{'type':'file','file':{'file_id':'$id'}}"
                                    "|{'type':'file','file':{'filename':('$name'|'$label.$format'),"
                                    "'file_data':'data:$mime;base64,$data'}}",
            [LLMW_PIECE_TEXT] = "'$text?'",
            [LLMW_PIECE_REFUSAL] = "'$text'",
            [LLMW_PIECE_THINKING] =
                "#name=reasoning_details {...$fields?"
                "('data':'$redacted'|#type=reasoning.summary 'summary':'$text?'|'text':'$text?')"
                "('signature':'$signature')}"
                "|{'type':'thinking','thinking':[{'type':'text','text':'$text?'}]"
                "('signature':'$signature')}",
            [LLMW_PIECE_CALL] =
                "{'id':'$id'"
                "(#custom 'type':'custom','custom':{'name':'$name','input':'$text?'}"
                "|'type':'function','function':{'name':'$name','arguments':'$arguments'})" SIGNATURE
                "}",
            [LLMW_PIECE_RESULT] = "{'role':'tool','tool_call_id':'$id','content':'$text?'}",
        },
    .turns = {[LLMW_ROLE_USER] = "{'role':'user','content':('$text'|[$items])}",
              [LLMW_ROLE_ASSISTANT] = "{'role':'assistant',"
                                      "'content':([$items({'type':'text','text':'$text'})]"
                                      "|'$text'|#tools null|'')"
                                      "('tool_calls':[$tools])" SIGNATURE
                                      "(...$fields)('reasoning_details':[$block])}"},
    .tool = "{'type':'function','function':"
            "{'name':'$name'('description':$description),'parameters':$schema('strict':$strict)}}",
    .cache_mark = "#name=user {...$block," LLMW_CACHE_CONTROL "}"
                  "|{(#name=system 'role':'system'|#name=tool 'role':'tool','tool_call_id':'$id')!,"
                  "'content':[{'type':'text','text':'$text'," LLMW_CACHE_CONTROL "}]}",
    .settings = "('max_completion_tokens':$limit)" LLMW_CHAT_EFFORT LLMW_CHAT_USAGE,
    .body = "{'model':$modelName,'messages':[$system?$items?]"
            "('temperature':$temperature)"
            "('top_p':$topP)"
            "('frequency_penalty':$frequencyPenalty)"
            "('presence_penalty':$presencePenalty)"
            "('stop':$stopSequences)"
            "('tools':[$tools]('tool_choice':({'type':'function','function':{'name':'$name'}}"
            "|#choice=AUTO 'auto'|#choice=REQUIRED 'required'|#choice=NONE 'none')))"
            "('response_format':{'type':'json_schema','json_schema':"
            "{'name':$responseFormat.jsonSchema.name,'schema':$schema('strict':$strict)}}"
            "|#responseFormat.type=JSON 'response_format':{'type':'json_object'})"
            "('stream':$stream)$settings?}",
    .adapt_piece = adapt_piece,
    .write_turn = {[LLMW_ROLE_ASSISTANT] = write_answer},
    .name_marks = "_-",
    .schema_rules = LLMW_OPENAI_SCHEMAS,
    .longest_id = 40,
};
