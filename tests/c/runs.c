/* A run, written from several readers and read back. */
#include "base/buffer.h"
#include "llmweave_writer.h"
#include "support/steps.h"

#define DONE "data: [DONE]\n\n"
#define USAGE(input, output)                                                                       \
  EVENT("{\"choices\":[],\"usage\":{\"prompt_tokens\":" input ",\"completion_tokens\":" output "}" \
        "}")
#define CALL                                                                                       \
  DELTA("\"tool_calls\":[{\"id\":\"a\",\"function\":{\"name\":\"f\",\"arguments\":\"{}\"}}]")

#define STATUS "\"event\":\"status\",\"data\":12345678901234567890"
#define RESULT "\"toolResult\":{\"role\":\"tool\",\"id\":\"a\",\"text\":\"Sunny\"}"

static llmw_relay_writer *new_writer(llmw_relay_format format) {
  llmw_relay_writer *writer = llmw_relay_writer_new(format, 1);
  CHECK(writer);
  return writer;
}

static llmw_reader *reader_of(llmw_string body) {
  llmw_reader *reader = new_reader();
  CHECK(llmw_reader_feed(reader, body.data, body.len) == LLMW_OK);
  return reader;
}

static void add_body(llmw_relay_writer *writer, llmw_string body, llmw_buffer *out) {
  llmw_reader *reader = reader_of(body);
  llmw_chunk chunk;
  llmw_string frames;
  while (llmw_reader_next(reader, &chunk) == LLMW_OK) {
    CHECK(llmw_relay_writer_add_from(writer, reader, &chunk, &frames) == LLMW_OK);
    llmw_buffer_add(out, frames);
  }
  llmw_reader_free(reader);
}

static void add_json(llmw_relay_writer *writer, const char *json, llmw_buffer *out) {
  llmw_string frames;
  CHECK(llmw_relay_writer_add(writer, llmw_text_of(json), &frames) == LLMW_OK);
  llmw_buffer_add(out, frames);
}

static void end_and_free(llmw_relay_writer *writer, llmw_buffer *out) {
  llmw_string frames;
  CHECK(llmw_relay_writer_end(writer, &frames) == LLMW_OK);
  llmw_buffer_add(out, frames);
  llmw_relay_writer_free(writer);
}

#define LAST_TURN TEXT("It is ") TEXT("sunny.") FINISH("stop") USAGE("10", "2") DONE

/* A turn with a call, an event, the call's result, and `last_turn`. The caller frees it. */
static llmw_buffer write_run(llmw_relay_format format, const char *last_turn) {
  llmw_buffer out = {0};
  llmw_relay_writer *writer = new_writer(format);
  llmw_relay_writer_begin_run(writer);
  add_body(writer, LLMW_LITERAL(TEXT("Wait.") CALL FINISH("tool_calls") USAGE("3", "4") DONE),
           &out);
  add_json(writer, "{\"llmweave\":1," STATUS "}", &out);
  add_json(writer, "{\"llmweave\":1," RESULT "}", &out);
  add_body(writer, llmw_text_of(last_turn), &out);
  end_and_free(writer, &out);
  return out;
}

static void pull_turn(llmw_reader *reader) {
  llmw_chunk chunk;
  do CHECK(llmw_reader_next(reader, &chunk) == LLMW_OK);
  while (chunk.type != LLMW_CHUNK_LAST);
}

static void test_reading(llmw_string body) {
  llmw_reader *reader = reader_of(body);
  pull_turn(reader);
  CHECK(llmw_reader_outcome(reader).finish == LLMW_FINISH_TOOL_EXECUTION);
  CHECK(!llmw_reader_is_over(reader));
  CHECK_IS(pull(reader, LLMW_CHUNK_EVENT).text, "{" STATUS "}");
  CHECK_IS(pull(reader, LLMW_CHUNK_TOOL_RESULT).text, "{" RESULT "}");
  CHECK_HAS(snapshot(reader, 0), "\"text\":\"Wait.\"");
  CHECK_IS(pull(reader, LLMW_CHUNK_TEXT).text, "It is ");
  CHECK(drain(reader) == LLMW_DONE);
  llmw_outcome outcome = llmw_reader_outcome(reader);
  CHECK(outcome.finish == LLMW_FINISH_STOP && !outcome.error && outcome.input_tokens == 10);
  CHECK_HAS(snapshot(reader, 0), "\"text\":\"It is sunny.\"");
  llmw_reader_free(reader);
}

static void test_a_turn_goes_back_in_a_request(llmw_string body) {
  llmw_reader *reader = reader_of(body);
  llmw_buffer json = {0};
  llmw_request request;
  pull_turn(reader);
  llmw_buffer_add_literal(&json, "{\"modelName\":\"m\",\"messages\":[");
  llmw_buffer_add_literal(&json, "{\"role\":\"user\",\"text\":\"Hi\"},");
  llmw_buffer_add(&json, snapshot(reader, 0));
  llmw_buffer_add_literal(&json, "]}");
  CHECK(llmw_request_encode(&request, llmw_buffer_text(&json), LLMW_DIALECT_OPENAI_CHAT, true) ==
        LLMW_OK);
  CHECK_HAS(llmw_text_of(request.body), "Wait.");
  llmw_request_free(&request);
  llmw_buffer_free(&json);
  llmw_reader_free(reader);
}

/* Until "[DONE]" has come, the run has not ended. */
static void test_every_cut(llmw_string body) {
  for (size_t cut = 0; cut < body.len - 2; cut++) {
    llmw_reader *reader = reader_of((llmw_string){body.data, cut});
    llmw_reader_end(reader);
    CHECK(drain(reader) == LLMW_DONE);
    CHECK(llmw_reader_outcome(reader).error == LLMW_ERROR_TRUNCATED);
    llmw_reader_free(reader);
  }
}

static void test_every_resume(llmw_string body) {
  for (size_t cut = llmw_text_find(body, LLMW_LITERAL("id: 2")); cut < body.len - 2; cut++) {
    llmw_reader *reader = reader_of((llmw_string){body.data, cut});
    CHECK(drain(reader) == LLMW_NEED_INPUT && llmw_reader_last_event_id(reader).len);
    llmw_reader_resume(reader, 200);
    CHECK(llmw_reader_feed(reader, body.data, body.len) == LLMW_OK);
    CHECK(drain(reader) == LLMW_DONE && !llmw_reader_outcome(reader).error);
    CHECK_HAS(snapshot(reader, 0), "\"text\":\"It is sunny.\"");
    llmw_reader_free(reader);
  }
}

static void test_a_relayed_run_needs_no_begin(llmw_string body) {
  llmw_buffer again = {0};
  llmw_relay_writer *writer = new_writer(LLMW_RELAY_LLMWEAVE);
  add_body(writer, body, &again);
  end_and_free(writer, &again);
  test_reading(llmw_buffer_text(&again));
  llmw_buffer_free(&again);
}

static void test_a_failed_last_turn(const char *last_turn, llmw_error_kind expected) {
  llmw_buffer body = write_run(LLMW_RELAY_LLMWEAVE, last_turn);
  llmw_reader *reader = reader_of(llmw_buffer_text(&body));
  pull_turn(reader);
  pull_turn(reader);
  CHECK(llmw_reader_is_over(reader) && llmw_reader_outcome(reader).error == expected);
  llmw_reader_free(reader);
  llmw_buffer_free(&body);
}

static void test_other_formats(void) {
  llmw_buffer ui = write_run(LLMW_RELAY_AI_SDK_UI, LAST_TURN);
  CHECK_HAS(llmw_buffer_text(&ui),
            EVENT("{\"type\":\"data-status\",\"data\":12345678901234567890}") EVENT(
                "{\"type\":\"tool-output-available\",\"toolCallId\":\"a\",\"output\":\"Sunny\"}")
                EVENT("{\"type\":\"start-step\"}"));
  llmw_buffer_free(&ui);

  llmw_buffer completion = write_run(LLMW_RELAY_OPENAI_CHAT, LAST_TURN);
  llmw_reader *reader = reader_of(llmw_buffer_text(&completion));
  CHECK(drain(reader) == LLMW_DONE);
  llmw_outcome outcome = llmw_reader_outcome(reader);
  CHECK(outcome.finish == LLMW_FINISH_STOP && outcome.input_tokens == 13 &&
        outcome.output_tokens == 6);
  CHECK_HAS(snapshot(reader, 0), "\"text\":\"Wait.\\n\\nIt is sunny.\"");
  llmw_reader_free(reader);
  llmw_buffer_free(&completion);
}

int main(void) {
  llmw_buffer run = write_run(LLMW_RELAY_LLMWEAVE, LAST_TURN);
  llmw_string body = check_subject = llmw_buffer_text(&run);
  CHECK(llmw_text_is(body, "id: 1\ndata: {\"llmweave\":2,\"run\":true,*"));
  test_reading(body);
  test_a_turn_goes_back_in_a_request(body);
  test_every_cut(body);
  test_every_resume(body);
  test_a_relayed_run_needs_no_begin(body);
  test_a_failed_last_turn(TEXT("It is "), LLMW_ERROR_TRUNCATED);
  test_a_failed_last_turn(EVENT("{\"error\":{\"type\":\"overloaded_error\"}}"),
                          LLMW_ERROR_OVERLOADED);
  test_other_formats();
  llmw_buffer_free(&run);
  return 0;
}
