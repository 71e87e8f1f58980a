/* Parameters in tags. They have no types of their own, so the tool's schema gives them theirs. */
#include "markup/scanner.h"
#include "schema/fit.h"

enum {
  NULL_LEN = 4,
  DEEPEST_BRANCH = 3
};

static llmw_schema_context open_schema(const llmw_scanner *self) {
  return (llmw_schema_context){.resolver.root = llmw_json_get(self->tool, "parameters")};
}

static void close_schema(const llmw_scanner *self, llmw_schema_context *context) {
  if (!llmw_schema_context_free(context)) llmw_edit(self->candidate->response)->lacks_memory = true;
}

static llmw_json *property_of(llmw_schema_context *context, llmw_json *schema, llmw_string key,
                              size_t depth) {
  if (!schema || depth++ > DEEPEST_BRANCH) return NULL;
  llmw_json *found = llmw_schema_property(context, schema, key);
  if (!found)
    found = property_of(context, llmw_schema_target(&context->resolver, schema), key, depth);
  LLMW_EACH_ITEM (branch, llmw_json_get(schema, "allOf|anyOf|oneOf")) {
    if (!found) found = property_of(context, branch, key, depth);
  }
  return found;
}

static bool allows(const llmw_scanner *self, llmw_json *value) {
  llmw_schema_context context = open_schema(self);
  bool is_allowed = llmw_schema_may_fit(&context, self->schema, value);
  close_schema(self, &context);
  return is_allowed;
}

static bool allows_string(const llmw_scanner *self, llmw_string text) {
  llmw_json string = llmw_json_string(text);
  return allows(self, &string);
}

/* As a schema with no type does. */
static bool allows_list(const llmw_scanner *self) {
  return allows(self, &(llmw_json){.size = 1, .type = LLMW_JSON_ARRAY});
}

void llmw_begin_value(llmw_scanner *self, llmw_string key, llmw_action action) {
  if (!self->call) return;
  llmw_buffer_add_literal(&self->json, self->has_parameters ? ",\"" : "{\"");
  llmw_add_escaped(&self->json, key);
  llmw_buffer_add_literal(&self->json, "\":");
  self->has_parameters = true;
  self->value.len = 0;
  self->schema = NULL;
  self->longest_typed = action == LLMW_BEGIN_JSON_VALUE ? SIZE_MAX : 0;
  if (action != LLMW_BEGIN_VALUE) return;
  llmw_schema_context context = open_schema(self);
  self->schema = property_of(&context, context.resolver.root, key, 0);
  close_schema(self, &context);
  if (self->schema)
    self->longest_typed =
        allows_string(self, LLMW_NO_TEXT) && !allows_list(self) ? NULL_LEN : SIZE_MAX;
}

static bool is_passed_on(const llmw_scanner *self) { return self->value.len > self->longest_typed; }

static void begin_string(llmw_scanner *self) {
  llmw_buffer_add_char(&self->json, '"');
  llmw_add_escaped(&self->json, llmw_buffer_text(&self->value));
}

void llmw_add_value(llmw_scanner *self, llmw_string text) {
  llmw_response *response = self->candidate->response;
  if (!self->call) return;
  /* In a union, it may be an object. */
  if (!self->value.len && *text.data == '{' && self->schema &&
      !llmw_json_text_at(self->schema, "type").len)
    self->longest_typed = SIZE_MAX;
  if (is_passed_on(self)) {
    llmw_add_escaped(&self->json, text);
  } else if (self->longest_typed != SIZE_MAX || llmw_count_appended(response, text.len)) {
    llmw_push(response, &self->value, text.data, text.len);
    if (is_passed_on(self)) begin_string(self);
  }
}

/* Templates write a value as JSON, or as Python prints it. The result may point into `json`. */
static llmw_json *parse_value(llmw_scanner *self, llmw_document *document, llmw_buffer *json) {
  llmw_response *response = self->candidate->response;
  llmw_string text = llmw_text_trim(llmw_buffer_text(&self->value));
  llmw_json *value = llmw_parse_content(response, document, text);
  if (value || llmw_read_literal(&(llmw_literal){0}, text, true, json) < text.len ||
      !llmw_check_buffer(response, json))
    return value;
  return llmw_parse_content(response, document, llmw_buffer_text(json));
}

static bool is_meant(const llmw_scanner *self, llmw_json *value) {
  if (!self->schema || !allows_string(self, llmw_buffer_text(&self->value))) return true;
  return value->type != LLMW_JSON_STRING && allows(self, value) &&
         (value->type == LLMW_JSON_NULL || value->type == LLMW_JSON_OBJECT || allows_list(self));
}

/* A value that is not of its type stays the string that it is, for a validator to refuse. */
void llmw_end_value(llmw_scanner *self) {
  if (!self->call) return;
  llmw_document document = {0};
  llmw_buffer json = {0};
  llmw_json *value = is_passed_on(self) ? NULL : parse_value(self, &document, &json);
  if (value && is_meant(self, value)) {
    llmw_buffer_add(&self->json, llmw_json_source(value));
  } else {
    if (!is_passed_on(self)) begin_string(self);
    llmw_buffer_add_char(&self->json, '"');
  }
  llmw_document_free(&document);
  llmw_buffer_free(&json);
}
