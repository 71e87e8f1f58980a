/* Inputs for the request encoder, and what holds for all that it writes. */
#ifndef TESTS_SUPPORT_ENCODING_H
#define TESTS_SUPPORT_ENCODING_H

#include "base/buffer.h"
#include "support/reading.h"

/* An input that starts with "modelName" is a request already. Any other is read as a body, and
 * becomes the answer in a short history. The caller frees the result. */
llmw_buffer request_for(llmw_string input);

void check_encoded(const llmw_request *request);

/* Each dialect either says what is wrong with `json`, or gives a request that is safe to send. */
void check_request(llmw_string json);

#endif
