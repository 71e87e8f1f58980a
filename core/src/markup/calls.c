/* A call, from its opening tag to what follows it. During a hold, the same steps make none. */
#include "markup/scanner.h"

enum {
  ONE_MEMBER = 3 /* The size of an object with a key and a scalar. */
};

static void begin_call(llmw_scanner *self, llmw_string name) {
  self->extent = (llmw_extent){0};
  self->is_in_object = self->has_parameters = false;
  if (self->hold) return;
  self->has_begun = self->has_found_markup = true;
  self->tool = llmw_offered_tool(self->settings, name);
  llmw_split_text(self);
  llmw_json named = llmw_json_string(name);
  self->call =
      llmw_begin_call(self->candidate, &(llmw_call_fragment){.name = &named, .is_tagged = true});
}

static void add_arguments(llmw_scanner *self, llmw_string json) {
  if (self->call && json.len) llmw_add_fragment(self->call, json);
}

static void flush_json(llmw_scanner *self) {
  if (llmw_check_buffer(self->candidate->response, &self->json))
    add_arguments(self, llmw_buffer_text(&self->json));
  self->json.len = 0;
}

void llmw_end_tagged_call(llmw_scanner *self, bool is_valid) {
  flush_json(self);
  /* The server's own call, which this one may repeat, has to be known first. */
  if (self->call) llmw_finalize_whole_calls(self->candidate);
  llmw_finalize_call(self->call, is_valid && !self->is_in_doubt);
  self->call = NULL;
}

/* ---- JSON ------------------------------------------------------------------------------------ */

/* A call's object is passed on as it comes if it begins in the usual way, and else held whole. */
static size_t begin_object(llmw_scanner *self, llmw_string text, size_t at, llmw_text_end end) {
  llmw_found found =
      llmw_find_tag(self, llmw_object_start, LLMW_IN_OBJECT, llmw_text_from(text, at), end);
  if (found.len == LLMW_WAIT) return LLMW_WAIT;
  if (!found.tag) {
    self->mode = LLMW_IN_HELD_OBJECT;
    self->object_at = at;
    self->extent = (llmw_extent){.len = at};
    return 0;
  }
  begin_call(self, found.name);
  self->mode = LLMW_IN_JSON;
  self->is_in_object = true;
  return at + found.len;
}

/* Returns false if it is no call of a tool that counts. */
static bool read_object(llmw_scanner *self, llmw_string object) {
  llmw_document document = {0};
  llmw_json *call = llmw_parse_content(self->candidate->response, &document, object);
  llmw_json *inner = llmw_json_get(call, "function");
  if (llmw_json_is(inner, LLMW_JSON_OBJECT)) call = inner;
  llmw_string name = llmw_json_text_at(call, "name");
  llmw_json *arguments = llmw_json_get(call, "arguments|parameters|args|input");
  bool is_call = name.len && (!self->settings->tools || llmw_offered_tool(self->settings, name));
  /* With nothing else to mark it, data that has a name is no call, and nor is a specification. */
  if (self->hold == LLMW_IF_ANSWER_ENDS && (!arguments || llmw_json_has(call, "description")))
    is_call = false;
  if (is_call) {
    begin_call(self, name);
    add_arguments(self, llmw_json_is(arguments, LLMW_JSON_STRING) ? llmw_json_text(arguments)
                                                                  : llmw_json_source(arguments));
    /* Arguments that lie elsewhere in the object must not pass for none. */
    llmw_end_tagged_call(self,
                         arguments || llmw_json_has(call, "arguments") || call->size == ONE_MEMBER);
  }
  llmw_document_free(&document);
  return is_call;
}

/* Returns whether the JSON is over: it has closed, or a tag stands outside its strings. */
static bool advance_json(llmw_extent *extent, llmw_string text) {
  const char *end = text.data + text.len;
  for (const char *at = text.data + extent->len;; at++) {
    /* In short steps, since the JSON may close long before the next tag. */
    at = llmw_scan_for(at, end - at > LLMW_LONGEST_TAG ? at + LLMW_LONGEST_TAG : end, '<', '<');
    if (llmw_extent_advance(extent, llmw_text_between(text.data, at))) return true;
    if (at == end || (*at == '<' && !extent->is_in_string)) return at < end;
  }
}

static size_t read_json(llmw_scanner *self, llmw_string text, llmw_text_end end) {
  bool is_over = advance_json(&self->extent, text);
  bool is_closed = self->extent.is_closed;
  bool is_last = end >= LLMW_ANSWER_ENDS;
  if (is_over || !is_last) text.len = self->extent.len;
  if (self->mode == LLMW_IN_HELD_OBJECT) {
    if (!is_over && !is_last) return LLMW_WAIT;
    bool is_call = is_closed && read_object(self, llmw_text_from(text, self->object_at));
    self->mode = is_call ? self->mode_after_call : LLMW_IN_TEXT;
    if (!is_call && !self->hold) llmw_pass_prose(self, text);
    return text.len;
  }
  if (self->mode == LLMW_IN_JSON) add_arguments(self, text);
  self->extent.len = 0;
  if (!is_over) return text.len ? text.len : LLMW_WAIT;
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

/* ---- Python, Gemma and tags ------------------------------------------------------------------ */

static size_t read_literal(llmw_scanner *self, llmw_string text, llmw_text_end end) {
  size_t used = llmw_read_literal(&self->literal, text, end >= LLMW_ANSWER_ENDS, &self->json);
  if (!self->literal.is_over) return used ? used : LLMW_WAIT;
  llmw_end_tagged_call(self, !self->literal.depth);
  self->mode = self->mode_after_call;
  return used;
}

static size_t act(llmw_scanner *self, llmw_found found, llmw_string text, llmw_text_end end) {
  const llmw_tag *tag = found.tag;
  switch (tag->action) {
  case LLMW_BEGIN_OBJECT:
    self->mode_after_call = tag->next;
    return begin_object(self, text, found.len, end);
  case LLMW_BEGIN_CALL:
  case LLMW_BEGIN_PYTHON:
    begin_call(self, found.name);
    self->literal = (llmw_literal){.is_arguments = true};
    self->mode_after_call = tag->action == LLMW_BEGIN_CALL ? LLMW_AFTER_CALL : LLMW_AFTER_PYTHON;
    break;
  case LLMW_END_CALL:
    llmw_buffer_add_literal(&self->json, self->has_parameters ? "}" : "{}");
    llmw_end_tagged_call(self, true);
    break;
  case LLMW_SWITCH_PROSE:
  case LLMW_SWITCH_CHANNEL: llmw_switch_prose(self, tag); break;
  case LLMW_END_VALUE:
  case LLMW_END_OPEN_VALUE: llmw_end_value(self); break;
  case LLMW_SKIP: break;
  default: self->has_quoted_opener = false; llmw_begin_value(self, found.name, tag->action);
  }
  self->mode = tag->next;
  return found.len;
}

static size_t read_value(llmw_scanner *self, llmw_string text, llmw_text_end end) {
  llmw_found found = {0};
  if (*text.data == '<' || *text.data == '\n')
    found = llmw_find_tag(self, llmw_tags, self->mode, text, end);
  if (found.len == LLMW_WAIT) return LLMW_WAIT;
  llmw_action action = found.tag ? found.tag->action : LLMW_SKIP;
  if (action == LLMW_END_VALUE || (action == LLMW_END_OPEN_VALUE && !self->has_quoted_opener))
    return act(self, found, text, end);
  self->has_quoted_opener |= action == LLMW_QUOTE_OPENER;
  self->is_in_doubt |= action == LLMW_DOUBT && self->call;
  text =
      llmw_text_between(text.data, llmw_scan_for(text.data + 1, text.data + text.len, '<', '\n'));
  llmw_add_value(self, text);
  return text.len;
}

static size_t expect_tag(llmw_scanner *self, llmw_string text, llmw_text_end end) {
  llmw_found found = llmw_find_tag(self, llmw_tags, self->mode, text, end);
  if (found.len == LLMW_WAIT) return LLMW_WAIT;
  if (found.tag) return act(self, found, text, end);
  if (self->mode == LLMW_BEFORE_THINKING) {
    self->has_found_markup = true;
    self->mode = LLMW_THINKING_MODES;
    return 0;
  }
  /* A value may have had its own closing tag in it, and then the rest of it follows. */
  self->is_in_doubt |= self->call && self->has_parameters;
  llmw_end_tagged_call(self, false);
  /* White space that ends the answer belongs to the markup before it. */
  if (text.len < LLMW_LONGEST_TAG && !llmw_text_trim(text).len) return text.len;
  self->mode = LLMW_IN_TEXT;
  return 0;
}

size_t llmw_read_markup(llmw_scanner *self, llmw_string text, llmw_text_end end) {
  uint32_t mode = self->mode;
  size_t used = (mode & LLMW_JSON_MODES    ? read_json
                 : mode & LLMW_VALUE_MODES ? read_value
                 : mode == LLMW_IN_LITERAL ? read_literal
                                           : expect_tag)(self, text, end);
  flush_json(self);
  return used;
}
