/* This library's own stored form (docs/formats.md). Its chunks have been through an aggregator, so
 * they are taken at their word, and the last one's ending is copied, unknown members and all. */
#include "formats/llmweave/read_response.h"

#include <string.h>

#include "formats/gemini/read_response.h"
#include "stored/keys.h"

static const char members_read_elsewhere[] =
    "llmweave|id|model|dialect|tokenUsage|usageMetadata|partial|turnComplete|interrupted|error|"
    "candidateIndex|candidates|partIndex|partUpdate|partialToolCall|content|text|thinking|refusal|"
    "transcript|toolCalls|approvalRequests|citations|inputTranscript|cancelledToolCallIds|passages|"
    "run|streamId|event|data|"
    "toolResult|socket|customMetadata|toJSON|"
    "toChatResponse";

typedef struct relay_session {
  char stream_id[LLMW_LONGEST_STREAM_ID];
  uint8_t stream_id_len;
  bool accepts_other;
} relay_session;

LLMW_DEFINE_STATE(relay_session, session)

llmw_string llmw_relayed_stream_id(llmw_response *response) {
  const relay_session *session = relay_session_of(response);
  return (llmw_string){session->stream_id, session->stream_id_len};
}

void llmw_accept_other_stream(llmw_response *response) {
  relay_session_mut(response)->accepts_other = true;
}

/* Returns false for a frame of another stream than the first. */
static bool check_stream(llmw_response *response, llmw_string id) {
  llmw_string known = llmw_relayed_stream_id(response);
  bool accepts_other = relay_session_of(response)->accepts_other;
  if (!llmw_is_stream_id(id) || (!accepts_other && llmw_text_equal(id, known))) return true;
  if (known.len && !accepts_other) {
    llmw_report_malformed(response, "The relay went on with another stream than it began with.");
    return false;
  }
  relay_session *session = relay_session_mut(response);
  *session = (relay_session){.stream_id_len = (uint8_t)id.len};
  memcpy(session->stream_id, id.data, id.len);
  return true;
}

static llmw_match recognise(const llmw_event *event) {
  return llmw_match_of(llmw_json_has(event->json, "llmweave"), false);
}

static void read_usage(llmw_response *response, llmw_json *event) {
  if (llmw_json_get(event, "tokenUsage")) {
    llmw_restore_usage(response, event);
  } else { /* As ADK's responses have it. */
    llmw_count_gemini_usage(response, llmw_json_get(event, "usageMetadata"));
  }
}

static void read_candidate(llmw_response *response, llmw_json *stored, llmw_json *passages,
                           bool is_last) {
  llmw_candidate *candidate =
      llmw_candidate_at(response, llmw_json_count(stored, "candidateIndex"));
  if (!candidate) return;
  llmw_read_stored_content(candidate, stored, passages);
  if (is_last) llmw_restore_ending(candidate, stored, members_read_elsewhere);
}

static void read(llmw_response *response, const llmw_event *wire) {
  llmw_json *event = wire->json;
  if (llmw_is_from_later_release(event)) {
    llmw_report_malformed(response,
                          "The stream was written by a newer llmweave; upgrade to read it.");
    return;
  }
  if (!check_stream(response, llmw_json_text_at(event, "streamId"))) return;
  llmw_json *passages = llmw_json_get(event, "passages");
  if (llmw_json_flag(event, "run")) llmw_mark_run(response);
  bool is_last = llmw_is_last_chunk(event);
  llmw_set_identity(response, llmw_json_get(event, "id"), NULL);
  llmw_change_model(response, llmw_json_get(event, "model"));
  llmw_set_dialect(response, llmw_json_text_at(event, "dialect"));
  llmw_append_input_transcript(response, llmw_json_text_at(event, "inputTranscript"));
  read_candidate(response, event, passages, is_last);
  LLMW_EACH_ITEM (other, llmw_json_get(event, "candidates")) {
    if (llmw_json_count(other, "candidateIndex") > 0)
      read_candidate(response, other, passages, is_last);
  }
  llmw_cancel_calls(response, llmw_json_get(event, "cancelledToolCallIds"));
  read_usage(response, event);
  llmw_pass_members(response, LLMW_CHUNK_TOOL_RESULT, llmw_json_get(event, "toolResult"), NULL);
  llmw_pass_members(response, LLMW_CHUNK_EVENT, llmw_json_get(event, "event"),
                    llmw_json_member(event, LLMW_LITERAL("data")));
  if (!is_last) {
    llmw_json *metadata = llmw_json_get(event, "customMetadata");
    /* In this order, a limit cannot let a chunk out that the response lacks. */
    llmw_merge_extra(llmw_first_candidate(response), NULL, metadata);
    llmw_pass_members(response, LLMW_CHUNK_METADATA, metadata, NULL);
    return;
  }
  if (llmw_json_flag(event, "tokenUsage.incomplete")) llmw_mark_usage_incomplete(response);
  if (llmw_json_flag(event, "socket")) llmw_mark_socket(response);
  if (llmw_json_flag(event, "interrupted")) llmw_interrupt(response);
  llmw_restore_error(response, event);
  llmw_terminate(response);
}

const llmw_dialect_module llmw_relay = {
    .recognise = recognise, .read = read, .is_verbatim = true, .owns_errors = true};
