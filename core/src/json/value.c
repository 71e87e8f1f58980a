#define LLMW_JSON_INTERNALS
#include "json/value.h"

#include "json/scalar.h"

static llmw_json *mark_found(llmw_json *value) {
  if (value) value->private_access |= LLMW_JSON_FOUND;
  return value;
}

static llmw_json *first_child(llmw_json *container, llmw_json_type type) {
  if (!llmw_json_is(container, type) || container->size == 1) return NULL;
  return container + 1 + (type == LLMW_JSON_OBJECT);
}

static llmw_json *next_child(llmw_json *child) {
  return child->is_last ? NULL : child + child->size + child->is_member;
}

llmw_json *llmw_json_first(llmw_json *container, llmw_json_type type) {
  return mark_found(first_child(container, type));
}

llmw_json *llmw_json_next(llmw_json *child) { return child ? mark_found(next_child(child)) : NULL; }

llmw_json *llmw_json_string_item(llmw_json *array, int64_t index) {
  if (!llmw_json_is(array, LLMW_JSON_ARRAY) || (uint64_t)index >= array->size - 1) return NULL;
  return mark_found(array + 1 + index)->type == LLMW_JSON_STRING ? array + 1 + index : NULL;
}

llmw_json *llmw_json_member(llmw_json *object, llmw_string key) {
  if (!llmw_json_is(object, LLMW_JSON_OBJECT)) return NULL;
  for (llmw_json *name = object + 1, *end = object + object->size; name < end;
       name += 1 + name[1].size) {
    if (name->private_text.len == key.len &&
        llmw_scan_equal(name->private_text.data, key.data, key.len))
      return mark_found(name + 1);
  }
  return NULL;
}

bool llmw_json_has(llmw_json *object, const char *key) {
  return llmw_json_member(object, llmw_text_of(key)) != NULL;
}

static bool has_value(const llmw_json *value) {
  if (!value || value->type == LLMW_JSON_NULL) return false;
  return value->type != LLMW_JSON_STRING || value->private_text.len > 0;
}

LLMW_OUT_OF_LINE llmw_json *llmw_json_get(llmw_json *object, const char *path) {
  static const bool ends_key[256] = {['\0'] = true, ['.'] = true, ['|'] = true};
  if (!object) return NULL;
  for (llmw_json *value = object;; path++) {
    const char *key = path;
    while (!ends_key[(unsigned char)*path]) path++;
    if (value) value = llmw_json_member(value, llmw_text_between(key, path));
    if (*path == '.') continue;
    if (has_value(value)) return value;
    if (!*path) return NULL;
    value = object;
  }
}

LLMW_OUT_OF_LINE llmw_string llmw_json_text(llmw_json *string) {
  if (!string) return LLMW_NO_TEXT;
  string->private_access |= LLMW_JSON_INSPECTED;
  if (string->is_deferred) llmw_json_decode_scalar(string, (char *)string->private_text.data);
  return string->private_text;
}

LLMW_OUT_OF_LINE llmw_string llmw_json_text_at(llmw_json *object, const char *path) {
  return llmw_json_text(llmw_json_get(object, path));
}

LLMW_OUT_OF_LINE llmw_string llmw_json_source(llmw_json *value) {
  if (!value) return LLMW_NO_TEXT;
  for (uint32_t i = 0; i < value->size; i++) value[i].private_access |= LLMW_JSON_INSPECTED;
  return value->private_source;
}

LLMW_OUT_OF_LINE bool llmw_json_is_compact(const llmw_json *value) {
  size_t len = 0;
  for (const llmw_json *next = value; next < value + value->size; next++) {
    if (next->was_sanitized || next->type == LLMW_JSON_OPAQUE) return false;
    len += next->type >= LLMW_JSON_ARRAY ? sizeof "{}" - 1 : next->private_source.len;
    len += next != value && !next->is_last; /* A comma or a colon. */
  }
  return len == value->private_source.len;
}

LLMW_OUT_OF_LINE bool llmw_json_is_word(llmw_json *string, const char *words) {
  return string && llmw_text_is(llmw_json_text(string), words);
}

bool llmw_json_matches(llmw_json *object, const char *path, const char *words) {
  return llmw_json_is_word(llmw_json_get(object, path), words);
}

bool llmw_json_flag(llmw_json *object, const char *path) {
  return llmw_json_is(llmw_json_get(object, path), LLMW_JSON_TRUE);
}

LLMW_OUT_OF_LINE int64_t llmw_json_number(llmw_json *value) {
  if (!value) return -1;
  bool is_number = value->type == LLMW_JSON_NUMBER;
  return llmw_text_number(is_number ? llmw_json_source(value) : llmw_json_text(value), 1);
}

int64_t llmw_json_count(llmw_json *object, const char *path) {
  return llmw_json_number(llmw_json_get(object, path));
}
