/* The life of a part: begun, given details, given its place in the response, closed. */
#include <stdlib.h>

#include "aggregate/internal.h"
#include "json/write.h"

llmw_part *llmw_begin(llmw_candidate *candidate, llmw_part_kind kind, llmw_label label) {
  if (!candidate) return NULL;
  llmw_response *response = candidate->response;
  llmw_forbid_replay(response);
  if (response->part_count >= response->settings->max_parts) {
    llmw_failure_exceed(&response->failure, "The response", response->settings->max_parts, "parts");
    return NULL;
  }
  llmw_part *part = calloc(1, sizeof *part);
  if (!part) {
    response->lacks_memory = true;
    return NULL;
  }
  part->response = response;
  part->candidate = candidate;
  part->kind = kind;
  part->serial = response->part_count++;
  part->store = &part->own;
  *(candidate->last_begun ? &candidate->last_begun->next_begun : &candidate->first_begun) = part;
  candidate->last_begun = part;
  llmw_tag(part, label);
  return part;
}

void llmw_free_part(llmw_part *part) {
  llmw_buffer_free(&part->own);
  llmw_buffer_free(&part->memo);
  llmw_buffer_free(&part->spare);
  llmw_buffer_free(&part->waiting_citations);
  free(part);
}

llmw_part *llmw_labelled(llmw_candidate *candidate, llmw_part_kind kind, llmw_label label) {
  llmw_part *part = llmw_find(candidate, label);
  return part && part->kind == kind ? part : llmw_begin(candidate, kind, label);
}

llmw_part *llmw_flowing(llmw_candidate *candidate, llmw_part_kind kind) {
  llmw_part *part = candidate ? candidate->last_begun : NULL;
  return part && part->kind == kind && !part->is_closed ? part : llmw_begin(candidate, kind, 0);
}

void llmw_announce(llmw_part *part) {
  if (!part || part->now.state) return;
  llmw_forbid_replay(part->response);
  llmw_tell(part, LLMW_CHUNK_PART);
}

static void tell_if_waiting(llmw_part *part) {
  if (part->keeps_place) llmw_announce(part);
}

void llmw_give_place(llmw_part *part) {
  llmw_candidate *candidate = part->candidate;
  while (!candidate->last_placed || candidate->last_placed->serial < part->serial) {
    llmw_part *placed = candidate->last_placed;
    candidate->last_placed = placed ? placed->next_begun : candidate->first_begun;
    if (candidate->last_placed != part) tell_if_waiting(candidate->last_placed);
  }
  if (candidate->deferred_call != part) llmw_settle_deferred_call(candidate);
  part->index = (uint32_t)LLMW_PART_COUNT(candidate->parts);
  part->now.state = part->kind == LLMW_PART_MEDIA ? LLMW_STATE_COMPLETE : LLMW_STATE_OPEN;
  if (part->kind == LLMW_PART_CALL) part->call_index = candidate->call_count++;
  llmw_push(part->response, &candidate->parts, &part, sizeof(llmw_part *));
  part->response->has_started = true;
}

llmw_string llmw_part_detail(const llmw_part *part, llmw_view view, llmw_detail detail) {
  if (!view.details) return LLMW_NO_TEXT;
  const llmw_details *details =
      &LLMW_ITEMS(llmw_details, part->response->details)[view.details - 1];
  return llmw_note_text(part->response, details->notes[detail]);
}

static bool has_detail(const llmw_part *part, llmw_detail detail, llmw_string text) {
  return llmw_text_equal(text, llmw_part_detail(part, part->now, detail));
}

void llmw_set_detail(llmw_part *part, llmw_detail detail, llmw_string text) {
  if (!part || !text.len || has_detail(part, detail, text)) return;
  llmw_response *response = part->response;
  llmw_note note = llmw_take_note(response, text);
  /* A note is mended to valid Unicode, which can make it what the part already has. */
  if (has_detail(part, detail, llmw_note_text(response, note))) return;
  llmw_details details = {0};
  if (part->now.details)
    details = LLMW_ITEMS(llmw_details, response->details)[part->now.details - 1];
  details.notes[detail] = note;
  llmw_afford(response, sizeof details);
  if (!llmw_push(response, &response->details, &details, sizeof details)) return;
  part->now.details = (uint32_t)LLMW_ITEM_COUNT(llmw_details, response->details);
  if (part->now.state || detail == LLMW_DETAIL_SIGNATURE || part->kind == LLMW_PART_CALL) {
    llmw_push(response, &response->journal.updated_parts, &part, sizeof(llmw_part *));
  }
  if (detail == LLMW_DETAIL_SIGNATURE && part->kind != LLMW_PART_CALL) part->keeps_place = true;
}

void llmw_keep_fields(llmw_part *part, llmw_json *object, const char *except) {
  if (!part) return;
  llmw_buffer *fields = llmw_scratch(part->response);
  llmw_write_open(fields, NULL, '{');
  llmw_write_members(fields, object, except);
  llmw_write_close(fields, '}');
  if (fields->len > 2) llmw_set_detail(part, LLMW_DETAIL_FIELDS, llmw_buffer_text(fields));
}

void llmw_sign(llmw_part *part, llmw_json *signature) {
  llmw_set_detail(part, LLMW_DETAIL_SIGNATURE, llmw_json_text(signature));
}

void llmw_extend_signature(llmw_part *part, llmw_json *fragment) {
  if (!part || !fragment) return;
  llmw_string known = llmw_part_detail(part, part->now, LLMW_DETAIL_SIGNATURE);
  if (llmw_text_equal(known, fragment->text)) return;
  llmw_buffer *signature = llmw_scratch(part->response);
  llmw_buffer_add(signature, known);
  llmw_buffer_add(signature, fragment->text);
  llmw_set_detail(part, LLMW_DETAIL_SIGNATURE, llmw_buffer_text(signature));
}

void llmw_redact(llmw_part *part, llmw_json *data) {
  if (!part || !data) return;
  if (!part->now.state) part->is_redacted = true;
  llmw_extend_signature(part, data);
}

void llmw_end_part(llmw_part *part, bool is_cut) {
  llmw_forbid_replay(part->response);
  if (part->kind == LLMW_PART_CALL) {
    llmw_end_call(part, is_cut);
    return;
  }
  if (part->is_closed) return;
  part->is_closed = true;
  if (part->kind == LLMW_PART_BLOCK) {
    llmw_end_block(part, is_cut);
    return;
  }
  if (part->candidate->tag_holder == part) llmw_flush_think_tag(part->candidate);
  llmw_flush_text(part);
  tell_if_waiting(part);
  llmw_settle_citations(part->candidate, &part->waiting_citations);
  if (part->sequel) llmw_end_part(part->sequel, is_cut);
}

void llmw_close(llmw_part *part) {
  if (!part || part->is_closed) return;
  if (part->kind != LLMW_PART_CALL || part->has_input) {
    llmw_end_part(part, false);
    return;
  }
  llmw_forbid_replay(part->response);
  if (part->candidate->deferred_call == part) return;
  if (!part->now.state) llmw_tell(part, LLMW_CHUNK_TOOL_ARGUMENTS);
  llmw_settle_deferred_call(part->candidate);
  part->candidate->deferred_call = part;
}
