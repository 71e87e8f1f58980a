/* Sampling, stop sequences and the response's format. */
#include "base/tool_alias.h"
#include "schema/rewrite.h"

static const uint32_t capabilities[LLMW_NUMBER_PARAMETERS] = {
    [LLMW_TOP_K] = LLMW_CAN_TOP_K,
    [LLMW_FREQUENCY_PENALTY] = LLMW_CAN_PENALTIES,
    [LLMW_PRESENCE_PENALTY] = LLMW_CAN_PENALTIES,
    [LLMW_SEED] = LLMW_CAN_SEED,
};

/* Why the model takes no sampling parameters in this request; NULL if it does. */
static const char *sampling_refusal(const llmw_encoder *encoder) {
  llmw_thinking thinking = encoder->sent.thinking;
  bool thinks = thinking ? thinking != LLMW_THINKING_OFF
                         : llmw_has_rule(encoder, LLMW_RULE_THINKS_BY_DEFAULT);
  if (llmw_has_rule(encoder, LLMW_RULE_NO_SAMPLING)) return "% was left out: the model refuses it.";
  if (thinks && llmw_has_rule(encoder, LLMW_RULE_NO_SAMPLING_IN_THINKING))
    return "% was left out: the model refuses it while it thinks.";
  return NULL;
}

static void set_numbers(llmw_encoder *encoder) {
  llmw_string *sent = encoder->sent.numbers;
  for (int i = 0; i < LLMW_NUMBER_PARAMETERS; i++) {
    if (!encoder->chat->numbers[i].len) continue;
    const char *refusal = i == LLMW_SEED ? NULL : sampling_refusal(encoder);
    if (capabilities[i] && !llmw_can(encoder, capabilities[i])) {
      llmw_warn_unsupported(encoder, llmw_number_names[i]);
    } else if (refusal) {
      llmw_warn_about(encoder, refusal, llmw_text_of(llmw_number_names[i]));
    } else if (i == LLMW_TOP_P && sent[LLMW_TEMPERATURE].len &&
               llmw_has_rule(encoder, LLMW_RULE_ONE_SAMPLER)) {
      llmw_warn(encoder, "\"topP\" was left out: the model refuses it beside a temperature.");
    } else if (i == LLMW_TEMPERATURE &&
               llmw_millionths_of(encoder->chat->numbers[i]) > LLMW_MILLION &&
               llmw_has_rule(encoder, LLMW_RULE_TEMPERATURE_UP_TO_1)) {
      sent[i] = LLMW_LITERAL("1");
      llmw_warn(encoder, "\"temperature\" was lowered to the model's limit of 1.");
    } else {
      sent[i] = encoder->chat->numbers[i];
    }
  }
}

static void set_stops(llmw_encoder *encoder) {
  llmw_stops stops = encoder->chat->stops;
  if (!stops.count) return;
  if (llmw_can(encoder, LLMW_CAN_STOP)) {
    encoder->sent.stops = stops;
  } else {
    llmw_warn_lacking(encoder, "stopSequences", LLMW_CAN_STOP);
  }
}

/* The model can still be asked, and the reader holds its answer to the schema. */
static void describe_schema(llmw_encoder *encoder, llmw_json *schema) {
  llmw_arena *arena = &encoder->arena;
  encoder->instruction =
      llmw_quoted_between(arena, "Answer with JSON alone, which fits this JSON Schema:\\n",
                          llmw_quote(arena, llmw_valid_json(arena, schema)), "");
  llmw_warn(encoder, "The schema was put into the system prompt: @ cannot enforce it.");
}

/* OpenAI has the rule for a tool's name. Nothing in the answer repeats this one. */
static llmw_string legal_format_name(llmw_encoder *encoder, llmw_string name) {
  llmw_buffer legal = {0};
  for (size_t i = 0; i < name.len && i < LLMW_LONGEST_TOOL_NAME; i++) {
    char c = name.data[i];
    llmw_buffer_add_char(&legal,
                         (char)(llmw_is_letter(c) || llmw_is_digit(c) || c == '-' ? c : '_'));
  }
  return llmw_keep(encoder, &legal);
}

static void set_schema(llmw_encoder *encoder, const llmw_response_format *format) {
  llmw_sent_parameters *sent = &encoder->sent;
  sent->schema_name = legal_format_name(encoder, format->name);
  if (encoder->is_passed_on) {
    sent->schema = llmw_valid_json(&encoder->arena, format->schema);
    return;
  }
  if (!llmw_schema_can_close(encoder, format->schema, LLMW_SCHEMA_FORMAT)) {
    describe_schema(encoder, format->schema);
    return;
  }
  if (sent->strict == LLMW_ON &&
      !llmw_schema_can_close(encoder, format->schema, LLMW_SCHEMA_STRICT_FORMAT)) {
    sent->strict = LLMW_UNSET;
    llmw_warn(encoder, "\"strict\" was turned off: @ cannot hold an answer to such a schema.");
  }
  sent->schema =
      llmw_rewrite_schema(encoder, format->schema,
                          sent->strict == LLMW_ON ? LLMW_SCHEMA_STRICT_FORMAT : LLMW_SCHEMA_FORMAT);
}

static void set_format(llmw_encoder *encoder) {
  const llmw_response_format *format = &encoder->chat->format;
  encoder->sent.wants_json = format->type == LLMW_ANSWER_JSON;
  if (format->strict == LLMW_ON || encoder->is_passed_on) encoder->sent.strict = format->strict;
  if (format->schema && llmw_can(encoder, LLMW_CAN_SCHEMA)) {
    set_schema(encoder, format);
  } else if (format->schema) {
    describe_schema(encoder, format->schema);
  } else if (encoder->sent.wants_json && !llmw_can(encoder, LLMW_CAN_JSON_MODE)) {
    llmw_warn(encoder, "responseFormat was left out: @ gives JSON only for a jsonSchema.");
  } else if (format->strict == LLMW_ON) {
    llmw_warn(encoder, "\"strict\" was left out: it needs a jsonSchema.");
  }
}

void llmw_set_parameters(llmw_encoder *encoder) {
  set_numbers(encoder);
  set_stops(encoder);
  set_format(encoder);
}
