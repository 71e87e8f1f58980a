/* Flattens the schemas that make up one object, so that they can be written as one. */
#include "request/schema.h"

/* Follows a reference within the document, such as "#/$defs/Name". */
static llmw_json *resolve(llmw_json *root, llmw_string pointer) {
  if (!llmw_text_is(pointer, "#|#/*")) return NULL;
  for (size_t at = 1; at < pointer.len;) {
    size_t start = ++at;
    while (at < pointer.len && pointer.data[at] != '/') at++;
    root = llmw_json_member(root, (llmw_string){pointer.data + start, at - start});
  }
  return root;
}

void llmw_collect_branches(llmw_buffer *list, llmw_json *root, llmw_branch branch) {
  static const char *const keywords[] = {"allOf", "anyOf", "oneOf"};
  size_t count = LLMW_ITEM_COUNT(llmw_branch, *list);
  if (!branch.schema || list->failed || count == LLMW_MOST_BRANCHES) return;
  for (size_t i = 0; i < count; i++) {
    if (LLMW_ITEMS(llmw_branch, *list)[i].schema == branch.schema) return;
  }
  llmw_buffer_add_bytes(list, &branch, sizeof branch);
  llmw_json *target = resolve(root, llmw_json_text_at(branch.schema, "$ref"));
  llmw_collect_branches(list, root, (llmw_branch){target, branch.is_alternative});
  for (size_t i = 0; i < LLMW_COUNT(keywords); i++) {
    LLMW_EACH_ITEM (item, llmw_json_get(branch.schema, keywords[i])) {
      llmw_collect_branches(list, root, (llmw_branch){item, branch.is_alternative || i > 0});
    }
  }
}

bool llmw_branches_require(const llmw_buffer *list, llmw_string property) {
  bool is_in_some = false;
  bool is_in_all = true;
  for (size_t i = 0; i < LLMW_ITEM_COUNT(llmw_branch, *list); i++) {
    llmw_branch branch = LLMW_ITEMS(llmw_branch, *list)[i];
    bool is_listed = false;
    LLMW_EACH_ITEM (name, llmw_json_get(branch.schema, "required")) {
      is_listed |= llmw_text_equal(llmw_json_text(name), property);
    }
    if (is_listed && !branch.is_alternative) return true;
    is_in_some |= is_listed;
    if (branch.is_alternative && !llmw_json_get(branch.schema, "$ref|anyOf|oneOf"))
      is_in_all &= is_listed;
  }
  return is_in_some && is_in_all;
}
