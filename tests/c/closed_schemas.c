/* Which schemas strict mode can express, and which must be sent in another way. */
#include "schema/rewrite.h"
#include "support/check.h"
#include "json/document.h"

#define STRING "{'type':'string'}"
#define WITH(schema) "{'type':'object','properties':{'a':" schema "}}"
#define DEFINED(a, b) "{'properties':{'p':{'$ref':'#/$defs/A'}},'$defs':{'A':" a ",'B':" b "}}"
#define TO_B "{'$ref':'#/$defs/B'}"

enum {
  NEITHER,
  OPENAI,
  CLAUDE,
  BOTH
};

static const struct {
  const char *schema; /* With ' for ". */
  unsigned closes_for;
} cases[] = {
    {WITH(STRING), BOTH},
    {"{'type':'object','properties':{}}", BOTH},
    {"{'properties':{'a':" STRING "},'additionalProperties':{}}", BOTH},
    {WITH("{'type':'object','additionalProperties':false}"), BOTH},
    {WITH("{'const':null}"), BOTH},
    {DEFINED("{'anyOf':[" TO_B "," TO_B "]}", STRING), BOTH},
    {WITH("{'$ref':'#'}"), OPENAI},
    {DEFINED(WITH(TO_B), WITH("{'$ref':'#/$defs/A'}")), OPENAI},
    {"{'type':'object'}", NEITHER},
    {WITH("{'type':'object'}"), NEITHER},
    {WITH("{'type':'object','properties':{}}"), NEITHER},
    {WITH("{'type':'object','additionalProperties':" STRING "}"), NEITHER},
    {"{'properties':{'a':" STRING "},'patternProperties':{'^x':" STRING "}}", NEITHER},
    {DEFINED(TO_B, "{'type':'array','items':{'type':'object'}}"), NEITHER},
    {WITH("{}"), NEITHER},
    {WITH("{'type':'array'}"), NEITHER},
    {WITH("{'$ref':'other.json'}"), NEITHER},
    {WITH(WITH("{'$ref':'#/properties/a'}")), NEITHER},
    {"{'properties':{'a':" STRING "},'required':['b']}", NEITHER},
    {STRING, NEITHER},
};

static bool can_close(const llmw_request_dialect *dialect, llmw_json *schema, llmw_schema_use use) {
  llmw_encoder encoder = {.dialect = dialect};
  bool can = llmw_schema_can_close(&encoder, schema, use);
  CHECK(!encoder.is_out_of_memory && !encoder.warnings.len && !encoder.schema_growth);
  return can;
}

int main(void) {
  static const llmw_request_dialect openai = {.schema_rules = LLMW_OPENAI_SCHEMAS};
  static const llmw_request_dialect claude = {.schema_rules = LLMW_CLAUDE_SCHEMAS};
  for (size_t i = 0; i < LLMW_COUNT(cases); i++) {
    llmw_buffer text = {0};
    for (const char *at = cases[i].schema; *at; at++)
      llmw_buffer_add_char(&text, (char)(*at == '\'' ? '"' : *at));
    check_subject = llmw_buffer_text(&text);
    llmw_document document = {0};
    CHECK(!llmw_document_parse(&document, check_subject, LLMW_JSON_DEEPEST));
    llmw_json *schema = llmw_document_root(&document);
    CHECK(can_close(&openai, schema, LLMW_SCHEMA_STRICT_TOOL) == !!(cases[i].closes_for & OPENAI));
    CHECK(can_close(&claude, schema, LLMW_SCHEMA_STRICT_TOOL) == !!(cases[i].closes_for & CLAUDE));
    CHECK(can_close(&openai, schema, LLMW_SCHEMA_TOOL));
    llmw_document_free(&document);
    llmw_buffer_free(&text);
  }
  return 0;
}
