#include "aggregate/turn.h"
#include "stored/stored.h"
#include "json/write.h"

static void write_content(llmw_buffer *out, const llmw_entry *entry) {
  llmw_part *part = entry->part;
  llmw_response_event event = {.type = entry->type, .candidate = entry->candidate->index};
  if (part) {
    llmw_part_info info = llmw_shown_info(part);
    event.part = part->index;
    event.text = llmw_text_of_entry(entry);
    event.info = &info;
    llmw_write_part_event(out, &event, !entry->view.state,
                          part->shown.details != entry->view.details);
  } else if (entry->type == LLMW_CHUNK_CITATION) {
    llmw_cited cited = llmw_shown_citation(entry->candidate, entry->view.len);
    event.part = cited.part;
    event.citation = &cited;
    llmw_write_citation_event(out, &event);
  }
}

static void write_candidate_endings(llmw_buffer *out, llmw_candidate *candidate) {
  llmw_write_open(out, "candidates", '[');
  for (; candidate; candidate = candidate->next) {
    llmw_write_open(out, NULL, '{');
    llmw_write_count(out, "candidateIndex", candidate->index);
    llmw_write_candidate_state(out, candidate);
    llmw_write_close(out, '}');
  }
  llmw_write_close(out, ']');
}

void llmw_write_news(llmw_buffer *out, llmw_response *response, const llmw_entry *entry) {
  if (entry->type == LLMW_CHUNK_INPUT_TRANSCRIPT) {
    llmw_write_string(out, "inputTranscript", llmw_entry_text(response, entry));
  } else if (entry->type > LLMW_CHUNK_LAST) {
    llmw_write_inside(out, llmw_entry_text(response, entry));
  } else if (entry->type == LLMW_CHUNK_CANCELLED_CALLS) {
    llmw_write_cancelled_calls(out, response, entry->view.len);
  } else if (entry->type == LLMW_CHUNK_LAST && response->first.next) {
    write_candidate_endings(out, &response->first);
  }
}

void llmw_write_chunk(llmw_buffer *out, llmw_response *response) {
  const llmw_entry *entry = llmw_pulled_entry(response);
  bool is_run = response->metadata.is_run;
  bool is_last = entry->type == LLMW_CHUNK_LAST;
  llmw_write_head(out, response, is_last ? NULL : llmw_metadata_before(response, entry),
                  is_run ? 2 : 1);
  llmw_write_flag(out, "run", is_run);
  llmw_write_flag(out, "socket", is_last && response->is_socket);
  llmw_write_turn_state(out, response);
  llmw_write_news(out, response, entry);
  write_content(out, entry);
  llmw_write_close(out, '}');
}
