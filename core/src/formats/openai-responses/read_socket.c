#include "formats/openai-responses/read_socket.h"

/* Returns whether the lane's last turn had ended with an error event. */
static bool forget_failure(llmw_response *response, uint64_t lane) {
  bool had_failed = false;
  for (size_t i = 0; i < REMEMBERED_FAILURES; i++) {
    if (responses_state_of(response)->failed_lanes[i] != lane) continue;
    responses_state_mut(response)->failed_lanes[i] = 0;
    had_failed = true;
  }
  return had_failed;
}

bool llmw_set_aside_socket_event(llmw_response *response, const llmw_event *wire) {
  llmw_json *event = wire->json;
  llmw_json *type = llmw_json_get(event, "type");
  /* It concerns the client's input, and the answer goes on without that. */
  if (llmw_json_is_word(type, "response.steer.*")) {
    if (llmw_json_get(event, "error"))
      llmw_add_extra(llmw_first_candidate(response), LLMW_EXTRA_CUSTOM, "failedSteers", event);
    return true;
  }
  if (!llmw_is_socket(response) || !llmw_json_is_word(type, "response.*|error")) return false;
  uint64_t lane = llmw_label_number(llmw_text_hash(1, llmw_json_text_at(event, "stream_id")), 0);
  uint64_t own_lane = responses_state_of(response)->lane;
  if (own_lane && lane != own_lane) {
    llmw_defer_event(response, event, llmw_json_is_word(type, "response.created|error"));
    return true;
  }
  if (own_lane) return false;
  if (forget_failure(response, lane) && llmw_json_is_word(type, "response.failed")) return true;
  responses_state_mut(response)->lane = lane;
  return false;
}

void llmw_end_socket_turn(llmw_response *response) {
  responses_state *state = responses_state_mut(response);
  if (state->lane && llmw_has_failed(response) && !llmw_saw_terminal_event(response))
    state->failed_lanes[state->failures++ % REMEMBERED_FAILURES] = state->lane;
  state->lane = 0;
  state->has_two_starts = false;
}
