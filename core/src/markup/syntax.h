/* The markup that open models write, as a table of tags. */
#ifndef LLMW_MARKUP_SYNTAX_H
#define LLMW_MARKUP_SYNTAX_H

#include "markup/pattern.h"

/* Where the scanner is. Each is a bit, so that a tag can count in several. */
typedef enum llmw_mode {
  LLMW_IN_TEXT = 1 << 0,

  /* Thinking, by its closing tag. */
  LLMW_IN_THINK = 1 << 1,
  LLMW_IN_THINKING = 1 << 2,
  LLMW_IN_THOUGHT = 1 << 3,
  LLMW_IN_CHANNEL = 1 << 4,
  LLMW_IN_SEED_THINK = 1 << 5,
  LLMW_IN_MISTRAL_THINK = 1 << 6,

  /* A parameter's value. A framed one has a line break on each side, which is no part of it. */
  LLMW_IN_QWEN_VALUE = 1 << 7,
  LLMW_IN_FRAMED_QWEN_VALUE = 1 << 8,
  LLMW_IN_INVOKE_VALUE = 1 << 9,
  LLMW_IN_FRAMED_INVOKE_VALUE = 1 << 10,
  LLMW_IN_DSML_VALUE = 1 << 11,
  LLMW_IN_GLM_VALUE = 1 << 12,

  LLMW_IN_JSON = 1 << 13,   /* A call's arguments. */
  LLMW_IN_OBJECT = 1 << 14, /* The rest of the object that holds them. */
  LLMW_IN_HELD_OBJECT = 1 << 15,
  LLMW_IN_LITERAL = 1 << 16, /* Arguments for literal.h. */

  /* In these, only a tag may follow, after any white space. */
  LLMW_BEFORE_THINKING = 1 << 17,
  LLMW_BEFORE_CALL = 1 << 18,
  LLMW_BEFORE_PARAMETER = 1 << 19,
  LLMW_AFTER_CALL = 1 << 20,
  LLMW_AFTER_OBJECT = 1 << 21,
  LLMW_AFTER_PYTHON = 1 << 22,

  /* These are places in text or thinking. */
  LLMW_AT_LINE_START = 1 << 23,
  LLMW_IN_HARMONY = 1 << 24,
  LLMW_IS_MIRRORED = 1 << 25,
  LLMW_MAY_CALL = 1 << 26,
  LLMW_AT_START = 1 << 27,
  LLMW_MAY_CALL_BARE = 1 << 28, /* At the start, and with a list of tools. */

  LLMW_THINKING_MODES = LLMW_IN_QWEN_VALUE - LLMW_IN_THINK,
  LLMW_VALUE_MODES = LLMW_IN_JSON - LLMW_IN_QWEN_VALUE,
  LLMW_JSON_MODES = LLMW_IN_JSON | LLMW_IN_OBJECT | LLMW_IN_HELD_OBJECT,
  LLMW_BETWEEN_CALLS = LLMW_AFTER_CALL | LLMW_AFTER_OBJECT | LLMW_AFTER_PYTHON,
  LLMW_STRICT_MODES = LLMW_AT_LINE_START - LLMW_BEFORE_THINKING
} llmw_mode;

typedef enum llmw_action {
  LLMW_SKIP,
  LLMW_SWITCH_PROSE, /* Between text and thinking. */
  LLMW_SWITCH_CHANNEL,
  LLMW_BEGIN_STRING,
  LLMW_BEGIN_JSON_VALUE,
  LLMW_BEGIN_VALUE, /* Of the type that the tool's schema gives it. */
  LLMW_END_VALUE,
  LLMW_END_OPEN_VALUE, /* At its call's closing tag, unless it has quoted an opening one. */
  LLMW_QUOTE_OPENER,
  LLMW_DOUBT, /* A call inside a value: one of the two is broken or quoted. */
  LLMW_END_CALL,
  LLMW_BEGIN_CALL,
  LLMW_BEGIN_PYTHON,
  LLMW_BEGIN_OBJECT
} llmw_action;

typedef struct llmw_tag {
  const char *pattern;
  uint32_t modes; /* In which it counts. */
  llmw_action action;
  uint32_t next; /* The mode after it. */
} llmw_tag;

/* In the order in which they are tried. The last has no pattern. */
extern const llmw_tag llmw_tags[];

/* The start of a call's object, if its arguments can be passed on as they come. */
extern const llmw_tag llmw_object_start[];

#endif
