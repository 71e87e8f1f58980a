#include "schema/fit.h"

llmw_json *llmw_schema_keyword(llmw_schema_context *context, llmw_json *schema, const char *name) {
  return llmw_index_member(&context->resolver.index, schema, llmw_text_of(name));
}

llmw_json *llmw_schema_property(llmw_schema_context *context, llmw_json *schema, llmw_string name) {
  llmw_json *properties = llmw_schema_keyword(context, schema, "properties");
  return llmw_index_member(&context->resolver.index, properties, name);
}

bool llmw_schema_requires(llmw_schema_context *context, llmw_json *schema, llmw_string name) {
  llmw_json *required = llmw_schema_keyword(context, schema, "required");
  return llmw_index_has_string(&context->resolver.index, required, name);
}

bool llmw_schema_has_type(llmw_schema_context *context, llmw_json *schema, const char *name) {
  llmw_json *type = llmw_schema_keyword(context, schema, "type");
  return llmw_json_is_word(type, name) ||
         llmw_index_has_string(&context->resolver.index, type, llmw_text_of(name));
}

/* NULL stands for null in all of these. */
static llmw_json_type type_of(const llmw_json *value) {
  return value ? (llmw_json_type)value->type : LLMW_JSON_NULL;
}

static bool fits_type(llmw_schema_context *context, llmw_json *schema, llmw_json *value) {
  static const char *const names[] = {
      [LLMW_JSON_NULL] = "null",     [LLMW_JSON_FALSE] = "boolean", [LLMW_JSON_TRUE] = "boolean",
      [LLMW_JSON_NUMBER] = "number", [LLMW_JSON_STRING] = "string", [LLMW_JSON_OPAQUE] = "array",
      [LLMW_JSON_ARRAY] = "array",   [LLMW_JSON_OBJECT] = "object"};
  return !llmw_schema_keyword(context, schema, "type") ||
         llmw_schema_has_type(context, schema, names[type_of(value)]) ||
         (type_of(value) == LLMW_JSON_NUMBER && llmw_schema_has_type(context, schema, "integer"));
}

static bool may_equal(llmw_json *constant, llmw_json *value) {
  return constant->type == type_of(value) &&
         llmw_json_number(constant) == llmw_json_number(value) &&
         llmw_text_equal(llmw_json_text(constant), llmw_json_text(value));
}

static bool fits_constants(llmw_schema_context *context, llmw_json *schema, llmw_json *value) {
  llmw_json *constant = llmw_schema_keyword(context, schema, "const");
  if (constant) return may_equal(constant, value);
  llmw_json *constants = llmw_schema_keyword(context, schema, "enum");
  if (constants && type_of(value) == LLMW_JSON_STRING)
    return llmw_index_has_string(&context->resolver.index, constants, llmw_json_text(value));
  LLMW_EACH_ITEM (item, constants) {
    if (may_equal(item, value)) return true;
  }
  return !constants;
}

static bool fits(llmw_schema_context *context, llmw_json *schema, llmw_json *value, size_t depth);

/* Only scalars are looked into, so this goes one level down. */
static bool fits_members(llmw_schema_context *context, llmw_json *schema, llmw_json *object,
                         size_t depth) {
  LLMW_EACH_ITEM (item, llmw_schema_keyword(context, schema, "required")) {
    llmw_string name = llmw_json_text(item);
    llmw_json *member = llmw_index_member(&context->resolver.index, object, name);
    if (!member) return false;
    if (member->type != LLMW_JSON_NULL) continue;
    llmw_json *property = llmw_schema_property(context, schema, name);
    if (!property || !fits(context, property, NULL, depth)) return false;
  }
  LLMW_EACH_MEMBER (member, object) {
    if (member->type == LLMW_JSON_NULL || member->type > LLMW_JSON_STRING) continue;
    llmw_string name = llmw_json_text(llmw_json_key(member));
    if (!fits(context, llmw_schema_property(context, schema, name), member, depth)) return false;
  }
  return true;
}

static bool fits_a_variant(llmw_schema_context *context, llmw_json *variants, llmw_json *value,
                           size_t depth) {
  LLMW_EACH_ITEM (variant, variants) {
    if (fits(context, variant, value, depth)) return true;
  }
  return !variants;
}

static bool fits_keywords(llmw_schema_context *context, llmw_json *schema, llmw_json *value,
                          size_t depth) {
  if (!fits_type(context, schema, value) || !fits_constants(context, schema, value)) return false;
  if (type_of(value) == LLMW_JSON_OBJECT && !fits_members(context, schema, value, depth))
    return false;
  LLMW_EACH_ITEM (part, llmw_schema_keyword(context, schema, "allOf")) {
    if (!fits(context, part, value, depth)) return false;
  }
  return fits(context, llmw_schema_target(&context->resolver, schema), value, depth) &&
         fits_a_variant(context, llmw_schema_keyword(context, schema, "anyOf"), value, depth) &&
         fits_a_variant(context, llmw_schema_keyword(context, schema, "oneOf"), value, depth);
}

static void remember(llmw_schema_context *context, llmw_map *map, uint64_t key, const void *value) {
  llmw_map_value *slot = llmw_map_at(map, key);
  if (slot) slot->pointer = value;
  context->resolver.index.failed |= !slot;
}

static bool fits(llmw_schema_context *context, llmw_json *schema, llmw_json *value, size_t depth) {
  if (!llmw_json_is(schema, LLMW_JSON_OBJECT)) return !llmw_json_is(schema, LLMW_JSON_FALSE);
  /* A schema has one entry for each type of value, so null's is never displaced. */
  uint64_t key = (uintptr_t)schema + type_of(value);
  const void *subject = value ? value : schema;
  if (llmw_map_get(&context->latest_fits, key).pointer == subject) return true;
  if (llmw_map_get(&context->latest_misfits, key).pointer == subject) return false;
  if (depth == LLMW_LONGEST_CHAIN || context->resolver.index.failed) return false;
  remember(context, &context->latest_misfits, key, subject); /* This also ends a cycle. */
  if (!fits_keywords(context, schema, value, depth + 1)) return false;
  remember(context, &context->latest_fits, key, subject);
  return true;
}

bool llmw_schema_may_fit(llmw_schema_context *context, llmw_json *schema, llmw_json *value) {
  return fits(context, schema, type_of(value) == LLMW_JSON_NULL ? NULL : value, 0);
}

bool llmw_schema_allows_null(llmw_schema_context *context, llmw_json *schema) {
  return fits(context, schema, NULL, 0);
}

bool llmw_schema_context_free(llmw_schema_context *context) {
  llmw_resolver_free(&context->resolver);
  llmw_map_free(&context->latest_fits);
  llmw_map_free(&context->latest_misfits);
  return !context->resolver.index.failed;
}
