/* The one call that knows both a reader and a writer. */
#include "event/shown.h"
#include "reader/reader.h"
#include "relay/writer.h"
#include "stored/stored.h"

static llmw_turn_error error_of(const llmw_failure *failure) {
  return (llmw_turn_error){.kind = failure->kind,
                           .is_retryable = llmw_failure_is_retryable(failure),
                           .retry_after_ms = llmw_failure_retry_after_ms(failure),
                           .status = failure->status,
                           .provider_code = llmw_buffer_text(&failure->provider_code),
                           .request_id = llmw_buffer_text(&failure->request_id),
                           .issues = llmw_buffer_text(&failure->issues)};
}

/* The aggregator keeps each candidate's ending as the members of a stored chunk. */
static void write_ending(llmw_relay_writer *writer, llmw_response *response,
                         llmw_response_event event) {
  llmw_buffer json = {0};
  llmw_buffer ends = {0};
  llmw_document document = {.is_stored_form = true};
  llmw_write_open(&json, NULL, '[');
  for (llmw_candidate *candidate = &response->first; candidate; candidate = candidate->next) {
    llmw_write_open(&json, NULL, '{');
    llmw_write_count(&json, "candidateIndex", candidate->index);
    llmw_write_candidate_state(&json, candidate);
    if (!candidate->index) llmw_write_usage_extras(&json, response);
    llmw_write_close(&json, '}');
  }
  llmw_write_close(&json, ']');
  LLMW_EACH_ITEM (stored, llmw_parse_for(&writer->reply, &document, llmw_buffer_text(&json))) {
    llmw_candidate_end end = llmw_stored_candidate_end(stored);
    llmw_buffer_add_bytes(&ends, &end, sizeof end);
  }
  llmw_check_memory(&writer->reply, &json);
  llmw_check_memory(&writer->reply, &ends);
  llmw_turn_error error = error_of(&response->failure);
  llmw_turn_ending ending = {.candidates = LLMW_ITEMS(llmw_candidate_end, ends),
                             .candidate_count = LLMW_ITEM_COUNT(llmw_candidate_end, ends),
                             .error = error.kind ? &error : NULL,
                             .is_interrupted = response->is_interrupted,
                             .is_socket = response->is_socket};
  event.ending = &ending;
  if (ending.candidate_count) llmw_write_event(writer, &event);
  llmw_document_free(&document);
  llmw_buffer_free(&ends);
  llmw_buffer_free(&json);
}

static void write_members(llmw_relay_writer *writer, llmw_response *response,
                          llmw_response_event *event) {
  llmw_buffer json = {0};
  llmw_write_open(&json, NULL, '{');
  llmw_write_news(&json, response, llmw_pulled_entry(response));
  llmw_write_close(&json, '}');
  llmw_check_memory(&writer->reply, &json);
  event->text = llmw_buffer_text(&json);
  llmw_write_event(writer, event);
  llmw_buffer_free(&json);
}

static void write_pulled(llmw_relay_writer *writer, llmw_response *response) {
  const llmw_entry *entry = llmw_pulled_entry(response);
  const llmw_metadata *metadata = &response->queue.shown_metadata;
  llmw_identity identity = llmw_shown_identity(response);
  llmw_response_event event = {
      .type = entry->type, .candidate = entry->candidate->index, .part = LLMW_NO_PART};
  if (entry->metadata || !writer->is_answering) event.identity = &identity;
  if (!llmw_is_same_usage(&metadata->usage, &writer->turn_usage)) event.usage = &metadata->usage;
  writer->reply.is_run |= metadata->is_run != 0;
  if (entry->part) {
    llmw_part_info info = llmw_shown_info(entry->part);
    bool is_steady = entry->part->shown.details == entry->view.details &&
                     entry->part->shown.state == entry->view.state;
    event.part = entry->part->index;
    event.text = llmw_text_of_entry(entry);
    if (!is_steady || !llmw_find_kept_part(writer, event.candidate, event.part)) event.info = &info;
    llmw_write_event(writer, &event);
  } else if (entry->type == LLMW_CHUNK_CITATION) {
    llmw_cited cited = llmw_shown_citation(entry->candidate, entry->view.len);
    event.part = cited.part;
    event.citation = &cited;
    llmw_write_event(writer, &event);
  } else if (entry->type == LLMW_CHUNK_LAST) {
    write_ending(writer, response, event);
  } else {
    write_members(writer, response, &event);
  }
}

llmw_status llmw_relay_writer_add_from(llmw_relay_writer *writer, llmw_reader *reader,
                                       const llmw_chunk *chunk, llmw_string *frames) {
  (void)chunk; /* The reader knows more of it. */
  bool is_allowed = llmw_begin_writing(writer) && reader->has_chunk;
  if (is_allowed) write_pulled(writer, reader->response);
  return llmw_end_writing(writer, is_allowed ? LLMW_OK : LLMW_ERR_INVALID, frames);
}
