/* OpenAI Chat Completions, and the servers that imitate it.
 * https://platform.openai.com/docs/api-reference/chat/create */
#include "formats/openai-chat/write_request.h"
#include "schema/rewrite.h"

/* Thinking that is mere text can change its key for the server's own. */
static llmw_string thinking_key(llmw_string given, const char *keys) {
  llmw_string usual = LLMW_LITERAL("reasoning_content");
  /* The markup of a channel, and Mistral's, is for the model's template to write. */
  if (!given.len || llmw_text_starts(given, LLMW_LITERAL("<|")) || *given.data == '[')
    given = usual;
  if (!keys || llmw_text_is(given, keys) || llmw_text_is(given, "reasoning_details")) return given;
  return llmw_text_is(usual, keys) ? usual : LLMW_LITERAL("reasoning");
}

static bool has_place_for(const llmw_encoder *encoder, const llmw_piece *piece) {
  const llmw_sent_file *file = &piece->file;
  switch (piece->kind) {
  case LLMW_PIECE_IMAGE: return file->data.len || file->url.len;
  case LLMW_PIECE_AUDIO: return file->data.len;
  case LLMW_PIECE_DOCUMENT:
    return file->data.len || file->id.len ||
           (file->url.len && llmw_has_rule(encoder, LLMW_RULE_FLAT_FILES));
  case LLMW_PIECE_VIDEO:
  case LLMW_PIECE_MEDIA:
  case LLMW_PIECE_BLOCK: return false;
  default: return true;
  }
}

/* Most servers that list their keys for thinking take no other server's extensions either. */
static llmw_piece_action adapt_piece(llmw_encoder *encoder, llmw_piece *piece) {
  const char *keys = encoder->endpoint.thinking_keys;
  bool takes_extensions = !keys || llmw_has_rule(encoder, LLMW_RULE_MANY_VENDORS);
  bool takes_signature = takes_extensions;
  if (!has_place_for(encoder, piece)) {
    /* A client may know of a part that its server takes, and then all of it has been kept. */
    if (!llmw_is_file(piece) || !llmw_json_get(llmw_parse_scratch(encoder, piece->native), "type"))
      return LLMW_PIECE_DROP;
    piece->kind = LLMW_PIECE_NATIVE_PART;
    piece->block = piece->native;
  }
  if (piece->kind == LLMW_PIECE_THINKING) {
    piece->name = thinking_key(piece->name, keys);
    if (keys && !llmw_text_is(piece->name, keys)) return LLMW_PIECE_DROP;
    takes_signature = llmw_text_is(piece->name, "content|reasoning_details");
  }
  if (!takes_extensions && piece->kind == LLMW_PIECE_REFUSAL) piece->kind = LLMW_PIECE_TEXT;
  if (!takes_signature && piece->signature.len && piece->role == LLMW_ROLE_ASSISTANT) {
    piece->signature = (llmw_quoted){0};
    llmw_warn(encoder, "A \"signature\" part was left out: @ cannot take it.");
  }
  return LLMW_PIECE_KEEP;
}

static void write_tool(llmw_buffer *out, const llmw_sent_tool *tool) {
  const char *type = tool->schema.len ? "function" : "custom";
  llmw_write_word(out, "type", type);
  llmw_write_open(out, type, '{');
  llmw_write_function(out, tool, "parameters");
  llmw_write_switch(out, "strict", tool->strict);
  if (!tool->schema.len && tool->declared->grammar.len) {
    llmw_write_open(out, "format", '{');
    llmw_write_word(out, "type", "grammar");
    llmw_write_open(out, "grammar", '{');
    llmw_write_string(out, "syntax", tool->declared->grammar_syntax);
    llmw_write_quoted(out, "definition", tool->declared->grammar);
    llmw_write_close(out, '}');
    llmw_write_close(out, '}');
  }
  llmw_write_close(out, '}');
}

static void write_tool_choice(llmw_buffer *out, const llmw_sent_parameters *sent) {
  static const char *const choices[LLMW_CHOICE_NAMED] = {[LLMW_CHOICE_AUTO] = "auto",
                                                         [LLMW_CHOICE_NONE] = "none",
                                                         [LLMW_CHOICE_REQUIRED] = "required"};
  if (!sent->chosen) {
    llmw_write_word(out, "tool_choice", choices[sent->choice]);
    return;
  }
  const char *type = sent->chosen->schema.len ? "function" : "custom";
  llmw_write_open(out, "tool_choice", '{');
  llmw_write_word(out, "type", type);
  llmw_write_open(out, type, '{');
  llmw_write_string(out, "name", sent->chosen->name);
  llmw_write_close(out, '}');
  llmw_write_close(out, '}');
}

static void write_response_format(llmw_buffer *out, const llmw_sent_parameters *sent) {
  if (!sent->wants_json) return;
  llmw_write_open(out, "response_format", '{');
  llmw_write_word(out, "type", sent->schema.len ? "json_schema" : "json_object");
  if (sent->schema.len) {
    llmw_write_open(out, "json_schema", '{');
    llmw_write_string(out, "name", sent->schema_name);
    llmw_write_source(out, "schema", sent->schema);
    llmw_write_switch(out, "strict", sent->strict);
    llmw_write_close(out, '}');
  }
  llmw_write_close(out, '}');
}

static void write_body(llmw_encoder *encoder, llmw_buffer *out) {
  static const char *const numbers[LLMW_NUMBER_PARAMETERS] = {
      [LLMW_TEMPERATURE] = "temperature",
      [LLMW_TOP_P] = "top_p",
      [LLMW_FREQUENCY_PENALTY] = "frequency_penalty",
      [LLMW_PRESENCE_PENALTY] = "presence_penalty"};
  const llmw_sent_parameters *sent = &encoder->sent;
  llmw_settings_writer *write_settings = encoder->endpoint.write_settings;
  llmw_write_string(out, "model", sent->model);
  llmw_write_chat_messages(encoder, out);
  llmw_write_numbers(out, sent, numbers);
  llmw_write_stops(out, "stop", sent->stops);
  llmw_write_tools(encoder, out, "tools", write_tool);
  if (!llmw_sends_clients_choice(encoder)) write_tool_choice(out, sent);
  llmw_write_switch(out, "parallel_tool_calls", sent->parallel_calls);
  write_response_format(out, sent);
  llmw_write_flag(out, "stream", sent->stream);
  (write_settings ? write_settings : llmw_write_openai_settings)(out, sent);
}

const llmw_request_dialect llmw_openai_chat_request = {
    .base_url = "https://api.openai.com/v1",
    .key_header = LLMW_BEARER,
    .path = "/chat/completions",
    .adapt_piece = adapt_piece,
    .write_body = write_body,
    .capabilities = LLMW_CAN_PENALTIES | LLMW_CAN_STOP | LLMW_CAN_SEED | LLMW_CAN_CHOOSE |
                    LLMW_CAN_STRICT_TOOL | LLMW_CAN_SERIAL_CALLS | LLMW_CAN_JSON |
                    LLMW_CAN_ANY_EFFORT | LLMW_CAN_CACHE_ITSELF | LLMW_CAN_LATE_SYSTEM,
    .rare_capabilities = LLMW_CAN_CUSTOM_TOOLS,
    .allowed_tools = "tool_choice.allowed_tools.tools",
    .native_groups = "content|image_url|video_url|file|function|custom|reasoning|response_format|"
                     "json_schema|cache_control",
    .unmissed_natives = "type|role|annotations|url|file_*|filename|top_k|max_tokens",
    .name_marks = "_-",
    .schema_rules = LLMW_OPENAI_SCHEMAS,
    .longest_id = 40,
    .has_system_among_turns = true,
    .takes_refusals = true,
};
