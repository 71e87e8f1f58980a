#include "stored/keys.h"

#include "json/write.h"

const char *const llmw_prose_keys[] = {"text", "thinking", "refusal", "transcript"};

bool llmw_is_stream_id(llmw_string id) {
  for (size_t i = 0; i < id.len; i++) {
    char c = id.data[i];
    bool is_letter = (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z');
    if (!is_letter && !llmw_is_digit(c) && c != '-' && c != '_') return false;
  }
  return id.len && id.len <= LLMW_LONGEST_STREAM_ID;
}

llmw_part_kind llmw_kind_of_stored_prose(llmw_json *part) {
  if (llmw_json_has(part, "transcript")) return LLMW_PART_TRANSCRIPT;
  if (llmw_json_has(part, "refusal")) return LLMW_PART_REFUSAL;
  return llmw_json_flag(part, "thought") ? LLMW_PART_THINKING : LLMW_PART_TEXT;
}

void llmw_write_rare_members(llmw_buffer *out, llmw_json *part, bool is_thought_rare) {
  static const char *const keys[] = {"phase",    "approvalRequest", "approvalToken",
                                     "withheld", "discarded",       "thought"};
  for (size_t i = 0; i < LLMW_COUNT(keys) - !is_thought_rare; i++) {
    llmw_json *value = llmw_json_get(part, keys[i]);
    if (value && !out->len) llmw_write_open(out, NULL, '{');
    llmw_write_value(out, keys[i], value);
  }
  if (out->len) llmw_write_close(out, '}');
}

void llmw_write_inside(llmw_buffer *out, llmw_string object) {
  if (object.len > 2) llmw_write_source(out, NULL, (llmw_string){object.data + 1, object.len - 2});
}

bool llmw_is_last_chunk(llmw_json *stored) {
  return llmw_json_flag(stored, "turnComplete") || llmw_is_synthetic(stored) ||
         llmw_json_is(llmw_json_get(stored, "partial"), LLMW_JSON_FALSE);
}

bool llmw_is_synthetic(llmw_json *stored) {
  /* These first words tell one that has no marker: ADK's, or one that was stored without. */
  return llmw_json_flag(stored, "synthetic") ||
         llmw_json_matches(stored, "errorMessage", "LLM call failed for model *");
}

llmw_json *llmw_passage_of(llmw_json *citation, const char *key, llmw_json *passages) {
  llmw_json *value = llmw_json_get(citation, key);
  if (!llmw_json_is(value, LLMW_JSON_NUMBER)) return value;
  return llmw_json_string_item(passages, llmw_json_number(value));
}

bool llmw_is_from_later_release(llmw_json *stored) {
  return llmw_json_count(stored, "llmweave") > (llmw_json_get(stored, "passages|run") ? 2 : 1);
}
