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

static void release(llmw_relay_writer *writer, llmw_held_calls *held, const llmw_relay_chunk *last,
                    llmw_call_writer *write) {
  const char *at = llmw_buffer_text(&held->strings).data;
  for (size_t i = 0; i < LLMW_ITEM_COUNT(held_call, held->calls); i++) {
    held_call *next = &LLMW_ITEMS(held_call, held->calls)[i];
    llmw_released_call *call = &next->call;
    llmw_string *const strings[] = {&call->id, &call->name, &call->args, &call->args_text};
    for (size_t k = 0; k < LLMW_COUNT(strings); at += strings[k++]->len) strings[k]->data = at;
    call->is_runnable &= !last->error && !last->is_interrupted &&
                         !*withdrawals_of_part(writer, held, call->candidate, next->part) &&
                         !*llmw_relay_number(writer, &held->withdrawn, call->id, 0);
    write(writer, call);
  }
  llmw_held_calls_free(held);
}

void llmw_relay_hold_calls(llmw_relay_writer *writer, llmw_held_calls *held,
                           const llmw_relay_chunk *chunk, llmw_call_writer *write) {
  llmw_json *stored = chunk->stored;
  if (!stored) return;
  LLMW_EACH_ITEM (call, llmw_json_get(stored, "toolCalls")) hold(held, chunk, call);
  if (llmw_json_flag(stored, "partUpdate.invalid"))
    ++*withdrawals_of_part(writer, held, chunk->candidate, chunk->part);
  LLMW_EACH_ITEM (id, llmw_json_get(stored, "cancelledToolCallIds"))
    ++*llmw_relay_number(writer, &held->withdrawn, llmw_json_text(id), 0);
  writer->lacks_memory |= held->calls.failed || held->strings.failed;
  if (chunk->is_last && !writer->lacks_memory) release(writer, held, chunk, write);
}

void llmw_held_calls_free(llmw_held_calls *held) {
  llmw_buffer_free(&held->calls);
  llmw_buffer_free(&held->strings);
  llmw_map_free(&held->withdrawn);
}
