#define LLMW_JSON_INTERNALS
#include "json/tree.h"

#include <cJSON.h>
#include <pthread.h>

_Static_assert(LLMW_JSON_DEEPEST <= CJSON_NESTING_LIMIT, "cJSON would call deep JSON invalid.");

enum {
  ALIGNMENT = 8
};

/* Every parse writes cJSON's static error variable, and its hooks take no context. */
static pthread_mutex_t cjson_lock = PTHREAD_MUTEX_INITIALIZER;
static llmw_buffer *current_arena;

static void *arena_take(size_t size) {
  size = (size + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT;
  if (current_arena->capacity - current_arena->len < size) return NULL;
  current_arena->len += size;
  return current_arena->data + current_arena->len - size;
}

static void arena_keep(void *memory) { (void)memory; }

/* NULL unless the outline is one value. The tree lies in `arena`, and is freed with it. */
static const cJSON *parse(llmw_buffer *arena, llmw_string outline) {
  const char *end = NULL;
  pthread_mutex_lock(&cjson_lock);
  current_arena = arena;
  cJSON_InitHooks(&(cJSON_Hooks){arena_take, arena_keep});
  const cJSON *tree = cJSON_ParseWithLengthOpts(outline.data, outline.len, &end, false);
  current_arena = NULL;
  pthread_mutex_unlock(&cjson_lock);
  return end == outline.data + outline.len ? tree : NULL;
}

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
  const cJSON *tree = parse(&arena, outline);
  if (tree) {
    llmw_json *root = LLMW_ITEMS(llmw_json, *values);
    root->is_last = true;
    nest(root, tree, end);
  }
  llmw_json_result result = tree ? LLMW_JSON_OK : LLMW_JSON_INVALID;
  llmw_buffer_free(&arena);
  return result;
}
