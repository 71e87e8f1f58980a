/* https://spec.commonmark.org/0.31.2/#appendix-a-parsing-strategy */
#include "markup/markdown.h"

#include <string.h>

enum {
  QUOTE = 0,
  SHORTEST_FENCE = 3,
  SHORTEST_RULE = 3,
  CODE_INDENT = 4,
  TAB_STOP = 4,
  DEEPEST_HEADING = 6,
  LONGEST_ORDINAL = 9,
  ANY_WORD = 'x'
};

/* ---- Code spans ------------------------------------------------------------------------------ */

/* A run closes the first opener of its length, and with it all that came between. */
static void end_ticks(llmw_markdown *self) {
  size_t index = 0;
  while (index < self->opener_count && self->openers[index] != self->ticks) index++;
  size_t opening = self->ticks - self->is_escaped; /* Inside a span, a backslash escapes nothing. */
  if (index < self->opener_count) {
    self->opener_count = index;
    if (index < self->watched && !self->quoting) self->quoting = LLMW_IS_QUOTED;
  } else if (opening && index < LLMW_DEEPEST_NESTING) {
    self->openers[self->opener_count++] = opening;
  }
  self->ticks = 0;
  self->is_escaped = false;
}

static void add_inline(llmw_markdown *self, char c) {
  if (c == '`') {
    self->ticks++;
    return;
  }
  if (self->ticks) end_ticks(self);
  self->is_escaped = c == '\\' && !self->is_escaped;
}

/* ---- Blocks ---------------------------------------------------------------------------------- */

static size_t run_of(const char *at, char mark) {
  size_t len = 0;
  while (at[len] == mark) len++;
  return len;
}

static bool is_blank(const char *at) { return at[run_of(at, ' ')] == '\n'; }
static bool ends_marker(char c) { return c == ' ' || c == '\n'; }
static const char *past_quote_marker(const char *at) { return at + 1 + (at[1] == ' '); }

/* Moves past the markers of the containers that go on in this line, and returns how many do. */
static size_t continue_containers(const llmw_markdown *self, const char **at) {
  size_t kept = 0;
  for (; kept < self->depth; kept++) {
    size_t indent = run_of(*at, ' ');
    size_t width = self->containers[kept];
    if (width == QUOTE) {
      if (indent >= CODE_INDENT || (*at)[indent] != '>') break;
      *at = past_quote_marker(*at + indent);
    } else if (is_blank(*at)) {
      if (self->is_item_empty && kept + 1 == self->depth) break;
    } else {
      if (indent < width) break;
      *at += width;
    }
  }
  return kept;
}

/* A thematic break, or the line under a heading. */
static bool is_rule(const char *at, bool follows_paragraph) {
  char mark = *at;
  if (follows_paragraph && (mark == '=' || mark == '-') && is_blank(at + run_of(at, mark)))
    return true;
  if (mark != '-' && mark != '*' && mark != '_') return false;
  size_t count = 0;
  for (; *at == mark || *at == ' '; at++) count += *at == mark;
  return *at == '\n' && count >= SHORTEST_RULE;
}

/* From a list item's marker to its content; 0 if none begins here. */
static size_t item_width(const char *at, bool follows_paragraph) {
  size_t len = 0;
  while (llmw_is_digit(at[len])) len++;
  char mark = at[len];
  bool is_marker = len ? len <= LONGEST_ORDINAL && (mark == '.' || mark == ')')
                       : mark == '-' || mark == '+' || mark == '*';
  bool is_first = !len || (at[len - 1] == '1' && run_of(at, '0') == len - 1);
  const char *rest = at + len + 1;
  if (!is_marker || !ends_marker(*rest)) return 0;
  if (follows_paragraph && (!is_first || is_blank(rest))) return 0;
  size_t gap = run_of(rest, ' ');
  return len + 1 + (gap > CODE_INDENT || is_blank(rest) ? 1 : gap);
}

/* `at` is past a line's indentation. Any line that begins no other leaf gives LLMW_PARAGRAPH. */
static llmw_leaf begin_leaf(llmw_markdown *self, const char *at, bool follows_paragraph) {
  if (*at == '\n' || is_rule(at, follows_paragraph)) return LLMW_NO_LEAF;
  size_t run = run_of(at, *at);
  if (*at == '#' && run <= DEEPEST_HEADING && ends_marker(at[run])) return LLMW_HEADING;
  bool has_later_tick = self->head[self->head_len - 1] == '`';
  if (run < SHORTEST_FENCE || (*at != '~' && (*at != '`' || has_later_tick))) return LLMW_PARAGRAPH;
  self->fence_mark = *at;
  self->fence_len = run;
  return LLMW_FENCED_CODE;
}

static bool closes_fence(const llmw_markdown *self, const char *at) {
  size_t indent = run_of(at, ' ');
  size_t run = run_of(at + indent, self->fence_mark);
  return indent < CODE_INDENT && run >= self->fence_len && is_blank(at + indent + run);
}

static void read_head(llmw_markdown *self) {
  self->head[self->head_len] = '\n'; /* It ends any run. */
  self->is_past_head = true;
  const char *at = self->head;
  size_t depth = continue_containers(self, &at);
  if (self->leaf == LLMW_FENCED_CODE && depth == self->depth) {
    if (closes_fence(self, at)) self->leaf = LLMW_NO_LEAF;
    return;
  }
  bool is_in_paragraph = self->leaf == LLMW_PARAGRAPH;
  llmw_leaf leaf;
  self->is_item_empty = false;
  for (;; is_in_paragraph = false) {
    size_t indent = run_of(at, ' ');
    if ((indent >= CODE_INDENT && !is_blank(at)) || depth == LLMW_DEEPEST_NESTING) {
      leaf = is_in_paragraph ? LLMW_PARAGRAPH : LLMW_INDENTED_CODE;
      break;
    }
    at += indent;
    bool follows_paragraph = is_in_paragraph && depth == self->depth;
    leaf = begin_leaf(self, at, follows_paragraph);
    size_t width = item_width(at, follows_paragraph);
    if (leaf != LLMW_PARAGRAPH || (!width && *at != '>')) break;
    self->containers[depth++] = (uint8_t)(width ? indent + width : QUOTE);
    self->is_item_empty = width && is_blank(at + width - 1);
    at = width ? at + width - self->is_item_empty : past_quote_marker(at);
  }
  /* A paragraph goes on even without the markers of its containers. */
  if (!is_in_paragraph || leaf != LLMW_PARAGRAPH) {
    self->depth = depth;
    self->leaf = leaf;
    self->opener_count = 0;
    if (self->watched && !self->quoting) self->quoting = LLMW_IS_PLAIN;
  }
  while (at < self->head + self->head_len) add_inline(self, *at++);
}

/* ---- Lines ----------------------------------------------------------------------------------- */

/* Three backticks open a fence only if their line has no others, so all of it is the head. */
static bool continues_head(llmw_markdown *self, char c) {
  if (c == '`') {
    self->head_ticks++;
    return !self->is_past_head_ticks && self->head_len < LLMW_LONGEST_HEAD;
  }
  self->is_past_head_ticks = self->head_ticks;
  if (self->head_ticks) return self->head_ticks >= SHORTEST_FENCE && c != '\n';
  return llmw_is_digit(c) || (c && strchr(" \t>-+*_=#~.)", c));
}

static void add_to_head(llmw_markdown *self, char c) {
  if (!continues_head(self, c)) {
    self->head[self->head_len++] = c;
    read_head(self);
    return;
  }
  do {
    /* The middle of a very long head changes nothing. */
    if (self->head_len == LLMW_LONGEST_HEAD) self->head_len--;
    self->head[self->head_len++] = (char)(c == '\t' ? ' ' : c);
  } while (c == '\t' && self->head_len % TAB_STOP);
}

static void add_byte(llmw_markdown *self, char c) {
  (self->is_past_head ? add_inline : add_to_head)(self, c);
  if (c != '\n') return;
  self->head_len = self->head_ticks = 0;
  self->is_past_head = self->is_past_head_ticks = false;
}

LLMW_TINY bool is_ordinary(char c) { return (unsigned char)c >= ' ' && c != '`' && c != '\\'; }

void llmw_markdown_add(llmw_markdown *self, llmw_string text) {
  const char *end = text.data + text.len;
  for (const char *at = text.data; at < end;) {
    char c = *at++;
    if (c != '\n' || self->last != '\r') add_byte(self, (char)(c == '\r' ? '\n' : c));
    if (self->is_past_head && is_ordinary(c)) {
      while (at < end && is_ordinary(*at)) at++;
    }
    self->last = at[-1];
  }
  while (end > text.data && (end[-1] == ' ' || end[-1] == '\t')) end--;
  if (end > text.data) self->last_mark = (char)(llmw_is_space(end[-1]) ? 0 : end[-1]);
}

/* A line that may be the opening of a fence counts as one. */
static void add_word(llmw_markdown *self) {
  add_byte(self, ANY_WORD);
  if (!self->is_past_head) read_head(self);
}

llmw_quoting llmw_markdown_judge(const llmw_markdown *self, llmw_markdown *ahead) {
  *ahead = *self;
  bool ends_fence = false;
  if (self->leaf == LLMW_FENCED_CODE && self->last == self->fence_mark) {
    add_byte(ahead, '\n');
    ends_fence = ahead->leaf == LLMW_NO_LEAF;
    if (!ends_fence) *ahead = *self;
  }
  if (!ends_fence) add_word(ahead);
  if (ahead->leaf >= LLMW_INDENTED_CODE || ahead->opener_count == LLMW_DEEPEST_NESTING)
    return LLMW_IS_QUOTED;
  for (size_t i = 0; i < ahead->depth; i++) {
    if (ahead->containers[i] == QUOTE) return LLMW_IS_QUOTED;
  }
  if (ends_fence) return LLMW_MAY_END_FENCE;
  ahead->watched = ahead->opener_count;
  return ahead->watched ? LLMW_MAY_BE_QUOTED : LLMW_IS_PLAIN;
}

void llmw_markdown_drop_openers(llmw_markdown *self) {
  add_word(self);
  self->opener_count = 0;
}
