/* Assertions that say what they saw, then abort, which is also what a fuzzer looks for. */
#ifndef TESTS_SUPPORT_CHECK_H
#define TESTS_SUPPORT_CHECK_H

#include <stdlib.h>

#include "base/text.h"

#define CHECK(condition) ((condition) ? (void)0 : check_failed(__FILE__, __LINE__, #condition))
#define CHECK_SAME(a, b) check_same(__FILE__, __LINE__, a, b)
#define CHECK_IS(text, expected) CHECK_SAME(text, llmw_text_of(expected))
#define CHECK_CONTAINS(text, piece) check_contains(__FILE__, __LINE__, text, piece)
#define CHECK_HAS(text, piece) CHECK_CONTAINS(text, llmw_text_of(piece))

/* Valid JSON, in valid UTF-8, on one line. */
#define CHECK_JSON(text) check_json(__FILE__, __LINE__, text)

/* Printed with a failure, to say which input it was. */
extern _Thread_local llmw_string check_subject;

_Noreturn void check_failed(const char *file, int line, const char *what);
void check_same(const char *file, int line, llmw_string a, llmw_string b);
void check_contains(const char *file, int line, llmw_string text, llmw_string piece);
void check_json(const char *file, int line, llmw_string text);

bool is_utf8(llmw_string text);

#endif
