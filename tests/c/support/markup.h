#ifndef TESTS_SUPPORT_MARKUP_H
#define TESTS_SUPPORT_MARKUP_H

#include "support/check.h"

enum {
  MARKUP_VARIANTS = 24
};

/* `variant` chooses the options and the ending. An answer's `text` gives one response however it is
 * cut into deltas, and its chunks add up. Text in which nothing is found stays as it is. */
void check_markup(llmw_string input, uint8_t variant);

#endif
