/* The tree is made with cJSON's constructors. cJSON_Parse is not used: it writes a static variable,
 * which is a data race, and would link 6 kB of strtod into the wasm. */
#define LLMW_JSON_INTERNALS
#include "json/tree.h"

#include <cJSON.h>
#include <pthread.h>

/* cJSON's hooks take no context, so the arena waits here for the length of one parse. */
static _Thread_local llmw_buffer *current_arena;

static void *arena_take(size_t size) {
  if (current_arena->capacity - current_arena->len < size) return NULL;
  current_arena->len += size;
  return current_arena->data + current_arena->len - size;
}

static void arena_keep(void *memory) { (void)memory; }

static void set_hooks(void) { cJSON_InitHooks(&(cJSON_Hooks){arena_take, arena_keep}); }

LLMW_TINY bool take(const char **outline, char token) {
  bool is_next = **outline == token;
  *outline += is_next;
  return is_next;
}

/* The value that `outline` starts with; NULL if there is none. The scanner has limited its depth.
 */
static cJSON *build(const char **outline) {
  if (take(outline, LLMW_OUTLINE_SCALAR)) return cJSON_CreateNull();
  bool is_object = take(outline, '{');
  if (!is_object && !take(outline, '[')) return NULL;
  cJSON *container = is_object ? cJSON_CreateObject() : cJSON_CreateArray();
  char closer = is_object ? '}' : ']';
  if (take(outline, closer)) return container;
  do {
    if (is_object && !take(outline, LLMW_OUTLINE_KEY)) return NULL;
    cJSON *child = build(outline);
    if (!child) return NULL;
    if (is_object) {
      cJSON_AddItemToObjectCS(container, "", child);
    } else {
      cJSON_AddItemToArray(container, child);
    }
  } while (take(outline, ','));
  return take(outline, closer) ? container : NULL;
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

llmw_json_result llmw_tree_nest(llmw_buffer *values, const char *outline, const char *end) {
  static pthread_once_t hooks_once = PTHREAD_ONCE_INIT;
  pthread_once(&hooks_once, set_hooks);
  if (!values->len) return LLMW_JSON_INVALID;
  llmw_buffer arena = {0};
  if (!llmw_buffer_grow(&arena, LLMW_ITEM_COUNT(llmw_json, *values) * sizeof(cJSON)))
    return LLMW_JSON_NO_MEMORY;
  current_arena = &arena;
  const cJSON *tree = build(&outline);
  current_arena = NULL;
  bool is_valid = tree && !*outline;
  if (is_valid) {
    llmw_json *root = LLMW_ITEMS(llmw_json, *values);
    root->is_last = true;
    nest(root, tree, end);
  }
  llmw_buffer_free(&arena);
  return is_valid ? LLMW_JSON_OK : LLMW_JSON_INVALID;
}
