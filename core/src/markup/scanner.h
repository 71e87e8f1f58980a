/* What the files of the markup scanner share. */
#ifndef LLMW_MARKUP_SCANNER_H
#define LLMW_MARKUP_SCANNER_H

#include "aggregate/internal.h"
#include "markup/markdown.h"
#include "markup/markup.h"
#include "markup/syntax.h"

/* How much of the candidate's thinking one source, tags or a field, has given or repeated. */
typedef struct llmw_mirror {
  size_t start; /* From here on it has only repeated. */
  size_t end;
} llmw_mirror;

/* One candidate's. */
typedef struct llmw_scanner {
  llmw_candidate *candidate;
  llmw_part *source; /* The text part that is being read. */
  llmw_buffer held;  /* What may still become a tag. */
  uint32_t mode;
  uint32_t mode_after_call;
  bool has_found_markup;
  bool is_harmony;
  llmw_markdown markdown;

  llmw_part *thinking;
  llmw_string thinking_tag; /* Static. */
  llmw_mirror tags;
  llmw_mirror field;

  llmw_part *call;
  llmw_json *properties; /* Of its tool's schema. */
  llmw_extent extent;
  size_t object_at;   /* In `held`. */
  bool is_in_object;  /* Its JSON arguments are a member of one. */
  bool is_json_value; /* The parameter gathers in `value`; else it is passed on as a string. */
  llmw_buffer value;
} llmw_scanner;

/* scanner.c. Has later text go into a part after the one about to begin. */
void llmw_split_text(llmw_scanner *self);

/* repeats.c */
bool llmw_may_be_repeat(llmw_part *call);
bool llmw_is_repeat(llmw_part *call, llmw_json *arguments);

/* thinking.c */
void llmw_add_tagged_thinking(llmw_scanner *self, llmw_string text);
void llmw_add_field_thinking(llmw_scanner *self, llmw_part *part, llmw_string text);

/* calls.c. The first two return false if it is no call of a tool that counts. */
bool llmw_begin_tagged_call(llmw_scanner *self, llmw_string name);
bool llmw_read_call_object(llmw_scanner *self, llmw_string object);
void llmw_begin_value(llmw_scanner *self, llmw_string key, llmw_action action);
void llmw_add_value(llmw_scanner *self, llmw_string text);
void llmw_end_value(llmw_scanner *self);
void llmw_end_parameters(llmw_scanner *self);
void llmw_end_tagged_call(llmw_scanner *self, bool is_valid);

#endif
