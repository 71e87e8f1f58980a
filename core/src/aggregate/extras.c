/* What a provider says beside the content, such as logprobs and safety ratings, kept as JSON. */
#include <string.h>

#include "aggregate/internal.h"
#include "aggregate/turn.h"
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

void llmw_set_extra_json(llmw_candidate *candidate, llmw_extra_group group, const char *key,
                         llmw_string source) {
  if (key && llmw_text_equal(source, json_of(find(candidate, group, key)))) return;
  llmw_buffer *json =
      key ? extra_at(candidate, group, key) : &llmw_edit(candidate)->custom_metadata;
  if (!json) return;
  if (source.len > json->len && !llmw_count_content(candidate->response, source.len - json->len))
    return;
  llmw_buffer_set(json, source);
  llmw_check_buffer(candidate->response, json);
}

void llmw_set_extra(llmw_candidate *candidate, llmw_extra_group group, const char *key,
                    llmw_json *value) {
  if (candidate && value) llmw_set_extra_json(candidate, group, key, llmw_json_source(value));
}

static bool has_value(llmw_json *value) {
  return value->type != LLMW_JSON_NULL && !llmw_text_is(llmw_json_source(value), "0");
}

static llmw_label label_of_key(llmw_json *member, llmw_label scope) {
  return llmw_text_hash(scope, llmw_json_text(llmw_json_key(member))) | 1;
}

/* Returns whether `known` has added anything to `added`. */
static bool write_merged(llmw_response *response, llmw_buffer *out, llmw_json *known,
                         llmw_json *added) {
  enum {
    IS_KNOWN = 1,
    IS_WRITTEN = 2,
    MOST_VALUES_TO_SEARCH = 256
  };
  llmw_map keys = {0};
  bool has_added = false;
  llmw_write_open(out, NULL, '{');
  LLMW_EACH_MEMBER (value, known) llmw_count_key(response, &keys, label_of_key(value, IS_KNOWN));
  LLMW_EACH_MEMBER (value, added) {
    if (!has_value(value) && llmw_count_key(response, &keys, label_of_key(value, IS_KNOWN)))
      continue;
    llmw_count_key(response, &keys, label_of_key(value, IS_WRITTEN));
    llmw_json *before =
        known && known->size < MOST_VALUES_TO_SEARCH && value->type == LLMW_JSON_OBJECT
            ? llmw_json_member(known, llmw_json_text(llmw_json_key(value)))
            : NULL;
    llmw_write_value(out, NULL, llmw_json_key(value));
    llmw_buffer_add_char(out, ':');
    if (llmw_json_is(before, LLMW_JSON_OBJECT)) {
      has_added |= write_merged(response, out, before, value);
    } else {
      llmw_write_value(out, NULL, value);
    }
  }
  LLMW_EACH_MEMBER (value, known) {
    if (llmw_count_key(response, &keys, label_of_key(value, IS_WRITTEN))) continue;
    llmw_write_member(out, value);
    has_added = true;
  }
  llmw_write_close(out, '}');
  llmw_map_free(&keys);
  return has_added;
}

static llmw_string after_digits(llmw_string text) {
  while (text.len && llmw_is_digit(text.data[0])) text = llmw_text_from(text, 1);
  return text;
}

/* Whether `added` is `known` with other numbers, none of them newly 0, as most usage reports are.
 */
static bool replaces_all(llmw_string known, llmw_string added) {
  for (;;) {
    size_t same =
        llmw_scan_same(known.data, added.data, known.len < added.len ? known.len : added.len);
    if (same == added.len || same == known.len) return known.len == added.len;
    while (same && llmw_is_digit(added.data[same - 1])) same--;
    bool is_value = same && (added.data[same - 1] == ':' || added.data[same - 1] == ' ');
    if (!is_value || added.data[same] == '0' || !llmw_is_digit(added.data[same])) return false;
    known = after_digits(llmw_text_from(known, same));
    added = after_digits(llmw_text_from(added, same));
  }
}

void llmw_merge_extra(llmw_candidate *candidate, const char *key, llmw_json *object) {
  if (!candidate || !llmw_json_is(object, LLMW_JSON_OBJECT)) return;
  llmw_response *response = candidate->response;
  llmw_string before =
      key ? llmw_extra_json(candidate, key) : llmw_buffer_text(&candidate->custom_metadata);
  llmw_buffer merged = {0};
  bool is_merged = false;
  if (before.len && !replaces_all(before, llmw_json_source(object))) {
    /* What is known counts again, which bounds the work of many merges. */
    if (!llmw_count_content(response, before.len)) return;
    llmw_document known = {0};
    is_merged =
        write_merged(response, &merged, llmw_parse_content(response, &known, before), object);
    llmw_document_free(&known);
    llmw_check_buffer(response, &merged);
  }
  llmw_set_extra_json(candidate, LLMW_EXTRA_CUSTOM, key,
                      is_merged ? llmw_buffer_text(&merged) : llmw_json_source(object));
  llmw_buffer_free(&merged);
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

llmw_string llmw_prompt_details(llmw_response *response) {
  return json_of(find(&response->first, LLMW_EXTRA_USAGE, "promptTokensDetails"));
}

void llmw_write_usage_extras(llmw_buffer *out, llmw_response *response) {
  llmw_write_extras(out, "usageMetadata", &response->first, LLMW_EXTRA_USAGE);
}
