/* OpenAI Responses. https://platform.openai.com/docs/api-reference/responses-streaming */
#include "formats/openai-responses/read_items.h"
#include "formats/openai-responses/read_socket.h"
#include "formats/spelling.h"

static bool is_whole_body(llmw_json *event) {
  if (llmw_json_has_children(llmw_json_get(event, "choices"))) return false;
  if (llmw_json_matches(event, "object", "response|response.compaction")) return true;
  /* Other APIs have an `output` too, of other things than items. */
  llmw_json *output = llmw_json_get(event, "output");
  return !llmw_json_has(event, "type") && llmw_json_is(output, LLMW_JSON_ARRAY) &&
         (output->size == 1 || llmw_json_get(output + 1, "type|content"));
}

static llmw_match recognise(const llmw_event *event) {
  bool is_event = llmw_json_matches(event->json, "type", "response.*");
  bool may_be_realtime = llmw_json_has(event->json, "event_id") ||
                         llmw_json_has(event->json, "response_id") ||
                         llmw_json_matches(event->json, "response.object", "realtime.*");
  return llmw_match_of((is_event && !may_be_realtime) || is_whole_body(event->json),
                       is_event || llmw_json_matches(event->json, "type", "keepalive"));
}

static void read_ending(llmw_response *response, llmw_json *body) {
  static const char *const extras[] = {
      "service_tier", "content_filters",          "conversation",          "moderation",
      "tool_usage",   "prompt_cache_diagnostics", "input_transformations", NULL};
  /* Some gateways give every event a new id, or every item one, and some list no output. */
  bool has_output = llmw_json_has_children(llmw_json_get(body, "output"));
  bool is_suspect = responses_state_of(response)->has_two_starts ||
                    (has_output && (llmw_is_other_id(response, llmw_json_get(body, "id")) ||
                                    llmw_has_repeated_item(response)));
  llmw_read_finished_response(response, body);
  if (is_suspect && llmw_has_unlisted_items(response)) llmw_report_second_answer(response);
  llmw_copy_extras(llmw_first_candidate(response), body, extras);
  llmw_set_finish_reason(llmw_first_candidate(response),
                         llmw_json_get(body, "incomplete_details.reason|status"), NULL);
  if (llmw_json_get(body, "error.message|error.code")) llmw_report_error(response, body);
}

/* A stream that is resumed with `starting_after` begins in mid-answer. */
static void read_first_event(llmw_response *response, llmw_json *event) {
  responses_state_mut(response)->saw_event = true;
  responses_state_mut(response)->first_number = llmw_json_count(event, "sequence_number");
  if (responses_state_of(response)->first_number < 2) return;
  llmw_mark_start_missing(response);
  if (llmw_json_count(event, "output_index") > 0) llmw_report_missing_start(response);
}

/* Where no copy vouches for the deltas, only their number shows that one was lost or came twice.
 * It is checked at the end, since to look at each event's number would stop a replay. */
static void check_numbers(llmw_response *response, llmw_json *last_event) {
  int64_t first = responses_state_of(response)->first_number;
  int64_t last = llmw_json_count(last_event, "sequence_number");
  if (first >= 0 && last > first && !llmw_is_socket(response) &&
      llmw_has_unconfirmed_delta(response) &&
      (uint64_t)(last - first) + 1 != llmw_event_count(response))
    llmw_report_contradiction(response);
}

static void read_last_event(llmw_response *response, llmw_json *event, llmw_json *type) {
  llmw_candidate *first = llmw_first_candidate(response);
  llmw_json status =
      llmw_json_string(llmw_text_from(llmw_json_text(type), LLMW_LITERAL("response.").len));
  read_ending(response, llmw_json_get(event, "response"));
  if (llmw_json_is_word(&status, "completed|done")) check_numbers(response, event);
  /* If the event and its body disagree, the one that is no success counts. */
  if (llmw_text_is(llmw_finish_reason_of(first), "|completed") &&
      !llmw_json_is_word(&status, "done"))
    llmw_set_finish_reason(first, &status, NULL);
}

static void read_named(llmw_response *response, llmw_json *event, llmw_string name) {
  if (!responses_state_of(response)->saw_event) read_first_event(response, event);
  llmw_json named = llmw_json_string(name);
  llmw_json *type = llmw_json_get(event, "type");
  if (!type) type = &named;
  if (llmw_read_item_event(llmw_first_candidate(response), event, type)) return;
  llmw_json *body = llmw_json_get(event, "response");
  if (llmw_json_is_word(type, "response.completed|response.incomplete|response.failed|response."
                              "done|response.cancelled")) {
    read_last_event(response, event, type);
  } else if (llmw_json_is_word(type, "response.audio.delta")) {
    llmw_close_part(llmw_begin_media(llmw_first_candidate(response), LLMW_LITERAL("audio/pcm"),
                                     llmw_json_get(event, "delta")));
  } else if (body) {
    if (llmw_json_is_word(type, "response.created")) {
      llmw_report_second_answer(response);
      if (llmw_is_other_id(response, llmw_json_get(body, "id")))
        responses_state_mut(response)->has_two_starts = true;
      if (llmw_is_socket(response)) llmw_start_answer(response);
    }
    llmw_set_identity(response, llmw_json_get(body, "id"), llmw_json_get(body, "model"));
  } else if (is_whole_body(event)) {
    if (llmw_is_other_id(response, llmw_json_get(event, "id"))) llmw_report_second_answer(response);
    read_ending(response, event);
  }
}

static void read_unnamed(llmw_response *response, llmw_json *event) {
  read_named(response, event, LLMW_NO_TEXT);
}

static void read(llmw_response *response, const llmw_event *wire) {
  static const llmw_spelling spelling = {.data_keys = "arguments|input"};
  const responses_state *state = responses_state_of(response);
  /* As OpenRouter's SDK gives it. */
  if (!state->saw_event &&
      llmw_json_get(wire->json, "sequenceNumber|createdAt|incompleteDetails|response.createdAt"))
    responses_state_mut(response)->is_camel_case = true;
  if (state->is_camel_case) {
    llmw_read_respelled(response, wire->json, &spelling, read_unnamed);
  } else {
    read_named(response, wire->json, wire->name);
  }
}

const llmw_dialect_module llmw_openai_responses = {.recognise = recognise,
                                                   .sets_aside = llmw_set_aside_socket_event,
                                                   .conclude = llmw_end_socket_turn,
                                                   .read = read,
                                                   .free_state = llmw_free_item_counts,
                                                   .may_be_socket = true};
