#include "markup/markdown.h"

enum {
  SHORTEST_FENCE = 3
};

bool llmw_markdown_is_in_code(llmw_markdown *self) {
  size_t run = self->run;
  self->run = 0;
  if (!run) return self->code_run;
  if (!self->code_run) {
    bool opens = self->run_mark == '`' || (run >= SHORTEST_FENCE && self->run_starts_line);
    self->code_run = opens ? run : 0;
    self->code_mark = self->run_mark;
  } else if (self->run_mark == self->code_mark &&
             (self->is_in_fence ? run >= self->code_run && self->run_starts_line
                                : run == self->code_run)) {
    self->code_run = 0;
    self->is_in_fence = false;
  }
  return self->code_run;
}

void llmw_markdown_add(llmw_markdown *self, llmw_string text) {
  for (size_t i = 0; i < text.len; i++) {
    char c = text.data[i];
    if (self->is_in_fence && llmw_is_letter(c))
      self->run = 0; /* Only an opening fence has a name. */
    if (self->run && c != self->run_mark) llmw_markdown_is_in_code(self);
    if ((c == '`' || c == '~') && !self->run++) {
      self->run_mark = c;
      self->run_starts_line = !self->line_has_text;
    }
    if (c == '\n') {
      self->is_in_fence = self->code_run >= SHORTEST_FENCE;
      /* Inline code ends with its paragraph. */
      if (!self->is_in_fence && !self->line_has_text) self->code_run = 0;
    }
    self->line_has_text = c != '\n' && (self->line_has_text || !llmw_is_space(c));
  }
}
