/* The markup scanner, on the text of an answer. */
#include "support/markup.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  check_markup((llmw_string){(const char *)data, size});
  return 0;
}
