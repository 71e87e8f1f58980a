/* What can be told from the message of a provider's error. */
#include "errors/classify.h"
#include "errors/times.h"

enum {
  MINUTE_MS = 60 * 1000,
  HOUR_MS = 60 * MINUTE_MS,
  DEEPEST_JSON = 32
};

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
static const llmw_error_rule phrases[] = {
    {LLMW_ERROR_RATE_LIMIT, allowance_phrases}, /* llmw_refine_limit says whether it lasts. */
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

llmw_error_kind llmw_kind_of_prose(llmw_string prose) {
  for (size_t i = 0; i < LLMW_COUNT(phrases); i++) {
    if (llmw_text_contains(prose, phrases[i].words)) return phrases[i].kind;
  }
  return LLMW_ERROR_NONE;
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

void llmw_refine_limit(llmw_failure *failure, const llmw_error_codes *found, llmw_string prose) {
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

llmw_json *llmw_wrapped_error(llmw_failure *failure, llmw_document *document, llmw_json *message) {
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
