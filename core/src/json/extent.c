#include "json/extent.h"

bool llmw_extent_advance(llmw_extent *extent, llmw_string text) {
  const char *at = text.data + extent->len;
  const char *end = text.data + text.len;
  while (at < end && !extent->is_closed) {
    if (extent->is_in_string) {
      at = llmw_scan_for(at, end, '"', '\\');
      if (at == end || (*at == '\\' && end - at < 2)) break;
      extent->is_in_string = *at == '\\';
      at += extent->is_in_string ? 2 : 1;
      continue;
    }
    char c = *at++;
    if (c == '"') extent->is_in_string = true;
    if (c == '{' || c == '[') extent->depth++;
    if ((c == '}' || c == ']') && extent->depth) extent->is_closed = --extent->depth == 0;
  }
  extent->len = (size_t)(at - text.data);
  return extent->is_closed;
}
