/* A turn's token counts, from one report to the next. */
#include "stored/usage.h"

#include "aggregate/internal.h"

bool llmw_is_same_usage(const llmw_usage *a, const llmw_usage *b) {
  return llmw_scan_equal((const char *)a, (const char *)b, sizeof *a);
}

/* A count that a report leaves out keeps its value, unless a higher total shows that it is gone. */
static void merge(int64_t *known, const int64_t *counts, bool is_zero_absent) {
  static const llmw_count terms[] = {LLMW_COUNT_INPUT, LLMW_COUNT_OUTPUT, LLMW_COUNT_REASONING,
                                     LLMW_COUNT_TOOL_PROMPT};
  int64_t total = -1;
  for (size_t i = 0; i < LLMW_COUNT(terms); i++) total = llmw_count_sum(total, counts[terms[i]]);
  if (total == counts[LLMW_COUNT_TOTAL] && total > known[LLMW_COUNT_TOTAL] &&
      counts[LLMW_COUNT_OUTPUT] < 0) {
    known[LLMW_COUNT_OUTPUT] = -1;
  }
  for (int i = 0; i < LLMW_COUNT_KINDS; i++) {
    if (counts[i] > 0 || (!counts[i] && (!is_zero_absent || known[i] < 0))) known[i] = counts[i];
  }
  /* Such a report's total does not fit the counts that are kept, so it is worked out afresh. */
  if (is_zero_absent && !(counts[LLMW_COUNT_INPUT] && counts[LLMW_COUNT_TOTAL]) &&
      known[LLMW_COUNT_TOTAL] < known[LLMW_COUNT_INPUT] + known[LLMW_COUNT_OUTPUT])
    known[LLMW_COUNT_TOTAL] = -1;
}

llmw_usage llmw_merge_usage(llmw_response *response, const int64_t *counts, bool is_zero_absent) {
  if (response->first.finish_reason.len && !response->has_final_usage)
    llmw_edit(response)->has_final_usage = true;
  llmw_usage usage = response->reported_usage;
  merge(usage.counts, counts, is_zero_absent);
  if (!llmw_is_same_usage(&usage, &response->reported_usage))
    llmw_edit(response)->reported_usage = usage;
  return usage;
}

void llmw_show_usage(llmw_response *response, llmw_usage *usage) {
  /* A chunk can change a count that an earlier one gave, but cannot take it back. */
  int64_t *output = &usage->counts[LLMW_COUNT_OUTPUT];
  if (*output < 0 && response->metadata.usage.counts[LLMW_COUNT_OUTPUT] >= 0) *output = 0;
  for (int i = 0; i < LLMW_COUNT_KINDS; i++) {
    if (usage->counts[i] < 0) usage->counts[i] = response->metadata.usage.counts[i];
  }
  if (llmw_is_same_usage(usage, &response->metadata.usage)) return;
  struct llmw_response *edited = llmw_edit(response);
  int64_t stored[LLMW_STORED_COUNTS];
  edited->metadata.usage = *usage;
  edited->queue.has_new_metadata = true;
  edited->queue.has_new_usage =
      llmw_stored_counts(stored, usage); /* Else no chunk could show it. */
}

void llmw_restore_usage(llmw_response *response, llmw_json *stored) {
  llmw_usage usage = llmw_merge_usage(response, llmw_usage_of_stored(stored).counts, false);
  llmw_show_usage(response, &usage);
  llmw_json *details = llmw_json_get(stored, "usageMetadata.promptTokensDetails");
  if (usage.counts[LLMW_COUNT_TOTAL] >= 0 && llmw_json_is(details, LLMW_JSON_ARRAY))
    llmw_set_extra(&response->first, LLMW_EXTRA_USAGE, "promptTokensDetails", details);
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
