#include "relay/values.h"

void llmw_write_arguments_object(llmw_buffer *out, const char *key, const llmw_reply_part *call) {
  bool is_json = call->has_json_args && !call->is_custom;
  if (is_json && llmw_text_is(llmw_text_trim(call->text), "{*")) {
    llmw_write_source(out, key, call->text);
    return;
  }
  llmw_write_open(out, key, '{');
  (is_json ? llmw_write_source : llmw_write_string)(out, "input", call->text);
  llmw_write_close(out, '}');
}

void llmw_write_text_block(llmw_buffer *out, llmw_string text) {
  if (!text.len) return;
  llmw_write_open(out, NULL, '{');
  llmw_write_word(out, "type", "text");
  llmw_write_string(out, "text", text);
  llmw_write_close(out, '}');
}

bool llmw_is_final_image(llmw_reply *reply, const llmw_reply_part *part) {
  (void)reply;
  return !part->is_thought && part->text.len && llmw_text_is(part->name, "image/*");
}

static void write_and_free(llmw_reply *reply, const char *key, llmw_buffer *text) {
  llmw_write_string(&reply->out, key, llmw_buffer_text(text));
  llmw_check_memory(reply, text);
  llmw_buffer_free(text);
}

void llmw_write_error_message(llmw_reply *reply, const llmw_reply_error *error,
                              const char *overflow) {
  llmw_buffer message = {0};
  if (error->client_kind == LLMW_ERROR_CONTEXT_LENGTH &&
      !llmw_text_starts(error->message, llmw_text_of(overflow)))
    llmw_buffer_add_literal(&message, overflow);
  llmw_buffer_add(&message, error->message);
  write_and_free(reply, "message", &message);
}

size_t llmw_write_joined_prose(llmw_reply *reply, const char *key, size_t index) {
  llmw_reply_part first = llmw_part_in(reply, index);
  llmw_buffer text = {0};
  for (; index < llmw_part_count(reply); index++) {
    llmw_reply_part part = llmw_part_in(reply, index);
    if (part.kind != first.kind || part.candidate != first.candidate) break;
    llmw_buffer_add(&text, part.text);
  }
  write_and_free(reply, key, &text);
  return index - 1;
}
