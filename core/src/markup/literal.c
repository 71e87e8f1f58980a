/* Each step returns how many bytes it has used, or 0 if it needs more. */
#include "markup/literal.h"

#include <string.h>

#include "json/write.h"

enum {
  LONGEST_WORD = 512
};

/* Gemma's two take no escapes. */
static const char *const quotes[] = {"<|\"|>", "<escape>", "\"\"\"", "'''", "\"", "'"};

static bool is_one_of(char c, const char *set) { return c && strchr(set, c); }

void llmw_add_escaped(llmw_buffer *json, llmw_string text) {
  llmw_buffer string = {0};
  llmw_write_string(&string, NULL, text);
  json->failed |= string.failed;
  if (!string.failed) llmw_buffer_add_bytes(json, string.data + 1, string.len - 2);
  llmw_buffer_free(&string);
}

/* Those that JSON lacks and that no model writes stay as they are, and so fail. */
static size_t read_escape(char c, llmw_buffer *json) {
  if (is_one_of(c, "\"\\/bfnrtuavUN01234567")) {
    llmw_buffer_add_char(json, '\\');
    llmw_buffer_add_char(json, c);
  } else if (c == '\'' || c == 'x') {
    llmw_buffer_add_literal(json, c == 'x' ? "\\u00" : "'");
  } else if (c != '\n') {
    llmw_buffer_add_literal(json, "\\\\");
    return 1;
  }
  return 2;
}

static size_t read_in_string(llmw_literal *self, llmw_string text, bool is_all, llmw_buffer *json) {
  llmw_string quote = llmw_text_of(self->quote);
  char escape = *self->quote == '<' ? '<' : '\\';
  if (llmw_text_starts(text, quote)) {
    llmw_buffer_add_char(json, '"');
    self->quote = NULL;
    return quote.len;
  }
  if (!is_all && llmw_text_starts(quote, text)) return 0;
  if (*text.data == '\\' && escape == '\\')
    return text.len > 1 ? read_escape(text.data[1], json) : is_all;
  const char *next = llmw_scan_for(text.data + 1, text.data + text.len, *self->quote, escape);
  text = llmw_text_between(text.data, next);
  llmw_add_escaped(json, text);
  return text.len;
}

/* A key, a number or a constant. */
static size_t read_word(llmw_literal *self, llmw_string text, bool is_all, llmw_buffer *json) {
  size_t len = 0;
  while (len < text.len && len < LONGEST_WORD && !is_one_of(text.data[len], "{}[](),:=\"'<")) len++;
  self->is_over = !len || len == LONGEST_WORD;
  if (self->is_over || (len == text.len && !is_all)) return 0;
  llmw_string word = llmw_text_trim((llmw_string){text.data, len});
  bool is_key = len < text.len && is_one_of(text.data[len], ":=");
  if (is_key) {
    llmw_buffer_add_char(json, '"');
  } else if (llmw_text_is(word, "None|Null|NULL")) {
    word = LLMW_LITERAL("null");
  } else if (llmw_text_is_like(word, "true|false")) {
    word = llmw_text_of((*word.data | ' ') == 't' ? "true" : "false");
  }
  llmw_add_escaped(json, word);
  if (is_key) llmw_buffer_add_char(json, '"');
  return len;
}

static char json_bracket(const llmw_literal *self, char c) {
  if (c != '(' && c != ')') return c;
  return (self->is_arguments && !self->depth ? "{}" : "[]")[c == ')'];
}

static size_t close_bracket(llmw_literal *self, char c, llmw_buffer *json) {
  if (self->depth) self->depth--;
  char bracket = json_bracket(self, c);
  /* Parentheses round one value make no tuple. */
  bool is_grouping = c == ')' && bracket == ']' && !(self->commas & 1) && !self->is_after_opening;
  llmw_buffer_add_char(json, (char)(is_grouping ? c : bracket));
  self->commas >>= 1;
  self->owes_comma = false;
  self->is_over = !self->depth;
  return 1;
}

static size_t read_token(llmw_literal *self, llmw_string text, bool is_all, llmw_buffer *json) {
  char c = *text.data;
  if (is_one_of(c, "}])")) return close_bracket(self, c, json);
  if (self->owes_comma) llmw_buffer_add_char(json, ',');
  self->owes_comma = c == ',' && self->depth && !self->is_after_opening;
  self->commas |= self->owes_comma;
  if (is_one_of(c, "{[(,:=")) {
    if (!self->owes_comma)
      llmw_buffer_add_char(json, (char)(c == '=' ? ':' : json_bracket(self, c)));
    if (is_one_of(c, "{[(")) {
      self->depth++;
      self->commas <<= 1;
    }
    return 1;
  }
  for (size_t i = 0; i < LLMW_COUNT(quotes); i++) {
    llmw_string quote = llmw_text_of(quotes[i]);
    if (llmw_text_starts(text, quote)) {
      llmw_buffer_add_char(json, '"');
      self->quote = quotes[i];
      return quote.len;
    }
    if (!is_all && llmw_text_starts(quote, text)) return 0;
  }
  return read_word(self, text, is_all, json);
}

size_t llmw_read_literal(llmw_literal *self, llmw_string text, bool is_all, llmw_buffer *json) {
  size_t at = 0;
  for (size_t used = 1; used && at < text.len && !self->is_over; at += used) {
    char c = text.data[at];
    if (self->quote) {
      used = read_in_string(self, llmw_text_from(text, at), is_all, json);
    } else if (llmw_is_space(c)) {
      used = 1;
    } else {
      used = read_token(self, llmw_text_from(text, at), is_all, json);
      if (used) self->is_after_opening = is_one_of(c, "{[(");
    }
  }
  return at;
}
