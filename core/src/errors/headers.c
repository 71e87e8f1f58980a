/* The response headers that are read: retry hints, rate limits, the request id, AWS's error type.
 */
#include "base/utf8.h"
#include "errors/failure.h"
#include "errors/times.h"

/* Removes what precedes the first of two separators from `rest`, with it, and returns that. */
static llmw_string take_until(llmw_string *rest, char a, char b) {
  const char *end = rest->data + rest->len;
  const char *separator = llmw_scan_for(rest->data, end, a, b);
  llmw_string taken = llmw_text_between(rest->data, separator);
  *rest = llmw_text_between(separator + (separator < end), end);
  return taken;
}

static void set_text(llmw_buffer *buffer, llmw_string value) {
  buffer->len = 0;
  llmw_utf8_add(buffer, value);
}

void llmw_failure_add_header(llmw_failure *failure, llmw_string name, llmw_string value) {
  if (llmw_text_is_like(name, "retry-after-ms|x-amz-retry-after|x-ms-retry-after-ms")) {
    int64_t delay_ms = llmw_text_number(value, 1);
    if (delay_ms < 0) return;
    failure->delay_ms = delay_ms;
    failure->has_exact_delay = true;
  } else if (llmw_text_is_like(name, "retry-after") && !failure->has_exact_delay) {
    failure->delay_ms = llmw_text_number(value, 1000);
    failure->retry_at_ms = llmw_read_date(value);
  } else if (llmw_text_is_like(name, "date")) {
    int64_t now_ms = llmw_read_date(value);
    if (now_ms >= 0) failure->now_ms = now_ms;
  } else if (llmw_text_is_like(name, "x-should-retry")) {
    if (llmw_text_is_like(value, "true")) failure->advice = LLMW_RETRY_YES;
    if (llmw_text_is_like(value, "false")) failure->advice = LLMW_RETRY_NO;
  } else if (llmw_text_is_like(name, "x-request-id|request-id|x-amzn-requestid") ||
             (llmw_text_is_like(name, "apim-request-id") && !failure->request_id.len)) {
    set_text(&failure->request_id, value);
  } else if (llmw_text_is_like(name, "x-ratelimit-*|anthropic-ratelimit-*")) {
    llmw_add_rate_limit(failure, name, value);
  } else if (llmw_text_is_like(name, "x-amzn-errortype")) {
    set_text(&failure->provider_code, take_until(&value, ':', ','));
  }
}

void llmw_failure_add_headers(llmw_failure *failure, llmw_string lines) {
  while (lines.len) {
    llmw_string line = take_until(&lines, '\n', '\r');
    llmw_string name = take_until(&line, ':', ':');
    llmw_failure_add_header(failure, llmw_text_trim(name), llmw_text_trim(line));
  }
}
