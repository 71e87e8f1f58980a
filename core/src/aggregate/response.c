/* A response's lifetime, its storage, and what is true of all its candidates. */
#include <stdlib.h>

#include "aggregate/internal.h"
#include "aggregate/turn.h"
#include "json/write.h"

struct llmw_response *llmw_response_new(const llmw_settings *settings) {
  struct llmw_response *response = calloc(1, sizeof *response);
  if (!response) return NULL;
  response->settings = settings;
  response->first.response = response;
  response->failure = LLMW_NO_FAILURE;
  for (int i = 0; i < LLMW_COUNT_KINDS; i++) response->reported_usage.counts[i] = -1;
  response->metadata.usage = response->reported_usage;
  response->queue.shown_metadata = response->metadata;
  return response;
}

static void free_buffers(llmw_buffer *const *buffers, size_t count) {
  for (size_t i = 0; i < count; i++) llmw_buffer_free(buffers[i]);
}

static void empty_candidate(struct llmw_candidate *candidate) {
  if (candidate->response->free_dialect_state)
    candidate->response->free_dialect_state(candidate->dialect_state);
  if (candidate->stage_state)
    llmw_stage_of(candidate->response)->free_state(candidate->stage_state);
  for (llmw_part *part = candidate->first_begun, *next; part; part = next) {
    next = part->next_begun;
    llmw_free_part(part);
  }
  for (size_t i = 0; i < LLMW_ITEM_COUNT(llmw_extra, candidate->extras); i++) {
    llmw_buffer_free(&LLMW_ITEMS(llmw_extra, candidate->extras)[i].json);
  }
  for (int kind = 0; kind < LLMW_PROSE_KINDS; kind++) llmw_buffer_free(&candidate->prose[kind]);
  llmw_buffer *const buffers[] = {
      &candidate->parts,         &candidate->text_parts,     &candidate->offsets.marks,
      &candidate->sources,       &candidate->citations,      &candidate->waiting_citations,
      &candidate->finish_reason, &candidate->finish_message, &candidate->extras,
      &candidate->ending,        &candidate->custom_metadata};
  free_buffers(buffers, LLMW_COUNT(buffers));
}

void llmw_response_free(struct llmw_response *response) {
  if (!response) return;
  empty_candidate(&response->first);
  for (llmw_candidate *candidate = response->first.next, *next; candidate; candidate = next) {
    next = candidate->next;
    empty_candidate(llmw_uncounted(candidate));
    free(llmw_uncounted(candidate));
  }
  llmw_buffer *const buffers[] = {&response->queue.entries,
                                  &response->queue.metadata,
                                  &response->queue.updated_parts,
                                  &response->strings,
                                  &response->details,
                                  &response->scratch,
                                  &response->input_transcript,
                                  &response->cancelled_calls,
                                  &response->passed_members,
                                  &response->cost,
                                  &response->deferred_events};
  free_buffers(buffers, LLMW_COUNT(buffers));
  llmw_map_free(&response->labels);
  llmw_failure_free(&response->failure);
  free(response);
}

bool llmw_push(llmw_response *response, llmw_buffer *array, const void *item, size_t size) {
  llmw_buffer_add_bytes(array, item, size);
  return llmw_check_buffer(response, array);
}

bool llmw_check_buffer(llmw_response *response, const llmw_buffer *buffer) {
  if (buffer->failed) llmw_edit(response)->lacks_memory = true;
  return !buffer->failed;
}

bool llmw_count_appended(llmw_response *response, size_t bytes) {
  size_t limit = response->settings->max_content_bytes;
  bool fits = bytes <= limit - response->content_bytes;
  llmw_uncounted(response)->content_bytes = fits ? response->content_bytes + bytes : limit;
  if (!fits)
    llmw_failure_exceed(&llmw_edit(response)->failure, "The response", limit, "bytes of content");
  return fits;
}

bool llmw_count_content(llmw_response *response, size_t bytes) {
  return llmw_count_appended(llmw_edit(response), bytes);
}

llmw_string_ref llmw_store_string(llmw_response *response, llmw_string text) {
  size_t at = response->strings.len;
  llmw_count_content(response, text.len);
  llmw_push(response, &llmw_edit(response)->strings, text.data, text.len);
  return (llmw_string_ref){at, response->strings.len - at};
}

llmw_buffer *llmw_scratch(llmw_response *response) {
  llmw_buffer *scratch = &llmw_uncounted(response)->scratch;
  llmw_buffer_recycle(scratch);
  return scratch;
}

llmw_json *llmw_parse_content(llmw_response *response, llmw_document *document, llmw_string text) {
  size_t max_depth = response->settings->max_depth;
  llmw_json_result result = llmw_document_parse(document, text, max_depth);
  if (result == LLMW_JSON_NO_MEMORY) llmw_edit(response)->lacks_memory = true;
  if (result) llmw_failure_exceed_json(&llmw_edit(response)->failure, result, max_depth);
  return llmw_document_root(document);
}

const void *llmw_session_state(llmw_response *response) { return response->session_state; }
const void *llmw_candidate_state(llmw_candidate *candidate) { return candidate->dialect_state; }
const void *llmw_part_state(llmw_part *part) { return part->dialect_state; }
void *llmw_session_state_mut(llmw_response *response) { return llmw_edit(response)->session_state; }
void *llmw_part_state_mut(llmw_part *part) { return llmw_edit(part)->dialect_state; }

void *llmw_candidate_state_mut(llmw_candidate *candidate) {
  return llmw_edit(candidate)->dialect_state;
}

static llmw_string_ref store_metadata(llmw_response *response, llmw_string text) {
  if (text.len) llmw_edit(response)->queue.has_new_metadata = true;
  return llmw_store_string(response, text);
}

void llmw_set_identity(llmw_response *response, llmw_json *id, llmw_json *model) {
  const llmw_metadata *known = &response->metadata;
  if (id && !known->id.len)
    llmw_edit(response)->metadata.id = store_metadata(response, llmw_json_text(id));
  if (!known->model.len) llmw_change_model(response, model);
}

void llmw_change_model(llmw_response *response, llmw_json *model) {
  llmw_string name = llmw_json_text(model);
  if (name.len && !llmw_text_equal(name, llmw_stored_string(response, response->metadata.model)))
    llmw_edit(response)->metadata.model = store_metadata(response, name);
}

void llmw_set_dialect(llmw_response *response, llmw_string name) {
  if (name.len && !response->metadata.dialect.len)
    llmw_edit(response)->metadata.dialect = store_metadata(response, name);
}

llmw_candidate *llmw_first_candidate(llmw_response *response) { return &response->first; }
llmw_response *llmw_response_of(llmw_candidate *candidate) { return candidate->response; }

llmw_candidate *llmw_candidate_at(llmw_response *response, int64_t index) {
  llmw_candidate *before = &response->first;
  if (index <= 0) return before;
  size_t limit = response->settings->max_candidates;
  if ((uint64_t)index >= limit || index > INT32_MAX) {
    llmw_failure_exceed(&llmw_edit(response)->failure, "The response", limit, "candidates");
    return NULL;
  }
  while (before->next && before->next->index <= index) before = before->next;
  if (before->index == index) return before;
  struct llmw_candidate *candidate = calloc(1, sizeof *candidate);
  if (!candidate) {
    llmw_edit(response)->lacks_memory = true;
    return NULL;
  }
  candidate->response = response;
  candidate->index = (uint32_t)index;
  candidate->next = before->next;
  return llmw_edit(before)->next = candidate;
}

void llmw_start_answer(llmw_response *response) { llmw_edit(response)->has_started = true; }
bool llmw_has_started(llmw_response *response) { return response->has_started; }

llmw_string llmw_input_transcript(llmw_response *response) {
  return llmw_buffer_text(&response->input_transcript);
}

void llmw_append_input_transcript(llmw_response *response, llmw_string text) {
  if (!text.len || !llmw_count_content(response, text.len)) return;
  struct llmw_response *edited = llmw_edit(response);
  llmw_push(response, &edited->input_transcript, text.data, text.len);
  llmw_emit(&response->first, LLMW_CHUNK_INPUT_TRANSCRIPT, &edited->input_transcript_shown,
            response->input_transcript.len);
}

void llmw_cancel_calls(llmw_response *response, llmw_json *ids) {
  if (!ids) return;
  struct llmw_response *edited = llmw_edit(response);
  llmw_buffer *list = &edited->cancelled_calls;
  size_t known = list->len;
  LLMW_EACH_ITEM (id, ids) {
    if (llmw_json_text(id).len && llmw_count_content(response, llmw_json_source(id).len))
      llmw_write_value(list, NULL, id);
    llmw_part *call = llmw_find_call(&response->first, id);
    if (call && !call->cancelled_at) llmw_edit(call)->cancelled_at = list->len;
  }
  if (!llmw_check_buffer(response, list) || list->len == known) return;
  llmw_emit(&response->first, LLMW_CHUNK_CANCELLED_CALLS, &edited->cancelled_calls_shown,
            list->len);
}
