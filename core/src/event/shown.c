#include "event/shown.h"

llmw_identity llmw_shown_identity(llmw_response *response) {
  const llmw_metadata *shown = &response->queue.shown_metadata;
  return (llmw_identity){.id = llmw_stored_string(response, shown->id),
                         .model = llmw_stored_string(response, shown->model),
                         .dialect = llmw_stored_string(response, shown->dialect),
                         .is_stored = response->is_verbatim};
}

llmw_part_info llmw_shown_info(llmw_part *part) {
  llmw_part_info info = {.kind = part->kind,
                         .state = part->shown.state,
                         .call_index = part->call_index,
                         .is_custom = part->shown.is_custom,
                         .is_redacted = part->is_redacted,
                         .has_json_args = part->has_json_args};
  for (int i = 0; i < LLMW_DETAIL_COUNT; i++)
    info.details[i] = llmw_part_detail(part, part->shown, (llmw_detail)i);
  return info;
}

llmw_cited llmw_shown_citation(llmw_candidate *candidate, size_t index) {
  llmw_response *response = candidate->response;
  const llmw_citation *citation = &LLMW_ITEMS(llmw_citation, candidate->citations)[index];
  llmw_source source = llmw_source_of(candidate, citation);
  bool has_span = llmw_has_span(citation);
  return (llmw_cited){.url = llmw_stored_string(response, source.url),
                      .title = llmw_stored_string(response, source.title),
                      .cited_text = llmw_stored_string(response, citation->cited_text),
                      .json = llmw_stored_string(response, citation->json),
                      .start = has_span ? (int64_t)citation->start.in[LLMW_UNIT_UTF16] : -1,
                      .end = has_span ? (int64_t)citation->end.in[LLMW_UNIT_UTF16] : -1,
                      .part = citation->part ? (int64_t)citation->part->index : LLMW_NO_PART};
}

llmw_string llmw_shown_text(llmw_part *part) {
  if (part->kind == LLMW_PART_CALL) return llmw_call_arguments(part, part->shown);
  return llmw_part_text(part, part->shown);
}

llmw_string llmw_text_of_entry(const llmw_entry *entry) {
  llmw_part *part = entry->part;
  if (entry->type == LLMW_CHUNK_PART_UPDATE) return LLMW_NO_TEXT;
  if (entry->type > LLMW_CHUNK_TOOL_ARGUMENTS) return llmw_shown_text(part);
  return llmw_text_from(llmw_part_text(part, part->shown), entry->view.len);
}
