/* Other clients cannot take a call back, and a provider can withdraw one that it has completed, or
 * fail after it. So calls wait until their turn has ended. */
#include "aggregate/runnable.h"
#include "base/names.h"
#include "relay/writer.h"

static size_t *count_of(llmw_relay_writer *writer, llmw_map *map, llmw_string name) {
  return llmw_number_for(&writer->reply, map, name, 0);
}

void llmw_cancel_held_calls(llmw_relay_writer *writer, llmw_json *ids) {
  LLMW_EACH_ITEM (id, ids) ++*count_of(writer, &writer->answer.cancelled_ids, llmw_json_text(id));
}

static bool may_run(llmw_relay_writer *writer, const llmw_kept_part *part) {
  const llmw_ending *ending = &part->candidate->ending;
  llmw_string id = part->info.details[LLMW_DETAIL_ID];
  bool is_valid = part->info.kind == LLMW_PART_CALL && part->info.state == LLMW_STATE_COMPLETE &&
                  !llmw_member_of_part(part, "withheld") &&
                  !*count_of(writer, &writer->answer.cancelled_ids, id);
  return llmw_is_runnable(is_valid, (llmw_turn_end){.finish = ending->finish,
                                                    .has_failed = ending->error != NULL,
                                                    .is_interrupted = ending->is_interrupted});
}

/* Some providers number their calls afresh in each answer, and clients take an id that they have
 * seen for the same call. request/decode.c takes the mark off again. */
static void make_id_unique(llmw_relay_writer *writer, llmw_kept_part *call, size_t *number) {
  llmw_string own = call->info.details[LLMW_DETAIL_ID];
  llmw_buffer *id = &call->client_id;
  while (*count_of(writer, &writer->answer.seen_ids, id->len ? llmw_buffer_text(id) : own) &&
         !writer->lacks_memory) {
    llmw_buffer_set(id, own);
    llmw_buffer_add_literal(id, LLMW_REPEATED_ID_MARK);
    llmw_buffer_add_number(id, ++*number);
    llmw_check_memory(&writer->reply, id);
  }
}

static size_t note_seen_ids(llmw_relay_writer *writer) {
  size_t count = 0;
  LLMW_EACH_ITEM (id, llmw_json_get(writer->reply.context, "callIds"))
    *count_of(writer, &writer->answer.seen_ids, llmw_json_text(id)) = ++count;
  return count;
}

void llmw_release_calls(llmw_relay_writer *writer, llmw_kept_candidate *candidate) {
  size_t number = 0;
  for (size_t i = candidate->turn_start; i < LLMW_KEPT_PART_COUNT(candidate); i++) {
    llmw_kept_part *part = LLMW_KEPT_PARTS(candidate)[i];
    candidate->settled = i;
    if (part->info.kind != LLMW_PART_CALL) continue;
    llmw_string id = part->info.details[LLMW_DETAIL_ID];
    part->is_runnable =
        may_run(writer, part) && !*count_of(writer, &writer->answer.answered_ids, id);
    if (part->is_runnable && !writer->format->is_for_page) {
      if (!candidate->released_calls) number = note_seen_ids(writer);
      make_id_unique(writer, part, &number);
    }
    candidate->released_calls += part->is_runnable;
    if (part->is_runnable || writer->format->is_for_page) llmw_hand_over_whole(writer, part);
  }
  candidate->settled = LLMW_KEPT_PART_COUNT(candidate);
}

/* A result without an id answers the first unanswered call of its tool. */
static llmw_string id_by_name(llmw_relay_writer *writer, llmw_string name) {
  llmw_kept_answer *answer = &writer->answer;
  llmw_kept_candidate *candidate = llmw_kept_candidate_at(writer, 0);
  if (!candidate) return LLMW_NO_TEXT;
  size_t i = *count_of(writer, &answer->searched_by_name, name);
  llmw_string id = LLMW_NO_TEXT;
  for (i = i ? i : candidate->turn_start; !id.len && i < LLMW_KEPT_PART_COUNT(candidate); i++) {
    const llmw_kept_part *part = LLMW_KEPT_PARTS(candidate)[i];
    const llmw_string *details = part->info.details;
    if (llmw_text_equal(details[LLMW_DETAIL_NAME], name) && may_run(writer, part) &&
        !*count_of(writer, &answer->answered_ids, details[LLMW_DETAIL_ID]))
      id = details[LLMW_DETAIL_ID];
  }
  *count_of(writer, &answer->searched_by_name, name) = i;
  return id;
}

llmw_string llmw_answer_held_call(llmw_relay_writer *writer, llmw_json *result) {
  llmw_string id = llmw_json_text_at(result, "id");
  if (!id.len) id = id_by_name(writer, llmw_json_text_at(result, "toolName"));
  if (!id.len) return id;
  ++*count_of(writer, &writer->answer.answered_ids, id);
  writer->answer.has_results = true;
  return id;
}
