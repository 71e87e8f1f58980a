/* Gemini's grounding and recitation metadata, as citations. */
#include "dialects/google/google.h"

enum {
  SCOPE_SEEN_LIST = 1,
  SCOPE_CHUNK
};

/* Gemini sends each list once, in pieces; Vertex may send the same list again. */
static llmw_json *new_list(llmw_candidate *candidate, llmw_json *metadata, const char *key) {
  llmw_json *list = llmw_json_get(metadata, key);
  llmw_label label =
      llmw_label_text(llmw_label_text(SCOPE_SEEN_LIST, llmw_text_of(key)), llmw_json_source(list));
  if (!list || llmw_tally(candidate, label)) return NULL;
  llmw_add_extra(candidate, LLMW_EXTRA_GROUNDING, key, list);
  return list;
}

static bool covers(llmw_candidate *candidate, const llmw_cite *cite, llmw_json *text) {
  return llmw_text_equal(llmw_cited_span(candidate, cite), text->text);
}

/* Offsets are documented as bytes within a part. In a stream they count from the start of the
 * answer, and some models count characters, so the segment's own text decides. */
static llmw_cite span_of(llmw_candidate *candidate, llmw_json *segment) {
  llmw_cite cite = {.start = llmw_json_count(segment, "startIndex"),
                    .end = llmw_json_count(segment, "endIndex")};
  llmw_json *text = llmw_json_get(segment, "text");
  int64_t index = llmw_json_count(segment, "partIndex");
  bool has_part = index >= 0 && (uint64_t)index < LLMW_PART_COUNT(candidate->parts);
  llmw_part *bases[] = {has_part ? LLMW_PARTS(candidate->parts)[index] : NULL, NULL,
                        candidate->latest_prose[LLMW_PART_TEXT]};
  for (int unit = LLMW_UNIT_BYTES; text && unit <= LLMW_UNIT_CODE_POINTS; unit++) {
    for (size_t i = 0; i < LLMW_COUNT(bases); i++) {
      llmw_cite guess = {
          .part = bases[i], .unit = (llmw_text_unit)unit, .start = cite.start, .end = cite.end};
      if (covers(candidate, &guess, text)) return guess;
    }
  }
  if (bases[0] && bases[0]->kind == LLMW_PART_TEXT) cite.part = bases[0];
  return cite;
}

static void read_support(llmw_candidate *candidate, llmw_json *support) {
  llmw_cite cite = span_of(candidate, llmw_json_get(support, "segment"));
  LLMW_EACH_ITEM (index, llmw_json_get(support, "groundingChunkIndices")) {
    cite.source =
        llmw_recall(candidate, llmw_label_number(SCOPE_CHUNK, llmw_text_number(index->source, 1)));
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
    size_t index = llmw_tally(candidate, SCOPE_CHUNK);
    llmw_remember(candidate, llmw_label_number(SCOPE_CHUNK, (int64_t)index), source);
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
    llmw_cite cite = span_of(candidate, recited);
    cite.source =
        llmw_source_for(candidate, llmw_json_get(recited, "uri"), llmw_json_get(recited, "title"));
    cite.raw = recited;
    llmw_add_citation(candidate, &cite);
  }
}
