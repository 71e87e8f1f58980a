#ifndef TESTS_SUPPORT_MARKUP_H
#define TESTS_SUPPORT_MARKUP_H

#include "support/check.h"

/* With each choice of options, an answer's `text` gives one response however it is cut into
 * deltas, and its chunks add up. Text in which nothing is found stays as it is. */
void check_markup(llmw_string input);

#endif
