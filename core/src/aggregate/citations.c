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
  llmw_cite cite; /* Its values are gone. */
} waiting_citation;

static llmw_note note_json(llmw_response *response, llmw_json *value) {
  llmw_buffer *json = llmw_scratch(response);
  llmw_write_value(json, NULL, value);
  return llmw_take_note(response, llmw_buffer_text(json));
}

static size_t source_count(const llmw_candidate *candidate) {
  return LLMW_ITEM_COUNT(llmw_source, candidate->sources);
}

size_t llmw_list_source(llmw_candidate *candidate, llmw_json *url, llmw_json *title,
                        llmw_json *raw) {
  if (!candidate || !llmw_afford(candidate->response, sizeof(llmw_source))) return 0;
  llmw_response *response = candidate->response;
  llmw_source source = {.is_cited = !raw};
  source.url = llmw_take_note(response, llmw_json_text(url));
  source.title = llmw_take_note(response, llmw_json_text(title));
  source.json = note_json(response, raw);
  return llmw_push(response, &candidate->sources, &source, sizeof source) ? source_count(candidate)
                                                                          : 0;
}

size_t llmw_source_for(llmw_candidate *candidate, llmw_json *url, llmw_json *title) {
  uint64_t hash = llmw_text_hash(LLMW_SCOPE_SOURCE, llmw_json_text(url));
  hash = llmw_text_hash(hash, llmw_json_text(title));
  llmw_label label = llmw_label_number(hash, 0);
  size_t number = llmw_recall(candidate, label);
  if (!number) number = llmw_list_source(candidate, url, title, NULL);
  llmw_remember(candidate, label, number);
  return number;
}

static llmw_position find(llmw_candidate *candidate, llmw_text_unit unit, uint64_t offset) {
  llmw_string text = llmw_buffer_text(&candidate->prose[LLMW_PART_TEXT]);
  llmw_position position = llmw_ruler_find(&candidate->ruler, text, unit, offset);
  llmw_check(candidate->response, &candidate->ruler.marks);
  return position;
}

/* The first piece of a part that has text. */
static const llmw_part *anchor(const llmw_part *part) {
  return part && part->kind == LLMW_PART_TEXT && part->now.len ? part : NULL;
}

/* Sets the span, as far as the text reaches. Returns whether it reaches far enough. */
static bool locate(llmw_candidate *candidate, const llmw_cite *cite, llmw_citation *citation) {
  const llmw_part *part = anchor(cite->part);
  if (!cite->covers_part && cite->end <= 0) return part || !cite->part;
  if (cite->part && !part) return false;
  llmw_position base = find(candidate, LLMW_UNIT_BYTES, part ? part->start : 0);
  citation->has_span = true;
  if (cite->covers_part && part) {
    const llmw_part *last = llmw_last_piece(cite->part);
    citation->start = base;
    citation->end = find(candidate, LLMW_UNIT_BYTES, last->start + last->now.len);
    return false;
  }
  int64_t start = cite->start < 0 ? 0 : cite->start;
  uint64_t end = base.in[cite->unit] + (uint64_t)cite->end;
  citation->end = find(candidate, cite->unit, end);
  citation->start = start < cite->end
                        ? find(candidate, cite->unit, base.in[cite->unit] + (uint64_t)start)
                        : citation->end;
  return citation->end.in[cite->unit] >= end;
}

llmw_string llmw_cited_span(llmw_candidate *candidate, const llmw_cite *cite) {
  llmw_citation citation = {0};
  locate(candidate, cite, &citation);
  const char *text = llmw_buffer_text(&candidate->prose[LLMW_PART_TEXT]).data;
  return llmw_text_between(text + citation.start.in[LLMW_UNIT_BYTES],
                           text + citation.end.in[LLMW_UNIT_BYTES]);
}

static llmw_part *part_at(const llmw_candidate *candidate, size_t byte) {
  llmw_part **parts = LLMW_PARTS(candidate->text_parts);
  size_t low = 0;
  size_t high = LLMW_PART_COUNT(candidate->text_parts);
  while (high - low > 1) {
    size_t middle = (low + high) / 2;
    *(parts[middle]->start <= byte ? &low : &high) = middle;
  }
  return high ? parts[low] : NULL;
}

static void publish(llmw_candidate *candidate, llmw_citation citation, llmw_part *part) {
  llmw_response *response = candidate->response;
  size_t start = citation.start.in[LLMW_UNIT_BYTES];
  if (!part && citation.has_span) part = part_at(candidate, start);
  citation.part = part && part->now.state ? part : NULL;
  size_t bytes = sizeof citation + SPAN_COPIES * (citation.end.in[LLMW_UNIT_BYTES] - start);
  if (citation.source) {
    llmw_source *source = &LLMW_ITEMS(llmw_source, candidate->sources)[citation.source - 1];
    source->is_cited = true;
    if (!citation.json.len) citation.json = source->json;
    bytes += source->url.len + source->title.len + source->json.len;
  }
  if (!llmw_afford(response, bytes)) return;
  if (!llmw_push(response, &candidate->citations, &citation, sizeof citation)) return;
  size_t number = LLMW_ITEM_COUNT(llmw_citation, candidate->citations);
  if (citation.part) {
    llmw_citation *all = LLMW_ITEMS(llmw_citation, candidate->citations);
    *(part->last_citation ? &all[part->last_citation - 1].next_in_part : &part->first_citation) =
        number;
    part->last_citation = number;
  }
  llmw_record(candidate, LLMW_CHUNK_CITATION, &candidate->citations_shown, number);
}

/* Snapshots bring again the citations that deltas brought. */
static bool is_repeat(llmw_candidate *candidate, const llmw_cite *cite) {
  if (candidate->response->is_verbatim) return false;
  llmw_label label =
      llmw_label_number(LLMW_SCOPE_CITATION, cite->part ? (int64_t)cite->part->serial : -1);
  label = llmw_label_number(llmw_label_number(label, cite->start), cite->end);
  label = llmw_text_hash(label, llmw_json_text(cite->cited_text));
  if (cite->covers_part) label = llmw_text_hash(label, llmw_json_source(cite->raw));
  return llmw_tally(candidate, llmw_label_number(label, (int64_t)cite->source)) > 0;
}

void llmw_add_citation(llmw_candidate *candidate, const llmw_cite *cite) {
  if (!candidate || cite->source > source_count(candidate) || is_repeat(candidate, cite)) return;
  llmw_response *response = candidate->response;
  llmw_citation citation = {.source = cite->source};
  citation.cited_text = llmw_take_note(response, llmw_json_text(cite->cited_text));
  citation.json = response->is_verbatim ? llmw_take_note(response, llmw_json_text(cite->raw))
                                        : note_json(response, cite->raw);
  llmw_cite span = *cite;
  if (response->is_verbatim) span.part = NULL; /* Its offsets already count from the start. */
  if (locate(candidate, &span, &citation) || response->is_verbatim ||
      (cite->part && cite->part->is_closed)) {
    publish(candidate, citation, cite->part);
  } else if (llmw_afford(response, sizeof(waiting_citation))) {
    waiting_citation waiting = {citation, *cite};
    llmw_buffer *list = cite->part ? &cite->part->waiting_citations : &candidate->waiting_citations;
    llmw_push(response, list, &waiting, sizeof waiting);
  }
}

void llmw_settle_citations(llmw_candidate *candidate, llmw_buffer *waiting) {
  for (size_t i = 0; i < LLMW_ITEM_COUNT(waiting_citation, *waiting); i++) {
    waiting_citation *next = &LLMW_ITEMS(waiting_citation, *waiting)[i];
    locate(candidate, &next->cite, &next->citation);
    if (!next->citation.end.in[LLMW_UNIT_BYTES]) next->citation.has_span = false;
    publish(candidate, next->citation, next->cite.part);
  }
  llmw_buffer_free(waiting);
}

void llmw_cite_remaining_sources(llmw_candidate *candidate) {
  for (size_t i = 0; i < source_count(candidate); i++) {
    if (LLMW_ITEMS(llmw_source, candidate->sources)[i].is_cited) continue;
    publish(candidate, (llmw_citation){.source = i + 1}, NULL);
  }
}
