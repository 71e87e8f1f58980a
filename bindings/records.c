#include "records.h"

#include "aggregate/turn.h"
#include "formats/llmweave/read_response.h"
#include "stored/stored.h"
#include "json/write.h"

enum {
  LOW_BITS = 30
};

LLMW_OUT_OF_LINE static void add_word(llmw_batch *batch, int32_t word) {
  int32_t *added = llmw_buffer_extend(&batch->records, sizeof word);
  if (added) *added = word;
}

static int32_t length_of(llmw_string text) {
  return (int32_t)llmw_utf8_measure(text, LLMW_UNIT_UTF16);
}

LLMW_OUT_OF_LINE static void add_string(llmw_batch *batch, llmw_string text) {
  add_word(batch, length_of(text));
  llmw_buffer_add(&batch->text, text);
}

void llmw_batch_add(llmw_batch *batch, int32_t kind, uint32_t candidate, int32_t part,
                    llmw_string text) {
  int32_t *words = llmw_buffer_extend(&batch->records, 4 * sizeof *words);
  if (!words) return;
  words[0] = kind;
  words[1] = (int32_t)candidate;
  words[2] = part;
  words[3] = length_of(text);
  llmw_buffer_add(&batch->text, text);
}

void llmw_batch_extend(llmw_batch *batch, llmw_string text) {
  if (!batch->records.failed) *llmw_batch_last_word(batch) += length_of(text);
  llmw_buffer_add(&batch->text, text);
}

void llmw_batch_add_identity(llmw_batch *batch, llmw_response *response) {
  llmw_identity identity = llmw_shown_identity(response);
  add_word(batch, LLMW_RECORD_IDENTITY);
  add_string(batch, identity.id);
  add_string(batch, identity.model);
  add_string(batch, identity.dialect);
  add_word(batch, response->queue.shown_metadata.is_run != 0);
  add_word(batch, identity.is_stored);
  add_string(batch, identity.is_stored ? llmw_relayed_stream_id(response) : LLMW_NO_TEXT);
}

static void add_metadata(llmw_batch *batch, llmw_response *response, const llmw_metadata *before) {
  const llmw_metadata *now = &response->queue.shown_metadata;
  if (!llmw_scan_equal((const char *)now, (const char *)before, offsetof(llmw_metadata, usage)))
    llmw_batch_add_identity(batch, response);
  int64_t counts[LLMW_STORED_COUNTS];
  if (llmw_is_same_usage(&now->usage, &before->usage) || !llmw_stored_counts(counts, &now->usage))
    return;
  add_word(batch, LLMW_RECORD_USAGE);
  for (size_t i = 0; i < LLMW_STORED_COUNTS; i++) {
    add_word(batch, (int32_t)(counts[i] >> LOW_BITS));
    add_word(batch, (int32_t)(counts[i] & ((1 << LOW_BITS) - 1)));
  }
  add_word(batch, now->usage.is_incomplete != 0);
}

static void add_part(llmw_batch *batch, llmw_part *part, llmw_view before) {
  add_word(batch, LLMW_RECORD_PART);
  add_word(batch, (int32_t)part->kind);
  add_word(batch, (int32_t)part->shown.state);
  add_word(batch, part->shown.is_custom * LLMW_PART_IS_CUSTOM |
                      part->is_redacted * LLMW_PART_IS_REDACTED |
                      part->has_json_args * LLMW_PART_IS_JSON);
  add_word(batch, (int32_t)part->call_index);
  for (int i = 0; i < LLMW_DETAIL_COUNT; i++) {
    llmw_string detail = llmw_part_detail(part, part->shown, (llmw_detail)i);
    llmw_string known = llmw_part_detail(part, before, (llmw_detail)i);
    if (detail.len == known.len && (detail.data == known.data || !detail.len)) {
      add_word(batch, LLMW_RECORD_SAME);
    } else {
      add_string(batch, detail);
    }
  }
}

/* Many citations share a source, and with it a passage that can be long. */
static void add_shared_string(llmw_batch *batch, llmw_response *response, llmw_string_ref ref,
                              llmw_map *sent) {
  size_t key = ref.len ? ref.at + 1 : 0;
  llmw_map_value *uses = key ? llmw_map_at(sent, key) : NULL;
  add_word(batch, (int32_t)key);
  if (uses && uses->number++) {
    add_word(batch, LLMW_RECORD_SAME);
  } else {
    add_string(batch, llmw_stored_string(response, ref));
  }
}

static void add_citation(llmw_batch *batch, const llmw_entry *entry, llmw_map *sent) {
  llmw_candidate *candidate = entry->candidate;
  const llmw_citation *citation = &LLMW_ITEMS(llmw_citation, candidate->citations)[entry->view.len];
  llmw_source source = llmw_source_of(candidate, citation);
  const llmw_string_ref strings[] = {source.url, source.title, citation->cited_text,
                                     citation->json};
  int32_t part = citation->part ? (int32_t)citation->part->index : LLMW_RECORD_NO_PART;
  llmw_batch_add(batch, LLMW_CHUNK_CITATION, candidate->index, part, LLMW_NO_TEXT);
  add_word(batch, LLMW_RECORD_CITATION);
  add_word(batch, llmw_has_span(citation) ? (int32_t)citation->start.in[LLMW_UNIT_UTF16] : -1);
  add_word(batch, (int32_t)citation->end.in[LLMW_UNIT_UTF16]);
  for (size_t i = 0; i < LLMW_COUNT(strings); i++)
    add_shared_string(batch, candidate->response, strings[i], sent);
}

/* What is rare, or open to members of any name, crosses as the JSON of its members. */
static void add_members(llmw_batch *batch, llmw_response *response, const llmw_entry *entry) {
  llmw_batch_add(batch, (int32_t)entry->type, 0, LLMW_RECORD_NO_PART, LLMW_NO_TEXT);
  if (entry->type == LLMW_CHUNK_USAGE) return;
  size_t start = batch->text.len;
  llmw_buffer_add_char(&batch->text, '{');
  if (entry->type == LLMW_CHUNK_LAST) llmw_write_turn_state(&batch->text, response);
  llmw_write_news(&batch->text, response, entry);
  if (entry->type == LLMW_CHUNK_LAST) llmw_write_usage_extras(&batch->text, response);
  llmw_write_close(&batch->text, '}');
  if (batch->records.failed) return;
  *llmw_batch_last_word(batch) = length_of(llmw_text_from(llmw_buffer_text(&batch->text), start));
}

LLMW_OUT_OF_LINE static void add_with_details(llmw_batch *batch, llmw_response *response,
                                              const llmw_chunk *chunk, llmw_map *sent) {
  const llmw_entry *entry = llmw_pulled_entry(response);
  llmw_part *part = entry->part;
  if (part) {
    llmw_string text =
        chunk->type == LLMW_CHUNK_PART ? llmw_part_text(part, part->shown) : chunk->text;
    llmw_batch_add(batch, (int32_t)chunk->type, chunk->candidate, (int32_t)chunk->part, text);
    if (part->shown.details != entry->view.details || part->shown.state != entry->view.state)
      add_part(batch, part, entry->view);
  } else if (chunk->type == LLMW_CHUNK_CITATION) {
    add_citation(batch, entry, sent);
  } else {
    add_members(batch, response, entry);
  }
  if (entry->metadata) add_metadata(batch, response, llmw_metadata_before(response, entry));
}

void llmw_batch_add_chunk(llmw_batch *batch, llmw_response *response, const llmw_chunk *chunk,
                          llmw_map *sent) {
  bool is_delta = chunk->type <= LLMW_CHUNK_TOOL_ARGUMENTS && !chunk->has_details;
  if (is_delta && llmw_pulled_entry(response)->view.state) {
    llmw_batch_add(batch, (int32_t)chunk->type, chunk->candidate, (int32_t)chunk->part,
                   chunk->text);
  } else {
    add_with_details(batch, response, chunk, sent);
  }
}
