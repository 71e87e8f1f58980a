#include "json/extent.h"

/* The next quote or bracket, else `end`. */
static const char *scan_structure(const char *at, const char *end) {
#ifdef LLMW_SIMD
  for (; end - at >= LLMW_BLOCK; at += LLMW_BLOCK) {
    llmw_block bytes = llmw_block_load(at);
    llmw_block braces = llmw_block_or(bytes, llmw_block_of('{' - '['));
    llmw_block marks = llmw_block_or(llmw_block_equal(braces, llmw_block_of('{')),
                                     llmw_block_equal(braces, llmw_block_of('}')));
    unsigned found =
        llmw_block_top_bits(llmw_block_or(marks, llmw_block_equal(bytes, llmw_block_of('"'))));
    if (found) return at + __builtin_ctz(found);
  }
#endif
  while (at < end && *at != '"' && (*at | 0x20) != '{' && (*at | 0x20) != '}') at++;
  return at;
}

bool llmw_extent_advance(llmw_extent *extent, llmw_string text) {
  llmw_extent now = *extent;
  const char *at = text.data + now.len;
  const char *end = text.data + text.len;
  while (!now.is_closed) {
    at = now.is_in_string ? llmw_scan_for(at, end, '"', '\\') : scan_structure(at, end);
    if (at == end || (*at == '\\' && end - at < 2)) break;
    char c = *at++;
    if (c == '"') {
      now.is_in_string = !now.is_in_string;
    } else if (c == '\\') {
      at++;
    } else if (c == '{' || c == '[') {
      now.depth++;
    } else if (now.depth) {
      now.is_closed = --now.depth == 0;
    }
  }
  now.len = (size_t)(at - text.data);
  *extent = now;
  return now.is_closed;
}
