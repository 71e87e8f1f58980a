/* Turns text between <think> and </think> into thinking. What may be the start of a tag is held
 * back until the next delta shows whether it is. */
#include "aggregate/internal.h"

static llmw_string awaited_tag(llmw_candidate *candidate) {
  return candidate->tagged_thinking ? LLMW_LITERAL("</think>") : LLMW_LITERAL("<think>");
}

static void pass_on(llmw_part *part, llmw_string text) {
  llmw_part *thinking = part->candidate->tagged_thinking;
  llmw_add_text(thinking ? thinking : part, text);
}

static void cross_tag(llmw_part *part) {
  struct llmw_candidate *candidate = llmw_edit(part->candidate);
  if (candidate->tagged_thinking) {
    llmw_close_part(candidate->tagged_thinking);
    candidate->tagged_thinking = NULL;
    return;
  }
  candidate->tagged_thinking = llmw_begin_part(candidate, LLMW_PART_THINKING, 0);
  llmw_set_detail(candidate->tagged_thinking, LLMW_DETAIL_NAME, LLMW_LITERAL("<think>"));
  candidate->latest_prose[LLMW_PART_TEXT] = NULL; /* Later text is a later part. */
}

void llmw_flush_think_tag(llmw_candidate *candidate) {
  llmw_string held = {awaited_tag(candidate).data, candidate->tag_len};
  llmw_part *holder = candidate->tag_holder;
  llmw_edit(candidate)->tag_len = 0;
  llmw_edit(candidate)->tag_holder = NULL;
  if (holder) pass_on(holder, held);
}

void llmw_split_think_tags(llmw_part *part, llmw_string text) {
  struct llmw_candidate *candidate = llmw_edit(part->candidate);
  const char *end = text.data + text.len;
  const char *passed = text.data;
  for (const char *at = text.data; at < end;) {
    if (!candidate->tag_len && (at = llmw_scan_for(at, end, '<', '<')) == end) break;
    llmw_string rest = llmw_text_from(awaited_tag(candidate), candidate->tag_len);
    size_t len = rest.len < (size_t)(end - at) ? rest.len : (size_t)(end - at);
    if (llmw_scan_same(at, rest.data, len) < len) {
      if (!candidate->tag_len) at++;
      llmw_flush_think_tag(candidate);
      continue;
    }
    pass_on(part, llmw_text_between(passed, at));
    passed = at += len;
    bool is_whole = len == rest.len;
    candidate->tag_len = is_whole ? 0 : candidate->tag_len + len;
    candidate->tag_holder = is_whole ? NULL : part;
    if (is_whole) cross_tag(part);
  }
  pass_on(part, llmw_text_between(passed, end));
}
