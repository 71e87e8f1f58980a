#include "aggregate/turn.h"
#include "stored/stored.h"
#include "json/write.h"

static void write_content(llmw_buffer *out, llmw_part *part, size_t from, bool has_details) {
  llmw_open_sole_part(out);
  llmw_write_part_content(out, part, from);
  if (has_details) llmw_write_part_details(out, part);
  llmw_close_sole_part(out);
}

static void write_update(llmw_buffer *out, llmw_part *part) {
  size_t before = out->len;
  llmw_write_open(out, "partUpdate", '{');
  size_t empty = out->len;
  if (part->kind == LLMW_PART_BLOCK) llmw_write_part_content(out, part, 0);
  llmw_write_part_details(out, part);
  llmw_write_flag(out, "invalid", part->shown.state == LLMW_STATE_INVALID);
  if (out->len == empty) {
    out->len = before;
  } else {
    llmw_write_close(out, '}');
  }
}

static void write_fragment(llmw_buffer *out, llmw_part *part, llmw_string fragment) {
  llmw_write_fragment(
      out,
      &(llmw_stored_fragment){.is_custom = part->is_custom,
                              .index = part->call_index,
                              .id = llmw_part_detail(part, part->shown, LLMW_DETAIL_ID),
                              .name = llmw_part_detail(part, part->shown, LLMW_DETAIL_NAME),
                              .arguments = fragment,
                              .space = llmw_part_detail(part, part->shown, LLMW_DETAIL_NAMESPACE)});
}

static void write_part_change(llmw_buffer *out, const llmw_entry *entry) {
  llmw_part *part = entry->part;
  llmw_string added = llmw_text_from(llmw_part_text(part, part->shown), entry->view.len);
  bool has_new_details = part->shown.details != entry->view.details;
  bool is_first = !entry->view.state;
  llmw_write_count(out, "partIndex", part->index);
  switch (entry->type) {
  case LLMW_CHUNK_TOOL_ARGUMENTS:
    write_fragment(out, part, added);
    if (has_new_details) write_update(out, part);
    break;
  case LLMW_CHUNK_TOOL_CALL:
  case LLMW_CHUNK_INVALID_TOOL_CALL:
    llmw_write_open(out, "toolCalls", '[');
    llmw_write_tool_call(out, part);
    llmw_write_close(out, ']');
    write_content(out, part, 0, true);
    break;
  case LLMW_CHUNK_PART: write_content(out, part, 0, true); break;
  case LLMW_CHUNK_PART_UPDATE: write_update(out, part); break;
  default:
    llmw_write_string(out, llmw_prose_keys[part->kind], added);
    write_content(out, part, entry->view.len, is_first);
    if (has_new_details && !is_first) write_update(out, part);
  }
}

static void write_citations(llmw_buffer *out, const llmw_entry *entry) {
  llmw_write_open(out, "citations", '[');
  llmw_write_citation(out, entry->candidate, entry->view.len, NULL);
  llmw_write_close(out, ']');
}

static void write_new_citation(llmw_buffer *out, const llmw_entry *entry) {
  llmw_part *part = LLMW_ITEMS(llmw_citation, entry->candidate->citations)[entry->view.len].part;
  write_citations(out, entry);
  if (!part) return;
  llmw_write_count(out, "partIndex", part->index);
  llmw_write_open(out, "partUpdate", '{');
  write_citations(out, entry);
  llmw_write_close(out, '}');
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

void llmw_write_turn_members(llmw_buffer *out, llmw_response *response, const llmw_entry *entry) {
  llmw_write_turn_state(out, response);
  if (entry->type == LLMW_CHUNK_INPUT_TRANSCRIPT) {
    llmw_write_string(out, "inputTranscript", llmw_entry_text(response, entry));
  } else if (entry->type > LLMW_CHUNK_LAST) {
    llmw_string object = llmw_entry_text(response, entry);
    llmw_write_key(out, NULL);
    llmw_buffer_add_bytes(out, object.data + 1, object.len - 2);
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
  llmw_write_turn_members(out, response, entry);
  if (entry->part || entry->type == LLMW_CHUNK_CITATION) {
    llmw_write_count(out, "candidateIndex", entry->candidate->index);
    (entry->part ? write_part_change : write_new_citation)(out, entry);
  }
  llmw_write_close(out, '}');
}
