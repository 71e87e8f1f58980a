#ifndef LLMW_REQUEST_REQUEST_H
#define LLMW_REQUEST_REQUEST_H

#include "request/encoder.h"

/* Rejects JSON that is not a request in the documented form (checks.c). */
void llmw_check_request(llmw_encoder *encoder, llmw_string json);

/* The offset of the first byte that no JSON text can have there; the length if it ends too soon. */
size_t llmw_syntax_error_offset(llmw_string json);

/* llmw_request_encode, with llmw_check_request or NULL as `check`. JavaScript's constructors have
 * made those checks already, so the wasm need not carry them. */
llmw_status llmw_encode(llmw_request *request, llmw_string json, llmw_dialect dialect, bool stream,
                        void (*check)(llmw_encoder *encoder, llmw_string json));

#endif
