/* The items of a Responses request that the client wrote: messages and results. */
#include "formats/openai-responses/read_request.h"
#include "json/write.h"

#define TEXT_TYPES "input_text|output_text|text"

static llmw_content *add_document(llmw_decoder *decoder, llmw_message *message, llmw_json *entry) {
  llmw_json *link = llmw_require(decoder, entry, "file_data|file_url|file_id", LLMW_A_STRING);
  bool is_inline = link && link == llmw_json_get(entry, "file_data");
  llmw_content *part =
      llmw_add_linked_file(decoder, message, link, llmw_json_text_at(entry, "filename"),
                           LLMW_LITERAL("application/pdf"));
  if (is_inline) llmw_take_string(decoder, entry, "filename");
  if (is_inline && !llmw_text_contains(part->file.uri, ":") && part->file.uri.len) {
    part->file.data = llmw_quoted_of(&decoder->arena, link); /* Bare base64. */
    part->file.uri = LLMW_NO_TEXT;
  }
  return part;
}

static void read_part(llmw_decoder *decoder, llmw_message *message, llmw_json *entry) {
  llmw_json *type =
      llmw_require(decoder, llmw_expect(decoder, entry, LLMW_AN_OBJECT), "type", LLMW_A_STRING);
  llmw_content *part = NULL;
  if (llmw_json_is_word(type, TEXT_TYPES)) {
    part =
        llmw_add_text_part(decoder, message, llmw_require(decoder, entry, "text", LLMW_A_STRING));
  } else if (llmw_json_is_word(type, "input_image|computer_screenshot")) {
    llmw_json *link = llmw_require(decoder, entry, "image_url|file_id", LLMW_A_STRING);
    part = llmw_add_linked_file(decoder, message, link, LLMW_NO_TEXT, LLMW_LITERAL("image/jpeg"));
    llmw_take_word(decoder, entry, "detail", "auto");
  } else if (llmw_json_is_word(type, "input_file")) {
    part = add_document(decoder, message, entry);
  } else {
    llmw_add_part(decoder, message, LLMW_CONTENT_NATIVE)->native = llmw_all_of(decoder, entry);
  }
  if (part) part->native = llmw_rest_of(decoder, entry);
}

llmw_native llmw_with_content(llmw_decoder *decoder, llmw_native item, llmw_native entry) {
  if (!entry.json.len) return item;
  llmw_buffer json = {0};
  llmw_write_open(&json, NULL, '{');
  llmw_write_source(&json, "content", entry.json);
  llmw_write_close(&json, '}');
  entry.json = llmw_arena_keep(&decoder->arena, &json);
  return llmw_join_natives(decoder, item, entry);
}

/* A system message has one text, and nothing else. */
static void read_system_part(llmw_decoder *decoder, llmw_json *entry, llmw_native rest) {
  bool is_text = llmw_json_matches(entry, "type", TEXT_TYPES);
  llmw_message *message = llmw_add_message(decoder, is_text ? LLMW_ROLE_SYSTEM : LLMW_ROLE_USER);
  read_part(decoder, message, entry);
  if (!is_text || !message->parts) return;
  message->native = llmw_with_content(decoder, rest, message->parts->native);
}

void llmw_read_responses_prompt(llmw_decoder *decoder, llmw_json *item, llmw_json *content) {
  bool is_system = llmw_json_matches(item, "role", "system|developer");
  llmw_take_word(decoder, item, "role", "user|system");
  llmw_native rest = llmw_rest_of(decoder, item);
  if (is_system && llmw_json_is(content, LLMW_JSON_ARRAY)) {
    /* The item's id may be sent only once. */
    llmw_native role = {decoder->dialect, LLMW_LITERAL("{\"role\":\"developer\"}")};
    if (llmw_json_matches(item, "role", "system")) role = (llmw_native){0};
    LLMW_EACH_ITEM (entry, content) {
      read_system_part(decoder, entry, rest);
      rest = role;
    }
    return;
  }
  llmw_message *message = llmw_add_message(decoder, is_system ? LLMW_ROLE_SYSTEM : LLMW_ROLE_USER);
  if (llmw_json_is(content, LLMW_JSON_STRING)) llmw_add_text_part(decoder, message, content);
  LLMW_EACH_ITEM (entry, content) read_part(decoder, message, entry);
  message->native = rest;
}

/* ---- Results ---- */

static llmw_message *add_result(llmw_decoder *decoder, llmw_json *item, const char *id_key) {
  llmw_message *message = llmw_add_message(decoder, LLMW_ROLE_TOOL);
  message->id = llmw_json_text(llmw_require(decoder, item, id_key, LLMW_A_STRING));
  return message;
}

static void read_result(llmw_decoder *decoder, llmw_json *item) {
  llmw_message *message = add_result(decoder, item, "call_id");
  llmw_json *output = llmw_take(decoder, item, "output", LLMW_A_STRING | LLMW_A_LIST);
  message->text = llmw_quoted_of(&decoder->arena, output);
  LLMW_EACH_ITEM (entry, output) read_part(decoder, message, entry);
  const llmw_content *first = message->parts;
  if (first && first->kind == LLMW_CONTENT_TEXT && !first->native.json.len) {
    message->text = first->text;
    message->parts = first->next;
  }
  message->native = llmw_rest_of(decoder, item);
}

static void add_tool_names(llmw_buffer *text, llmw_json *tools) {
  LLMW_EACH_ITEM (tool, tools) {
    llmw_buffer_add_literal(text, "\n");
    llmw_buffer_add(text, llmw_json_text_at(tool, "name"));
    LLMW_EACH_ITEM (inner, llmw_json_get(tool, "tools")) {
      llmw_buffer_add_literal(text, "\n- ");
      llmw_buffer_add(text, llmw_json_text_at(inner, "name"));
    }
  }
}

/* Other APIs see a function's result. */
static void read_built_in_result(llmw_decoder *decoder, llmw_json *item) {
  llmw_message *message = add_result(decoder, item, "call_id|id");
  llmw_json *output = llmw_json_get(item, "output");
  llmw_buffer text = {0};
  if (llmw_json_matches(item, "type", "tool_search_output")) {
    llmw_json *tools = llmw_json_get(item, "tools");
    llmw_buffer_add_literal(&text, llmw_json_has_children(tools) ? "Now among your tools:"
                                                                 : "No tool was found.");
    add_tool_names(&text, tools);
  } else if (llmw_json_matches(output, "type", "computer_screenshot")) {
    read_part(decoder, message, output);
  } else if (llmw_json_is(output, LLMW_JSON_STRING)) {
    llmw_buffer_add(&text, llmw_json_text(output));
  } else {
    llmw_write_value(&text, NULL, output);
  }
  message->text = llmw_quote(&decoder->arena, llmw_arena_keep(&decoder->arena, &text));
  message->is_error = llmw_json_matches(item, "status", "failed");
  message->native = llmw_all_of(decoder, item);
}

static void read_approval(llmw_decoder *decoder, llmw_json *item) {
  llmw_message *message = add_result(decoder, item, "approval_request_id");
  llmw_require(decoder, item, "approve", LLMW_A_BOOLEAN);
  message->approval = llmw_take_switch(decoder, item, "approve");
  if (message->approval == LLMW_OFF) message->text = llmw_take_text(decoder, item, "reason");
  message->native = llmw_rest_of(decoder, item);
}

/* ---- Any item ---- */

/* It may stand for a call, whose result has to follow it, and must not part a call from its own. */
static void read_reference(llmw_decoder *decoder, llmw_json *item) {
  const llmw_message *last = decoder->chat.last_message;
  bool is_after_call = last && last->last_part && last->last_part->kind == LLMW_CONTENT_CALL;
  llmw_buffer json = {0};
  llmw_write_open(&json, NULL, '{');
  llmw_write_word(&json, "type", "item_reference");
  llmw_write_members(&json, item, "type");
  llmw_write_close(&json, '}');
  llmw_add_native_message(decoder, is_after_call ? LLMW_ROLE_USER : LLMW_ROLE_ASSISTANT,
                          llmw_parse_text(decoder, llmw_arena_keep(&decoder->arena, &json)));
}

static void read_message(llmw_decoder *decoder, llmw_json *item) {
  llmw_json *role = llmw_require(decoder, item, "role", LLMW_A_STRING);
  if (!llmw_json_is_word(role, "user|system|developer"))
    llmw_refuse(decoder, role, "@ must be user, assistant, system or developer; got %.");
  llmw_leave(decoder, role);
  llmw_read_responses_prompt(decoder, item,
                             llmw_require(decoder, item, "content", LLMW_A_STRING | LLMW_A_LIST));
}

void llmw_read_responses_item(llmw_decoder *decoder, llmw_json *item) {
  if (!llmw_expect(decoder, item, LLMW_AN_OBJECT)) return;
  llmw_string type = llmw_take_string(decoder, item, "type");
  if (llmw_text_is(type, "additional_tools|tool_search_output"))
    llmw_read_responses_late_tools(decoder, item);
  if (llmw_read_responses_answer(decoder, item, type)) return;
  if (llmw_text_is(type, "item_reference") ||
      (!type.len && llmw_json_get(item, "id") && !llmw_json_get(item, "role|content"))) {
    read_reference(decoder, item);
  } else if (llmw_text_is(type, "|message")) {
    read_message(decoder, item);
  } else if (llmw_text_is(type, "agent_message")) { /* To other APIs, another agent is a user. */
    llmw_leave(decoder, llmw_json_get(item, "type"));
    llmw_read_responses_prompt(decoder, item, llmw_require(decoder, item, "content", LLMW_A_LIST));
  } else if (llmw_text_is(type, "function_call_output|custom_tool_call_output")) {
    read_result(decoder, item);
  } else if (llmw_text_contains(type, "_call_output|tool_search_output")) {
    read_built_in_result(decoder, item);
  } else if (llmw_text_is(type, "mcp_approval_response")) {
    read_approval(decoder, item);
  } else {
    bool is_system = llmw_json_matches(item, "role", "system|developer");
    llmw_add_native_message(decoder, is_system ? LLMW_ROLE_SYSTEM : LLMW_ROLE_USER, item);
  }
}
