/* What the bindings need beside the public calls that write a request. */
#ifndef LLMW_REQUEST_ENCODE_H
#define LLMW_REQUEST_ENCODE_H

#include "llmweave_gateway.h"

typedef struct llmw_target {
  llmw_dialect dialect;
  llmw_string settings; /* As for llmw_request_translate. */
  bool stream;
  bool keeps_names; /* No reader will change a tool's name back. */
} llmw_target;

/* Without settings, the request has its own `provider` and `extraBody`. */
llmw_status llmw_encode_stored(llmw_request *request, llmw_string json, llmw_target target);
llmw_status llmw_encode_decoded(llmw_request *request, const llmw_decoded_request *decoded,
                                llmw_target target);

/* Checks the settings, and gives as `path` the base URL, if there is a public one, and as `headers`
 * what goes before a key. */
llmw_status llmw_describe_target(llmw_request *request, llmw_target target);

/* The body, without a search for its end. */
llmw_string llmw_request_body(const llmw_request *request);

#endif
