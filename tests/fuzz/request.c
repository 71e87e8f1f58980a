/* The request encoder: on a request, on the answer in a body, or on a generated schema. */
#include "support/encoding.h"
#include "support/schemas.h"

enum {
  MOST_CHOICES = 256 /* Longer inputs are the seeds and their mutations. */
};

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  llmw_string input = {(const char *)data, size};
  if (size <= MOST_CHOICES) check_generated_schema(input);
  llmw_buffer request = request_for(input);
  check_request(llmw_buffer_text(&request));
  llmw_buffer_free(&request);
  return 0;
}
