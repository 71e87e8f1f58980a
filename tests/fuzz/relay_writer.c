/* The relay writer, on the chunks of a body and on damaged ones. The length picks the format. */
#include "support/relaying.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  check_relay_of((llmw_string){(const char *)data, size},
                 (llmw_relay_format)(size % RELAY_FORMATS));
  return 0;
}
