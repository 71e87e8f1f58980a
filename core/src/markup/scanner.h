/* What the files of the markup stage share.
 *
 * The scanner reads in steps. Each takes the text that is not yet used, and returns how many bytes
 * it has used or LLMW_WAIT. A step decides only once enough text has come that no more could change
 * the decision, so the result is the same however the text is cut. */
#ifndef LLMW_MARKUP_SCANNER_H
#define LLMW_MARKUP_SCANNER_H

#include "aggregate/internal.h"
#include "markup/literal.h"
#include "markup/markdown.h"
#include "markup/syntax.h"

#define LLMW_WAIT SIZE_MAX

enum {
  LLMW_DEAD_ENDS = 61,
  LLMW_LONGEST_TAG = 512 /* No tag is judged by more, which keeps the work linear. */
};

typedef enum llmw_text_end {
  LLMW_GOES_ON,
  LLMW_PART_ENDS,
  LLMW_ANSWER_ENDS,
  LLMW_IS_CUT
} llmw_text_end;

/* Why a tag and all that follows it are held back. */
typedef enum llmw_hold {
  LLMW_NO_HOLD,
  LLMW_IF_NOT_CODE,   /* It counts unless an open backtick finds its partner. */
  LLMW_IF_CALL_ENDS,  /* It is in a sentence, which may only mention it. */
  LLMW_IF_ANSWER_ENDS /* It may be data, a thought or an example: nothing but calls may follow. */
} llmw_hold;

/* How much of the candidate's thinking one source, tags or a field, has given or repeated. */
typedef struct llmw_mirror {
  size_t start; /* From here on it has only repeated. */
  size_t end;
} llmw_mirror;

/* One candidate's. */
typedef struct llmw_scanner {
  llmw_candidate *candidate;
  const llmw_settings *settings;
  llmw_part *source; /* The text part that is being read. */
  llmw_buffer held;  /* What no step has used yet. */
  uint32_t mode;
  bool has_found_markup;
  bool has_begun; /* The answer has more than white space and thinking. */
  bool is_harmony;
  uint32_t unparsed_thinking; /* The modes of thinking tags that are open, but were left as text. */

  llmw_hold hold;
  uint32_t held_mode;
  size_t looked_at;     /* Of `held`. */
  size_t long_looks;    /* For a backtick's partner, in vain. */
  size_t before_closer; /* So much of `held` is known not to end the thinking. */

  llmw_part *thinking;
  llmw_string thinking_tag; /* Static. */
  llmw_mirror tags;
  llmw_mirror field;

  llmw_part *call; /* NULL while a call is only tried. */
  llmw_json *tool;
  uint32_t mode_after_call;
  bool is_in_doubt; /* No call is valid any more. */
  llmw_extent extent;
  size_t object_at;  /* In `held`. */
  bool is_in_object; /* Its JSON arguments are a member of one. */
  llmw_literal literal;
  llmw_buffer json; /* Arguments that the call has yet to get. */

  bool has_parameters;
  bool has_quoted_opener; /* In this value. */
  llmw_json *schema;      /* The parameter's. */
  llmw_buffer value;
  size_t longest_typed; /* A longer value is a string, and is passed on as it comes. */

  uint64_t dead_ends[LLMW_DEAD_ENDS]; /* Places, each with four bytes that begin no tag there. */
  llmw_markdown text_markdown;
  llmw_markdown thinking_markdown;
  llmw_markdown ahead;
} llmw_scanner;

/* tags.c */
typedef struct llmw_found {
  const llmw_tag *tag; /* NULL if there is none. */
  size_t len;          /* LLMW_WAIT if that is not yet known. */
  llmw_string name;    /* Of its tool or its parameter. */
} llmw_found;

/* The first of `tags` that counts in `place` and begins `text`. */
llmw_found llmw_find_tag(const llmw_scanner *self, const llmw_tag *tags, uint32_t place,
                         llmw_string text, llmw_text_end end);

/* Whether the first bytes of `text` rule out every tag. It is quick for those it has seen. */
bool llmw_begins_no_tag(llmw_scanner *self, uint32_t place, llmw_string text);

/* The specification of an offered tool, by its name or its alias; else NULL. */
llmw_json *llmw_offered_tool(const llmw_settings *settings, llmw_string name);

/* prose.c */
size_t llmw_read_prose(llmw_scanner *self, llmw_string text, llmw_text_end end);
void llmw_pass_prose(llmw_scanner *self, llmw_string text);
void llmw_switch_prose(llmw_scanner *self, const llmw_tag *tag);
void llmw_end_thinking(llmw_scanner *self);

/* Has later text go into a part after the one about to begin. */
void llmw_split_text(llmw_scanner *self);

/* holds.c */
void llmw_begin_hold(llmw_scanner *self, llmw_hold hold);
size_t llmw_continue_hold(llmw_scanner *self, llmw_string text, llmw_text_end end);

/* calls.c. The step for every mode but text and thinking. */
size_t llmw_read_markup(llmw_scanner *self, llmw_string text, llmw_text_end end);
void llmw_end_tagged_call(llmw_scanner *self, bool is_valid);

/* parameters.c. These write to `json`. */
void llmw_begin_value(llmw_scanner *self, llmw_string key, llmw_action action);
void llmw_add_value(llmw_scanner *self, llmw_string text);
void llmw_end_value(llmw_scanner *self);

/* thinking.c */
void llmw_add_tagged_thinking(llmw_scanner *self, llmw_string text);
void llmw_add_field_thinking(llmw_scanner *self, llmw_part *part, llmw_string text);

/* repeats.c */
bool llmw_may_be_repeat(llmw_part *call);
bool llmw_is_repeat(llmw_part *call, llmw_json *arguments);

#endif
