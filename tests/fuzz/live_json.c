/* Live JSON, against the full parser and across chunkings. */
#include "support/live_json.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  check_live_json((llmw_string){(const char *)data, size});
  return 0;
}
