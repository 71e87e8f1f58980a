#include "schema/optional_nulls.h"

#include "schema/fit.h"

typedef enum relevance {
  BINDING,  /* The value must fit this schema. */
  POSSIBLE, /* It is in a variant that the value may fit. */
  RULED_OUT /* It is in another variant, whose properties a merged union has too. */
} relevance;

typedef struct applied_schema {
  llmw_json *schema;
  relevance relevance;
} applied_schema;

/* Some of the walker's `applied`. */
typedef struct range {
  size_t start;
  size_t end;
} range;

typedef struct walker {
  llmw_schema_context context;
  llmw_buffer applied;   /* Of applied_schema: those of each value from the root to this one. */
  llmw_map latest_value; /* To which a schema was applied. */
  llmw_json *next_null;  /* The first null member that has not been passed, or `end`. */
  llmw_json *end;
  llmw_buffer *out;
  const char *uncopied;
} walker;

static size_t applied_count(const walker *self) {
  return LLMW_ITEM_COUNT(applied_schema, self->applied);
}

static applied_schema applied_at(const walker *self, size_t index) {
  return LLMW_ITEMS(applied_schema, self->applied)[index];
}

static void apply(walker *self, applied_schema next, llmw_json *value, size_t depth);

static void apply_variants(walker *self, applied_schema owner, const char *keyword,
                           llmw_json *value, size_t depth) {
  llmw_json *variants = llmw_schema_keyword(&self->context, owner.schema, keyword);
  bool does_any_fit = false;
  LLMW_EACH_ITEM (variant, variants) {
    does_any_fit |= llmw_schema_may_fit(&self->context, variant, value);
  }
  LLMW_EACH_ITEM (variant, variants) {
    bool is_ruled_out = owner.relevance == RULED_OUT ||
                        (does_any_fit && !llmw_schema_may_fit(&self->context, variant, value));
    apply(self, (applied_schema){variant, is_ruled_out ? RULED_OUT : POSSIBLE}, value, depth);
  }
}

/* Adds a schema of `value`, and all that it includes. */
static void apply(walker *self, applied_schema next, llmw_json *value, size_t depth) {
  if (!llmw_json_is(next.schema, LLMW_JSON_OBJECT) || depth++ == LLMW_LONGEST_CHAIN) return;
  llmw_map_value *latest =
      llmw_map_at(&self->latest_value, (uintptr_t)next.schema + next.relevance);
  self->applied.failed |= !latest;
  if (!latest || latest->pointer == value) return;
  latest->pointer = value;
  llmw_buffer_add_bytes(&self->applied, &next, sizeof next);
  llmw_json *target = llmw_schema_target(&self->context.resolver, next.schema);
  apply(self, (applied_schema){target, next.relevance}, value, depth);
  LLMW_EACH_ITEM (part, llmw_schema_keyword(&self->context, next.schema, "allOf")) {
    apply(self, (applied_schema){part, next.relevance}, value, depth);
  }
  apply_variants(self, next, "anyOf", value, depth);
  apply_variants(self, next, "oneOf", value, depth);
}

static llmw_json *schema_of_child(walker *self, llmw_json *schema, llmw_json *child,
                                  int64_t position) {
  llmw_schema_context *context = &self->context;
  if (child->is_member) {
    llmw_string name = llmw_json_text(llmw_json_key(child));
    llmw_json *property = llmw_schema_property(context, schema, name);
    return property ? property : llmw_schema_keyword(context, schema, "additionalProperties");
  }
  llmw_json *items = llmw_schema_keyword(context, schema, "items");
  bool is_tuple = llmw_json_is(items, LLMW_JSON_ARRAY); /* As draft 7 has them. */
  llmw_json *tuple = is_tuple ? items : llmw_schema_keyword(context, schema, "prefixItems");
  llmw_json *item = llmw_index_item(&context->resolver.index, tuple, position);
  if (item) return item;
  return is_tuple ? llmw_schema_keyword(context, schema, "additionalItems") : items;
}

static bool is_nullable(walker *self, llmw_json *property) {
  llmw_json *openapi_flag = llmw_schema_keyword(&self->context, property, "nullable");
  return llmw_json_is(openapi_flag, LLMW_JSON_TRUE) ||
         llmw_schema_allows_null(&self->context, property);
}

static bool stands_for_absent(walker *self, range schemas, llmw_string name) {
  bool allows[RULED_OUT + 1] = {0};
  bool refuses[RULED_OUT + 1] = {0};
  for (size_t i = schemas.start; i < schemas.end; i++) {
    applied_schema owner = applied_at(self, i);
    if (owner.relevance != RULED_OUT && llmw_schema_requires(&self->context, owner.schema, name))
      return false;
    llmw_json *property = llmw_schema_property(&self->context, owner.schema, name);
    if (property) (is_nullable(self, property) ? allows : refuses)[owner.relevance] = true;
  }
  if (refuses[BINDING]) return true;
  if (allows[POSSIBLE] || refuses[POSSIBLE]) return !allows[POSSIBLE];
  return !allows[BINDING] && (allows[RULED_OUT] || refuses[RULED_OUT]);
}

static const char *end_of(llmw_json *value) {
  llmw_string source = llmw_json_source(value);
  return source.data + source.len;
}

/* It takes the comma before it along or, if no member is left before it, the one after. */
static void leave_out(walker *self, llmw_json *member, llmw_json *previous) {
  llmw_json *next = previous ? NULL : llmw_json_next(member);
  const char *start = previous ? end_of(previous) : llmw_json_source(llmw_json_key(member)).data;
  llmw_buffer_add(self->out, llmw_text_between(self->uncopied, start));
  self->uncopied = next ? llmw_json_source(llmw_json_key(next)).data : end_of(member);
}

/* Values must be asked about in the order of their source. */
static bool holds_null(walker *self, llmw_json *value) {
  while (self->next_null < self->end &&
         (self->next_null < value || self->next_null->type != LLMW_JSON_NULL ||
          !self->next_null->is_member))
    self->next_null++;
  return self->next_null < value + value->size;
}

/* The container's schemas are those from `first_schema` on. */
static void walk(walker *self, llmw_json *container, size_t first_schema) {
  range schemas = {first_schema, applied_count(self)};
  if (schemas.start == schemas.end) return;
  llmw_json *previous = NULL; /* Set from the first child that is kept on. */
  llmw_json *child = llmw_json_first(container, (llmw_json_type)container->type);
  for (int64_t position = 0; child; child = llmw_json_next(child), position++) {
    bool has_null = holds_null(self, child);
    if (has_null && child->type == LLMW_JSON_NULL &&
        stands_for_absent(self, schemas, llmw_json_text(llmw_json_key(child)))) {
      leave_out(self, child, previous);
      if (previous) previous = child;
      continue;
    }
    previous = child;
    if (!has_null || !llmw_json_has_children(child)) continue;
    for (size_t i = schemas.start; i < schemas.end; i++) {
      applied_schema owner = applied_at(self, i);
      llmw_json *schema = schema_of_child(self, owner.schema, child, position);
      apply(self, (applied_schema){schema, owner.relevance}, child, 0);
    }
    walk(self, child, schemas.end);
    self->applied.len = schemas.end * sizeof(applied_schema);
  }
}

bool llmw_write_without_optional_nulls(llmw_buffer *out, llmw_json *value, llmw_json *schema) {
  if (!value) return false;
  llmw_string source = llmw_json_source(value);
  walker self = {.context.resolver.root = schema,
                 .next_null = value,
                 .end = value + value->size,
                 .out = out,
                 .uncopied = source.data};
  if (llmw_json_has_children(value) && holds_null(&self, value)) {
    apply(&self, (applied_schema){schema, BINDING}, value, 0);
    walk(&self, value, 0);
  }
  llmw_buffer_add(out, llmw_text_between(self.uncopied, source.data + source.len));
  out->failed |= !llmw_schema_context_free(&self.context) || self.applied.failed;
  llmw_buffer_free(&self.applied);
  llmw_map_free(&self.latest_value);
  return self.uncopied != source.data;
}
