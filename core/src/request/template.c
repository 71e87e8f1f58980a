#include "request/template.h"

#include <string.h>

#include "json/write.h"

#define NAME(name) #name "\0"

static const char value_names[] = LLMW_TEMPLATE_VALUES(NAME);

typedef struct renderer {
  const char *at;
  llmw_buffer *out;
  const llmw_values *values;
  bool is_in_string;
} renderer;

/* The state of the alternative being rendered. */
typedef struct alternative {
  bool has_failed;
  bool has_value;
  bool has_group;
} alternative;

static bool is_letter(char c) { return c == '_' || ((c | 0x20) >= 'a' && (c | 0x20) <= 'z'); }

static llmw_string read_name(renderer *self) {
  const char *start = self->at;
  while (is_letter(*self->at)) self->at++;
  return llmw_text_between(start, self->at);
}

/* Reads a name or a path. A value from JSON is also stored in `json`. */
static llmw_string read_value(renderer *self, llmw_json **json) {
  llmw_string name = read_name(self);
  const char *member = (const char *)self->values + offsetof(llmw_values, text);
  for (const char *known = value_names; *known; known += strlen(known) + 1) {
    if (llmw_text_is(name, known)) return *(const llmw_string *)(const void *)member;
    member += sizeof(llmw_string);
  }
  llmw_json *value = llmw_json_member(self->values->json, name);
  while (self->at[0] == '.' && is_letter(self->at[1])) {
    self->at++;
    value = llmw_json_member(value, read_name(self));
  }
  if (!llmw_is_set(value)) return LLMW_NO_TEXT;
  *json = value;
  return value->type == LLMW_JSON_STRING ? llmw_json_text(value) : llmw_json_source(value);
}

static bool read_condition(renderer *self) {
  llmw_json *json = NULL;
  llmw_string value = read_value(self, &json);
  if (*self->at != '=') return value.len > 0;
  const char *start = ++self->at;
  while (*self->at != ' ') self->at++;
  llmw_string word = llmw_text_between(start, self->at);
  if (self->at[-1] == '*' && value.len >= --word.len) value.len = word.len;
  return llmw_text_equal(value, word);
}

static void add_escaped(llmw_buffer *out, llmw_string text) {
  llmw_buffer quoted = {0};
  llmw_write_string(&quoted, NULL, text);
  if (quoted.failed) {
    out->failed = true;
  } else {
    llmw_buffer_add_bytes(out, quoted.data + 1, quoted.len - 2);
  }
  llmw_buffer_free(&quoted);
}

static void add_value(renderer *self, alternative *current, bool is_spread) {
  llmw_json *json = NULL;
  llmw_string value = read_value(self, &json);
  if (is_spread && value.len) value = (llmw_string){value.data + 1, value.len - 2};
  bool may_be_empty = *self->at == '?';
  self->at += may_be_empty;
  current->has_value = true;
  current->has_failed |= !value.len && !may_be_empty;
  if (current->has_failed || !value.len) return;
  if (self->is_in_string) {
    add_escaped(self->out, value);
  } else if (json) {
    llmw_write_value(self->out, NULL, json);
  } else {
    llmw_add_item(self->out, value);
  }
}

static bool render_alternatives(renderer *self, bool is_skipped);

static void render_next(renderer *self, alternative *current) {
  char c = *self->at++;
  if (c == '$') {
    add_value(self, current, false);
  } else if (c == '\'') {
    self->is_in_string = !self->is_in_string;
    llmw_buffer_add_char(self->out, '"');
  } else if (self->is_in_string || !strchr(" ,.#(", c)) {
    llmw_buffer_add_char(self->out, c);
  } else if (c == ',') {
    llmw_write_key(self->out, NULL);
  } else if (c == '.') {
    self->at += LLMW_LITERAL("..$").len;
    add_value(self, current, true);
  } else if (c == '#') {
    current->has_value = true;
    current->has_failed |= !read_condition(self);
  } else if (c == '(') {
    current->has_group = true;
    bool has_succeeded = render_alternatives(self, current->has_failed);
    bool is_required = *++self->at == '!';
    self->at += is_required;
    current->has_value |= has_succeeded;
    current->has_failed |= is_required && !has_succeeded;
  }
}

/* Reads up to the end of the template or group. Returns whether an alternative succeeded. */
static bool render_alternatives(renderer *self, bool is_skipped) {
  bool has_succeeded = false;
  for (;; self->at++) {
    size_t start = self->out->len;
    alternative current = {.has_failed = is_skipped || has_succeeded};
    llmw_write_key(self->out, NULL);
    while (self->is_in_string || (*self->at && *self->at != '|' && *self->at != ')')) {
      render_next(self, &current);
    }
    if (current.has_failed || (current.has_group && !current.has_value)) {
      self->out->len = start;
    } else {
      has_succeeded = true;
    }
    if (*self->at != '|') return has_succeeded;
  }
}

void llmw_add_template(llmw_buffer *out, const char *template, const llmw_values *values) {
  if (template) render_alternatives(&(renderer){template, out, values, false}, false);
}

llmw_string llmw_render(llmw_encoder *encoder, const char *template, const llmw_values *values) {
  llmw_buffer out = {0};
  llmw_add_template(&out, template, values);
  return llmw_keep(encoder, &out);
}
