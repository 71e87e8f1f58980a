#ifndef TESTS_SUPPORT_ANSWER_H
#define TESTS_SUPPORT_ANSWER_H

#include "support/check.h"

/* Every member of the reader's llmw_answer says what `snapshot`, taken just now, says. */
void check_answer_shows(const llmw_reader *reader, llmw_string snapshot);

#endif
