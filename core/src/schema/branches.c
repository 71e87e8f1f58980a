/* Lists the schemas that make up one, so that they can be written as one. */
#include "schema/rewriter.h"

static bool collect(llmw_rewriter *self, llmw_buffer *list, llmw_branch branch, size_t depth) {
  static const char *const keywords[] = {"allOf", "anyOf", "oneOf"};
  if (!branch.schema) return true;
  if (depth == LLMW_LONGEST_CHAIN || !llmw_schema_spend(self, 1 + depth)) return false;
  for (size_t above = branch.parent, i = 0; i < depth; i++) {
    if (LLMW_ITEMS(llmw_branch, *list)[above].schema == branch.schema) return true; /* A cycle. */
    above = LLMW_ITEMS(llmw_branch, *list)[above].parent;
  }
  llmw_schema_context *context = &self->context;
  size_t index = LLMW_ITEM_COUNT(llmw_branch, *list);
  branch.is_never_object = llmw_schema_keyword(context, branch.schema, "type") &&
                           !llmw_schema_has_type(context, branch.schema, "object");
  llmw_buffer_add_bytes(list, &branch, sizeof branch);
  if (list->failed) return false;
  if (branch.is_variant && !branch.is_never_object)
    LLMW_ITEMS(llmw_branch, *list)[branch.parent].object_variants++;

  llmw_json *target = llmw_schema_target(&context->resolver, branch.schema);
  if (!collect(self, list, (llmw_branch){target, index, false, branch.is_alternative}, depth + 1))
    return false;
  for (size_t i = 0; i < LLMW_COUNT(keywords); i++) {
    LLMW_EACH_ITEM (item, llmw_schema_keyword(context, branch.schema, keywords[i])) {
      llmw_branch included = {item, index, i > 0, branch.is_alternative || i > 0};
      if (!collect(self, list, included, depth + 1)) return false;
    }
  }
  return true;
}

bool llmw_collect_branches(llmw_rewriter *self, llmw_buffer *list, llmw_branch branch) {
  return collect(self, list, branch, 0);
}

llmw_json *llmw_node_keyword(llmw_rewriter *self, const llmw_schema_node *node, const char *name) {
  LLMW_EACH_BRANCH(branch, node->branches) {
    if (branch->is_alternative) continue;
    llmw_json *value = llmw_schema_keyword(&self->context, branch->schema, name);
    if (value) return value;
  }
  return NULL;
}

void llmw_poll_start(llmw_schema_node *node) { node->polls++; }

static llmw_branch *polled_branch(llmw_schema_node *node, size_t index) {
  llmw_branch *branch = &LLMW_ITEMS(llmw_branch, node->branches)[index];
  if (branch->poll != node->polls) {
    branch->poll = node->polls;
    branch->passed_variants = 0;
    branch->has_passed = false;
  }
  return branch;
}

/* A branch passes if one of its parts does, or all of its variants that can be objects. */
bool llmw_poll_add(llmw_schema_node *node, size_t index) {
  for (llmw_branch *branch = polled_branch(node, index); !branch->has_passed;) {
    branch->has_passed = true;
    llmw_branch *parent = polled_branch(node, branch->parent);
    if (branch->is_variant &&
        (branch->is_never_object || ++parent->passed_variants < parent->object_variants))
      break;
    branch = parent;
  }
  return polled_branch(node, 0)->has_passed;
}
