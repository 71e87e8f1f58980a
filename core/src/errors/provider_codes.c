/* What providers mean by the codes of their errors. */
#include "errors/classify.h"
#include "errors/times.h"

static const llmw_error_rule specific_codes[] = {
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

bool llmw_weigh_code(llmw_error_codes *found, llmw_string code) {
  found->is_bad_request |= llmw_text_is_like(code, bad_request_codes);
  bool is_policy = llmw_text_contains(code, policy_words);
  found->is_policy |= is_policy;
  if (llmw_text_contains(code, quota_words)) found->kind = LLMW_ERROR_QUOTA;
  for (size_t i = 0; i < LLMW_COUNT(specific_codes); i++) {
    if (llmw_text_is_like(code, specific_codes[i].words)) found->kind = specific_codes[i].kind;
  }
  return found->kind || is_policy;
}

/* A line of Google's batch results has only the number of its google.rpc.Code. */
static void add_rpc_code(llmw_error_codes *found, llmw_json *error) {
  static const char *const names[] = {
      [3] = "INVALID_ARGUMENT",  [4] = "DEADLINE_EXCEEDED",  [5] = "NOT_FOUND",
      [7] = "PERMISSION_DENIED", [8] = "RESOURCE_EXHAUSTED", [9] = "FAILED_PRECONDITION",
      [11] = "OUT_OF_RANGE",     [12] = "UNIMPLEMENTED",     [14] = "UNAVAILABLE",
      [16] = "UNAUTHENTICATED"};
  uint64_t code = (uint64_t)llmw_json_count(error, "code");
  if (found->status < 0 && code < LLMW_COUNT(names) && names[code])
    llmw_add_code(found, llmw_text_of(names[code]));
}

/* Those of google.rpc, and the delay that OpenAI gives beside its codes. */
void llmw_add_error_details(llmw_error_codes *found, llmw_json *error) {
  add_rpc_code(found, error);
  LLMW_EACH_ITEM (detail, llmw_json_get(error, "details")) {
    llmw_add_code_at(found, detail, "reason");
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
