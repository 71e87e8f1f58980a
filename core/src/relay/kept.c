/* The writer's copy of the answer, since an event says only what is new. */
#include <stdlib.h>

#include "relay/writer.h"

static uint64_t key_of_part(uint32_t candidate, int64_t index) {
  return llmw_label_number((llmw_label)candidate + 1, index);
}

/* A zeroed object, which `list` owns and `map` finds. */
static void *add_object(llmw_relay_writer *writer, size_t size, llmw_buffer *list, llmw_map *map,
                        uint64_t key) {
  llmw_map_value *place = llmw_map_at(map, key);
  void *object = place ? calloc(1, size) : NULL;
  if (object) llmw_buffer_add_bytes(list, (const void *)&object, sizeof object);
  if (!object || list->failed) {
    free(object);
    writer->lacks_memory = true;
    return NULL;
  }
  place->pointer = object;
  return object;
}

llmw_kept_candidate *llmw_kept_candidate_at(llmw_relay_writer *writer, uint32_t index) {
  llmw_kept_answer *answer = &writer->answer;
  uint64_t key = (uint64_t)index + 1;
  llmw_kept_candidate *candidate = (void *)llmw_map_get(&answer->candidate_by_index, key).pointer;
  if (candidate) return candidate;
  candidate =
      add_object(writer, sizeof *candidate, &answer->candidates, &answer->candidate_by_index, key);
  if (candidate) candidate->index = index;
  return candidate;
}

llmw_kept_part *llmw_find_kept_part(llmw_relay_writer *writer, uint32_t candidate, int64_t index) {
  return (void *)llmw_map_get(&writer->answer.part_by_index, key_of_part(candidate, index)).pointer;
}

static llmw_kept_part *add_part(llmw_relay_writer *writer, const llmw_response_event *event) {
  llmw_kept_candidate *candidate = llmw_kept_candidate_at(writer, event->candidate);
  if (!candidate) return NULL;
  llmw_kept_part *part =
      add_object(writer, sizeof *part, &candidate->parts, &writer->answer.part_by_index,
                 key_of_part(event->candidate, event->part));
  if (!part) return NULL;
  for (int i = 0; i < LLMW_DETAIL_COUNT; i++) part->info.details[i] = LLMW_NO_TEXT;
  part->info.kind = event->info->kind;
  part->candidate = candidate;
  part->position = LLMW_KEPT_PART_COUNT(candidate) - 1;
  part->dialect = writer->reply.dialect;
  if (event->part >= candidate->next_index) candidate->next_index = event->part + 1;
  return part;
}

/* Returns whether any detail is new. */
static bool update(llmw_relay_writer *writer, llmw_kept_part *part, const llmw_part_info *info) {
  llmw_part_info *known = &part->info;
  bool is_new = false;
  known->state = info->state;
  known->call_index = info->call_index;
  known->is_custom = info->is_custom;
  known->is_redacted |= info->is_redacted;
  known->has_json_args = info->has_json_args;
  for (int i = 0; i < LLMW_DETAIL_COUNT; i++) {
    if (!info->details[i].len || llmw_text_equal(info->details[i], known->details[i])) continue;
    is_new = true;
    known->details[i] = llmw_keep_text(writer, &part->details[i], info->details[i]);
    if (i == LLMW_DETAIL_MEMBERS) llmw_parse_for(&writer->reply, &part->members, known->details[i]);
  }
  return is_new;
}

llmw_kept_part *llmw_keep_part(llmw_relay_writer *writer, llmw_passed_event *passed) {
  llmw_response_event *event = &passed->event;
  llmw_kept_part *part = llmw_find_kept_part(writer, event->candidate, event->part);
  passed->is_first = event->info && (!part || part->info.kind != event->info->kind);
  if (passed->is_first) part = add_part(writer, event);
  if (!part) return NULL;
  if (event->info) passed->has_new_details = update(writer, part, event->info);
  event->info = &part->info;
  return writer->lacks_memory ? NULL : part;
}

llmw_string llmw_keep_passage(llmw_relay_writer *writer, llmw_string text) {
  llmw_kept_answer *answer = &writer->answer;
  if (!text.len) return LLMW_NO_TEXT;
  size_t *number = llmw_number_for(&writer->reply, &answer->passage_by_hash, text, 0);
  if (*number) {
    llmw_string known = llmw_buffer_text(&LLMW_ITEMS(llmw_buffer, answer->passages)[*number - 1]);
    if (llmw_text_equal(known, text)) return known;
  }
  llmw_buffer *copy = llmw_buffer_extend(&answer->passages, sizeof *copy);
  llmw_check_memory(&writer->reply, &answer->passages);
  if (!copy) return LLMW_NO_TEXT;
  *copy = (llmw_buffer){0};
  *number = LLMW_ITEM_COUNT(llmw_buffer, answer->passages);
  return llmw_keep_text(writer, copy, text);
}

static void free_part(llmw_kept_part *part) {
  for (int i = 0; i < LLMW_DETAIL_COUNT; i++) llmw_buffer_free(&part->details[i]);
  llmw_document_free(&part->members);
  llmw_buffer_free(&part->text);
  llmw_buffer_free(&part->client_id);
  free(part);
}

static void free_candidate(llmw_kept_candidate *candidate) {
  for (size_t i = 0; i < LLMW_KEPT_PART_COUNT(candidate); i++)
    free_part(LLMW_KEPT_PARTS(candidate)[i]);
  llmw_buffer_free(&candidate->parts);
  llmw_buffer_free(&candidate->last_envelope);
  llmw_buffer_free(&candidate->reason);
  llmw_buffer_free(&candidate->provider_reason);
  llmw_buffer_free(&candidate->extras);
  llmw_document_free(&candidate->parsed_extras);
  free(candidate);
}

void llmw_forget_turn(llmw_kept_answer *answer) {
  llmw_map_free(&answer->part_by_index);
  llmw_map_free(&answer->cancelled_ids);
  llmw_map_free(&answer->answered_ids);
  llmw_map_free(&answer->searched_by_name);
  answer->has_results = false;
}

void llmw_forget_answer(llmw_kept_answer *answer) {
  llmw_forget_turn(answer);
  for (size_t i = 0; i < LLMW_ITEM_COUNT(llmw_kept_candidate *, answer->candidates); i++)
    free_candidate(LLMW_ITEMS(llmw_kept_candidate *, answer->candidates)[i]);
  for (size_t i = 0; i < LLMW_ITEM_COUNT(llmw_stretch, answer->stretches); i++)
    llmw_buffer_free(&LLMW_ITEMS(llmw_stretch, answer->stretches)[i].envelope);
  for (size_t i = 0; i < LLMW_ITEM_COUNT(llmw_buffer, answer->passages); i++)
    llmw_buffer_free(&LLMW_ITEMS(llmw_buffer, answer->passages)[i]);
  llmw_buffer_free(&answer->candidates);
  llmw_buffer_free(&answer->stretches);
  llmw_buffer_free(&answer->citations);
  llmw_buffer_free(&answer->passages);
  llmw_map_free(&answer->candidate_by_index);
  llmw_map_free(&answer->passage_by_hash);
  llmw_map_free(&answer->seen_ids);
}
