/* A response's lifetime, its storage, and what is true of all its candidates. */
#include <stdlib.h>

#include "aggregate/internal.h"
#include "aggregate/turn.h"
#include "json/write.h"

llmw_response *llmw_response_new(const llmw_settings *settings) {
  llmw_response *response = calloc(1, sizeof *response);
  if (!response) return NULL;
  response->settings = settings;
  response->first.response = response;
  response->failure = LLMW_NO_FAILURE;
  for (int i = 0; i < LLMW_COUNT_KINDS; i++) response->reported_usage.counts[i] = -1;
  response->facts.usage = response->reported_usage;
  response->journal.shown_facts = response->facts;
  return response;
}

static void free_buffers(llmw_buffer *const *buffers, size_t count) {
  for (size_t i = 0; i < count; i++) llmw_buffer_free(buffers[i]);
}

static void empty_candidate(llmw_candidate *candidate) {
  for (llmw_part *part = candidate->first_begun, *next; part; part = next) {
    next = part->next_begun;
    llmw_free_part(part);
  }
  for (size_t i = 0; i < LLMW_ITEM_COUNT(llmw_extra, candidate->extras); i++) {
    llmw_buffer_free(&LLMW_ITEMS(llmw_extra, candidate->extras)[i].json);
  }
  for (int kind = 0; kind < LLMW_PROSE_KINDS; kind++) llmw_buffer_free(&candidate->prose[kind]);
  llmw_buffer *const buffers[] = {&candidate->parts,       &candidate->text_parts,
                                  &candidate->ruler.marks, &candidate->sources,
                                  &candidate->citations,   &candidate->waiting_citations,
                                  &candidate->finish_word, &candidate->finish_message,
                                  &candidate->extras,      &candidate->ending};
  free_buffers(buffers, LLMW_COUNT(buffers));
}

void llmw_response_free(llmw_response *response) {
  if (!response) return;
  empty_candidate(&response->first);
  for (llmw_candidate *candidate = response->first.next, *next; candidate; candidate = next) {
    next = candidate->next;
    empty_candidate(candidate);
    free(candidate);
  }
  llmw_buffer *const buffers[] = {&response->journal.entries,
                                  &response->journal.facts,
                                  &response->journal.updated_parts,
                                  &response->notes,
                                  &response->details,
                                  &response->scratch,
                                  &response->input_transcript,
                                  &response->cancelled_calls};
  free_buffers(buffers, LLMW_COUNT(buffers));
  llmw_map_free(&response->labels);
  llmw_failure_free(&response->failure);
  free(response);
}

bool llmw_push(llmw_response *response, llmw_buffer *array, const void *item, size_t size) {
  llmw_buffer_add_bytes(array, item, size);
  return llmw_check(response, array);
}

bool llmw_afford(llmw_response *response, size_t bytes) {
  size_t limit = response->settings->max_content_bytes;
  if (bytes > limit - response->content_bytes) {
    llmw_failure_exceed(&response->failure, "The response", limit, "bytes of content");
    response->content_bytes = limit;
    return false;
  }
  response->content_bytes += bytes;
  return true;
}

llmw_note llmw_take_note(llmw_response *response, llmw_string text) {
  size_t at = response->notes.len;
  llmw_afford(response, text.len);
  llmw_utf8_add(&response->notes, text);
  llmw_check(response, &response->notes);
  llmw_forbid_replay(response);
  return (llmw_note){at, response->notes.len - at};
}

llmw_buffer *llmw_scratch(llmw_response *response) {
  llmw_buffer_recycle(&response->scratch);
  return &response->scratch;
}

llmw_json *llmw_parse_content(llmw_response *response, llmw_document *document, llmw_string text) {
  size_t max_depth = response->settings->max_depth;
  llmw_json_result result = llmw_document_parse(document, text, max_depth);
  if (result == LLMW_JSON_NO_MEMORY) response->lacks_memory = true;
  llmw_failure_exceed_json(&response->failure, result, max_depth);
  return llmw_document_root(document);
}

static void set_fact(llmw_response *response, llmw_note *fact, llmw_string text) {
  if (fact->len || !text.len) return;
  *fact = llmw_take_note(response, text);
  response->journal.has_new_facts = true;
}

void llmw_identify(llmw_response *response, llmw_json *id, llmw_json *model) {
  set_fact(response, &response->facts.id, llmw_json_text(id));
  set_fact(response, &response->facts.model, llmw_json_text(model));
}

void llmw_name_dialect(llmw_response *response, llmw_string name) {
  set_fact(response, &response->facts.dialect, name);
}

llmw_candidate *llmw_candidate_at(llmw_response *response, int64_t index) {
  llmw_candidate *before = &response->first;
  if (index <= 0) return before;
  size_t limit = response->settings->max_candidates;
  if ((uint64_t)index >= limit || index > INT32_MAX) {
    llmw_failure_exceed(&response->failure, "The response", limit, "candidates");
    return NULL;
  }
  while (before->next && before->next->index <= index) before = before->next;
  if (before->index == index) return before;
  llmw_candidate *candidate = calloc(1, sizeof *candidate);
  if (!candidate) {
    response->lacks_memory = true;
    return NULL;
  }
  candidate->response = response;
  candidate->index = (uint32_t)index;
  candidate->next = before->next;
  return before->next = candidate;
}

void llmw_hear(llmw_response *response, llmw_json *input_transcript) {
  llmw_string text = llmw_json_text(input_transcript);
  if (!text.len || !llmw_afford(response, text.len)) return;
  llmw_utf8_add(&response->input_transcript, text);
  llmw_check(response, &response->input_transcript);
  llmw_record(&response->first, LLMW_CHUNK_INPUT_TRANSCRIPT, &response->input_transcript_shown,
              response->input_transcript.len);
}

void llmw_cancel_calls(llmw_response *response, llmw_json *ids) {
  llmw_buffer *list = &response->cancelled_calls;
  size_t known = list->len;
  LLMW_EACH_ITEM (id, ids) {
    if (id->text.len && llmw_afford(response, id->source.len)) llmw_write_value(list, NULL, id);
  }
  if (!llmw_check(response, list) || list->len == known) return;
  llmw_record(&response->first, LLMW_CHUNK_CANCELLED_CALLS, &response->cancelled_calls_shown,
              list->len);
}
