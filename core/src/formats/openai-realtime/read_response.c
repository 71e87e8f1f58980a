/* OpenAI Realtime: a socket on which each response is a turn.
 * https://platform.openai.com/docs/api-reference/realtime-server-events */
#include "formats/openai-responses/read_items.h"

typedef struct realtime_state {
  uint64_t transcribed_item; /* A hash of the latest item whose transcript came in pieces. */
  const char *audio_type;
  uint32_t transcribed_len; /* Of that item's pieces. */
  bool has_responded;
  bool saw_unknown_text;
} realtime_state;

LLMW_DEFINE_STATE(realtime_state, session)

/* OpenAI's Live API and Mistral's Conversations have other `session.*` and `conversation.*` events.
 */
static llmw_match recognise(const llmw_event *event) {
  llmw_json *type = llmw_json_get(event->json, "type");
  return llmw_match_of(
      llmw_json_is_word(type, "response.*|session.created|session.updated|transcription_session.*|"
                              "conversation.created|conversation.item.*|rate_limits.*|"
                              "input_audio_buffer.*|output_audio_buffer.*") &&
          !llmw_json_has(event->json, "sequence_number"),
      llmw_json_is_word(type, "error|ping"));
}

static void read_audio_type(llmw_response *response, llmw_json *settings) {
  llmw_json *format = llmw_json_get(settings, "audio.output.format.type|output_audio_format");
  if (!format) return;
  realtime_state *state = realtime_state_mut(response);
  state->audio_type = NULL;
  if (llmw_json_is_word(format, "audio/pcmu|g711_ulaw")) state->audio_type = "audio/pcmu";
  if (llmw_json_is_word(format, "audio/pcma|g711_alaw")) state->audio_type = "audio/pcma";
}

/* Adds what `whole` has beyond the `known` bytes that this turn's input transcript ends with. */
static void fill_input_transcript(llmw_response *response, llmw_string whole, size_t known) {
  llmw_string so_far = llmw_input_transcript(response);
  if (known > so_far.len || !llmw_text_starts(whole, llmw_text_from(so_far, so_far.len - known)))
    return;
  llmw_append_input_transcript(response, llmw_text_from(whole, known));
}

static void read_input_transcript(llmw_response *response, llmw_json *event) {
  realtime_state *state = realtime_state_mut(response);
  uint64_t item = llmw_text_hash(1, llmw_json_text_at(event, "item_id"));
  size_t known = item == state->transcribed_item ? state->transcribed_len : 0;
  llmw_json *piece = llmw_json_get(event, "delta");
  if (piece) {
    state->transcribed_item = item;
    state->transcribed_len = (uint32_t)(known + llmw_json_text(piece).len);
    llmw_append_input_transcript(response, llmw_json_text(piece));
  } else if (!llmw_json_matches(event, "status", "in_progress")) {
    fill_input_transcript(response, llmw_json_text_at(event, "transcript"), known);
  }
}

static void read_done(llmw_response *response, llmw_json *event) {
  llmw_json *body = llmw_json_get(event, "response");
  llmw_read_finished_response(response, body);
  llmw_count_item_usage(response, llmw_json_get(event, "usage")); /* xAI. */
  llmw_json *details = llmw_json_get(body, "status_details");
  llmw_set_extra(llmw_first_candidate(response), LLMW_EXTRA_CUSTOM, "status_details", details);
  if (llmw_json_matches(body, "status", "cancelled")) {
    llmw_interrupt(response);
    llmw_set_finish_reason(llmw_first_candidate(response), llmw_json_get(body, "status"), NULL);
  } else {
    llmw_set_finish_reason(llmw_first_candidate(response),
                           llmw_json_get(body, "status_details.reason|status"), NULL);
  }
  llmw_report_error(response, llmw_json_get(details, "error"));
}

/* An error during a response may be about any client event; `response.done` says if it was fatal.
 */
static void read_error(llmw_response *response, llmw_json *event) {
  if (llmw_has_started(response)) {
    llmw_set_extra(llmw_first_candidate(response), LLMW_EXTRA_CUSTOM, "error",
                   llmw_json_get(event, "error"));
  } else {
    llmw_report_error(response, event);
  }
}

static void conclude(llmw_response *response) {
  realtime_state *state = realtime_state_mut(response);
  state->has_responded |= llmw_has_started(response);
  /* Sockets for transcription and translation also begin with `session.created`. */
  if (state->saw_unknown_text && !state->has_responded)
    llmw_report_malformed(response, "The body is no LLM response; it looks like other events.");
  bool has_failed = llmw_text_is(llmw_finish_reason_of(llmw_first_candidate(response)), "failed");
  if ((llmw_saw_terminal_event(response) && !has_failed) || llmw_is_interrupted(response)) return;
  llmw_document error = {0};
  llmw_report_error(response,
                    llmw_parse_content(response, &error,
                                       llmw_extra_json(llmw_first_candidate(response), "error")));
  llmw_document_free(&error);
}

static void read(llmw_response *response, const llmw_event *wire) {
  llmw_json *event = wire->json;
  llmw_json *type = llmw_json_get(event, "type");
  if (llmw_defer_if_parallel(response, event, llmw_json_get(event, "response_id|response.id"),
                             llmw_json_is_word(type, "response.created")))
    return;
  if (llmw_read_item_event(llmw_first_candidate(response), event, type)) return;
  if (llmw_json_is_word(type, "response.output_audio.delta|response.audio.delta")) {
    const char *audio_type = realtime_state_of(response)->audio_type;
    llmw_close_part(llmw_begin_media(llmw_first_candidate(response),
                                     llmw_text_of(audio_type ? audio_type : "audio/pcm"),
                                     llmw_json_get(event, "delta")));
  } else if (llmw_json_is_word(type, "session.*")) {
    llmw_set_identity(response, NULL, llmw_json_get(event, "session.model"));
    read_audio_type(response, llmw_json_get(event, "session"));
  } else if (llmw_json_is_word(type, "response.created")) {
    llmw_start_answer(response);
    llmw_set_identity(response, llmw_json_get(event, "response.id"), NULL);
    read_audio_type(response, llmw_json_get(event, "response"));
  } else if (llmw_json_is_word(type, "response.done")) {
    read_done(response, event);
  } else if (llmw_json_is_word(type, "conversation.item.input_audio_transcription.delta|"
                                     "conversation.item.input_audio_transcription.completed")) {
    read_input_transcript(response, event);
  } else if (llmw_json_is_word(type, "error")) {
    read_error(response, event);
  } else if (!recognise(wire) && llmw_json_get(event, "delta|text")) {
    realtime_state_mut(response)->saw_unknown_text = true;
  }
}

const llmw_dialect_module llmw_openai_realtime = {.recognise = recognise,
                                                  .read = read,
                                                  .conclude = conclude,
                                                  .free_state = llmw_free_item_counts,
                                                  .owns_errors = true};
