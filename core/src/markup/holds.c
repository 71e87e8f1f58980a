/* Tags that count only if the right text follows. That text is looked through once as it comes, and
 * then either read again as markup or passed on as it is. */
#include "markup/scanner.h"

/* Each may read the rest of the answer again. After so many, an open backtick quotes a tag. */
enum {
  MOST_LONG_LOOKS = 32
};

void llmw_begin_hold(llmw_scanner *self, llmw_hold hold) {
  self->hold = hold;
  self->held_mode = self->mode;
  self->looked_at = 0;
  if (hold != LLMW_IF_NOT_CODE) self->mode = LLMW_BEFORE_CALL;
}

static size_t release(llmw_scanner *self, llmw_string text, size_t len) {
  self->hold = LLMW_NO_HOLD;
  self->mode = self->held_mode;
  text.len = len ? len : 1;
  llmw_pass_prose(self, text);
  return text.len;
}

static size_t look_for_backtick(llmw_scanner *self, llmw_string text, llmw_text_end end) {
  if (self->long_looks == MOST_LONG_LOOKS) return release(self, text, 1);
  llmw_markdown *ahead = &self->ahead;
  for (; self->looked_at < text.len; self->looked_at++) {
    llmw_markdown_add(ahead, (llmw_string){text.data + self->looked_at, 1});
    if (ahead->quoting) break;
  }
  if (!ahead->quoting && end < LLMW_ANSWER_ENDS) return LLMW_WAIT;
  llmw_markdown_add(ahead, LLMW_LITERAL("\n"));
  if (ahead->quoting == LLMW_IS_QUOTED || (self->looked_at == text.len && end == LLMW_IS_CUT))
    return release(self, text, self->looked_at);
  self->hold = LLMW_NO_HOLD;
  self->long_looks += self->looked_at > LLMW_LONGEST_TAG;
  llmw_markdown_drop_openers(&self->text_markdown);
  return 0;
}

/* Moves `before_closer` on, and returns whether the thinking ends there. */
static bool find_closer(llmw_scanner *self, llmw_string text, llmw_text_end end) {
  uint32_t thinking = (self->held_mode | self->unparsed_thinking) & LLMW_THINKING_MODES;
  for (; thinking && self->before_closer < text.len; self->before_closer++) {
    llmw_string rest = llmw_text_from(text, self->before_closer);
    if (*rest.data != '<' && *rest.data != '[') continue;
    llmw_found found = llmw_find_tag(self, llmw_tags, thinking, rest, end);
    if (found.len) return found.tag;
  }
  self->before_closer = text.len;
  return false;
}

/* Reads the calls without making them. */
static size_t try_calls(llmw_scanner *self, llmw_string text, llmw_text_end end) {
  if (end < LLMW_ANSWER_ENDS) end = LLMW_GOES_ON;
  bool is_closed = find_closer(self, text, end);
  if (is_closed) end = LLMW_GOES_ON;
  text.len = self->before_closer;
  bool needs_one = self->hold == LLMW_IF_CALL_ENDS;
  uint32_t last_modes = LLMW_IN_TEXT | (needs_one ? LLMW_BETWEEN_CALLS : 0);
  while (self->looked_at < text.len && !(self->mode & last_modes)) {
    size_t used = llmw_read_markup(self, llmw_text_from(text, self->looked_at), end);
    if (used == LLMW_WAIT) break;
    self->looked_at += used;
  }
  if (self->mode == LLMW_IN_TEXT) return release(self, text, self->looked_at);
  bool has_ended = self->mode & LLMW_BETWEEN_CALLS;
  if (needs_one ? has_ended || end == LLMW_IS_CUT : has_ended && end == LLMW_ANSWER_ENDS) {
    llmw_end_thinking(self);
    self->hold = LLMW_NO_HOLD;
    self->mode = LLMW_BEFORE_CALL;
    return 0;
  }
  return is_closed || end ? release(self, text, text.len) : LLMW_WAIT;
}

size_t llmw_continue_hold(llmw_scanner *self, llmw_string text, llmw_text_end end) {
  return (self->hold == LLMW_IF_NOT_CODE ? look_for_backtick : try_calls)(self, text, end);
}
