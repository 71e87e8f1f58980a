/* The queue of chunks. Pulling one swaps its view with the shown one; swapping again undoes that.
 */
#include "aggregate/internal.h"
#include "aggregate/turn.h"

static llmw_queue *queue_of(llmw_response *response) { return &llmw_uncounted(response)->queue; }

static llmw_entry *entry_at(llmw_queue *queue, size_t index) {
  return &LLMW_ITEMS(llmw_entry, queue->entries)[index];
}

static llmw_entry *add_entry(llmw_candidate *candidate, llmw_chunk_type type, llmw_view *shown) {
  llmw_entry *entry = llmw_buffer_extend(&queue_of(candidate->response)->entries, sizeof *entry);
  if (!entry) {
    llmw_edit(candidate->response)->lacks_memory = true;
    return NULL;
  }
  entry->type = type;
  entry->shown = shown;
  entry->metadata = 0;
  entry->candidate = candidate;
  return entry;
}

void llmw_emit(llmw_candidate *candidate, llmw_chunk_type type, llmw_view *shown, size_t len) {
  llmw_entry *entry = add_entry(candidate, type, shown);
  if (!entry) return;
  entry->view = (llmw_view){.len = len, .state = LLMW_STATE_OPEN};
  entry->part = NULL;
}

static void add_part_entry(struct llmw_part *part, llmw_chunk_type type) {
  if (part->is_hidden) return;
  if (!part->now.state) llmw_assign_index(part);
  llmw_entry *entry = add_entry(part->candidate, type, &part->shown);
  if (!entry) return;
  entry->view = part->now;
  entry->part = part;
  part->emitted_details = part->now.details;
}

void llmw_emit_part(llmw_part *part, llmw_chunk_type type) {
  add_part_entry(llmw_edit(part), type);
}

void llmw_emit_delta(llmw_part *part) {
  add_part_entry(llmw_uncounted(part), (llmw_chunk_type)part->kind);
}

static void emit_updates(llmw_queue *queue) {
  for (size_t i = 0; i < LLMW_PART_COUNT(queue->updated_parts); i++) {
    llmw_part *part = LLMW_PARTS(queue->updated_parts)[i];
    if (part->now.state && part->now.details == part->emitted_details) continue;
    llmw_chunk_type type = part->now.state ? LLMW_CHUNK_PART_UPDATE : LLMW_CHUNK_PART;
    bool is_open_call = part->kind == LLMW_PART_CALL && part->now.state <= LLMW_STATE_OPEN;
    llmw_emit_part(part, is_open_call ? LLMW_CHUNK_TOOL_ARGUMENTS : type);
  }
  llmw_buffer_recycle(&queue->updated_parts);
}

/* New metadata rides on the event's first chunk. Only usage is worth a chunk of its own. */
static void emit_metadata(llmw_response *response) {
  llmw_queue *queue = queue_of(response);
  if (queue->event_start == LLMW_ITEM_COUNT(llmw_entry, queue->entries)) {
    if (!queue->has_new_usage) return;
    llmw_emit(&response->first, LLMW_CHUNK_USAGE, &llmw_edit(response)->usage_shown, 0);
  }
  llmw_push(response, &queue->metadata, &response->metadata, sizeof response->metadata);
  if (response->lacks_memory) return;
  entry_at(queue, queue->event_start)->metadata =
      (uint32_t)LLMW_ITEM_COUNT(llmw_metadata, queue->metadata);
  queue->has_new_metadata = queue->has_new_usage = false;
}

void llmw_end_event(llmw_response *response) {
  llmw_queue *queue = queue_of(response);
  if (queue->updated_parts.len) emit_updates(queue);
  if (queue->has_new_metadata) emit_metadata(response);
  if (response->scratch.capacity || response->scratch.failed) {
    llmw_check_buffer(response, llmw_scratch(response));
  }
  queue->event_start = LLMW_ITEM_COUNT(llmw_entry, queue->entries);
}

static void swap(llmw_queue *queue, llmw_entry *entry) {
  llmw_view view = *entry->shown;
  *entry->shown = entry->view;
  entry->view = view;
  if (!entry->metadata) return;
  llmw_metadata *kept = &LLMW_ITEMS(llmw_metadata, queue->metadata)[entry->metadata - 1];
  llmw_metadata metadata = queue->shown_metadata;
  queue->shown_metadata = *kept;
  *kept = metadata;
}

static void describe_part(const llmw_entry *entry, llmw_chunk *chunk) {
  llmw_part *part = entry->part;
  chunk->part = part->index;
  chunk->has_details |= part->shown.details != entry->view.details;
  if (entry->type <= LLMW_CHUNK_TOOL_ARGUMENTS) {
    chunk->text = llmw_text_from(llmw_part_text(part, part->shown), entry->view.len);
  }
  if (part->kind != LLMW_PART_CALL) return;
  if (entry->type == LLMW_CHUNK_TOOL_CALL || entry->type == LLMW_CHUNK_INVALID_TOOL_CALL) {
    chunk->text = llmw_call_arguments(part, part->shown);
  }
  chunk->call = part->call_index;
  chunk->call_id = llmw_part_detail(part, part->shown, LLMW_DETAIL_ID);
  chunk->call_name = llmw_part_detail(part, part->shown, LLMW_DETAIL_NAME);
}

llmw_string llmw_entry_text(llmw_response *response, const llmw_entry *entry) {
  const char *all = entry->type == LLMW_CHUNK_INPUT_TRANSCRIPT ? response->input_transcript.data
                                                               : response->passed_members.data;
  return llmw_text_between(all + entry->view.len, all + entry->shown->len);
}

void llmw_pull(llmw_response *response, llmw_chunk *chunk) {
  llmw_queue *queue = queue_of(response);
  llmw_entry *entry = entry_at(queue, queue->pulled++);
  swap(queue, entry);
  chunk->type = entry->type;
  chunk->candidate = entry->candidate->index;
  chunk->part = chunk->call = 0;
  chunk->text = chunk->call_id = chunk->call_name = LLMW_NO_TEXT;
  chunk->has_details = entry->metadata || entry->type > LLMW_CHUNK_INPUT_TRANSCRIPT;
  if (entry->part) {
    describe_part(entry, chunk);
  } else if (entry->type == LLMW_CHUNK_INPUT_TRANSCRIPT || entry->type > LLMW_CHUNK_LAST) {
    chunk->text = llmw_entry_text(response, entry);
  } else if (entry->type == LLMW_CHUNK_CITATION) {
    llmw_part *part = LLMW_ITEMS(llmw_citation, entry->candidate->citations)[entry->view.len].part;
    chunk->part = part ? part->index : 0;
  }
}

const llmw_entry *llmw_pulled_entry(llmw_response *response) {
  return entry_at(queue_of(response), response->queue.pulled - 1);
}

const llmw_metadata *llmw_metadata_before(llmw_response *response, const llmw_entry *entry) {
  const llmw_queue *queue = &response->queue;
  if (!entry->metadata) return &queue->shown_metadata;
  return &LLMW_ITEMS(llmw_metadata, queue->metadata)[entry->metadata - 1];
}

void llmw_seek(llmw_response *response, size_t pulled) {
  llmw_queue *queue = queue_of(response);
  while (queue->pulled > pulled) swap(queue, entry_at(queue, --queue->pulled));
  while (queue->pulled < pulled) swap(queue, entry_at(queue, queue->pulled++));
}

void llmw_forget_pulled(llmw_response *response) {
  llmw_queue *queue = queue_of(response);
  if (llmw_has_chunk(response)) return;
  llmw_buffer_recycle(&queue->entries);
  llmw_buffer_recycle(&queue->metadata);
  queue->pulled = queue->event_start = 0;
}
