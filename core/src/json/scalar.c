#define LLMW_JSON_INTERNALS
#include "json/scalar.h"

#include "base/utf8.h"

enum {
  UNICODE_ESCAPE_LEN = 6
};

static int32_t hex_digit(char c) {
  if (llmw_is_digit(c)) return c - '0';
  int32_t letter = (c | 0x20) - 'a';
  return letter >= 0 && letter < 6 ? letter + 10 : -1;
}

int32_t llmw_json_escape_value(const char *at, const char *end) {
  if (end - at < 2) return -1;
  switch (at[1]) {
  case '"':
  case '\\':
  case '/': return at[1];
  case 'b': return '\b';
  case 'f': return '\f';
  case 'n': return '\n';
  case 'r': return '\r';
  case 't': return '\t';
  default: break;
  }
  if (at[1] != 'u' || end - at < UNICODE_ESCAPE_LEN) return -1;
  int32_t unit = 0;
  for (int i = 2; i < UNICODE_ESCAPE_LEN; i++) {
    int32_t digit = hex_digit(at[i]);
    if (digit < 0) return -1;
    unit = unit * 16 + digit;
  }
  return unit;
}

static const char *skip_escape(const char *at) {
  return at + (at[1] == 'u' ? UNICODE_ESCAPE_LEN : 2);
}

/* The code point of the escape at `at`, or of a pair of them; else a lone surrogate. */
static uint32_t take_escape(const char **at, const char *end) {
  uint32_t unit = (uint32_t)llmw_json_escape_value(*at, end);
  *at = skip_escape(*at);
  if (!llmw_is_high_surrogate(unit) || *at == end || **at != '\\') return unit;
  uint32_t next = (uint32_t)llmw_json_escape_value(*at, end);
  if (!llmw_is_low_surrogate(next)) return unit;
  *at = skip_escape(*at);
  return llmw_join_surrogates(unit, next);
}

/* Each skip function returns the end of what it names, or NULL if that is not there. */

static const char *skip_string(llmw_json *value, const char *at, const char *end) {
  bool has_non_ascii = false;
  for (at++; (at = llmw_scan_string(at, end, &has_non_ascii)) < end;) {
    if (*at == '"') {
      value->has_non_ascii = has_non_ascii;
      return at + 1;
    }
    int32_t unit = *at == '\\' ? llmw_json_escape_value(at, end) : -1;
    if (unit < 0) return NULL;
    value->has_escapes = true;
    if (unit < 0x80) {
      at = llmw_scan_common_escapes(skip_escape(at), end, &has_non_ascii);
    } else {
      uint32_t code_point = take_escape(&at, end);
      has_non_ascii = true;
      value->has_lone_surrogate |=
          llmw_is_high_surrogate(code_point) || llmw_is_low_surrogate(code_point);
    }
  }
  return NULL;
}

static const char *skip_digits(const char *at, const char *end) {
  const char *start = at;
  while (at < end && llmw_is_digit(*at)) at++;
  return at > start ? at : NULL;
}

static const char *skip_number(const char *at, const char *end) {
  if (*at == '-') at++;
  at = at < end && *at == '0' ? at + 1 : skip_digits(at, end);
  if (at && at < end && *at == '.') at = skip_digits(at + 1, end);
  if (!at || at == end || (*at != 'e' && *at != 'E')) return at;
  at++;
  if (at < end && (*at == '+' || *at == '-')) at++;
  return skip_digits(at, end);
}

static const char *skip_literal(const char *at, const char *end, const char *literal) {
  while (*literal) {
    if (at == end || *at++ != *literal++) return NULL;
  }
  return at;
}

bool llmw_json_scan_scalar(llmw_json *value, const char *at, const char *end) {
  const char *after = NULL;
  value->has_escapes = value->has_non_ascii = value->has_lone_surrogate = false;
  if (*at == '"') {
    value->type = LLMW_JSON_STRING;
    after = skip_string(value, at, end);
  } else if (*at == 'n') {
    value->type = LLMW_JSON_NULL;
    after = skip_literal(at, end, "null");
  } else if (*at == 't' || *at == 'f') {
    value->type = *at == 't' ? LLMW_JSON_TRUE : LLMW_JSON_FALSE;
    after = skip_literal(at, end, *at == 't' ? "true" : "false");
  } else {
    value->type = LLMW_JSON_NUMBER;
    after = skip_number(at, end);
  }
  if (!after) return false;
  value->private_source = llmw_text_between(at, after);
  value->private_text = *at == '"' ? llmw_text_between(at + 1, after - 1) : LLMW_NO_TEXT;
  return true;
}

size_t llmw_json_decode_scalar(llmw_json *value, char *room) {
  const char *at = value->private_source.data + 1;
  const char *end = value->private_source.data + value->private_source.len - 1;
  size_t len = 0;
  while (at < end) {
    size_t plain = llmw_copy_until(room + len, at, end, '\\');
    len += plain;
    at += plain;
    if (at == end) break;
    len += llmw_utf8_encode(room + len, take_escape(&at, end));
  }
  value->private_text = (llmw_string){room, len};
  value->is_deferred = false;
  return len;
}
