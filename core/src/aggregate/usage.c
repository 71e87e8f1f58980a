/* Token counts, brought to one meaning: input includes the cache, and output includes reasoning. */
#include <string.h>

#include "aggregate/internal.h"

/* Absent and absent is absent. */
static int64_t sum(int64_t a, int64_t b) {
  if (a < 0 || b < 0) return a < 0 ? b : a;
  return a + b;
}

bool llmw_is_same_usage(const llmw_usage *a, const llmw_usage *b) {
  return llmw_scan_equal((const char *)a, (const char *)b, sizeof *a);
}

/* Servers of one dialect differ in this, so the total decides where it can. */
static bool is_reasoning_extra(const int64_t *counts, const llmw_usage_layout *layout) {
  int64_t visible = sum(counts[LLMW_COUNT_INPUT], counts[LLMW_COUNT_OUTPUT]);
  if (counts[LLMW_COUNT_TOTAL] == sum(visible, counts[LLMW_COUNT_REASONING])) return true;
  if (counts[LLMW_COUNT_TOTAL] == visible) return false;
  return layout->reasoning_is_extra || counts[LLMW_COUNT_REASONING] > counts[LLMW_COUNT_OUTPUT];
}

static void normalize(int64_t *counts, const llmw_usage_layout *layout) {
  int64_t *input = &counts[LLMW_COUNT_INPUT];
  int64_t *output = &counts[LLMW_COUNT_OUTPUT];
  *input = sum(*input, counts[LLMW_COUNT_TOOL_PROMPT]);
  if (layout->cache_is_extra) {
    *input = sum(*input, sum(counts[LLMW_COUNT_CACHED], counts[LLMW_COUNT_CACHE_WRITE]));
  }
  if (is_reasoning_extra(counts, layout)) *output = sum(*output, counts[LLMW_COUNT_REASONING]);
  if (counts[LLMW_COUNT_TOTAL] < 0) counts[LLMW_COUNT_TOTAL] = sum(*input, *output);
}

/* A count that a report leaves out keeps its value, unless a higher total shows that it is gone. */
static void merge(int64_t *known, const int64_t *counts, bool is_normalized) {
  static const llmw_count terms[] = {LLMW_COUNT_INPUT, LLMW_COUNT_OUTPUT, LLMW_COUNT_REASONING,
                                     LLMW_COUNT_TOOL_PROMPT};
  int64_t total = -1;
  for (size_t i = 0; i < LLMW_COUNT(terms); i++) total = sum(total, counts[terms[i]]);
  if (total == counts[LLMW_COUNT_TOTAL] && total > known[LLMW_COUNT_TOTAL] &&
      counts[LLMW_COUNT_OUTPUT] < 0) {
    known[LLMW_COUNT_OUTPUT] = -1;
  }
  for (int i = 0; i < LLMW_COUNT_KINDS; i++) {
    /* Servers write 0 for "not given". */
    if (counts[i] > 0 || (!counts[i] && (is_normalized || known[i] < 0))) known[i] = counts[i];
  }
  /* Such a report's total does not fit the counts that are kept, so it is worked out afresh. */
  if (llmw_reads_providers && !is_normalized &&
      !(counts[LLMW_COUNT_INPUT] && counts[LLMW_COUNT_TOTAL]) &&
      known[LLMW_COUNT_TOTAL] < known[LLMW_COUNT_INPUT] + known[LLMW_COUNT_OUTPUT])
    known[LLMW_COUNT_TOTAL] = -1;
}

/* The cap keeps sums exact in JavaScript. */
static int64_t capped(int64_t count, const llmw_usage_layout *layout) {
  return count < INT64_C(1) << (layout->is_normalized ? 53 : 49) ? count : -1;
}

static void read_counts(int64_t *counts, llmw_json *usage, const llmw_usage_layout *layout) {
  for (int i = 0; i < LLMW_COUNT_KINDS; i++)
    counts[i] = layout->paths[i] ? capped(llmw_json_count(usage, layout->paths[i]), layout) : -1;
}

void llmw_count_extra_usage(llmw_response *response, llmw_json *reports, const char *type,
                            const llmw_usage_layout *layout) {
  if (!reports) return;
  int64_t *extra = llmw_edit(response)->extra_counts;
  memset(extra, 0, sizeof response->extra_counts);
  LLMW_EACH_ITEM (report, reports) {
    int64_t counts[LLMW_COUNT_KINDS];
    read_counts(counts, llmw_json_matches(report, "type", type) ? report : NULL, layout);
    for (int i = 0; i < LLMW_COUNT_KINDS; i++) extra[i] = capped(sum(extra[i], counts[i]), layout);
  }
}

static void read_cost(llmw_response *response, llmw_json *usage, const char *path) {
  llmw_json *ticks = llmw_json_get(usage, "cost_in_usd_ticks"); /* xAI's, of 1e-10 dollars. */
  llmw_json *dollars = llmw_json_get(usage, path);
  bool is_dollars = llmw_json_is(dollars, LLMW_JSON_NUMBER);
  if (!is_dollars && llmw_json_number(ticks) < 0) return;
  if (response->cost.len && llmw_text_is(llmw_json_source(dollars), "0|0.0")) return;
  llmw_buffer *cost = &llmw_edit(response)->cost;
  llmw_buffer_set(cost, llmw_json_source(is_dollars ? dollars : NULL));
  if (!is_dollars) {
    llmw_buffer_add_number(cost, (uint64_t)llmw_json_number(ticks));
    llmw_buffer_add_literal(cost, "e-10");
  }
  llmw_check_buffer(response, cost);
}

void llmw_count_usage(llmw_response *response, llmw_json *usage, const llmw_usage_layout *layout) {
  if (!usage) return;
  int64_t counts[LLMW_COUNT_KINDS];
  read_counts(counts, usage, layout);
  if (response->first.finish_reason.len && !response->has_final_usage)
    llmw_edit(response)->has_final_usage = true;
  llmw_usage normal = response->reported_usage;
  merge(normal.counts, counts, layout->is_normalized);
  if (!llmw_is_same_usage(&normal, &response->reported_usage))
    llmw_edit(response)->reported_usage = normal;
  for (int i = 0; llmw_reads_providers && i < LLMW_COUNT_KINDS; i++) {
    if (response->extra_counts[i] > 0)
      normal.counts[i] = sum(normal.counts[i], response->extra_counts[i]);
  }
  if (llmw_reads_providers && !layout->is_normalized) normalize(normal.counts, layout);
  /* A chunk can change a count that an earlier one gave, but cannot take it back. */
  int64_t *output = &normal.counts[LLMW_COUNT_OUTPUT];
  if (*output < 0 && response->metadata.usage.counts[LLMW_COUNT_OUTPUT] >= 0) *output = 0;
  for (int i = 0; i < LLMW_COUNT_KINDS; i++) {
    if (normal.counts[i] < 0) normal.counts[i] = response->metadata.usage.counts[i];
  }
  if (llmw_reads_providers && !layout->is_event)
    llmw_merge_extra(&response->first, "providerUsage", usage);
  if (normal.counts[LLMW_COUNT_TOTAL] >= 0) llmw_read_prompt_details(response, usage);
  if (llmw_reads_providers && layout->cost) read_cost(response, usage, layout->cost);
  if (llmw_is_same_usage(&normal, &response->metadata.usage)) return;
  struct llmw_response *edited = llmw_edit(response);
  edited->metadata.usage = normal;
  edited->queue.has_new_metadata = edited->queue.has_new_usage = true;
}

void llmw_mark_usage_incomplete(llmw_response *response) {
  llmw_edit(response)->has_incomplete_usage = true;
}

void llmw_end_usage(llmw_response *response) {
  bool is_cut = (response->is_interrupted || response->failure.kind) && !response->saw_terminal;
  if (!response->has_incomplete_usage && (!is_cut || response->has_final_usage)) return;
  llmw_edit(response)->metadata.usage.is_incomplete = true;
  llmw_edit(response)->queue.has_new_metadata = true;
}
