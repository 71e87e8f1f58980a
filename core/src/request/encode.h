#ifndef LLMW_REQUEST_ENCODE_H
#define LLMW_REQUEST_ENCODE_H

#include "llmweave.h"

/* llmw_request_encode, for a model that has `settings`, which is NULL or the
 * JSON of llmw_request_translate. Without it the request has its own `provider` and `extraBody`. */
llmw_status llmw_encode_stored(llmw_request *request, llmw_string json, const llmw_string *settings,
                               llmw_dialect dialect, bool stream);

/* Checks `settings`, and gives as `path` the base URL, if there is a public one, and as `headers`
 * what goes before a key. */
llmw_status llmw_describe_destination(llmw_request *request, llmw_string settings,
                                      llmw_dialect dialect);

#endif
