/* What llmw_answer promises beyond agreeing with the snapshot, which agreement.c checks. */
#include "support/answer.h"
#include "support/steps.h"

#define CALL(index, arguments)                                                                     \
  DELTA("\"tool_calls\":[{\"index\":" #index ",\"id\":\"c" #index                                  \
        "\",\"function\":{\"name\":\"f\",\"arguments\":\"" arguments "\"}}]")
#define COST(number) EVENT("{\"llmweave\":1,\"partial\":false,\"cost\":" number "}")

/* Frees the reader, so the sanitizer sees any string that is no copy. */
static const llmw_answer *finish(llmw_reader *reader, const char *rest) {
  feed(reader, rest);
  llmw_reader_end(reader);
  CHECK(drain(reader) == LLMW_DONE);
  check_answer_shows(reader, snapshot(reader, 0));
  const llmw_answer *answer = llmw_reader_answer(reader);
  llmw_reader_free(reader);
  return answer;
}

static void check_copy_stays(void) {
  llmw_reader *reader = new_reader();
  check_answer_shows(reader, snapshot(reader, 0));
  feed(reader, TEXT("a\\u0000") TEXT("b"));
  pull(reader, LLMW_CHUNK_TEXT);
  const llmw_answer *early = llmw_reader_answer(reader);
  const llmw_answer *whole = finish(reader, FINISH("stop"));
  CHECK(early->is_partial && !whole->is_partial);
  CHECK_SAME(early->text, LLMW_LITERAL("a\0"));
  CHECK_SAME(whole->text, LLMW_LITERAL("a\0b"));
  llmw_answer_free(early);
  llmw_answer_free(whole);
  llmw_answer_free(NULL);
}

static void check_calls(void) {
  const llmw_answer *answer =
      finish(new_reader(), CALL(0, "{\\\"n\\\": 9007199254740993}") CALL(1, "") CALL(2, "{\\\"n")
                               FINISH("tool_calls"));
  CHECK(answer->call_count == 3);
  CHECK_IS(answer->calls[0]->arguments, "{\"n\": 9007199254740993}");
  CHECK_IS(answer->calls[1]->arguments, "{}");
  CHECK(answer->calls[0]->is_valid && answer->calls[1]->is_valid && !answer->calls[2]->is_valid);
  llmw_answer_free(answer);
}

static void check_spans_count_bytes(void) {
  const llmw_answer *answer = finish(
      new_reader(), EVENT("{\"llmweave\":1,\"partial\":false,\"text\":\"😀 café!\",\"citations\":"
                          "[{\"url\":\"u\",\"start\":3,\"end\":7},{\"title\":\"t\"}]}"));
  CHECK(answer->citation_count == 2);
  CHECK(answer->citations[0]->start == 5 && answer->citations[0]->end == 10);
  CHECK(answer->citations[1]->start == -1 && answer->citations[1]->end == -1);
  llmw_answer_free(answer);
}

static void check_request_id(const char *body, const char *expected) {
  llmw_reader *reader = new_reader();
  llmw_string header = LLMW_LITERAL("X-Request-Id: mine\r\n");
  CHECK(llmw_reader_add_headers(reader, header.data, header.len) == LLMW_OK);
  const llmw_answer *answer = finish(reader, body);
  CHECK_IS(answer->request_id, expected);
  llmw_answer_free(answer);
}

static void check_cost(const char *body, double expected) {
  const llmw_answer *answer = finish(new_reader(), body);
  CHECK(answer->cost == expected);
  llmw_answer_free(answer);
}

static void check_names(void) {
  for (llmw_dialect dialect = 1; llmw_dialect_name(dialect); dialect++)
    CHECK(llmw_dialect_from_name(llmw_dialect_name(dialect)) == dialect);
  CHECK(llmw_dialect_from_name("OpenAI-Chat") == LLMW_DIALECT_OPENAI_CHAT);
  const char *const unknown[] = {NULL, "", "openai", "gemini*", "gemini|ollama"};
  for (size_t i = 0; i < LLMW_COUNT(unknown); i++)
    CHECK(llmw_dialect_from_name(unknown[i]) == LLMW_DIALECT_UNKNOWN);
}

int main(void) {
  check_copy_stays();
  check_calls();
  check_spans_count_bytes();
  check_request_id(TEXT("a") FINISH("stop"), "mine");
  check_request_id(EVENT("{\"llmweave\":1,\"partial\":false,\"requestId\":\"r\\\"1\"}"), "r\"1");
  check_request_id(EVENT("{\"llmweave\":1,\"partial\":false,\"error\":{\"requestId\":\"r2\"}}"),
                   "r2");
  check_cost(COST("0"), 0);
  check_cost(COST("0.00123"), 0.00123);
  check_cost(COST("1.25E+3"), 1250);
  check_cost(COST("1.5e2"), 150);
  check_cost(COST("37756e-10"), 37756e-10);
  check_cost(COST("1e-99999999999999999999"), 0);
  check_cost(COST("\"free\""), -1);
  check_names();
  return 0;
}
