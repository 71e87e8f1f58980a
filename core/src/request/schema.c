#include "request/schema.h"

#include "json/write.h"

/* The keywords whose values hold schemas. Under any other, such as `const`, lies mere data. */
#define SCHEMA_MAPS "$defs|definitions|patternProperties|dependentSchemas"
#define SUBSCHEMAS                                                                                 \
  "items|prefixItems|anyOf|oneOf|allOf|additional*|unevaluated*|contains|not|if|then|else"

#define BASIC_KEYWORDS "type|properties|required|enum|const|$ref|$defs|definitions|title|default"
#define BOUNDS                                                                                     \
  "minimum|maximum|exclusiveM*|multipleOf|pattern|minLength|maxLength|minItems|maxItems"
#define FORMATS "date-time|time|date|duration|email|hostname|ipv4|ipv6|uuid"

/* Merging inlines references, which could otherwise multiply a schema without end. */
enum {
  DEEPEST_MERGE = 64,
  MOST_MERGED_BRANCHES = 10000
};

typedef struct rewriter {
  llmw_encoder *encoder;
  llmw_json *root;
  unsigned rules;
  llmw_buffer out;
  size_t merged_branches;
  size_t depth;
  llmw_json *ancestors[DEEPEST_MERGE];
} rewriter;

/* One schema that is being written. */
typedef struct node {
  llmw_json *schema;
  llmw_json *variants;  /* Its anyOf, or what can be written as that; NULL if it is not kept. */
  llmw_buffer branches; /* Of llmw_branch: itself, and those that are merged into it. */
  llmw_buffer refused;  /* An object of the keywords that go into its description. */
  bool is_merged;
  bool is_object;
  bool has_properties; /* They have been written. */
} node;

static void write_schema(rewriter *self, llmw_json *schema);

static void write_key(llmw_buffer *out, llmw_json *member) {
  llmw_write_value(out, NULL, llmw_json_key(member));
  llmw_buffer_add_char(out, ':');
}

static bool has_type(llmw_json *schema, const char *name) {
  llmw_json *type = llmw_json_get(schema, "type");
  LLMW_EACH_ITEM (item, type) {
    if (llmw_json_is_word(item, name)) return true;
  }
  return llmw_json_is_word(type, name);
}

static llmw_json *properties_of(const node *current, size_t branch) {
  return llmw_json_get(LLMW_ITEMS(llmw_branch, current->branches)[branch].schema, "properties");
}

/* The keyword that makes merging necessary, or NULL. Objects that were closed one by one would
 * each forbid the properties of the others. */
static llmw_json *reason_to_merge(const rewriter *self, llmw_json *schema, bool is_object_root) {
  if (self->depth >= DEEPEST_MERGE || self->merged_branches > MOST_MERGED_BRANCHES) return NULL;
  for (size_t i = 0; i < self->depth; i++) {
    if (self->ancestors[i] == schema) return NULL;
  }
  bool is_closed = self->rules & LLMW_SCHEMA_CLOSED;
  if (is_object_root || (is_closed && llmw_json_get(schema, "properties")))
    return llmw_json_get(schema, "anyOf|oneOf|allOf|$ref");
  llmw_json *parts = llmw_json_get(schema, "allOf");
  return is_closed && llmw_json_next(llmw_json_first(parts, LLMW_JSON_ARRAY)) ? parts : NULL;
}

static void merge(rewriter *self, node *current, llmw_json *reason) {
  llmw_collect_branches(&current->branches, self->root, (llmw_branch){current->schema, false});
  size_t count = LLMW_ITEM_COUNT(llmw_branch, current->branches);
  self->merged_branches += count;
  for (size_t i = 0; i < count && count < LLMW_MOST_BRANCHES; i++) {
    current->is_merged |= properties_of(current, i) ||
                          has_type(LLMW_ITEMS(llmw_branch, current->branches)[i].schema, "object");
  }
  if (current->is_merged) {
    llmw_warn_about(self->encoder, "% in a schema was merged into one object, which @ needs.",
                    llmw_json_text(llmw_json_key(reason)));
  } else {
    current->branches.len = 0;
  }
}

/* Writes a property with the schemas that it has in the branches from `first` on. */
static void write_property(rewriter *self, const node *current, size_t first, llmw_json *property) {
  llmw_string name = llmw_json_text(llmw_json_key(property));
  bool is_union = false;
  write_key(&self->out, property);
  for (size_t i = first + 1; i < LLMW_ITEM_COUNT(llmw_branch, current->branches); i++) {
    llmw_json *next = llmw_json_member(properties_of(current, i), name);
    if (!next || llmw_text_equal(llmw_json_source(next), llmw_json_source(property))) continue;
    if (!is_union) llmw_buffer_add_literal(&self->out, "{\"anyOf\":[");
    is_union = true;
    write_schema(self, property);
    property = next;
  }
  write_schema(self, property);
  if (is_union) llmw_buffer_add_literal(&self->out, "]}");
}

static bool is_required(rewriter *self, const node *current, llmw_string name) {
  if (llmw_branches_require(&current->branches, name)) return true;
  if (!(self->rules & LLMW_SCHEMA_ALL_REQUIRED)) return false;
  /* Letting it be null instead would let the model give what the original schema refuses. */
  llmw_warn_about(self->encoder, "The optional property % was made required, which @ needs.", name);
  return true;
}

static bool rewrites_required(const rewriter *self, const node *current) {
  return current->is_merged || (current->is_object && (self->rules & LLMW_SCHEMA_ALL_REQUIRED));
}

static void write_properties(rewriter *self, node *current) {
  if (current->has_properties) return;
  current->has_properties = true;
  llmw_buffer required = {0};
  llmw_write_open(&self->out, "properties", '{');
  for (size_t i = 0; i < LLMW_ITEM_COUNT(llmw_branch, current->branches); i++) {
    LLMW_EACH_MEMBER (property, properties_of(current, i)) {
      llmw_string name = llmw_json_text(llmw_json_key(property));
      size_t first = 0;
      while (first < i && !llmw_json_member(properties_of(current, first), name)) first++;
      if (first < i) continue;
      write_property(self, current, i, property);
      if (rewrites_required(self, current) && is_required(self, current, name))
        llmw_write_string(&required, NULL, name);
    }
  }
  llmw_write_close(&self->out, '}');
  if (!rewrites_required(self, current)) return;
  llmw_write_open(&self->out, "required", '[');
  llmw_buffer_add(&self->out, llmw_keep(self->encoder, &required));
  llmw_write_close(&self->out, ']');
}

static bool is_refused(const rewriter *self, llmw_json *keyword, llmw_json *value) {
  bool is_unbounded = self->rules & LLMW_SCHEMA_UNBOUNDED;
  if (llmw_json_is_word(keyword, "items")) return value->type != LLMW_JSON_OBJECT;
  if (llmw_json_is_word(keyword, "format"))
    return !llmw_json_is_word(value, is_unbounded ? FORMATS "|uri" : FORMATS);
  if (llmw_json_is_word(keyword, "minItems") && llmw_json_number(value) <= 1) return false;
  return !llmw_json_is_word(keyword,
                            is_unbounded ? BASIC_KEYWORDS "|allOf" : BASIC_KEYWORDS "|" BOUNDS);
}

/* Returns false if the member is to be written as in any other schema. */
static bool write_closed_member(rewriter *self, node *current, llmw_json *value) {
  llmw_json *keyword = llmw_json_key(value);
  if (value == current->variants) {
    if (llmw_json_is_word(keyword, "oneOf"))
      llmw_warn_about(self->encoder, "% in a schema became \"anyOf\", which @ needs.",
                      llmw_json_text(keyword));
    llmw_write_key(&self->out, "anyOf");
    write_schema(self, value);
    return true;
  }
  if (llmw_json_is_word(keyword, "$schema|$id|description")) return true;
  if (llmw_json_is_word(keyword, "type")) return current->variants;
  if (llmw_json_is_word(keyword, "additionalProperties") && value->type == LLMW_JSON_FALSE)
    return true;
  if (!is_refused(self, keyword, value)) return false;
  llmw_write_member(&current->refused, value);
  llmw_warn_about(self->encoder, "% in a schema was moved to its description: @ refuses it.",
                  llmw_json_text(keyword));
  return true;
}

static void write_member(rewriter *self, node *current, llmw_json *value) {
  llmw_json *keyword = llmw_json_key(value);
  if (current->is_merged && llmw_json_is_word(keyword, "anyOf|oneOf|allOf|$ref")) return;
  if (rewrites_required(self, current) && llmw_json_is_word(keyword, "required")) return;
  if ((self->rules & LLMW_SCHEMA_CLOSED) && write_closed_member(self, current, value)) return;
  if (llmw_json_is_word(keyword, "properties")) {
    write_properties(self, current);
  } else if (llmw_json_is_word(keyword, SUBSCHEMAS)) {
    write_key(&self->out, value);
    write_schema(self, value);
  } else if (llmw_json_is_word(keyword, SCHEMA_MAPS)) {
    write_key(&self->out, value);
    llmw_write_open(&self->out, NULL, '{');
    LLMW_EACH_MEMBER (schema, value) {
      write_key(&self->out, schema);
      write_schema(self, schema);
    }
    llmw_write_close(&self->out, '}');
  } else {
    llmw_write_member(&self->out, value);
  }
}

static void write_description(rewriter *self, node *current) {
  llmw_buffer text = {0};
  llmw_buffer_add(&text, llmw_json_text_at(current->schema, "description"));
  if (current->refused.len) {
    llmw_buffer_add_literal(&text, text.len ? "\n\n{" : "{");
    llmw_buffer_add(&text, llmw_buffer_text(&current->refused));
    llmw_buffer_add_char(&text, '}');
  }
  llmw_write_text(&self->out, "description", llmw_keep(self->encoder, &text));
}

/* Adds what an object needs and lacks. */
static void complete_object(rewriter *self, node *current, bool is_object_root) {
  bool is_closed = self->rules & LLMW_SCHEMA_CLOSED;
  bool is_free_form = !current->is_merged && !current->has_properties;
  bool adds_properties =
      is_free_form && (self->rules & (LLMW_SCHEMA_COMPLETE | LLMW_SCHEMA_CLOSED));
  if ((is_object_root || is_closed) && !llmw_json_has(current->schema, "type"))
    llmw_write_word(&self->out, "type", "object");
  if (adds_properties || current->is_merged) write_properties(self, current);
  /* llama.cpp takes an object with `properties` for closed unless it is told otherwise. */
  if (is_closed || (adds_properties && !is_object_root &&
                    !llmw_json_has(current->schema, "additionalProperties")))
    llmw_write_bool(&self->out, "additionalProperties", !is_closed);
  if (is_closed && is_free_form)
    llmw_warn(self->encoder,
              "An object with no \"properties\" in a schema can only be empty: @ needs it closed.");
}

/* In a closed schema anyOf stands alone, so it displaces the type "object" and yields to others. */
static llmw_json *variants_of(llmw_json *schema) {
  if (llmw_json_get(schema, "type") && !llmw_json_matches(schema, "type", "object")) return NULL;
  llmw_json *variants = llmw_json_get(schema, "anyOf|oneOf");
  llmw_json *parts = llmw_json_get(schema, "allOf");
  return variants || llmw_json_next(llmw_json_first(parts, LLMW_JSON_ARRAY)) ? variants : parts;
}

static void write_node(rewriter *self, llmw_json *schema) {
  bool is_object_root = !self->depth && (self->rules & LLMW_SCHEMA_OBJECT_ROOT);
  node current = {.schema = schema};
  llmw_json *reason = reason_to_merge(self, schema, is_object_root);
  if (reason) merge(self, &current, reason);
  current.is_object = current.is_merged;
  if (!current.is_merged) {
    llmw_buffer_add_bytes(&current.branches, &(llmw_branch){schema, false}, sizeof(llmw_branch));
    current.variants = variants_of(schema);
    bool is_implied =
        !llmw_json_has(schema, "type") && (is_object_root || llmw_json_has(schema, "properties"));
    current.is_object = !current.variants && !llmw_json_get(schema, "$ref|allOf") &&
                        (is_implied || has_type(schema, "object"));
  }
  if (self->depth < DEEPEST_MERGE) self->ancestors[self->depth] = schema;
  self->depth++;
  llmw_write_open(&self->out, NULL, '{');
  LLMW_EACH_MEMBER (value, schema) write_member(self, &current, value);
  if (current.is_object) complete_object(self, &current, is_object_root);
  if ((self->rules & LLMW_SCHEMA_COMPLETE) && has_type(schema, "array") &&
      !llmw_json_has(schema, "items"))
    llmw_write_source(&self->out, "items", LLMW_LITERAL("{}"));
  if (self->rules & LLMW_SCHEMA_CLOSED) write_description(self, &current);
  llmw_write_close(&self->out, '}');
  self->depth--;
  self->out.failed |= current.branches.failed || current.refused.failed;
  llmw_buffer_free(&current.branches);
  llmw_buffer_free(&current.refused);
}

/* Also takes a list of schemas, or a boolean one. */
static void write_schema(rewriter *self, llmw_json *schema) {
  if (llmw_json_is(schema, LLMW_JSON_OBJECT)) {
    write_node(self, schema);
  } else if (llmw_json_is(schema, LLMW_JSON_ARRAY)) {
    llmw_write_open(&self->out, NULL, '[');
    LLMW_EACH_ITEM (item, schema) write_schema(self, item);
    llmw_write_close(&self->out, ']');
  } else {
    llmw_write_value(&self->out, NULL, schema);
  }
}

llmw_string llmw_rewrite_schema(llmw_encoder *encoder, llmw_json *schema, llmw_schema_use use) {
  rewriter self = {encoder, schema, encoder->dialect->schema_rules[use]};
  write_schema(&self, schema);
  return llmw_keep(encoder, &self.out);
}
