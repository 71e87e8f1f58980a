/* Follows a reference such as "#/$defs/Page%3CUser%3E": a JSON Pointer in a URI's fragment. */
#include "schema/rewriter.h"

static int hex_value(char digit) { return (digit & 15) + (digit > '9' ? 9 : 0); }

static llmw_json *child_of(llmw_json *parent, llmw_string key) {
  int64_t index = llmw_text_number(key, 1);
  LLMW_EACH_ITEM (item, parent) {
    if (index-- == 0) return item;
  }
  return llmw_json_member(parent, key);
}

llmw_json *llmw_schema_target(const llmw_rewriter *self, llmw_json *schema) {
  llmw_string pointer = llmw_json_text_at(schema, "$ref");
  if (!llmw_text_is(pointer, "#|#/*")) return NULL;
  llmw_json *target = self->root;
  for (size_t at = 1; at < pointer.len;) {
    llmw_buffer key = {0};
    while (++at < pointer.len && pointer.data[at] != '/') {
      char c = pointer.data[at];
      if (c == '%' && at + 2 < pointer.len) {
        c = (char)(hex_value(pointer.data[at + 1]) << 4 | hex_value(pointer.data[at + 2]));
        at += 2;
      } else if (c == '~' && at + 1 < pointer.len) {
        c = pointer.data[++at] == '1' ? '/' : '~';
      }
      llmw_buffer_add_char(&key, c);
    }
    target = child_of(target, llmw_buffer_text(&key));
    self->encoder->is_out_of_memory |= key.failed;
    llmw_buffer_free(&key);
  }
  return target;
}
