/* Finds where a text stops being JSON, which the parser does not say. */
#include "request/request.h"
#include "json/live.h"

size_t llmw_syntax_error_offset(llmw_string json) {
  llmw_live_json live = {.max_depth = LLMW_JSON_DEEPEST};
  llmw_token token;
  for (size_t at = 0; at < json.len; at++) {
    for (llmw_string byte = {json.data + at, 1}; llmw_live_json_next(&live, &byte, &token);) {
      if (token.type == LLMW_TOKEN_INVALID) return at;
    }
  }
  return json.len;
}
