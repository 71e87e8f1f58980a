/* The reader of one format's requests, and all that is made of what it reads. */
#include "support/decoding.h"

#ifndef FORMAT
#define FORMAT "llmweave"
#endif

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  check_decoding((llmw_string){(const char *)data, size}, format_of_file(FORMAT), false);
  return 0;
}
