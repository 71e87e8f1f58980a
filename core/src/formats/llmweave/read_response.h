#ifndef LLMW_FORMATS_LLMWEAVE_READ_RESPONSE_H
#define LLMW_FORMATS_LLMWEAVE_READ_RESPONSE_H

#include "formats/dialect.h"

/* The parts and citations of one candidate, from a chunk or from a whole stored response. */
void llmw_read_stored_content(llmw_candidate *candidate, llmw_json *stored, llmw_json *passages);

/* The `streamId` of a relay's frames; empty if they have none. */
llmw_string llmw_relayed_stream_id(llmw_response *response);

/* The frames so far have all come again as they were, so their new stream is as good as the old. */
void llmw_accept_other_stream(llmw_response *response);

#endif
