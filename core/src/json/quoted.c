#include "json/quoted.h"

#include "base/utf8.h"
#include "json/scalar.h"
#include "json/write.h"

static llmw_quoted inside_quotes(llmw_string json) {
  return json.len < 2 ? LLMW_QUOTED("") : (llmw_quoted){json.data + 1, json.len - 2};
}

llmw_quoted llmw_quoted_of(llmw_arena *arena, llmw_json *string) {
  if (!llmw_json_is(string, LLMW_JSON_STRING)) return LLMW_QUOTED("");
  if (string->was_sanitized) return llmw_quote(arena, llmw_json_text(string));
  return inside_quotes(llmw_json_source(string));
}

llmw_quoted llmw_quote(llmw_arena *arena, llmw_string text) {
  if (!text.len) return LLMW_QUOTED("");
  if (llmw_scan_unescaped(text.data, text.data + text.len) == text.data + text.len)
    return (llmw_quoted){text.data, text.len};
  llmw_buffer json = {0};
  llmw_write_string(&json, NULL, text);
  return inside_quotes(llmw_arena_keep(arena, &json));
}

static size_t escape_length(const char *at) { return at[1] == 'u' ? sizeof "\\u0000" - 1 : 2; }

llmw_string llmw_unquote(llmw_arena *arena, llmw_quoted text) {
  if (!text.len) return LLMW_NO_TEXT;
  const char *at = text.data;
  const char *end = at + text.len;
  if (llmw_scan_for(at, end, '\\', '\\') == end) return llmw_text_between(at, end);
  llmw_buffer plain = {0};
  while (at < end) {
    const char *escape = llmw_scan_for(at, end, '\\', '\\');
    llmw_buffer_add(&plain, llmw_text_between(at, escape));
    if (escape == end) break;
    uint32_t unit = (uint32_t)llmw_json_escape_value(escape, end);
    at = escape + escape_length(escape);
    if (llmw_is_high_surrogate(unit)) {
      unit = llmw_join_surrogates(unit, (uint32_t)llmw_json_escape_value(at, end));
      at += escape_length(at);
    }
    char bytes[4];
    llmw_buffer_add_bytes(&plain, bytes, llmw_utf8_encode(bytes, unit));
  }
  return llmw_arena_keep(arena, &plain);
}

llmw_quoted llmw_keep_quoted(llmw_arena *arena, llmw_buffer *buffer) {
  llmw_string kept = llmw_arena_keep(arena, buffer);
  return (llmw_quoted){kept.data, kept.len};
}

llmw_quoted llmw_quoted_between(llmw_arena *arena, const char *before, llmw_quoted text,
                                const char *after) {
  llmw_buffer joined = {0};
  llmw_buffer_add_literal(&joined, before);
  llmw_add_quoted(&joined, text);
  llmw_buffer_add_literal(&joined, after);
  return llmw_keep_quoted(arena, &joined);
}

bool llmw_quoted_is_blank(llmw_quoted text) {
  for (size_t i = 0; i < text.len;) {
    const char *at = text.data + i;
    int32_t unit = *at == '\\' ? llmw_json_escape_value(at, text.data + text.len) : *at;
    if (unit > ' ' || !llmw_is_space((char)unit)) return false;
    i += *at == '\\' ? escape_length(at) : 1;
  }
  return true;
}

void llmw_write_quoted(llmw_buffer *out, const char *key, llmw_quoted text) {
  llmw_write_open(out, key, '"');
  llmw_add_quoted(out, text);
  llmw_write_close(out, '"');
}

void llmw_write_quoted_text(llmw_buffer *out, const char *key, llmw_quoted text) {
  if (text.len) llmw_write_quoted(out, key, text);
}

llmw_string llmw_valid_json(llmw_arena *arena, llmw_json *value) {
  if (!value || llmw_json_is_compact(value)) return llmw_json_source(value);
  llmw_string rest = llmw_json_source(value);
  llmw_buffer mended = {0};
  for (llmw_json *each = value; each < value + value->size; each++) {
    if (!each->was_sanitized) continue;
    llmw_string source = llmw_json_source(each);
    llmw_buffer_add(&mended, llmw_text_between(rest.data, source.data + 1));
    llmw_add_quoted(&mended, llmw_quote(arena, llmw_json_text(each)));
    rest = llmw_text_between(source.data + source.len - 1, rest.data + rest.len);
  }
  llmw_buffer_add(&mended, rest);
  llmw_buffer compact = {0};
  llmw_write_source(&compact, NULL, llmw_arena_keep(arena, &mended));
  return llmw_arena_keep(arena, &compact);
}
