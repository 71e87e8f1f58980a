/* The buckets that headers report: x-ratelimit-FIELD-BUCKET and anthropic-ratelimit-BUCKET-FIELD.
 */
#include "errors/failure.h"
#include "errors/times.h"
#include "json/write.h"

enum {
  LIMIT,
  REMAINING,
  RESET,
  FIELDS,
  MOST_BUCKETS = 16,
  LONGEST_NAME = 31
};

/* A reset that is later than this is a Unix time. */
#define YEAR_2001_MS INT64_C(1000000000000)

typedef struct bucket {
  char name[LONGEST_NAME + 1];
  int64_t fields[FIELDS];
} bucket;

/* "input" and then "tokens" make "inputTokens". */
static void add_to_name(bucket *named, llmw_string word) {
  size_t len = llmw_text_of(named->name).len;
  for (size_t i = 0; i < word.len && len < LONGEST_NAME; i++) {
    char c = (char)(word.data[i] | ' ');
    if (c < 'a' || c > 'z') continue;
    named->name[len] = (char)(len && !i ? c ^ ' ' : c);
    len++;
  }
}

static int64_t read_reset(llmw_string value) {
  int64_t ms = llmw_read_date(value);
  if (ms < 0) ms = llmw_read_duration(value, 1000);
  return ms / 1000 > YEAR_2001_MS ? ms / 1000 : ms;
}

void llmw_add_rate_limit(llmw_failure *failure, llmw_string name, llmw_string value) {
  static const char *const names[FIELDS] = {"limit*", "remaining*", "reset*"};
  bucket found = {.fields = {-1, -1, -1}};
  int field = FIELDS;
  const char *end = name.data + name.len;
  for (const char *at = llmw_scan_for(name.data, end, '-', '-') + sizeof "ratelimit"; at < end;) {
    const char *word = ++at;
    at = llmw_scan_for(at, end, '-', '-');
    int named = 0;
    while (named < FIELDS && !llmw_text_is_like(llmw_text_between(word, at), names[named])) named++;
    if (named < FIELDS) field = named;
    if (named == FIELDS) add_to_name(&found, llmw_text_between(word, at));
  }
  int64_t number = field == RESET ? read_reset(value) : llmw_text_number(value, 1);
  if (field == FIELDS || number < 0) return;
  if (!found.name[0]) add_to_name(&found, LLMW_LITERAL("requests"));
  llmw_buffer *buckets = &failure->rate_limits;
  size_t count = LLMW_ITEM_COUNT(bucket, *buckets);
  size_t at = 0;
  while (at < count &&
         !llmw_text_is(llmw_text_of(LLMW_ITEMS(bucket, *buckets)[at].name), found.name))
    at++;
  if (at == count && count < MOST_BUCKETS) llmw_buffer_add_bytes(buckets, &found, sizeof found);
  if (at < LLMW_ITEM_COUNT(bucket, *buckets))
    LLMW_ITEMS(bucket, *buckets)[at].fields[field] = number;
}

static int64_t reset_ms(const llmw_failure *failure, const bucket *limit) {
  int64_t ms = limit->fields[RESET];
  return ms > YEAR_2001_MS ? llmw_ms_until(failure, ms) : ms;
}

int64_t llmw_empty_bucket_delay_ms(const llmw_failure *failure) {
  int64_t longest = -1;
  for (size_t i = 0; i < LLMW_ITEM_COUNT(bucket, failure->rate_limits); i++) {
    const bucket *limit = &LLMW_ITEMS(bucket, failure->rate_limits)[i];
    /* A reset with no count beside it is given because the bucket is empty. */
    if (limit->fields[REMAINING] <= 0 && reset_ms(failure, limit) > longest)
      longest = reset_ms(failure, limit);
  }
  return longest;
}

void llmw_write_rate_limits(llmw_buffer *out, const llmw_failure *failure) {
  if (!failure->rate_limits.len) return;
  llmw_write_open(out, "rateLimits", '{');
  for (size_t i = 0; i < LLMW_ITEM_COUNT(bucket, failure->rate_limits); i++) {
    const bucket *limit = &LLMW_ITEMS(bucket, failure->rate_limits)[i];
    llmw_write_open(out, limit->name, '{');
    llmw_write_count(out, "limit", limit->fields[LIMIT]);
    llmw_write_count(out, "remaining", limit->fields[REMAINING]);
    llmw_write_count(out, "resetMs", reset_ms(failure, limit));
    llmw_write_close(out, '}');
  }
  llmw_write_close(out, '}');
}
