/* Thinking from tags, and from a field beside them. Some servers give one text in both, so each
 * source adds only what goes beyond the other. */
#include "markup/scanner.h"

/* Moves past what `text` repeats, white space aside. Returns false if the two turn out to differ.
 */
static bool skip_repeat(llmw_mirror *mirror, llmw_string known, llmw_string *text) {
  while (text->len && mirror->end < known.len) {
    char c = known.data[mirror->end];
    bool is_same = c == text->data[0];
    if (is_same || (!llmw_is_space(c) && llmw_is_space(text->data[0]))) {
      *text = llmw_text_from(*text, 1);
    } else if (!llmw_is_space(c)) {
      return false;
    }
    mirror->end += is_same || llmw_is_space(c);
  }
  return true;
}

static llmw_part *tagged_part(llmw_scanner *self) {
  if (self->thinking) return self->thinking;
  llmw_split_text(self);
  self->thinking = llmw_begin_part(self->candidate, LLMW_PART_THINKING, 0);
  llmw_set_detail(self->thinking, LLMW_DETAIL_NAME, self->thinking_tag);
  return self->thinking;
}

/* `part` is NULL for the tags' own. */
static void add(llmw_scanner *self, llmw_mirror *mirror, llmw_part *part, llmw_string text) {
  const llmw_buffer *known = &self->candidate->prose[LLMW_PART_THINKING];
  llmw_buffer skipped = {0};
  if (!skip_repeat(mirror, llmw_buffer_text(known), &text))
    llmw_buffer_add_bytes(&skipped, known->data + mirror->start, mirror->end - mirror->start);
  if (text.len) {
    if (!part) part = tagged_part(self);
    llmw_add_text(part, llmw_buffer_text(&skipped));
    llmw_add_text(part, text);
    mirror->start = mirror->end = known->len;
  }
  llmw_check_buffer(self->candidate->response, &skipped);
  llmw_buffer_free(&skipped);
}

void llmw_add_tagged_thinking(llmw_scanner *self, llmw_string text) {
  add(self, &self->tags, NULL, text);
}

void llmw_add_field_thinking(llmw_scanner *self, llmw_part *part, llmw_string text) {
  add(self, &self->field, part, text);
}
