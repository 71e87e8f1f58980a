/* A provider's token counts, brought to one meaning: input includes the cache, and output includes
 * reasoning. */
#include <string.h>

#include "aggregate/internal.h"

/* Servers of one dialect differ in this, so the total decides where it can. */
static bool is_reasoning_extra(const int64_t *counts, const llmw_usage_layout *layout) {
  int64_t visible = llmw_count_sum(counts[LLMW_COUNT_INPUT], counts[LLMW_COUNT_OUTPUT]);
  if (counts[LLMW_COUNT_TOTAL] == llmw_count_sum(visible, counts[LLMW_COUNT_REASONING]))
    return true;
  if (counts[LLMW_COUNT_TOTAL] == visible) return false;
  return layout->reasoning_is_extra || counts[LLMW_COUNT_REASONING] > counts[LLMW_COUNT_OUTPUT];
}

static void normalize(int64_t *counts, const llmw_usage_layout *layout) {
  int64_t *input = &counts[LLMW_COUNT_INPUT];
  int64_t *output = &counts[LLMW_COUNT_OUTPUT];
  *input = llmw_count_sum(*input, counts[LLMW_COUNT_TOOL_PROMPT]);
  if (layout->cache_is_extra) {
    *input = llmw_count_sum(
        *input, llmw_count_sum(counts[LLMW_COUNT_CACHED], counts[LLMW_COUNT_CACHE_WRITE]));
  }
  if (is_reasoning_extra(counts, layout))
    *output = llmw_count_sum(*output, counts[LLMW_COUNT_REASONING]);
  if (counts[LLMW_COUNT_TOTAL] < 0) counts[LLMW_COUNT_TOTAL] = llmw_count_sum(*input, *output);
}

/* The cap keeps sums exact in JavaScript. */
static int64_t capped(int64_t count) { return count < INT64_C(1) << 49 ? count : -1; }

static void read_counts(int64_t *counts, llmw_json *usage, const llmw_usage_layout *layout) {
  for (int i = 0; i < LLMW_COUNT_KINDS; i++)
    counts[i] = layout->paths[i] ? capped(llmw_json_count(usage, layout->paths[i])) : -1;
}

void llmw_count_extra_usage(llmw_response *response, llmw_json *reports, const char *type,
                            const llmw_usage_layout *layout) {
  if (!reports) return;
  int64_t *extra = llmw_edit(response)->extra_counts;
  memset(extra, 0, sizeof response->extra_counts);
  LLMW_EACH_ITEM (report, reports) {
    int64_t counts[LLMW_COUNT_KINDS];
    read_counts(counts, llmw_json_matches(report, "type", type) ? report : NULL, layout);
    for (int i = 0; i < LLMW_COUNT_KINDS; i++)
      extra[i] = capped(llmw_count_sum(extra[i], counts[i]));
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
  llmw_usage normal = llmw_merge_usage(response, counts, true);
  for (int i = 0; i < LLMW_COUNT_KINDS; i++) {
    if (response->extra_counts[i] > 0)
      normal.counts[i] = llmw_count_sum(normal.counts[i], response->extra_counts[i]);
  }
  normalize(normal.counts, layout);
  llmw_show_usage(response, &normal);
  if (!layout->is_event) llmw_merge_extra(&response->first, "providerUsage", usage);
  if (normal.counts[LLMW_COUNT_TOTAL] >= 0) llmw_read_prompt_details(response, usage);
  if (layout->cost) read_cost(response, usage, layout->cost);
}
