/* Reads text for the tags of syntax.c. A tag is judged only once enough of the text has come, and
 * by no more than LONGEST_TAG bytes, so the result is the same however the text is cut, and the
 * work is linear. Each step returns how many bytes it has used. */
#include "markup/scanner.h"

#include <stdlib.h>
#include <string.h>

#define WAIT SIZE_MAX

enum {
  LONGEST_TAG = 512,
  JSON_MODES = LLMW_IN_JSON | LLMW_IN_OBJECT | LLMW_IN_HELD_OBJECT,
  /* In these, only a tag may follow, after any white space. */
  STRICT_MODES =
      LLMW_BEFORE_THINKING | LLMW_BEFORE_PARAMETER | LLMW_AFTER_CALL | LLMW_AFTER_LISTED_CALL
};

typedef enum text_end {
  GOES_ON,
  ENDS,
  IS_CUT
} text_end;

void llmw_split_text(llmw_scanner *self) {
  llmw_edit(self->candidate)->latest_prose[LLMW_PART_TEXT] = NULL;
}

static void pass_on(llmw_scanner *self, llmw_string text) {
  if (self->mode & LLMW_THINKING_MODES) {
    llmw_add_tagged_thinking(self, text);
  } else if (self->mode & LLMW_VALUE_MODES) {
    llmw_add_value(self, text);
  } else {
    llmw_markdown_add(&self->markdown, text);
    llmw_add_text(self->source, text);
  }
}

/* The mode, and what adds to it. */
static uint32_t place_of(llmw_scanner *self) {
  uint32_t mode = self->mode;
  if (mode == LLMW_IN_THINK && self->tags.end > self->tags.start) return mode | LLMW_IS_MIRRORED;
  if (mode != LLMW_IN_TEXT) return mode;
  /* Harmony's tokens are never text, whatever Markdown a message has left open. */
  uint32_t place = self->is_harmony ? LLMW_IN_HARMONY : 0;
  if (llmw_markdown_is_in_code(&self->markdown)) return place;
  return place | mode | (self->markdown.line_has_text ? 0 : LLMW_AT_LINE_START);
}

/* A call's object is passed on as it comes if it begins in the usual way, and else held whole. */
static size_t begin_object(llmw_scanner *self, llmw_tag_match match, const char *start,
                           text_end end) {
  match.at = match.rest;
  self->object_at = (size_t)(match.at - start);
  llmw_fit fit = llmw_match_tag(&match, llmw_object_start);
  if (fit == LLMW_MAY_FIT && !end) return WAIT;
  bool is_named = fit == LLMW_FITS || (fit && end == IS_CUT);
  if (!is_named || !llmw_begin_tagged_call(self, match.name)) {
    self->mode = LLMW_IN_HELD_OBJECT;
    self->extent = (llmw_extent){.len = self->object_at};
    return 0;
  }
  self->mode = LLMW_IN_JSON;
  self->is_in_object = true;
  return (size_t)((fit == LLMW_FITS ? match.rest : match.end) - start);
}

/* Returns false if the tag turns out not to count. */
static bool act(llmw_scanner *self, const llmw_tag *tag, llmw_string name) {
  switch (tag->action) {
  case LLMW_BEGIN_CALL:
    if (!llmw_begin_tagged_call(self, name)) return false;
    self->mode_after_call = LLMW_AFTER_CALL;
    break;
  case LLMW_BEGIN_THINKING:
  case LLMW_BEGIN_ANSWER:
    self->is_harmony |= *tag->pattern == '^';
    self->thinking_tag = llmw_text_trim(llmw_text_of(tag->pattern + (*tag->pattern == '^')));
    /* A channel may begin before the last has ended. */
    /* fall through */
  case LLMW_END_THINKING:
    llmw_close_part(self->thinking);
    self->thinking = NULL;
    break;
  case LLMW_END_VALUE: llmw_end_value(self); break;
  case LLMW_END_CALL: llmw_end_parameters(self); break;
  case LLMW_SKIP: break;
  default: llmw_begin_value(self, name, (llmw_action)tag->action);
  }
  self->mode = tag->next;
  return true;
}

/* Returns false if no tag is at the start of `text`. */
static bool read_tag(llmw_scanner *self, llmw_string text, text_end end, size_t *used) {
  const llmw_settings *settings = self->candidate->response->settings;
  uint32_t place = place_of(self);
  if (text.len >= LONGEST_TAG) {
    text.len = LONGEST_TAG;
    end = ENDS;
  }
  llmw_tag_match start = {.at = text.data, .end = text.data + text.len};
  if (place & STRICT_MODES) start.at = llmw_scan_space(start.at, start.end);
  for (const llmw_tag *tag = llmw_tags; tag->pattern; tag++) {
    bool is_on = tag->action >= LLMW_BEGIN_CALL       ? settings->tool_tags
                 : tag->action >= LLMW_BEGIN_THINKING ? settings->think_tags
                                                      : true;
    llmw_tag_match match = start;
    llmw_fit fit = is_on && (tag->modes & place) ? llmw_match_tag(&match, tag->pattern) : 0;
    *used = WAIT;
    if (fit == LLMW_MAY_FIT && !end) return true;
    if (fit == LLMW_FITS && tag->action == LLMW_BEGIN_OBJECT) {
      self->mode_after_call = tag->next;
      *used = begin_object(self, match, text.data, end);
    } else if (fit == LLMW_FITS) {
      if (!act(self, tag, match.name)) continue;
      *used = (size_t)((match.rest ? match.rest : match.at) - text.data);
    } else if (fit && end == IS_CUT && tag->action == LLMW_BEGIN_CALL &&
               act(self, tag, match.name)) {
      *used = text.len; /* It has its name, so it is a call that was cut short. */
    } else {
      continue;
    }
    self->has_found_markup = true;
    return true;
  }
  return false;
}

static size_t read_prose(llmw_scanner *self, llmw_string text, text_end end) {
  char other_start = self->mode == LLMW_IN_TEXT ? '[' : '\n';
  size_t used = 0;
  if ((*text.data == '<' || *text.data == other_start) && read_tag(self, text, end, &used))
    return used;
  const char *next = llmw_scan_for(text.data + 1, text.data + text.len, '<', other_start);
  text = llmw_text_between(text.data, next);
  pass_on(self, text);
  return text.len;
}

static size_t expect_tag(llmw_scanner *self, llmw_string text, text_end end) {
  size_t used;
  if (read_tag(self, text, end, &used)) return used;
  bool is_thinking = self->mode == LLMW_BEFORE_THINKING;
  self->has_found_markup = true;
  llmw_end_tagged_call(self, false);
  self->mode = is_thinking ? LLMW_THINKING_MODES : LLMW_IN_TEXT;
  /* White space that ends the answer belongs to the markup before it. */
  return !is_thinking && text.len < LONGEST_TAG && !llmw_text_trim(text).len ? text.len : 0;
}

/* Returns whether the JSON is over: it has closed, or a tag stands outside its strings. */
static bool advance_json(llmw_extent *extent, llmw_string text) {
  const char *end = text.data + text.len;
  for (const char *at = text.data + extent->len;; at++) {
    /* In short steps, since the JSON may close long before the next tag. */
    at = llmw_scan_for(at, end - at > LONGEST_TAG ? at + LONGEST_TAG : end, '<', '<');
    if (llmw_extent_advance(extent, llmw_text_between(text.data, at))) return true;
    if (at == end || (*at == '<' && !extent->is_in_string)) return at < end;
  }
}

static size_t read_json(llmw_scanner *self, llmw_string text, text_end end) {
  bool is_over = advance_json(&self->extent, text);
  bool is_closed = self->extent.is_closed;
  if (is_over || !end) text.len = self->extent.len;
  if (self->mode == LLMW_IN_HELD_OBJECT) {
    if (!is_over && !end) return WAIT;
    bool is_call = is_closed && llmw_read_call_object(self, llmw_text_from(text, self->object_at));
    self->mode = is_call ? self->mode_after_call : LLMW_IN_TEXT;
    if (!is_call) pass_on(self, text);
    return text.len;
  }
  if (self->mode == LLMW_IN_JSON) llmw_add_text(self->call, text);
  self->extent.len = 0;
  if (!is_over) return text.len ? text.len : WAIT;
  if (is_closed && self->is_in_object) {
    self->is_in_object = false;
    self->extent = (llmw_extent){.depth = 1};
    self->mode = LLMW_IN_OBJECT;
  } else {
    llmw_end_tagged_call(self, is_closed || self->mode == LLMW_IN_JSON);
    self->mode = self->mode_after_call;
  }
  return text.len;
}

static void scan(llmw_scanner *self, text_end end) {
  /* A signed part would go before the parts that begin inside it; its place is its text's. */
  struct llmw_part *source = llmw_uncounted(self->source);
  bool emits_if_empty = source->emits_if_empty;
  source->emits_if_empty = false;
  llmw_string rest = llmw_buffer_text(&self->held);
  while (rest.len) {
    size_t used = (self->mode & JSON_MODES     ? read_json
                   : self->mode & STRICT_MODES ? expect_tag
                                               : read_prose)(self, rest, end);
    if (used == WAIT) break;
    rest = llmw_text_from(rest, used);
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
  if (self->mode != LLMW_IN_HELD_OBJECT || llmw_count_appended(response, text.len))
    llmw_push(response, &self->held, text.data, text.len);
  scan(self, GOES_ON);
}

static bool has_changed_text(llmw_candidate *candidate) {
  const llmw_scanner *self = candidate->stage_state;
  return self && (self->has_found_markup || self->held.len);
}

static void end_part(llmw_part *part) {
  llmw_scanner *self = part->candidate->stage_state;
  /* Gemini ends a part wherever a signature comes. */
  if (self && self->source == part && self->mode == LLMW_IN_TEXT && !part->emits_if_empty)
    scan(self, ENDS);
}

static void end_turn(llmw_candidate *candidate, bool is_cut) {
  llmw_scanner *self = candidate->stage_state;
  if (!self || !self->source) return;
  scan(self, is_cut ? IS_CUT : ENDS);
  llmw_end_tagged_call(self, false);
}

static void free_state(void *state) {
  llmw_scanner *self = state;
  llmw_buffer_free(&self->held);
  llmw_buffer_free(&self->value);
  free(self);
}

const llmw_stage llmw_markup = {
    add, has_changed_text, end_part, end_turn, llmw_may_be_repeat, llmw_is_repeat, free_state};
