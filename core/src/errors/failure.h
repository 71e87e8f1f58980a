/* Why a response failed, and what its headers say. */
#ifndef LLMW_ERRORS_FAILURE_H
#define LLMW_ERRORS_FAILURE_H

#include "base/dialect_list.h"
#include "json/document.h"

enum {
  LLMW_SOCKET_STATUS = 101,
  LLMW_FIRST_ERROR_STATUS = 300
};

typedef enum llmw_retry_advice {
  LLMW_RETRY_BY_KIND,
  LLMW_RETRY_YES,
  LLMW_RETRY_NO
} llmw_retry_advice;

/* Start from LLMW_NO_FAILURE. Numbers are -1 until known. */
typedef struct llmw_failure {
  llmw_error_kind kind;
  llmw_buffer message;
  bool is_raw; /* The message quotes the body or the transport, so a relay withholds it. */
  llmw_buffer provider_code;
  llmw_buffer request_id;
  llmw_buffer rate_limits;
  llmw_buffer issues; /* A JSON array from a schema's validation, which only a relay brings. */
  int64_t status;
  llmw_retry_advice advice;
  int64_t delay_ms;     /* The most exact delay that the server gave. */
  int64_t retry_at_ms;  /* Retry-After as a date. */
  int64_t now_ms;       /* The server's Date, else the caller's clock. */
  bool has_exact_delay; /* A header in milliseconds, which beats Retry-After. */
} llmw_failure;

#define LLMW_NO_FAILURE                                                                            \
  ((llmw_failure){.status = -1, .delay_ms = -1, .retry_at_ms = -1, .now_ms = -1})

/* The first failure stands. Returns whether this one is it, so that its message may be added to. */
bool llmw_failure_set(llmw_failure *failure, llmw_error_kind kind, const char *message);

/* Fails with kind `limit`: "<subject> exceeds the limit of <limit> <unit>." */
void llmw_failure_exceed(llmw_failure *failure, const char *subject, size_t limit,
                         const char *unit);

/* Fails with kind `limit` if that is what `result` says. */
void llmw_failure_exceed_json(llmw_failure *failure, llmw_json_result result, size_t max_depth);

/* Classifies a provider's error by its status, its `body` (an event, an error object or a string;
 * NULL for none) and the `name` that its framing gave it. In classify.c. */
void llmw_failure_read(llmw_failure *failure, llmw_json *body, llmw_string name);

/* Takes the `error` of a stored chunk as it is. */
void llmw_failure_restore(llmw_failure *failure, llmw_json *chunk);

/* In headers.c. */
void llmw_failure_add_headers(llmw_failure *failure, llmw_string lines);
void llmw_failure_add_header(llmw_failure *failure, llmw_string name, llmw_string value);

/* In rate_limits.c. */
void llmw_add_rate_limit(llmw_failure *failure, llmw_string name, llmw_string value);
int64_t llmw_empty_bucket_delay_ms(const llmw_failure *failure);
void llmw_write_rate_limits(llmw_buffer *out, const llmw_failure *failure);

/* -1 if either that time or the present one is not known. */
int64_t llmw_ms_until(const llmw_failure *failure, int64_t unix_ms);

bool llmw_failure_is_retryable(const llmw_failure *failure);
int64_t llmw_failure_retry_after_ms(const llmw_failure *failure);
bool llmw_failure_lacked_memory(const llmw_failure *failure);
void llmw_failure_free(llmw_failure *failure);

#endif
