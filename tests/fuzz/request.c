/* The request encoder, on a request or on the answer in a body. */
#include "support/encoding.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  llmw_buffer request = request_for((llmw_string){(const char *)data, size});
  check_request(llmw_buffer_text(&request));
  llmw_buffer_free(&request);
  return 0;
}
