/* The one classifier, for HTTP errors and errors inside a stream: a specific code decides first,
 * then the status. Prose only refines a 400, a 500 or an error with no status, because messages
 * mislead: a rate limit may speak of "too many tokens" or of a "quota". A few narrow phrases also
 * tell an allowance that is used up from a 403 or a 429 that passes. */
#include "errors/classify.h"

#include "base/utf8.h"

enum {
  LONGEST_PROSE = 2048,
  LAST_STATUS = 599,
  DEEPEST_WRAPPING = 3
};

static llmw_error_kind kind_of_status(int64_t status) {
  switch (status) {
  case 401:
  case 407:
  case 498: return LLMW_ERROR_AUTHENTICATION;
  case 402: return LLMW_ERROR_QUOTA;
  case 403: return LLMW_ERROR_PERMISSION;
  case 404:
  case 410: return LLMW_ERROR_NOT_FOUND;
  case 408:
  case 504:
  case 524: return LLMW_ERROR_TIMEOUT;
  case 429: return LLMW_ERROR_RATE_LIMIT;
  case 503:
  case 529: return LLMW_ERROR_OVERLOADED;
  case 409: /* A lock timeout, which the official SDKs retry. */
  case 424:
  case 499: return LLMW_ERROR_SERVER;
  default: break;
  }
  if (status < 0 || status >= 500) return LLMW_ERROR_SERVER;
  return status >= 400 ? LLMW_ERROR_INVALID_REQUEST : LLMW_ERROR_UNKNOWN;
}

void llmw_add_code(llmw_error_codes *found, llmw_string code) {
  int64_t number = llmw_text_number(code, 1);
  if (code.len == 3 && number >= 400 && number <= LAST_STATUS) {
    if (found->status < 0) found->status = number;
    return;
  }
  if (!code.len || found->kind || llmw_text_is(code, "error")) return;
  if (llmw_weigh_code(found, code) || !found->code.len) found->code = code;
}

void llmw_add_code_at(llmw_error_codes *found, llmw_json *object, const char *path) {
  llmw_json *code = llmw_json_get(object, path);
  llmw_add_code(found, llmw_json_is(code, LLMW_JSON_NUMBER) ? llmw_json_source(code)
                                                            : llmw_json_text(code));
}

static void add_codes(llmw_error_codes *found, llmw_json *error) {
  llmw_add_error_details(found, error);
  static const char *const paths[] = {
      "details.error_code",    "code|errorCode", "error_type|metadata.error_type",
      "type|__type",           "status",         "status_code|statusCode",
      "innererror.code|reason"};
  for (size_t i = 0; i < LLMW_COUNT(paths); i++) llmw_add_code_at(found, error, paths[i]);
}

static llmw_json *message_of(llmw_json *body, llmw_json *error) {
  llmw_json *message = llmw_json_get(error, "metadata.raw|message|Message|detail|msg|status_msg|"
                                            "error_description|originalMessage|errorMessage");
  if (!message) message = llmw_json_get(body, "message|detail");
  return message ? message : error;
}

static llmw_error_kind decide(const llmw_error_codes *found, llmw_string prose) {
  if (found->kind) return found->kind;
  int64_t status = found->status < 0 && found->is_bad_request ? 400 : found->status;
  llmw_error_kind by_prose = llmw_kind_of_prose(prose);
  /* Some servers use 413 and 422 where others use 400. */
  bool is_overflow = by_prose == LLMW_ERROR_CONTEXT_LENGTH && (status == 413 || status == 422);
  bool is_vague = status < 0 || status == 400 || status == 500;
  /* A limit, a route or an account has policies too. */
  if (found->is_policy && (is_vague || status == 403)) return LLMW_ERROR_CONTENT_FILTER;
  return by_prose && (is_vague || is_overflow) ? by_prose : kind_of_status(status);
}

static void conclude(llmw_failure *failure, const llmw_error_codes *found) {
  if (!failure->message.len)
    llmw_buffer_add_literal(&failure->message, "The provider reported an error without a message.");
  llmw_string prose = llmw_buffer_text(&failure->message);
  if (prose.len > LONGEST_PROSE) prose.len = LONGEST_PROSE;
  failure->kind = decide(found, prose);
  llmw_refine_limit(failure, found, prose);
  if (failure->status < 0) failure->status = found->status;
  if (!failure->provider_code.len) llmw_utf8_add(&failure->provider_code, found->code);
}

static void read_error(llmw_failure *failure, llmw_error_codes found, llmw_json *body, int depth) {
  llmw_json *error = llmw_json_get(body, "error.error|error");
  if (!error) error = llmw_json_first(llmw_json_get(body, "errors"), LLMW_JSON_ARRAY);
  if (!error) error = llmw_json_get(body, "detail.message") ? llmw_json_get(body, "detail") : body;
  /* An inner error's own codes outweigh its wrapper's. */
  llmw_error_codes outer = found;
  if (depth) found = (llmw_error_codes){.status = -1, .delay_ms = found.delay_ms};
  add_codes(&found, llmw_json_is(error, LLMW_JSON_OBJECT) ? error : body);
  /* A gateway answers 5xx whatever the provider has said. */
  if (found.status < 0 && !(found.is_bad_request && outer.status >= 500))
    found.status = outer.status;
  found.is_bad_request |= outer.is_bad_request;
  if (found.status < 0 && llmw_json_count(body, "status|status_code") > 0)
    llmw_add_code_at(&found, body, "status|status_code");
  if (!found.kind && outer.kind) found = outer;
  if (!failure->request_id.len) {
    llmw_buffer_add(&failure->request_id,
                    llmw_json_text_at(body, "request_id|requestId|error.request_id"));
  }

  llmw_json *message = message_of(body, error);
  llmw_document document = {0};
  llmw_json *inner = depth < DEEPEST_WRAPPING && message != body
                         ? llmw_wrapped_error(failure, &document, message)
                         : NULL;
  if (inner) {
    if (failure->status < 0) failure->status = found.status;
    read_error(failure, found, inner, depth + 1);
  } else {
    bool is_text = llmw_json_is(message, LLMW_JSON_STRING);
    failure->is_raw = message && (message == body || !is_text || llmw_json_is_word(message, "<*"));
    llmw_utf8_add(&failure->message, is_text ? llmw_json_text(message) : llmw_json_source(message));
    conclude(failure, &found);
  }
  llmw_document_free(&document);
}

void llmw_failure_read(llmw_failure *failure, llmw_json *body, llmw_string name) {
  if (failure->kind) return;
  /* On a socket they travel with the error. */
  LLMW_EACH_MEMBER (header, llmw_json_get(body, "headers|error.headers")) {
    bool is_number = header->type == LLMW_JSON_NUMBER;
    llmw_failure_add_header(failure, llmw_json_text(llmw_json_key(header)),
                            is_number ? llmw_json_source(header) : llmw_json_text(header));
  }
  llmw_error_codes found = {.status = failure->status, .delay_ms = -1};
  llmw_add_code(&found, llmw_buffer_text(&failure->provider_code));
  llmw_add_code(&found, name);
  read_error(failure, found, body, 0);
}
