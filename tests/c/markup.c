/* The markup scanner, on the texts named, and on seeded cuts and splices of them. */
#include "support/markup.h"
#include "support/mutation.h"
#include "support/reading.h"
#include "support/steps.h"

enum {
  SPLICES_A_TEXT = 100
};

static void check_splices(llmw_string first, llmw_string second) {
  uint64_t seed = llmw_text_hash(0, first);
  llmw_buffer spliced = {0};
  for (int i = 0; i < SPLICES_A_TEXT; i++) {
    llmw_buffer_set(&spliced, (llmw_string){first.data, random_below(&seed, first.len + 1)});
    if (i % 2) llmw_buffer_add(&spliced, llmw_text_from(second, random_below(&seed, second.len)));
    check_subject = llmw_buffer_text(&spliced);
    check_markup(check_subject, (uint8_t)random_below(&seed, MARKUP_VARIANTS));
  }
  llmw_buffer_free(&spliced);
}

static void check_tools_are_a_list(void) {
  llmw_reader *reader = new_reader();
  CHECK(llmw_reader_set_tool_tags(reader, LLMW_LITERAL("{\"name\":\"f\"}")) == LLMW_ERR_INVALID);
  CHECK(llmw_reader_set_tool_tags(reader, LLMW_LITERAL("[{\"name\":\"f\"}]")) == LLMW_OK);
  feed(reader, TEXT("<function=f></function>"));
  CHECK(llmw_reader_set_tool_tags(reader, LLMW_LITERAL("[]")) == LLMW_ERR_INVALID);
  pull(reader, LLMW_CHUNK_TOOL_ARGUMENTS);
  CHECK_IS(pull(reader, LLMW_CHUNK_TOOL_CALL).call_name, "f");
  llmw_reader_free(reader);
}

int main(int argc, char **argv) {
  CHECK(argc > 2);
  check_tools_are_a_list();
  for (int i = 1; i < argc; i++) {
    llmw_string text = load_file(argv[i]);
    llmw_string other = load_file(argv[i % (argc - 1) + 1]);
    check_subject = text;
    for (int variant = 0; variant < MARKUP_VARIANTS; variant++)
      check_markup(text, (uint8_t)variant);
    check_splices(text, other);
    free_text(text);
    free_text(other);
  }
  return 0;
}
