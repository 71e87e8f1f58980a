/* Writes compact JSON on one line, and puts the commas in. Each function takes the member's key,
 * which needs no escapes, or NULL for an array's item or a lone value. Texts must be valid UTF-8;
 * JSON source need not be. */
#ifndef LLMW_JSON_WRITE_H
#define LLMW_JSON_WRITE_H

#include "base/buffer.h"
#include "json/value.h"

void llmw_write_key(llmw_buffer *out, const char *key);

/* `bracket` is '{' or '['; close it with llmw_write_close and '}' or ']'. */
void llmw_write_open(llmw_buffer *out, const char *key, char bracket);
static inline void llmw_write_close(llmw_buffer *out, char bracket) {
  llmw_buffer_add_char(out, bracket);
}

/* Adds "\u" and the four digits of a UTF-16 code unit. */
void llmw_add_unicode_escape(llmw_buffer *out, uint32_t unit);

void llmw_write_string(llmw_buffer *out, const char *key, llmw_string text);
void llmw_write_bool(llmw_buffer *out, const char *key, bool value);

/* These leave the member out if there is nothing to say: NULL, empty, negative or false. */
void llmw_write_word(llmw_buffer *out, const char *key, const char *terminated);
void llmw_write_text(llmw_buffer *out, const char *key, llmw_string text);
void llmw_write_buffer(llmw_buffer *out, const char *key, const llmw_buffer *text);
void llmw_write_count(llmw_buffer *out, const char *key, int64_t count);
void llmw_write_flag(llmw_buffer *out, const char *key, bool flag);
void llmw_write_value(llmw_buffer *out, const char *key, llmw_json *value);
void llmw_write_source(llmw_buffer *out, const char *key, llmw_string valid_json);

/* These copy into an open object: one member with its key, or all of those of `object` but for the
 * keys in `except` (words, or NULL). */
void llmw_write_member(llmw_buffer *out, llmw_json *member);
void llmw_write_members(llmw_buffer *out, llmw_json *object, const char *except);

#endif
