/* What a request can express, and what else its server demands. A dialect declares its own, which
 * providers.c corrects for a server and models.c for a family of models. A request that asks for
 * more gets a warning. */
#ifndef LLMW_REQUEST_CAPABILITIES_H
#define LLMW_REQUEST_CAPABILITIES_H

enum {
  LLMW_CAN_TOP_K = 1 << 0,
  LLMW_CAN_PENALTIES = 1 << 1,
  LLMW_CAN_STOP = 1 << 2,
  LLMW_CAN_SEED = 1 << 3,

  LLMW_CAN_CHOOSE_REQUIRED = 1 << 4,
  LLMW_CAN_CHOOSE_NONE = 1 << 5,
  LLMW_CAN_CHOOSE_NAME = 1 << 6,
  LLMW_CAN_FORCE = LLMW_CAN_CHOOSE_REQUIRED | LLMW_CAN_CHOOSE_NAME,
  LLMW_CAN_CHOOSE = LLMW_CAN_FORCE | LLMW_CAN_CHOOSE_NONE,
  LLMW_CAN_STRICT_TOOL = 1 << 7,
  LLMW_CAN_STRICT_TOOLS = 1 << 8,  /* One switch for all of them. */
  LLMW_CAN_SERIAL_CALLS = 1 << 9,  /* A switch for parallel calls. */
  LLMW_CAN_CUSTOM_TOOLS = 1 << 10, /* Those that take free text. */
  LLMW_CAN_NAMESPACES = 1 << 11,

  LLMW_CAN_JSON_MODE = 1 << 12, /* JSON without a schema. */
  LLMW_CAN_SCHEMA = 1 << 13,
  LLMW_CAN_JSON = LLMW_CAN_JSON_MODE | LLMW_CAN_SCHEMA,

  /* In the order of llmw_effort. */
  LLMW_CAN_EFFORT_NONE = 1 << 14,
  LLMW_CAN_EFFORT_MINIMAL = 1 << 15,
  LLMW_CAN_EFFORT_LOW = 1 << 16,
  LLMW_CAN_EFFORT_MEDIUM = 1 << 17,
  LLMW_CAN_EFFORT_HIGH = 1 << 18,
  LLMW_CAN_EFFORT_XHIGH = 1 << 19,
  LLMW_CAN_EFFORT_MAX = 1 << 20,
  LLMW_CAN_EFFORT = LLMW_CAN_EFFORT_LOW | LLMW_CAN_EFFORT_MEDIUM | LLMW_CAN_EFFORT_HIGH,
  LLMW_CAN_EFFORT_LEVEL =
      LLMW_CAN_EFFORT | LLMW_CAN_EFFORT_MINIMAL | LLMW_CAN_EFFORT_XHIGH | LLMW_CAN_EFFORT_MAX,
  LLMW_CAN_ANY_EFFORT = LLMW_CAN_EFFORT_LEVEL | LLMW_CAN_EFFORT_NONE,
  LLMW_CAN_BUDGET = 1 << 21,
  LLMW_CAN_EFFORT_WITH_BUDGET = 1 << 22,

  LLMW_CAN_CACHE_ITSELF = 1 << 23,
  LLMW_CAN_MARK_CACHE = 1 << 24,

  LLMW_CAN_FLAG_ERRORS = 1 << 25, /* Else "Error: " is put before the text of an error result. */
  LLMW_CAN_CITATIONS = 1 << 26,
  LLMW_CAN_ANY_IMAGE = 1 << 27, /* Beyond JPEG, PNG, GIF and WebP. */
  LLMW_CAN_UNSIGNED_THINKING = 1 << 28,
  LLMW_CAN_LATE_SYSTEM = 1 << 29 /* A system message after the history has begun. */
};

enum {
  LLMW_RULE_PLAIN_IDS = 1 << 0, /* A call's id is nine letters or digits. */
  LLMW_RULE_NO_IDS = 1 << 1,
  LLMW_RULE_MERGE_TURNS = 1 << 2, /* One system message, first; no two turns of a role in a row. */
  LLMW_RULE_ANSWER_AFTER_RESULTS = 1 << 3, /* No user turn straight after a tool's. */
  LLMW_RULE_FLAG_PREFIX = 1 << 4,          /* An answer that ends the history has `prefix`. */
  LLMW_RULE_ALWAYS_REASONING = 1 << 5,     /* Every answer has `reasoning_content`. */
  LLMW_RULE_MANY_VENDORS =
      1 << 6, /* Refusals and signatures go back, whatever its thinking_keys. */
  LLMW_RULE_PLAIN_REASONING = 1 << 7, /* A reasoning item needs its text. */
  LLMW_RULE_FLAT_FILES = 1 << 8,      /* Files have Mistral's forms. */
  LLMW_RULE_NO_SIGNATURES = 1 << 9,
  LLMW_RULE_SIGNED_CALLS = 1 << 10, /* An answer's first call needs a signature. */
  LLMW_RULE_NO_PREFILL = 1 << 11,   /* The history cannot end in the model's own text. */
  LLMW_RULE_NO_SAMPLING = 1 << 12,
  LLMW_RULE_NO_SAMPLING_IN_THINKING = 1 << 13,
  LLMW_RULE_ONE_SAMPLER = 1 << 14, /* temperature or topP, but not both. */
  LLMW_RULE_NO_FORCE_WITH_BUDGET = 1 << 15,
  LLMW_RULE_THINKS_BY_DEFAULT = 1 << 16,
  LLMW_RULE_EFFORT_FOR_BUDGET = 1 << 17, /* It has an effort in place of a budget. */
  LLMW_RULE_NO_TOOLS_IN_THINKING = 1 << 18,
  LLMW_RULE_PLAIN_FOREIGN_IDS = 1 << 19, /* As the first rule, but its server's own ids pass. */
  LLMW_RULE_TEMPERATURE_UP_TO_1 = 1 << 20
};

#endif
