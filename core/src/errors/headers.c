/* The response headers that bear on a failure: retry hints, the request id and AWS's error type. */
#include "base/utf8.h"
#include "errors/failure.h"

/* Removes what precedes the first of two separators from `rest`, with it, and returns that. */
static llmw_string take_until(llmw_string *rest, char a, char b) {
  const char *end = rest->data + rest->len;
  const char *separator = llmw_scan_for(rest->data, end, a, b);
  llmw_string taken = llmw_text_between(rest->data, separator);
  *rest = llmw_text_between(separator + (separator < end), end);
  return taken;
}

static int64_t take_number(llmw_string *rest) {
  int64_t number = llmw_text_number(take_until(rest, ' ', ':'), 1);
  return number > 9999 ? -1 : number;
}

/* Unix milliseconds of "Sun, 06 Nov 1994 08:49:37 GMT"; -1 for anything else. */
static int64_t read_date(llmw_string date) {
  take_until(&date, ' ', ' ');
  int64_t day = take_number(&date);
  /* Years start in March here, so that a leap day is the last of its year. */
  llmw_string months = LLMW_LITERAL("MarAprMayJunJulAugSepOctNovDecJanFeb");
  llmw_string name = take_until(&date, ' ', ' ');
  size_t name_at = llmw_text_find(months, name);
  int64_t year = take_number(&date);
  if (day < 1 || name.len != 3 || name_at == LLMW_NOT_FOUND || year < 1970) return -1;
  int64_t month = (int64_t)name_at / 3;
  if (month >= 10) year--;
  const int64_t days_before_1970 = 719469;
  int64_t time = year * 365 + year / 4 - year / 100 + year / 400 + (153 * month + 2) / 5 + day -
                 days_before_1970;
  for (int field = 0; field < 3; field++) {
    int64_t number = take_number(&date);
    if (number < 0) return -1;
    time = time * (field ? 60 : 24) + number;
  }
  return time * 1000;
}

static void set_text(llmw_buffer *buffer, llmw_string value) {
  buffer->len = 0;
  llmw_utf8_add(buffer, value);
}

static void read_header(llmw_failure *failure, llmw_string name, llmw_string value) {
  if (llmw_text_is_like(name, "retry-after-ms|x-amz-retry-after|x-ms-retry-after-ms")) {
    int64_t delay_ms = llmw_text_number(value, 1);
    if (delay_ms < 0) return;
    failure->delay_ms = delay_ms;
    failure->has_exact_delay = true;
  } else if (llmw_text_is_like(name, "retry-after") && !failure->has_exact_delay) {
    failure->delay_ms = llmw_text_number(value, 1000);
    failure->retry_at_ms = read_date(value);
  } else if (llmw_text_is_like(name, "date")) {
    int64_t now_ms = read_date(value);
    if (now_ms >= 0) failure->now_ms = now_ms;
  } else if (llmw_text_is_like(name, "x-should-retry")) {
    if (llmw_text_is_like(value, "true")) failure->advice = LLMW_RETRY_YES;
    if (llmw_text_is_like(value, "false")) failure->advice = LLMW_RETRY_NO;
  } else if (llmw_text_is_like(name, "x-request-id|request-id|x-amzn-requestid")) {
    set_text(&failure->request_id, value);
  } else if (llmw_text_is_like(name, "apim-request-id") && !failure->request_id.len) {
    set_text(&failure->request_id, value);
  } else if (llmw_text_is_like(name, "x-amzn-errortype")) {
    set_text(&failure->provider_code, take_until(&value, ':', ','));
  }
}

void llmw_failure_add_headers(llmw_failure *failure, llmw_string lines) {
  while (lines.len) {
    llmw_string line = take_until(&lines, '\n', '\r');
    llmw_string name = take_until(&line, ':', ':');
    read_header(failure, llmw_text_trim(name), llmw_text_trim(line));
  }
}
