#ifndef LLMW_FORMATS_LLMWEAVE_READ_RESPONSE_H
#define LLMW_FORMATS_LLMWEAVE_READ_RESPONSE_H

#include "formats/dialect.h"

/* The parts and citations of one candidate, from a chunk or from a whole stored response. */
void llmw_read_stored_content(llmw_candidate *candidate, llmw_json *stored, llmw_json *passages);

#endif
