/* An answer's citations as Gemini's groundingMetadata. */
#include "base/offset_index.h"
#include "formats/gemini/write_response.h"

typedef struct grounding {
  llmw_buffer text;
  llmw_offset_index offsets;
  llmw_map chunk_numbers; /* From 1. */
  size_t chunk_count;
  llmw_buffer chunks;
  llmw_buffer supports;
} grounding;

static size_t chunk_for(llmw_reply *reply, grounding *self, const llmw_cited *cited) {
  size_t *number = llmw_number_for(reply, &self->chunk_numbers, cited->url,
                                   (int64_t)(llmw_text_hash(1, cited->title) >> 1));
  if (*number) return *number - 1;
  llmw_buffer *out = &self->chunks;
  llmw_write_open(out, NULL, '{');
  llmw_write_open(out, llmw_text_is_like(cited->url, "http*") ? "web" : "retrievedContext", '{');
  llmw_write_text(out, "uri", cited->url);
  llmw_write_text(out, "title", cited->title);
  llmw_buffer_add_literal(out, "}}");
  *number = ++self->chunk_count;
  return *number - 1;
}

static size_t bytes_before(grounding *self, int64_t units) {
  return llmw_offset_index_find(&self->offsets, llmw_buffer_text(&self->text), LLMW_UNIT_UTF16,
                                (uint64_t)units)
      .in[LLMW_UNIT_BYTES];
}

static void add_citation(llmw_reply *reply, grounding *self, const llmw_cited *cited) {
  size_t chunk = chunk_for(reply, self, cited);
  if (cited->start < 0 || cited->end < cited->start) return;
  const char *text = llmw_buffer_text(&self->text).data;
  size_t start = bytes_before(self, cited->start);
  size_t end = bytes_before(self, cited->end);
  llmw_buffer *out = &self->supports;
  llmw_write_open(out, NULL, '{');
  llmw_write_open(out, "segment", '{');
  llmw_write_count(out, "startIndex", (int64_t)start);
  llmw_write_count(out, "endIndex", (int64_t)end);
  llmw_write_string(out, "text", llmw_text_between(text + start, text + end));
  llmw_buffer_add_literal(out, "},\"groundingChunkIndices\":[");
  llmw_buffer_add_number(out, chunk);
  llmw_buffer_add_literal(out, "]}");
}

static void write_and_free(llmw_reply *reply, const char *key, llmw_buffer *items) {
  llmw_write_open(&reply->out, key, '[');
  llmw_buffer_add(&reply->out, llmw_buffer_text(items));
  llmw_write_close(&reply->out, ']');
  llmw_check_memory(reply, items);
  llmw_buffer_free(items);
}

void llmw_write_gemini_grounding(llmw_reply *reply, uint32_t candidate, bool renumbers_parts) {
  llmw_buffer *out = &reply->out;
  size_t start = out->len;
  llmw_write_grounding_metadata(reply, candidate, "*");
  bool counts_parts = llmw_text_find(llmw_text_from(llmw_buffer_text(out), start),
                                     LLMW_LITERAL("\"partIndex\":")) != LLMW_NOT_FOUND;
  if (!llmw_citation_count(reply) || (!reply->turn && !(counts_parts && renumbers_parts))) return;
  out->len = start;
  grounding self = {0};
  for (size_t i = 0; i < llmw_part_count(reply); i++) {
    llmw_reply_part part = llmw_part_in(reply, i);
    if (part.candidate == candidate && part.kind == LLMW_PART_TEXT)
      llmw_buffer_add(&self.text, part.text);
  }
  for (size_t i = 0; i < llmw_citation_count(reply); i++) {
    llmw_reply_citation citation = llmw_citation_in(reply, i);
    if (citation.candidate == candidate) add_citation(reply, &self, &citation.cited);
  }
  if (!llmw_write_grounding_metadata(reply, candidate,
                                     "webSearchQueries|imageSearchQueries|retrievalQueries|"
                                     "sourceFlaggingUris|searchEntryPoint|retrievalMetadata|"
                                     "googleMapsWidgetContextToken")) {
    llmw_write_open(out, "groundingMetadata", '{');
  } else if (!out->failed) {
    out->len--; /* Its closing brace. */
  }
  write_and_free(reply, "groundingChunks", &self.chunks);
  write_and_free(reply, "groundingSupports", &self.supports);
  llmw_write_close(out, '}');
  llmw_check_memory(reply, &self.text);
  llmw_check_memory(reply, &self.offsets.marks);
  llmw_buffer_free(&self.text);
  llmw_buffer_free(&self.offsets.marks);
  llmw_map_free(&self.chunk_numbers);
}
