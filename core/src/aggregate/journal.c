/* The queue of chunks. Pulling one swaps its view with the shown one; swapping again undoes that.
 */
#include "aggregate/internal.h"
#include "aggregate/turn.h"

static llmw_entry *entry_at(const llmw_journal *journal, size_t index) {
  return &LLMW_ITEMS(llmw_entry, journal->entries)[index];
}

static llmw_entry *add_entry(llmw_candidate *candidate, llmw_chunk_type type, llmw_view *shown) {
  llmw_entry *entry = llmw_buffer_extend(&candidate->response->journal.entries, sizeof *entry);
  if (!entry) {
    candidate->response->lacks_memory = true;
    return NULL;
  }
  entry->type = type;
  entry->shown = shown;
  entry->facts = 0;
  entry->candidate = candidate;
  return entry;
}

void llmw_record(llmw_candidate *candidate, llmw_chunk_type type, llmw_view *shown, size_t len) {
  llmw_forbid_replay(candidate->response);
  llmw_entry *entry = add_entry(candidate, type, shown);
  if (!entry) return;
  entry->view = (llmw_view){.len = len, .state = LLMW_STATE_OPEN};
  entry->part = NULL;
}

void llmw_tell(llmw_part *part, llmw_chunk_type type) {
  if (!part->now.state) llmw_give_place(part);
  llmw_entry *entry = add_entry(part->candidate, type, &part->shown);
  if (!entry) return;
  entry->view = part->now;
  entry->part = part;
  part->told_details = part->now.details;
}

static void tell_updates(llmw_journal *journal) {
  for (size_t i = 0; i < LLMW_PART_COUNT(journal->updated_parts); i++) {
    llmw_part *part = LLMW_PARTS(journal->updated_parts)[i];
    if (part->now.state && part->now.details == part->told_details) continue;
    llmw_chunk_type type = part->now.state ? LLMW_CHUNK_PART_UPDATE : LLMW_CHUNK_PART;
    bool is_open_call = part->kind == LLMW_PART_CALL && part->now.state <= LLMW_STATE_OPEN;
    llmw_tell(part, is_open_call ? LLMW_CHUNK_TOOL_ARGUMENTS : type);
  }
  llmw_buffer_recycle(&journal->updated_parts);
}

/* New facts ride on the event's first chunk. Only usage is worth a chunk of its own. */
static void tell_facts(llmw_response *response) {
  llmw_journal *journal = &response->journal;
  if (journal->event_start == LLMW_ITEM_COUNT(llmw_entry, journal->entries)) {
    if (!journal->has_new_usage) return;
    llmw_record(&response->first, LLMW_CHUNK_USAGE, &response->usage_shown, 0);
  }
  llmw_push(response, &journal->facts, &response->facts, sizeof response->facts);
  if (response->lacks_memory) return;
  entry_at(journal, journal->event_start)->facts =
      (uint32_t)LLMW_ITEM_COUNT(llmw_facts, journal->facts);
  journal->has_new_facts = journal->has_new_usage = false;
}

void llmw_end_event(llmw_response *response) {
  llmw_journal *journal = &response->journal;
  if (journal->updated_parts.len) tell_updates(journal);
  if (journal->has_new_facts) tell_facts(response);
  if (response->scratch.capacity || response->scratch.failed) {
    llmw_check(response, llmw_scratch(response));
  }
  journal->event_start = LLMW_ITEM_COUNT(llmw_entry, journal->entries);
}

static void swap(llmw_journal *journal, llmw_entry *entry) {
  llmw_view view = *entry->shown;
  *entry->shown = entry->view;
  entry->view = view;
  if (!entry->facts) return;
  llmw_facts *kept = &LLMW_ITEMS(llmw_facts, journal->facts)[entry->facts - 1];
  llmw_facts facts = journal->shown_facts;
  journal->shown_facts = *kept;
  *kept = facts;
}

static void describe_part(const llmw_entry *entry, llmw_chunk *chunk) {
  const llmw_part *part = entry->part;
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

void llmw_pull(llmw_response *response, llmw_chunk *chunk) {
  llmw_entry *entry = entry_at(&response->journal, response->journal.pulled++);
  swap(&response->journal, entry);
  chunk->type = entry->type;
  chunk->candidate = entry->candidate->index;
  chunk->part = chunk->call = 0;
  chunk->text = chunk->call_id = chunk->call_name = LLMW_NO_TEXT;
  chunk->has_details = entry->facts || entry->type > LLMW_CHUNK_INPUT_TRANSCRIPT;
  if (entry->part) {
    describe_part(entry, chunk);
  } else if (entry->type == LLMW_CHUNK_INPUT_TRANSCRIPT) {
    const char *heard = llmw_buffer_text(&response->input_transcript).data;
    chunk->text = llmw_text_between(heard + entry->view.len, heard + entry->shown->len);
  } else if (entry->type == LLMW_CHUNK_CITATION) {
    const llmw_part *part =
        LLMW_ITEMS(llmw_citation, entry->candidate->citations)[entry->view.len].part;
    chunk->part = part ? part->index : 0;
  }
}

const llmw_entry *llmw_pulled_entry(const llmw_response *response) {
  return entry_at(&response->journal, response->journal.pulled - 1);
}

const llmw_facts *llmw_facts_before(const llmw_response *response, const llmw_entry *entry) {
  const llmw_journal *journal = &response->journal;
  if (!entry->facts) return &journal->shown_facts;
  return &LLMW_ITEMS(llmw_facts, journal->facts)[entry->facts - 1];
}

void llmw_seek(llmw_response *response, size_t pulled) {
  llmw_journal *journal = &response->journal;
  while (journal->pulled > pulled) swap(journal, entry_at(journal, --journal->pulled));
  while (journal->pulled < pulled) swap(journal, entry_at(journal, journal->pulled++));
}

void llmw_forget_pulled(llmw_response *response) {
  llmw_journal *journal = &response->journal;
  if (llmw_has_chunk(response)) return;
  llmw_buffer_recycle(&journal->entries);
  llmw_buffer_recycle(&journal->facts);
  journal->pulled = journal->event_start = 0;
}
