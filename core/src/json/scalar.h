/* Strings, numbers and literals, exactly as strict as JSON.parse. cJSON is not: it ends a string at
 * \u0000, refuses half a surrogate pair, rounds large integers and lets 01 and \uZZZZ pass. */
#ifndef LLMW_JSON_SCALAR_H
#define LLMW_JSON_SCALAR_H

#include "json/value.h"

/* Reads the scalar that starts at `at`, which is before `end`, into `value`, whose text is
 * then as it stands between the quotes. Returns false if there is none. */
bool llmw_json_scan_scalar(llmw_json *value, const char *at, const char *end);

/* Decodes the text of a scanned string, unsanitized (see base/utf8.h), into `room`, which needs as
 * many bytes as its source. Returns the bytes used. */
size_t llmw_json_decode_scalar(llmw_json *value, char *room);

/* The code unit of the escape at `at`; -1 if it is invalid or does not end by `end`. */
int32_t llmw_json_escape_value(const char *at, const char *end);

#endif
