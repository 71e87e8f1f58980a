/* Tells a call in the text from the same call as the server has parsed it. */
#include "markup/scanner.h"

/* How many calls there are of that origin, with this call's name and that `hash`. */
static size_t *count_of(llmw_part *call, bool is_tagged, uint64_t hash) {
  llmw_label scope = llmw_label_number(LLMW_SCOPE_TAGGED_CALL + is_tagged, (int64_t)hash);
  return llmw_number_at(call->candidate,
                        llmw_label_text(scope, llmw_detail_of(call, LLMW_DETAIL_NAME)));
}

/* Markup has no types, so a list may be the text of one, and true may be True. */
static uint64_t hash_words(uint64_t hash, llmw_json *value) {
  if (value->type >= LLMW_JSON_ARRAY) return hash;
  llmw_string text =
      value->type == LLMW_JSON_STRING ? llmw_json_text(value) : llmw_json_source(value);
  for (size_t i = 0; i < text.len; i++) {
    char c = (char)(text.data[i] | ' '); /* Lower case, which also makes { } of [ ]. */
    if (!llmw_is_space(text.data[i]) && c != '"' && c != ',' && c != ':' && c != '{' && c != '}')
      hash = llmw_label_number(hash, c);
  }
  return hash;
}

/* A server writes members in any order. */
static uint64_t hash_of(llmw_json *arguments) {
  uint64_t sum = 1;
  LLMW_EACH_MEMBER (value, arguments) {
    uint64_t hash = 0;
    for (llmw_json *each = llmw_json_key(value); each < value + value->size; each++)
      hash = hash_words(hash, each);
    sum += hash;
  }
  return sum;
}

bool llmw_may_be_repeat(llmw_part *call) {
  if (!call->response->settings->tool_tags) return false;
  size_t *count = count_of(call, !call->is_tagged, 0);
  bool may_be = count && *count;
  if ((count = count_of(call, call->is_tagged, 0))) ++*count;
  return may_be;
}

bool llmw_is_repeat(llmw_part *call, llmw_json *arguments) {
  if (!call->response->settings->tool_tags) return false;
  uint64_t hash = hash_of(arguments);
  size_t *count = count_of(call, !call->is_tagged, hash);
  if (call->is_hidden && count && *count) {
    --*count;
    return true;
  }
  if ((count = count_of(call, call->is_tagged, hash))) ++*count;
  return false;
}
