#ifndef LLMW_DIALECTS_RELAY_RELAY_H
#define LLMW_DIALECTS_RELAY_RELAY_H

#include "dialects/dialect.h"

/* The parts and citations of one candidate, from a chunk or from a whole stored response. */
void llmw_read_stored_content(llmw_candidate *candidate, llmw_json *stored, llmw_json *passages);

#endif
