/* Citations in the form of Gemini's groundingMetadata, for the providers that do not send it. */
#include "aggregate/internal.h"
#include "json/write.h"

static void write_chunk(llmw_buffer *out, llmw_response *response, const llmw_source *source) {
  llmw_string url = llmw_stored_string(response, source->url);
  llmw_write_open(out, NULL, '{');
  llmw_write_open(out, llmw_text_is_like(url, "http*") ? "web" : "retrievedContext", '{');
  llmw_write_text(out, "uri", url);
  llmw_write_text(out, "title", llmw_stored_string(response, source->title));
  llmw_write_close(out, '}');
  llmw_write_close(out, '}');
}

static void write_support(llmw_buffer *out, const char *text, const llmw_citation *citation) {
  size_t start = citation->start.in[LLMW_UNIT_BYTES];
  size_t end = citation->end.in[LLMW_UNIT_BYTES];
  llmw_write_open(out, NULL, '{');
  llmw_write_open(out, "segment", '{');
  llmw_write_count(out, "startIndex", (int64_t)start);
  llmw_write_count(out, "endIndex", (int64_t)end);
  llmw_write_string(out, "text", llmw_text_between(text + start, text + end));
  llmw_write_close(out, '}');
  llmw_write_open(out, "groundingChunkIndices", '[');
  llmw_write_count(out, NULL, (int64_t)citation->source - 1);
  llmw_write_close(out, ']');
  llmw_write_close(out, '}');
}

void llmw_write_grounding(llmw_buffer *out, llmw_candidate *candidate) {
  if (llmw_write_extras(out, "groundingMetadata", candidate, LLMW_EXTRA_GROUNDING)) return;
  if (!candidate->citations.len) return;
  llmw_write_open(out, "groundingMetadata", '{');
  llmw_write_open(out, "groundingChunks", '[');
  for (size_t i = 0; i < LLMW_ITEM_COUNT(llmw_source, candidate->sources); i++) {
    write_chunk(out, candidate->response, &LLMW_ITEMS(llmw_source, candidate->sources)[i]);
  }
  llmw_write_close(out, ']');
  llmw_write_open(out, "groundingSupports", '[');
  const char *text = llmw_buffer_text(&candidate->prose[LLMW_PART_TEXT]).data;
  for (size_t i = 0; i < LLMW_ITEM_COUNT(llmw_citation, candidate->citations); i++) {
    const llmw_citation *citation = &LLMW_ITEMS(llmw_citation, candidate->citations)[i];
    if (llmw_has_span(citation)) write_support(out, text, citation);
  }
  llmw_write_close(out, ']');
  llmw_write_close(out, '}');
}
