/* What a dialect may know of the aggregate. An append alone changes none of the answers, but for
 * those that are text; to ask for one of them counts as a change. */
#include "aggregate/internal.h"

llmw_candidate *llmw_candidate_of(llmw_part *part) { return part ? part->candidate : NULL; }
llmw_part_kind llmw_kind_of(llmw_part *part) { return part ? part->kind : LLMW_PART_KINDS; }
bool llmw_is_open(llmw_part *part) { return part && !part->is_closed; }
bool llmw_has_input(llmw_part *part) { return part && part->has_input; }
bool llmw_has_text(llmw_part *part) { return part && part->now.len; }
bool llmw_is_custom_call(llmw_part *part) { return part && part->now.is_custom; }
bool llmw_has_made_up_id(llmw_part *part) { return part && part->has_made_up_id; }

llmw_string llmw_detail_of(llmw_part *part, llmw_detail detail) {
  return part ? llmw_part_detail(part, part->now, detail) : LLMW_NO_TEXT;
}

llmw_string llmw_text_of_part(llmw_part *part) {
  return part ? llmw_part_text(llmw_edit(part), part->now) : LLMW_NO_TEXT;
}

llmw_string llmw_answer_text(llmw_candidate *candidate) {
  return candidate ? llmw_buffer_text(&llmw_edit(candidate)->prose[LLMW_PART_TEXT]) : LLMW_NO_TEXT;
}

uint32_t llmw_serial_of(llmw_part *part) { return part ? part->serial : 0; }

uint32_t llmw_next_serial(llmw_candidate *candidate) {
  return candidate ? candidate->response->part_count : 0;
}

bool llmw_has_begun_a_part(llmw_candidate *candidate) {
  return candidate && candidate->first_begun;
}

llmw_part *llmw_part_at(llmw_candidate *candidate, int64_t index) {
  bool has_part = candidate && (uint64_t)index < LLMW_PART_COUNT(candidate->parts);
  return has_part ? LLMW_PARTS(candidate->parts)[index] : NULL;
}

llmw_part *llmw_latest_text_part(llmw_candidate *candidate) {
  return candidate ? candidate->latest_prose[LLMW_PART_TEXT] : NULL;
}

llmw_part *llmw_latest_call(llmw_candidate *candidate) {
  return candidate ? candidate->latest_call : NULL;
}

llmw_string llmw_finish_reason_of(llmw_candidate *candidate) {
  return candidate ? llmw_buffer_text(&candidate->finish_reason) : LLMW_NO_TEXT;
}

size_t llmw_event_count(llmw_response *response) { return llmw_edit(response)->event_count; }
bool llmw_saw_terminal_event(llmw_response *response) { return response->saw_terminal; }
bool llmw_has_failed(llmw_response *response) { return response->failure.kind; }
bool llmw_is_interrupted(llmw_response *response) { return response->is_interrupted; }
