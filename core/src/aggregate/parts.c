/* The life of a part: begun, given details, given its index in the response, closed. */
#include <stdlib.h>

#include "aggregate/internal.h"
#include "json/write.h"

llmw_part *llmw_begin_part(llmw_candidate *candidate, llmw_part_kind kind, llmw_label label) {
  if (!candidate) return NULL;
  struct llmw_response *response = llmw_edit(candidate->response);
  if (response->part_count >= response->settings->max_parts) {
    llmw_failure_exceed(&response->failure, "The response", response->settings->max_parts, "parts");
    return NULL;
  }
  struct llmw_part *part = calloc(1, sizeof *part);
  if (!part) {
    response->lacks_memory = true;
    return NULL;
  }
  part->response = response;
  part->candidate = candidate;
  part->kind = kind;
  part->serial = response->part_count++;
  part->store = &part->own;
  struct llmw_candidate *owner = llmw_edit(candidate);
  *(owner->last_begun ? &llmw_edit(owner->last_begun)->next_begun : &owner->first_begun) = part;
  owner->last_begun = part;
  llmw_label_part(part, label);
  return part;
}

void llmw_free_part(llmw_part *part) {
  struct llmw_part *freed = llmw_uncounted(part);
  llmw_free_wrapper(freed->wrapper);
  llmw_buffer_free(&freed->own);
  llmw_buffer_free(&freed->whole_arguments);
  llmw_buffer_free(&freed->waiting_citations);
  free(freed);
}

llmw_part *llmw_find_or_begin_part(llmw_candidate *candidate, llmw_part_kind kind,
                                   llmw_label label) {
  llmw_part *part = llmw_find_part(candidate, label);
  return llmw_kind_of(part) == kind ? part : llmw_begin_part(candidate, kind, label);
}

llmw_part *llmw_current_or_new_part(llmw_candidate *candidate, llmw_part_kind kind) {
  llmw_part *part = candidate ? candidate->last_begun : NULL;
  /* Text can be begun before the markup in it, and emitted after. */
  if (part && part->now.state)
    part = llmw_part_at(candidate, (int64_t)LLMW_PART_COUNT(candidate->parts) - 1);
  bool is_current = llmw_is_open(part) && llmw_kind_of(part) == kind;
  return is_current ? part : llmw_begin_part(candidate, kind, 0);
}

void llmw_emit_if_pending(llmw_part *part) {
  if (part && !part->now.state) llmw_emit_part(part, LLMW_CHUNK_PART);
}

void llmw_keep_if_empty(llmw_part *part) {
  if (part) llmw_edit(part)->emits_if_empty = true;
}

static void emit_if_kept(llmw_part *part) {
  if (part->emits_if_empty) llmw_emit_if_pending(part);
}

void llmw_assign_index(llmw_part *part) {
  struct llmw_candidate *candidate = llmw_edit(part->candidate);
  while (!candidate->last_indexed || candidate->last_indexed->serial < part->serial) {
    llmw_part *indexed = candidate->last_indexed;
    candidate->last_indexed = indexed ? indexed->next_begun : candidate->first_begun;
    if (candidate->last_indexed != part) emit_if_kept(candidate->last_indexed);
  }
  if (candidate->deferred_call != part) llmw_finalize_deferred_call(candidate);
  struct llmw_part *edited = llmw_edit(part);
  edited->index = (uint32_t)LLMW_PART_COUNT(candidate->parts);
  edited->now.state = part->kind == LLMW_PART_MEDIA ? LLMW_STATE_COMPLETE : LLMW_STATE_OPEN;
  if (part->kind == LLMW_PART_CALL) edited->call_index = candidate->call_count++;
  llmw_push(part->response, &candidate->parts, &part, sizeof(llmw_part *));
  llmw_start_answer(part->response);
}

llmw_string llmw_part_detail(llmw_part *part, llmw_view view, llmw_detail detail) {
  if (!view.details) return LLMW_NO_TEXT;
  const llmw_details *details =
      &LLMW_ITEMS(llmw_details, part->response->details)[view.details - 1];
  return llmw_stored_string(part->response, details->strings[detail]);
}

void llmw_set_detail(llmw_part *part, llmw_detail detail, llmw_string text) {
  if (!part || !text.len || llmw_text_equal(text, llmw_detail_of(part, detail))) return;
  struct llmw_response *response = llmw_edit(part->response);
  llmw_details details = {0};
  if (part->now.details)
    details = LLMW_ITEMS(llmw_details, response->details)[part->now.details - 1];
  details.strings[detail] = llmw_store_string(response, text);
  llmw_count_content(response, sizeof details);
  if (!llmw_push(response, &response->details, &details, sizeof details)) return;
  llmw_edit(part)->now.details = (uint32_t)LLMW_ITEM_COUNT(llmw_details, response->details);
  if (part->now.state || detail == LLMW_DETAIL_SIGNATURE || part->kind == LLMW_PART_CALL) {
    llmw_push(response, &response->queue.updated_parts, &part, sizeof(llmw_part *));
  }
  if (detail == LLMW_DETAIL_SIGNATURE && part->kind != LLMW_PART_CALL) llmw_keep_if_empty(part);
}

void llmw_copy_details(llmw_part *part, llmw_part *from) {
  if (part && from) llmw_edit(part)->now.details = from->now.details;
}

void llmw_inherit_members(llmw_part *part, llmw_part *from) {
  llmw_buffer members = {0}; /* Storing a string can move those that are stored. */
  llmw_buffer_add(&members, llmw_detail_of(from, LLMW_DETAIL_MEMBERS));
  llmw_check_buffer(part->response, &members);
  llmw_set_detail(part, LLMW_DETAIL_MEMBERS, llmw_buffer_text(&members));
  llmw_buffer_free(&members);
}

void llmw_keep_fields(llmw_part *part, llmw_json *object, const char *except, llmw_json *content) {
  if (!part) return;
  llmw_buffer *fields = llmw_scratch(part->response);
  LLMW_EACH_MEMBER (value, object) {
    if (value == content || llmw_json_is_word(llmw_json_key(value), except)) continue;
    if (!fields->len) llmw_write_open(fields, NULL, '{');
    llmw_write_member(fields, value);
  }
  if (fields->len) llmw_write_close(fields, '}');
  if (!fields->failed) llmw_set_detail(part, LLMW_DETAIL_FIELDS, llmw_buffer_text(fields));
}

void llmw_set_member(llmw_part *part, const char *key, llmw_json *value) {
  if (!part || !value) return;
  llmw_buffer *members = llmw_scratch(part->response);
  llmw_write_open(members, NULL, '{');
  llmw_write_value(members, key, value);
  llmw_write_close(members, '}');
  if (!members->failed) llmw_set_detail(part, LLMW_DETAIL_MEMBERS, llmw_buffer_text(members));
}

void llmw_discard(llmw_part *part) {
  if (!part || part->is_discarded) return;
  llmw_edit(part)->is_discarded = true;
  llmw_edit(part->candidate)->discarded_calls += part->kind == LLMW_PART_CALL;
  llmw_set_detail(part, LLMW_DETAIL_MEMBERS, LLMW_LITERAL("{\"discarded\":true}"));
  llmw_finalize_call(part, false);
}

void llmw_set_signature(llmw_part *part, llmw_json *signature) {
  llmw_set_detail(part, LLMW_DETAIL_SIGNATURE, llmw_json_text(signature));
}

void llmw_extend_signature(llmw_part *part, llmw_json *fragment) {
  if (!part || !fragment) return;
  llmw_string known = llmw_detail_of(part, LLMW_DETAIL_SIGNATURE);
  if (llmw_text_equal(known, llmw_json_text(fragment))) return;
  llmw_buffer *signature = llmw_scratch(part->response);
  llmw_buffer_add(signature, known);
  llmw_buffer_add(signature, llmw_json_text(fragment));
  llmw_set_detail(part, LLMW_DETAIL_SIGNATURE, llmw_buffer_text(signature));
}

void llmw_mark_redacted(llmw_part *part) {
  if (part) llmw_edit(part)->is_redacted = true;
}

void llmw_redact(llmw_part *part, llmw_json *data) {
  if (!part || !data) return;
  if (!part->now.state) llmw_mark_redacted(part);
  llmw_extend_signature(part, data);
}

void llmw_end_part(llmw_part *part, bool is_cut) {
  if (part->is_closed) return;
  if (part->kind == LLMW_PART_CALL) {
    llmw_end_call(part, is_cut);
    return;
  }
  llmw_edit(part)->is_closed = true;
  if (part->kind == LLMW_PART_BLOCK) {
    llmw_end_block(part, is_cut);
    return;
  }
  if (llmw_stage_of(part->response)) llmw_stage_of(part->response)->end_part(part);
  llmw_flush_text(part);
  emit_if_kept(part);
  llmw_resolve_citations(part->candidate, &llmw_edit(part)->waiting_citations);
  if (part->continuation) llmw_end_part(part->continuation, is_cut);
}

void llmw_close_part(llmw_part *part) {
  if (!llmw_is_open(part)) return;
  if (part->kind != LLMW_PART_CALL || part->has_input) {
    llmw_end_part(part, false);
    return;
  }
  if (part->candidate->deferred_call == part) return;
  if (!part->now.state) llmw_emit_part(part, LLMW_CHUNK_TOOL_ARGUMENTS);
  llmw_finalize_deferred_call(part->candidate);
  llmw_edit(part->candidate)->deferred_call = part;
}
