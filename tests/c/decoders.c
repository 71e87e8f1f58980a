/* The readers of clients' requests, on the samples named and on seeded mutations. */
#include <string.h>

#include "support/decoding.h"
#include "support/mutation.h"
#include "support/relaying.h"

enum {
  MUTANTS_A_REQUEST = 100
};

static void check_mutants(llmw_string input, llmw_relay_format format) {
  uint64_t state = llmw_text_hash(0, input);
  llmw_buffer mutant = {0};
  for (int i = 0; i < MUTANTS_A_REQUEST; i++) {
    llmw_buffer_set(&mutant, input);
    mutate(&mutant, &state);
    check_subject = llmw_buffer_text(&mutant);
    check_decoding(check_subject, format, false);
  }
  llmw_buffer_free(&mutant);
}

int main(int argc, char **argv) {
  size_t samples[RELAY_FORMATS] = {0};
  for (int i = 1; i < argc; i++) {
    llmw_string input = load_file(argv[i]);
    llmw_relay_format own = format_of_file(argv[i]);
    bool is_sound = !strstr(argv[i], "-odd-"); /* Those are a fuzzer's findings. */
    for (int format = 0; format < RELAY_FORMATS; format++) {
      check_subject = input;
      bool is_own = format == (int)own;
      bool is_request = check_decoding(input, (llmw_relay_format)format, is_own && is_sound);
      if (is_own && is_sound && own != LLMW_RELAY_LLMWEAVE) CHECK(is_request);
      samples[format] += is_own && is_request;
    }
    check_mutants(input, own);
    free_text(input);
  }
  check_subject = LLMW_NO_TEXT;
  for (int format = 0; format < RELAY_FORMATS; format++) CHECK(samples[format]);
  return 0;
}
