#include "relay/held_calls.h"

typedef struct held_call {
  llmw_released_call call; /* Only the lengths of its strings, which lie in `strings` in order. */
  int64_t part;
} held_call;

static size_t *withdrawals_of_part(llmw_relay_writer *writer, llmw_held_calls *held,
                                   int64_t candidate, int64_t part) {
  int64_t key = (int64_t)llmw_label_number((llmw_label)candidate + 1, part);
  return llmw_relay_number(writer, &held->withdrawn, LLMW_NO_TEXT, key);
}

static llmw_string keep(llmw_held_calls *held, llmw_string text) {
  llmw_buffer_add(&held->strings, text);
  return (llmw_string){NULL, text.len};
}

static void hold(llmw_held_calls *held, const llmw_relay_chunk *chunk, llmw_json *call) {
  held_call added = {.part = chunk->part};
  added.call.candidate = chunk->candidate;
  added.call.is_runnable = !llmw_json_flag(call, "invalid");
  added.call.id = keep(held, llmw_json_text_at(call, "id"));
  added.call.name = keep(held, llmw_json_text_at(call, "name"));
  added.call.args = keep(held, llmw_json_source(llmw_json_get(call, "args")));
  added.call.args_text = keep(held, llmw_json_text_at(call, "argsText"));
  llmw_buffer_add_bytes(&held->calls, &added, sizeof added);
}

void llmw_relay_hold_calls(llmw_relay_writer *writer, llmw_held_calls *held,
                           const llmw_relay_chunk *chunk) {
  llmw_json *stored = chunk->stored;
  if (!stored) return;
  LLMW_EACH_ITEM (call, llmw_json_get(stored, "toolCalls")) hold(held, chunk, call);
  if (llmw_json_flag(stored, "partUpdate.invalid"))
    ++*withdrawals_of_part(writer, held, chunk->candidate, chunk->part);
  LLMW_EACH_ITEM (id, llmw_json_get(stored, "cancelledToolCallIds"))
    ++*llmw_relay_number(writer, &held->withdrawn, llmw_json_text(id), 0);
  held->is_turn_cut |= chunk->error || chunk->is_interrupted;
  writer->lacks_memory |= held->calls.failed || held->strings.failed;
}

/* The call at `index`, whose strings start at `at`, which it moves past them. NULL after the last.
 */
static llmw_released_call *call_at(llmw_relay_writer *writer, llmw_held_calls *held, size_t index,
                                   size_t *at) {
  if (writer->lacks_memory || index == LLMW_ITEM_COUNT(held_call, held->calls)) return NULL;
  held_call *next = &LLMW_ITEMS(held_call, held->calls)[index];
  llmw_released_call *call = &next->call;
  llmw_string *const strings[] = {&call->id, &call->name, &call->args, &call->args_text};
  for (size_t i = 0; i < LLMW_COUNT(strings); *at += strings[i++]->len)
    strings[i]->data = llmw_buffer_text(&held->strings).data + *at;
  call->is_runnable &= !held->is_turn_cut &&
                       !*withdrawals_of_part(writer, held, call->candidate, next->part) &&
                       !*llmw_relay_number(writer, &held->withdrawn, call->id, 0);
  return call;
}

void llmw_relay_release_calls(llmw_relay_writer *writer, llmw_held_calls *held,
                              llmw_call_writer *write) {
  const llmw_released_call *call;
  for (size_t i = 0, at = 0; (call = call_at(writer, held, i, &at)); i++) write(writer, call);
}

llmw_string llmw_relay_answer_call(llmw_relay_writer *writer, llmw_held_calls *held,
                                   llmw_json *result) {
  llmw_string id = llmw_json_text_at(result, "id");
  const llmw_released_call *call;
  for (size_t i = 0, at = 0; !id.len && (call = call_at(writer, held, i, &at)); i++) {
    if (call->is_runnable && llmw_text_equal(call->name, llmw_json_text_at(result, "toolName")))
      id = call->id;
  }
  ++*llmw_relay_number(writer, &held->withdrawn, id, 0);
  held->has_answers = true;
  return id;
}

void llmw_held_calls_free(llmw_held_calls *held) {
  llmw_buffer_free(&held->calls);
  llmw_buffer_free(&held->strings);
  llmw_map_free(&held->withdrawn);
  held->is_turn_cut = held->has_answers = false;
}
