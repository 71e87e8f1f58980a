/* HTTP errors as a C caller meets them: a status, header lines and perhaps a body. */
#include "support/steps.h"

#define LEAP_DAY "Date: Thu, 29 Feb 2024 23:59:50 GMT\r\n"
#define NEXT_DAY "Retry-After: Fri, 01 Mar 2024 00:00:00 GMT\r\n"

static const int64_t next_day_ms = INT64_C(1709251200000);

static llmw_reader *read_error(int status, const char *headers, const char *body) {
  llmw_reader *reader = new_reader();
  CHECK(llmw_reader_set(reader, LLMW_OPTION_HTTP_STATUS, status) == LLMW_OK);
  CHECK(llmw_reader_set(reader, LLMW_OPTION_NOW_MS, next_day_ms - 1234) == LLMW_OK);
  CHECK(llmw_reader_add_headers(reader, headers, llmw_text_of(headers).len) == LLMW_OK);
  feed(reader, body);
  llmw_reader_end(reader);
  CHECK(drain(reader) == LLMW_DONE);
  return reader;
}

static void test_statuses(void) {
  static const struct {
    int status;
    llmw_error_kind kind;
  } rows[] = {{302, LLMW_ERROR_UNKNOWN},        {400, LLMW_ERROR_INVALID_REQUEST},
              {401, LLMW_ERROR_AUTHENTICATION}, {402, LLMW_ERROR_QUOTA},
              {403, LLMW_ERROR_PERMISSION},     {404, LLMW_ERROR_NOT_FOUND},
              {408, LLMW_ERROR_TIMEOUT},        {409, LLMW_ERROR_SERVER},
              {429, LLMW_ERROR_RATE_LIMIT},     {500, LLMW_ERROR_SERVER},
              {529, LLMW_ERROR_OVERLOADED}};
  for (size_t i = 0; i < LLMW_COUNT(rows); i++) {
    llmw_reader *reader = read_error(rows[i].status, "", "");
    CHECK(llmw_reader_outcome(reader).error == rows[i].kind);
    llmw_reader_free(reader);
  }
}

static void test_retry_hints(void) {
  static const struct {
    const char *headers;
    int64_t after_ms;
    bool is_retryable;
  } rows[] = {{"HTTP/1.1 429 Too Many Requests\r\n\r\n", -1, true},
              {"retry-after: 1.5\n", 1500, true},
              {"Retry-After-Ms: 20\r\nRetry-After: 1\r\n", 20, true},
              {LEAP_DAY NEXT_DAY, 10000, true},
              {NEXT_DAY, 1234, true},
              {"Retry-After: Thu, 01 Jan 1970 00:00:00 GMT", 0, true},
              {"Retry-After: Fri, 01 Mar 2024", -1, true},
              {"Retry-After: soon", -1, true},
              {"x-should-retry: false", -1, false}};
  for (size_t i = 0; i < LLMW_COUNT(rows); i++) {
    check_subject = llmw_text_of(rows[i].headers);
    llmw_reader *reader = read_error(429, rows[i].headers, "");
    CHECK(llmw_reader_outcome(reader).retry_after_ms == rows[i].after_ms);
    CHECK(llmw_reader_outcome(reader).retryable == rows[i].is_retryable);
    llmw_reader_free(reader);
  }
}

static void test_a_foreign_body_is_described(void) {
  static const char *const rows[][2] = {{"\x1F\x8B\x08", "gzip data"},
                                        {"\xFF\xFE{", "UTF-16 text"},
                                        {"<html><title>Log in</title>", "titled \"Log in\""},
                                        {"{\"ok\":true}", "other JSON"}};
  for (size_t i = 0; i < LLMW_COUNT(rows); i++) {
    llmw_reader *reader = read_error(200, "", rows[i][0]);
    CHECK(llmw_reader_outcome(reader).error == LLMW_ERROR_MALFORMED);
    CHECK_HAS(llmw_reader_outcome(reader).error_message, rows[i][1]);
    llmw_reader_free(reader);
  }
}

int main(void) {
  test_statuses();
  test_a_foreign_body_is_described();
  test_retry_hints();
  return 0;
}
