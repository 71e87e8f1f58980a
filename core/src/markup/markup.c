/* The stage's functions, and the loop that runs the scanner's steps. */
#include "markup/markup.h"

#include <stdlib.h>
#include <string.h>

#include "markup/scanner.h"

static size_t step(llmw_scanner *self, llmw_string text, llmw_text_end end) {
  if (self->hold) return llmw_continue_hold(self, text, end);
  bool is_prose = self->mode & (LLMW_IN_TEXT | LLMW_THINKING_MODES);
  return (is_prose ? llmw_read_prose : llmw_read_markup)(self, text, end);
}

static void scan(llmw_scanner *self, llmw_text_end end) {
  /* A signed part would go before the parts that begin inside it; its place is its text's. */
  struct llmw_part *source = llmw_uncounted(self->source);
  bool emits_if_empty = source->emits_if_empty;
  source->emits_if_empty = false;
  llmw_string rest = llmw_buffer_text(&self->held);
  for (size_t used; rest.len && (used = step(self, rest, end)) != LLMW_WAIT;) {
    rest = llmw_text_from(rest, used);
    self->before_closer -= used < self->before_closer ? used : self->before_closer;
  }
  if (rest.len && rest.len < self->held.len) memmove(self->held.data, rest.data, rest.len);
  self->held.len = rest.len;
  source->emits_if_empty = emits_if_empty;
}

/* A server that has moved all of the thinking to a field has left none in the text. */
static bool starts_in_thinking(llmw_candidate *candidate, llmw_string text) {
  const llmw_buffer *field = &candidate->prose[LLMW_PART_THINKING];
  return candidate->response->settings->think_tags == LLMW_THINK_TAGS_OPEN &&
         (!field->len || llmw_text_starts(text, llmw_buffer_text(field)));
}

static void add(llmw_part *part, llmw_string text) {
  llmw_candidate *candidate = part->candidate;
  llmw_response *response = part->response;
  if (!candidate->stage_state) llmw_edit(candidate)->stage_state = calloc(1, sizeof(llmw_scanner));
  llmw_scanner *self = candidate->stage_state;
  if (!self) {
    llmw_edit(response)->lacks_memory = true;
    return;
  }
  self->candidate = candidate;
  self->settings = response->settings;
  if (part->kind == LLMW_PART_THINKING) {
    llmw_add_field_thinking(self, part, text);
    return;
  }
  if (!self->source) {
    self->mode = starts_in_thinking(candidate, text) ? LLMW_BEFORE_THINKING : LLMW_IN_TEXT;
    self->thinking_tag = LLMW_LITERAL("<think>");
  }
  if (self->source && self->source != part) llmw_move_carry(part, self->source);
  self->source = part;
  llmw_push(response, &self->held, text.data, text.len);
  scan(self, LLMW_GOES_ON);
  /* What is held is counted once it is used, but must not grow past the limit until then. */
  size_t room = self->settings->max_content_bytes - response->content_bytes;
  if (self->held.len > LLMW_LONGEST_TAG && self->held.len > room)
    llmw_count_appended(response, self->held.len);
}

static bool has_changed_text(llmw_candidate *candidate) {
  const llmw_scanner *self = candidate->stage_state;
  return self && (self->has_found_markup || self->held.len);
}

static void end_part(llmw_part *part) {
  llmw_scanner *self = part->candidate->stage_state;
  /* Gemini ends a part wherever a signature comes. */
  if (self && self->source == part && self->mode == LLMW_IN_TEXT && !part->emits_if_empty)
    scan(self, LLMW_PART_ENDS);
}

static void end_turn(llmw_candidate *candidate, bool is_cut) {
  llmw_scanner *self = candidate->stage_state;
  if (!self || !self->source) return;
  scan(self, is_cut ? LLMW_IS_CUT : LLMW_ANSWER_ENDS);
  llmw_end_tagged_call(self, false);
}

static void free_state(void *state) {
  llmw_scanner *self = state;
  llmw_buffer_free(&self->held);
  llmw_buffer_free(&self->json);
  llmw_buffer_free(&self->value);
  free(self);
}

const llmw_stage llmw_markup = {.add = add,
                                .has_changed_text = has_changed_text,
                                .end_part = end_part,
                                .end_turn = end_turn,
                                .may_be_repeat = llmw_may_be_repeat,
                                .is_repeat = llmw_is_repeat,
                                .free_state = free_state};
