/* What a provider says beside the content, such as logprobs and safety ratings, kept as JSON. */
#include "aggregate/internal.h"
#include "json/write.h"

static llmw_buffer *find(const llmw_candidate *candidate, llmw_extra_group group, const char *key) {
  for (size_t i = 0; i < LLMW_ITEM_COUNT(llmw_extra, candidate->extras); i++) {
    llmw_extra *extra = &LLMW_ITEMS(llmw_extra, candidate->extras)[i];
    if (extra->group == group && llmw_text_is(llmw_text_of(key), extra->key)) return &extra->json;
  }
  return NULL;
}

llmw_string llmw_extra_json(const llmw_candidate *candidate, const char *key) {
  const llmw_buffer *json = find(candidate, LLMW_EXTRA_CUSTOM, key);
  return json ? llmw_buffer_text(json) : LLMW_NO_TEXT;
}

static llmw_buffer *extra_at(llmw_candidate *candidate, llmw_extra_group group, const char *key) {
  llmw_buffer *known = find(candidate, group, key);
  if (known) return known;
  size_t count = LLMW_ITEM_COUNT(llmw_extra, candidate->extras);
  llmw_extra extra = {.group = group, .key = key};
  if (!llmw_push(candidate->response, &candidate->extras, &extra, sizeof extra)) return NULL;
  return &LLMW_ITEMS(llmw_extra, candidate->extras)[count].json;
}

void llmw_set_extra(llmw_candidate *candidate, llmw_extra_group group, const char *key,
                    llmw_json *value) {
  llmw_buffer *json = candidate && value ? extra_at(candidate, group, key) : NULL;
  if (!json) return;
  llmw_string source = llmw_json_source(value);
  if (source.len > json->len && !llmw_afford(candidate->response, source.len - json->len)) return;
  llmw_buffer_set(json, source);
  llmw_check(candidate->response, json);
}

void llmw_set_extra_text(llmw_candidate *candidate, const char *key, llmw_string text) {
  llmw_buffer *json = extra_at(candidate, LLMW_EXTRA_CUSTOM, key);
  if (!json) return;
  json->len = 0;
  llmw_write_string(json, NULL, text);
  llmw_check(candidate->response, json);
}

void llmw_add_extra(llmw_candidate *candidate, llmw_extra_group group, const char *key,
                    llmw_json *items) {
  if (!candidate || !items || (items->type >= LLMW_JSON_ARRAY && items->size == 1)) return;
  llmw_forbid_replay(candidate->response);
  llmw_buffer *json = extra_at(candidate, group, key);
  if (!json || !llmw_afford(candidate->response, items->source.len)) return;
  if (json->len) {
    json->len--; /* Opens the array again. */
  } else {
    llmw_write_open(json, NULL, '[');
  }
  if (items->type != LLMW_JSON_ARRAY) llmw_write_value(json, NULL, items);
  LLMW_EACH_ITEM (item, items) llmw_write_value(json, NULL, item);
  llmw_write_close(json, ']');
  llmw_check(candidate->response, json);
}

void llmw_copy_extras(llmw_candidate *candidate, llmw_json *object, const char *const *keys) {
  for (; object && *keys; keys++) {
    llmw_set_extra(candidate, LLMW_EXTRA_CUSTOM, *keys, llmw_json_get(object, *keys));
  }
}

bool llmw_write_extras(llmw_buffer *out, const char *key, const llmw_candidate *candidate,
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
