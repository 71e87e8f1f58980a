/* What a request can express. A dialect declares its own, which providers.c corrects for a server
 * and models.c for a family of models. A request that asks for more gets a warning. */
#ifndef LLMW_REQUEST_CAPABILITIES_H
#define LLMW_REQUEST_CAPABILITIES_H

enum {
  LLMW_CAN_TOP_K = 1 << 0,
  LLMW_CAN_PENALTIES = 1 << 1,
  LLMW_CAN_STOP = 1 << 2,

  LLMW_CAN_CHOOSE_REQUIRED = 1 << 3,
  LLMW_CAN_CHOOSE_NONE = 1 << 4,
  LLMW_CAN_CHOOSE_NAME = 1 << 5,
  LLMW_CAN_CHOOSE = LLMW_CAN_CHOOSE_REQUIRED | LLMW_CAN_CHOOSE_NONE | LLMW_CAN_CHOOSE_NAME,
  LLMW_CAN_STRICT_TOOL = 1 << 6,
  LLMW_CAN_STRICT_TOOLS = 1 << 7, /* One switch for all of them. */

  LLMW_CAN_JSON_MODE = 1 << 8, /* JSON without a schema. */
  LLMW_CAN_SCHEMA = 1 << 9,
  LLMW_CAN_JSON = LLMW_CAN_JSON_MODE | LLMW_CAN_SCHEMA,

  LLMW_CAN_EFFORT = 1 << 10, /* Low, medium and high. */
  LLMW_CAN_EFFORT_NONE = 1 << 11,
  LLMW_CAN_EFFORT_MINIMAL = 1 << 12,
  LLMW_CAN_EFFORT_XHIGH = 1 << 13,
  LLMW_CAN_EFFORT_MAX = 1 << 14,
  LLMW_CAN_ANY_EFFORT = LLMW_CAN_EFFORT | LLMW_CAN_EFFORT_NONE | LLMW_CAN_EFFORT_MINIMAL |
                        LLMW_CAN_EFFORT_XHIGH | LLMW_CAN_EFFORT_MAX,
  LLMW_CAN_BUDGET = 1 << 15,
  LLMW_CAN_EFFORT_WITH_BUDGET = 1 << 16,

  LLMW_CAN_CACHE_ITSELF = 1 << 17,
  LLMW_CAN_MARK_CACHE = 1 << 18,

  LLMW_CAN_FLAG_ERRORS = 1 << 19, /* Else "Error: " is put before the text of an error result. */
  LLMW_CAN_CITATIONS = 1 << 20,   /* As the $items of a text. */
  LLMW_CAN_ANY_IMAGE = 1 << 21,   /* Beyond JPEG, PNG, GIF and WebP. */
  LLMW_CAN_UNSIGNED_THINKING = 1 << 22
};

#endif
