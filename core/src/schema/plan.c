/* Decides what a schema is written as: itself, or its branches merged. */
#include "schema/rewriter.h"

#define ANNOTATIONS "$*|definitions|description|title|default|examples|deprecated|x-*"

bool llmw_may_inline(const llmw_rewriter *self, const llmw_json *schema) {
  if (self->depth >= LLMW_DEEPEST_INLINING) return false;
  for (size_t i = 0; i < self->depth; i++) {
    if (self->ancestors[i] == schema) return false;
  }
  return true;
}

static bool has_keyword_besides(llmw_json *schema, const char *words) {
  LLMW_EACH_MEMBER (value, schema) {
    if (!llmw_json_is_word(llmw_json_key(value), words)) return true;
  }
  return false;
}

/* Objects that were closed one by one would each forbid the properties of the others. */
llmw_json *llmw_reason_to_merge(const llmw_rewriter *self, llmw_json *schema, bool is_object_root) {
  bool is_closed = llmw_has_schema_rule(self, LLMW_SCHEMA_CLOSED);
  if (is_object_root || (is_closed && llmw_json_get(schema, "properties")))
    return llmw_json_get(schema, "anyOf|oneOf|allOf|$ref");
  if (!is_closed) return NULL;
  llmw_json *parts = llmw_json_get(schema, "allOf");
  if (llmw_json_next(llmw_json_first(parts, LLMW_JSON_ARRAY))) return parts;
  llmw_json *reference = llmw_json_get(schema, "$ref");
  return reference && has_keyword_besides(schema, ANNOTATIONS) ? reference : NULL;
}

/* Objects can be merged, and so can an intersection of anything else that has a type. */
static void merge(llmw_rewriter *self, llmw_schema_node *node, llmw_json *schema,
                  const llmw_buffer *bases) {
  bool is_whole = llmw_collect_branches(self, &node->branches, (llmw_branch){schema});
  if (bases) {
    LLMW_EACH_BRANCH(base, *bases) {
      is_whole = is_whole && llmw_collect_branches(self, &node->branches, *base);
    }
  }
  bool is_union = false;
  LLMW_EACH_BRANCH(branch, node->branches) {
    is_union |= branch->is_alternative;
    node->is_object |= llmw_schema_keyword(&self->context, branch->schema, "properties") ||
                       llmw_schema_has_type(&self->context, branch->schema, "object");
    /* Merging would hide that a part is missing. */
    is_whole &= !llmw_schema_keyword(&self->context, branch->schema, "$ref") ||
                llmw_schema_target(&self->context.resolver, branch->schema);
  }
  node->is_merged =
      is_whole && (node->is_object || (!is_union && llmw_node_keyword(self, node, "type")));
  if (!node->is_merged) node->branches.len = 0;
}

/* In a closed schema anyOf stands alone, so it displaces the type "object" and yields to others. */
static llmw_json *variants_of(llmw_json *schema) {
  if (llmw_json_get(schema, "type") && !llmw_json_matches(schema, "type", "object")) return NULL;
  llmw_json *variants = llmw_json_get(schema, "anyOf|oneOf");
  llmw_json *parts = llmw_json_get(schema, "allOf");
  return variants || llmw_json_next(llmw_json_first(parts, LLMW_JSON_ARRAY)) ? variants : parts;
}

static bool must_wrap_reference(llmw_rewriter *self, llmw_json *schema) {
  if (!llmw_json_get(schema, "$ref") || llmw_json_has(schema, "anyOf")) return false;
  return (llmw_has_schema_rule(self, LLMW_SCHEMA_BARE_REFERENCES) &&
          has_keyword_besides(schema, "$ref|$defs")) ||
         llmw_reference_may_dangle(self, schema);
}

static void keep_apart(llmw_rewriter *self, llmw_schema_node *node, llmw_json *schema) {
  llmw_buffer_add_bytes(&node->branches, &(llmw_branch){schema}, sizeof(llmw_branch));
  node->wraps_reference = must_wrap_reference(self, schema);
  node->variants = node->wraps_reference ? NULL : variants_of(schema);
  bool is_implied = !llmw_json_has(schema, "type") &&
                    (node->is_object_root || llmw_json_has(schema, "properties"));
  node->is_object = !node->variants && !llmw_json_get(schema, "$ref|allOf") &&
                    (is_implied || llmw_schema_has_type(&self->context, schema, "object"));
  if (!llmw_has_schema_rule(self, LLMW_SCHEMA_CLOSED)) return;
  if (!node->is_object && !llmw_json_get(schema, "type|enum|anyOf|oneOf|allOf|$ref") &&
      !llmw_json_has(schema, "const"))
    llmw_schema_warn_inexpressible(self, "A schema has no type, which @ may refuse.", LLMW_NO_TEXT);
}

void llmw_plan_node(llmw_rewriter *self, llmw_schema_node *node, llmw_json *schema,
                    const llmw_buffer *bases) {
  node->is_object_root = !self->depth && llmw_has_schema_rule(self, LLMW_SCHEMA_OBJECT_ROOT);
  llmw_json *reason = llmw_reason_to_merge(self, schema, node->is_object_root);
  if ((reason || bases) && llmw_may_inline(self, schema)) merge(self, node, schema, bases);
  if (!node->is_merged) keep_apart(self, node, schema);
  llmw_string keyword = reason ? llmw_json_text(llmw_json_key(reason)) : LLMW_NO_TEXT;
  if (node->is_object_root && !node->is_object) {
    llmw_schema_warn_inexpressible(self, "A schema is not one object, which @ needs.", keyword);
  } else if (reason && node->is_merged) {
    llmw_schema_warn(self, "% in a schema was merged, which @ needs.", keyword);
  } else if (reason) {
    llmw_schema_warn_inexpressible(self, "% in a schema could not be merged, which @ needs.",
                                   keyword);
  }
}
