#include "base/utf8.h"

enum {
  REPLACEMENT = 0xFFFD
};

typedef struct character {
  uint32_t code_point; /* REPLACEMENT if invalid. */
  size_t len;
  bool is_cut; /* The text ended inside it. */
} character;

/* Reads the non-ASCII character that `text` starts with, letting surrogates through. */
static character decode(llmw_string text) {
  unsigned lead = (unsigned char)text.data[0];
  if (lead < 0xC2 || lead > 0xF4) return (character){REPLACEMENT, 1, false};
  size_t len = 2 + (size_t)(lead >= 0xE0) + (size_t)(lead >= 0xF0);
  uint32_t code_point = lead & (0x7FU >> len);
  for (size_t i = 1; i < len; i++) {
    if (i == text.len) return (character){REPLACEMENT, i, true};
    unsigned byte = (unsigned char)text.data[i];
    bool is_out_of_range =
        i == 1 && ((lead == 0xE0 && byte < 0xA0) || (lead == 0xF0 && byte < 0x90) ||
                   (lead == 0xF4 && byte > 0x8F));
    if (!llmw_utf8_continues(text.data[i]) || is_out_of_range) {
      return (character){REPLACEMENT, i, false};
    }
    code_point = code_point << 6 | (byte & 0x3F);
  }
  return (character){code_point, len, false};
}

/* As decode, but a surrogate is joined with its other half or replaced. */
static character decode_scalar(llmw_string text) {
  character first = decode(text);
  if (llmw_is_high_surrogate(first.code_point)) {
    character second = text.len > first.len ? decode(llmw_text_from(text, first.len)) : first;
    if (!llmw_is_low_surrogate(second.code_point)) return (character){REPLACEMENT, 3, false};
    return (character){llmw_join_surrogates(first.code_point, second.code_point),
                       first.len + second.len, false};
  }
  if (llmw_is_low_surrogate(first.code_point)) first.code_point = REPLACEMENT;
  return first;
}

size_t llmw_utf8_encode(char *to, uint32_t code_point) {
  size_t len = 1 + (size_t)(code_point >= 0x80) + (size_t)(code_point >= 0x800) +
               (size_t)(code_point >= 0x10000);
  for (size_t i = len - 1; i > 0; i--, code_point >>= 6) to[i] = (char)(0x80 | (code_point & 0x3F));
  to[0] = (char)(len == 1 ? code_point : (0xFF00U >> len) | code_point);
  return len;
}

#ifdef LLMW_SIMD
/* Whether each byte of a block may follow the three before it. */
static bool is_valid_block(const char *at) {
  llmw_bytes bytes = llmw_bytes_at(at);
  llmw_bytes third_last = llmw_bytes_at(at - 3);
  if (!llmw_bytes_top_bits(bytes | third_last)) return true;
  llmw_bytes last = llmw_bytes_at(at - 1);
  unsigned must_continue =
      llmw_bytes_top_bits((last >= 0xC0) | (llmw_bytes_at(at - 2) >= 0xE0) | (third_last >= 0xF0));
  unsigned continues = llmw_bytes_top_bits((bytes & 0xC0) == 0x80);
  unsigned out_of_range =
      llmw_bytes_top_bits(((last & 0xFE) == 0xC0) | (last > 0xF4) |
                          ((last == 0xE0) & (bytes < 0xA0)) | ((last == 0xED) & (bytes >= 0xA0)) |
                          ((last == 0xF0) & (bytes < 0x90)) | ((last == 0xF4) & (bytes >= 0x90)));
  return must_continue == continues && !out_of_range;
}
#endif

/* Passes over valid text after `at`, which follows three or more valid bytes, and stops at the
 * start of a character. */
static const char *skip_valid_blocks(const char *at, const char *end) {
#ifdef LLMW_SIMD
  const char *start = at;
  while (end - at >= LLMW_BLOCK && is_valid_block(at)) at += LLMW_BLOCK;
  /* The last character may be unfinished. */
  while (at > start && llmw_utf8_continues(*--at)) continue;
#else
  (void)end;
#endif
  return at;
}

/* The first character that is invalid or made of surrogates, else `end`. */
static const char *find_invalid(const char *at, const char *end) {
  const char *start = at;
  bool has_skipped = false;
  while ((at = llmw_scan_ascii(at, end)) < end) {
    character next = decode(llmw_text_between(at, end));
    bool is_invalid = next.code_point == REPLACEMENT && !(*at == '\xEF' && next.len == 3);
    if (is_invalid || next.code_point >> 11 == 0xD800 >> 11) return at;
    at += next.len;
    if (has_skipped || at - start < LLMW_UTF8_MAX_UNFINISHED) continue;
    at = skip_valid_blocks(at, end);
    has_skipped = true;
  }
  return end;
}

bool llmw_utf8_is_valid(llmw_string text) {
  return find_invalid(text.data, text.data + text.len) == text.data + text.len;
}

void llmw_utf8_add(llmw_buffer *buffer, llmw_string text) {
  if (!text.len) return;
  const char *end = text.data + text.len;
  for (const char *at = text.data; at < end;) {
    const char *invalid = find_invalid(at, end);
    llmw_buffer_add(buffer, llmw_text_between(at, invalid));
    if (invalid == end) return;
    character next = decode_scalar(llmw_text_between(invalid, end));
    char bytes[4];
    llmw_buffer_add_bytes(buffer, bytes, llmw_utf8_encode(bytes, next.code_point));
    at = invalid + next.len;
  }
}

size_t llmw_utf8_unfinished(llmw_string text) {
  for (size_t len = 1; len <= LLMW_UTF8_MAX_UNFINISHED && len <= text.len; len++) {
    if (llmw_utf8_continues(text.data[text.len - len])) continue;
    character last = decode(llmw_text_from(text, text.len - len));
    return last.is_cut || llmw_is_high_surrogate(last.code_point) ? len : 0;
  }
  return 0;
}

size_t llmw_utf8_measure(llmw_string text, llmw_text_unit unit) {
  size_t length = text.len;
  if (unit == LLMW_UNIT_BYTES) return length;
  const char *at = text.data;
  const char *end = at + text.len;
#ifdef LLMW_SIMD
  for (; end - at >= LLMW_BLOCK; at += LLMW_BLOCK) {
    llmw_block bytes = llmw_block_load(at);
    unsigned non_ascii = llmw_block_top_bits(bytes);
    if (!non_ascii) continue;
    length -= (size_t)__builtin_popcount(non_ascii & llmw_block_at_most(bytes, '\xBF'));
    if (unit == LLMW_UNIT_UTF16)
      length += (size_t)__builtin_popcount(non_ascii & ~llmw_block_at_most(bytes, '\xEF'));
  }
#endif
  for (; at < end; at++) {
    if ((unsigned char)*at < 0x80) continue;
    if (llmw_utf8_continues(*at)) length--;
    if (unit == LLMW_UNIT_UTF16 && (unsigned char)*at >= 0xF0) length++;
  }
  return length;
}
