/* A client's request to Anthropic Messages. https://platform.claude.com/docs/en/api/messages */
#include "request/formats.h"
#include "json/write.h"

/* Claude Code's note to Anthropic. It can change with each request, which defeats any cache. */
#define BILLING_LINE "x-anthropic-billing-header:*"

static bool take_cache_mark(llmw_decoder *decoder, llmw_json *holder) {
  llmw_json *control = llmw_take(decoder, holder, "cache_control", LLMW_AN_OBJECT);
  return llmw_take_word(decoder, control, "type", "ephemeral");
}

static void end_part(llmw_decoder *decoder, llmw_content *part, llmw_json *block) {
  part->ends_cache = take_cache_mark(decoder, block);
  part->native = llmw_rest_of(decoder, block);
}

static llmw_json *take_type(llmw_decoder *decoder, llmw_json *block) {
  return llmw_require(decoder, llmw_expect(decoder, block, LLMW_AN_OBJECT), "type", LLMW_A_STRING);
}

static llmw_json *take_string(llmw_decoder *decoder, llmw_json *holder, const char *key) {
  return llmw_require(decoder, holder, key, LLMW_A_STRING);
}

/* ---- The system's messages ---- */

static bool is_billing_block(llmw_json *block) {
  llmw_json *text = llmw_json_get(block, "text");
  return llmw_json_is_word(text, BILLING_LINE) &&
         !llmw_text_contains(llmw_text_trim(llmw_json_text(text)), "\n");
}

static llmw_message *add_system_text(llmw_decoder *decoder, llmw_json *text) {
  llmw_message *message = llmw_add_message(decoder, LLMW_ROLE_SYSTEM);
  llmw_add_text_part(decoder, message, text);
  return message;
}

static llmw_message *add_system_block(llmw_decoder *decoder, llmw_json *block) {
  take_type(decoder, block);
  llmw_message *message = add_system_text(decoder, take_string(decoder, block, "text"));
  message->ends_cache = take_cache_mark(decoder, block);
  message->native = llmw_rest_of(decoder, block);
  return message;
}

static void read_system(llmw_decoder *decoder, llmw_json *system) {
  if (llmw_json_is(system, LLMW_JSON_STRING)) add_system_text(decoder, system);
  LLMW_EACH_ITEM (block, system) {
    if (is_billing_block(block)) {
      llmw_add_native_message(decoder, LLMW_ROLE_SYSTEM, block);
    } else {
      add_system_block(decoder, block);
    }
  }
}

/* It may also change settings or tools, and need have no text. */
static void read_late_system(llmw_decoder *decoder, llmw_json *item, llmw_json *content) {
  llmw_message *first = NULL;
  bool has_other_blocks = false;
  if (llmw_text_trim(llmw_json_text(content)).len) first = add_system_text(decoder, content);
  LLMW_EACH_ITEM (block, content) {
    if (llmw_json_matches(block, "type", "text")) {
      llmw_message *message = add_system_block(decoder, block);
      if (!first) first = message;
    } else {
      has_other_blocks = true;
      llmw_leave(decoder, block);
    }
  }
  if (first && !has_other_blocks) {
    first->native = llmw_join_natives(decoder, first->native, llmw_rest_of(decoder, item));
  } else if (llmw_rest_of(decoder, item).json.len) {
    llmw_leave(decoder, llmw_json_get(item, "role"));
    llmw_add_native_message(decoder, LLMW_ROLE_SYSTEM, item);
    if (first) decoder->chat.last_message->native = llmw_rest_of(decoder, item);
  }
}

/* ---- What users and tools give ---- */

/* NULL for a source that only Anthropic knows. */
static llmw_content *add_file(llmw_decoder *decoder, llmw_message *message, llmw_json *block) {
  bool is_image = llmw_json_matches(block, "type", "image");
  llmw_json *source = llmw_require(decoder, block, "source", LLMW_AN_OBJECT);
  llmw_json *type = take_type(decoder, source);
  llmw_string name = is_image ? LLMW_NO_TEXT : llmw_take_string(decoder, block, "title");
  llmw_content *part = NULL;
  if (llmw_json_is_word(type, "base64")) {
    part = llmw_add_inline_file(decoder, message, source, "media_type");
  } else if (llmw_json_is_word(type, "text")) {
    llmw_take_word(decoder, source, "media_type", "text/plain");
    part = llmw_add_text_file(decoder, message, take_string(decoder, source, "data"));
  } else if (llmw_json_is_word(type, "url|file")) {
    part = llmw_add_linked_file(decoder, message, take_string(decoder, source, "url|file_id"),
                                LLMW_NO_TEXT, LLMW_LITERAL("image/jpeg"));
    if (!is_image) part->file.mime_type = LLMW_LITERAL("application/pdf");
  }
  if (part) part->file.name = name;
  return part;
}

static void read_input_block(llmw_decoder *decoder, llmw_message *message, llmw_json *block) {
  llmw_json *type = take_type(decoder, block);
  llmw_content *part = NULL;
  if (llmw_json_is_word(type, "text")) {
    part = llmw_add_text_part(decoder, message, take_string(decoder, block, "text"));
  } else if (llmw_json_is_word(type, "image|document")) {
    part = add_file(decoder, message, block);
  } else if (llmw_json_is_word(type, "tool_use|tool_result|thinking|redacted_thinking")) {
    llmw_refuse(decoder, type, "@ is %, a block that cannot be in this place.");
  }
  if (part) {
    end_part(decoder, part, block);
  } else {
    llmw_add_part(decoder, message, LLMW_CONTENT_NATIVE)->native = llmw_all_of(decoder, block);
  }
}

static void read_result(llmw_decoder *decoder, llmw_json *block) {
  llmw_message *message = llmw_add_message(decoder, LLMW_ROLE_TOOL);
  llmw_json *content = llmw_take(decoder, block, "content", LLMW_A_STRING | LLMW_A_LIST);
  take_type(decoder, block);
  message->id = llmw_json_text(take_string(decoder, block, "tool_use_id"));
  message->text = llmw_quoted_of(&decoder->arena, content);
  message->is_error = llmw_take_switch(decoder, block, "is_error") == LLMW_ON;
  LLMW_EACH_ITEM (item, content) read_input_block(decoder, message, item);
  const llmw_content *first = message->parts;
  if (first && first->kind == LLMW_CONTENT_TEXT && !first->ends_cache && !first->native.json.len) {
    message->text = first->text;
    message->parts = first->next;
  }
  message->ends_cache = take_cache_mark(decoder, block);
  message->native = llmw_rest_of(decoder, block);
}

static void read_user(llmw_decoder *decoder, llmw_json *item, llmw_json *content) {
  llmw_message *message = NULL;
  if (llmw_json_is(content, LLMW_JSON_STRING)) {
    message = llmw_add_message(decoder, LLMW_ROLE_USER);
    llmw_add_text_part(decoder, message, content);
  }
  LLMW_EACH_ITEM (block, content) {
    if (llmw_json_matches(block, "type", "tool_result")) {
      read_result(decoder, block);
    } else {
      message = message ? llmw_current_message(decoder, LLMW_ROLE_USER)
                        : llmw_add_message(decoder, LLMW_ROLE_USER);
      read_input_block(decoder, message, block);
    }
  }
  if (message) message->native = llmw_rest_of(decoder, item);
}

/* ---- Answers ---- */

static void read_thinking(llmw_decoder *decoder, llmw_message *message, llmw_json *block) {
  llmw_json *signature = llmw_take(decoder, block, "signature|data", LLMW_A_STRING);
  llmw_quoted text = llmw_take_text(decoder, block, "thinking");
  if (llmw_take_envelope(decoder, signature)) signature = NULL;
  if (!text.len && !llmw_json_text(signature).len) return;
  llmw_content *part = llmw_add_part(decoder, message, LLMW_CONTENT_THINKING);
  part->text = text;
  part->signature = llmw_quoted_of(&decoder->arena, signature);
  part->is_redacted = signature && llmw_json_matches(block, "type", "redacted_thinking");
  end_part(decoder, part, block);
}

static void read_call(llmw_decoder *decoder, llmw_message *message, llmw_json *block) {
  llmw_content *part = llmw_add_part(decoder, message, LLMW_CONTENT_CALL);
  llmw_json *input = llmw_take_whole(decoder, block, "input", LLMW_ANY_VALUE);
  part->call.id = llmw_json_text(take_string(decoder, block, "id"));
  part->call.name = llmw_json_text(take_string(decoder, block, "name"));
  part->call.arguments = input ? llmw_valid_json(&decoder->arena, input) : LLMW_LITERAL("{}");
  /* These came with the answer, so they go back to its provider whatever the sender allows. */
  llmw_json *caller = llmw_take_whole(decoder, block, "caller", LLMW_AN_OBJECT);
  llmw_json *toolset = llmw_take(decoder, block, "toolset_name", LLMW_A_STRING);
  if (caller || toolset) {
    llmw_buffer fields = {0};
    llmw_write_open(&fields, NULL, '{');
    llmw_write_source(&fields, "caller", llmw_valid_json(&decoder->arena, caller));
    llmw_write_text(&fields, "toolset_name", llmw_json_text(toolset));
    llmw_write_close(&fields, '}');
    part->provider_fields = llmw_arena_keep(&decoder->arena, &fields);
  }
  end_part(decoder, part, block);
}

static void read_answer_text(llmw_decoder *decoder, llmw_message *message, llmw_json *block) {
  llmw_content *part = llmw_add_text_part(decoder, message, take_string(decoder, block, "text"));
  llmw_buffer citations = {0};
  LLMW_EACH_ITEM (citation, llmw_take(decoder, block, "citations", LLMW_A_LIST)) {
    /* Anthropic refuses those that this library wrote for another provider's sources. */
    bool is_foreign =
        llmw_json_has(citation, "encrypted_index") && !llmw_json_get(citation, "encrypted_index");
    if (!is_foreign) llmw_write_source(&citations, NULL, llmw_all_of(decoder, citation).json);
  }
  part->citations = llmw_arena_keep(&decoder->arena, &citations);
  llmw_take_whole(decoder, block, "parsed_output", LLMW_ANY_VALUE); /* The SDK's own addition. */
  end_part(decoder, part, block);
}

static void read_answer(llmw_decoder *decoder, llmw_json *item, llmw_json *content) {
  llmw_message *message = llmw_add_message(decoder, LLMW_ROLE_ASSISTANT);
  if (llmw_json_is(content, LLMW_JSON_STRING)) llmw_add_text_part(decoder, message, content);
  LLMW_EACH_ITEM (block, content) {
    llmw_json *type = take_type(decoder, block);
    if (llmw_json_is_word(type, "text")) {
      read_answer_text(decoder, message, block);
    } else if (llmw_json_is_word(type, "thinking|redacted_thinking")) {
      read_thinking(decoder, message, block);
    } else if (llmw_json_is_word(type, "tool_use")) {
      read_call(decoder, message, block);
    } else {
      llmw_add_part(decoder, message, LLMW_CONTENT_BLOCK)->block =
          (llmw_block_content){llmw_json_text(type), llmw_all_of(decoder, block).json};
    }
  }
  /* A stored history may hold a whole response, of which the API would refuse the rest. */
  if (llmw_json_matches(item, "type", "message")) {
    message->model = llmw_json_text_at(item, "model");
  } else {
    message->native = llmw_rest_of(decoder, item);
  }
}

static void read_message(llmw_decoder *decoder, llmw_json *item) {
  llmw_json *role = take_string(decoder, llmw_expect(decoder, item, LLMW_AN_OBJECT), "role");
  bool is_system = llmw_json_is_word(role, "system");
  llmw_json *content =
      (is_system ? llmw_take : llmw_require)(decoder, item, "content", LLMW_A_STRING | LLMW_A_LIST);
  if (is_system) {
    read_late_system(decoder, item, content);
  } else if (llmw_json_is_word(role, "user")) {
    read_user(decoder, item, content);
  } else if (llmw_json_is_word(role, "assistant")) {
    read_answer(decoder, item, content);
  } else {
    llmw_refuse(decoder, role, "@ must be user, assistant or system; got %.");
  }
}

/* ---- Parameters ---- */

static void read_tool(llmw_decoder *decoder, llmw_json *item) {
  if (!llmw_expect(decoder, item, LLMW_AN_OBJECT)) return;
  if (llmw_json_get(item, "type") && !llmw_take_word(decoder, item, "type", "custom")) {
    llmw_leave(decoder, item);
    return;
  }
  llmw_tool *tool = llmw_add_tool(decoder, item, LLMW_NO_TEXT);
  tool->description = llmw_take_text(decoder, item, "description");
  tool->schema = llmw_take_whole(decoder, item, "input_schema", LLMW_AN_OBJECT);
  tool->strict = llmw_take_switch(decoder, item, "strict");
  tool->native = llmw_rest_of(decoder, item);
}

static void read_tool_choice(llmw_decoder *decoder, llmw_json *body) {
  llmw_json *choice = llmw_take(decoder, body, "tool_choice", LLMW_AN_OBJECT);
  llmw_json *name = llmw_json_get(choice, "name");
  /* A choice among the server's tools means nothing elsewhere. */
  if (!decoder->chat.tools ||
      (name && !llmw_has_tool(decoder, LLMW_NO_TEXT, llmw_json_text(name)))) {
    llmw_leave(decoder, choice);
    return;
  }
  if (llmw_take_word(decoder, choice, "type", "tool")) {
    llmw_choose_tools(decoder, LLMW_CHOICE_NAMED, take_string(decoder, choice, "name"));
  } else if (llmw_take_word(decoder, choice, "type", "any")) {
    llmw_choose_tools(decoder, LLMW_CHOICE_REQUIRED, choice);
  } else if (llmw_take_word(decoder, choice, "type", "auto")) {
    llmw_choose_tools(decoder, LLMW_CHOICE_AUTO, choice);
  } else if (llmw_take_word(decoder, choice, "type", "none")) {
    llmw_choose_tools(decoder, LLMW_CHOICE_NONE, choice);
  }
  if (llmw_take_switch(decoder, choice, "disable_parallel_tool_use") == LLMW_ON)
    decoder->chat.parallel_calls = LLMW_OFF;
}

/* Here an effort implies thinking, and thinking an effort. Where the client gave only one of the
 * two, that one is also left, which tells write_request.c not to add the other. */
static void read_reasoning(llmw_decoder *decoder, llmw_json *body, llmw_json *config) {
  llmw_json *thinking = llmw_take(decoder, body, "thinking", LLMW_AN_OBJECT);
  if (llmw_take_word(decoder, thinking, "type", "disabled")) {
    decoder->chat.effort = LLMW_EFFORT_NONE;
    return;
  }
  bool has_effort = llmw_take_effort(decoder, config, "effort");
  if (llmw_take_word(decoder, thinking, "type", "enabled")) {
    llmw_require(decoder, thinking, "budget_tokens", LLMW_A_NUMBER);
    llmw_take_budget(decoder, thinking, "budget_tokens");
  } else if (!llmw_json_matches(thinking, "type", "adaptive")) {
    llmw_leave(decoder, llmw_json_get(config, "effort"));
  } else if (has_effort) {
    llmw_take_word(decoder, thinking, "type", "adaptive");
  } else {
    decoder->chat.effort = LLMW_EFFORT_HIGH;
  }
}

static void read_format(llmw_decoder *decoder, llmw_json *holder, const char *key) {
  if (!llmw_json_matches(llmw_json_get(holder, key), "type", "json_schema")) return;
  llmw_json *format = llmw_take_whole(decoder, holder, key, LLMW_AN_OBJECT);
  decoder->chat.format = (llmw_response_format){
      LLMW_ANSWER_JSON, .schema = llmw_require(decoder, format, "schema", LLMW_AN_OBJECT)};
}

/* With 0 a client only fills the cache. No other API takes that, and 1 does the same. */
static void read_limit(llmw_decoder *decoder, llmw_json *body) {
  if (!llmw_text_is(llmw_json_source(llmw_json_get(body, "max_tokens")), "0")) {
    llmw_take_limit(decoder, body, "max_tokens");
    return;
  }
  llmw_note(decoder, llmw_take(decoder, body, "max_tokens", LLMW_A_NUMBER), "@ was raised to 1.");
  decoder->chat.max_output_tokens = 1;
}

void llmw_read_anthropic_request(llmw_decoder *decoder, llmw_json *body) {
  read_system(decoder, llmw_take(decoder, body, "system", LLMW_A_STRING | LLMW_A_LIST));
  LLMW_EACH_ITEM (item, llmw_take_history(decoder, body, "messages", LLMW_A_LIST))
    read_message(decoder, item);
  llmw_take_model(decoder, body, "model");
  read_limit(decoder, body);
  llmw_take_number(decoder, body, "temperature", LLMW_TEMPERATURE);
  llmw_take_number(decoder, body, "top_p", LLMW_TOP_P);
  llmw_take_number(decoder, body, "top_k", LLMW_TOP_K);
  llmw_take_stops(decoder, body, "stop_sequences", LLMW_A_LIST);
  LLMW_EACH_ITEM (tool, llmw_take(decoder, body, "tools", LLMW_A_LIST)) read_tool(decoder, tool);
  read_tool_choice(decoder, body);
  llmw_json *config = llmw_take(decoder, body, "output_config", LLMW_AN_OBJECT);
  read_reasoning(decoder, body, config);
  read_format(decoder, body, "output_format"); /* Its name while it was in beta. */
  read_format(decoder, config, "format");
  if (!llmw_json_get(body, "cache_control.ttl"))
    decoder->chat.caches_automatically = take_cache_mark(decoder, body);
  decoder->wants_stream = llmw_take_switch(decoder, body, "stream") == LLMW_ON;
}
