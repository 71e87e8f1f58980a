/* The request encoder and the relay writer, on the inputs named and on seeded mutations. */
#include "support/encoding.h"
#include "support/mutation.h"
#include "support/relaying.h"

enum {
  MUTANTS_A_REQUEST = 8
};

static void check_requests(llmw_string input) {
  uint64_t state = llmw_text_hash(0, input);
  llmw_buffer request = request_for(input);
  llmw_buffer mutant = {0};
  check_request(llmw_buffer_text(&request));
  for (int i = 0; i < MUTANTS_A_REQUEST; i++) {
    check_subject = input;
    llmw_buffer_set(&mutant, llmw_buffer_text(&request));
    mutate(&mutant, &state);
    check_subject = llmw_buffer_text(&mutant);
    check_request(check_subject);
  }
  check_subject = input;
  llmw_buffer_free(&mutant);
  llmw_buffer_free(&request);
}

static void test_arguments_never_become_members(void) {
  llmw_string chunk = LLMW_LITERAL("{\"llmweave\":1,\"partial\":true,\"partialToolCall\":"
                                   "{\"partialArguments\":\"{\\\"forged\\\":1}\"}}");
  llmw_relay_writer *writer = llmw_relay_writer_new(LLMW_RELAY_LLMWEAVE, 1);
  llmw_string frames;
  CHECK(writer && llmw_relay_writer_add(writer, chunk, &frames) == LLMW_OK);
  CHECK(llmw_text_find(frames, LLMW_LITERAL("\"forged\":")) == LLMW_NOT_FOUND);
  llmw_relay_writer_free(writer);
}

int main(int argc, char **argv) {
  CHECK(argc > 1);
  test_arguments_never_become_members();
  for (int i = 1; i < argc; i++) {
    llmw_string input = load_file(argv[i]);
    check_subject = input;
    for (int format = 0; format < RELAY_FORMATS; format++)
      check_relay_of(input, (llmw_relay_format)format);
    check_requests(input);
    free_text(input);
  }
  return 0;
}
