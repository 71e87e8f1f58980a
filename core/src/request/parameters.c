/* The parameters that need little or no translation. */
#include "schema/rewrite.h"

static const struct {
  const char *name;
  uint32_t capability;
} optional[] = {
    {"topK", LLMW_CAN_TOP_K},
    {"frequencyPenalty", LLMW_CAN_PENALTIES},
    {"presencePenalty", LLMW_CAN_PENALTIES},
    {"stopSequences", LLMW_CAN_STOP},
};

static void set_format(llmw_encoder *encoder, llmw_values *body) {
  llmw_json *format = llmw_json_get(encoder->request, "responseFormat");
  llmw_json *schema = llmw_json_get(format, "jsonSchema.schema");
  /* Where there is no such member, a schema is always enforced. */
  llmw_json *strict = llmw_json_get(format, "strict|jsonSchema.strict");
  bool is_strict = llmw_json_is(strict, LLMW_JSON_TRUE);
  if (is_strict || llmw_json_is(strict, LLMW_JSON_FALSE)) body->strict = llmw_json_source(strict);
  if (schema && llmw_can(encoder, LLMW_CAN_SCHEMA)) {
    body->schema = llmw_rewrite_schema(encoder, schema,
                                       is_strict ? LLMW_SCHEMA_STRICT_FORMAT : LLMW_SCHEMA_FORMAT);
  } else if (schema) {
    llmw_warn_unsupported(encoder, "jsonSchema");
  } else if (llmw_json_matches(format, "type", "JSON") && !llmw_can(encoder, LLMW_CAN_JSON_MODE)) {
    llmw_warn(encoder, "responseFormat was left out: @ gives JSON only for a jsonSchema.");
  } else if (is_strict) {
    llmw_warn(encoder, "\"strict\" was left out: it needs a jsonSchema.");
  }
}

void llmw_set_parameters(llmw_encoder *encoder, llmw_values *body) {
  for (size_t i = 0; i < LLMW_COUNT(optional); i++) {
    if (llmw_is_set(llmw_json_get(encoder->request, optional[i].name)) &&
        !llmw_can(encoder, optional[i].capability))
      llmw_warn_unsupported(encoder, optional[i].name);
  }
  body->limit = llmw_json_source(llmw_json_get(encoder->request, "maxOutputTokens"));
  set_format(encoder, body);
}
