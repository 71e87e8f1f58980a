/* Keeps two answers apart: one that begins inside another is an error, or waits for its turn. */
#include "aggregate/internal.h"

bool llmw_is_verbatim(llmw_response *response) { return response->is_verbatim; }

void llmw_report_second_answer(llmw_response *response) {
  if (!response->first.parts.len && !response->first.finish_reason.len) return;
  /* If the first was cut, the same request can still succeed. */
  llmw_failure_set(&llmw_edit(response)->failure,
                   response->first.finish_reason.len ? LLMW_ERROR_MALFORMED : LLMW_ERROR_TRUNCATED,
                   "A second answer began in the body, as when a proxy retries.");
}

bool llmw_is_other_id(llmw_response *response, llmw_json *id) {
  return id && response->metadata.id.len &&
         !llmw_text_equal(llmw_json_text(id), llmw_stored_string(response, response->metadata.id));
}

bool llmw_is_other_model(llmw_response *response, llmw_json *model) {
  llmw_string known = llmw_stored_string(response, response->metadata.model);
  return model && known.len && !llmw_text_equal(llmw_json_text(model), known);
}

bool llmw_check_id(llmw_response *response, llmw_json *id, llmw_start start) {
  bool is_steady = response->ids == LLMW_IDS_STEADY;
  /* An id that is not looked at can change without stopping a replay. */
  if (!id || !response->metadata.id.len || response->ids == LLMW_IDS_VARY ||
      (is_steady && start < LLMW_POSSIBLE_START))
    return true;
  if (llmw_is_other_id(response, id)) {
    uint64_t hash = llmw_text_hash(1, llmw_json_text(id));
    if (is_steady || start == LLMW_LIKELY_START || hash == response->second_id)
      llmw_report_second_answer(response);
    /* After one event, only the next can tell a second answer from ids that all differ. */
    bool is_suspect = start && response->has_started && !response->second_id;
    llmw_edit(response)->second_id = hash;
    if (!is_suspect && !is_steady) llmw_edit(response)->ids = LLMW_IDS_VARY;
  } else if (!is_steady) {
    llmw_edit(response)->ids = LLMW_IDS_STEADY;
  }
  return !response->failure.kind;
}

bool llmw_has_left_steady_id(llmw_response *response, llmw_json *id) {
  return response->ids == LLMW_IDS_STEADY && llmw_is_other_id(response, id);
}

bool llmw_repeats_start(llmw_candidate *candidate, llmw_part_kind kind, llmw_json *piece) {
  llmw_string text = llmw_json_text(piece);
  return llmw_text_trim(text).len &&
         llmw_text_starts(llmw_buffer_text(&llmw_edit(candidate)->prose[kind]), text);
}

void llmw_defer_event(llmw_response *response, llmw_json *event, bool is_start) {
  struct llmw_response *edited = llmw_edit(response);
  llmw_string source = llmw_json_source(event);
  /* Each waits through the turns of those before it, so their number has to be small. */
  size_t limit = response->settings->max_candidates;
  if (is_start && ++edited->deferred_answers > limit)
    llmw_failure_exceed(&edited->failure, "The socket", limit, "parallel responses");
  if (llmw_count_content(response, source.len))
    llmw_push(response, &edited->deferred_events, source.data, source.len);
}

bool llmw_defer_if_parallel(llmw_response *response, llmw_json *event, llmw_json *id,
                            bool is_start) {
  if (!llmw_is_other_id(response, id)) return false;
  size_t *has_begun =
      llmw_number_at(&response->first, llmw_label_text(LLMW_SCOPE_ANSWER, llmw_json_text(id)));
  if (!has_begun || !(*has_begun |= is_start)) return false;
  llmw_defer_event(response, event, is_start);
  return true;
}

void llmw_mark_start_missing(llmw_response *response) {
  llmw_edit(response)->may_lack_start = true;
}

void llmw_report_lost_call(llmw_response *response) {
  llmw_report_failure(response, LLMW_ERROR_TRUNCATED, "The body lacks the start of a tool call.");
}
