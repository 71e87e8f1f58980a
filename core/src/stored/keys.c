#include "stored/keys.h"

const char *const llmw_prose_keys[] = {"text", "thinking", "refusal", "transcript"};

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
