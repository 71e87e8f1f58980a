/* The tools that the model may call, the choice among them, and their names. */
#include <string.h>

#include "base/tool_alias.h"
#include "request/history.h"
#include "schema/rewrite.h"

#define NO_PARAMETERS "{\"type\":\"object\",\"properties\":{}}"
#define FREE_TEXT_SCHEMA                                                                           \
  "{\"type\":\"object\",\"properties\":{\"input\":{\"type\":\"string\"}},"                         \
  "\"required\":[\"input\"]}"

enum {
  LONGEST_SHARED_DESCRIPTION = 512
};

static uint64_t key_of(llmw_string space, llmw_string name) {
  return llmw_text_hash(llmw_text_hash(1, space), name) | 1;
}

const llmw_sent_tool *llmw_find_tool(const llmw_encoder *encoder, llmw_string space,
                                     llmw_string name) {
  return llmw_map_get(&encoder->tools, key_of(space, name)).pointer;
}

static bool is_legal_character(const char *marks, char c) {
  return llmw_is_letter(c) || llmw_is_digit(c) || (c && strchr(marks, c));
}

static bool is_legal_name(const llmw_encoder *encoder, llmw_string name) {
  const char *marks = encoder->dialect->name_marks;
  for (size_t i = 0; marks && i < name.len; i++) {
    if (i == LLMW_LONGEST_TOOL_NAME || !is_legal_character(marks, name.data[i])) return false;
  }
  return true;
}

static llmw_string alias_of(llmw_encoder *encoder, llmw_string space, llmw_string name) {
  llmw_buffer alias = {0};
  llmw_add_tool_alias(&alias, space, name);
  return llmw_keep(encoder, &alias);
}

/* A name like `name` that the API takes, and that does not pass for another tool's. */
static llmw_string similar_name(llmw_encoder *encoder, llmw_string name) {
  llmw_buffer legal = {0};
  for (size_t i = 0; i < name.len && i < LLMW_LONGEST_TOOL_NAME; i++) {
    char c = name.data[i];
    llmw_buffer_add_char(&legal,
                         (char)(is_legal_character(encoder->dialect->name_marks, c) ? c : '_'));
  }
  llmw_string similar = llmw_keep(encoder, &legal);
  return llmw_find_tool(encoder, LLMW_NO_TEXT, similar) ? alias_of(encoder, LLMW_NO_TEXT, name)
                                                        : similar;
}

void llmw_name_sent_call(llmw_encoder *encoder, llmw_sent_call *call) {
  const llmw_sent_tool *tool = llmw_find_tool(encoder, call->space, call->name);
  if (tool) {
    call->name = tool->name;
    call->space = tool->space;
  } else if (call->space.len && !llmw_can(encoder, LLMW_CAN_NAMESPACES) && !call->keeps_space) {
    call->name = alias_of(encoder, call->space, call->name);
    call->space = LLMW_NO_TEXT;
  } else if (!is_legal_name(encoder, call->name)) {
    llmw_warn_about(encoder, "A call of % was sent with a name that @ takes.", call->name);
    call->name = similar_name(encoder, call->name);
  }
}

static void name_tool(llmw_encoder *encoder, llmw_sent_tool *sent) {
  const llmw_tool *tool = sent->declared;
  bool is_legal = is_legal_name(encoder, tool->name);
  bool keeps_space = llmw_can(encoder, LLMW_CAN_NAMESPACES) && is_legal;
  sent->name = tool->name;
  if (keeps_space) sent->space = tool->space;
  if ((tool->space.len && !keeps_space) || (!is_legal && encoder->to.may_rename)) {
    sent->name = alias_of(encoder, tool->space, tool->name);
  } else if (!is_legal) {
    /* Renaming it would rename the calls that the program has to run. */
    llmw_warn_about(encoder, "A tool is called %, which @ may refuse.", tool->name);
  }
}

static void add_paragraph(llmw_buffer *out, llmw_quoted text) {
  if (out->len && text.len) llmw_buffer_add_literal(out, "\\n\\n");
  llmw_add_quoted(out, text);
}

/* The description also says what the API has no place for. */
static llmw_quoted description_of(llmw_encoder *encoder, const llmw_sent_tool *sent,
                                  bool is_wrapped) {
  const llmw_tool *tool = sent->declared;
  bool lacks_space = tool->space_description.len && !sent->space.len;
  if (!lacks_space && !is_wrapped) return tool->description;
  llmw_buffer text = {0};
  /* Each tool repeats it, so a long one would multiply the request. */
  if (lacks_space && tool->space_description.len <= LONGEST_SHARED_DESCRIPTION)
    add_paragraph(&text, tool->space_description);
  else if (lacks_space)
    llmw_warn_about(encoder, "The long description of the namespace % was left out.", tool->space);
  add_paragraph(&text, tool->description);
  if (is_wrapped) add_paragraph(&text, LLMW_QUOTED("Put all of the tool's text into `input`."));
  if (is_wrapped && tool->grammar.len) {
    llmw_buffer_add_literal(&text, " It follows this grammar:\\n");
    llmw_add_quoted(&text, tool->grammar);
  }
  return llmw_keep_quoted(&encoder->arena, &text);
}

static void set_schema(llmw_encoder *encoder, llmw_sent_tool *sent) {
  const llmw_tool *tool = sent->declared;
  llmw_json *schema = tool->schema;
  if (encoder->is_passed_on && !tool->is_custom) {
    sent->strict = tool->strict;
    sent->schema = schema ? llmw_valid_json(&encoder->arena, schema) : LLMW_LITERAL(NO_PARAMETERS);
    return;
  }
  if (!llmw_json_has_children(schema))
    schema = llmw_parse_scratch(encoder,
                                llmw_text_of(tool->is_custom ? FREE_TEXT_SCHEMA : NO_PARAMETERS));
  bool is_strict = tool->strict == LLMW_ON && llmw_can(encoder, LLMW_CAN_STRICT_TOOL);
  if (is_strict && !llmw_schema_can_close(encoder, schema, LLMW_SCHEMA_STRICT_TOOL)) {
    is_strict = false;
    llmw_warn_about(encoder, "\"strict\" was left out of %: @ cannot hold a call to such a schema.",
                    tool->name);
  }
  if (is_strict) sent->strict = LLMW_ON;
  sent->schema =
      llmw_rewrite_schema(encoder, schema, is_strict ? LLMW_SCHEMA_STRICT_TOOL : LLMW_SCHEMA_TOOL);
}

static void prepare_tool(llmw_encoder *encoder, llmw_sent_tool *sent) {
  const llmw_tool *tool = sent->declared;
  bool is_wrapped = tool->is_custom && !llmw_can(encoder, LLMW_CAN_CUSTOM_TOOLS);
  name_tool(encoder, sent);
  sent->description = description_of(encoder, sent, is_wrapped);
  if (!tool->is_custom || is_wrapped) set_schema(encoder, sent);
  sent->native = llmw_native_members(encoder, tool->native);
  llmw_map_value *known = llmw_map_at(&encoder->tools, key_of(tool->space, tool->name));
  encoder->is_out_of_memory |= !known;
  if (known) known->pointer = sent;
}

static void set_strictness(llmw_encoder *encoder) {
  size_t strict_count = 0;
  for (size_t i = 0; i < encoder->sent.tool_count; i++)
    strict_count += encoder->sent.tools[i].declared->strict == LLMW_ON;
  if (!strict_count || llmw_can(encoder, LLMW_CAN_STRICT_TOOL)) return;
  if (!llmw_can(encoder, LLMW_CAN_STRICT_TOOLS)) {
    llmw_warn_unsupported(encoder, "strict");
  } else if (strict_count == encoder->sent.tool_count) {
    encoder->sent.has_strict_tools = true;
  } else {
    llmw_warn(encoder, "\"strict\" was left out: @ has it only for all tools.");
  }
}

static void set_choice(llmw_encoder *encoder) {
  llmw_sent_parameters *sent = &encoder->sent;
  llmw_string name = encoder->chat->choice_name;
  sent->choice = encoder->chat->choice;
  if (sent->thinking == LLMW_THINKING_BUDGET &&
      llmw_has_rule(encoder, LLMW_RULE_NO_FORCE_WITH_BUDGET))
    encoder->capabilities &= ~(uint32_t)LLMW_CAN_FORCE;
  if (sent->choice == LLMW_CHOICE_NONE && !llmw_can(encoder, LLMW_CAN_CHOOSE_NONE)) {
    llmw_warn(encoder, "The tools were left out: @ has no toolChoice \"NONE\".");
    sent->tool_count = 0;
  }
  for (size_t i = 0; sent->choice == LLMW_CHOICE_NAMED && !sent->chosen; i++) {
    if (i == sent->tool_count) {
      llmw_reject(encoder, "toolChoice.name is %, which is not among the tools.", name);
      sent->choice = LLMW_CHOICE_UNSET;
    } else if (llmw_text_equal(sent->tools[i].declared->name, name)) {
      sent->chosen = &sent->tools[i];
    }
  }
  if (sent->chosen && !llmw_can(encoder, LLMW_CAN_CHOOSE_NAME)) {
    llmw_warn_about(encoder, "Only the tool % was sent: @ has no toolChoice by name.", name);
    sent->tools += sent->chosen - sent->tools;
    sent->tool_count = 1;
    sent->choice = LLMW_CHOICE_REQUIRED;
    sent->chosen = NULL;
  }
  if (sent->choice == LLMW_CHOICE_REQUIRED && !llmw_can(encoder, LLMW_CAN_CHOOSE_REQUIRED)) {
    llmw_warn(encoder, "The model may call no tool: @ has no toolChoice \"REQUIRED\".");
    sent->choice = LLMW_CHOICE_UNSET;
  }
}

static void set_parallel_calls(llmw_encoder *encoder) {
  if (llmw_can(encoder, LLMW_CAN_SERIAL_CALLS)) {
    encoder->sent.parallel_calls = encoder->chat->parallel_calls;
  } else if (encoder->chat->parallel_calls == LLMW_OFF) {
    llmw_warn_unsupported(encoder, "parallelToolCalls");
  }
}

static bool is_allowed(llmw_encoder *encoder, const llmw_tool *tool) {
  return llmw_was_seen(encoder, LLMW_SEEN_ALLOWED_TOOL, tool->name) ||
         (tool->space.len && llmw_was_seen(encoder, LLMW_SEEN_ALLOWED_TOOL, tool->space));
}

void llmw_set_tools(llmw_encoder *encoder) {
  llmw_sent_parameters *sent = &encoder->sent;
  size_t count = 0;
  LLMW_EACH (llmw_tool, tool, encoder->chat->tools) count++;
  /* Its own server's tools may be all that a client has. */
  if (encoder->is_passed_on) sent->parallel_calls = encoder->chat->parallel_calls;
  sent->tools = count ? llmw_arena_take(&encoder->arena, count * sizeof *sent->tools) : NULL;
  if (!sent->tools) return;
  bool is_restricted = llmw_note_allowed_tools(encoder);
  LLMW_EACH (llmw_tool, tool, encoder->chat->tools) {
    if (is_restricted && !is_allowed(encoder, tool)) continue;
    sent->tools[sent->tool_count].declared = tool;
    prepare_tool(encoder, &sent->tools[sent->tool_count++]);
  }
  set_choice(encoder);
  if (!sent->tool_count) {
    sent->choice = LLMW_CHOICE_UNSET;
    return;
  }
  set_strictness(encoder);
  set_parallel_calls(encoder);
}

static void write_name_of(llmw_buffer *out, llmw_json *tool) {
  llmw_string name = llmw_json_text_at(tool, "name|function.name");
  if (!name.len) return;
  llmw_write_open(out, NULL, '{');
  llmw_write_string(out, "name", name);
  llmw_write_close(out, '}');
}

/* Tools that are sent as the API spells them, such as Claude's bash, may be called too. */
static void write_native_names(llmw_buffer *out, llmw_json *body) {
  LLMW_EACH_ITEM (tool, llmw_json_get(body, "tools|toolConfig.tools")) {
    write_name_of(out, tool);
    write_name_of(out, llmw_json_get(tool, "toolSpec"));
    LLMW_EACH_ITEM (function, llmw_json_get(tool, "functionDeclarations"))
      write_name_of(out, function);
  }
}

void llmw_write_reader_tools(llmw_encoder *encoder, llmw_buffer *out) {
  llmw_write_open(out, NULL, '[');
  write_native_names(out, encoder->to.extra_body);
  if (llmw_sends_native(encoder, encoder->chat->native))
    write_native_names(out, llmw_parse_scratch(encoder, encoder->chat->native.json));
  LLMW_EACH (llmw_tool, tool, encoder->chat->tools) {
    if (!llmw_find_tool(encoder, tool->space, tool->name)) continue; /* It is not allowed. */
    llmw_write_open(out, NULL, '{');
    llmw_write_string(out, "name", tool->name);
    llmw_write_text(out, "namespace", tool->space);
    if (tool->is_custom) llmw_write_word(out, "kind", "custom");
    /* Only a strict schema can have been given nulls. */
    bool has_nulls = tool->strict == LLMW_ON && !encoder->is_passed_on;
    llmw_write_flag(out, "strict", has_nulls);
    if (has_nulls || encoder->to.reads_markup) llmw_write_value(out, "parameters", tool->schema);
    llmw_write_close(out, '}');
  }
  llmw_write_close(out, ']');
}
