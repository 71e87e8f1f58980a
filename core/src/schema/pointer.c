#include "schema/pointer.h"

static int hex_value(char digit) { return (digit & 15) + (digit > '9' ? 9 : 0); }

/* Decodes the step after the '/' at `at` into `key`, and returns where it ends. */
static size_t read_step(llmw_buffer *key, llmw_string pointer, size_t at) {
  key->len = 0;
  while (++at < pointer.len && pointer.data[at] != '/') {
    char c = pointer.data[at];
    if (c == '%' && at + 2 < pointer.len) {
      c = (char)(hex_value(pointer.data[at + 1]) << 4 | hex_value(pointer.data[at + 2]));
      at += 2;
    } else if (c == '~' && at + 1 < pointer.len) {
      c = pointer.data[++at] == '1' ? '/' : '~';
    }
    llmw_buffer_add_char(key, c);
  }
  return at;
}

static llmw_json *follow(llmw_resolver *resolver, llmw_string pointer) {
  if (!llmw_text_is(pointer, "#|#/*")) return NULL;
  llmw_json *target = resolver->root;
  llmw_buffer key = {0};
  for (size_t at = 1; target && at < pointer.len;) {
    at = read_step(&key, pointer, at);
    llmw_string step = llmw_buffer_text(&key);
    target = target->type == LLMW_JSON_ARRAY
                 ? llmw_index_item(&resolver->index, target, llmw_text_number(step, 1))
                 : llmw_index_member(&resolver->index, target, step);
  }
  resolver->index.failed |= key.failed;
  llmw_buffer_free(&key);
  return target;
}

llmw_json *llmw_schema_target(llmw_resolver *resolver, llmw_json *schema) {
  llmw_json *reference = llmw_index_member(&resolver->index, schema, LLMW_LITERAL("$ref"));
  if (!llmw_json_is(reference, LLMW_JSON_STRING)) return NULL;
  llmw_map_value *known = llmw_map_at(&resolver->targets, (uintptr_t)reference);
  if (!known) {
    resolver->index.failed = true;
    return NULL;
  }
  if (!known->pointer) {
    llmw_json *target = follow(resolver, llmw_json_text(reference));
    known->pointer = target ? target : reference; /* Itself stands for none. */
  }
  return known->pointer == reference ? NULL : (llmw_json *)known->pointer;
}

void llmw_resolver_free(llmw_resolver *resolver) {
  llmw_index_free(&resolver->index);
  llmw_map_free(&resolver->targets);
}
