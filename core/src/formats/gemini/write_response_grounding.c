/* Citations, as Gemini's grounding. https://ai.google.dev/api/generate-content#GroundingMetadata */
#include "base/utf8.h"
#include "formats/gemini/write_response.h"

/* For each UTF-16 unit of the candidate's text, and for its end, the offset in bytes. */
static void list_offsets(llmw_reply *reply, uint32_t candidate, llmw_buffer *offsets) {
  uint32_t offset = 0;
  for (size_t i = 0; i < llmw_part_count(reply); i++) {
    llmw_reply_part part = llmw_part_in(reply, i);
    if (part.kind != LLMW_PART_TEXT || part.candidate != candidate) continue;
    for (size_t at = 0; at < part.text.len; at++, offset++) {
      size_t units = llmw_utf8_measure((llmw_string){part.text.data + at, 1}, LLMW_UNIT_UTF16);
      while (units--) llmw_buffer_add_bytes(offsets, &offset, sizeof offset);
    }
  }
  llmw_buffer_add_bytes(offsets, &offset, sizeof offset);
  llmw_check_memory(reply, offsets);
}

static void write_chunk(llmw_buffer *out, const llmw_cited *cited) {
  llmw_write_open(out, NULL, '{');
  llmw_write_open(out, cited->url.len ? "web" : "retrievedContext", '{');
  llmw_write_text(out, "uri", cited->url);
  llmw_write_text(out, "title", cited->title);
  llmw_buffer_add_literal(out, "}}");
}

static void write_support(llmw_buffer *out, const llmw_cited *cited, const llmw_buffer *offsets,
                          size_t chunk) {
  int64_t count = (int64_t)LLMW_ITEM_COUNT(uint32_t, *offsets);
  if (cited->start < 0 || cited->start > cited->end || cited->end >= count) return;
  llmw_write_open(out, NULL, '{');
  llmw_write_open(out, "segment", '{');
  llmw_write_count(out, "startIndex", LLMW_ITEMS(uint32_t, *offsets)[cited->start]);
  llmw_write_count(out, "endIndex", LLMW_ITEMS(uint32_t, *offsets)[cited->end]);
  llmw_write_close(out, '}');
  llmw_write_open(out, "groundingChunkIndices", '[');
  llmw_write_count(out, NULL, (int64_t)chunk);
  llmw_buffer_add_literal(out, "]}");
}

void llmw_write_gemini_grounding(llmw_reply *reply, uint32_t candidate) {
  if (reply->dialect == LLMW_DIALECT_GEMINI &&
      llmw_write_grounding_metadata(reply, "groundingMetadata", candidate))
    return;
  llmw_buffer *out = &reply->out;
  llmw_buffer offsets = {0};
  llmw_buffer supports = {0};
  llmw_map chunks = {0}; /* By source, counted from 1. */
  size_t chunk_count = 0;
  for (size_t i = 0; i < llmw_citation_count(reply); i++) {
    llmw_reply_citation citation = llmw_citation_in(reply, i);
    const llmw_cited *cited = &citation.cited;
    llmw_string source = cited->url.len ? cited->url : cited->title;
    if (citation.candidate != candidate || !source.len) continue;
    if (!chunk_count) {
      list_offsets(reply, candidate, &offsets);
      llmw_write_open(out, "groundingMetadata", '{');
      llmw_write_open(out, "groundingChunks", '[');
    }
    size_t *chunk = llmw_number_for(reply, &chunks, source, 0);
    if (!*chunk) {
      *chunk = ++chunk_count;
      write_chunk(out, cited);
    }
    write_support(&supports, cited, &offsets, *chunk - 1);
  }
  if (chunk_count) {
    llmw_write_close(out, ']');
    llmw_write_open(out, "groundingSupports", '[');
    llmw_buffer_add(out, llmw_buffer_text(&supports));
    llmw_buffer_add_literal(out, "]}");
  }
  llmw_check_memory(reply, &supports);
  llmw_buffer_free(&supports);
  llmw_buffer_free(&offsets);
  llmw_map_free(&chunks);
}
