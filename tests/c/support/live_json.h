#ifndef TESTS_SUPPORT_LIVE_JSON_H
#define TESTS_SUPPORT_LIVE_JSON_H

#include "support/check.h"

/* However `input` is cut, it gives the same tokens: those of the full parser's values, or no whole
 * value where that refuses it. */
void check_live_json(llmw_string input);

#endif
