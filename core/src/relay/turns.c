/* The way of an event through the writer: turns begin and end here, and become one answer. */
#include <string.h>

#include "base/names.h"
#include "relay/writer.h"
#include "stored/usage.h"

#define APPROVAL_EVENT "llmweave.approval"

/* Whether the client gets all the turns as one answer. */
static bool joins_turns(const llmw_relay_writer *writer) {
  return !writer->format->is_for_page && (writer->reply.is_run || writer->mode == LLMW_RELAY_WHOLE);
}

/* Without one from its caller, a stream is named after its answer and its time. */
static void name_stream(llmw_relay_writer *writer) {
  const size_t digits = 16;
  if (writer->reply.stream_id.len) return;
  llmw_string id = writer->reply.id;
  uint64_t hash = llmw_text_hash(id.len ? 1 : (uint64_t)writer->reply.created, id);
  for (size_t i = 0; i < digits; i++, hash >>= 4)
    writer->stream_id[i] = "0123456789abcdef"[hash & 15];
  writer->reply.stream_id = (llmw_string){writer->stream_id, digits};
}

bool llmw_begin_stream(llmw_relay_writer *writer) {
  if (writer->mode == LLMW_RELAY_WHOLE) return false;
  if (writer->has_begun) return true;
  writer->has_begun = true;
  name_stream(writer);
  if (writer->format->begin) writer->format->begin(&writer->reply);
  return true;
}

/* ---- What rides on any event ---- */

static bool keep_if_new(llmw_relay_writer *writer, llmw_kept_text which, llmw_string text) {
  if (!text.len || llmw_text_equal(text, llmw_buffer_text(&writer->texts[which]))) return false;
  llmw_keep_text(writer, &writer->texts[which], text);
  return writer->has_new_identity = true;
}

static void take_identity(llmw_relay_writer *writer, const llmw_identity *identity) {
  llmw_reply *reply = &writer->reply;
  writer->is_stored = identity->is_stored;
  if (keep_if_new(writer, LLMW_KEPT_TURN_ID, identity->id) && !reply->id.len)
    reply->id = llmw_keep_text(writer, &writer->texts[LLMW_KEPT_FIRST_ID], identity->id);
  if (keep_if_new(writer, LLMW_KEPT_TURN_MODEL, identity->model))
    reply->model = llmw_keep_text(writer, &writer->texts[LLMW_KEPT_LATEST_MODEL], identity->model);
  if (keep_if_new(writer, LLMW_KEPT_TURN_DIALECT, identity->dialect))
    reply->dialect = llmw_dialect_named(identity->dialect);
}

static void take_usage(llmw_relay_writer *writer, const llmw_usage *usage) {
  llmw_usage *sum = &writer->reply.usage;
  writer->turn_usage = *usage;
  writer->has_new_usage = true;
  *sum = writer->earlier_usage;
  sum->is_incomplete |= usage->is_incomplete;
  for (int i = 0; i < LLMW_COUNT_KINDS; i++) {
    if (usage->counts[i] < 0) continue;
    int64_t count = usage->counts[i] + (sum->counts[i] < 0 ? 0 : sum->counts[i]);
    sum->counts[i] = count < LLMW_LARGEST_NUMBER ? count : LLMW_LARGEST_NUMBER;
  }
}

/* ---- A turn's start ---- */

/* The calls of the turn before have been answered, or passed over. */
static void join_next_turn(llmw_relay_writer *writer) {
  llmw_forget_turn(&writer->answer);
  for (size_t i = 0; i < LLMW_KEPT_CANDIDATE_COUNT(writer); i++) {
    llmw_kept_candidate *candidate = LLMW_KEPT_CANDIDATES(writer)[i];
    candidate->turn_start = LLMW_KEPT_PART_COUNT(candidate);
    candidate->next_index = 0;
    candidate->turn_units = candidate->text_units;
    candidate->needs_blank_line = candidate->text_units > 0;
    candidate->must_reseal |= candidate->sealed > 0;
    candidate->extras.len = 0;
  }
}

/* A socket's next turn is another answer. */
static void restart_format(llmw_relay_writer *writer) {
  llmw_reply *reply = &writer->reply;
  writer->has_answered = false;
  if (writer->format->goes_on_after_end) return;
  if (writer->format->free_state) writer->format->free_state(reply->state);
  memset(reply->state, 0, writer->format->state_size);
  writer->has_begun = false;
}

/* Until a turn has content or ends, the turn before it is still the latest. */
static void begin_turn(llmw_relay_writer *writer) {
  const llmw_response_format *format = writer->format;
  writer->is_answering = true;
  writer->reply.turn = writer->ended_turns;
  if (!writer->texts[LLMW_KEPT_TURN_DIALECT].len) writer->reply.dialect = LLMW_DIALECT_UNKNOWN;
  if (joins_turns(writer)) {
    join_next_turn(writer);
    return;
  }
  if (format->is_for_page) writer->earlier_stretches += llmw_part_count(&writer->reply);
  llmw_forget_answer(&writer->answer);
  if (writer->has_answered) restart_format(writer);
}

static void show_turn(llmw_relay_writer *writer) {
  if (writer->format->is_for_page && llmw_begin_stream(writer) && writer->format->begin_turn)
    writer->format->begin_turn(&writer->reply);
}

/* ---- A turn's end ---- */

static void keep_ending(llmw_relay_writer *writer, const llmw_turn_ending *turn) {
  const llmw_ending **link = &(const llmw_ending *){NULL};
  llmw_keep_error(writer, turn->error);
  size_t count = writer->format->has_candidates ? turn->candidate_count : 1;
  for (size_t i = 0; i < count; i++) {
    const llmw_candidate_end *end = &turn->candidates[i];
    llmw_kept_candidate *candidate = llmw_kept_candidate_at(writer, end->index);
    if (!candidate) return;
    llmw_keep_text(writer, &candidate->extras, end->extras);
    llmw_document_free(&candidate->parsed_extras);
    candidate->ending = (llmw_ending){
        .candidate = end->index,
        .finish = turn->error || turn->is_interrupted ? LLMW_FINISH_NONE : end->finish,
        .reason = llmw_keep_text(writer, &candidate->reason, llmw_public_word(end->reason)),
        .provider_reason = llmw_keep_text(writer, &candidate->provider_reason,
                                          llmw_public_word(end->provider_reason)),
        .needs_continuation = end->needs_continuation,
        .is_interrupted = turn->is_interrupted,
        .error = turn->error ? &writer->error : NULL,
        .turn_usage = writer->turn_usage};
    *link = &candidate->ending;
    link = &candidate->ending.next;
  }
}

static const llmw_ending *first_ending(llmw_relay_writer *writer) {
  llmw_kept_candidate *first = llmw_kept_candidate_at(writer, 0);
  return first && !writer->lacks_memory ? &first->ending : NULL;
}

static void end_prose(llmw_relay_writer *writer) {
  for (size_t i = 0; i < LLMW_KEPT_CANDIDATE_COUNT(writer); i++) {
    llmw_kept_candidate *candidate = LLMW_KEPT_CANDIDATES(writer)[i];
    llmw_finish_kind finish = candidate->ending.finish;
    llmw_check_seals(writer, candidate);
    llmw_end_prose(writer, candidate,
                   finish != LLMW_FINISH_STOP && finish != LLMW_FINISH_TOOL_EXECUTION);
  }
}

static void release_calls(llmw_relay_writer *writer) {
  for (size_t i = 0; i < LLMW_KEPT_CANDIDATE_COUNT(writer); i++) {
    llmw_kept_candidate *candidate = LLMW_KEPT_CANDIDATES(writer)[i];
    llmw_finish_kind *finish = &candidate->ending.finish;
    if (!candidate->ending.error) llmw_tell_of_lost_media(writer, candidate);
    llmw_release_calls(writer, candidate);
    if (!writer->format->is_for_page && *finish == LLMW_FINISH_TOOL_EXECUTION &&
        !candidate->released_calls)
      *finish = writer->answer.has_results ? LLMW_FINISH_STOP : LLMW_FINISH_OTHER;
  }
}

/* For an API's format. */
static void end_answer(llmw_relay_writer *writer) {
  llmw_reply *reply = &writer->reply;
  writer->has_answered = true;
  release_calls(writer);
  const llmw_ending *ending = first_ending(writer);
  if (!ending) return;
  name_stream(writer);
  if (!llmw_begin_stream(writer)) {
    writer->format->body(reply, ending);
  } else if (writer->format->end) {
    writer->format->end(reply, ending);
  }
}

static void end_turn(llmw_relay_writer *writer) {
  const llmw_response_format *format = writer->format;
  end_prose(writer);
  if (format->is_for_page) {
    release_calls(writer);
    const llmw_ending *ending = first_ending(writer);
    if (ending && format->end_turn) format->end_turn(&writer->reply, ending);
  } else if (!joins_turns(writer) || writer->error.kind) {
    end_answer(writer);
  }
}

static void leave_turn(llmw_relay_writer *writer) {
  writer->is_answering = false;
  writer->ended_turns++;
  writer->has_told_identity = writer->has_new_usage = false;
  writer->turn_usage = llmw_no_usage();
  if (!writer->format->is_for_page && !joins_turns(writer)) writer->reply.usage = llmw_no_usage();
  writer->earlier_usage = writer->reply.usage;
  for (int i = LLMW_KEPT_TURN_ID; i <= LLMW_KEPT_TURN_DIALECT; i++) writer->texts[i].len = 0;
}

/* ---- Between turns ---- */

static void write_tool_result(llmw_relay_writer *writer, llmw_json *stored) {
  llmw_tool_result result = {.id = llmw_answer_held_call(writer, stored),
                             .name = llmw_json_text_at(stored, "toolName"),
                             .text = llmw_json_text_at(stored, "text"),
                             .output = llmw_json_member(stored, LLMW_LITERAL("output")),
                             .parts = llmw_json_get(stored, "parts"),
                             .is_error = llmw_json_flag(stored, "isError"),
                             .is_denied =
                                 llmw_json_is(llmw_json_get(stored, "approved"), LLMW_JSON_FALSE)};
  if (result.id.len && writer->format->tool_result && llmw_begin_stream(writer))
    writer->format->tool_result(&writer->reply, &result);
}

static void write_app_event(llmw_relay_writer *writer, llmw_string name, llmw_json *data) {
  const llmw_response_format *format = writer->format;
  if (!format->is_for_page || !llmw_begin_stream(writer)) return;
  if (!llmw_text_is(name, APPROVAL_EVENT)) {
    if (format->app_event) format->app_event(&writer->reply, name, data);
  } else if (format->approval) {
    format->approval(&writer->reply, llmw_json_text_at(data, "id"),
                     llmw_json_text_at(data, "token"));
  }
}

static void write_members(llmw_relay_writer *writer, const llmw_response_event *event) {
  llmw_document document = {0};
  llmw_json *members = llmw_parse_for(&writer->reply, &document, event->text);
  if (event->type == LLMW_CHUNK_CANCELLED_CALLS) {
    llmw_cancel_held_calls(writer, llmw_json_get(members, "cancelledToolCallIds"));
  } else if (event->type == LLMW_CHUNK_TOOL_RESULT) {
    write_tool_result(writer, llmw_json_get(members, "toolResult"));
  } else if (members) {
    write_app_event(writer, llmw_json_text_at(members, "event"),
                    llmw_json_member(members, LLMW_LITERAL("data")));
  }
  llmw_document_free(&document);
}

/* ---- Events ---- */

static void pass_on(llmw_relay_writer *writer, llmw_passed_event *passed) {
  llmw_response_event *event = &passed->event;
  const llmw_buffer *texts = writer->texts;
  bool is_in_turn = !llmw_is_between_turns(event);
  /* A run's turn may yet fail and be replaced, so its usage waits for its content. */
  if (event->type == LLMW_CHUNK_USAGE && writer->reply.is_run && !writer->is_answering) return;
  llmw_identity identity = {llmw_buffer_text(&texts[LLMW_KEPT_TURN_ID]),
                            llmw_buffer_text(&texts[LLMW_KEPT_TURN_MODEL]),
                            llmw_buffer_text(&texts[LLMW_KEPT_TURN_DIALECT]), writer->is_stored};
  passed->renews_identity = event->ending || (is_in_turn && !writer->has_told_identity);
  event->identity = passed->renews_identity || writer->has_new_identity ? &identity : NULL;
  event->usage = event->ending || writer->has_new_usage ? &writer->turn_usage : NULL;
  passed->error = event->ending && writer->error.kind ? &writer->error : NULL;
  writer->has_told_identity |= is_in_turn;
  writer->has_new_identity = writer->has_new_usage = false;
  llmw_begin_stream(writer);
  writer->format->pass_on(&writer->reply, passed);
}

static void write_content(llmw_relay_writer *writer, llmw_passed_event *passed) {
  llmw_response_event *event = &passed->event;
  if (event->candidate && !writer->format->has_candidates) return;
  if (event->citation) {
    llmw_cited cited = llmw_public_citation(event->citation);
    event->citation = &cited;
    if (writer->format->pass_on) {
      pass_on(writer, passed);
    } else {
      llmw_hand_over_citation(writer, event);
    }
    return;
  }
  llmw_kept_part *part = llmw_keep_part(writer, passed);
  if (part && writer->format->pass_on) {
    pass_on(writer, passed);
  } else if (part) {
    llmw_hand_over(writer, part, passed);
  }
}

/* While nothing has gone out, an error can still be the status. */
static bool fails_whole(const llmw_relay_writer *writer) {
  return writer->error.kind && writer->mode != LLMW_RELAY_STREAM && !writer->has_output &&
         !writer->reply.out.len;
}

void llmw_write_event(llmw_relay_writer *writer, const llmw_response_event *event) {
  if (writer->is_closed || writer->lacks_memory) return;
  llmw_passed_event passed = {.event = *event};
  bool has_content = event->part != LLMW_NO_PART || event->citation;
  bool begins_turn = (has_content || event->ending) && !writer->is_answering;
  if (event->identity) take_identity(writer, event->identity);
  if (event->usage) take_usage(writer, event->usage);
  if (begins_turn) begin_turn(writer);
  if (event->ending) keep_ending(writer, event->ending);
  if (event->ending && fails_whole(writer)) {
    llmw_write_error_body(writer);
    writer->is_closed = true;
    return;
  }
  if (begins_turn) show_turn(writer);

  if (has_content) {
    write_content(writer, &passed);
  } else if (writer->format->pass_on) {
    pass_on(writer, &passed);
  } else if (event->ending) {
    end_turn(writer);
  } else if (event->type == LLMW_CHUNK_CANCELLED_CALLS || llmw_is_between_turns(event)) {
    write_members(writer, event);
  }
  if (event->ending) leave_turn(writer);
  writer->is_closed = writer->has_answered && joins_turns(writer);
}

void llmw_write_failure(llmw_relay_writer *writer, const llmw_turn_error *error) {
  llmw_turn_ending ending = {
      .candidates = &(llmw_candidate_end){0}, .candidate_count = 1, .error = error};
  llmw_write_event(writer, &(llmw_response_event){
                               .type = LLMW_CHUNK_LAST, .part = LLMW_NO_PART, .ending = &ending});
}

void llmw_write_keep_alive(llmw_relay_writer *writer) {
  if (writer->mode == LLMW_RELAY_WHOLE || writer->is_closed) return;
  if (!writer->format->keep_alive) {
    llmw_buffer_add_literal(&writer->reply.out, ": keep-alive\n\n");
  } else if (!writer->has_answered && llmw_begin_stream(writer)) {
    writer->format->keep_alive(&writer->reply);
  }
}

void llmw_write_end(llmw_relay_writer *writer) {
  const llmw_response_format *format = writer->format;
  if (!writer->ended_turns || writer->is_answering) {
    llmw_write_failure(writer, &(llmw_turn_error){.kind = LLMW_ERROR_TRUNCATED,
                                                  .is_retryable = true,
                                                  .retry_after_ms = -1,
                                                  .status = -1});
  }
  writer->has_ended = true;
  if (writer->texts[LLMW_KEPT_HEADERS].len || writer->lacks_memory) return;
  if (!format->is_for_page && !writer->has_answered) end_answer(writer);
  const llmw_ending *ending = format->is_for_page && format->end ? first_ending(writer) : NULL;
  if (ending) format->end(&writer->reply, ending);
  if (format->ends_with_done && writer->mode != LLMW_RELAY_WHOLE) llmw_write_done(&writer->reply);
}
