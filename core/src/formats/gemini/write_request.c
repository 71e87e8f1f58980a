/* Gemini's generateContent. https://ai.google.dev/api/generate-content */
#include "request/writing.h"
#include "schema/rewrite.h"

static llmw_piece_action adapt_piece(llmw_encoder *encoder, llmw_piece *piece) {
  (void)encoder;
  return piece->kind == LLMW_PIECE_MEDIA && !piece->file.data.len ? LLMW_PIECE_DROP
                                                                  : LLMW_PIECE_KEEP;
}

/* The API lists a model under a name that begins with its collection; on Vertex, its publisher. */
static void shorten_model_name(llmw_encoder *encoder) {
  llmw_string name = encoder->sent.model;
  if (llmw_text_is(name, "tunedModels/*") && !encoder->endpoint.path) {
    encoder->path = encoder->sent.stream ? "/v1beta/tunedModels/*:streamGenerateContent?alt=sse"
                                         : "/v1beta/tunedModels/*:generateContent";
  } else if (!llmw_text_is(name, "models/*|google/*") &&
             !llmw_text_contains(name, "publishers/google/")) {
    return;
  }
  for (size_t i = 0; i < name.len; i++) {
    if (name.data[i] == '/') encoder->sent.model = llmw_text_from(name, i + 1);
  }
}

static bool has_member(llmw_encoder *encoder, llmw_string json, const char *path) {
  return json.len && llmw_json_get(llmw_parse_scratch(encoder, json), path);
}

/* Where a client's OpenAPI schema is passed on, the API refuses a JSON Schema beside it. */
static void prepare(llmw_encoder *encoder) {
  llmw_sent_parameters *sent = &encoder->sent;
  llmw_native native = encoder->chat->native;
  shorten_model_name(encoder);
  for (size_t i = 0; i < sent->tool_count; i++) {
    if (has_member(encoder, sent->tools[i].native, "parameters")) sent->tools[i].schema.len = 0;
  }
  if (llmw_sends_native(encoder, native) &&
      has_member(encoder, native.json, "generationConfig.responseSchema"))
    sent->schema.len = 0;
}

static void write_file(llmw_encoder *encoder, llmw_buffer *out, const llmw_piece *piece) {
  const llmw_sent_file *file = &piece->file;
  llmw_write_open(out, file->data.len ? "inlineData" : "fileData", '{');
  llmw_write_string(out, "mimeType", file->full_type);
  if (file->data.len) {
    llmw_write_quoted(out, "data", file->data);
  } else {
    llmw_write_string(out, "fileUri", file->uri);
  }
  /* Only Vertex AI takes it. */
  if (encoder->is_passed_on) llmw_write_text(out, "displayName", file->name);
  llmw_write_close(out, '}');
}

static void write_call(llmw_buffer *out, const llmw_sent_call *call) {
  llmw_write_open(out, "functionCall", '{');
  llmw_write_text(out, "id", call->id);
  llmw_write_string(out, "name", call->name);
  llmw_write_source(out, "args", call->args);
  llmw_write_close(out, '}');
}

static void write_response(const llmw_encoder *encoder, llmw_buffer *out,
                           const llmw_piece *result) {
  /* Its own client's is an object already, with whichever keys that client chose. */
  if (encoder->is_passed_on && llmw_text_is(result->output, "{*")) {
    llmw_write_source(out, "response", result->output);
    return;
  }
  llmw_write_open(out, "response", '{');
  llmw_write_quoted(out, result->call.has_failed ? "error" : "output", result->text);
  llmw_write_close(out, '}');
}

static void write_result(llmw_encoder *encoder, llmw_buffer *out, const llmw_piece *result) {
  llmw_write_open(out, "functionResponse", '{');
  llmw_write_text(out, "id", result->call.id);
  llmw_write_string(out, "name", result->call.name);
  write_response(encoder, out, result);
  if (result->content.first) {
    llmw_write_open(out, "parts", '[');
    LLMW_EACH_PIECE (piece, result->content) {
      if (piece->kind != LLMW_PIECE_PROMPT) llmw_write_piece(encoder, out, piece, write_file);
    }
    llmw_write_close(out, ']');
  }
  llmw_write_close(out, '}');
}

static void write_part(llmw_encoder *encoder, llmw_buffer *out, const llmw_piece *piece) {
  if (piece->kind == LLMW_PIECE_RESULT) {
    write_result(encoder, out, piece);
    return;
  }
  if (piece->kind == LLMW_PIECE_CALL) {
    write_call(out, &piece->call);
  } else if (piece->kind == LLMW_PIECE_BLOCK) {
    llmw_write_named_block(out, piece);
  } else if (piece->kind == LLMW_PIECE_MEDIA || llmw_is_file(piece)) {
    write_file(encoder, out, piece);
  } else {
    llmw_write_quoted(out, "text", piece->text);
  }
  llmw_write_flag(out, "thought", piece->is_thought);
  llmw_write_quoted_text(out, "thoughtSignature", piece->signature);
  llmw_write_fields(encoder, out, piece->fields,
                    "text|thought|thoughtSignature|inline*|file*|function*");
}

static void write_content(llmw_encoder *encoder, llmw_buffer *out, llmw_pieces turn) {
  llmw_write_word(out, "role", turn.first->role == LLMW_ROLE_ASSISTANT ? "model" : "user");
  llmw_write_pieces(encoder, out, "parts", turn, write_part);
}

static void write_declaration(llmw_buffer *out, const llmw_sent_tool *tool) {
  llmw_write_function(out, tool, "parametersJsonSchema");
}

static const char *calling_mode(const llmw_sent_parameters *sent) {
  if (sent->choice >= LLMW_CHOICE_REQUIRED) return "ANY";
  if (sent->choice == LLMW_CHOICE_NONE) return "NONE";
  if (sent->has_strict_tools) return "VALIDATED";
  return sent->choice ? "AUTO" : NULL;
}

static void write_tools(llmw_encoder *encoder, llmw_buffer *out) {
  const llmw_sent_parameters *sent = &encoder->sent;
  if (!sent->tool_count) return;
  llmw_write_open(out, "tools", '[');
  llmw_write_open(out, NULL, '{');
  llmw_write_tools(encoder, out, "functionDeclarations", write_declaration);
  llmw_write_close(out, '}');
  llmw_write_close(out, ']');
  if (!calling_mode(sent)) return;
  llmw_write_open(out, "toolConfig", '{');
  llmw_write_open(out, "functionCallingConfig", '{');
  llmw_write_word(out, "mode", calling_mode(sent));
  if (sent->chosen) {
    llmw_write_open(out, "allowedFunctionNames", '[');
    llmw_write_string(out, NULL, sent->chosen->name);
    llmw_write_close(out, ']');
  }
  llmw_write_close(out, '}');
  llmw_write_close(out, '}');
}

static const char *thinking_level(const char *effort) {
  static const char *const levels[] = {"MINIMAL", "LOW", "MEDIUM"};
  for (size_t i = 0; i < LLMW_COUNT(levels); i++) {
    if (effort == llmw_effort_names[LLMW_EFFORT_MINIMAL + i]) return levels[i];
  }
  return effort ? "HIGH" : NULL;
}

static void write_generation_config(llmw_encoder *encoder, llmw_buffer *out) {
  const llmw_sent_parameters *sent = &encoder->sent;
  size_t config = llmw_open_group(out, "generationConfig");
  llmw_write_numbers(out, sent, llmw_number_names); /* Ours are Gemini's. */
  llmw_write_count(out, "maxOutputTokens", sent->limit);
  llmw_write_stops(out, "stopSequences", sent->stops);
  if (sent->wants_json) llmw_write_word(out, "responseMimeType", "application/json");
  if (encoder->is_passed_on && encoder->chat->format.type == LLMW_ANSWER_TEXT)
    llmw_write_word(out, "responseMimeType", "text/plain");
  llmw_write_source(out, "responseJsonSchema", sent->schema);
  size_t thinking = llmw_open_group(out, "thinkingConfig");
  llmw_write_count(out, "thinkingBudget", sent->thinking == LLMW_THINKING_OFF ? 0 : sent->budget);
  llmw_write_word(out, "thinkingLevel", thinking_level(sent->effort));
  /* It costs nothing, so a client gets the thoughts that it asked for even without passThrough. */
  llmw_native native = encoder->chat->native;
  if (!llmw_sends_native(encoder, native) && native.json.len)
    llmw_write_flag(out, "includeThoughts",
                    llmw_json_flag(llmw_parse_scratch(encoder, native.json),
                                   "generationConfig.thinkingConfig.includeThoughts"));
  llmw_close_group(out, thinking);
  llmw_close_group(out, config);
}

static void write_body(llmw_encoder *encoder, llmw_buffer *out) {
  if (encoder->system.first != encoder->system.end) {
    llmw_write_open(out, "systemInstruction", '{');
    llmw_write_pieces(encoder, out, "parts", encoder->system, write_part);
    llmw_write_close(out, '}');
  }
  llmw_write_turns(encoder, out, "contents", write_content);
  write_tools(encoder, out);
  write_generation_config(encoder, out);
}

const llmw_request_dialect llmw_gemini_request = {
    .base_url = "https://generativelanguage.googleapis.com",
    .key_header = "x-goog-api-key: ",
    .path = "/v1beta/models/*:generateContent",
    .stream_path = "/v1beta/models/*:streamGenerateContent?alt=sse",
    .adapt_piece = adapt_piece,
    .prepare = prepare,
    .write_body = write_body,
    .capabilities = LLMW_CAN_TOP_K | LLMW_CAN_PENALTIES | LLMW_CAN_STOP | LLMW_CAN_SEED |
                    LLMW_CAN_CHOOSE | LLMW_CAN_STRICT_TOOLS | LLMW_CAN_JSON | LLMW_CAN_EFFORT |
                    LLMW_CAN_EFFORT_NONE | LLMW_CAN_EFFORT_MINIMAL | LLMW_CAN_BUDGET |
                    LLMW_CAN_CACHE_ITSELF | LLMW_CAN_FLAG_ERRORS | LLMW_CAN_ANY_IMAGE,
    .stored_history = "cachedContent|cached_content",
    .allowed_tools = "toolConfig.functionCallingConfig.allowedFunctionNames",
    .native_groups = "generationConfig|thinkingConfig|toolConfig|function*",
    .unmissed_natives = "parameters|responseSchema|id|includeThoughts|allowedFunctionNames",
    .name_marks = "_-.:",
    .schema_rules = LLMW_GEMINI_SCHEMAS,
    .result_files = LLMW_ALL_FILES,
    .alternates = true,
};
