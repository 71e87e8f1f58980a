/* Decides what a schema is written as: itself, its branches merged, or what it refers to. */
#include "schema/rewriter.h"

#define MERGED "% in a schema was merged, which @ needs."

static bool may_expand(const llmw_rewriter *self, llmw_json *schema) {
  if (self->depth >= LLMW_DEEPEST_MERGE || self->merged_branches > LLMW_MOST_MERGED_BRANCHES)
    return false;
  for (size_t i = 0; i < self->depth; i++) {
    if (self->ancestors[i] == schema) return false;
  }
  return true;
}

/* The keyword that makes merging necessary, or NULL. Objects that were closed one by one would
 * each forbid the properties of the others. */
static llmw_json *reason_to_merge(const llmw_rewriter *self, llmw_json *schema,
                                  bool is_object_root) {
  bool is_closed = self->rules & LLMW_SCHEMA_CLOSED;
  if (is_object_root || (is_closed && llmw_json_get(schema, "properties")))
    return llmw_json_get(schema, "anyOf|oneOf|allOf|$ref");
  llmw_json *parts = llmw_json_get(schema, "allOf");
  return is_closed && llmw_json_next(llmw_json_first(parts, LLMW_JSON_ARRAY)) ? parts : NULL;
}

/* Objects can be merged, and so can an intersection of anything else that has a type. */
static void merge(llmw_rewriter *self, llmw_schema_node *node, llmw_json *schema,
                  const llmw_buffer *bases) {
  llmw_collect_branches(self, &node->branches, (llmw_branch){schema});
  if (bases) {
    LLMW_EACH_BRANCH(base, *bases) llmw_collect_branches(self, &node->branches, *base);
  }
  size_t count = LLMW_ITEM_COUNT(llmw_branch, node->branches);
  self->merged_branches += count;
  bool is_union = false;
  LLMW_EACH_BRANCH(branch, node->branches) {
    is_union |= branch->is_alternative;
    node->is_object |= llmw_json_get(branch->schema, "properties") ||
                       llmw_schema_has_type(&self->context, branch->schema, "object");
  }
  node->is_merged =
      count < LLMW_MOST_BRANCHES &&
      (node->is_object || (!is_union && llmw_branch_with(node, LLMW_LITERAL("type"))));
  if (!node->is_merged) node->branches.len = 0;
}

/* A reference whose way leads through a keyword that is folded or renamed would dangle. */
static llmw_json *inline_reference(llmw_rewriter *self, llmw_json *schema) {
  for (;;) {
    llmw_string pointer = llmw_json_text_at(schema, "$ref");
    bool may_dangle = (self->rules & LLMW_SCHEMA_CLOSED)
                          ? llmw_text_contains(pointer, "of/|/prefixitems/|/additional")
                          : (self->rules & LLMW_SCHEMA_OBJECT_ROOT) &&
                                llmw_text_is(pointer, "#/anyOf/*|#/oneOf/*|#/allOf/*");
    if (!may_dangle) return schema;
    llmw_json *target = llmw_schema_target(&self->context.resolver, schema);
    bool is_inlined = target && may_expand(self, target);
    llmw_warn_about(self->encoder, is_inlined ? MERGED : "A schema has %, which @ may refuse.",
                    pointer);
    if (!is_inlined) return schema;
    self->merged_branches++;
    schema = target;
  }
}

/* In a closed schema anyOf stands alone, so it displaces the type "object" and yields to others. */
static llmw_json *variants_of(llmw_json *schema) {
  if (llmw_json_get(schema, "type") && !llmw_json_matches(schema, "type", "object")) return NULL;
  llmw_json *variants = llmw_json_get(schema, "anyOf|oneOf");
  llmw_json *parts = llmw_json_get(schema, "allOf");
  return variants || llmw_json_next(llmw_json_first(parts, LLMW_JSON_ARRAY)) ? variants : parts;
}

static void keep_apart(llmw_rewriter *self, llmw_schema_node *node, llmw_json *schema) {
  llmw_buffer_add_bytes(&node->branches, &(llmw_branch){schema}, sizeof(llmw_branch));
  node->variants = variants_of(schema);
  bool is_implied = !llmw_json_has(schema, "type") &&
                    (node->is_object_root || llmw_json_has(schema, "properties"));
  node->is_object = !node->variants && !llmw_json_get(schema, "$ref|allOf") &&
                    (is_implied || llmw_schema_has_type(&self->context, schema, "object"));
  if ((self->rules & LLMW_SCHEMA_CLOSED) && !node->is_object &&
      !llmw_json_get(schema, "type|enum|const|anyOf|oneOf|allOf|$ref"))
    llmw_warn(self->encoder, "A schema has no type, which @ may refuse.");
}

llmw_json *llmw_plan_node(llmw_rewriter *self, llmw_schema_node *node, llmw_json *schema,
                          const llmw_buffer *bases) {
  node->is_object_root = !self->depth && (self->rules & LLMW_SCHEMA_OBJECT_ROOT);
  if (!reason_to_merge(self, schema, node->is_object_root)) schema = inline_reference(self, schema);
  llmw_json *reason = reason_to_merge(self, schema, node->is_object_root);
  if ((reason || bases) && may_expand(self, schema)) merge(self, node, schema, bases);
  if (!node->is_merged) {
    keep_apart(self, node, schema);
  } else if (reason) {
    llmw_warn_about(self->encoder, MERGED, llmw_json_text(llmw_json_key(reason)));
  }
  if (node->is_object_root && !node->is_object)
    llmw_warn(self->encoder, "A schema is not one object, which @ needs.");
  return schema;
}
