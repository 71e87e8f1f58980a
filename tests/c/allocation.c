/* Fails each allocation in turn. The linker sends the library's allocations here, and the
 * sanitizers look for the crashes and leaks. */
#include <string.h>

#include "support/decoding.h"
#include "support/encoding.h"
#include "support/relaying.h"

static size_t allocations_left; /* The one that brings this to 0 fails. */
static bool keeps_failing;
static bool has_failed;

static bool should_fail(void) {
  bool is_next = allocations_left && --allocations_left == 0;
  has_failed |= is_next;
  return is_next || (has_failed && keeps_failing);
}

/* NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl*): the linker chooses these names. */
void *__real_malloc(size_t size);
void *__real_calloc(size_t count, size_t size);
void *__real_realloc(void *memory, size_t size);

void *__wrap_malloc(size_t size) { return should_fail() ? NULL : __real_malloc(size); }

void *__wrap_calloc(size_t count, size_t size) {
  return should_fail() ? NULL : __real_calloc(count, size);
}

void *__wrap_realloc(void *memory, size_t size) {
  return should_fail() ? NULL : __real_realloc(memory, size);
}
/* NOLINTEND(bugprone-reserved-identifier,cert-dcl*) */

static void fail_allocation(size_t nth) {
  allocations_left = nth;
  has_failed = false;
}

/* Returns whether an allocation was failed. */
static bool stop_failing(void) {
  bool result = has_failed;
  fail_allocation(0);
  return result;
}

/* Either the failure is reported, and all that came before it is right, or it changes nothing. */
static void check_reading(const reading *how) {
  llmw_string expected = transcribe(how, NULL);
  size_t nth = 0;
  for (bool was_failed = true; was_failed;) {
    bool lacked_memory;
    fail_allocation(++nth);
    llmw_string actual = transcribe(how, &lacked_memory);
    was_failed = stop_failing();
    CHECK(was_failed || !lacked_memory);
    llmw_string due = expected;
    if (lacked_memory && actual.len < due.len) due.len = actual.len;
    CHECK_SAME(due, actual);
    free_text(actual);
  }
  CHECK(nth > 1);
  free_text(expected);
}

static void check_aftermath(llmw_reader *reader) {
  llmw_chunk chunk;
  llmw_string json;
  CHECK(llmw_reader_feed(reader, "\n", 1) == LLMW_ERR_NOMEM);
  CHECK(llmw_reader_next(reader, &chunk) == LLMW_ERR_NOMEM);
  CHECK(llmw_reader_snapshot(reader, 0, &json) == LLMW_OK);
  CHECK_JSON(json);
}

/* The error sticks, and what had arrived can still be had. */
static void check_failed_readers(const reading *how) {
  bool was_failed = true;
  for (size_t nth = 1; was_failed; nth++) {
    llmw_reader *reader = open_reader(how);
    fail_allocation(nth);
    llmw_status status = read_all(reader, how, NULL, NULL);
    was_failed = stop_failing();
    if (status == LLMW_ERR_NOMEM) check_aftermath(reader);
    llmw_reader_free(reader);
  }
}

static void check_failed_answers(const reading *how) {
  llmw_reader *reader = open_reader(how);
  CHECK(read_all(reader, how, NULL, NULL) == LLMW_DONE);
  bool was_failed = true;
  for (size_t nth = 1; was_failed; nth++) {
    fail_allocation(nth);
    const llmw_answer *answer = llmw_reader_answer(reader);
    was_failed = stop_failing();
    CHECK(was_failed == !answer);
    llmw_answer_free(answer);
  }
  llmw_reader_free(reader);
}

static void check_request_encoding(llmw_string json, llmw_dialect dialect) {
  llmw_request expected;
  llmw_status due = llmw_request_encode(&expected, json, dialect, true);
  bool was_failed = true;
  for (size_t nth = 1; was_failed; nth++) {
    llmw_request actual;
    fail_allocation(nth);
    llmw_status status = llmw_request_encode(&actual, json, dialect, true);
    was_failed = stop_failing();
    bool lacked_memory = was_failed && status == LLMW_ERR_NOMEM;
    CHECK(lacked_memory || status == due);
    CHECK_IS(llmw_text_of(actual.body), lacked_memory ? "" : expected.body);
    CHECK_IS(llmw_text_of(actual.path), lacked_memory ? "" : expected.path);
    CHECK_IS(llmw_text_of(actual.headers), lacked_memory ? "" : expected.headers);
    CHECK_IS(llmw_text_of(actual.warnings), lacked_memory ? "" : expected.warnings);
    llmw_request_free(&actual);
  }
  llmw_request_free(&expected);
}

static uint64_t digest_of(uint64_t digest, const char *text) {
  return llmw_text_hash(digest, llmw_text_of(text));
}

typedef struct job {
  llmw_string input;
  relaying how;
  llmw_dialect dialect;
} job;

/* Returns a digest of all that it makes, or 0 if memory ran out. */
typedef uint64_t job_runner(const job *given);

static void check_job(job_runner *run, job given) {
  uint64_t expected = run(&given);
  bool was_failed = true;
  for (size_t nth = 1; was_failed; nth++) {
    fail_allocation(nth);
    uint64_t actual = run(&given);
    was_failed = stop_failing();
    CHECK(actual ? actual == expected : was_failed);
  }
}

static uint64_t write_relay(const job *given) {
  llmw_relay_writer *writer = open_writer(given->how);
  if (!writer) return 0;
  uint64_t digest = 1;
  llmw_status status = LLMW_OK;
  llmw_string chunks = given->input;
  for (bool has_ended = false; !has_ended;) {
    llmw_string frames;
    llmw_status before = status;
    has_ended = !chunks.len;
    status = has_ended ? llmw_relay_writer_end(writer, &frames)
                       : llmw_relay_writer_add(writer, take_line(&chunks), &frames);
    CHECK(status == LLMW_OK ? before == LLMW_OK : status == LLMW_ERR_NOMEM && !frames.len);
    digest = llmw_text_hash(digest, frames);
  }
  digest = llmw_text_hash(digest, llmw_relay_writer_headers(writer));
  llmw_relay_writer_free(writer);
  return status == LLMW_OK ? digest : 0;
}

/* With no dialect it gives the stored form. */
static uint64_t translate(const job *given) {
  const llmw_decoded_request *decoded =
      llmw_request_decode(given->input, given->how.format, GEMINI_PATH);
  if (!decoded) return 0;
  uint64_t digest =
      digest_of(digest_of(digest_of(1, decoded->error), decoded->warnings), decoded->context);
  llmw_status status;
  if (given->dialect) {
    llmw_request request;
    status = llmw_request_translate(&request, decoded,
                                    LLMW_LITERAL("{\"modelName\":\"m\",\"passThrough\":true}"),
                                    given->dialect, true);
    digest = digest_of(digest_of(digest, request.body), request.warnings);
    digest = llmw_text_hash(digest, llmw_request_tools(&request));
    digest = digest_of(digest, request.error);
    llmw_request_free(&request);
  } else {
    llmw_string json;
    status = llmw_decoded_request_json(decoded, &json);
    digest = llmw_text_hash(digest, json);
  }
  llmw_decoded_request_free(decoded);
  return status == LLMW_ERR_NOMEM ? 0 : digest;
}

/* A client's request, whole and cut short. */
static void check_decoders(llmw_string input, llmw_relay_format format) {
  llmw_buffer body = sealed(input);
  job given = {llmw_buffer_text(&body), {format}};
  for (; given.dialect <= LLMW_DIALECT_GEMINI_INTERACTIONS; given.dialect++)
    check_job(translate, given);
  check_job(translate, (job){{body.data, body.len / 2}, {format}});
  llmw_buffer_free(&body);
}

/* To save time, a body's bytes choose one mode for each format. */
static void check_writers(llmw_string input) {
  llmw_buffer chunks = chunks_of(input);
  for (size_t format = 0; format < RELAY_FORMATS; format++) {
    relaying how = {(llmw_relay_format)format,
                    (llmw_relay_mode)((input.len + format) % RELAY_MODES),
                    .context = "{\"model\":\"m\",\"audio\":true}"};
    check_job(write_relay, (job){llmw_buffer_text(&chunks), how});
  }
  llmw_buffer_free(&chunks);
}

/* To save time a body's answer goes to one dialect, which its bytes choose. */
static void check_encoders(llmw_string input) {
  static const llmw_dialect dialects[] = {
      LLMW_DIALECT_OPENAI_CHAT, LLMW_DIALECT_OPENAI_RESPONSES,
      LLMW_DIALECT_ANTHROPIC,   LLMW_DIALECT_GEMINI,
      LLMW_DIALECT_BEDROCK,     LLMW_DIALECT_OLLAMA,
      LLMW_DIALECT_COHERE,      LLMW_DIALECT_GEMINI_INTERACTIONS};
  llmw_buffer request = request_for(input);
  bool is_request = llmw_text_equal(input, llmw_buffer_text(&request));
  for (size_t i = 0; i < LLMW_COUNT(dialects); i++) {
    if (!is_request && i != input.len % LLMW_COUNT(dialects)) continue;
    check_request_encoding(llmw_buffer_text(&request), dialects[i]);
  }
  llmw_buffer_free(&request);
}

static void test_only_that_reader_fails(void) {
  reading start = {.body = LLMW_LITERAL("data: {\"choices\":[{\"delta\":{\"content\":\"Hi")};
  reading rest = {.body = LLMW_LITERAL("\"},\"finish_reason\":\"stop\"}]}\n\n")};
  llmw_reader *bystander = llmw_reader_new();
  llmw_reader *victim = llmw_reader_new();
  CHECK(llmw_reader_feed(bystander, start.body.data, start.body.len) == LLMW_OK);
  fail_allocation(1);
  CHECK(read_all(victim, &start, NULL, NULL) == LLMW_ERR_NOMEM);
  stop_failing();
  CHECK(read_all(bystander, &rest, NULL, NULL) == LLMW_DONE);
  CHECK(llmw_reader_outcome(bystander).finish == LLMW_FINISH_STOP);
  llmw_reader_free(victim);
  llmw_reader_free(bystander);
}

int main(int argc, char **argv) {
  CHECK(argc > 1);
  test_only_that_reader_fails();
  for (int i = 1; i < argc; i++) {
    check_subject = load_file(argv[i]);
    reading how = reading_of(check_subject);
    how.feed_bytes = 200;
    keeps_failing = false;
    check_reading(&how);
    check_encoders(check_subject);
    check_writers(check_subject);
    bool is_request = strstr(argv[i], "/requests/");
    if (is_request) check_decoders(check_subject, format_of_file(argv[i]));
    keeps_failing = true;
    if (is_request) check_decoders(check_subject, format_of_file(argv[i]));
    check_failed_readers(&how);
    check_failed_answers(&how);
    free_text(check_subject);
  }
  return 0;
}
