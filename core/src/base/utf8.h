/* UTF-8. Text straight from JSON may hold invalid bytes, and surrogates as three bytes each. */
#ifndef LLMW_BASE_UTF8_H
#define LLMW_BASE_UTF8_H

#include "base/buffer.h"

enum {
  LLMW_UTF8_MAX_UNFINISHED = 3
};

typedef enum llmw_text_unit {
  LLMW_UNIT_BYTES,
  LLMW_UNIT_CODE_POINTS,
  LLMW_UNIT_UTF16
} llmw_text_unit;

LLMW_TINY bool llmw_is_high_surrogate(uint32_t unit) { return unit >> 10 == 0xD800 >> 10; }
LLMW_TINY bool llmw_is_low_surrogate(uint32_t unit) { return unit >> 10 == 0xDC00 >> 10; }

LLMW_TINY uint32_t llmw_join_surrogates(uint32_t high, uint32_t low) {
  return 0x10000 + ((high & 0x3FF) << 10 | (low & 0x3FF));
}

/* Writes one to four bytes and returns how many. */
size_t llmw_utf8_encode(char *to, uint32_t code_point);

bool llmw_utf8_is_valid(llmw_string text);

/* Adds `text` as valid UTF-8: joins surrogate pairs and replaces what is invalid with U+FFFD. */
void llmw_utf8_add(llmw_buffer *buffer, llmw_string text);

/* How many bytes at the end of `text` are the start of a character, or a high surrogate. */
size_t llmw_utf8_unfinished(llmw_string text);

/* The length of valid UTF-8 in `unit`. Lengths add up however the text is cut. */
size_t llmw_utf8_measure(llmw_string text, llmw_text_unit unit);

static inline bool llmw_utf8_continues(char byte) { return ((unsigned char)byte & 0xC0) == 0x80; }

#endif
