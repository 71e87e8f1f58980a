/* Dates and durations as servers write them. All results are milliseconds, or -1. */
#ifndef LLMW_ERRORS_TIMES_H
#define LLMW_ERRORS_TIMES_H

#include "base/text.h"

/* The Unix time of "Sun, 06 Nov 1994 08:49:37 GMT" or "1994-11-06T08:49:37Z". */
int64_t llmw_read_date(llmw_string text);

/* What `text` starts with, such as "76ms", "1m30.5s" or "2 hours 5 minutes". A number with no unit
 * counts `bare_unit_ms`, and is no duration if that is 0. */
int64_t llmw_read_duration(llmw_string text, int64_t bare_unit_ms);

#endif
