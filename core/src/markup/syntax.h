/* The markup that open models write, as a table of tags. scanner.c acts on them. */
#ifndef LLMW_MARKUP_SYNTAX_H
#define LLMW_MARKUP_SYNTAX_H

#include "base/text.h"

/* Where the scanner is. Each is a bit, so that a tag can count in several. */
typedef enum llmw_mode {
  LLMW_IN_TEXT = 1 << 0,
  LLMW_IN_THINK = 1 << 1, /* This and the next three are thinking, each with its closing tag. */
  LLMW_IN_THINKING = 1 << 2,
  LLMW_IN_THOUGHT = 1 << 3,
  LLMW_IN_CHANNEL = 1 << 4,
  LLMW_IN_VALUE = 1 << 5,
  LLMW_IN_FRAMED_VALUE = 1 << 6, /* A line break on each side is no part of it. */
  LLMW_IN_ARG_VALUE = 1 << 7,
  LLMW_IN_JSON = 1 << 8,   /* A call's arguments. */
  LLMW_IN_OBJECT = 1 << 9, /* The rest of the object that holds them. */
  LLMW_IN_HELD_OBJECT = 1 << 10,
  LLMW_BEFORE_THINKING = 1 << 11,
  LLMW_BEFORE_PARAMETER = 1 << 12,
  LLMW_AFTER_CALL = 1 << 13,
  LLMW_AFTER_LISTED_CALL = 1 << 14,

  /* These add to the mode. */
  LLMW_AT_LINE_START = 1 << 15,
  LLMW_IN_HARMONY = 1 << 16,
  LLMW_IS_MIRRORED = 1 << 17,

  LLMW_THINKING_MODES = LLMW_IN_THINK | LLMW_IN_THINKING | LLMW_IN_THOUGHT | LLMW_IN_CHANNEL,
  LLMW_VALUE_MODES = LLMW_IN_VALUE | LLMW_IN_FRAMED_VALUE | LLMW_IN_ARG_VALUE
} llmw_mode;

typedef enum llmw_action {
  LLMW_SKIP,
  LLMW_END_THINKING,
  LLMW_BEGIN_STRING,
  LLMW_BEGIN_JSON_VALUE,
  LLMW_BEGIN_VALUE, /* Of the type that the tool's schema gives it. */
  LLMW_END_VALUE,
  LLMW_END_CALL,
  LLMW_BEGIN_THINKING, /* This and the next need the option for thinking. */
  LLMW_BEGIN_ANSWER,
  LLMW_BEGIN_CALL, /* This and the next need the option for tools. */
  LLMW_BEGIN_OBJECT
} llmw_action;

typedef struct llmw_tag {
  const char *pattern;
  uint32_t modes; /* In which it counts. */
  uint16_t action;
  uint16_t next; /* The mode after it. */
} llmw_tag;

/* In the order in which they are tried. The last has no pattern. */
extern const llmw_tag llmw_tags[];

/* The start of a call's object, if its arguments can be passed on as they come. */
extern const char llmw_object_start[];

typedef enum llmw_fit {
  LLMW_DOES_NOT_FIT,
  LLMW_MAY_FIT, /* The text ends before the pattern does. */
  LLMW_FITS
} llmw_fit;

typedef struct llmw_tag_match {
  const char *at;   /* Moves past what fits. */
  const char *end;  /* Of the text. */
  const char *rest; /* Where the tag ends, if that is before `at`. */
  llmw_string name;
} llmw_tag_match;

llmw_fit llmw_match_tag(llmw_tag_match *match, const char *pattern);

#endif
