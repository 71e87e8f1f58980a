/* The one classifier, for HTTP errors and errors inside a stream: a specific code decides first,
 * then the status. Prose only refines a 400, a 500 or an error with no status, because messages
 * mislead: a rate limit may speak of "too many tokens" or of a "quota". A few narrow phrases also
 * tell an allowance that is used up from a 403 or a 429 that passes. */
#include "base/utf8.h"
#include "errors/failure.h"
#include "errors/times.h"

enum {
  LONGEST_PROSE = 2048,
  LAST_STATUS = 599,
  MINUTE_MS = 60 * 1000,
  HOUR_MS = 60 * MINUTE_MS,
  DEEPEST_WRAPPING = 3,
  DEEPEST_JSON = 32
};

typedef struct rule {
  llmw_error_kind kind;
  const char *words;
} rule;

static const rule specific_codes[] = {
    {LLMW_ERROR_AUTHENTICATION,
     "authentication*|invalid_api_key|wrong_api_key|invalid_key|api_key_invalid|api_key_expired|"
     "unauthenticated|unauthorized|1004|unrecognizedclient*|expiredtoken*|invalidsignature*|"
     "incompletesignature*"},
    {LLMW_ERROR_PERMISSION, "permission*|accessdenied*|forbidden"},
    {LLMW_ERROR_NOT_FOUND, "not_found*|model_not_found|invalid_model|model_not_available|"
                           "deploymentnotfound|resourcenotfound*|previous_response_not_found"},
    {LLMW_ERROR_CONTEXT_LENGTH,
     "context_length*|context_overflow*|context_window*|model_context_window*|"
     "too_many_prompt_tokens|too_many_tokens|tokens_limit_reached|exceed_context_size*|1261"},
    {LLMW_ERROR_CONTENT_FILTER,
     "content_filter*|content_policy*|content_blocked|moderation_blocked|data_inspection_failed|"
     "datainspectionfailed|1026|1027|1301"},
    {LLMW_ERROR_QUOTA,
     "insufficient_quota|insufficient_balance|billing_*|exceeded_current_quota*|usage_limit*|"
     "arrearage|servicequotaexceeded*|payment_required|insufficient_user_quota|not_enough_balance|"
     "quota_exhausted|quota_exceeded|accountquota*|usage_not_included|1008|1113|1304|1308|1309|"
     "1310"},
    {LLMW_ERROR_RATE_LIMIT,
     "rate_limit*|ratelimit*|resource_exhausted|throttl*|too_many_requests*"},
    {LLMW_ERROR_OVERLOADED,
     "overloaded*|engine_overloaded*|server_is_overloaded|unavailable|"
     "service_unavailable*|serviceunavailable*|modelnotready*|capacity_exceeded"},
    {LLMW_ERROR_TIMEOUT, "timeout*|request_timeout|deadline_exceeded|modeltimeout*"},
    {LLMW_ERROR_SERVER, "modelerror*|modelstreamerror*"},
    {LLMW_ERROR_UNKNOWN, "batch_expired|batch_cancel*"},
};

/* Providers coin new codes for these two kinds, so a word anywhere in the code is enough. */
static const char quota_words[] =
    "credit|spend_|spending|budget_exceeded|daily|overdue|freetieronly";
static const char policy_words[] = "policy|safety_violation|sensitive|prohibited";

/* Inside a stream these stand in for a status of 400. */
static const char bad_request_codes[] =
    "invalid*|validation*|badrequest*|bad_request*|failed_precondition|request_too_large|image_*|"
    "empty_image*|failed_to_download*|unsupported*|data_residency*|2013|out_of_range|unimplemented";

static const char allowance_phrases[] =
    "per day|per-day|per week|per month|/ month|per 24|daily limit|daily quota|daily usage|"
    "daily token|daily request|daily free|per_day|tpd |hour limit|weekly limit|weekly quota|weekly "
    "usage|monthly limit|monthly quota|monthly usage|monthly budget|monthly included|week "
    "quota|subscription quota|"
    "usage limit|spending limit|spend limit|spending cap|spend cap|credit limit|"
    "key limit exceeded|available credits|any credits|no credits|enough credits|out of credits|"
    "credits are depleted|credits exhausted|credit balance|insufficient credit|"
    "insufficient balance|insufficient fund|insufficient quota|balance is insufficient|"
    "budget has been exceeded";

/* The first that is mentioned counts. */
static const rule phrases[] = {
    {LLMW_ERROR_RATE_LIMIT, allowance_phrases}, /* refine_limit says whether it lasts. */
    {LLMW_ERROR_RATE_LIMIT, "rate limit|per minute|too many requests|resource_exhausted"},
    {LLMW_ERROR_CONTEXT_LENGTH,
     "context length|context window|context size|context limit|context_length|prompt is too long|"
     "prompt too long|input is too long|input too long|too many input tokens|too many tokens|"
     "maximum prompt length|input token count|input tokens exceed|range of input length|"
     "reduce the length of the messages|maximum allowed input length|max input token|maximum model "
     "length|"
     "exceeded model token limit|prompt token count|`inputs` tokens + `max_new_tokens`|"
     "exceeds max length|too large for model|must have less than|contextwindowexceeded|"
     "exceed max message tokens|maximum allowed length|more than max tokens|token limit exceeded|"
     "maximum sequence length|prompt exceeds|max_model_len|conversation is too long"},
    {LLMW_ERROR_AUTHENTICATION,
     "incorrect api key|invalid api key|api key not valid|api key expired"},
    {LLMW_ERROR_QUOTA, "exceeded your current quota"},
    {LLMW_ERROR_CONTENT_FILTER, "content management policy|content filtering policy|contentpolicy|"
                                "violating our usage policy|content exists risk|was flagged"},
    {LLMW_ERROR_INVALID_REQUEST, "jinja|chat template|roles must alternate|templateerror|template "
                                 "error|raise_exception|system message must"},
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
  bool is_policy;
  bool is_daily;    /* A quota that lasts all day is used up. */
  int64_t delay_ms; /* From a member of the error. */
} error_codes;

static void add_code(error_codes *found, llmw_string code) {
  int64_t number = llmw_text_number(code, 1);
  if (code.len == 3 && number >= 400 && number <= LAST_STATUS) {
    if (found->status < 0) found->status = number;
    return;
  }
  if (!code.len || found->kind || llmw_text_is(code, "error")) return;
  found->is_bad_request |= llmw_text_is_like(code, bad_request_codes);
  bool is_policy = llmw_text_contains(code, policy_words);
  found->is_policy |= is_policy;
  if (llmw_text_contains(code, quota_words)) found->kind = LLMW_ERROR_QUOTA;
  for (size_t i = 0; i < LLMW_COUNT(specific_codes); i++) {
    if (llmw_text_is_like(code, specific_codes[i].words)) found->kind = specific_codes[i].kind;
  }
  if (found->kind || is_policy || !found->code.len) found->code = code;
}

static void add_code_at(error_codes *found, llmw_json *object, const char *path) {
  llmw_json *code = llmw_json_get(object, path);
  add_code(found,
           llmw_json_is(code, LLMW_JSON_NUMBER) ? llmw_json_source(code) : llmw_json_text(code));
}

/* A line of Google's batch results has only the number of its google.rpc.Code. */
static void add_rpc_code(error_codes *found, llmw_json *error) {
  static const char *const names[] = {
      [3] = "INVALID_ARGUMENT",  [4] = "DEADLINE_EXCEEDED",  [5] = "NOT_FOUND",
      [7] = "PERMISSION_DENIED", [8] = "RESOURCE_EXHAUSTED", [9] = "FAILED_PRECONDITION",
      [11] = "OUT_OF_RANGE",     [12] = "UNIMPLEMENTED",     [14] = "UNAVAILABLE",
      [16] = "UNAUTHENTICATED"};
  uint64_t code = (uint64_t)llmw_json_count(error, "code");
  if (found->status < 0 && code < LLMW_COUNT(names) && names[code])
    add_code(found, llmw_text_of(names[code]));
}

/* Those of google.rpc, and the delay that OpenAI gives beside its codes. */
static void add_details(error_codes *found, llmw_json *error) {
  add_rpc_code(found, error);
  LLMW_EACH_ITEM (detail, llmw_json_get(error, "details")) {
    add_code_at(found, detail, "reason");
    if (found->delay_ms < 0)
      found->delay_ms = llmw_read_duration(llmw_json_text_at(detail, "retryDelay"), 1000);
    LLMW_EACH_ITEM (violation, llmw_json_get(detail, "violations"))
      found->is_daily |= llmw_text_contains(llmw_json_text_at(violation, "quotaId"), "perday");
  }
  if (found->delay_ms < 0) {
    found->delay_ms =
        llmw_text_number(llmw_json_source(llmw_json_get(error, "resets_in_seconds")), 1000);
  }
}

static void add_codes(error_codes *found, llmw_json *error) {
  if (llmw_reads_providers) add_details(found, error);
  static const char *const paths[] = {
      "details.error_code",    "code|errorCode", "error_type|metadata.error_type",
      "type|__type",           "status",         "status_code|statusCode",
      "innererror.code|reason"};
  for (size_t i = 0; i < LLMW_COUNT(paths); i++) add_code_at(found, error, paths[i]);
}

static llmw_json *message_of(llmw_json *body, llmw_json *error) {
  llmw_json *message = llmw_json_get(error, "metadata.raw|message|Message|detail|msg|status_msg|"
                                            "error_description|originalMessage|errorMessage");
  if (!message) message = llmw_json_get(body, "message|detail");
  return message ? message : error;
}

/* As in "Please try again in about 11.054s." */
static int64_t delay_in_prose(llmw_string prose) {
  const char *leads = "again in*|again after*|retry in*|retry after*|retry-after*|resets in*|"
                      "reset in*|reset after*|available in*|wait *";
  const size_t longest_lead = sizeof "again after about";
  int64_t delay_ms = -1;
  for (size_t at = 0, reach = 0; at < prose.len && delay_ms < 0; at++) {
    llmw_string rest = llmw_text_from(prose, at);
    if (llmw_text_is_like(rest, leads)) reach = at + longest_lead;
    if (at < reach) delay_ms = llmw_read_duration(rest, 0);
  }
  return delay_ms;
}

static llmw_error_kind decide(const error_codes *found, llmw_string prose) {
  if (found->kind) return found->kind;
  int64_t status = found->status < 0 && found->is_bad_request ? 400 : found->status;
  llmw_error_kind by_prose = llmw_reads_providers ? kind_of_prose(prose) : LLMW_ERROR_NONE;
  /* Some servers use 413 and 422 where others use 400. */
  bool is_overflow = by_prose == LLMW_ERROR_CONTEXT_LENGTH && (status == 413 || status == 422);
  bool is_vague = status < 0 || status == 400 || status == 500;
  /* A limit, a route or an account has policies too. */
  if (found->is_policy && (is_vague || status == 403)) return LLMW_ERROR_CONTENT_FILTER;
  return by_prose && (is_vague || is_overflow) ? by_prose : kind_of_status(status);
}

/* Tells a limit that passes soon from one that does not, and finds how long it lasts. */
static void refine_limit(llmw_failure *failure, const error_codes *found, llmw_string prose) {
  bool is_rate_limit = failure->kind == LLMW_ERROR_RATE_LIMIT;
  int64_t prose_ms = delay_in_prose(prose);
  int64_t delay_ms = found->delay_ms;
  if (delay_ms < 0 && is_rate_limit) delay_ms = llmw_empty_bucket_delay_ms(failure);
  if (delay_ms < 0) delay_ms = prose_ms;
  if (llmw_failure_retry_after_ms(failure) < 0) failure->delay_ms = delay_ms;
  bool is_brief = (uint64_t)prose_ms < MINUTE_MS ||
                  llmw_text_contains(prose, "per min|per-min|per sec|concurren");
  bool is_allowance = !is_brief && llmw_text_contains(prose, allowance_phrases);
  if (is_rate_limit ? is_allowance || found->is_daily || (!is_brief && delay_ms >= HOUR_MS)
                    : is_allowance && failure->kind == LLMW_ERROR_PERMISSION) {
    failure->kind = LLMW_ERROR_QUOTA;
  }
  /* The request alone is larger than the limit. */
  if (is_rate_limit && llmw_text_contains(prose, "request too large|used 0,|limit: 0,|limit: 0\n"))
    failure->advice = LLMW_RETRY_NO;
}

static void conclude(llmw_failure *failure, const error_codes *found) {
  if (!failure->message.len)
    llmw_buffer_add_literal(&failure->message, "The provider reported an error without a message.");
  llmw_string prose = llmw_buffer_text(&failure->message);
  if (prose.len > LONGEST_PROSE) prose.len = LONGEST_PROSE;
  failure->kind = decide(found, prose);
  if (llmw_reads_providers) refine_limit(failure, found, prose);
  if (failure->status < 0) failure->status = found->status;
  if (!failure->provider_code.len) llmw_utf8_add(&failure->provider_code, found->code);
}

/* The provider's own error, where a gateway has put that in place of a message. */
static llmw_json *wrapped_error(llmw_failure *failure, llmw_document *document,
                                llmw_json *message) {
  llmw_string text =
      llmw_json_is(message, LLMW_JSON_STRING) ? llmw_json_text(message) : llmw_json_source(message);
  /* LiteLLM puts its own words first. */
  const char *end = text.data + text.len;
  const char *start =
      llmw_text_is(text, "litellm*") ? llmw_scan_for(text.data, end, '{', '{') : text.data;
  if (llmw_document_parse(document, llmw_text_between(start, end), DEEPEST_JSON) ==
      LLMW_JSON_NO_MEMORY)
    failure->message.failed = true;
  llmw_json *body = llmw_document_root(document);
  if (llmw_json_is(body, LLMW_JSON_ARRAY)) body = llmw_json_first(body, LLMW_JSON_ARRAY);
  return llmw_json_get(body, "error|message|detail") ? body : NULL;
}

static void read_error(llmw_failure *failure, error_codes found, llmw_json *body, int depth) {
  llmw_json *error = llmw_json_get(body, "error.error|error");
  if (!error) error = llmw_json_first(llmw_json_get(body, "errors"), LLMW_JSON_ARRAY);
  if (!error) error = llmw_json_get(body, "detail.message") ? llmw_json_get(body, "detail") : body;
  /* An inner error's own codes outweigh its wrapper's. */
  error_codes outer = found;
  if (depth) found = (error_codes){.status = -1, .delay_ms = found.delay_ms};
  add_codes(&found, llmw_json_is(error, LLMW_JSON_OBJECT) ? error : body);
  /* A gateway answers 5xx whatever the provider has said. */
  if (found.status < 0 && !(found.is_bad_request && outer.status >= 500))
    found.status = outer.status;
  found.is_bad_request |= outer.is_bad_request;
  if (found.status < 0 && llmw_json_count(body, "status|status_code") > 0)
    add_code_at(&found, body, "status|status_code");
  if (!found.kind && outer.kind) found = outer;
  if (!failure->request_id.len) {
    llmw_buffer_add(&failure->request_id,
                    llmw_json_text_at(body, "request_id|requestId|error.request_id"));
  }

  llmw_json *message = message_of(body, error);
  llmw_document document = {0};
  llmw_json *inner = llmw_reads_providers && depth < DEEPEST_WRAPPING && message != body
                         ? wrapped_error(failure, &document, message)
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
  error_codes found = {.status = failure->status, .delay_ms = -1};
  add_code(&found, llmw_buffer_text(&failure->provider_code));
  add_code(&found, name);
  read_error(failure, found, body, 0);
}
