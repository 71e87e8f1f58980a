/* Tool calls in Chat Completions, and the older `function_call`. */
#include "formats/openai-chat/read_response.h"

static llmw_call_fragment fragment_of(llmw_json *call, llmw_json *event) {
  llmw_json *custom =
      llmw_json_get(call, "custom.name|custom.input") ? llmw_json_get(call, "custom") : NULL;
  llmw_json *function = custom ? custom : llmw_json_get(call, "function");
  if (!function) function = call;
  llmw_json *name = llmw_json_get(function, "name");
  return (llmw_call_fragment){.index = llmw_json_count(call, "index"),
                              .id = llmw_json_get(call, "id"),
                              .name = name,
                              .arguments = llmw_json_get(function, "arguments|input"),
                              .salt = name ? llmw_json_get(event, "created") : NULL,
                              .is_custom = custom != NULL};
}

static void sign_call(llmw_part *part, llmw_json *call) {
  llmw_set_signature(part, llmw_json_get(call, "thought_signature"));
  llmw_read_extra_signature(part, call);
}

static void read_call_delta(llmw_candidate *candidate, llmw_json *call, llmw_json *event) {
  llmw_call_fragment fragment = fragment_of(call, event);
  llmw_part *before = llmw_latest_call(candidate);
  if (!before) llmw_keep_empty_reasoning(candidate);
  llmw_part *part = llmw_match_call(candidate, &fragment);
  if (llmw_latest_call(candidate) != before) {
    llmw_label_part(part,
                    llmw_label_number(SCOPE_NTH_CALL, chat_state_mut(candidate)->streamed_calls++));
  }
  /* A signature may follow its call in a delta that has nothing else. */
  sign_call(part || fragment.index >= 0 ? part : before, call);
  llmw_append(part, fragment.arguments);
}

/* `first_new` is the serial from which parts come from this very message. */
static void read_whole_call(llmw_candidate *candidate, llmw_json *call, llmw_json *event,
                            int64_t nth, uint32_t first_new) {
  llmw_call_fragment fragment = fragment_of(call, event);
  llmw_label place = llmw_label_number(SCOPE_NTH_CALL, nth);
  llmw_part *part = llmw_find_call(candidate, fragment.id);
  llmw_part *at_place = llmw_find_part(candidate, place);
  if (!part && at_place && (!fragment.id || llmw_has_made_up_id(at_place))) part = at_place;
  if (!part || llmw_serial_of(part) >= first_new) {
    llmw_keep_empty_reasoning(candidate);
    part = llmw_begin_call(candidate, &fragment);
    llmw_label_part(part, place);
  }
  llmw_name_call(part, &fragment);
  llmw_confirm_name(part, &fragment);
  sign_call(part, call);
  llmw_fill(part, fragment.arguments);
}

void llmw_read_chat_calls(llmw_candidate *candidate, llmw_json *message, llmw_json *event) {
  uint32_t first_new = llmw_next_serial(candidate);
  int64_t nth = 0;
  LLMW_EACH_ITEM (call, llmw_json_get(message, "tool_calls")) {
    read_whole_call(candidate, call, event, nth++, first_new);
  }
  llmw_json *legacy = llmw_json_get(message, "function_call");
  if (!nth && llmw_json_get(legacy, "name"))
    read_whole_call(candidate, legacy, event, 0, first_new);
}

void llmw_read_chat_call_deltas(llmw_candidate *candidate, llmw_json *delta, llmw_json *event) {
  llmw_json *calls = llmw_json_get(delta, "tool_calls");
  LLMW_EACH_ITEM (call, calls) read_call_delta(candidate, call, event);
  llmw_json *legacy = llmw_json_has_children(calls) ? NULL : llmw_json_get(delta, "function_call");
  if (legacy) read_call_delta(candidate, legacy, event);
}
