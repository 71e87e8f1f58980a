#include "json/write.h"

#include <string.h>

#include "base/utf8.h"

void llmw_write_key(llmw_buffer *out, const char *key) {
  char last = (char)(out->len ? out->data[out->len - 1] : ' ');
  if (last != '{' && last != '[' && last != ':' && last != ',' && !llmw_is_space(last)) {
    llmw_buffer_add_char(out, ',');
  }
  if (!key) return;
  size_t len = strlen(key);
  char *to = llmw_buffer_extend(out, len + sizeof "\"\":" - 1);
  if (!to) return;
  *to++ = '"';
  while (*key) *to++ = *key++;
  *to++ = '"';
  *to = ':';
}

void llmw_write_open(llmw_buffer *out, const char *key, char bracket) {
  llmw_write_key(out, key);
  llmw_buffer_add_char(out, bracket);
}

void llmw_add_unicode_escape(llmw_buffer *out, uint32_t unit) {
  char escape[] = "\\u0000";
  for (size_t i = sizeof escape - 2; unit; i--, unit >>= 4)
    escape[i] = "0123456789abcdef"[unit & 15];
  llmw_buffer_add_bytes(out, escape, sizeof escape - 1);
}

static void add_escape(llmw_buffer *out, char c) {
  if (c == '"' || c == '\\' || c == '\n') {
    llmw_buffer_add_bytes(out, (char[]){'\\', (char)(c == '\n' ? 'n' : c)}, 2);
  } else {
    llmw_add_unicode_escape(out, (uint32_t)c);
  }
}

void llmw_write_string(llmw_buffer *out, const char *key, llmw_string text) {
  llmw_write_open(out, key, '"');
  while (text.len) {
    const char *special = llmw_scan_unescaped(text.data, text.data + text.len);
    llmw_string run = llmw_text_between(text.data, special);
    llmw_buffer_add(out, run);
    if (run.len == text.len) break;
    add_escape(out, *special);
    text = llmw_text_from(text, run.len + 1);
  }
  llmw_write_close(out, '"');
}

void llmw_write_bool(llmw_buffer *out, const char *key, bool value) {
  llmw_write_key(out, key);
  llmw_buffer_add_literal(out, value ? "true" : "false");
}

void llmw_write_word(llmw_buffer *out, const char *key, const char *terminated) {
  if (terminated) llmw_write_string(out, key, llmw_text_of(terminated));
}

void llmw_write_text(llmw_buffer *out, const char *key, llmw_string text) {
  if (text.len) llmw_write_string(out, key, text);
}

void llmw_write_buffer(llmw_buffer *out, const char *key, const llmw_buffer *text) {
  llmw_write_text(out, key, llmw_buffer_text(text));
}

void llmw_write_count(llmw_buffer *out, const char *key, int64_t count) {
  if (count < 0) return;
  llmw_write_key(out, key);
  llmw_buffer_add_number(out, (uint64_t)count);
}

void llmw_write_flag(llmw_buffer *out, const char *key, bool flag) {
  if (flag) llmw_write_bool(out, key, true);
}

void llmw_write_value(llmw_buffer *out, const char *key, llmw_json *value) {
  llmw_string source = llmw_json_source(value);
  if (!source.len || !llmw_json_is_compact(value)) {
    llmw_write_source(out, key, source);
    return;
  }
  llmw_write_key(out, key);
  llmw_buffer_add(out, source);
}

/* The first white space outside a string, else `end`. In valid JSON, no other byte is as low. */
static const char *skip_tokens(const char *at, const char *end) {
  while (at < end && (unsigned char)*at > ' ') {
    if (*at++ != '"') continue;
    while ((at = llmw_scan_for(at, end, '"', '\\')) < end - 1 && *at == '\\') at += 2;
    at += at < end;
  }
  return at;
}

void llmw_write_source(llmw_buffer *out, const char *key, llmw_string valid_json) {
  if (!valid_json.len) return;
  llmw_write_key(out, key);
  bool is_unicode = llmw_utf8_is_valid(valid_json);
  const char *end = valid_json.data + valid_json.len;
  for (const char *at = valid_json.data; at < end;) {
    const char *run = at;
    at = skip_tokens(at, end);
    (is_unicode ? llmw_buffer_add : llmw_utf8_add)(out, llmw_text_between(run, at));
    while (at < end && (unsigned char)*at <= ' ') at++;
  }
}

void llmw_write_member(llmw_buffer *out, llmw_json *member) {
  llmw_write_value(out, NULL, llmw_json_key(member));
  llmw_buffer_add_char(out, ':');
  llmw_write_value(out, NULL, member);
}

void llmw_write_members(llmw_buffer *out, llmw_json *object, const char *except) {
  LLMW_EACH_MEMBER (value, object) {
    if (!except || !llmw_json_is_word(llmw_json_key(value), except)) llmw_write_member(out, value);
  }
}
