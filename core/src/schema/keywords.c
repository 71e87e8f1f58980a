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

/* Writes one schema, or a list of them. */
static void write_schemas(llmw_rewriter *self, llmw_json *value) {
  if (value->type != LLMW_JSON_ARRAY) {
    llmw_write_schema(self, value, NULL);
    return;
  }
  llmw_write_open(&self->out, NULL, '[');
  LLMW_EACH_ITEM (item, value) llmw_write_schema(self, item, NULL);
  llmw_write_close(&self->out, ']');
}

static bool is_refused(const llmw_rewriter *self, llmw_json *keyword, llmw_json *value) {
  bool is_unbounded = llmw_has_schema_rule(self, LLMW_SCHEMA_UNBOUNDED);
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
      llmw_schema_warn(self, "% in a schema became \"anyOf\", which @ needs.",
                       llmw_json_text(keyword));
    llmw_write_key(&self->out, "anyOf");
    write_schemas(self, value);
    return true;
  }
  if (llmw_json_is_word(keyword, "$schema|$id")) return true;
  if (llmw_json_is_word(keyword, "type")) return node->variants || node->wraps_reference;
  if (llmw_json_is_word(keyword, "additionalProperties") && value->type == LLMW_JSON_FALSE)
    return true;
  if (!is_refused(self, keyword, value)) return false;
  llmw_write_member(&node->refused, value);
  llmw_schema_warn(self, "% in a schema was moved to its description: @ refuses it.",
                   llmw_json_text(keyword));
  return true;
}

static bool rewrites_description(const llmw_rewriter *self, const llmw_schema_node *node) {
  return node->is_merged || llmw_has_schema_rule(self, LLMW_SCHEMA_CLOSED);
}

/* Whether the member is written in another place or form. */
static bool is_replaced(const llmw_rewriter *self, const llmw_schema_node *node,
                        llmw_json *keyword) {
  return (node->is_merged && llmw_json_is_word(keyword, "anyOf|oneOf|allOf|$ref")) ||
         (node->wraps_reference && llmw_json_is_word(keyword, "$ref")) ||
         (llmw_rewrites_required(self, node) && llmw_json_is_word(keyword, "required")) ||
         (rewrites_description(self, node) && llmw_json_is_word(keyword, "description"));
}

static void write_member(llmw_rewriter *self, llmw_schema_node *node, llmw_json *value) {
  llmw_json *keyword = llmw_json_key(value);
  if (is_replaced(self, node, keyword)) return;
  if (llmw_has_schema_rule(self, LLMW_SCHEMA_CLOSED) && write_closed_member(self, node, value))
    return;
  if (node->is_object_root && node->is_object && llmw_json_is_word(keyword, "type")) {
    llmw_write_word(&self->out, "type", "object");
  } else if (llmw_json_is_word(keyword, "properties")) {
    llmw_write_properties(self, node);
  } else if (llmw_json_is_word(keyword, SUBSCHEMAS)) {
    llmw_write_schema_key(self, value);
    write_schemas(self, value);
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

/* Whether this is the first time that `seen` is given the text. */
static bool is_new(llmw_rewriter *self, llmw_map *seen, llmw_string text) {
  if (!llmw_schema_spend(self, text.len)) return false;
  llmw_map_value *count = llmw_map_at(seen, llmw_text_hash(0, text) | 1);
  self->out.failed |= !count;
  return count && !count->number++;
}

/* A keyword that several branches have is the first one's. */
static void write_members(llmw_rewriter *self, llmw_schema_node *node) {
  llmw_map seen = {0};
  LLMW_EACH_BRANCH(branch, node->branches) {
    if (branch->is_alternative) continue;
    bool is_included = branch != LLMW_ITEMS(llmw_branch, node->branches);
    LLMW_EACH_MEMBER (value, branch->schema) {
      if (!llmw_schema_spend(self, 1)) break;
      llmw_string keyword = llmw_json_text(llmw_json_key(value));
      if (is_included && llmw_text_is(keyword, "$*|definitions")) continue;
      if (!node->is_merged || is_new(self, &seen, keyword)) write_member(self, node, value);
    }
  }
  llmw_map_free(&seen);
}

static void write_description(llmw_rewriter *self, llmw_schema_node *node) {
  llmw_buffer text = {0};
  llmw_map seen = {0};
  LLMW_EACH_BRANCH(branch, node->branches) {
    llmw_string description =
        llmw_json_text(llmw_schema_keyword(&self->context, branch->schema, "description"));
    if (!description.len || (node->is_merged && !is_new(self, &seen, description))) continue;
    if (text.len) llmw_buffer_add_literal(&text, "\n\n");
    llmw_buffer_add(&text, description);
  }
  if (node->refused.len) {
    llmw_buffer_add_literal(&text, text.len ? "\n\n{" : "{");
    llmw_buffer_add(&text, llmw_buffer_text(&node->refused));
    llmw_buffer_add_char(&text, '}');
  }
  llmw_write_buffer(&self->out, "description", &text);
  self->out.failed |= text.failed;
  llmw_buffer_free(&text);
  llmw_map_free(&seen);
}

/* Whether the object is meant to hold keys that its schema does not name. One that has properties
 * and merely allows others is not. Nor is a tool's empty `properties`, which means no arguments. */
static bool is_map(llmw_rewriter *self, const llmw_schema_node *node) {
  llmw_schema_context *context = &self->context;
  bool names_its_keys = node->has_any_property;
  LLMW_EACH_BRANCH(branch, node->branches) {
    llmw_json *others = llmw_schema_keyword(context, branch->schema, "additionalProperties");
    if (llmw_json_has_children(others) ||
        llmw_json_has_children(llmw_schema_keyword(context, branch->schema, "patternProperties")))
      return true;
    names_its_keys |= others ? others->type == LLMW_JSON_FALSE
                             : node->is_object_root && self->is_tool &&
                                   llmw_schema_keyword(context, branch->schema, "properties");
  }
  return !names_its_keys;
}

/* Adds what an object needs and lacks. */
static void complete_object(llmw_rewriter *self, llmw_schema_node *node) {
  bool is_closed = llmw_has_schema_rule(self, LLMW_SCHEMA_CLOSED);
  bool adds_properties = !node->is_merged && !node->has_properties &&
                         llmw_has_schema_rule(self, LLMW_SCHEMA_COMPLETE | LLMW_SCHEMA_CLOSED);
  if ((node->is_object_root || is_closed) && !llmw_node_keyword(self, node, "type"))
    llmw_write_word(&self->out, "type", "object");
  if (adds_properties || node->is_merged) llmw_write_properties(self, node);
  /* llama.cpp takes an object with `properties` for closed unless it is told otherwise. */
  if (is_closed || (adds_properties && !node->is_object_root &&
                    !llmw_node_keyword(self, node, "additionalProperties")))
    llmw_write_bool(&self->out, "additionalProperties", !is_closed);
  if (is_closed && is_map(self, node))
    llmw_schema_warn_inexpressible(
        self,
        "An object in a schema can have only the properties that it names: @ needs it closed.",
        LLMW_NO_TEXT);
}

/* A closed schema has no tuples, so there any of a tuple's items may stand in any place. */
static void complete_array(llmw_rewriter *self, const llmw_schema_node *node) {
  llmw_json *items = llmw_node_keyword(self, node, "items");
  bool is_closed = llmw_has_schema_rule(self, LLMW_SCHEMA_CLOSED);
  llmw_json *prefix = llmw_node_keyword(self, node, "prefixItems");
  if (items && (!is_closed || items->type == LLMW_JSON_OBJECT)) {
    self->is_inexpressible |= is_closed && prefix; /* `items` would rule its first items too. */
    return;
  }
  llmw_json *tuple = prefix ? prefix : items;
  llmw_write_open(&self->out, "items", '{');
  if (is_closed && llmw_json_has_children(tuple)) {
    llmw_write_key(&self->out, "anyOf");
    write_schemas(self, tuple);
  } else if (is_closed) {
    llmw_schema_warn_inexpressible(self, "A schema has no type, which @ may refuse.", LLMW_NO_TEXT);
  }
  llmw_write_close(&self->out, '}');
}

static bool is_array(llmw_rewriter *self, const llmw_schema_node *node) {
  llmw_json *type = llmw_node_keyword(self, node, "type");
  return llmw_json_is_word(type, "array") ||
         llmw_index_has_string(&self->context.resolver.index, type, LLMW_LITERAL("array"));
}

static void write_node(llmw_rewriter *self, llmw_schema_node *node, llmw_json *schema) {
  bool is_only_reference = schema->size == 3;
  if (node->wraps_reference && is_only_reference) {
    llmw_write_reference(self, schema);
    return;
  }
  llmw_write_open(&self->out, NULL, '{');
  if (node->wraps_reference) {
    llmw_write_open(&self->out, "anyOf", '[');
    llmw_write_reference(self, schema);
    llmw_write_close(&self->out, ']');
  }
  write_members(self, node);
  if (node->is_object) complete_object(self, node);
  if (llmw_has_schema_rule(self, LLMW_SCHEMA_COMPLETE | LLMW_SCHEMA_CLOSED) &&
      !node->wraps_reference && is_array(self, node))
    complete_array(self, node);
  if (rewrites_description(self, node)) write_description(self, node);
  llmw_write_close(&self->out, '}');
}

/* Every recursion of the writer passes through here, so this is where depth is counted. */
void llmw_write_schema(llmw_rewriter *self, llmw_json *schema, const llmw_buffer *bases) {
  self->is_over_limit |= self->depth == LLMW_JSON_DEEPEST;
  if (!llmw_schema_spend(self, 1)) return;
  llmw_schema_node node = {0};
  llmw_plan_node(self, &node, schema, bases);
  if (llmw_json_is(schema, LLMW_JSON_OBJECT)) {
    if (self->depth < LLMW_DEEPEST_INLINING) self->ancestors[self->depth] = schema;
    self->depth++;
    write_node(self, &node, schema);
    self->depth--;
  } else {
    llmw_write_value(&self->out, NULL, schema);
  }
  self->out.failed |= node.branches.failed || node.refused.failed;
  llmw_buffer_free(&node.branches);
  llmw_buffer_free(&node.refused);
}
