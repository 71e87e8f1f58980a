/* How a turn ends: finish reasons, what becomes of open parts, and the last chunk's members. */
#include "aggregate/internal.h"
#include "aggregate/runnable.h"
#include "aggregate/turn.h"
#include "json/write.h"

void llmw_set_finish_reason(llmw_candidate *candidate, llmw_json *reason, llmw_json *message) {
  /* DashScope quotes its null, and Google's enums have a word for it. */
  const char *none = "|null|FINISH_REASON_UNSPECIFIED|TURN_COMPLETE_REASON_UNSPECIFIED";
  if (!candidate || !reason || llmw_json_is_word(reason, none)) return;
  struct llmw_candidate *edited = llmw_edit(candidate);
  llmw_start_answer(candidate->response);
  if (candidate->response->queue.has_new_usage)
    llmw_edit(candidate->response)->has_final_usage = true;
  llmw_buffer_set(&edited->finish_reason, llmw_json_text(reason));
  if (message) llmw_buffer_set(&edited->finish_message, llmw_json_text(message));
  llmw_check_buffer(candidate->response, &candidate->finish_reason);
  llmw_check_buffer(candidate->response, &candidate->finish_message);
  if (llmw_finish_rule_of(candidate)->kind == LLMW_FINISH_STOP)
    llmw_finalize_whole_calls(candidate);
}

void llmw_block_prompt(llmw_response *response, llmw_json *reason, llmw_json *message) {
  if (!llmw_json_text(reason).len) return;
  llmw_edit(response)->first.is_prompt_blocked = true;
  llmw_set_finish_reason(&response->first, reason, message);
}

void llmw_terminate(llmw_response *response) { llmw_edit(response)->saw_terminal = true; }

void llmw_interrupt(llmw_response *response) {
  llmw_start_answer(response);
  llmw_edit(response)->is_interrupted = true;
}

void llmw_report_error(llmw_response *response, llmw_json *error) {
  if (error) llmw_report_exception(response, LLMW_NO_TEXT, error);
}

void llmw_report_exception(llmw_response *response, llmw_string name, llmw_json *error) {
  llmw_failure_read(&llmw_edit(response)->failure, error, name);
}

void llmw_report_refusal(llmw_response *response, int64_t http_status, llmw_json *error) {
  if (!response->failure.kind) llmw_edit(response)->failure.status = http_status;
  llmw_report_exception(response, LLMW_NO_TEXT, error);
}

void llmw_report_failure(llmw_response *response, llmw_error_kind kind, const char *message) {
  llmw_failure_set(&llmw_edit(response)->failure, kind, message);
}

void llmw_report_malformed(llmw_response *response, const char *message) {
  llmw_report_failure(response, LLMW_ERROR_MALFORMED, message);
}

void llmw_restore_ending(llmw_candidate *candidate, llmw_json *stored, const char *except) {
  if (!candidate) return;
  struct llmw_candidate *edited = llmw_edit(candidate);
  edited->finish = llmw_finish_kind_named(llmw_json_text_at(stored, "finishKind"));
  edited->ending.len = 0;
  llmw_write_bool(&edited->ending, "turnComplete", true);
  llmw_write_members(&edited->ending, stored, except);
  llmw_json *metadata = llmw_json_get(stored, "customMetadata");
  if (candidate->custom_metadata.len) {
    llmw_merge_extra(candidate, NULL, metadata);
    llmw_write_source(&edited->ending, "customMetadata",
                      llmw_buffer_text(&candidate->custom_metadata));
  } else {
    llmw_write_value(&edited->ending, "customMetadata", metadata);
  }
}

void llmw_restore_error(llmw_response *response, llmw_json *stored) {
  llmw_failure_restore(&llmw_edit(response)->failure, stored);
}

bool llmw_has_finished(llmw_response *response) {
  bool has_any = false;
  for (llmw_candidate *candidate = &response->first; candidate; candidate = candidate->next) {
    if (!candidate->finish_reason.len && candidate->parts.len) return false;
    has_any |= candidate->finish_reason.len > 0;
  }
  return has_any;
}

static llmw_finish_kind finish_kind_of(llmw_candidate *candidate, const llmw_finish_rule *rule) {
  bool has_calls = candidate->call_count > candidate->discarded_calls;
  return rule->kind == LLMW_FINISH_STOP && has_calls ? LLMW_FINISH_TOOL_EXECUTION : rule->kind;
}

/* A relay that brings its ending has judged them, and those that run in the turn may have run. */
static bool judges_calls(llmw_candidate *candidate) {
  llmw_response *response = candidate->response;
  llmw_string dialect = llmw_stored_string(response, response->metadata.dialect);
  return !candidate->ending.len && !llmw_runs_calls_in_turn(llmw_dialect_named(dialect));
}

/* Whether the model did not finish a call or stand by it, however whole its arguments look. */
static bool is_void(llmw_part *call, const llmw_finish_rule *rule) {
  llmw_candidate *candidate = call->candidate;
  if (call->response->failure.kind || call->response->is_interrupted) return true;
  if ((rule->flags & LLMW_VOIDS_CALLS) || candidate->prose[LLMW_PART_REFUSAL].len) return true;
  /* Gateways turn arguments that the limit has cut into {}. */
  bool is_last = !call->now.state || call->index + 1 == LLMW_PART_COUNT(candidate->parts);
  if (rule->kind == LLMW_FINISH_LENGTH && is_last && !call->is_tagged &&
      llmw_has_no_arguments(call))
    return true;
  if (rule->kind == LLMW_FINISH_STOP && candidate->finish_reason.len)
    return call->is_doubtful && !call->has_input;
  /* With no reason, nothing says that arguments which have not begun were not to come. */
  bool is_open = !call->is_closed && call != candidate->deferred_call;
  return call->is_doubtful || (is_open && (call->has_end_event || !call->has_input));
}

static void withhold_unless_runnable(llmw_part *call, const llmw_finish_rule *rule) {
  llmw_turn_end end = {finish_kind_of(call->candidate, rule), call->response->failure.kind,
                       call->response->is_interrupted};
  if (call->now.state == LLMW_STATE_COMPLETE && !llmw_is_runnable(true, end)) llmw_withhold(call);
}

static void close_parts(llmw_candidate *candidate) {
  llmw_response *response = candidate->response;
  const llmw_finish_rule *rule = llmw_finish_rule_of(candidate);
  bool has_stopped =
      !candidate->finish_reason.len && (response->failure.kind || response->is_interrupted);
  bool is_cut = has_stopped || llmw_is_verbatim(response) ||
                (rule->kind != LLMW_FINISH_STOP && !(rule->flags & LLMW_NEEDS_CONTINUATION));
  if (llmw_stage_of(response)) llmw_stage_of(response)->end_turn(candidate, is_cut);
  for (llmw_part *part = candidate->first_begun; part; part = part->next_begun) {
    bool is_judged = part->kind == LLMW_PART_CALL && judges_calls(candidate);
    if (is_judged && is_void(part, rule)) llmw_finalize_call(part, false);
    llmw_end_part(part, is_cut);
    if (is_judged) withhold_unless_runnable(part, rule);
  }
  llmw_resolve_citations(candidate, &llmw_edit(candidate)->waiting_citations);
  llmw_cite_remaining_sources(candidate);
}

static void write_failure(llmw_buffer *out, const llmw_failure *failure) {
  llmw_write_string(out, "errorCode", llmw_error_code_of(failure->kind, &(llmw_error_code){0}));
  llmw_write_buffer(out, "errorMessage", &failure->message);
}

/* A finish that left no content is repeated as `errorCode`, in Gemini's words. */
static void write_empty_finish(llmw_buffer *out, llmw_candidate *candidate,
                               const llmw_finish_rule *rule) {
  llmw_string word = llmw_buffer_text(&candidate->finish_reason);
  bool is_in_capitals = word.data[0] >= 'A' && word.data[0] <= 'Z';
  llmw_write_string(out, "errorCode", is_in_capitals ? word : llmw_text_of(rule->reason));
  llmw_string message = llmw_buffer_text(&candidate->finish_message);
  if (!message.len) message = LLMW_LITERAL("The model gave no content; see the finish reason.");
  llmw_write_string(out, "errorMessage", message);
}

static void write_finish(llmw_buffer *out, llmw_candidate *candidate) {
  const llmw_finish_rule *rule = llmw_finish_rule_of(candidate);
  llmw_edit(candidate)->finish = finish_kind_of(candidate, rule);
  llmw_write_word(out, "finishReason", rule->reason);
  llmw_write_word(out, "finishKind", llmw_finish_kind_name(candidate->finish));
  llmw_write_flag(out, "needsContinuation", rule->flags & LLMW_NEEDS_CONTINUATION);
  bool is_normal = rule->kind == LLMW_FINISH_STOP || (rule->flags & LLMW_NEEDS_CONTINUATION) ||
                   candidate->response->is_interrupted;
  if (!is_normal && !candidate->parts.len) write_empty_finish(out, candidate, rule);
}

static void write_ending(llmw_candidate *candidate) {
  llmw_response *response = candidate->response;
  llmw_buffer *out = &llmw_edit(candidate)->ending;
  if (!llmw_check_buffer(response, out) || out->len) return; /* A relay brings its own. */
  llmw_write_bool(out, "turnComplete", true);
  llmw_write_buffer(out, "providerFinishReason", &candidate->finish_reason);
  if (response->failure.kind) {
    if (!candidate->index) write_failure(out, &response->failure);
  } else if (candidate->finish_reason.len || !response->is_interrupted) {
    write_finish(out, candidate);
  }
  if (!candidate->index) {
    llmw_write_buffer(out, "requestId", &response->failure.request_id);
    llmw_write_rate_limits(out, &response->failure);
    llmw_write_source(out, "cost", llmw_buffer_text(&response->cost));
  }
  llmw_write_grounding(out, candidate);
  if (candidate->custom_metadata.len) { /* A cut relay's own comes first, as in a whole one. */
    llmw_write_source(out, "customMetadata", llmw_buffer_text(&candidate->custom_metadata));
  } else {
    llmw_write_extras(out, "customMetadata", candidate, LLMW_EXTRA_CUSTOM);
  }
  llmw_check_buffer(response, out);
}

void llmw_end_turn(llmw_response *response) {
  llmw_candidate *first = &response->first;
  struct llmw_response *edited = llmw_edit(response);
  llmw_fail_by_finish_reason(first);
  for (llmw_candidate *each = first; each; each = each->next) close_parts(each);
  if (response->needs_answer && !response->has_started)
    llmw_failure_set(&edited->failure, LLMW_ERROR_TRUNCATED,
                     "The body ended with nothing answered.");
  edited->queue.has_new_usage = false; /* The last chunk has it. */
  llmw_end_event(response);
  for (llmw_candidate *each = first; each; each = each->next) write_ending(each);
  llmw_end_usage(response);
  llmw_emit(first, LLMW_CHUNK_LAST, &edited->end_shown, 0);
  llmw_end_event(response);
  edited->has_ended = true;
}
