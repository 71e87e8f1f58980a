/* Live JSON agrees with the full parser: on every start of some texts, and on their mutations. */
#include "support/live_json.h"

#include "support/mutation.h"

enum {
  MUTANTS_A_TEXT = 300
};

static const char *const texts[] = {
    "{\"a\": [1, -0.5e+10, 0, 2E3, true, false, null], \"\": {}, \"b\": [[], {\"c\": \"d\"}]}",
    "{\"\\ud83d\\ude00\": \"\\ud83d \\ude00\\ud83d\\ud83d\\n\\u0000\\/\\b\\f\\r\\t\xC3\xA9\"}",
    "Here it is:\n```json\n{\"a\": 1}\n```\nDone.",
    "```[1]```",
    "1. the \"answer\": ```\n[true]```",
    "-12.5e3 ",
    "[01]",
    "[1.]",
    "[1,]",
    "{\"a\" 1}",
    "{\"a\":1,}",
    "[nul]",
    "[}",
    "{} {}",
    "\"\\uZZZZ\"",
    "\"\t\"",
    "[[[[[[[[[[[[[[[[[[[[[]]]]]]]]]]]]]]]]]]]]]"};

int main(void) {
  uint64_t state = 1;
  llmw_buffer mutant = {0};
  for (size_t i = 0; i < LLMW_COUNT(texts); i++) {
    llmw_string text = llmw_text_of(texts[i]);
    for (check_subject = text; check_subject.len; check_subject.len--) {
      check_live_json(check_subject);
    }
    for (int k = 0; k < MUTANTS_A_TEXT; k++) {
      llmw_buffer_set(&mutant, text);
      mutate(&mutant, &state);
      check_subject = llmw_buffer_text(&mutant);
      check_live_json(check_subject);
    }
  }
  llmw_buffer_free(&mutant);
  return 0;
}
