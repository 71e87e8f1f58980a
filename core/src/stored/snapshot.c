#include "stored/stored.h"
#include "json/write.h"

static llmw_part *part_at(llmw_candidate *candidate, size_t index) {
  if (index >= LLMW_ITEM_COUNT(llmw_part *, candidate->parts)) return NULL;
  llmw_part *part = LLMW_ITEMS(llmw_part *, candidate->parts)[index];
  return part->shown.state ? part : NULL;
}

static void write_joined_prose(llmw_buffer *out, llmw_candidate *candidate) {
  size_t lengths[LLMW_PROSE_KINDS] = {0};
  llmw_part *part;
  for (size_t i = 0; (part = part_at(candidate, i)); i++) {
    if (part->kind < LLMW_PART_CALL) lengths[part->kind] += part->shown.len;
  }
  for (int kind = 0; kind < LLMW_PROSE_KINDS; kind++) {
    llmw_string text = {candidate->prose[kind].data, lengths[kind]};
    llmw_write_text(out, llmw_prose_keys[kind], text);
  }
}

static void write_citation(llmw_buffer *out, llmw_candidate *candidate, size_t index,
                           llmw_passages *passages) {
  llmw_cited cited = llmw_shown_citation(candidate, index);
  llmw_write_citation(out, &cited, passages);
}

static void write_part(llmw_buffer *out, llmw_part *part, llmw_passages *passages) {
  llmw_candidate *candidate = part->candidate;
  size_t shown = candidate->citations_shown.len;
  llmw_write_open(out, NULL, '{');
  llmw_part_info info = llmw_shown_info(part);
  llmw_write_part_content(out, &info, llmw_shown_text(part));
  llmw_write_part_details(out, &info);
  if (part->first_citation && part->first_citation <= shown) {
    llmw_write_open(out, "citations", '[');
    for (size_t number = part->first_citation; number && number <= shown;) {
      write_citation(out, candidate, number - 1, passages);
      number = LLMW_ITEMS(llmw_citation, candidate->citations)[number - 1].next_in_part;
    }
    llmw_write_close(out, ']');
  }
  llmw_write_close(out, '}');
}

static void write_parts(llmw_buffer *out, llmw_candidate *candidate, llmw_passages *passages) {
  if (!part_at(candidate, 0)) return;
  llmw_write_open(out, "content", '{');
  llmw_write_word(out, "role", "model");
  llmw_write_open(out, "parts", '[');
  llmw_part *part;
  for (size_t i = 0; (part = part_at(candidate, i)); i++) write_part(out, part, passages);
  llmw_buffer_add_literal(out, "]}");
}

static void write_tool_calls(llmw_buffer *out, llmw_candidate *candidate) {
  bool has_any = false;
  llmw_part *part;
  for (size_t i = 0; (part = part_at(candidate, i)); i++) {
    if (part->kind != LLMW_PART_CALL || part->shown.state == LLMW_STATE_OPEN) continue;
    if (!has_any) llmw_write_open(out, "toolCalls", '[');
    has_any = true;
    llmw_part_info info = llmw_shown_info(part);
    llmw_write_tool_call(out, &info, llmw_shown_text(part));
  }
  if (has_any) llmw_write_close(out, ']');
}

static void write_approval_requests(llmw_buffer *out, llmw_candidate *candidate) {
  llmw_string start = LLMW_LITERAL("{\"approvalRequest\":");
  bool has_any = false;
  llmw_part *part;
  for (size_t i = 0; (part = part_at(candidate, i)); i++) {
    llmw_string members = llmw_part_detail(part, part->shown, LLMW_DETAIL_MEMBERS);
    if (!llmw_text_starts(members, start)) continue;
    if (!has_any) llmw_write_open(out, "approvalRequests", '[');
    has_any = true;
    llmw_write_source(out, NULL,
                      (llmw_string){members.data + start.len, members.len - start.len - 1});
  }
  if (has_any) llmw_write_close(out, ']');
}

static void write_candidate(llmw_buffer *out, llmw_candidate *candidate, llmw_passages *passages) {
  write_joined_prose(out, candidate);
  write_parts(out, candidate, passages);
  write_tool_calls(out, candidate);
  write_approval_requests(out, candidate);
  if (!candidate->citations_shown.len) return;
  llmw_write_open(out, "citations", '[');
  for (size_t i = 0; i < candidate->citations_shown.len; i++)
    write_citation(out, candidate, i, passages);
  llmw_write_close(out, ']');
}

/* The next candidate that a chunk has mentioned. */
static llmw_candidate *next_shown(llmw_candidate *candidate) {
  bool has_ended = candidate->response->end_shown.state != LLMW_STATE_PENDING;
  do {
    candidate = candidate->next;
  } while (candidate && !has_ended && !part_at(candidate, 0) && !candidate->citations_shown.len);
  return candidate;
}

static void write_candidates(llmw_buffer *out, llmw_candidate *candidate, llmw_passages *passages) {
  llmw_write_count(out, "candidateIndex", 0);
  llmw_write_open(out, "candidates", '[');
  for (; candidate; candidate = next_shown(candidate)) {
    llmw_write_open(out, NULL, '{');
    llmw_write_count(out, "candidateIndex", candidate->index);
    write_candidate(out, candidate, passages);
    llmw_write_candidate_state(out, candidate);
    llmw_write_close(out, '}');
  }
  llmw_write_close(out, ']');
}

static void write_members(llmw_buffer *out, llmw_response *response, llmw_passages *passages) {
  llmw_write_head(out, response, NULL, passages ? 2 : 1);
  write_candidate(out, &response->first, passages);
  llmw_string transcript = {response->input_transcript.data, response->input_transcript_shown.len};
  llmw_write_text(out, "inputTranscript", transcript);
  llmw_write_cancelled_calls(out, response, 0);
  llmw_write_turn_state(out, response);
  if (next_shown(&response->first)) write_candidates(out, &response->first, passages);
}

/* Version 1, which every release opens, is kept unless version 2 saves much. */
void llmw_write_snapshot(llmw_buffer *out, llmw_response *response) {
  size_t start = out->len;
  bool is_shared = response->first.citations.len || response->first.next;
  if (is_shared) {
    llmw_passages passages = {0};
    write_members(out, response, &passages);
    is_shared = llmw_write_passages(out, &passages);
  }
  if (!is_shared) {
    out->len = start;
    write_members(out, response, NULL);
  }
  llmw_write_close(out, '}');
}
