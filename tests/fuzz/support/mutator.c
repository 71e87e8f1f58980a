/* libFuzzer's own mutations nearly always break the JSON, so most changes are made by members and
 * lines instead. */
#include <string.h>

#include "support/mutation.h"

size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t max_size);

/* Frees `body`. */
static size_t hand_over(llmw_buffer *body, uint8_t *out, size_t max_size) {
  size_t size = body->len < max_size ? body->len : max_size;
  if (size) memcpy(out, body->data, size);
  llmw_buffer_free(body);
  return size;
}

size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t max_size, unsigned seed) {
  uint64_t state = seed;
  bool is_structured = random_below(&state, 3) > 0;
  if (!is_structured) size = LLVMFuzzerMutate(data, size, max_size);
  llmw_buffer body = {0};
  llmw_buffer_add_bytes(&body, data, size);
  if (is_structured) mutate(&body, &state);
  if (random_below(&state, 8)) repair_checksums(&body);
  return hand_over(&body, data, max_size);
}

size_t LLVMFuzzerCustomCrossOver(const uint8_t *data, size_t size, const uint8_t *donor,
                                 size_t donor_size, uint8_t *out, size_t max_size, unsigned seed) {
  uint64_t state = seed;
  llmw_buffer body = {0};
  llmw_buffer_add_bytes(&body, data, size);
  mutate_with(&body, donor_size ? (llmw_string){(const char *)donor, donor_size} : LLMW_NO_TEXT,
              &state);
  return hand_over(&body, out, max_size);
}
