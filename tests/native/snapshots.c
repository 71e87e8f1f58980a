/* snapshots HEADER_LINES [OPTION VALUE]... <BODY
 * Prints the snapshot after each chunk, a line each. Each OPTION is the number of an llmw_option.
 * It aborts if the llmw_answer differs from a snapshot. */
#include <llmweave.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "support/answer.h"

static llmw_status read_input(llmw_reader *reader) {
  llmw_chunk chunk;
  llmw_status status;
  while ((status = llmw_reader_next(reader, &chunk)) == LLMW_OK || status == LLMW_NEED_INPUT) {
    if (status == LLMW_OK) {
      llmw_string json;
      CHECK(llmw_reader_snapshot(reader, 0, &json) == LLMW_OK);
      check_answer_shows(reader, json);
      CHECK(printf("%.*s\n", (int)json.len, json.data) > 0);
      continue;
    }
    char bytes[1000];
    size_t len = fread(bytes, 1, sizeof bytes, stdin);
    llmw_reader_feed(reader, bytes, len);
    if (!len) llmw_reader_end(reader);
  }
  return status;
}

int main(int argc, char **argv) {
  llmw_reader *reader = llmw_reader_new();
  bool is_well = reader && argc > 1;
  for (int i = 2; is_well && i + 1 < argc; i += 2) {
    llmw_option option = (llmw_option)strtol(argv[i], NULL, 10);
    is_well = llmw_reader_set(reader, option, strtoll(argv[i + 1], NULL, 10)) == LLMW_OK;
  }
  is_well = is_well && llmw_reader_add_headers(reader, argv[1], strlen(argv[1])) == LLMW_OK &&
            read_input(reader) == LLMW_DONE;
  llmw_reader_free(reader);
  return is_well ? EXIT_SUCCESS : EXIT_FAILURE;
}
