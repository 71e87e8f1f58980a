/* Lists the schemas that make up one, so that they can be written as one. */
#include "schema/rewriter.h"

void llmw_collect_branches(llmw_rewriter *self, llmw_buffer *list, llmw_branch branch) {
  static const char *const keywords[] = {"allOf", "anyOf", "oneOf"};
  uint16_t index = (uint16_t)LLMW_ITEM_COUNT(llmw_branch, *list);
  if (!branch.schema || list->failed || index == LLMW_MOST_BRANCHES) return;
  for (size_t above = index, next = branch.parent; above;) {
    above = next;
    if (LLMW_ITEMS(llmw_branch, *list)[above].schema == branch.schema) return; /* A cycle. */
    next = LLMW_ITEMS(llmw_branch, *list)[above].parent;
  }
  llmw_buffer_add_bytes(list, &branch, sizeof branch);
  llmw_json *target = llmw_schema_target(&self->context.resolver, branch.schema);
  llmw_collect_branches(self, list, (llmw_branch){target, index, false, branch.is_alternative});
  for (size_t i = 0; i < LLMW_COUNT(keywords); i++) {
    LLMW_EACH_ITEM (item, llmw_json_get(branch.schema, keywords[i])) {
      llmw_collect_branches(self, list,
                            (llmw_branch){item, index, i > 0, branch.is_alternative || i > 0});
    }
  }
}

const llmw_branch *llmw_branch_with(const llmw_schema_node *node, llmw_string keyword) {
  LLMW_EACH_BRANCH(branch, node->branches) {
    if (!branch->is_alternative && llmw_json_member(branch->schema, keyword)) return branch;
  }
  return NULL;
}

bool llmw_branches_agree(llmw_rewriter *self, const llmw_schema_node *node,
                         bool (*test)(const llmw_branch *branch, llmw_string name),
                         llmw_string name) {
  enum {
    PART_PASSES = 1,
    VARIANT_PASSES = 2,
    VARIANT_FAILS = 4
  };
  uint8_t below[LLMW_MOST_BRANCHES] = {0};
  bool passes = false;
  /* Backwards, since a branch comes before those that it includes. */
  for (size_t i = LLMW_ITEM_COUNT(llmw_branch, node->branches); i--;) {
    const llmw_branch *branch = &LLMW_ITEMS(llmw_branch, node->branches)[i];
    passes = (below[i] & PART_PASSES) || below[i] == VARIANT_PASSES || test(branch, name);
    if (!branch->is_variant) {
      below[branch->parent] |= passes ? PART_PASSES : 0;
    } else if (!llmw_json_get(branch->schema, "type") ||
               llmw_schema_has_type(&self->context, branch->schema, "object")) {
      below[branch->parent] |= passes ? VARIANT_PASSES : VARIANT_FAILS;
    }
  }
  return passes;
}
