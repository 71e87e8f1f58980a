/* What a provider says beside the content, such as logprobs and safety ratings, kept as JSON. */
#include <string.h>

#include "aggregate/internal.h"
#include "json/write.h"

static const llmw_extra *find(llmw_candidate *candidate, llmw_extra_group group, const char *key) {
  for (size_t i = 0; i < LLMW_ITEM_COUNT(llmw_extra, candidate->extras); i++) {
    const llmw_extra *extra = &LLMW_ITEMS(llmw_extra, candidate->extras)[i];
    if (extra->group == group && (extra->key == key || strcmp(extra->key, key) == 0)) return extra;
  }
  return NULL;
}

static llmw_string json_of(const llmw_extra *extra) {
  return extra ? llmw_buffer_text(&extra->json) : LLMW_NO_TEXT;
}

llmw_string llmw_extra_json(llmw_candidate *candidate, const char *key) {
  return json_of(find(candidate, LLMW_EXTRA_CUSTOM, key));
}

static llmw_buffer *extra_at(llmw_candidate *candidate, llmw_extra_group group, const char *key) {
  llmw_buffer *extras = &llmw_edit(candidate)->extras;
  llmw_extra *extra = (llmw_extra *)find(candidate, group, key);
  if (!extra && (extra = llmw_buffer_extend(extras, sizeof *extra))) {
    *extra = (llmw_extra){.group = group, .key = key};
  }
  llmw_check_buffer(candidate->response, extras);
  return extra ? &extra->json : NULL;
}

void llmw_set_extra(llmw_candidate *candidate, llmw_extra_group group, const char *key,
                    llmw_json *value) {
  llmw_string source = llmw_json_source(value);
  if (!candidate || !value || llmw_text_equal(source, json_of(find(candidate, group, key)))) return;
  llmw_buffer *json = extra_at(candidate, group, key);
  if (!json) return;
  if (source.len > json->len && !llmw_count_content(candidate->response, source.len - json->len))
    return;
  llmw_buffer_set(json, source);
  llmw_check_buffer(candidate->response, json);
}

static bool has_value(llmw_json *value) {
  return value->type != LLMW_JSON_NULL && !llmw_text_is(llmw_json_source(value), "0");
}

static llmw_label label_of_key(llmw_json *member) {
  return llmw_text_hash(1, llmw_json_text(llmw_json_key(member))) | 1;
}

static void write_merged(llmw_response *response, llmw_buffer *out, llmw_json *known,
                         llmw_json *added) {
  llmw_map keys = {0};
  llmw_write_open(out, NULL, '{');
  LLMW_EACH_MEMBER (value, added) {
    if (has_value(value) && !llmw_count_key(response, &keys, label_of_key(value)))
      llmw_write_member(out, value);
  }
  llmw_json *const rest[] = {known, added};
  for (size_t i = 0; i < LLMW_COUNT(rest); i++) {
    LLMW_EACH_MEMBER (value, rest[i]) {
      if (!llmw_count_key(response, &keys, label_of_key(value))) llmw_write_member(out, value);
    }
  }
  llmw_write_close(out, '}');
  llmw_map_free(&keys);
}

void llmw_merge_extra(llmw_candidate *candidate, const char *key, llmw_json *object) {
  if (!candidate || !llmw_json_is(object, LLMW_JSON_OBJECT)) return;
  llmw_response *response = candidate->response;
  llmw_buffer *json =
      key ? extra_at(candidate, LLMW_EXTRA_CUSTOM, key) : &llmw_edit(candidate)->custom_metadata;
  /* What is known counts again, which bounds the work of many merges. */
  if (!json || !llmw_count_content(response, json->len + llmw_json_source(object).len)) return;
  llmw_document known = {0};
  llmw_buffer merged = {0};
  write_merged(response, &merged, llmw_parse_content(response, &known, llmw_buffer_text(json)),
               object);
  llmw_document_free(&known);
  llmw_buffer_free(json);
  *json = merged;
  llmw_check_buffer(response, json);
}

void llmw_set_extra_text(llmw_candidate *candidate, const char *key, llmw_string text) {
  llmw_buffer *json = extra_at(candidate, LLMW_EXTRA_CUSTOM, key);
  if (!json) return;
  json->len = 0;
  llmw_write_string(json, NULL, text);
  llmw_check_buffer(candidate->response, json);
}

void llmw_add_extra(llmw_candidate *candidate, llmw_extra_group group, const char *key,
                    llmw_json *items) {
  if (!candidate || !items || (items->type >= LLMW_JSON_ARRAY && items->size == 1)) return;
  llmw_buffer *json = extra_at(candidate, group, key);
  if (!json || !llmw_count_content(candidate->response, llmw_json_source(items).len)) return;
  if (json->len) {
    json->len--; /* Opens the array again. */
  } else {
    llmw_write_open(json, NULL, '[');
  }
  if (items->type != LLMW_JSON_ARRAY) llmw_write_value(json, NULL, items);
  LLMW_EACH_ITEM (item, items) llmw_write_value(json, NULL, item);
  llmw_write_close(json, ']');
  llmw_check_buffer(candidate->response, json);
}

void llmw_copy_extras(llmw_candidate *candidate, llmw_json *object, const char *const *keys) {
  for (; object && *keys; keys++) {
    llmw_set_extra(candidate, LLMW_EXTRA_CUSTOM, *keys, llmw_json_get(object, *keys));
  }
}

bool llmw_write_extras(llmw_buffer *out, const char *key, llmw_candidate *candidate,
                       llmw_extra_group group) {
  bool has_any = false;
  for (size_t i = 0; i < LLMW_ITEM_COUNT(llmw_extra, candidate->extras); i++) {
    const llmw_extra *extra = &LLMW_ITEMS(llmw_extra, candidate->extras)[i];
    if (extra->group != group) continue;
    if (!has_any) llmw_write_open(out, key, '{');
    has_any = true;
    llmw_write_source(out, extra->key, llmw_buffer_text(&extra->json));
  }
  if (has_any) llmw_write_close(out, '}');
  return has_any;
}
