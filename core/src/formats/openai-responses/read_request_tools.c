/* The tools of a Responses request. Those that only the provider can run are left as they are. */
#include "formats/openai-responses/read_request.h"
#include "json/write.h"

/* Codex asks OpenAI to encrypt what its agents tell one another. */
static void note_encrypted_arguments(llmw_decoder *decoder, llmw_json *schema) {
  LLMW_EACH_MEMBER (property, llmw_json_get(schema, "properties")) {
    if (llmw_json_flag(property, "encrypted") &&
        !llmw_text_contains(llmw_buffer_text(&decoder->context), "encryption"))
      llmw_write_flag(&decoder->context, "wantsEncryption", true);
  }
}

static llmw_tool *read_tool(llmw_decoder *decoder, llmw_json *item, llmw_json *name_holder,
                            llmw_string space) {
  llmw_tool *tool = llmw_add_tool(decoder, name_holder, space);
  tool->is_custom = llmw_take_word(decoder, item, "type", "custom");
  tool->description = llmw_take_text(decoder, item, "description");
  if (tool->is_custom) {
    llmw_json *format = llmw_take(decoder, item, "format", LLMW_AN_OBJECT);
    if (llmw_take_word(decoder, format, "type", "grammar")) {
      tool->grammar_syntax = llmw_json_text(llmw_require(decoder, format, "syntax", LLMW_A_STRING));
      tool->grammar = llmw_take_text(decoder, format, "definition");
    }
    llmw_take_word(decoder, format, "type", "text");
  } else {
    llmw_take_word(decoder, item, "type", "function");
    tool->schema = llmw_take_whole(decoder, item, "parameters", LLMW_AN_OBJECT);
    tool->strict = llmw_take_switch(decoder, item, "strict");
    note_encrypted_arguments(decoder, tool->schema);
  }
  tool->native = llmw_rest_of(decoder, item);
  return tool;
}

typedef struct tool_group {
  llmw_string space;
  llmw_quoted description;
  bool is_late; /* An item of the input declares it, and goes to its own API in the tools' place. */
} tool_group;

static void read_grouped_tool(llmw_decoder *decoder, llmw_json *item, tool_group group) {
  if (!llmw_json_matches(llmw_expect(decoder, item, LLMW_AN_OBJECT), "type", "function|custom")) {
    llmw_note(decoder, item, "@ is a tool that only its own provider can run.");
    return;
  }
  if (!llmw_count_copy(decoder, group.space.len + group.description.len) ||
      (group.is_late && llmw_has_tool(decoder, group.space, llmw_json_text_at(item, "name"))))
    return;
  llmw_tool *tool = read_tool(decoder, item, item, group.space);
  tool->space_description = group.description;
  if (group.is_late)
    tool->native = (llmw_native){decoder->dialect, LLMW_LITERAL("{\"givenIn\":\"input\"}")};
}

static void read_listed_tool(llmw_decoder *decoder, llmw_json *item, bool is_late) {
  tool_group group = {.is_late = is_late};
  if (!llmw_take_word(decoder, item, "type", "namespace")) {
    read_grouped_tool(decoder, item, group);
    return;
  }
  group.space = llmw_json_text(llmw_require(decoder, item, "name", LLMW_A_STRING));
  group.description = llmw_take_text(decoder, item, "description");
  LLMW_EACH_ITEM (tool, llmw_require(decoder, item, "tools", LLMW_A_LIST))
    read_grouped_tool(decoder, tool, group);
  if (!is_late && llmw_rest_of(decoder, item).json.len)
    llmw_note(decoder, item, "The other members of @ were left out.");
}

void llmw_read_responses_late_tools(llmw_decoder *decoder, llmw_json *item) {
  LLMW_EACH_ITEM (tool, llmw_take(decoder, item, "tools", LLMW_A_LIST))
    read_listed_tool(decoder, tool, true);
}

/* To other APIs it is a function, whose calls the response's writer changes back. */
static void read_tool_search(llmw_decoder *decoder, llmw_json *item) {
  if (decoder->error.len) return;
  llmw_json *name = llmw_parse_text(decoder, LLMW_LITERAL("{\"name\":\"tool_search\"}"));
  read_tool(decoder, item, name, LLMW_NO_TEXT);
  llmw_write_flag(&decoder->context, "searchesTools", true);
}

void llmw_read_responses_tools(llmw_decoder *decoder, llmw_json *body) {
  LLMW_EACH_ITEM (item, llmw_take(decoder, body, "tools", LLMW_A_LIST)) {
    llmw_json *type =
        llmw_require(decoder, llmw_expect(decoder, item, LLMW_AN_OBJECT), "type", LLMW_A_STRING);
    llmw_leave(decoder, type);
    if (llmw_json_is_word(type, "function|custom|namespace")) {
      read_listed_tool(decoder, item, false);
    } else if (llmw_json_is_word(type, "tool_search") &&
               llmw_json_matches(item, "execution", "client")) {
      read_tool_search(decoder, item);
    } else {
      llmw_leave(decoder, item);
    }
  }
}

void llmw_read_responses_choice(llmw_decoder *decoder, llmw_json *body) {
  llmw_json *choice = llmw_take(decoder, body, "tool_choice", LLMW_A_STRING | LLMW_AN_OBJECT);
  if (decoder->chat.tools && llmw_take_word(decoder, choice, "type", "function|custom")) {
    llmw_choose_tools(decoder, LLMW_CHOICE_NAMED,
                      llmw_require(decoder, choice, "name", LLMW_A_STRING));
    return;
  }
  /* A choice among the provider's own tools means nothing elsewhere. */
  if (!decoder->chat.tools || llmw_json_is(choice, LLMW_JSON_OBJECT)) llmw_leave(decoder, choice);
  llmw_json *mode = llmw_json_is(choice, LLMW_JSON_OBJECT) ? llmw_json_get(choice, "mode") : choice;
  if (!mode || !decoder->chat.tools) return;
  if (llmw_json_is_word(mode, "auto")) {
    llmw_choose_tools(decoder, LLMW_CHOICE_AUTO, mode);
  } else if (llmw_json_is_word(mode, "none")) {
    llmw_choose_tools(decoder, LLMW_CHOICE_NONE, mode);
  } else if (llmw_json_is_word(mode, "required")) {
    llmw_choose_tools(decoder, LLMW_CHOICE_REQUIRED, mode);
  } else {
    llmw_refuse(decoder, mode, "@ must be auto, none or required; got %.");
  }
}
