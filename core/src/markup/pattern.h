/* The patterns that describe tags. Every byte stands for itself, but for these:
 *
 *   space  any white space, or none      %  a tool's name, which is kept
 *   tab    one space                     &  a parameter's name, which is kept
 *   \20 and up to \37  a choice          #  a name that does not matter
 *   $      the tag ends here, but counts only if the rest follows
 *   !      any white space, and then the end of the answer */
#ifndef LLMW_MARKUP_PATTERN_H
#define LLMW_MARKUP_PATTERN_H

#include "json/value.h"

enum {
  LLMW_FIRST_CHOICE = '\20'
};

/* Between `least` and `most` of these patterns, in any order. None may begin with another. */
typedef struct llmw_choice {
  uint8_t least;
  uint8_t most;
  const char *const *patterns; /* Ends with NULL. */
} llmw_choice;

extern const llmw_choice llmw_choices[];

typedef enum llmw_fit {
  LLMW_DOES_NOT_FIT,
  LLMW_MAY_FIT, /* The text ends before the pattern does. */
  LLMW_FITS
} llmw_fit;

typedef struct llmw_tag_match {
  const char *at;   /* Moves past what fits. */
  const char *end;  /* Of the text. */
  bool is_last;     /* The answer ends there too, and was not cut short. */
  llmw_json *tools; /* Their names are names, whatever is in them. */
  const char *rest; /* Where the tag ends, if that is before `at`. */
  llmw_string name;
  llmw_string key;
} llmw_tag_match;

llmw_fit llmw_match_tag(llmw_tag_match *match, const char *pattern);

#endif
