#include "stored/delta.h"

#include "stored/keys.h"
#include "json/write.h"

void llmw_write_fragment(llmw_buffer *out, const llmw_stored_fragment *fragment) {
  llmw_write_open(out, "partialToolCall", '{');
  llmw_write_count(out, "index", fragment->index);
  llmw_write_string(out, "id", fragment->id);
  llmw_write_string(out, "name", fragment->name);
  llmw_write_string(out, "partialArguments", fragment->arguments);
  if (fragment->is_custom) llmw_write_word(out, "kind", "custom");
  llmw_write_text(out, "namespace", fragment->space);
  llmw_write_close(out, '}');
}

void llmw_open_sole_part(llmw_buffer *out) {
  llmw_buffer_add(out, LLMW_LITERAL(",\"content\":{\"role\":\"model\",\"parts\":[{"));
}

void llmw_close_sole_part(llmw_buffer *out) { llmw_buffer_add(out, LLMW_LITERAL("}]}")); }

void llmw_write_prose(llmw_buffer *out, llmw_part_kind kind, llmw_string text) {
  bool is_thinking = kind == LLMW_PART_THINKING;
  llmw_write_string(out, llmw_prose_keys[is_thinking ? LLMW_PART_TEXT : kind], text);
  llmw_write_flag(out, "thought", is_thinking);
}
