/* libFuzzer's own mutations nearly always break the JSON, so most changes are made by members and
 * lines instead. */
#include <string.h>

#include "support/mutation.h"

size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t max_size);

size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t max_size, unsigned seed) {
  uint64_t state = seed;
  bool is_structured = random_below(&state, 3) > 0;
  if (!is_structured) size = LLVMFuzzerMutate(data, size, max_size);
  llmw_buffer body = {0};
  llmw_buffer_add_bytes(&body, data, size);
  if (is_structured) mutate(&body, &state);
  if (random_below(&state, 8)) repair_checksums(&body);
  size = body.len < max_size ? body.len : max_size;
  if (size) memcpy(data, body.data, size);
  llmw_buffer_free(&body);
  return size;
}
