/* The byte searches that reading spends its time in, 16 bytes a step with wasm SIMD or SSE2.
 * Elsewhere the loop that finishes each search does all of it. None reads past `end`. */
#ifndef LLMW_BASE_SCAN_H
#define LLMW_BASE_SCAN_H

#include <stdbool.h>
#include <stddef.h>

#include "base/hints.h"

#define LLMW_BLOCK 16

#if defined(__wasm_simd128__)
#include <wasm_simd128.h>
#define LLMW_SIMD 1
typedef v128_t llmw_block;
#define llmw_block_load(at) wasm_v128_load(at)
#define llmw_block_store(at, bytes) wasm_v128_store(at, bytes)
#define llmw_block_of(byte) wasm_i8x16_splat(byte)
#define llmw_block_equal(a, b) wasm_i8x16_eq(a, b)
#define llmw_block_min(a, b) wasm_u8x16_min(a, b)
#define llmw_block_or(a, b) wasm_v128_or(a, b)
#define llmw_block_top_bits(a) ((unsigned)wasm_i8x16_bitmask(a))
#elif defined(__SSE2__) && defined(__GNUC__)
#include <emmintrin.h>
#define LLMW_SIMD 1
typedef __m128i llmw_block;
#define llmw_block_load(at) _mm_loadu_si128((const __m128i *)(const void *)(at))
#define llmw_block_store(at, bytes) _mm_storeu_si128((__m128i *)(void *)(at), bytes)
#define llmw_block_of(byte) _mm_set1_epi8(byte)
#define llmw_block_equal(a, b) _mm_cmpeq_epi8(a, b)
#define llmw_block_min(a, b) _mm_min_epu8(a, b)
#define llmw_block_or(a, b) _mm_or_si128(a, b)
#define llmw_block_top_bits(a) ((unsigned)_mm_movemask_epi8(a))
#endif

#ifdef LLMW_SIMD
/* A block that C's operators work on, byte by byte. A comparison gives all ones or all zeros. */
typedef unsigned char llmw_bytes __attribute__((vector_size(LLMW_BLOCK)));
#define llmw_bytes_at(at) ((llmw_bytes)llmw_block_load(at))
#define llmw_bytes_top_bits(bytes) llmw_block_top_bits((llmw_block)(bytes))

/* A bit for each byte that is no greater than `limit`, unsigned. */
#define llmw_block_at_most(bytes, limit)                                                           \
  llmw_block_top_bits(llmw_block_equal(llmw_block_min(bytes, llmw_block_of(limit)), bytes))
#endif

/* The first `a` or `b`, else `end`. */
static inline const char *llmw_scan_for(const char *at, const char *end, char a, char b) {
#ifdef LLMW_SIMD
  for (; end - at >= LLMW_BLOCK; at += LLMW_BLOCK) {
    llmw_block bytes = llmw_block_load(at);
    unsigned found = llmw_block_top_bits(llmw_block_or(llmw_block_equal(bytes, llmw_block_of(a)),
                                                       llmw_block_equal(bytes, llmw_block_of(b))));
    if (found) return at + __builtin_ctz(found);
  }
#endif
  while (at < end && *at != a && *at != b) at++;
  return at;
}

/* The first byte that a JSON string cannot hold as it is (quote, backslash, control), else `end`.
 * Sets `has_non_ascii` if it passes a byte that is not ASCII, and at times if one is near. */
static inline const char *llmw_scan_string(const char *at, const char *end, bool *has_non_ascii) {
#ifdef LLMW_SIMD
  for (; end - at >= LLMW_BLOCK; at += LLMW_BLOCK) {
    llmw_block bytes = llmw_block_load(at);
    llmw_block controls = llmw_block_equal(llmw_block_min(bytes, llmw_block_of(0x1F)), bytes);
    llmw_block marks = llmw_block_or(llmw_block_equal(bytes, llmw_block_of('"')),
                                     llmw_block_equal(bytes, llmw_block_of('\\')));
    unsigned found = llmw_block_top_bits(llmw_block_or(controls, marks));
    *has_non_ascii |= llmw_block_top_bits(bytes) != 0;
    if (found) return at + __builtin_ctz(found);
  }
#endif
  for (; at < end && *at != '"' && *at != '\\' && (unsigned char)*at >= ' '; at++) {
    *has_non_ascii |= (unsigned char)*at >= 0x80;
  }
  return at;
}

/* Passes over the content of a JSON string, with the escapes that source code is full of: \", \n,
 * \r and \t. It may stop early, but never inside an escape. It sets `has_non_ascii` as above. */
static inline const char *llmw_scan_common_escapes(const char *at, const char *end,
                                                   bool *has_non_ascii) {
  unsigned is_first_escaped = 0;
#ifdef LLMW_SIMD
  llmw_bytes seen = {0};
  unsigned stops = 0;
  for (; end - at > LLMW_BLOCK; at += LLMW_BLOCK) {
    llmw_bytes bytes = llmw_bytes_at(at);
    llmw_bytes next = llmw_bytes_at(at + 1);
    unsigned backslashes = llmw_bytes_top_bits(bytes == '\\');
    unsigned common =
        llmw_bytes_top_bits((next == '"') | (next == 'n') | (next == 'r') | (next == 't'));
    unsigned ends = llmw_bytes_top_bits((bytes == '"') | (bytes < ' '));
    seen |= bytes;
    stops = (ends & ~(backslashes << 1 | is_first_escaped)) | (backslashes & ~common);
    if (stops) break;
    is_first_escaped = backslashes >> (LLMW_BLOCK - 1);
  }
  *has_non_ascii |= llmw_bytes_top_bits(seen) != 0;
  if (stops) return at + __builtin_ctz(stops);
#else
  (void)end;
  (void)has_non_ascii;
#endif
  return at + is_first_escaped;
}

static inline const char *llmw_scan_unescaped(const char *at, const char *end) {
  return llmw_scan_string(at, end, &(bool){false});
}

/* The first byte that is not ASCII, else `end`. */
static inline const char *llmw_scan_ascii(const char *at, const char *end) {
#ifdef LLMW_SIMD
  for (; end - at >= LLMW_BLOCK; at += LLMW_BLOCK) {
    unsigned found = llmw_block_top_bits(llmw_block_load(at));
    if (found) return at + __builtin_ctz(found);
  }
#endif
  while (at < end && (unsigned char)*at < 0x80) at++;
  return at;
}

/* How many of the first `len` bytes of `a` and `b` are the same before one differs. */
static inline size_t llmw_scan_same(const char *a, const char *b, size_t len) {
  size_t same = 0;
#ifdef LLMW_SIMD
  for (; len - same >= LLMW_BLOCK; same += LLMW_BLOCK) {
    llmw_block equal = llmw_block_equal(llmw_block_load(a + same), llmw_block_load(b + same));
    unsigned found = llmw_block_top_bits(equal) ^ 0xFFFFU;
    if (found) return same + (size_t)__builtin_ctz(found);
  }
#endif
  while (same < len && a[same] == b[same]) same++;
  return same;
}

/* Whether all `len` bytes are the same. Where they usually are, this is the faster of the two. */
static inline bool llmw_scan_equal(const char *a, const char *b, size_t len) {
#ifdef LLMW_SIMD
  if (len >= LLMW_BLOCK) {
    size_t last = len - LLMW_BLOCK;
    llmw_block equal = llmw_block_equal(llmw_block_load(a + last), llmw_block_load(b + last));
    for (size_t at = 0; at < last; at += LLMW_BLOCK) {
      equal =
          llmw_block_min(equal, llmw_block_equal(llmw_block_load(a + at), llmw_block_load(b + at)));
    }
    return llmw_block_top_bits(equal) == 0xFFFFU;
  }
#endif
  while (len && a[len - 1] == b[len - 1]) len--;
  return !len;
}

/* Copies the bytes before the first `stop`, and returns how many. It may write to all that `to` has
 * room for, which is as many bytes as lie before `end`. */
static inline size_t llmw_copy_until(char *to, const char *from, const char *end, char stop) {
  size_t len = 0;
#ifdef LLMW_SIMD
  for (; (size_t)(end - from) - len >= LLMW_BLOCK; len += LLMW_BLOCK) {
    llmw_block bytes = llmw_block_load(from + len);
    llmw_block_store(to + len, bytes);
    unsigned found = llmw_block_top_bits(llmw_block_equal(bytes, llmw_block_of(stop)));
    if (found) return len + (size_t)__builtin_ctz(found);
  }
#endif
  for (; from + len < end && from[len] != stop; len++) to[len] = from[len];
  return len;
}

static inline bool llmw_is_space(char c) { return c == ' ' || c == '\n' || c == '\r' || c == '\t'; }
static inline bool llmw_is_letter(char c) { return (c | ' ') >= 'a' && (c | ' ') <= 'z'; }
LLMW_TINY bool llmw_is_digit(char c) { return c >= '0' && c <= '9'; }

/* The first byte that is not JSON white space, else `end`. */
static inline const char *llmw_scan_space(const char *at, const char *end) {
  while (at < end && (unsigned char)*at <= ' ' && llmw_is_space(*at)) at++;
  return at;
}

#endif
