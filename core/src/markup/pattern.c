#include "markup/pattern.h"

static bool is_choice(char c) { return c >= LLMW_FIRST_CHOICE && c < ' '; }

/* `next` follows the name in its pattern. */
static bool is_in_name(char c, char kind, char next) {
  if (c == next) return false;
  if (kind == '&') return c != '<' && c != '>' && c != '\n';
  return llmw_is_letter(c) || llmw_is_digit(c) || c == '_' || c == '-' || c == '.' ||
         (unsigned char)c >= 0x80;
}

static llmw_fit match_name(llmw_tag_match *match, char kind, char next) {
  llmw_string text = llmw_text_between(match->at, match->end);
  if (kind == '&' && is_choice(next)) next = match->at[-1]; /* The quote that opened it. */
  size_t len = 0;
  while (len < text.len && is_in_name(text.data[len], kind, next)) len++;
  if (kind == '%' && *text.data == '.') len = 0;
  LLMW_EACH_ITEM (tool, kind == '%' ? match->tools : NULL) {
    llmw_string name = llmw_json_text_at(tool, "name");
    if (name.len <= len) continue;
    if (llmw_text_starts(name, text)) return LLMW_MAY_FIT;
    if (llmw_text_starts(text, name)) len = name.len;
  }
  if (len == text.len) return LLMW_MAY_FIT;
  if (kind == '%') match->name = (llmw_string){text.data, len};
  if (kind == '&') match->key = llmw_text_trim((llmw_string){text.data, len});
  match->at += len;
  return len ? LLMW_FITS : LLMW_DOES_NOT_FIT;
}

/* Most patterns fail in the plain bytes that they begin with. */
static bool starts_otherwise(const llmw_tag_match *match, const char *pattern) {
  for (const char *at = match->at; at < match->end && (unsigned char)*pattern > '&'; at++) {
    if (*at != *pattern++) return true;
  }
  return false;
}

static llmw_fit match_one_of(llmw_tag_match *match, const char *const *patterns) {
  for (; *patterns; patterns++) {
    if (starts_otherwise(match, *patterns)) continue;
    llmw_tag_match tried = *match;
    llmw_fit fit = llmw_match_tag(&tried, *patterns);
    if (fit == LLMW_FITS) *match = tried;
    if (fit) return fit;
  }
  return LLMW_DOES_NOT_FIT;
}

static llmw_fit match_choice(llmw_tag_match *match, const llmw_choice *choice) {
  for (size_t count = 0; count < choice->most; count++) {
    llmw_fit fit = match_one_of(match, choice->patterns);
    if (fit != LLMW_FITS) return fit || count < choice->least ? fit : LLMW_FITS;
  }
  return LLMW_FITS;
}

llmw_fit llmw_match_tag(llmw_tag_match *match, const char *pattern) {
  for (char c; (c = *pattern++);) {
    if (c == ' ' || c == '!') match->at = llmw_scan_space(match->at, match->end);
    if (match->at == match->end) return c == '!' && match->is_last ? LLMW_FITS : LLMW_MAY_FIT;
    if (c == '!') return LLMW_DOES_NOT_FIT;
    llmw_fit fit = LLMW_FITS;
    if (c == '%' || c == '&' || c == '#') {
      fit = match_name(match, c, *pattern);
    } else if (is_choice(c)) {
      fit = match_choice(match, &llmw_choices[c - LLMW_FIRST_CHOICE]);
    } else if (c == '$') {
      match->rest = match->at;
    } else if (c != ' ' && (c == '\t' ? ' ' : c) != *match->at++) {
      return LLMW_DOES_NOT_FIT;
    }
    if (fit != LLMW_FITS) return fit;
  }
  return LLMW_FITS;
}
