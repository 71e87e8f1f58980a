#include "base/text.h"

#include <string.h>

llmw_string llmw_text_of(const char *terminated) {
  return (llmw_string){terminated, strlen(terminated)};
}

llmw_string llmw_text_trim(llmw_string text) {
  while (text.len && llmw_is_space(text.data[0])) text = llmw_text_from(text, 1);
  while (text.len && llmw_is_space(text.data[text.len - 1])) text.len--;
  return text;
}

bool llmw_text_equal_but_for_space(llmw_string a, llmw_string b) {
  bool is_in_string = false;
  bool is_escaped = false;
  for (size_t i = 0, k = 0;; i++, k++) {
    while (!is_in_string && i < a.len && llmw_is_space(a.data[i])) i++;
    while (!is_in_string && k < b.len && llmw_is_space(b.data[k])) k++;
    if (i == a.len || k == b.len) return i == a.len && k == b.len;
    if (a.data[i] != b.data[k]) return false;
    if (a.data[i] == '"' && !is_escaped) is_in_string = !is_in_string;
    is_escaped = a.data[i] == '\\' && !is_escaped;
  }
}

enum {
  ANY_CASE = 1,
  ANY_ENDING = 2
};

static char folded(char c, unsigned leeway) {
  return (char)((leeway & ANY_CASE) && c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : c);
}

LLMW_TINY bool matches(llmw_string text, const char *words, unsigned leeway) {
  static const bool ends_word[256] = {['\0'] = true, ['|'] = true};
  for (;; words++) {
    size_t same = 0;
    while (same < text.len && *words == folded(text.data[same], leeway) && *words &&
           *words != '|' && *words != '*') {
      same++;
      words++;
    }
    if (*words == '*') return true;
    if ((!*words || *words == '|') && (same == text.len || (leeway & ANY_ENDING))) return true;
    while (!ends_word[(unsigned char)*words]) words++;
    if (!*words) return false;
  }
}

LLMW_OUT_OF_LINE bool llmw_text_is(llmw_string text, const char *words) {
  return matches(text, words, 0);
}

LLMW_OUT_OF_LINE static bool matches_in_any_case(llmw_string text, const char *words,
                                                 unsigned leeway) {
  return matches(text, words, ANY_CASE | leeway);
}

bool llmw_text_is_like(llmw_string text, const char *words) {
  return matches_in_any_case(text, words, 0);
}

bool llmw_text_contains(llmw_string text, const char *words) {
  for (size_t at = 0; at < text.len; at++) {
    if (matches_in_any_case(llmw_text_from(text, at), words, ANY_ENDING)) return true;
  }
  return false;
}

size_t llmw_text_find(llmw_string text, llmw_string needle) {
  for (size_t at = 0; at + needle.len <= text.len; at++) {
    if (llmw_scan_same(text.data + at, needle.data, needle.len) == needle.len) return at;
  }
  return LLMW_NOT_FOUND;
}

LLMW_OUT_OF_LINE int64_t llmw_text_number(llmw_string text, int64_t scale) {
  if (!text.len || !llmw_is_digit(text.data[0])) return -1;
  int64_t value = 0;
  size_t at = 0;
  for (; at < text.len && llmw_is_digit(text.data[at]); at++) {
    value = value * 10 + (text.data[at] - '0') * scale;
    if (value >= LLMW_LARGEST_NUMBER) return LLMW_LARGEST_NUMBER;
  }
  if (at == text.len || text.data[at] != '.') return value;
  for (at++; at < text.len && llmw_is_digit(text.data[at]); at++) {
    scale /= 10;
    value += (text.data[at] - '0') * scale;
  }
  return value;
}

/* FNV-1a, with the length mixed in so that ("ab", "c") and ("a", "bc") differ. */
uint64_t llmw_text_hash(uint64_t hash, llmw_string text) {
  const uint64_t prime = UINT64_C(0x100000001B3);
  hash = (hash ^ text.len) * prime;
  for (size_t i = 0; i < text.len; i++) hash = (hash ^ (unsigned char)text.data[i]) * prime;
  return hash;
}
