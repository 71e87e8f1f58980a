/* Calls from markup. Parameters in tags are written out as JSON while they arrive. */
#include "markup/scanner.h"
#include "json/write.h"

enum {
  ONE_MEMBER = 3 /* The size of an object with a key and a scalar. */
};

bool llmw_begin_tagged_call(llmw_scanner *self, llmw_string name) {
  llmw_json *tools = self->candidate->response->settings->tools;
  llmw_json *tool = llmw_json_first(tools, LLMW_JSON_ARRAY);
  while (tool && !llmw_text_equal(name, llmw_json_text_at(tool, "name")))
    tool = llmw_json_next(tool);
  if (!name.len || (tools && !tool)) return false;
  self->properties = llmw_json_get(tool, "parameters.properties");
  self->extent = (llmw_extent){0};
  self->is_in_object = false;
  llmw_split_text(self);
  llmw_json named = llmw_json_string(name);
  self->call =
      llmw_begin_call(self->candidate, &(llmw_call_fragment){.name = &named, .is_tagged = true});
  return true;
}

void llmw_end_tagged_call(llmw_scanner *self, bool is_valid) {
  /* The server's own call, which this one may repeat, has to be known first. */
  if (self->call) llmw_finalize_whole_calls(self->candidate);
  llmw_finalize_call(self->call, is_valid);
  self->call = NULL;
}

bool llmw_read_call_object(llmw_scanner *self, llmw_string object) {
  llmw_document document = {0};
  llmw_json *call = llmw_parse_content(self->candidate->response, &document, object);
  bool is_call = llmw_begin_tagged_call(self, llmw_json_text_at(call, "name"));
  llmw_json *arguments = llmw_json_get(call, "arguments|parameters|args|input");
  llmw_add_text(self->call, llmw_json_is(arguments, LLMW_JSON_STRING)
                                ? llmw_json_text(arguments)
                                : llmw_json_source(arguments));
  /* Arguments that lie elsewhere in the object must not pass for none. */
  llmw_end_tagged_call(
      self, is_call && (arguments || llmw_json_has(call, "arguments") || call->size == ONE_MEMBER));
  llmw_document_free(&document);
  return is_call;
}

static void add_literal(llmw_scanner *self, const char *json) {
  llmw_add_text(self->call, llmw_text_of(json));
}

/* Without its quotes. */
static void add_escaped(llmw_scanner *self, llmw_string text) {
  llmw_buffer string = {0};
  llmw_write_string(&string, NULL, text);
  if (llmw_check_buffer(self->candidate->response, &string))
    llmw_add_text(self->call, (llmw_string){string.data + 1, string.len - 2});
  llmw_buffer_free(&string);
}

static bool may_be_string(llmw_json *schema) {
  bool may_be = llmw_text_contains(llmw_json_source(llmw_json_get(schema, "type")), "string");
  may_be |= llmw_json_text(llmw_json_first(llmw_json_get(schema, "enum"), LLMW_JSON_ARRAY)).len > 0;
  LLMW_EACH_ITEM (branch, llmw_json_get(schema, "anyOf|oneOf")) may_be |= may_be_string(branch);
  return may_be || !schema;
}

void llmw_begin_value(llmw_scanner *self, llmw_string key, llmw_action action) {
  self->is_json_value =
      action == LLMW_BEGIN_JSON_VALUE ||
      (action == LLMW_BEGIN_VALUE && !may_be_string(llmw_json_member(self->properties, key)));
  self->value.len = 0;
  add_literal(self, llmw_has_text(self->call) ? ",\"" : "{\"");
  add_escaped(self, key);
  add_literal(self, self->is_json_value ? "\":" : "\":\"");
}

void llmw_add_value(llmw_scanner *self, llmw_string text) {
  llmw_response *response = self->candidate->response;
  if (!self->is_json_value) {
    add_escaped(self, text);
  } else if (llmw_count_appended(response, text.len)) {
    llmw_push(response, &self->value, text.data, text.len);
  }
}

/* A value that is not of its type stays the string that it is, for a validator to refuse. */
void llmw_end_value(llmw_scanner *self) {
  llmw_string value = llmw_buffer_text(&self->value);
  if (self->is_json_value) {
    /* Qwen's template writes Python's. */
    if (llmw_text_is(value, "True|False")) self->value.data[0] |= 'a' - 'A';
    llmw_document document = {0};
    llmw_string json =
        llmw_json_source(llmw_parse_content(self->candidate->response, &document, value));
    llmw_document_free(&document);
    llmw_add_text(self->call, json);
    if (json.len) return;
    add_literal(self, "\"");
    add_escaped(self, value);
  }
  add_literal(self, "\"");
}

void llmw_end_parameters(llmw_scanner *self) {
  add_literal(self, llmw_has_text(self->call) ? "}" : "{}");
  llmw_end_tagged_call(self, true);
}
