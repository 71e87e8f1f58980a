/* Comparing and cutting llmw_string. Where a function takes `words`, that is one word or several
 * joined by '|'; a word that ends in '*' stands for every text that starts with it. */
#ifndef LLMW_BASE_TEXT_H
#define LLMW_BASE_TEXT_H

#include "base/scan.h"
#include "llmweave.h"

#define LLMW_COUNT(array) (sizeof(array) / sizeof *(array))
#define LLMW_LITERAL(literal) ((llmw_string){(literal), sizeof(literal) - 1})
#define LLMW_NO_TEXT ((llmw_string){"", 0})
#define LLMW_NOT_FOUND SIZE_MAX
#define LLMW_LARGEST_NUMBER ((INT64_C(1) << 53) - 1) /* JavaScript holds it exactly. */

LLMW_TINY llmw_string llmw_text_between(const char *start, const char *end) {
  return (llmw_string){start, (size_t)(end - start)};
}

LLMW_TINY llmw_string llmw_text_from(llmw_string text, size_t offset) {
  return (llmw_string){text.data + offset, text.len - offset};
}

static inline bool llmw_text_equal(llmw_string a, llmw_string b) {
  return a.len == b.len && llmw_scan_same(a.data, b.data, a.len) == a.len;
}

static inline bool llmw_text_starts(llmw_string text, llmw_string start) {
  return text.len >= start.len && llmw_text_equal((llmw_string){text.data, start.len}, start);
}

llmw_string llmw_text_of(const char *terminated);
llmw_string llmw_text_trim(llmw_string text);
bool llmw_text_is(llmw_string text, const char *words);

/* Compares JSON texts as they are, but for white space outside their strings. */
bool llmw_text_equal_but_for_space(llmw_string a, llmw_string b);

/* These two ignore ASCII case; `words` is in lower case. */
bool llmw_text_is_like(llmw_string text, const char *words);
bool llmw_text_contains(llmw_string text, const char *words);

/* The offset of `needle`, else LLMW_NOT_FOUND. */
size_t llmw_text_find(llmw_string text, llmw_string needle);

/* The decimal number that `text` starts with, times `scale`, rounded down and capped at
 * LLMW_LARGEST_NUMBER; -1 if it does not start with a digit. */
int64_t llmw_text_number(llmw_string text, int64_t scale);

/* Mixes `text` into a hash; start from any constant. */
uint64_t llmw_text_hash(uint64_t hash, llmw_string text);

#endif
