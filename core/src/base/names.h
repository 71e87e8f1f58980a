/* Between the public enums and their names in JSON. A name from a later release is UNKNOWN or
 * OTHER. */
#ifndef LLMW_BASE_NAMES_H
#define LLMW_BASE_NAMES_H

#include "llmweave.h"

/* Starts the id of a call that came without one. */
#define LLMW_MADE_UP_ID "call_llmw_"

/* With a number, it follows a call's id that an API's client has seen before. */
#define LLMW_REPEATED_ID_MARK "_llmwr"

const char *llmw_finish_kind_name(llmw_finish_kind kind);
llmw_finish_kind llmw_finish_kind_named(llmw_string name); /* NONE for an empty name. */
llmw_dialect llmw_dialect_named(llmw_string name);
llmw_error_kind llmw_error_kind_named(llmw_string name);

/* A response's `errorCode`, which is written into `room`. */
typedef struct llmw_error_code {
  char bytes[sizeof "INVALID_REQUEST"];
} llmw_error_code;
llmw_string llmw_error_code_of(llmw_error_kind kind, llmw_error_code *room);

#endif
