/* Chat Completions has no field for reasoning, so compatible servers have made up several. A part
 * notes the key it came under, to be sent back the same way. */
#include "formats/openai-chat/read_response.h"
#include "json/write.h"

/* OpenRouter's typed blocks. Returns whether the detail had text. */
static bool read_detail(llmw_candidate *candidate, llmw_json *detail) {
  llmw_json *text = llmw_json_get(detail, "text|summary");
  llmw_json *data = llmw_json_get(detail, "data");
  llmw_json *signature = llmw_json_get(detail, "signature");
  if (!text && !data && !signature) return false;
  llmw_label label =
      llmw_label_text(llmw_label_number(SCOPE_DETAIL, llmw_json_count(detail, "index")),
                      llmw_json_text_at(detail, "type"));
  llmw_part *part = llmw_find_part(candidate, label);
  /* Indexes repeat: text that follows a signature is the next block. */
  bool is_signed = llmw_detail_of(part, LLMW_DETAIL_SIGNATURE).len;
  if (!part || data || (text && is_signed))
    part = llmw_begin_part(candidate, LLMW_PART_THINKING, label);
  llmw_set_detail(part, LLMW_DETAIL_NAME, LLMW_LITERAL("reasoning_details"));
  llmw_keep_fields(part, detail, "text|summary|data|signature", NULL);
  llmw_redact(part, data);
  llmw_append(part, text);
  llmw_set_signature(part, signature);
  return text != NULL;
}

static void note_reasoning(llmw_candidate *candidate, llmw_json *delta, bool has_text) {
  bool is_empty =
      !has_text && !chat_state_of(candidate)->has_empty_reasoning &&
      llmw_json_is(llmw_json_member(delta, LLMW_LITERAL("reasoning_content")), LLMW_JSON_STRING);
  if (is_empty) chat_state_mut(candidate)->has_empty_reasoning = true;
  if (has_text) chat_state_mut(candidate)->saw_reasoning = true;
}

/* DeepSeek refuses calls that come back without their `reasoning_content`, even an empty one. */
void llmw_keep_empty_reasoning(llmw_candidate *candidate) {
  const chat_state *state = chat_state_of(candidate);
  if (state->saw_reasoning || !state->has_empty_reasoning) return;
  chat_state_mut(candidate)->saw_reasoning = true;
  llmw_emit_if_pending(llmw_begin_part(candidate, LLMW_PART_THINKING, 0));
}

void llmw_read_chat_reasoning(llmw_candidate *candidate, llmw_json *delta) {
  static const char *const keys[] = {"reasoning_content", "reasoning", "reasoning_text"};
  bool has_text = false;
  LLMW_EACH_ITEM (detail, llmw_json_get(delta, "reasoning_details")) {
    has_text |= read_detail(candidate, detail);
  }
  /* Servers mirror one text under several keys. */
  for (size_t i = 0; i < LLMW_COUNT(keys) && !has_text; i++) {
    llmw_json *text = llmw_json_get(delta, keys[i]);
    if (llmw_json_is(text, LLMW_JSON_OBJECT)) text = llmw_json_get(text, "text");
    has_text = llmw_json_is(text, LLMW_JSON_STRING) || llmw_json_is(text, LLMW_JSON_NUMBER);
    if (!has_text) continue;
    llmw_part *part = llmw_current_or_new_part(candidate, LLMW_PART_THINKING);
    if (i && !llmw_has_input(part)) llmw_set_detail(part, LLMW_DETAIL_NAME, llmw_text_of(keys[i]));
    llmw_append(part, text);
  }
  if (!chat_state_of(candidate)->saw_reasoning) note_reasoning(candidate, delta, has_text);
  /* LiteLLM's blocks mirror the text too, and only they have the signature. */
  LLMW_EACH_ITEM (block, llmw_json_get(delta, "thinking_blocks")) {
    llmw_json *signature = llmw_json_get(block, "signature");
    llmw_part *part = signature ? llmw_current_or_new_part(candidate, LLMW_PART_THINKING) : NULL;
    llmw_set_signature(part, signature);
    llmw_close_part(part);
  }
}

static llmw_json *signing_provider(llmw_json *holder) {
  LLMW_EACH_MEMBER (provider, llmw_json_get(holder, "extra_content")) {
    if (llmw_json_get(provider, "thought_signature")) return provider;
  }
  return NULL;
}

llmw_json *llmw_extra_signature(llmw_json *holder) {
  return llmw_json_get(signing_provider(holder), "thought_signature");
}

void llmw_read_extra_signature(llmw_part *part, llmw_json *holder) {
  llmw_json *provider = part ? signing_provider(holder) : NULL;
  if (!provider) return;
  llmw_set_signature(part, llmw_json_get(provider, "thought_signature"));
  if (llmw_json_is_word(llmw_json_key(provider), "google")) return;
  llmw_buffer fields = {0};
  llmw_buffer_add_literal(&fields, "{\"extra_content\":{");
  llmw_write_string(&fields, NULL, llmw_json_text(llmw_json_key(provider)));
  llmw_buffer_add_literal(&fields, ":{}}}");
  if (llmw_check_buffer(llmw_response_of(llmw_candidate_of(part)), &fields))
    llmw_set_detail(part, LLMW_DETAIL_FIELDS, llmw_buffer_text(&fields));
  llmw_buffer_free(&fields);
}
