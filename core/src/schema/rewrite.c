/* Walks a schema, and writes each keyword in the form that the API takes. */
#include "schema/rewriter.h"
#include "json/write.h"

/* The keywords whose values hold schemas. Under any other, such as `const`, lies mere data. */
#define SCHEMA_MAPS "$defs|definitions|patternProperties|dependentSchemas"
#define SUBSCHEMAS                                                                                 \
  "items|prefixItems|anyOf|oneOf|allOf|additional*|unevaluated*|contains|not|if|then|else"

#define BASIC_KEYWORDS "type|properties|required|enum|const|$ref|$defs|definitions|title|default"
#define BOUNDS                                                                                     \
  "minimum|maximum|exclusiveM*|multipleOf|pattern|minLength|maxLength|minItems|maxItems"
#define FORMATS "date-time|time|date|duration|email|hostname|ipv4|ipv6|uuid"

void llmw_write_schema_key(llmw_rewriter *self, llmw_json *member) {
  llmw_write_value(&self->out, NULL, llmw_json_key(member));
  llmw_buffer_add_char(&self->out, ':');
}

static llmw_json *owner_of(const llmw_schema_node *node, const char *keyword) {
  const llmw_branch *branch = llmw_branch_with(node, llmw_text_of(keyword));
  return branch ? branch->schema : NULL;
}

static bool is_refused(const llmw_rewriter *self, llmw_json *keyword, llmw_json *value) {
  bool is_unbounded = self->rules & LLMW_SCHEMA_UNBOUNDED;
  if (llmw_json_is_word(keyword, "items")) return value->type != LLMW_JSON_OBJECT;
  if (llmw_json_is_word(keyword, "format"))
    return !llmw_json_is_word(value, is_unbounded ? FORMATS "|uri" : FORMATS);
  if (llmw_json_is_word(keyword, "minItems") && llmw_json_number(value) <= 1) return false;
  return !llmw_json_is_word(keyword,
                            is_unbounded ? BASIC_KEYWORDS "|allOf" : BASIC_KEYWORDS "|" BOUNDS);
}

/* Returns false if the member is to be written as in any other schema. */
static bool write_closed_member(llmw_rewriter *self, llmw_schema_node *node, llmw_json *value) {
  llmw_json *keyword = llmw_json_key(value);
  if (value == node->variants) {
    if (llmw_json_is_word(keyword, "oneOf"))
      llmw_warn_about(self->encoder, "% in a schema became \"anyOf\", which @ needs.",
                      llmw_json_text(keyword));
    llmw_write_key(&self->out, "anyOf");
    llmw_write_schema(self, value, NULL);
    return true;
  }
  if (llmw_json_is_word(keyword, "$schema|$id")) return true;
  if (llmw_json_is_word(keyword, "type")) return node->variants;
  if (llmw_json_is_word(keyword, "additionalProperties") && value->type == LLMW_JSON_FALSE)
    return true;
  if (!is_refused(self, keyword, value)) return false;
  llmw_write_member(&node->refused, value);
  llmw_warn_about(self->encoder, "% in a schema was moved to its description: @ refuses it.",
                  llmw_json_text(keyword));
  return true;
}

static bool rewrites_description(const llmw_rewriter *self, const llmw_schema_node *node) {
  return node->is_merged || (self->rules & LLMW_SCHEMA_CLOSED);
}

static void write_member(llmw_rewriter *self, llmw_schema_node *node, llmw_json *value) {
  llmw_json *keyword = llmw_json_key(value);
  if (node->is_merged && llmw_json_is_word(keyword, "anyOf|oneOf|allOf|$ref")) return;
  if (llmw_rewrites_required(self, node) && llmw_json_is_word(keyword, "required")) return;
  if (rewrites_description(self, node) && llmw_json_is_word(keyword, "description")) return;
  if ((self->rules & LLMW_SCHEMA_CLOSED) && write_closed_member(self, node, value)) return;
  if (node->is_object_root && node->is_object && llmw_json_is_word(keyword, "type")) {
    llmw_write_word(&self->out, "type", "object");
  } else if (llmw_json_is_word(keyword, "properties")) {
    llmw_write_properties(self, node);
  } else if (llmw_json_is_word(keyword, SUBSCHEMAS)) {
    llmw_write_schema_key(self, value);
    llmw_write_schema(self, value, NULL);
  } else if (llmw_json_is_word(keyword, SCHEMA_MAPS)) {
    llmw_write_schema_key(self, value);
    llmw_write_open(&self->out, NULL, '{');
    LLMW_EACH_MEMBER (schema, value) {
      llmw_write_schema_key(self, schema);
      llmw_write_schema(self, schema, NULL);
    }
    llmw_write_close(&self->out, '}');
  } else {
    llmw_write_member(&self->out, value);
  }
}

/* A keyword that several branches have is the first one's. */
static void write_members(llmw_rewriter *self, llmw_schema_node *node) {
  LLMW_EACH_BRANCH(branch, node->branches) {
    bool is_included = branch != LLMW_ITEMS(llmw_branch, node->branches);
    LLMW_EACH_MEMBER (value, branch->schema) {
      llmw_string keyword = llmw_json_text(llmw_json_key(value));
      if (is_included &&
          (llmw_branch_with(node, keyword) != branch || llmw_text_is(keyword, "$*|definitions")))
        continue;
      write_member(self, node, value);
    }
  }
}

static void write_description(llmw_rewriter *self, llmw_schema_node *node) {
  llmw_buffer text = {0};
  LLMW_EACH_BRANCH(branch, node->branches) {
    llmw_string description = llmw_json_text_at(branch->schema, "description");
    /* This also skips an empty one. */
    if (llmw_text_find(llmw_buffer_text(&text), description) != LLMW_NOT_FOUND) continue;
    if (text.len) llmw_buffer_add_literal(&text, "\n\n");
    llmw_buffer_add(&text, description);
  }
  if (node->refused.len) {
    llmw_buffer_add_literal(&text, text.len ? "\n\n{" : "{");
    llmw_buffer_add(&text, llmw_buffer_text(&node->refused));
    llmw_buffer_add_char(&text, '}');
  }
  llmw_write_text(&self->out, "description", llmw_keep(self->encoder, &text));
}

/* Adds what an object needs and lacks. */
static void complete_object(llmw_rewriter *self, llmw_schema_node *node) {
  bool is_closed = self->rules & LLMW_SCHEMA_CLOSED;
  bool is_free_form = !node->is_merged && !node->has_properties;
  bool adds_properties =
      is_free_form && (self->rules & (LLMW_SCHEMA_COMPLETE | LLMW_SCHEMA_CLOSED));
  if ((node->is_object_root || is_closed) && !owner_of(node, "type"))
    llmw_write_word(&self->out, "type", "object");
  if (adds_properties || node->is_merged) llmw_write_properties(self, node);
  /* llama.cpp takes an object with `properties` for closed unless it is told otherwise. */
  if (is_closed ||
      (adds_properties && !node->is_object_root && !owner_of(node, "additionalProperties")))
    llmw_write_bool(&self->out, "additionalProperties", !is_closed);
  if (is_closed && is_free_form)
    llmw_warn(self->encoder,
              "An object with no \"properties\" in a schema can only be empty: @ needs it closed.");
}

/* A closed schema has no tuples, so there any of a tuple's items may stand in any place. */
static void complete_array(llmw_rewriter *self, const llmw_schema_node *node) {
  llmw_json *items = llmw_json_get(owner_of(node, "items"), "items");
  bool is_closed = self->rules & LLMW_SCHEMA_CLOSED;
  if (items && (!is_closed || items->type == LLMW_JSON_OBJECT)) return;
  llmw_json *tuple = llmw_json_get(owner_of(node, "type"), "prefixItems|items");
  llmw_write_open(&self->out, "items", '{');
  if (is_closed && llmw_json_has_children(tuple)) {
    llmw_write_key(&self->out, "anyOf");
    llmw_write_schema(self, tuple, NULL);
  }
  llmw_write_close(&self->out, '}');
}

static void write_node(llmw_rewriter *self, llmw_schema_node *node, llmw_json *schema) {
  if (self->depth < LLMW_DEEPEST_MERGE) self->ancestors[self->depth] = schema;
  self->depth++;
  llmw_write_open(&self->out, NULL, '{');
  write_members(self, node);
  if (node->is_object) complete_object(self, node);
  if ((self->rules & LLMW_SCHEMA_COMPLETE) &&
      llmw_schema_has_type(&self->context, owner_of(node, "type"), "array"))
    complete_array(self, node);
  if (rewrites_description(self, node)) write_description(self, node);
  llmw_write_close(&self->out, '}');
  self->depth--;
}

void llmw_write_schema(llmw_rewriter *self, llmw_json *schema, const llmw_buffer *bases) {
  if (llmw_json_is(schema, LLMW_JSON_ARRAY)) {
    llmw_write_open(&self->out, NULL, '[');
    LLMW_EACH_ITEM (item, schema) llmw_write_schema(self, item, NULL);
    llmw_write_close(&self->out, ']');
    return;
  }
  llmw_schema_node node = {0};
  schema = llmw_plan_node(self, &node, schema, bases);
  if (llmw_json_is(schema, LLMW_JSON_OBJECT)) {
    write_node(self, &node, schema);
  } else {
    llmw_write_value(&self->out, NULL, schema);
  }
  self->out.failed |= node.branches.failed || node.refused.failed;
  llmw_buffer_free(&node.branches);
  llmw_buffer_free(&node.refused);
}

llmw_string llmw_rewrite_schema(llmw_encoder *encoder, llmw_json *schema, llmw_schema_use use) {
  llmw_rewriter self = {encoder, {.resolver.root = schema}, encoder->dialect->schema_rules[use]};
  llmw_write_schema(&self, schema, NULL);
  self.out.failed |= !llmw_schema_context_free(&self.context);
  return llmw_keep(encoder, &self.out);
}
