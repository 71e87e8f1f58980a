/* Each limit lets its own size through, refuses more without waiting for the body's end, and keeps
 * what had arrived. */
#include "support/steps.h"

#define CALL(index) DELTA("\"tool_calls\":[{\"index\":" index ",\"function\":{\"name\":\"f\"}}]")
#define CANDIDATE(index)                                                                           \
  EVENT("{\"choices\":[{\"index\":" index ",\"delta\":{\"content\":\"b\"}}]}")
#define NESTED(value) EVENT("{\"choices\":[],\"x\":" value "}")
#define TEN "0123456789"

typedef struct limit_case {
  llmw_option option;
  int64_t limit;
  const char *within;
  const char *past; /* Follows `within`. */
  const char *message;
} limit_case;

static const limit_case cases[] = {
    {LLMW_OPTION_MAX_EVENT_BYTES, 50, ":" TEN TEN TEN TEN "012345678", "9", "limit of 50 bytes"},
    {LLMW_OPTION_MAX_EVENT_BYTES, 50, "{\"x\":\"" TEN TEN TEN TEN "0123", "4", "limit of 50 bytes"},
    {LLMW_OPTION_MAX_EVENT_BYTES, 50, "data: [" TEN TEN TEN "\n", "data: " TEN TEN "\n",
     "limit of 50 bytes"},
    /* The dialect's name counts too. */
    {LLMW_OPTION_MAX_CONTENT_BYTES, 22, TEXT(TEN), TEXT("x"), "limit of 22 bytes of content"},
    {LLMW_OPTION_MAX_DEPTH, 4, NESTED("[[[]]]"), NESTED("[[[[]]]]"), "limit of 4 levels"},
    {LLMW_OPTION_MAX_DEPTH, 7, "",
     DELTA("\"tool_calls\":[{\"function\":{\"name\":\"f\",\"arguments\":\"[[[[[[[[]]]]]]]]\"}}]")
         FINISH("stop"),
     "limit of 7 levels"},
    {LLMW_OPTION_MAX_PARTS, 3, CALL("0") CALL("1"), CALL("2"), "limit of 3 parts"},
    {LLMW_OPTION_MAX_CANDIDATES, 2, CANDIDATE("1"), CANDIDATE("2"), "limit of 2 candidates"},
};

static void expect_refusal(llmw_reader *reader, const char *message) {
  CHECK(drain(reader) == LLMW_DONE);
  llmw_outcome outcome = llmw_reader_outcome(reader);
  CHECK(outcome.error == LLMW_ERROR_LIMIT && !outcome.retryable);
  CHECK_HAS(outcome.error_message, message);
}

static void check_case(const limit_case *row) {
  check_subject = llmw_text_of(row->past);
  llmw_reader *reader = new_reader();
  CHECK(llmw_reader_set(reader, row->option, row->limit) == LLMW_OK);
  feed(reader, TEXT("a"));
  feed(reader, row->within);
  CHECK(drain(reader) == LLMW_NEED_INPUT);
  feed(reader, row->past);
  expect_refusal(reader, row->message);
  CHECK_HAS(snapshot(reader, 0), "\"text\":\"a");
  llmw_reader_free(reader);
}

static void feed_nested(llmw_reader *reader, int depth) {
  feed(reader, "{\"choices\":[],\"x\":");
  for (int level = 1; level < depth; level++) feed(reader, "[");
  for (int level = 1; level < depth; level++) feed(reader, "]");
  feed(reader, "}");
}

static void check_depth(llmw_reader *reader, int deepest, const char *message) {
  feed_nested(reader, deepest);
  CHECK(drain(reader) == LLMW_NEED_INPUT);
  feed_nested(reader, deepest + 1);
  expect_refusal(reader, message);
  llmw_reader_free(reader);
}

static void test_depth_has_a_default_and_a_ceiling(void) {
  check_depth(new_reader(), 256, "limit of 256 levels");
  llmw_reader *reader = new_reader();
  llmw_reader_set(reader, LLMW_OPTION_MAX_DEPTH, 1000000);
  check_depth(reader, 1000, "limit of 1000 levels");
}

static void test_numbers_from_the_wire_size_nothing(void) {
  llmw_reader *reader = new_reader();
  feed(reader, CALL("4000000000") CANDIDATE("127"));
  CHECK(drain(reader) == LLMW_NEED_INPUT);
  feed(reader, CANDIDATE("99999999999999999999"));
  expect_refusal(reader, "limit of 128 candidates");
  llmw_reader_free(reader);
}

static void test_an_aws_frame_is_refused_by_its_prelude(void) {
  static const char prelude[] = "\x04\x00\x00\x01\x00\x00\x00\x00\xDC\x08\xF8\x23";
  llmw_reader *reader = new_reader();
  CHECK(llmw_reader_feed(reader, prelude, sizeof prelude - 1) == LLMW_OK);
  expect_refusal(reader, "limit of 67108864 bytes");
  llmw_reader_free(reader);
}

int main(void) {
  test_depth_has_a_default_and_a_ceiling();
  test_numbers_from_the_wire_size_nothing();
  test_an_aws_frame_is_refused_by_its_prelude();
  for (size_t i = 0; i < LLMW_COUNT(cases); i++) check_case(&cases[i]);
  return 0;
}
