#include "support/schemas.h"

#include "schema/optional_nulls.h"
#include "support/encoding.h"
#include "json/document.h"
#include "json/write.h"

enum {
  DEEPEST = 12,
  MOST_CHILDREN = 4
};

typedef struct generator {
  llmw_string choices;
  llmw_buffer out;
} generator;

static const char *const names[MOST_CHILDREN] = {"a", "b", "c", "d"};

/* Gives 0 once the choices are used up, so 0 must end a recursion. */
static size_t choose(generator *self, size_t count) {
  if (!self->choices.len) return 0;
  size_t choice = (unsigned char)self->choices.data[0] % count;
  self->choices = llmw_text_from(self->choices, 1);
  return choice;
}

#define PICK(self, list) ((list)[choose(self, LLMW_COUNT(list))])

static void add_schema(generator *self, const char *key, size_t depth);

static void add_children(generator *self, const char *keyword, bool is_list, size_t depth) {
  llmw_write_open(&self->out, keyword, is_list ? '[' : '{');
  for (size_t i = 0, count = 1 + choose(self, MOST_CHILDREN); i < count; i++)
    add_schema(self, is_list ? NULL : names[i], depth + 1);
  llmw_write_close(&self->out, is_list ? ']' : '}');
}

static void add_keyword(generator *self, size_t depth) {
  static const char *const types[] = {"string", "object", "array", "null", "integer"};
  static const char *const lists[] = {"anyOf", "allOf", "oneOf", "prefixItems"};
  static const char *const holders[] = {"items", "additionalProperties", "not"};
  static const char *const pointers[] = {
      "#/$defs/a", "#/$defs/b", "#/$defs/c", "#/$defs/d",      "#",         "#/anyOf/0",
      "#/allOf/1", "#/oneOf/0", "#/$defs",   "#/properties/a", "elsewhere", "#/$defs/a/anyOf/0"};
  static const char *const others[] = {"\"required\":[\"a\"]",  "\"required\":[\"b\",\"c\"]",
                                       "\"description\":\"d\"", "\"minimum\":1",
                                       "\"const\":\"x\"",       "\"additionalProperties\":false"};
  switch (choose(self, depth < DEEPEST ? 6 : 3)) {
  case 0: llmw_write_word(&self->out, "type", PICK(self, types)); break;
  case 1: llmw_write_word(&self->out, "$ref", PICK(self, pointers)); break;
  case 2: llmw_write_source(&self->out, NULL, llmw_text_of(PICK(self, others))); break;
  case 3: add_children(self, "properties", false, depth); break;
  case 4: add_children(self, PICK(self, lists), true, depth); break;
  default: add_schema(self, PICK(self, holders), depth + 1);
  }
}

static void add_schema(generator *self, const char *key, size_t depth) {
  llmw_write_open(&self->out, key, '{');
  for (size_t count = 1 + choose(self, 3); count; count--) add_keyword(self, depth);
  if (!depth) add_children(self, "$defs", false, depth);
  llmw_write_close(&self->out, '}');
}

static void check_as(const char *before, llmw_string schema, const char *after) {
  for (int is_strict = 0; is_strict < 2; is_strict++) {
    llmw_buffer request = {0};
    llmw_buffer_add_literal(&request, "{\"modelName\":\"m\",\"messages\":[");
    llmw_buffer_add_literal(&request, "{\"role\":\"user\",\"text\":\"Hi\"}],");
    llmw_buffer_add_literal(&request, before);
    llmw_buffer_add(&request, schema);
    llmw_write_bool(&request, "strict", is_strict);
    llmw_buffer_add_literal(&request, after);
    check_request(llmw_buffer_text(&request));
    llmw_buffer_free(&request);
  }
}

static void check_nulls(llmw_string schema) {
  llmw_document documents[2] = {0};
  llmw_string value =
      LLMW_LITERAL("{\"a\":null,\"b\":{\"a\":\"x\",\"b\":null},\"c\":[{\"a\":null}],\"d\":null}");
  CHECK(!llmw_document_parse(&documents[0], value, LLMW_JSON_DEEPEST));
  CHECK(!llmw_document_parse(&documents[1], schema, LLMW_JSON_DEEPEST));
  llmw_buffer out = {0};
  llmw_write_without_optional_nulls(&out, llmw_document_root(&documents[0]),
                                    llmw_document_root(&documents[1]));
  CHECK_JSON(llmw_buffer_text(&out));
  CHECK_HAS(llmw_buffer_text(&out), "\"b\":{\"a\":\"x\"");
  llmw_buffer_free(&out);
  for (size_t i = 0; i < LLMW_COUNT(documents); i++) llmw_document_free(&documents[i]);
}

void check_generated_schema(llmw_string choices) {
  generator self = {choices};
  add_schema(&self, NULL, 0);
  llmw_string schema = llmw_buffer_text(&self.out);
  check_as("\"toolSpecifications\":[{\"name\":\"f\",\"parameters\":", schema, "}]}");
  check_as("\"responseFormat\":{\"type\":\"JSON\",\"jsonSchema\":{\"name\":\"s\",\"schema\":",
           schema, "}}}");
  check_nulls(schema);
  llmw_buffer_free(&self.out);
}
