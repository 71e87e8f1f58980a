/* What llmweave.h promises about the reader. */
#include <string.h>

#include "support/steps.h"

#define RELAYED(id, text)                                                                          \
  "id: " id "\n" EVENT("{\"llmweave\":1,\"partial\":true,\"text\":\"" text "\"}")
#define LIVE_TURN(text)                                                                            \
  "{\"serverContent\":{\"modelTurn\":{\"parts\":[{\"text\":\"" text "\"}]},\"turnComplete\":true}" \
  "}"

static void test_names(void) {
  CHECK_IS(llmw_text_of(llmw_dialect_name(LLMW_DIALECT_OPENAI_CHAT)), "openai-chat");
  CHECK_IS(llmw_text_of(llmw_error_kind_name(LLMW_ERROR_RATE_LIMIT)), "rate_limit");
  CHECK(!llmw_dialect_name(LLMW_DIALECT_UNKNOWN) && !llmw_dialect_name((llmw_dialect)99));
  CHECK(!llmw_error_kind_name(LLMW_ERROR_NONE) && !llmw_error_kind_name((llmw_error_kind)-1));
}

static void test_options_are_checked(llmw_reader *reader) {
  CHECK(llmw_reader_set(reader, (llmw_option)99, 1) == LLMW_ERR_INVALID);
  CHECK(llmw_reader_set(reader, LLMW_OPTION_DIALECT, 99) == LLMW_ERR_INVALID);
  CHECK(llmw_reader_set(reader, LLMW_OPTION_MAX_PARTS, -1) == LLMW_ERR_INVALID);
  CHECK(llmw_reader_set(reader, LLMW_OPTION_MAX_EVENT_BYTES, INT64_MAX) == LLMW_OK);
  feed(reader, "d");
  CHECK(llmw_reader_set(reader, LLMW_OPTION_THINK_TAGS, 1) == LLMW_ERR_INVALID);
}

static void test_an_answer_from_start_to_end(llmw_reader *reader) {
  CHECK(try_pull(reader) == LLMW_NEED_INPUT);
  CHECK(llmw_reader_feed(reader, NULL, 0) == LLMW_OK);
  feed(reader, TEXT("a\\u0000b") FINISH("length"));
  CHECK_SAME(pull(reader, LLMW_CHUNK_TEXT).text, LLMW_LITERAL("a\0b"));
  CHECK(try_pull(reader) == LLMW_NEED_INPUT);
  CHECK(llmw_reader_outcome(reader).finish == LLMW_FINISH_NONE);
  CHECK(llmw_reader_outcome(reader).input_tokens == -1);

  feed(reader, EVENT("{\"choices\":[],\"usage\":{\"prompt_tokens\":3,\"completion_tokens\":4}}"));
  feed(reader, EVENT("[DONE]"));
  CHECK(pull(reader, LLMW_CHUNK_USAGE).has_details);
  pull(reader, LLMW_CHUNK_LAST);
  llmw_outcome outcome = llmw_reader_outcome(reader);
  CHECK(outcome.finish == LLMW_FINISH_LENGTH && !outcome.error && !outcome.interrupted);
  CHECK(outcome.input_tokens == 3 && outcome.output_tokens == 4 && outcome.retry_after_ms == -1);
  CHECK(llmw_reader_is_over(reader) && try_pull(reader) == LLMW_DONE);

  feed(reader, TEXT("ignored"));
  CHECK(try_pull(reader) == LLMW_DONE);
  CHECK_HAS(snapshot(reader, 0), "\"text\":\"a\\u0000b\"");
}

static void test_feeds_are_copied_and_chunks_outlast_them(llmw_reader *reader) {
  char bytes[] = TEXT("kept");
  feed(reader, bytes);
  memset(bytes, ' ', sizeof bytes - 1);
  llmw_chunk chunk = pull(reader, LLMW_CHUNK_TEXT);
  for (int i = 0; i < 100; i++) feed(reader, TEXT("more"));
  snapshot(reader, 0);
  CHECK_IS(chunk.text, "kept");
}

static void test_a_tool_call(llmw_reader *reader) {
  feed(reader, DELTA("\"tool_calls\":[{\"index\":5,\"id\":\"c\",\"function\":{\"name\":\"f\","
                     "\"arguments\":\"{\\\"n\\\":\"}}]"));
  feed(reader, DELTA("\"tool_calls\":[{\"index\":5,\"function\":{\"arguments\":\"1}\"}}]"));
  feed(reader, FINISH("tool_calls"));
  llmw_reader_end(reader);
  CHECK(pull(reader, LLMW_CHUNK_TOOL_ARGUMENTS).has_details);
  llmw_chunk piece = pull(reader, LLMW_CHUNK_TOOL_ARGUMENTS);
  CHECK(!piece.has_details && piece.call == 0);
  CHECK_IS(piece.text, "1}");
  llmw_chunk call = pull(reader, LLMW_CHUNK_TOOL_CALL);
  CHECK_IS(call.call_id, "c");
  CHECK_IS(call.call_name, "f");
  CHECK_IS(call.text, "{\"n\":1}");
  pull(reader, LLMW_CHUNK_LAST);
  CHECK(llmw_reader_outcome(reader).finish == LLMW_FINISH_TOOL_EXECUTION);
}

static void test_chunk_json_needs_a_chunk(llmw_reader *reader) {
  llmw_string json;
  CHECK(llmw_reader_chunk_json(reader, &json) == LLMW_ERR_INVALID);
  feed(reader, TEXT("a") TEXT("b"));
  pull(reader, LLMW_CHUNK_TEXT);
  snapshot(reader, 1);
  CHECK(llmw_reader_chunk_json(reader, &json) == LLMW_OK);
  CHECK_HAS(json, "\"text\":\"a\"");
  feed(reader, "\n");
  CHECK(llmw_reader_chunk_json(reader, &json) == LLMW_ERR_INVALID);
  drain(reader);
  CHECK(llmw_reader_chunk_json(reader, &json) == LLMW_ERR_INVALID);
}

static void test_a_snapshot_shows_what_was_pulled(llmw_reader *reader) {
  llmw_string json;
  feed(reader, TEXT("a") TEXT("b") TEXT("c"));
  CHECK_IS(snapshot(reader, 0), "{\"llmweave\":1,\"partial\":true}");
  pull(reader, LLMW_CHUNK_TEXT);
  pull(reader, LLMW_CHUNK_TEXT);
  CHECK_HAS(snapshot(reader, 1), "\"text\":\"a\"");
  CHECK_HAS(snapshot(reader, 0), "\"text\":\"ab\"");
  CHECK(llmw_reader_snapshot(reader, 3, &json) == LLMW_ERR_INVALID);
}

static void test_a_cut_body_is_truncated(llmw_reader *reader) {
  feed(reader, TEXT("a"));
  llmw_reader_end(reader);
  CHECK(llmw_reader_feed(reader, "x", 1) == LLMW_ERR_INVALID);
  CHECK(drain(reader) == LLMW_DONE);
  llmw_outcome outcome = llmw_reader_outcome(reader);
  CHECK(outcome.error == LLMW_ERROR_TRUNCATED && outcome.retryable && !outcome.finish);
}

static void test_the_first_ending_counts(llmw_reader *reader) {
  feed(reader, TEXT("a"));
  llmw_reader_cancel(reader);
  llmw_reader_fail(reader, LLMW_ERROR_NETWORK, LLMW_LITERAL("Reset."));
  llmw_reader_end(reader);
  pull(reader, LLMW_CHUNK_TEXT);
  pull(reader, LLMW_CHUNK_LAST);
  CHECK(llmw_reader_outcome(reader).interrupted && !llmw_reader_outcome(reader).error);
}

static void test_a_failure_keeps_what_came(llmw_reader *reader) {
  feed(reader, TEXT("a"));
  llmw_reader_fail(reader, LLMW_ERROR_NETWORK, LLMW_LITERAL("Reset."));
  CHECK(drain(reader) == LLMW_DONE);
  CHECK(llmw_reader_outcome(reader).error == LLMW_ERROR_NETWORK);
  CHECK_IS(llmw_reader_outcome(reader).error_message, "Reset.");
  CHECK_HAS(snapshot(reader, 0), "\"text\":\"a\"");
}

static void test_a_failure_of_no_kind_is_unknown(llmw_reader *reader) {
  llmw_reader_fail(reader, LLMW_ERROR_NONE, (llmw_string){NULL, 0});
  pull(reader, LLMW_CHUNK_LAST);
  CHECK(llmw_reader_outcome(reader).error == LLMW_ERROR_UNKNOWN);
}

static void test_a_socket_has_turns(llmw_reader *reader) {
  feed(reader, LIVE_TURN("one") LIVE_TURN("two"));
  pull(reader, LLMW_CHUNK_TEXT);
  pull(reader, LLMW_CHUNK_LAST);
  CHECK(!llmw_reader_is_over(reader));
  CHECK_HAS(snapshot(reader, 0), "\"text\":\"one\"");
  CHECK(drain(reader) == LLMW_NEED_INPUT);
  llmw_reader_end(reader);
  CHECK(try_pull(reader) == LLMW_DONE && !llmw_reader_outcome(reader).error);
  CHECK_HAS(snapshot(reader, 0), "\"text\":\"two\"");
}

static void test_resuming_loses_and_repeats_nothing(llmw_reader *reader) {
  CHECK_IS(llmw_reader_last_event_id(reader), "");
  feed(reader, RELAYED("1", "a") RELAYED("2", "b") "id: 3\ndata: {\"llmw");
  CHECK(drain(reader) == LLMW_NEED_INPUT);
  CHECK_IS(llmw_reader_last_event_id(reader), "2");
  llmw_reader_resume(reader, 200);
  feed(reader, RELAYED("1", "a") RELAYED("2", "b") RELAYED("3", "c"));
  CHECK(drain(reader) == LLMW_NEED_INPUT);
  CHECK_HAS(snapshot(reader, 0), "\"text\":\"abc\"");

  llmw_reader_resume(reader, 200);
  feed(reader, RELAYED("5", "e"));
  CHECK(drain(reader) == LLMW_DONE);
  CHECK_HAS(llmw_reader_outcome(reader).error_message, "left out frames");
  CHECK_IS(llmw_reader_last_event_id(reader), "");
}

static void test_resuming_refuses_another_answer(llmw_reader *reader) {
  feed(reader, RELAYED("1", "a") RELAYED("2", "b"));
  drain(reader);
  llmw_reader_resume(reader, 200);
  feed(reader, RELAYED("1", "x"));
  CHECK(drain(reader) == LLMW_DONE);
  CHECK_HAS(llmw_reader_outcome(reader).error_message, "another answer");
}

int main(void) {
  static void (*const tests[])(llmw_reader *) = {test_options_are_checked,
                                                 test_an_answer_from_start_to_end,
                                                 test_feeds_are_copied_and_chunks_outlast_them,
                                                 test_a_tool_call,
                                                 test_chunk_json_needs_a_chunk,
                                                 test_a_snapshot_shows_what_was_pulled,
                                                 test_a_cut_body_is_truncated,
                                                 test_the_first_ending_counts,
                                                 test_a_failure_keeps_what_came,
                                                 test_a_failure_of_no_kind_is_unknown,
                                                 test_a_socket_has_turns,
                                                 test_resuming_loses_and_repeats_nothing,
                                                 test_resuming_refuses_another_answer};
  for (size_t i = 0; i < LLMW_COUNT(tests); i++) {
    llmw_reader *reader = new_reader();
    tests[i](reader);
    llmw_reader_free(reader);
  }
  test_names();
  llmw_reader_free(NULL);
  return 0;
}
