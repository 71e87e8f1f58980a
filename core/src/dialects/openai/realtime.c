/* OpenAI Realtime: a socket on which each response is a turn.
 * https://platform.openai.com/docs/api-reference/realtime-server-events */
#include "dialects/openai/openai.h"

enum {
  SCOPE_HEARD_ITEM = 20
};

static llmw_match recognise(const llmw_event *event) {
  llmw_json *type = llmw_json_get(event->json, "type");
  return llmw_match_of(llmw_json_is_word(type, "response.*|session.*|conversation.*|rate_limits.*|"
                                               "input_audio_buffer.*|output_audio_buffer.*") &&
                           !llmw_json_has(event->json, "sequence_number"),
                       llmw_json_is_word(type, "error|ping"));
}

static void note_audio_type(llmw_session *session, llmw_json *settings) {
  llmw_json *format = llmw_json_get(settings, "audio.output.format.type|output_audio_format");
  if (!format) return;
  session->audio_type = NULL;
  if (llmw_json_is_word(format, "audio/pcmu|g711_ulaw")) session->audio_type = "audio/pcmu";
  if (llmw_json_is_word(format, "audio/pcma|g711_alaw")) session->audio_type = "audio/pcma";
}

/* Adds what `whole` has beyond the `known` bytes that this turn's input transcript ends with. */
static void hear_rest(llmw_response *response, llmw_string whole, size_t known) {
  llmw_string heard = llmw_buffer_text(&response->input_transcript);
  if (known > heard.len || known > whole.len) return;
  if (llmw_scan_same(heard.data + heard.len - known, whole.data, known) < known) return;
  llmw_json rest = llmw_json_string(llmw_text_from(whole, known));
  llmw_hear(response, &rest);
}

static void read_heard(llmw_response *response, const llmw_event *event) {
  llmw_session *session = event->session;
  llmw_label item =
      llmw_text_hash(SCOPE_HEARD_ITEM, llmw_json_text(llmw_json_get(event->json, "item_id")));
  size_t known = item == session->heard_item ? session->heard_len : 0;
  llmw_json *piece = llmw_json_get(event->json, "delta");
  if (piece) {
    session->heard_item = item;
    session->heard_len = known + piece->text.len;
    llmw_hear(response, piece);
  } else if (!llmw_json_says(event->json, "status", "in_progress")) {
    hear_rest(response, llmw_json_text(llmw_json_get(event->json, "transcript")), known);
  }
}

static void read_done(llmw_response *response, llmw_json *event) {
  llmw_json *body = llmw_json_get(event, "response");
  llmw_read_finished_response(response, body);
  llmw_count_item_usage(response, llmw_json_get(event, "usage")); /* xAI. */
  llmw_json *details = llmw_json_get(body, "status_details");
  llmw_set_extra(&response->first, LLMW_EXTRA_CUSTOM, "status_details", details);
  if (llmw_json_says(body, "status", "cancelled")) {
    llmw_interrupt(response);
    llmw_finish(&response->first, llmw_json_get(body, "status"), NULL);
  } else {
    llmw_finish(&response->first, llmw_json_get(body, "status_details.reason|status"), NULL);
  }
  llmw_report_error(response, llmw_json_get(details, "error"));
}

/* An error during a response may be about any client event; `response.done` says if it was fatal.
 */
static void read_error(llmw_response *response, llmw_json *event) {
  if (response->has_started) {
    llmw_set_extra(&response->first, LLMW_EXTRA_CUSTOM, "error", llmw_json_get(event, "error"));
  } else {
    llmw_report_error(response, event);
  }
}

static void conclude(llmw_response *response) {
  bool has_failed = llmw_text_is(llmw_buffer_text(&response->first.finish_word), "failed");
  if ((response->saw_terminal && !has_failed) || response->is_interrupted) return;
  llmw_document error = {0};
  llmw_report_error(
      response, llmw_parse_content(response, &error, llmw_extra_json(&response->first, "error")));
  llmw_document_free(&error);
}

static void read(llmw_response *response, const llmw_event *wire) {
  llmw_json *event = wire->json;
  llmw_json *type = llmw_json_get(event, "type");
  if (llmw_read_item_event(&response->first, event, type)) return;
  if (llmw_json_is_word(type, "response.output_audio.delta|response.audio.delta")) {
    const char *audio_type = wire->session->audio_type ? wire->session->audio_type : "audio/pcm";
    llmw_close(llmw_begin_media(&response->first, llmw_text_of(audio_type),
                                llmw_json_get(event, "delta")));
  } else if (llmw_json_is_word(type, "session.*")) {
    llmw_identify(response, NULL, llmw_json_get(event, "session.model"));
    note_audio_type(wire->session, llmw_json_get(event, "session"));
  } else if (llmw_json_is_word(type, "response.created")) {
    response->has_started = true;
    llmw_identify(response, llmw_json_get(event, "response.id"), NULL);
    note_audio_type(wire->session, llmw_json_get(event, "response"));
  } else if (llmw_json_is_word(type, "response.done")) {
    read_done(response, event);
  } else if (llmw_json_is_word(type, "conversation.item.input_audio_transcription.delta|"
                                     "conversation.item.input_audio_transcription.completed")) {
    read_heard(response, wire);
  } else if (llmw_json_is_word(type, "error")) {
    read_error(response, event);
  }
}

const llmw_dialect_module llmw_openai_realtime = {.recognise = recognise,
                                                  .read = read,
                                                  .conclude = conclude,
                                                  .is_socket = true,
                                                  .owns_errors = true};
