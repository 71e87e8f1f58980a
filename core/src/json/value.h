/* A value in a parsed JSON document. Every function accepts NULL as "absent", so lookups chain.
 *
 * A `path` is a key, keys joined by '.', or several such paths joined by '|', of which the first
 * with a value counts. Null and "" are no value, since servers send them for "nothing new".
 *
 * A value records whether it was found and whether its content was read, which tells the reader
 * what a result can depend on. So its content is private, and only these functions reach it. */
#ifndef LLMW_JSON_VALUE_H
#define LLMW_JSON_VALUE_H

#include "base/text.h"

typedef enum llmw_json_type {
  LLMW_JSON_NULL,
  LLMW_JSON_FALSE,
  LLMW_JSON_TRUE,
  LLMW_JSON_NUMBER,
  LLMW_JSON_STRING,
  LLMW_JSON_OPAQUE, /* Valid JSON of which only the source is kept; see document.h. */
  LLMW_JSON_ARRAY,
  LLMW_JSON_OBJECT
} llmw_json_type;

typedef enum llmw_json_access {
  LLMW_JSON_UNSEEN,
  LLMW_JSON_FOUND = 1,    /* Its type is known, and whether it is empty. */
  LLMW_JSON_INSPECTED = 2 /* Its content is known. */
} llmw_json_access;

/* Values lie in one array in source order, with a member's key just before its value. */
typedef struct llmw_json {
  llmw_string private_source; /* Its bytes in the document, so numbers and subtrees stay exact. */
  llmw_string private_text;   /* A string without its quotes and escapes; else empty. */
  uint32_t size;              /* Entries in its subtree, with itself. */
  uint8_t type;               /* An llmw_json_type. */
  uint8_t private_access;     /* Bits of llmw_json_access. */
  bool is_key : 1;
  bool is_member : 1;
  bool is_last : 1;
  bool has_escapes : 1;
  bool has_non_ascii : 1;      /* As bytes or as escapes. */
  bool has_lone_surrogate : 1; /* As an escape. */
  bool is_deferred : 1;        /* `private_text` is only the room for its text; see document.h. */
  bool was_sanitized : 1;      /* Its text differs from its source, which is not valid Unicode. */
} llmw_json;

#define LLMW_EACH_ITEM(item, array)                                                                \
  for (llmw_json *item = llmw_json_first(array, LLMW_JSON_ARRAY); item; item = llmw_json_next(item))
#define LLMW_EACH_MEMBER(value, object)                                                            \
  for (llmw_json *value = llmw_json_first(object, LLMW_JSON_OBJECT); value;                        \
       value = llmw_json_next(value))

/* The first child of a container, if it is of `type`. */
llmw_json *llmw_json_first(llmw_json *container, llmw_json_type type);
llmw_json *llmw_json_next(llmw_json *child);

/* An item of an array that holds only strings, found at once. */
llmw_json *llmw_json_string_item(llmw_json *array, int64_t index);

llmw_json *llmw_json_get(llmw_json *object, const char *path);

/* One key, taken literally. It finds null and "" too. */
llmw_json *llmw_json_member(llmw_json *object, llmw_string key);
bool llmw_json_has(llmw_json *object, const char *key);

/* A string's text, in valid UTF-8; empty for any other value. */
llmw_string llmw_json_text(llmw_json *string);
llmw_string llmw_json_text_at(llmw_json *object, const char *path);

/* The bytes in the document, which need not be valid UTF-8. */
llmw_string llmw_json_source(llmw_json *value);

/* Whether they are valid Unicode, with no white space outside strings. For a string it costs
 * nothing. */
bool llmw_json_is_compact(const llmw_json *value);

/* Whether the string is one of `words` (see base/text.h). */
bool llmw_json_is_word(llmw_json *string, const char *words);
bool llmw_json_matches(llmw_json *object, const char *path, const char *words);
bool llmw_json_flag(llmw_json *object, const char *path);

/* The number, also if it is quoted, rounded down; -1 if absent or negative. */
int64_t llmw_json_number(llmw_json *value);
int64_t llmw_json_count(llmw_json *object, const char *path);

/* The key of an object's member, as a string value. */
LLMW_TINY llmw_json *llmw_json_key(llmw_json *member) { return member - 1; }

static inline bool llmw_json_is(const llmw_json *value, llmw_json_type type) {
  return value && value->type == type;
}

/* Whether it is an array or object with something in it. */
static inline bool llmw_json_has_children(const llmw_json *value) {
  return value && value->size > 1;
}

/* Wraps text that did not come from a document, for functions that take a string value. */
static inline llmw_json llmw_json_string(llmw_string text) {
  return (llmw_json){.private_text = text, .size = 1, .type = LLMW_JSON_STRING};
}

#if defined(__GNUC__) && !defined(LLMW_JSON_INTERNALS)
#pragma GCC poison private_source private_text private_access
#endif

#endif
