#include "stored/usage.h"

#include "json/write.h"

static const char *const keys[] = {"inputTokenCount",      "outputTokenCount",
                                   "totalTokenCount",      "cachedInputTokenCount",
                                   "cacheWriteTokenCount", "reasoningTokenCount"};

llmw_usage llmw_no_usage(void) {
  llmw_usage usage = {0};
  for (int i = 0; i < LLMW_COUNT_KINDS; i++) usage.counts[i] = -1;
  return usage;
}

llmw_usage llmw_usage_of_stored(llmw_json *stored) {
  llmw_json *counts = llmw_json_get(stored, "tokenUsage");
  llmw_usage usage = {.is_incomplete = llmw_json_flag(counts, "incomplete")};
  for (size_t i = 0; i < LLMW_COUNT(keys); i++) usage.counts[i] = llmw_json_count(counts, keys[i]);
  usage.counts[LLMW_COUNT_TOOL_PROMPT] =
      llmw_json_count(stored, "usageMetadata.toolUsePromptTokenCount");
  return usage;
}

/* The part of `count` that is not `share`. */
static int64_t without(int64_t count, int64_t share) {
  if (count < 0 || share < 0) return count;
  return count > share ? count - share : 0;
}

bool llmw_stored_counts(int64_t *stored, const llmw_usage *usage) {
  const int64_t *counts = usage->counts;
  bool has_any = false;
  for (int i = 0; i < LLMW_COUNT_KINDS; i++) {
    stored[i] = counts[i];
    has_any |= counts[i] >= 0 && i != LLMW_COUNT_TOOL_PROMPT;
  }
  stored[LLMW_STORED_PROMPT] = without(counts[LLMW_COUNT_INPUT], counts[LLMW_COUNT_TOOL_PROMPT]);
  stored[LLMW_STORED_CANDIDATES] = without(counts[LLMW_COUNT_OUTPUT], counts[LLMW_COUNT_REASONING]);
  return has_any;
}

void llmw_write_usage(llmw_buffer *out, const llmw_usage *usage, llmw_string prompt_details) {
  int64_t counts[LLMW_STORED_COUNTS];
  if (!llmw_stored_counts(counts, usage)) return;
  llmw_write_open(out, "tokenUsage", '{');
  for (size_t i = 0; i < LLMW_COUNT(keys); i++) llmw_write_count(out, keys[i], counts[i]);
  llmw_write_flag(out, "incomplete", usage->is_incomplete);
  llmw_write_close(out, '}');

  llmw_write_open(out, "usageMetadata", '{');
  llmw_write_count(out, "promptTokenCount", counts[LLMW_STORED_PROMPT]);
  llmw_write_count(out, "candidatesTokenCount", counts[LLMW_STORED_CANDIDATES]);
  llmw_write_count(out, "totalTokenCount", counts[LLMW_COUNT_TOTAL]);
  llmw_write_count(out, "cachedContentTokenCount", counts[LLMW_COUNT_CACHED]);
  llmw_write_count(out, "thoughtsTokenCount", counts[LLMW_COUNT_REASONING]);
  llmw_write_count(out, "toolUsePromptTokenCount", counts[LLMW_COUNT_TOOL_PROMPT]);
  llmw_write_source(out, "promptTokensDetails", prompt_details);
  llmw_write_close(out, '}');
}
