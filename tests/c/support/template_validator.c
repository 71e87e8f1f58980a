#include "support/template_validator.h"

#include <ctype.h>
#include <string.h>

#include "request/template.h"
#include "support/mutation.h"

enum {
  RENDERINGS = 300
};

#define WORD(name) "|" #name
static const char *const value_names = &LLMW_TEMPLATE_VALUES(WORD)[1];

/* What may follow #name=. */
static const struct {
  const char *name;
  const char *words;
} comparisons[] = {
    {"choice", "AUTO|REQUIRED|NONE"},
    {"thinking", "disabled"},
    {"effort", "minimal|low|medium"},
    {"responseFormat.type", "JSON"},
    {"format", "pdf"},
    {"mime", "image/|audio/|video/"},
    {"uri", "s3:"},
    {"name", "reasoning_details|system|user|tool"},
    {"type", "reasoning|reasoning.summary|custom_tool_call|computer_call|local_shell_call|"
             "shell_call|apply_patch_call|tool_search_call"},
};

/* Copies a template to `variant`, with a present or an absent value for each reference. */
typedef struct parser {
  const char *at;
  const char *paths;
  const char *error;
  bool is_in_string;
  size_t depth;
  uint64_t *random;
  llmw_buffer variant;
} parser;

static void expect(parser *self, bool condition, const char *error) {
  if (!condition && !self->error) self->error = error;
}

static bool is_name_char(char c) { return c == '_' || isalpha((unsigned char)c); }

static llmw_string parse_reference(parser *self) {
  const char *start = self->at;
  while (is_name_char(*self->at) || (*self->at == '.' && is_name_char(self->at[1]))) self->at++;
  llmw_string name = llmw_text_between(start, self->at);
  expect(self, name.len && (llmw_text_is(name, value_names) || llmw_text_is(name, self->paths)),
         "an unknown name");
  llmw_buffer_add_literal(&self->variant, random_below(self->random, 4) ? "text" : "id");
  return name;
}

static void parse_condition(parser *self) {
  llmw_string name = parse_reference(self);
  if (*self->at == '=') {
    llmw_string word = {self->at + 1, strcspn(self->at + 1, " ")};
    self->at = word.data + word.len;
    if (self->at[-1] == '*') word.len--;
    bool is_known = false;
    for (size_t i = 0; i < LLMW_COUNT(comparisons); i++) {
      is_known |=
          llmw_text_is(name, comparisons[i].name) && llmw_text_is(word, comparisons[i].words);
    }
    expect(self, is_known, "an unknown word");
  }
  expect(self, *self->at == ' ', "no space after a condition");
}

static void parse_next(parser *self) {
  char c = *self->at++;
  /* The settings are members, as a spread value is. */
  if (c == '$' && llmw_text_is(llmw_text_of(self->at), "settings*"))
    llmw_buffer_add_literal(&self->variant, "...");
  llmw_buffer_add_char(&self->variant, c);
  if (c == '$') {
    parse_reference(self);
  } else if (c == '\'') {
    self->is_in_string = !self->is_in_string;
  } else if (self->is_in_string) {
    return;
  } else if (c == '#') {
    parse_condition(self);
  } else if (c == '(') {
    self->depth++;
  } else if (c == ')') {
    expect(self, self->depth-- > 0, "a group that is not opened");
  } else if (c == '.' && strncmp(self->at, "..$", 3) == 0) {
    llmw_buffer_add_literal(&self->variant, "..");
    self->at += 2;
  } else {
    expect(self, c != '.', "a stray dot");
  }
}

static bool is_json_between(const char *open, llmw_string text, const char *close) {
  llmw_buffer json = {0};
  llmw_document document = {0};
  llmw_buffer_add_literal(&json, open);
  llmw_buffer_add(&json, text);
  llmw_buffer_add_literal(&json, close);
  bool is_valid = !llmw_document_parse(&document, llmw_buffer_text(&json), LLMW_JSON_DEEPEST);
  llmw_document_free(&document);
  llmw_buffer_free(&json);
  return is_valid;
}

/* Returns whether it rendered anything. */
static bool check_variant(parser *self) {
  llmw_buffer out = {0};
  llmw_buffer_add_char(&self->variant, '\0');
  llmw_add_template(&out, self->variant.data, &(llmw_values){.text = LLMW_LITERAL("{\"a\":1}")});
  llmw_string json = llmw_buffer_text(&out);
  expect(self, is_json_between("[", json, "]") || is_json_between("{", json, "}"), "invalid JSON");
  llmw_buffer_free(&out);
  return json.len > 0;
}

const char *template_error(const char *template, const char *paths) {
  uint64_t random = 1;
  bool has_output = false;
  for (int i = 0; i < RENDERINGS; i++) {
    parser self = {.at = template, .paths = paths, .random = &random};
    while (*self.at && !self.error) parse_next(&self);
    expect(&self, !self.is_in_string, "a string that is not closed");
    expect(&self, !self.depth, "a group that is not closed");
    if (!self.error) has_output |= check_variant(&self);
    llmw_buffer_free(&self.variant);
    if (self.error) return self.error;
  }
  return has_output ? NULL : "no output";
}
