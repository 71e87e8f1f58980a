/* Sources and citations. Providers count in bytes or code points, from the start of a block or of
 * the answer; here every span gets its position in the candidate's whole text, in every unit. */
#include "aggregate/internal.h"
#include "json/write.h"

enum {
  SPAN_COPIES = 4 /* groundingMetadata quotes each span, and is copied on its way to the caller. */
};

/* A citation whose text may not have arrived. */
typedef struct waiting_citation {
  llmw_citation citation;
  llmw_citation_event event; /* Its values are gone. */
} waiting_citation;

static llmw_string_ref store_json(llmw_response *response, llmw_json *value) {
  llmw_buffer *json = llmw_scratch(response);
  llmw_write_value(json, NULL, value);
  return llmw_store_string(response, llmw_buffer_text(json));
}

static size_t source_count(llmw_candidate *candidate) {
  return LLMW_ITEM_COUNT(llmw_source, candidate->sources);
}

size_t llmw_list_source(llmw_candidate *candidate, llmw_json *url, llmw_json *title,
                        llmw_json *raw) {
  if (!candidate || !llmw_count_content(candidate->response, sizeof(llmw_source))) return 0;
  llmw_response *response = candidate->response;
  llmw_source source = {.is_cited = !raw};
  source.url = llmw_store_string(response, llmw_json_text(url));
  source.title = llmw_store_string(response, llmw_json_text(title));
  source.json = store_json(response, raw);
  return llmw_push(response, &llmw_edit(candidate)->sources, &source, sizeof source)
             ? source_count(candidate)
             : 0;
}

size_t llmw_source_for(llmw_candidate *candidate, llmw_json *url, llmw_json *title) {
  uint64_t hash = llmw_text_hash(LLMW_SCOPE_SOURCE, llmw_json_text(url));
  hash = llmw_text_hash(hash, llmw_json_text(title));
  llmw_label label = llmw_label_number(hash, 0);
  size_t *number = llmw_number_at(candidate, label);
  if (number && !*number) *number = llmw_list_source(candidate, url, title, NULL);
  return number ? *number : 0;
}

static llmw_position find(llmw_candidate *candidate, llmw_text_unit unit, uint64_t offset) {
  llmw_position position = llmw_offset_index_find(&llmw_edit(candidate)->offsets,
                                                  llmw_answer_text(candidate), unit, offset);
  llmw_check_buffer(candidate->response, &candidate->offsets.marks);
  return position;
}

/* The first piece of a part that has text. */
static llmw_part *anchor(llmw_part *part) {
  return part && part->kind == LLMW_PART_TEXT && part->now.len ? part : NULL;
}

/* Sets the span, as far as the text reaches. Returns whether it reaches far enough. */
static bool locate(llmw_candidate *candidate, const llmw_citation_event *event,
                   llmw_citation *citation) {
  llmw_part *part = anchor(event->part);
  if (!event->covers_part && event->end <= 0) return part || !event->part;
  if (event->part && !part) return false;
  llmw_position base = find(candidate, LLMW_UNIT_BYTES, part ? part->start : 0);
  if (event->covers_part && part) {
    llmw_part *last = llmw_last_piece(event->part);
    citation->start = base;
    citation->end = find(candidate, LLMW_UNIT_BYTES, last->start + last->now.len);
    return false;
  }
  int64_t start = event->start < 0 ? 0 : event->start;
  uint64_t end = base.in[event->unit] + (uint64_t)event->end;
  citation->end = find(candidate, event->unit, end);
  citation->start = start < event->end
                        ? find(candidate, event->unit, base.in[event->unit] + (uint64_t)start)
                        : citation->end;
  return citation->end.in[event->unit] >= end;
}

llmw_string llmw_cited_span(llmw_candidate *candidate, const llmw_citation_event *event) {
  llmw_citation citation = {0};
  locate(candidate, event, &citation);
  const char *text = llmw_buffer_text(&candidate->prose[LLMW_PART_TEXT]).data;
  return llmw_text_between(text + citation.start.in[LLMW_UNIT_BYTES],
                           text + citation.end.in[LLMW_UNIT_BYTES]);
}

static llmw_part *part_holding(llmw_candidate *candidate, size_t byte) {
  llmw_part *const *parts = LLMW_PARTS(candidate->text_parts);
  size_t low = 0;
  size_t high = LLMW_PART_COUNT(candidate->text_parts);
  while (high - low > 1) {
    size_t middle = (low + high) / 2;
    *(parts[middle]->start <= byte ? &low : &high) = middle;
  }
  return high ? parts[low] : NULL;
}

static void emit_citation(llmw_candidate *candidate, llmw_citation citation, llmw_part *part) {
  llmw_response *response = candidate->response;
  struct llmw_candidate *owner = llmw_edit(candidate);
  size_t start = citation.start.in[LLMW_UNIT_BYTES];
  if (!part && llmw_has_span(&citation)) part = part_holding(candidate, start);
  if (part && !part->now.state) part = NULL;
  citation.part = part;
  size_t bytes = sizeof citation + SPAN_COPIES * (citation.end.in[LLMW_UNIT_BYTES] - start);
  if (citation.source) {
    llmw_source *source = &LLMW_ITEMS(llmw_source, owner->sources)[citation.source - 1];
    source->is_cited = true;
    if (!citation.json.len) citation.json = source->json;
    bytes += source->url.len + source->title.len + source->json.len;
  }
  if (!llmw_count_content(response, bytes)) return;
  if (!llmw_push(response, &owner->citations, &citation, sizeof citation)) return;
  size_t number = LLMW_ITEM_COUNT(llmw_citation, candidate->citations);
  if (part) {
    llmw_citation *all = LLMW_ITEMS(llmw_citation, owner->citations);
    *(part->last_citation ? &all[part->last_citation - 1].next_in_part
                          : &llmw_edit(part)->first_citation) = number;
    llmw_edit(part)->last_citation = number;
  }
  llmw_emit(candidate, LLMW_CHUNK_CITATION, &owner->citations_shown, number);
}

/* Snapshots bring again the citations that deltas brought. */
static bool is_repeat(llmw_candidate *candidate, const llmw_citation_event *event) {
  if (llmw_is_verbatim(candidate->response)) return false;
  llmw_label label =
      llmw_label_number(LLMW_SCOPE_CITATION, event->part ? (int64_t)event->part->serial : -1);
  label = llmw_label_number(llmw_label_number(label, event->start), event->end);
  label = llmw_text_hash(label, llmw_json_text(event->cited_text));
  if (event->covers_part) label = llmw_text_hash(label, llmw_json_source(event->raw));
  size_t *uses = llmw_number_at(candidate, llmw_label_number(label, (int64_t)event->source));
  return uses && ++*uses > 1;
}

void llmw_add_citation(llmw_candidate *candidate, const llmw_citation_event *event) {
  if (!candidate || event->source > source_count(candidate) || is_repeat(candidate, event)) return;
  llmw_response *response = candidate->response;
  llmw_citation citation = {.source = event->source};
  citation.cited_text = llmw_store_string(response, llmw_json_text(event->cited_text));
  bool is_verbatim = llmw_is_verbatim(response);
  citation.json = is_verbatim ? llmw_store_string(response, llmw_json_text(event->raw))
                              : store_json(response, event->raw);
  llmw_citation_event span = *event;
  if (is_verbatim) span.part = NULL; /* Its offsets already count from the start. */
  if (locate(candidate, &span, &citation) || is_verbatim ||
      (event->part && event->part->is_closed)) {
    emit_citation(candidate, citation, event->part);
  } else if (llmw_count_content(response, sizeof(waiting_citation))) {
    waiting_citation waiting = {citation, *event};
    llmw_buffer *list = event->part ? &llmw_edit(event->part)->waiting_citations
                                    : &llmw_edit(candidate)->waiting_citations;
    llmw_push(response, list, &waiting, sizeof waiting);
  }
}

void llmw_resolve_citations(llmw_candidate *candidate, llmw_buffer *waiting) {
  if (llmw_is_verbatim(candidate->response)) return;
  for (size_t i = 0; i < LLMW_ITEM_COUNT(waiting_citation, *waiting); i++) {
    waiting_citation *next = &LLMW_ITEMS(waiting_citation, *waiting)[i];
    locate(candidate, &next->event, &next->citation);
    emit_citation(candidate, next->citation, next->event.part);
  }
  llmw_buffer_free(waiting);
}

void llmw_cite_remaining_sources(llmw_candidate *candidate) {
  for (size_t i = 0; i < source_count(candidate); i++) {
    if (LLMW_ITEMS(llmw_source, candidate->sources)[i].is_cited) continue;
    emit_citation(candidate, (llmw_citation){.source = i + 1}, NULL);
  }
}
