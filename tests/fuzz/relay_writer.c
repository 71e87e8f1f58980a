/* The relay writer in every format and mode, on the chunks of a body and on damaged ones. */
#include "support/relaying.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  check_relay_of((llmw_string){(const char *)data, size});
  return 0;
}
