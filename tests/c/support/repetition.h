#ifndef TESTS_SUPPORT_REPETITION_H
#define TESTS_SUPPORT_REPETITION_H

#include "support/check.h"

/* Replay goes wrong where like events must be treated differently. So each event of `body` is
 * repeated, and those with a delta are repeated with other texts: the lines of `words`, pieces of
 * JSON and halves of characters. The fast paths must agree with the full parse on all of it. */
void check_repetitions_agree(llmw_string body, llmw_string words);

#endif
