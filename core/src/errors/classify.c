/* The one classifier, for HTTP errors and errors inside a stream: a specific code decides first,
 * then the status. Prose only refines a 400, a 500 or an error with no status, because messages
 * mislead: a rate limit may speak of "too many tokens" or of a "quota". */
#include "base/utf8.h"
#include "errors/failure.h"

enum {
  LONGEST_PROSE = 2048,
  LAST_STATUS = 599
};

typedef struct rule {
  llmw_error_kind kind;
  const char *words;
} rule;

static const rule specific_codes[] = {
    {LLMW_ERROR_AUTHENTICATION,
     "authentication*|invalid_api_key|wrong_api_key|invalid_key|api_key_invalid|api_key_expired|"
     "unauthenticated|unrecognizedclient*|expiredtoken*|invalidsignature*|incompletesignature*"},
    {LLMW_ERROR_PERMISSION, "permission*|accessdenied*"},
    {LLMW_ERROR_NOT_FOUND, "not_found*|model_not_found|invalid_model|model_not_available|"
                           "deploymentnotfound|resourcenotfound*"},
    {LLMW_ERROR_CONTEXT_LENGTH, "context_length*|context_window*|model_context_window*|"
                                "too_many_prompt_tokens|too_many_tokens|exceed_context_size*"},
    {LLMW_ERROR_CONTENT_FILTER, "content_filter*|content_policy*|responsibleaipolicy*|"
                                "moderation_blocked|data_inspection_failed|image_content_policy*"},
    {LLMW_ERROR_QUOTA, "insufficient_quota|insufficient_balance|insufficient_credit*|billing_*|"
                       "credit_balance*|exceeded_current_quota*|usage_limit_reached|arrearage|"
                       "servicequotaexceeded*|payment_required|insufficient_user_quota|1113|"
                       "not_enough_balance"},
    {LLMW_ERROR_RATE_LIMIT,
     "rate_limit*|ratelimit*|resource_exhausted|throttl*|too_many_requests*"},
    {LLMW_ERROR_OVERLOADED, "overloaded*|engine_overloaded*|server_is_overloaded|unavailable|"
                            "service_unavailable*|serviceunavailable*|modelnotready*"},
    {LLMW_ERROR_TIMEOUT, "timeout*|request_timeout|deadline_exceeded|modeltimeout*"},
    {LLMW_ERROR_SERVER, "modelerror*|modelstreamerror*"},
};

/* Inside a stream these stand in for a status of 400. */
static const char bad_request_codes[] =
    "invalid*|validation*|badrequest*|bad_request*|failed_precondition|request_too_large";

/* The first that is mentioned counts. */
static const rule phrases[] = {
    {LLMW_ERROR_RATE_LIMIT, "rate limit|per minute|too many requests|resource_exhausted"},
    {LLMW_ERROR_CONTEXT_LENGTH,
     "context length|context window|context size|context limit|context_length|prompt is too long|"
     "prompt too long|input is too long|input too long|too many input tokens|too many tokens|"
     "maximum prompt length|input token count|input tokens exceed|reduce the length of the "
     "messages|range of input "
     "length|maximum allowed input length|maximum model length|exceeded model token limit|prompt "
     "token count|`inputs` tokens + `max_new_tokens`|exceeds max length|too large for model|"
     "must have less than|contextwindowexceeded|exceed max message tokens|maximum allowed length"},
    {LLMW_ERROR_AUTHENTICATION,
     "incorrect api key|invalid api key|api key not valid|api key expired"},
    {LLMW_ERROR_QUOTA, "credit balance|insufficient balance|insufficient credits|usage limits|"
                       "exceeded your current quota"},
    {LLMW_ERROR_CONTENT_FILTER, "content management policy|content filtering policy|"
                                "violating our usage policy|content exists risk"},
    {LLMW_ERROR_OVERLOADED, "overloaded"},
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

static llmw_error_kind kind_of_prose(llmw_string prose) {
  if (prose.len > LONGEST_PROSE) prose.len = LONGEST_PROSE;
  for (size_t i = 0; i < LLMW_COUNT(phrases); i++) {
    if (llmw_text_contains(prose, phrases[i].words)) return phrases[i].kind;
  }
  return LLMW_ERROR_NONE;
}

/* What the codes of one error add up to. */
typedef struct error_codes {
  llmw_error_kind kind;
  llmw_string code; /* The one that gave `kind`, else the first. */
  int64_t status;
  bool is_bad_request;
} error_codes;

static void add_code(error_codes *found, llmw_string code) {
  int64_t number = llmw_text_number(code, 1);
  if (code.len == 3 && number >= 400 && number <= LAST_STATUS) {
    if (found->status < 0) found->status = number;
    return;
  }
  if (!code.len || found->kind || llmw_text_is(code, "error")) return;
  if (!found->code.len) found->code = code;
  if (llmw_text_is_like(code, bad_request_codes)) found->is_bad_request = true;
  for (size_t i = 0; i < LLMW_COUNT(specific_codes) && !found->kind; i++) {
    if (!llmw_text_is_like(code, specific_codes[i].words)) continue;
    found->kind = specific_codes[i].kind;
    found->code = code;
  }
}

static void add_code_at(error_codes *found, llmw_json *object, const char *path) {
  llmw_json *code = llmw_json_get(object, path);
  add_code(found,
           llmw_json_is(code, LLMW_JSON_NUMBER) ? llmw_json_source(code) : llmw_json_text(code));
}

/* Reads google.rpc details. Returns whether a quota that lasts all day is used up. */
static bool read_details(llmw_failure *failure, error_codes *found, llmw_json *details) {
  bool is_daily = false;
  LLMW_EACH_ITEM (detail, details) {
    add_code_at(found, detail, "reason");
    int64_t delay_ms = llmw_text_number(llmw_json_text_at(detail, "retryDelay"), 1000);
    if (llmw_failure_retry_after_ms(failure) < 0) failure->delay_ms = delay_ms;
    LLMW_EACH_ITEM (violation, llmw_json_get(detail, "violations")) {
      is_daily |= llmw_text_contains(llmw_json_text_at(violation, "quotaId"), "perday");
    }
  }
  return is_daily;
}

static void write_message(llmw_failure *failure, llmw_json *body, llmw_json *error) {
  llmw_json *message = llmw_json_get(
      error, "message|Message|detail|msg|status_msg|error_description|originalMessage");
  if (!message) message = llmw_json_get(body, "message|detail");
  if (!message) message = error;
  failure->is_raw = message && (message == body || message->type != LLMW_JSON_STRING);
  bool is_text = llmw_json_is(message, LLMW_JSON_STRING);
  llmw_utf8_add(&failure->message, is_text ? llmw_json_text(message) : llmw_json_source(message));
  if (!failure->message.len) {
    llmw_buffer_add_literal(&failure->message, "The provider reported an error without a message.");
  }
}

static llmw_error_kind decide(const error_codes *found, llmw_string message, llmw_json *error) {
  if (found->kind) return found->kind;
  int64_t status = found->status < 0 && found->is_bad_request ? 400 : found->status;
  llmw_error_kind by_prose = kind_of_prose(message);
  /* OpenRouter quotes the upstream provider here. */
  if (!by_prose) by_prose = kind_of_prose(llmw_json_text_at(error, "metadata.raw"));
  /* Some servers use 413 and 422 where others use 400. */
  bool is_overflow = by_prose == LLMW_ERROR_CONTEXT_LENGTH && (status == 413 || status == 422);
  bool is_vague = status < 0 || status == 400 || status == 500;
  return by_prose && (is_vague || is_overflow) ? by_prose : kind_of_status(status);
}

void llmw_failure_read(llmw_failure *failure, llmw_json *body, llmw_string name) {
  if (failure->kind) return;
  llmw_json *error = llmw_json_get(body, "error.error|error");
  if (!error) error = llmw_json_first(llmw_json_get(body, "errors"), LLMW_JSON_ARRAY);
  if (!error) error = llmw_json_get(body, "detail.message") ? llmw_json_get(body, "detail") : body;
  llmw_json *coded = llmw_json_is(error, LLMW_JSON_OBJECT) ? error : body;

  error_codes found = {.status = failure->status};
  add_code(&found, llmw_buffer_text(&failure->provider_code));
  add_code(&found, name);
  bool is_daily = read_details(failure, &found, llmw_json_get(coded, "details"));
  static const char *const paths[] = {
      "code",   "error_type|metadata.error_type", "type|__type",
      "status", "status_code|statusCode",         "innererror.code|reason"};
  for (size_t i = 0; i < LLMW_COUNT(paths); i++) add_code_at(&found, coded, paths[i]);

  write_message(failure, body, error);
  failure->kind = decide(&found, llmw_buffer_text(&failure->message), error);
  if (is_daily && failure->kind == LLMW_ERROR_RATE_LIMIT) failure->kind = LLMW_ERROR_QUOTA;
  failure->status = found.status;
  if (!failure->provider_code.len) llmw_utf8_add(&failure->provider_code, found.code);
  if (!failure->request_id.len) {
    llmw_json *id = llmw_json_get(body, "request_id|requestId|error.request_id");
    llmw_buffer_add(&failure->request_id, llmw_json_text(id));
  }
}
