#ifndef LLMW_BINDINGS_WRITER_DECODED_H
#define LLMW_BINDINGS_WRITER_DECODED_H

#include "llmweave_gateway.h"

/* The one request that the instance holds, from decoded_new to decoded_free. */
extern const llmw_decoded_request *llmw_open_request;

#endif
