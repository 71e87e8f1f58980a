/* Keeps a schema's references true while the schema around them changes. */
#include "schema/rewriter.h"
#include "json/write.h"

static bool names_definition(llmw_string pointer) {
  if (!llmw_text_is(pointer, "#/$defs/*|#/definitions/*")) return false;
  size_t steps = 0;
  for (size_t i = 0; i < pointer.len; i++) steps += pointer.data[i] == '/';
  return steps == 2;
}

/* In a closed schema only the root and its definitions are sure to keep their place and meaning. */
bool llmw_reference_may_dangle(llmw_rewriter *self, llmw_json *schema) {
  llmw_string pointer = llmw_json_text(llmw_schema_keyword(&self->context, schema, "$ref"));
  if (!pointer.len || !llmw_schema_spend(self, pointer.len)) return false;
  if (!llmw_has_schema_rule(self, LLMW_SCHEMA_CLOSED))
    return llmw_has_schema_rule(self, LLMW_SCHEMA_OBJECT_ROOT) &&
           llmw_text_is(pointer, "#/anyOf/*|#/oneOf/*|#/allOf/*");
  return !llmw_schema_target(&self->context.resolver, schema) ||
         !(llmw_text_is(pointer, "#") || names_definition(pointer));
}

void llmw_write_reference(llmw_rewriter *self, llmw_json *schema) {
  llmw_json *reference = llmw_schema_keyword(&self->context, schema, "$ref");
  if (llmw_reference_may_dangle(self, schema)) {
    llmw_json *target = llmw_schema_target(&self->context.resolver, schema);
    llmw_string pointer = llmw_json_text(reference);
    if (target && llmw_may_inline(self, target)) {
      llmw_schema_warn(self, "% in a schema was merged, which @ needs.", pointer);
      llmw_write_schema(self, target, NULL);
      return;
    }
    llmw_schema_warn_inexpressible(self, "A schema has %, which @ may refuse.", pointer);
  }
  llmw_write_open(&self->out, NULL, '{');
  llmw_write_member(&self->out, reference);
  llmw_write_close(&self->out, '}');
}

typedef struct visit {
  llmw_json *schema;
  llmw_json *next; /* In its subtree, to be looked at for a reference. */
} visit;

enum {
  ON_PATH = 1,
  FINISHED
};

static void set_state(llmw_rewriter *self, llmw_map *states, llmw_json *schema, size_t state) {
  llmw_map_value *slot = llmw_map_at(states, (uintptr_t)schema);
  if (slot) slot->number = state;
  self->out.failed |= !slot;
}

/* A depth-first search with its own stack, since a chain of references has no limit. */
bool llmw_schema_is_recursive(llmw_rewriter *self) {
  llmw_buffer path = {0};
  llmw_map states = {0};
  bool is_recursive = false;
  llmw_json *target = self->context.resolver.root;
  while (!is_recursive && llmw_schema_spend(self, 1)) {
    size_t state = target ? llmw_map_get(&states, (uintptr_t)target).number : FINISHED;
    is_recursive = state == ON_PATH;
    if (!state) {
      set_state(self, &states, target, ON_PATH);
      llmw_buffer_add_bytes(&path, &(visit){target, target}, sizeof(visit));
    }
    if (!path.len || path.failed) break;
    visit *top = &LLMW_ITEMS(visit, path)[LLMW_ITEM_COUNT(visit, path) - 1];
    if (top->next < top->schema + top->schema->size) {
      target = llmw_schema_target(&self->context.resolver, top->next++);
    } else {
      set_state(self, &states, top->schema, FINISHED);
      path.len -= sizeof(visit);
      target = NULL;
    }
  }
  self->out.failed |= path.failed;
  llmw_buffer_free(&path);
  llmw_map_free(&states);
  return is_recursive;
}
