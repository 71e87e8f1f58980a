/* Gemini's grounding and recitation metadata, as citations. */
#include "formats/gemini/read_response.h"

/* Gemini sends each list once, in pieces; Vertex may send the same list again. */
static llmw_json *new_list(llmw_candidate *candidate, llmw_json *metadata, const char *key) {
  llmw_json *list = llmw_json_get(metadata, key);
  if (!list) return NULL;
  uint64_t hash = llmw_label_text(llmw_label_text(0, llmw_text_of(key)), llmw_json_source(list));
  llmw_map *seen = &gemini_state_mut(candidate)->seen_lists;
  if (llmw_count_key(llmw_response_of(candidate), seen, hash)) return NULL;
  llmw_add_extra(candidate, LLMW_EXTRA_GROUNDING, key, list);
  return list;
}

static bool covers(llmw_candidate *candidate, const llmw_citation_event *cite, llmw_json *text) {
  return llmw_text_equal(llmw_cited_span(candidate, cite), llmw_json_text(text));
}

/* Offsets are documented as bytes within a part. In a stream they count from the start of the
 * answer, and some models count characters, so the segment's own text decides. */
static llmw_citation_event span_of(llmw_candidate *candidate, llmw_json *segment) {
  llmw_citation_event cite = {.start = llmw_json_count(segment, "startIndex"),
                              .end = llmw_json_count(segment, "endIndex")};
  llmw_json *text = llmw_json_get(segment, "text");
  llmw_part *bases[] = {llmw_part_at(candidate, llmw_json_count(segment, "partIndex")), NULL,
                        llmw_latest_text_part(candidate)};
  for (int unit = LLMW_UNIT_BYTES; text && unit <= LLMW_UNIT_CODE_POINTS; unit++) {
    for (size_t i = 0; i < LLMW_COUNT(bases); i++) {
      cite.part = bases[i];
      cite.unit = (llmw_text_unit)unit;
      if (covers(candidate, &cite, text)) return cite;
    }
  }
  cite.part = llmw_kind_of(bases[0]) == LLMW_PART_TEXT ? bases[0] : NULL;
  cite.unit = LLMW_UNIT_BYTES;
  return cite;
}

static void read_support(llmw_candidate *candidate, llmw_json *support) {
  llmw_citation_event cite = span_of(candidate, llmw_json_get(support, "segment"));
  LLMW_EACH_ITEM (index, llmw_json_get(support, "groundingChunkIndices")) {
    const llmw_buffer *sources = &gemini_state_of(candidate)->sources;
    uint64_t at = (uint64_t)llmw_text_number(llmw_json_source(index), 1);
    cite.source = at < LLMW_ITEM_COUNT(size_t, *sources) ? LLMW_ITEMS(size_t, *sources)[at] : 0;
    if (cite.source) llmw_add_citation(candidate, &cite);
  }
}

static void read_grounding(llmw_candidate *candidate, llmw_json *metadata) {
  static const char *const lists[] = {"webSearchQueries", "imageSearchQueries", "retrievalQueries",
                                      "sourceFlaggingUris"};
  static const char *const values[] = {"searchEntryPoint", "retrievalMetadata",
                                       "googleMapsWidgetContextToken"};
  LLMW_EACH_ITEM (chunk, new_list(candidate, metadata, "groundingChunks")) {
    llmw_json *place = llmw_json_first(chunk, LLMW_JSON_OBJECT);
    size_t source = llmw_list_source(candidate, llmw_json_get(place, "uri|sourceUri"),
                                     llmw_json_get(place, "title"), chunk);
    llmw_buffer *sources = &gemini_state_mut(candidate)->sources;
    llmw_buffer_add_bytes(sources, &source, sizeof source);
    llmw_check_buffer(llmw_response_of(candidate), sources);
  }
  LLMW_EACH_ITEM (support, new_list(candidate, metadata, "groundingSupports"))
    read_support(candidate, support);
  for (size_t i = 0; i < LLMW_COUNT(lists); i++) new_list(candidate, metadata, lists[i]);
  for (size_t i = 0; i < LLMW_COUNT(values); i++) {
    llmw_set_extra(candidate, LLMW_EXTRA_GROUNDING, values[i], llmw_json_get(metadata, values[i]));
  }
}

void llmw_read_gemini_grounding(llmw_candidate *candidate, llmw_json *holder) {
  llmw_json *metadata = llmw_json_get(holder, "groundingMetadata");
  if (metadata) read_grounding(candidate, metadata);
  LLMW_EACH_ITEM (
      recited,
      llmw_json_get(holder, "citationMetadata.citations|citationMetadata.citationSources")) {
    llmw_citation_event cite = span_of(candidate, recited);
    cite.source =
        llmw_source_for(candidate, llmw_json_get(recited, "uri"), llmw_json_get(recited, "title"));
    cite.raw = recited;
    llmw_add_citation(candidate, &cite);
  }
}
