/* The path never changes the result: on the bodies named, on seeded mutations of them, and with
 * their events repeated with other texts. */
#include "support/mutation.h"
#include "support/properties.h"
#include "support/repetition.h"

enum {
  MUTANTS_A_BODY = 16,
  MUTATIONS_A_MUTANT = 3
};

/* A body's comment ": expect TEXT" says what its final response has. */
static void check_expectations(reading how) {
  const llmw_string mark = LLMW_LITERAL(": expect ");
  llmw_reader *reader = open_reader(&how);
  llmw_string json;
  CHECK(reader && read_all(reader, &how, NULL, NULL) == LLMW_DONE);
  CHECK(llmw_reader_snapshot(reader, 0, &json) == LLMW_OK);
  for (llmw_string lines = how.body; lines.len;) {
    llmw_string line = take_line(&lines);
    if (llmw_text_is(line, ": expect *")) CHECK_CONTAINS(json, llmw_text_from(line, mark.len));
  }
  llmw_reader_free(reader);
}

static void check_body(llmw_string body) {
  const size_t feeds[] = {0, 1, feed_bytes_for(body)};
  check_subject = body;
  for (size_t i = 0; i < LLMW_COUNT(feeds); i++) check_paths_agree(reading_of(body), feeds[i]);
  check_chunks_add_up(reading_of(body));
  check_expectations(reading_of(body));
}

static void check_mutants(llmw_string body) {
  uint64_t state = llmw_text_hash(0, body);
  llmw_buffer mutant = {0};
  for (int i = 0; i < MUTANTS_A_BODY; i++) {
    llmw_buffer_set(&mutant, body);
    for (int k = 0; k < MUTATIONS_A_MUTANT; k++) mutate(&mutant, &state);
    repair_checksums(&mutant);
    check_subject = llmw_buffer_text(&mutant);
    check_paths_agree(reading_of(check_subject), feed_bytes_for(check_subject));
    check_chunks_add_up(reading_of(check_subject));
  }
  llmw_buffer_free(&mutant);
}

/* The first argument is a file of the texts to repeat events with. */
int main(int argc, char **argv) {
  CHECK(argc > 2);
  llmw_string words = load_file(argv[1]);
  for (int i = 2; i < argc; i++) {
    llmw_string body = load_file(argv[i]);
    check_repetitions_agree(body, words);
    check_body(body);
    check_mutants(body);
    free_text(body);
  }
  free_text(words);
  return 0;
}
