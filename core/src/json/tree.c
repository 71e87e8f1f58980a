/* cJSON is compiled into this file, with its functions made static by the build. So a program's own
 * cJSON and its hooks never meet ours, its allocator can be an arena, and parse_value can be called
 * without the static error variable that makes cJSON_Parse a data race. */
#define LLMW_JSON_INTERNALS
#include "json/tree.h"

#include <stdlib.h>
#include <string.h>

enum {
  ALIGNMENT = 8
};

/* cJSON's allocator takes no context, so the arena waits here for the length of one parse. */
static _Thread_local llmw_buffer *current_arena;

LLMW_TINY void *arena_take(size_t size) {
  size = (size + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT;
  if (current_arena->capacity - current_arena->len < size) return NULL;
  current_arena->len += size;
  return current_arena->data + current_arena->len - size;
}

static void arena_keep(void *memory) { (void)memory; }

/* An outline has no numbers, and the real strtod would add 5 kB to the wasm. */
static double no_strtod(const char *text, char **end) {
  *end = (char *)text;
  return 0;
}

/* The scanner has checked each literal, and an outline's only one is null. */
#define strncmp(text, literal, len) (*(text) != *(literal))
#define malloc arena_take
#define free arena_keep
#define strtod no_strtod
#include <cJSON.c> /* NOLINT(bugprone-suspicious-include) */

/* Gives `value` the structure of `item`, and returns the entry after its subtree. */
static llmw_json *nest(llmw_json *value, const cJSON *item, const char *end) {
  llmw_json *next = value + 1;
  if (value->type < LLMW_JSON_ARRAY) return next;
  const char *content_end = value->private_source.data + 1;
  for (const cJSON *child_item = item->child; child_item; child_item = child_item->next) {
    llmw_json *child = child_item->string ? next + 1 : next;
    child->is_member = child_item->string != NULL;
    child->is_last = !child_item->next;
    next = nest(child, child_item, end);
    content_end = child->private_source.data + child->private_source.len;
  }
  value->private_source =
      llmw_text_between(value->private_source.data, llmw_scan_space(content_end, end) + 1);
  value->size = (uint32_t)(next - value);
  return next;
}

llmw_json_result llmw_tree_nest(llmw_buffer *values, llmw_string outline, const char *end) {
  /* cJSON makes an item before it sees that a value is missing, hence the spare ones. */
  size_t items = LLMW_ITEM_COUNT(llmw_json, *values) + 2;
  llmw_buffer arena = {0};
  if (!llmw_buffer_grow(&arena, items * sizeof(cJSON))) return LLMW_JSON_NO_MEMORY;
  current_arena = &arena;
  parse_buffer input = {
      .content = (const unsigned char *)outline.data, .length = outline.len, .hooks = global_hooks};
  cJSON *tree = cJSON_New_Item(&input.hooks);
  bool is_valid = parse_value(tree, &input) && input.offset == outline.len;
  current_arena = NULL;
  if (is_valid) {
    llmw_json *root = LLMW_ITEMS(llmw_json, *values);
    root->is_last = true;
    nest(root, tree, end);
  }
  llmw_buffer_free(&arena);
  return is_valid ? LLMW_JSON_OK : LLMW_JSON_INVALID;
}
