/* Starts a rewriting, if the schema needs one, and holds it to its limits. */
#include "schema/rewriter.h"
#include "json/write.h"

enum {
  MOST_GROWTH = 16, /* Times a schema's own size. */
  SPARE_BYTES = 256,
  MOST_ADDED_BYTES = 8 << 20, /* To all the schemas of a request. */
  STEPS_PER_BYTE = 4          /* Of the most that may be written. */
};

bool llmw_schema_spend(llmw_rewriter *self, size_t steps) {
  self->is_over_limit |= steps > self->steps_left || self->out.len > self->most_bytes;
  if (self->is_over_limit || self->out.failed || (self->is_trial && self->is_inexpressible))
    return false;
  self->steps_left -= steps;
  return true;
}

void llmw_schema_warn(llmw_rewriter *self, const char *sentence, llmw_string subject) {
  if (llmw_schema_spend(self, subject.len) && !self->is_trial)
    llmw_warn_about(self->encoder, sentence, subject);
}

void llmw_schema_warn_inexpressible(llmw_rewriter *self, const char *sentence,
                                    llmw_string subject) {
  llmw_schema_warn(self, sentence, subject);
  self->is_inexpressible = true;
}

static bool lacks_keyword(llmw_json *object) {
  llmw_json *type = llmw_json_member(object, LLMW_LITERAL("type"));
  llmw_json *name =
      llmw_json_is(type, LLMW_JSON_ARRAY) ? llmw_json_first(type, LLMW_JSON_ARRAY) : type;
  for (; name; name = name == type ? NULL : llmw_json_next(name)) {
    llmw_string text = llmw_json_text(name);
    if (llmw_text_equal(text, LLMW_LITERAL("object")) && !llmw_json_has(object, "properties"))
      return true;
    if (llmw_text_equal(text, LLMW_LITERAL("array")) && !llmw_json_has(object, "items"))
      return true;
  }
  return false;
}

/* Most schemas need no change. This takes every object in one for a schema, so it can err, but only
 * towards rewriting. */
static bool may_need_change(llmw_json *schema, unsigned rules) {
  if (rules & LLMW_SCHEMA_CLOSED) return true;
  if ((rules & LLMW_SCHEMA_OBJECT_ROOT) && (!llmw_json_matches(schema, "type", "object") ||
                                            llmw_json_get(schema, "anyOf|oneOf|allOf|$ref")))
    return true;
  if (!(rules & (LLMW_SCHEMA_COMPLETE | LLMW_SCHEMA_BARE_REFERENCES))) return false;
  for (llmw_json *value = schema; value < schema + schema->size; value++) {
    if (value->type != LLMW_JSON_OBJECT) continue;
    if ((rules & LLMW_SCHEMA_COMPLETE) && lacks_keyword(value)) return true;
    if ((rules & LLMW_SCHEMA_BARE_REFERENCES) && llmw_json_has(value, "$ref")) return true;
  }
  return false;
}

static void start(llmw_rewriter *self, llmw_encoder *encoder, llmw_json *schema,
                  llmw_schema_use use) {
  size_t size = llmw_json_source(schema).len;
  size_t spare = MOST_ADDED_BYTES - encoder->schema_growth;
  size_t growth = size < MOST_ADDED_BYTES ? size * (MOST_GROWTH - 1) + SPARE_BYTES : spare;
  *self = (llmw_rewriter){.encoder = encoder,
                          .context.resolver.root = schema,
                          .rules = encoder->dialect->schema_rules[use],
                          .is_tool = use == LLMW_SCHEMA_TOOL || use == LLMW_SCHEMA_STRICT_TOOL,
                          .most_bytes = size + (growth < spare ? growth : spare)};
  self->steps_left = self->most_bytes * STEPS_PER_BYTE;
}

static void finish(llmw_rewriter *self) {
  self->is_over_limit |= self->out.len > self->most_bytes;
  self->out.failed |= !llmw_schema_context_free(&self->context);
}

bool llmw_schema_can_close(llmw_encoder *encoder, llmw_json *schema, llmw_schema_use use) {
  if (!schema || !(encoder->dialect->schema_rules[use] & LLMW_SCHEMA_CLOSED)) return true;
  llmw_rewriter self;
  start(&self, encoder, schema, use);
  self.is_trial = true;
  if (llmw_has_schema_rule(&self, LLMW_SCHEMA_NO_RECURSION))
    self.is_inexpressible = llmw_schema_is_recursive(&self);
  llmw_write_schema(&self, schema, NULL);
  finish(&self);
  encoder->is_out_of_memory |= self.out.failed;
  llmw_buffer_free(&self.out);
  return !self.is_inexpressible && !self.is_over_limit;
}

llmw_string llmw_rewrite_schema(llmw_encoder *encoder, llmw_json *schema, llmw_schema_use use) {
  if (!schema || !may_need_change(schema, encoder->dialect->schema_rules[use])) {
    llmw_buffer copy = {0};
    llmw_write_value(&copy, NULL, schema);
    return llmw_keep(encoder, &copy);
  }
  llmw_rewriter self;
  start(&self, encoder, schema, use);
  llmw_write_schema(&self, schema, NULL);
  finish(&self);
  size_t size = llmw_json_source(schema).len;
  if (self.is_over_limit) {
    llmw_reject(encoder,
                "A schema becomes too large or too deep when its references are inlined, which @ "
                "needs. Make it one plain object, or use fewer references in its allOf.",
                LLMW_NO_TEXT);
    llmw_buffer_set(&self.out, LLMW_LITERAL("{}"));
  }
  if (self.out.len > size) encoder->schema_growth += self.out.len - size;
  return llmw_keep(encoder, &self.out);
}
