#ifndef LLMW_FORMATS_GEMINI_READ_REQUEST_H
#define LLMW_FORMATS_GEMINI_READ_REQUEST_H

#include "request/decoder.h"

/* Takes a schema from `holder`: JSON Schema under `key`, or else Gemini's subset of OpenAPI under
 * `openapi_key`, which becomes JSON Schema. NULL if there is neither (read_request_schema.c). */
llmw_json *llmw_take_gemini_schema(llmw_decoder *decoder, llmw_json *holder, const char *key,
                                   const char *openapi_key);

#endif
