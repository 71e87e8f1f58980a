/* The reader, on a body with the options of support/reading.h. */
#include "support/properties.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  llmw_string input = {(const char *)data, size};
  check_paths_agree(reading_of(input), feed_bytes_for(input));
  check_chunks_add_up(reading_of(input));
  return 0;
}
