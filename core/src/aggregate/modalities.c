/* The prompt's tokens by modality, in the form of Gemini's `promptTokensDetails`. */
#include "aggregate/internal.h"
#include "json/write.h"

/* Interactions has a list of `{modality, tokens}`, and OpenAI has members such as `audio_tokens`.
 */
static void write_modalities(llmw_buffer *out, llmw_json *counts) {
  static const char *const modalities[][2] = {{"text*", "TEXT"},
                                              {"image*", "IMAGE"},
                                              {"audio*", "AUDIO"},
                                              {"video*", "VIDEO"},
                                              {"document*", "DOCUMENT"}};
  for (llmw_json *item = llmw_json_first(counts, counts->type); item; item = llmw_json_next(item)) {
    llmw_json *name = item->is_member ? llmw_json_key(item) : llmw_json_get(item, "modality");
    int64_t count = item->is_member ? llmw_json_number(item) : llmw_json_count(item, "tokens");
    for (size_t i = 0; count > 0 && i < LLMW_COUNT(modalities); i++) {
      if (!llmw_json_is_word(name, modalities[i][0])) continue;
      if (!out->len) llmw_write_open(out, NULL, '[');
      llmw_write_open(out, NULL, '{');
      llmw_write_word(out, "modality", modalities[i][1]);
      llmw_write_count(out, "tokenCount", count);
      llmw_write_close(out, '}');
    }
  }
  if (out->len) llmw_write_close(out, ']');
}

void llmw_read_prompt_details(llmw_response *response, llmw_json *usage) {
  llmw_json *list = llmw_json_get(usage, "promptTokensDetails");
  llmw_json *counts = llmw_json_get(
      list ? NULL : usage,
      "prompt_tokens_details|input_tokens_details|input_token_details|input_tokens_by_modality");
  llmw_string json = llmw_json_source(llmw_json_is(list, LLMW_JSON_ARRAY) ? list : NULL);
  if (counts) {
    llmw_buffer *out = llmw_scratch(response);
    write_modalities(out, counts);
    if (llmw_check_buffer(response, out)) json = llmw_buffer_text(out);
  }
  if (json.len)
    llmw_set_extra_json(&response->first, LLMW_EXTRA_USAGE, "promptTokensDetails", json);
}
