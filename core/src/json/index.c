#include "json/index.h"

enum {
  WIDEST_UNINDEXED = 16 /* Children. Searching so few costs less than hashing them. */
};

static llmw_json *first_child(llmw_json *container) {
  return llmw_json_first(container, (llmw_json_type)container->type);
}

/* A member's key, or a string in an array. */
static llmw_string name_of(llmw_json *child) {
  return llmw_json_text(child->is_member ? llmw_json_key(child) : child);
}

static bool is_named(llmw_json *child, llmw_string name) {
  return (child->is_member || child->type == LLMW_JSON_STRING) &&
         llmw_text_equal(name_of(child), name);
}

/* The map has three kinds of key: a container's address, which says that it is indexed; odd ones
 * for names; and even ones with the top bit set for positions. */
static uint64_t name_key(const llmw_json *container, llmw_string name) {
  return llmw_text_hash((uintptr_t)container, name) | 1;
}

static uint64_t position_key(const llmw_json *array, int64_t position) {
  llmw_string bytes = {(const char *)&position, sizeof position};
  return llmw_text_hash((uintptr_t)array, bytes) << 1 | UINT64_C(1) << 63;
}

/* The first child with a key keeps it. */
static void add(llmw_json_index *index, uint64_t key, const llmw_json *child) {
  llmw_map_value *slot = llmw_map_at(&index->children, key);
  if (!slot) index->failed = true;
  if (slot && !slot->pointer) slot->pointer = child;
}

static llmw_json *find(llmw_json_index *index, llmw_json *container, uint64_t key) {
  if (!llmw_map_get(&index->children, (uintptr_t)container).pointer) {
    add(index, (uintptr_t)container, container);
    int64_t position = 0;
    for (llmw_json *child = first_child(container); child; child = llmw_json_next(child)) {
      if (child->is_member || child->type == LLMW_JSON_STRING)
        add(index, name_key(container, name_of(child)), child);
      if (!child->is_member) add(index, position_key(container, position++), child);
    }
  }
  return (llmw_json *)llmw_map_get(&index->children, key).pointer;
}

static llmw_json *find_named(llmw_json_index *index, llmw_json *container, llmw_string name) {
  llmw_json *child = first_child(container);
  for (size_t i = 0; child && i < WIDEST_UNINDEXED; i++, child = llmw_json_next(child)) {
    if (is_named(child, name)) return child;
  }
  if (!child || index->failed) return NULL;
  llmw_json *found = find(index, container, name_key(container, name));
  if (!found || (found > container && found < container + container->size && is_named(found, name)))
    return found;
  /* Two names have one hash. */
  while (child && !is_named(child, name)) child = llmw_json_next(child);
  return child;
}

llmw_json *llmw_index_member(llmw_json_index *index, llmw_json *object, llmw_string key) {
  return llmw_json_is(object, LLMW_JSON_OBJECT) ? find_named(index, object, key) : NULL;
}

bool llmw_index_has_string(llmw_json_index *index, llmw_json *array, llmw_string text) {
  return llmw_json_is(array, LLMW_JSON_ARRAY) && find_named(index, array, text);
}

llmw_json *llmw_index_item(llmw_json_index *index, llmw_json *array, int64_t position) {
  if (!llmw_json_is(array, LLMW_JSON_ARRAY) || position < 0 || index->failed) return NULL;
  if (position >= WIDEST_UNINDEXED) return find(index, array, position_key(array, position));
  llmw_json *item = first_child(array);
  while (position--) item = llmw_json_next(item);
  return item;
}

void llmw_index_free(llmw_json_index *index) { llmw_map_free(&index->children); }
