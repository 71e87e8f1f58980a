/* The messages of a client's request to Chat Completions. */
#include "formats/openai-chat/read_request.h"
#include "json/write.h"

static llmw_json *require_string(llmw_decoder *decoder, llmw_json *holder, const char *key) {
  return llmw_require(decoder, holder, key, LLMW_A_STRING);
}

static llmw_json *take_type(llmw_decoder *decoder, llmw_json *block) {
  return require_string(decoder, llmw_expect(decoder, block, LLMW_AN_OBJECT), "type");
}

/* The mark itself is left, since a server of this API that has marks gets the client's own. */
static bool has_cache_mark(llmw_json *holder) {
  return llmw_json_get(holder, "cache_control|prompt_cache_breakpoint");
}

static void end_part(llmw_decoder *decoder, llmw_content *part, llmw_json *block) {
  part->ends_cache = has_cache_mark(block);
  if (!part->native.dialect) part->native = llmw_rest_of(decoder, block);
}

/* ---- The system's messages ---- */

/* A block becomes a message, so its own members are kept under "content". */
static void read_system_block(llmw_decoder *decoder, llmw_json *block) {
  llmw_message *message = llmw_add_message(decoder, LLMW_ROLE_SYSTEM);
  take_type(decoder, block);
  llmw_add_text_part(decoder, message, require_string(decoder, block, "text"));
  message->ends_cache = has_cache_mark(block);
  message->native = llmw_rest_of(decoder, block);
  if (!message->native.json.len) return;
  llmw_buffer json = {0};
  llmw_write_open(&json, NULL, '{');
  llmw_write_source(&json, "content", message->native.json);
  llmw_write_close(&json, '}');
  message->native.json = llmw_arena_keep(&decoder->arena, &json);
}

static void read_system(llmw_decoder *decoder, llmw_json *item, llmw_json *content) {
  if (llmw_json_matches(item, "role", "developer"))
    llmw_leave(decoder, llmw_json_get(item, "role"));
  llmw_native rest = llmw_rest_of(decoder, item);
  if (llmw_json_is(content, LLMW_JSON_STRING)) {
    llmw_message *message = llmw_add_message(decoder, LLMW_ROLE_SYSTEM);
    llmw_add_text_part(decoder, message, content);
    message->native = rest;
    message->ends_cache = has_cache_mark(item);
  }
  LLMW_EACH_ITEM (block, content) {
    if (!llmw_count_copy(decoder, rest.json.len)) return;
    read_system_block(decoder, block);
    llmw_message *message = decoder->chat.last_message;
    if (message) message->native = llmw_join_natives(decoder, message->native, rest);
  }
}

/* ---- Files ---- */

/* Most servers have an object with the link in it, and some the link alone. */
static llmw_content *add_link(llmw_decoder *decoder, llmw_message *message, llmw_json *block,
                              const char *key, const char *usual_type) {
  llmw_json *link = llmw_require(decoder, block, key, LLMW_A_STRING | LLMW_AN_OBJECT);
  if (llmw_json_is(link, LLMW_JSON_OBJECT)) link = require_string(decoder, link, "url");
  return llmw_add_linked_file(decoder, message, link, LLMW_NO_TEXT, llmw_text_of(usual_type));
}

static llmw_content *add_audio(llmw_decoder *decoder, llmw_message *message, llmw_json *block) {
  llmw_json *audio = llmw_require(decoder, block, "input_audio", LLMW_AN_OBJECT);
  llmw_content *part = llmw_add_inline_file(decoder, message, audio, "format");
  llmw_string format = part->file.mime_type;
  llmw_buffer type = {0};
  llmw_buffer_add_literal(&type, "audio/");
  llmw_buffer_add(&type, llmw_text_is(format, "mp3") ? LLMW_LITERAL("mpeg") : format);
  part->file.mime_type = llmw_arena_keep(&decoder->arena, &type);
  return part;
}

static llmw_content *add_document(llmw_decoder *decoder, llmw_message *message, llmw_json *block) {
  llmw_json *file = llmw_require(decoder, block, "file", LLMW_AN_OBJECT);
  llmw_json *link = require_string(decoder, file, "file_data|file_id");
  llmw_content *part =
      llmw_add_linked_file(decoder, message, link, llmw_take_string(decoder, file, "filename"),
                           LLMW_LITERAL("application/pdf"));
  llmw_string uri = part->file.uri;
  if (uri.len && link == llmw_json_get(file, "file_data") && !llmw_text_contains(uri, ":")) {
    part->file.data = llmw_quoted_of(&decoder->arena, link); /* Base64, with no URL around it. */
    part->file.uri = LLMW_NO_TEXT;
  }
  return part;
}

/* ---- What users and tools give ---- */

static void read_input_block(llmw_decoder *decoder, llmw_message *message, llmw_json *block) {
  llmw_json *type = take_type(decoder, block);
  llmw_content *part = NULL;
  bool is_extension = false; /* Only some servers take it, and they get it as it came. */
  if (llmw_json_is_word(type, "text")) {
    part = llmw_add_text_part(decoder, message, require_string(decoder, block, "text"));
  } else if (llmw_json_is_word(type, "image_url")) {
    part = add_link(decoder, message, block, "image_url", "image/jpeg");
  } else if (llmw_json_is_word(type, "video_url")) {
    part = add_link(decoder, message, block, "video_url", "video/mp4");
    is_extension = true;
  } else if (llmw_json_is_word(type, "input_audio")) {
    part = add_audio(decoder, message, block);
  } else if (llmw_json_is_word(type, "file") && llmw_json_get(block, "file")) {
    part = add_document(decoder, message, block);
    is_extension = part->file.uri.len;
  } else {
    llmw_add_part(decoder, message, LLMW_CONTENT_NATIVE)->native = llmw_all_of(decoder, block);
    return;
  }
  if (is_extension) part->native = llmw_all_of(decoder, block);
  end_part(decoder, part, block);
}

static void read_user(llmw_decoder *decoder, llmw_json *item, llmw_json *content) {
  llmw_message *message = llmw_add_message(decoder, LLMW_ROLE_USER);
  if (llmw_json_is(content, LLMW_JSON_STRING)) llmw_add_text_part(decoder, message, content);
  LLMW_EACH_ITEM (block, content) read_input_block(decoder, message, block);
  message->ends_cache = has_cache_mark(item);
  message->native = llmw_rest_of(decoder, item);
}

static void read_result(llmw_decoder *decoder, llmw_json *item, llmw_json *content) {
  llmw_message *message = llmw_add_message(decoder, LLMW_ROLE_TOOL);
  require_string(decoder, item,
                 llmw_json_matches(item, "role", "tool") ? "tool_call_id|name" : "name");
  message->id = llmw_take_string(decoder, item, "tool_call_id");
  message->tool_name = llmw_take_string(decoder, item, "name");
  message->text = llmw_quoted_of(&decoder->arena, content);
  LLMW_EACH_ITEM (block, content) read_input_block(decoder, message, block);
  const llmw_content *first = message->parts;
  if (first && first->kind == LLMW_CONTENT_TEXT && !first->native.json.len) {
    message->text = first->text;
    message->parts = first->next;
  }
  message->ends_cache = has_cache_mark(item);
  message->native = llmw_rest_of(decoder, item);
}

/* ---- Answers ---- */

static llmw_content *add_thinking(llmw_decoder *decoder, llmw_message *message, const char *key,
                                  llmw_quoted text) {
  llmw_content *part = llmw_add_part(decoder, message, LLMW_CONTENT_THINKING);
  part->text = text;
  if (key) part->provider_key = llmw_text_of(key);
  return part;
}

/* One of OpenRouter's typed blocks, or an envelope. Returns whether it has text. */
static bool read_detail(llmw_decoder *decoder, llmw_message *message, llmw_json *detail) {
  llmw_expect(decoder, detail, LLMW_AN_OBJECT);
  llmw_quoted text = llmw_take_text(decoder, detail, "text|summary");
  llmw_json *signature = llmw_take(decoder, detail, "data|signature", LLMW_A_STRING);
  if (llmw_take_envelope(decoder, signature) || (!text.len && !llmw_json_text(signature).len))
    return false;
  llmw_content *part = add_thinking(decoder, message, "reasoning_details", text);
  part->signature = llmw_quoted_of(&decoder->arena, signature);
  part->is_redacted = llmw_json_get(detail, "data");
  part->provider_fields = llmw_rest_of(decoder, detail).json;
  return text.len;
}

/* Servers mirror one text under several keys, and clients send back all that they got. */
static void read_reasoning(llmw_decoder *decoder, llmw_message *message, llmw_json *item) {
  static const char *const keys[] = {"reasoning_content", "reasoning", "reasoning_text"};
  bool has_text = false;
  LLMW_EACH_ITEM (detail, llmw_take(decoder, item, "reasoning_details", LLMW_A_LIST))
    has_text |= read_detail(decoder, message, detail);
  for (size_t i = 0; i < LLMW_COUNT(keys); i++) {
    if (!llmw_json_is(llmw_json_member(item, llmw_text_of(keys[i])), LLMW_JSON_STRING)) continue;
    llmw_quoted text = llmw_take_text(decoder, item, keys[i]);
    /* DeepSeek refuses calls that come back without their key, even with no text. */
    if (has_text || (!text.len && (i || !llmw_json_get(item, "tool_calls")))) continue;
    add_thinking(decoder, message, i ? keys[i] : NULL, text);
    has_text = text.len;
  }
}

/* Mistral's. */
static llmw_content *add_listed_thinking(llmw_decoder *decoder, llmw_message *message,
                                         llmw_json *block) {
  llmw_json *thinking = llmw_take_whole(decoder, block, "thinking", LLMW_A_STRING | LLMW_A_LIST);
  llmw_buffer text = {0};
  llmw_add_quoted(&text, llmw_quoted_of(&decoder->arena, thinking));
  LLMW_EACH_ITEM (piece, thinking) llmw_add_quoted(&text, llmw_take_text(decoder, piece, "text"));
  llmw_content *part =
      add_thinking(decoder, message, "content", llmw_keep_quoted(&decoder->arena, &text));
  part->signature = llmw_take_text(decoder, block, "signature");
  return part;
}

static llmw_content *add_prose(llmw_decoder *decoder, llmw_message *message, llmw_content_kind kind,
                               llmw_json *text) {
  llmw_content *part = llmw_add_text_part(decoder, message, text);
  part->kind = kind;
  return part;
}

static void read_answer_block(llmw_decoder *decoder, llmw_message *message, llmw_json *block) {
  llmw_json *type = take_type(decoder, block);
  llmw_content *part = NULL;
  if (llmw_json_is_word(type, "text")) {
    part = llmw_add_text_part(decoder, message, require_string(decoder, block, "text"));
  } else if (llmw_json_is_word(type, "refusal")) {
    part = add_prose(decoder, message, LLMW_CONTENT_REFUSAL,
                     require_string(decoder, block, "refusal"));
  } else if (llmw_json_is_word(type, "thinking")) {
    part = add_listed_thinking(decoder, message, block);
  } else if (llmw_json_is_word(type, "image_url")) {
    part = add_link(decoder, message, block, "image_url", "image/png");
  } else {
    llmw_add_part(decoder, message, LLMW_CONTENT_BLOCK)->block =
        (llmw_block_content){llmw_json_text(type), llmw_all_of(decoder, block).json};
    return;
  }
  end_part(decoder, part, block);
}

/* Gemini's, as its own Chat endpoint gives it. */
static void read_signature(llmw_decoder *decoder, llmw_content *part, llmw_json *holder) {
  llmw_json *extra = llmw_take(decoder, holder, "extra_content", LLMW_AN_OBJECT);
  llmw_json *vendor = llmw_take(decoder, extra, "google|vertex", LLMW_AN_OBJECT);
  part->signature = llmw_take_text(decoder, vendor, "thought_signature");
  if (vendor && llmw_json_is_word(llmw_json_key(vendor), "vertex"))
    part->provider_fields = LLMW_LITERAL("{\"extra_content\":{\"vertex\":{}}}");
}

static llmw_content *add_call(llmw_decoder *decoder, llmw_message *message, llmw_json *function) {
  llmw_content *part = llmw_add_part(decoder, message, LLMW_CONTENT_CALL);
  llmw_json *arguments =
      llmw_take_whole(decoder, function, "arguments|input", LLMW_A_STRING | LLMW_AN_OBJECT);
  part->call.name = llmw_json_text(require_string(decoder, function, "name"));
  part->call.arguments = llmw_json_is(arguments, LLMW_JSON_OBJECT)
                             ? llmw_valid_json(&decoder->arena, arguments)
                             : llmw_json_text(arguments);
  llmw_take_whole(decoder, function, "parsed_arguments", LLMW_ANY_VALUE); /* The SDK's addition. */
  return part;
}

static void read_call(llmw_decoder *decoder, llmw_message *message, llmw_json *call) {
  bool is_custom = llmw_json_matches(llmw_expect(decoder, call, LLMW_AN_OBJECT), "type", "custom");
  llmw_content *part =
      add_call(decoder, message,
               llmw_require(decoder, call, is_custom ? "custom" : "function", LLMW_AN_OBJECT));
  part->call.is_custom = is_custom;
  part->call.id = llmw_take_string(decoder, call, "id");
  llmw_take_string(decoder, call, "type");
  llmw_take(decoder, call, "index", LLMW_A_NUMBER);
  read_signature(decoder, part, call);
  end_part(decoder, part, call);
}

static void read_answer(llmw_decoder *decoder, llmw_json *item, llmw_json *content) {
  llmw_message *message = llmw_add_message(decoder, LLMW_ROLE_ASSISTANT);
  llmw_json *refusal = llmw_take(decoder, item, "refusal", LLMW_A_STRING);
  llmw_json *transcript = llmw_json_get(item, "audio.transcript");
  llmw_json *function = llmw_take(decoder, item, "function_call", LLMW_AN_OBJECT);
  read_reasoning(decoder, message, item);
  if (llmw_json_is(content, LLMW_JSON_STRING) && llmw_json_get(item, "content"))
    read_signature(decoder, llmw_add_text_part(decoder, message, content), item);
  LLMW_EACH_ITEM (block, content) read_answer_block(decoder, message, block);
  if (llmw_json_text(refusal).len) add_prose(decoder, message, LLMW_CONTENT_REFUSAL, refusal);
  if (transcript) add_prose(decoder, message, LLMW_CONTENT_TRANSCRIPT, transcript);
  LLMW_EACH_ITEM (image, llmw_take(decoder, item, "images", LLMW_A_LIST))
    read_answer_block(decoder, message, image);
  LLMW_EACH_ITEM (call, llmw_take(decoder, item, "tool_calls", LLMW_A_LIST))
    read_call(decoder, message, call);
  if (function) add_call(decoder, message, function);
  llmw_take_whole(decoder, item, "parsed", LLMW_ANY_VALUE); /* The SDK's addition. */
  message->ends_cache = has_cache_mark(item);
  message->native = llmw_rest_of(decoder, item);
  /* Speech that only its provider has, by its id. */
  if (!message->parts && !decoder->envelope && llmw_json_get(item, "audio")) {
    message->native = llmw_all_of(decoder, item);
    message->is_native = true;
  }
}

void llmw_read_chat_message(llmw_decoder *decoder, llmw_json *item) {
  llmw_json *role = require_string(decoder, llmw_expect(decoder, item, LLMW_AN_OBJECT), "role");
  bool needs_content = llmw_json_is_word(role, "user|system|developer");
  llmw_json *content = (needs_content ? llmw_require : llmw_take)(decoder, item, "content",
                                                                  LLMW_A_STRING | LLMW_A_LIST);
  if (llmw_json_is_word(role, "user")) {
    read_user(decoder, item, content);
  } else if (needs_content) {
    read_system(decoder, item, content);
  } else if (llmw_json_is_word(role, "assistant")) {
    read_answer(decoder, item, content);
  } else if (llmw_json_is_word(role, "tool|function")) {
    read_result(decoder, item, content);
  } else {
    llmw_refuse(decoder, role, "@ must be system, developer, user, assistant or tool; got %.");
  }
}
