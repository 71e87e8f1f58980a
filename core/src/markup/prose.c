/* Text and thinking: where a tag counts in them, and what it begins. */
#include <string.h>

#include "markup/scanner.h"

static llmw_markdown *markdown_of(llmw_scanner *self) {
  return self->mode == LLMW_IN_TEXT ? &self->text_markdown : &self->thinking_markdown;
}

void llmw_split_text(llmw_scanner *self) {
  llmw_edit(self->candidate)->latest_prose[LLMW_PART_TEXT] = NULL;
}

void llmw_pass_prose(llmw_scanner *self, llmw_string text) {
  if (self->mode == LLMW_IN_TEXT) {
    llmw_markdown_add(&self->text_markdown, text);
    self->has_begun = self->has_begun || llmw_text_trim(text).len;
    llmw_add_text(self->source, text);
  } else {
    if (self->settings->tool_tags) llmw_markdown_add(&self->thinking_markdown, text);
    llmw_add_tagged_thinking(self, text);
  }
}

void llmw_end_thinking(llmw_scanner *self) {
  llmw_close_part(self->thinking);
  self->thinking = NULL;
  self->unparsed_thinking = 0;
  self->before_closer = 0;
  self->thinking_markdown = (llmw_markdown){0};
}

void llmw_switch_prose(llmw_scanner *self, const llmw_tag *tag) {
  llmw_end_thinking(self);
  if (tag->action == LLMW_SWITCH_CHANNEL) {
    self->is_harmony = true;
    self->text_markdown = (llmw_markdown){0}; /* Each message is a document. */
  }
  self->thinking_tag = llmw_text_trim(llmw_text_of(tag->pattern + (*tag->pattern < ' ')));
  self->mode = tag->next;
  self->has_found_markup = true;
}

/* Only thinking that a field mirrors has a tag that begins with a line break. */
static bool may_be_mirrored(const llmw_scanner *self) {
  return self->mode == LLMW_IN_THINK && self->field.end;
}

/* Phi-4's opener is a word, so it counts only at the start of a line. */
static bool may_begin_tag(const llmw_scanner *self, char before, char c) {
  return c == '<' || c == '[' || (before == '\n' && c == 'f') ||
         (c == '\n' && may_be_mirrored(self));
}

/* The first byte, and some of what follows it before the next one that may begin a tag. */
static llmw_string before_next_tag(const llmw_scanner *self, llmw_string text) {
  const char *end = text.data + (text.len < LLMW_LONGEST_TAG ? text.len : LLMW_LONGEST_TAG);
  end = llmw_scan_for(text.data + 1, end, '<', '[');
  for (const char *at = text.data; (at = llmw_scan_for(at, end, '\n', '\n')) < end; at++) {
    if (at > text.data && may_be_mirrored(self)) end = at;
    if (at + 1 < end && may_begin_tag(self, *at, at[1])) end = at + 1;
    if (at + 1 >= end) break;
  }
  return llmw_text_between(text.data, end);
}

static uint32_t place_in_thinking(llmw_scanner *self, char next) {
  uint32_t place = self->mode;
  if (place == LLMW_IN_THINK && self->tags.end > self->tags.start) place |= LLMW_IS_MIRRORED;
  if (self->settings->tool_tags && next != '\n' &&
      llmw_markdown_judge(&self->thinking_markdown, &self->ahead) == LLMW_IS_PLAIN)
    place |= LLMW_MAY_CALL;
  return place;
}

/* The places in which the tags of thinking are taken out of the text. */
static uint32_t thinking_place(const llmw_scanner *self, llmw_quoting quoting) {
  if (!self->settings->think_tags) return 0;
  /* Harmony's tokens are never text, whatever Markdown a message has left open. */
  uint32_t place = self->is_harmony ? LLMW_IN_HARMONY : 0;
  bool may_count = quoting != LLMW_IS_QUOTED || !self->has_begun;
  return may_count && !self->text_markdown.last_mark ? place | LLMW_AT_LINE_START : place;
}

static uint32_t call_place(const llmw_scanner *self, llmw_quoting quoting) {
  if (!self->settings->tool_tags || quoting == LLMW_IS_QUOTED) return 0;
  if (quoting == LLMW_MAY_END_FENCE) return LLMW_MAY_CALL;
  uint32_t place = LLMW_IN_TEXT | LLMW_MAY_CALL | self->unparsed_thinking;
  if (self->has_begun) return place;
  return place | LLMW_AT_START | (self->settings->tools ? LLMW_MAY_CALL_BARE : 0);
}

/* Models put a call straight after their text, or after a full stop. */
static bool is_in_sentence(const llmw_markdown *text) {
  unsigned char mark = (unsigned char)text->last_mark;
  return text->last == ' ' && mark && mark < 0x80 && mark != '.' && mark != '!' && mark != '?';
}

/* Prose puts an example in quotation marks, brackets or emphasis. */
static bool may_be_example(const llmw_markdown *text) {
  return text->last && strchr("\"'([*_", text->last);
}

static void begin_calls(llmw_scanner *self, const llmw_tag *tag, llmw_quoting quoting) {
  if (self->mode != LLMW_IN_TEXT || self->unparsed_thinking || (tag->modes & LLMW_MAY_CALL_BARE) ||
      quoting == LLMW_MAY_END_FENCE || may_be_example(&self->text_markdown)) {
    llmw_begin_hold(self, LLMW_IF_ANSWER_ENDS);
  } else if (is_in_sentence(&self->text_markdown)) {
    llmw_begin_hold(self, LLMW_IF_CALL_ENDS);
  } else {
    self->mode = LLMW_BEFORE_CALL;
  }
}

/* Returns false if no tag is at the start of `text`. */
static bool read_tag(llmw_scanner *self, llmw_string text, llmw_text_end end, size_t *used) {
  bool is_text = self->mode == LLMW_IN_TEXT;
  llmw_quoting quoting =
      is_text ? llmw_markdown_judge(&self->text_markdown, &self->ahead) : LLMW_IS_PLAIN;
  uint32_t parsed = is_text ? thinking_place(self, quoting) : place_in_thinking(self, *text.data);
  uint32_t place = is_text ? parsed | call_place(self, quoting) : parsed;
  if (!place || llmw_begins_no_tag(self, place, text)) return false;
  llmw_found found = llmw_find_tag(self, llmw_tags, place, text, end);
  *used = found.len;
  if (!found.tag) return found.len;
  parsed &= found.tag->modes;
  if (quoting == LLMW_MAY_BE_QUOTED && !(parsed & LLMW_IN_HARMONY)) {
    llmw_begin_hold(self, LLMW_IF_NOT_CODE);
    *used = 0;
  } else if (found.tag->action >= LLMW_BEGIN_CALL) {
    begin_calls(self, found.tag, quoting);
    *used = 0;
  } else if (parsed) {
    llmw_switch_prose(self, found.tag);
  } else {
    /* The tag stays text, but a call after it is only thought about. */
    llmw_pass_prose(self, (llmw_string){text.data, found.len});
    if (!self->unparsed_thinking || (found.tag->modes & self->unparsed_thinking))
      self->unparsed_thinking = found.tag->next & LLMW_THINKING_MODES;
    self->before_closer = 0;
  }
  return true;
}

size_t llmw_read_prose(llmw_scanner *self, llmw_string text, llmw_text_end end) {
  bool is_at_start = self->mode == LLMW_IN_TEXT && !self->has_begun;
  size_t used;
  if ((is_at_start || may_begin_tag(self, markdown_of(self)->last, *text.data)) &&
      read_tag(self, text, end, &used))
    return used;
  /* At the start, a tag may follow any white space. */
  if (is_at_start && llmw_is_space(*text.data)) text.len = 1;
  text = before_next_tag(self, text);
  llmw_pass_prose(self, text);
  return text.len;
}
