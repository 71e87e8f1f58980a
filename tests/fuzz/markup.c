/* The markup scanner, on the text of an answer. The last byte chooses the options. */
#include "support/markup.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  if (size) check_markup((llmw_string){(const char *)data, size - 1}, data[size - 1]);
  return 0;
}
