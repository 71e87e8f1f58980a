/* Text as it stands between the quotes of a JSON string. Most of a request is text that is only
 * passed on, and in this form it is copied without being unescaped and escaped again. */
#ifndef LLMW_JSON_QUOTED_H
#define LLMW_JSON_QUOTED_H

#include "base/arena.h"
#include "json/value.h"

/* It is valid Unicode, and two of them side by side are one too. */
typedef struct llmw_quoted {
  const char *data;
  size_t len;
} llmw_quoted;

#define LLMW_QUOTED(literal) ((llmw_quoted){(literal), sizeof(literal) - 1})

/* Empty for any value but a string. Results last as long as both `arena` and the argument do. */
llmw_quoted llmw_quoted_of(llmw_arena *arena, llmw_json *string);
llmw_quoted llmw_quote(llmw_arena *arena, llmw_string text);
llmw_string llmw_unquote(llmw_arena *arena, llmw_quoted text);

/* `before` and `after` are written as they would be in JSON. */
llmw_quoted llmw_quoted_between(llmw_arena *arena, const char *before, llmw_quoted text,
                                const char *after);
llmw_quoted llmw_keep_quoted(llmw_arena *arena, llmw_buffer *buffer);
bool llmw_quoted_is_blank(llmw_quoted text);

static inline void llmw_add_quoted(llmw_buffer *out, llmw_quoted text) {
  llmw_buffer_add_bytes(out, text.data, text.len);
}

/* As llmw_write_string, and as llmw_write_text, which leaves out an empty one. */
void llmw_write_quoted(llmw_buffer *out, const char *key, llmw_quoted text);
void llmw_write_quoted_text(llmw_buffer *out, const char *key, llmw_quoted text);

/* A value's JSON on one line, in which half a surrogate pair has become U+FFFD. */
llmw_string llmw_valid_json(llmw_arena *arena, llmw_json *value);

#endif
