/* Gemini's subset of OpenAPI, as JSON Schema. https://ai.google.dev/api/caching#Schema */
#include "formats/gemini/read_request.h"
#include "formats/spelling.h"
#include "json/scalar.h"
#include "json/write.h"

typedef struct converter {
  llmw_buffer out;
  bool has_changed_values; /* More than their case or quotes. */
} converter;

static void write_schema(converter *self, llmw_json *schema);

/* Protocol buffers quote their long integers, and the values of any enum. */
static void write_number(llmw_buffer *out, llmw_json *value) {
  llmw_string text = llmw_json_text(value);
  llmw_json number = {0};
  bool is_quoted = text.len && llmw_json_scan_scalar(&number, text.data, text.data + text.len) &&
                   number.type == LLMW_JSON_NUMBER && llmw_json_source(&number).len == text.len;
  llmw_write_value(out, NULL, is_quoted ? &number : value);
}

/* NULL for TYPE_UNSPECIFIED, and for a list of types. Older clients send a type's number. */
static const char *type_named(llmw_json *name) {
  static const char *const types[] = {"string", "number", "integer", "boolean",
                                      "array",  "object", "null"};
  for (size_t i = 0; i < LLMW_COUNT(types); i++) {
    if (llmw_text_is_like(llmw_json_text(name), types[i]) ||
        llmw_json_number(name) == (int64_t)i + 1)
      return types[i];
  }
  return NULL;
}

static void write_type(llmw_buffer *out, const char *type, bool is_nullable) {
  if (!type || !is_nullable || llmw_text_is(llmw_text_of(type), "null")) {
    llmw_write_word(out, "type", type);
    return;
  }
  llmw_write_open(out, "type", '[');
  llmw_write_word(out, NULL, type);
  llmw_write_word(out, NULL, "null");
  llmw_write_close(out, ']');
}

static void write_enum(llmw_buffer *out, llmw_json *values, const char *type, bool adds_null) {
  bool has_numbers = type && llmw_text_is(llmw_text_of(type), "number|integer");
  llmw_write_open(out, NULL, '[');
  LLMW_EACH_ITEM (value, values) {
    adds_null &= value->type != LLMW_JSON_NULL;
    if (has_numbers) {
      write_number(out, value);
    } else {
      llmw_write_value(out, NULL, value);
    }
  }
  if (adds_null) llmw_write_source(out, NULL, LLMW_LITERAL("null"));
  llmw_write_close(out, ']');
}

/* A list of schemas, or an object of them by name. */
static void write_schemas(converter *self, llmw_json *schemas, bool adds_null) {
  bool is_list = schemas->type == LLMW_JSON_ARRAY;
  llmw_write_open(&self->out, NULL, is_list ? '[' : '{');
  LLMW_EACH_ITEM (schema, schemas) write_schema(self, schema);
  LLMW_EACH_MEMBER (schema, schemas) {
    llmw_write_value(&self->out, NULL, llmw_json_key(schema));
    llmw_buffer_add_char(&self->out, ':');
    write_schema(self, schema);
  }
  if (is_list && adds_null)
    llmw_write_source(&self->out, NULL, LLMW_LITERAL("{\"type\":\"null\"}"));
  llmw_write_close(&self->out, is_list ? ']' : '}');
}

/* Vertex AI has `ref` and `defs`, with no dollar sign. */
static void write_reference(llmw_buffer *out, llmw_json *reference) {
  llmw_string source = llmw_json_source(reference);
  llmw_write_key(out, "$ref");
  llmw_buffer_add_literal(out, "\"#/$");
  llmw_buffer_add(out, llmw_text_from(source, LLMW_LITERAL("\"#/").len));
}

static void write_keyword(converter *self, llmw_json *value, const char *type, bool is_nullable) {
  llmw_buffer *out = &self->out;
  llmw_json *key = llmw_json_key(value);
  if (llmw_json_is_word(key, "ref") && llmw_text_is(llmw_json_source(value), "\"#/defs/*")) {
    self->has_changed_values = true;
    write_reference(out, value);
    return;
  }
  if (llmw_json_is_word(key, "defs")) {
    llmw_write_key(out, "$defs");
  } else {
    llmw_write_respelled_key(out, key, true);
  }
  if (llmw_json_is_word(key, "properties|defs|$defs|anyOf|any_of") &&
      value->type >= LLMW_JSON_ARRAY) {
    write_schemas(self, value, is_nullable);
  } else if (llmw_json_is_word(key, "items|additionalProperties|additional_properties")) {
    write_schema(self, value);
  } else if (llmw_json_is_word(key, "enum") && value->type == LLMW_JSON_ARRAY) {
    write_enum(out, value, type, is_nullable);
  } else if (llmw_json_is_word(key, "min*|max*")) {
    write_number(out, value);
  } else {
    llmw_write_value(out, NULL, value);
  }
}

static void write_schema(converter *self, llmw_json *schema) {
  if (schema->type != LLMW_JSON_OBJECT) {
    llmw_write_value(&self->out, NULL, schema);
    return;
  }
  const char *type = type_named(llmw_json_get(schema, "type"));
  bool is_nullable = llmw_json_flag(schema, "nullable");
  llmw_write_open(&self->out, NULL, '{');
  write_type(&self->out, type, is_nullable);
  LLMW_EACH_MEMBER (value, schema) {
    llmw_json *key = llmw_json_key(value);
    if (llmw_json_is_word(key, "nullable") ||
        (llmw_json_is_word(key, "format") && llmw_json_is_word(value, "enum"))) {
      self->has_changed_values = true;
    } else if (value->type != LLMW_JSON_NULL &&
               (!llmw_json_is_word(key, "type") || value->type == LLMW_JSON_ARRAY)) {
      write_keyword(self, value, type, is_nullable);
    }
  }
  llmw_write_close(&self->out, '}');
}

/* ---- JSON Schema ---- */

/* The source of a schema, which is in `out` up to `copied`. */
typedef struct rewriter {
  llmw_buffer out;
  const char *copied;
} rewriter;

static void lower_type(rewriter *self, llmw_json *name) {
  const char *type = llmw_json_is(name, LLMW_JSON_STRING) ? type_named(name) : NULL;
  if (!type || llmw_json_is_word(name, type)) return;
  llmw_string source = llmw_json_source(name);
  llmw_buffer_add(&self->out, llmw_text_between(self->copied, source.data + 1));
  llmw_buffer_add_literal(&self->out, type);
  self->copied = source.data + source.len - 1;
}

/* `is_by_name`: its keys are the user's names, and no keywords. */
static void lower_types(rewriter *self, llmw_json *schema, bool is_by_name) {
  LLMW_EACH_ITEM (item, schema) lower_types(self, item, false);
  LLMW_EACH_MEMBER (value, schema) {
    llmw_json *keyword = is_by_name ? NULL : llmw_json_key(value);
    if (llmw_json_is_word(keyword, "type")) {
      lower_type(self, value);
      LLMW_EACH_ITEM (name, value) lower_type(self, name);
    } else if (!llmw_json_is_word(keyword, "enum|const|default|example*")) {
      lower_types(self, value,
                  llmw_json_is_word(keyword, "properties|patternProperties|$defs|definitions"));
    }
  }
}

/* Gemini takes its own upper-case types even here, and Gemini CLI sends them. */
static llmw_json *with_lower_types(llmw_decoder *decoder, llmw_json *schema) {
  llmw_string source = llmw_json_source(schema);
  rewriter self = {.copied = source.data};
  lower_types(&self, schema, false);
  if (self.copied == source.data) return schema;
  llmw_buffer_add(&self.out, llmw_text_between(self.copied, source.data + source.len));
  return llmw_parse_text(decoder, llmw_arena_keep(&decoder->arena, &self.out));
}

llmw_json *llmw_take_gemini_schema(llmw_decoder *decoder, llmw_json *holder, const char *key,
                                   const char *openapi_key) {
  llmw_json *schema = llmw_take_whole(decoder, holder, key, LLMW_AN_OBJECT);
  llmw_json *openapi = llmw_take_whole(decoder, holder, openapi_key, LLMW_AN_OBJECT);
  if (schema) return with_lower_types(decoder, schema);
  if (!openapi) return NULL;
  converter self = {0};
  write_schema(&self, openapi);
  if (self.has_changed_values) llmw_leave(decoder, openapi); /* Gemini gets the original. */
  schema = llmw_parse_text(decoder, llmw_arena_keep(&decoder->arena, &self.out));
  if (!schema) llmw_refuse(decoder, openapi, "@ is too large.");
  return schema;
}
