/* The events of one AG-UI run, of candidate 0. A turn is an assistant's message, or several with
 * reasoning and activities between them. https://docs.ag-ui.com/concepts/events */
#include "formats/ag-ui/write_response.h"

#include "base/names.h"

static void free_state(void *state) {
  llmw_ag_state *ag = state;
  llmw_map_free(&ag->calls);
  llmw_map_free(&ag->sources);
  llmw_buffer_free(&ag->interrupts);
  llmw_server_calls_free(&ag->server_calls);
}

llmw_buffer *llmw_ag_begin_event(llmw_reply *reply, const char *type) {
  llmw_buffer *out = llmw_begin_frame(reply, NULL);
  llmw_write_word(out, "type", type);
  return out;
}

/* ---- Text and reasoning ---- */

void llmw_ag_write_latest_id(llmw_reply *reply, const char *key) {
  const llmw_ag_state *ag = reply->state;
  if (ag->number) {
    llmw_write_made_id(reply, key, "", (int64_t)ag->number);
  } else {
    llmw_write_message_id(reply, key);
  }
}

/* `role` may be NULL, and `delta` empty. */
static void write_message_event(llmw_reply *reply, const char *type, const char *role,
                                llmw_string delta) {
  llmw_buffer *out = llmw_ag_begin_event(reply, type);
  llmw_ag_write_latest_id(reply, "messageId");
  llmw_write_word(out, "role", role);
  llmw_write_text(out, "delta", delta);
  llmw_end_frame(reply);
}

static void close_message(llmw_reply *reply) {
  llmw_ag_state *ag = reply->state;
  if (ag->is_open && ag->latest == LLMW_AG_REASONING) {
    write_message_event(reply, "REASONING_MESSAGE_END", NULL, LLMW_NO_TEXT);
    write_message_event(reply, "REASONING_END", NULL, LLMW_NO_TEXT);
  } else if (ag->is_open) {
    write_message_event(reply, "TEXT_MESSAGE_END", NULL, LLMW_NO_TEXT);
  }
  ag->is_open = false;
}

/* Its id is the number of the frame that will begin it. */
static void name_next_message(llmw_reply *reply, llmw_ag_message_kind kind) {
  llmw_ag_state *ag = reply->state;
  bool gets_turn_id = kind == LLMW_AG_ASSISTANT && !ag->has_turn_id;
  ag->latest = kind;
  ag->number = gets_turn_id ? 0 : reply->frame_count + 1;
  ag->has_turn_id |= gets_turn_id;
}

static void open_message(llmw_reply *reply, llmw_ag_message_kind kind) {
  llmw_ag_state *ag = reply->state;
  close_message(reply);
  name_next_message(reply, kind);
  ag->is_open = true;
  if (kind == LLMW_AG_REASONING) {
    write_message_event(reply, "REASONING_START", NULL, LLMW_NO_TEXT);
    write_message_event(reply, "REASONING_MESSAGE_START", "reasoning", LLMW_NO_TEXT);
  } else {
    write_message_event(reply, "TEXT_MESSAGE_START", "assistant", LLMW_NO_TEXT);
  }
}

void llmw_ag_prepare_for_call(llmw_reply *reply) {
  const llmw_ag_state *ag = reply->state;
  close_message(reply);
  if (ag->latest != LLMW_AG_ASSISTANT) name_next_message(reply, LLMW_AG_ASSISTANT);
}

static void write_delta(llmw_reply *reply, const llmw_reply_part *part, llmw_string text) {
  const llmw_ag_state *ag = reply->state;
  llmw_ag_message_kind kind = part->is_thought ? LLMW_AG_REASONING : LLMW_AG_ASSISTANT;
  if (!ag->is_open || ag->latest != kind) open_message(reply, kind);
  write_message_event(
      reply, part->is_thought ? "REASONING_MESSAGE_CONTENT" : "TEXT_MESSAGE_CONTENT", NULL, text);
}

/* Texts that follow each other, as they do around citations, stay one message. */
static void end_part(llmw_reply *reply, const llmw_reply_part *part) {
  if (part->is_thought) close_message(reply);
}

/* ---- Activities, which the client shows and does not send back ---- */

/* An empty `id` is made. */
static llmw_buffer *begin_activity(llmw_reply *reply, const char *event, const char *type,
                                   llmw_string id) {
  llmw_buffer *out = llmw_ag_begin_event(reply, event);
  llmw_write_text(out, "messageId", id);
  if (!id.len) llmw_write_made_id(reply, "messageId", "", (int64_t)reply->frame_count);
  llmw_write_word(out, "activityType", type);
  return out;
}

static void write_file(llmw_reply *reply, const llmw_reply_part *media) {
  llmw_buffer *out = begin_activity(reply, "ACTIVITY_SNAPSHOT", "file", LLMW_NO_TEXT);
  llmw_write_open(out, "content", '{');
  llmw_write_string(out, "mimeType", media->name);
  llmw_write_string(out, "data", media->text);
  llmw_write_close(out, '}');
  llmw_end_frame(reply);
}

static void write_server_call(llmw_reply *reply, const llmw_reply_part *block) {
  llmw_ag_state *ag = reply->state;
  llmw_server_call call = llmw_server_call_in(reply, &ag->server_calls, block);
  if (call.name.len) {
    close_message(reply);
    llmw_buffer *out = begin_activity(reply, "ACTIVITY_SNAPSHOT", "provider_tool", call.id);
    llmw_write_open(out, "content", '{');
    llmw_write_string(out, "name", call.name);
    llmw_write_source(out, "input", call.input);
    llmw_write_close(out, '}');
    llmw_end_frame(reply);
  }
  if (!call.output.len || !call.id.len) return;
  llmw_buffer *out = begin_activity(reply, "ACTIVITY_DELTA", "provider_tool", call.id);
  llmw_write_open(out, "patch", '[');
  llmw_write_open(out, NULL, '{');
  llmw_write_word(out, "op", "add");
  llmw_write_word(out, "path", call.has_failed ? "/isError" : "/output");
  llmw_write_source(out, "value", call.has_failed ? LLMW_LITERAL("true") : call.output);
  llmw_buffer_add_literal(out, "}]");
  llmw_end_frame(reply);
}

static void write_whole_part(llmw_reply *reply, const llmw_reply_part *part) {
  if (part->kind == LLMW_PART_CALL) llmw_ag_write_call(reply, part);
  if (part->kind == LLMW_PART_MEDIA) write_file(reply, part);
  if (part->kind == LLMW_PART_BLOCK && !part->approval.id.len) write_server_call(reply, part);
}

/* ---- Sources, and a run's own events ---- */

static void write_source(llmw_reply *reply, const llmw_reply_citation *citation) {
  const llmw_cited *cited = &citation->cited;
  llmw_string name = cited->url.len ? cited->url : cited->title;
  llmw_ag_state *ag = reply->state;
  if (!name.len || ++*llmw_number_for(reply, &ag->sources, name, 0) > 1) return;
  llmw_buffer *out = llmw_ag_begin_event(reply, "CUSTOM");
  llmw_write_word(out, "name", "llmweave.source");
  llmw_write_open(out, "value", '{');
  llmw_write_text(out, "url", cited->url);
  llmw_write_text(out, "title", cited->title);
  llmw_write_close(out, '}');
  llmw_end_frame(reply);
}

static void write_app_event(llmw_reply *reply, llmw_string name, llmw_json *data) {
  const char *key = "value";
  if (llmw_text_is(name, "STATE_SNAPSHOT")) {
    llmw_ag_begin_event(reply, "STATE_SNAPSHOT");
    key = "snapshot";
  } else if (llmw_text_is(name, "STATE_DELTA")) {
    llmw_ag_begin_event(reply, "STATE_DELTA");
    key = "delta";
  } else {
    llmw_write_string(llmw_ag_begin_event(reply, "CUSTOM"), "name", name);
  }
  llmw_write_source(&reply->out, key, data ? llmw_json_source(data) : LLMW_LITERAL("null"));
  llmw_end_frame(reply);
}

/* ---- The run and its turns ---- */

/* Where the request is not known, the ids are made. */
static void write_run_id(llmw_reply *reply, const char *key) {
  llmw_string id = llmw_json_text_at(reply->context, key);
  llmw_write_string(&reply->out, key, id.len ? id : reply->stream_id);
}

static llmw_buffer *begin_run_event(llmw_reply *reply, const char *type) {
  llmw_buffer *out = llmw_ag_begin_event(reply, type);
  write_run_id(reply, "threadId");
  write_run_id(reply, "runId");
  return out;
}

static void begin(llmw_reply *reply) {
  llmw_write_word(begin_run_event(reply, "RUN_STARTED"), "protocolVersion", "1.0");
  llmw_end_frame(reply);
  llmw_ag_continue_calls(reply);
}

/* The envelope goes on the turn's last message, and so also marks where the turn ends. */
static void end_turn(llmw_reply *reply, const llmw_ending *ending) {
  llmw_ag_state *ag = reply->state;
  bool has_content = false;
  for (size_t i = 0; i < llmw_part_count(reply); i++) {
    llmw_reply_part part = llmw_part_in(reply, i);
    has_content |= part.kind != LLMW_PART_CALL || part.is_runnable;
    if (ending->finish && part.approval.id.len)
      llmw_ag_write_provider_approval(reply, &part.approval);
  }
  llmw_string envelope = has_content ? llmw_seal_rest(reply, 0) : LLMW_NO_TEXT;
  if (envelope.len && !ag->latest) open_message(reply, LLMW_AG_REASONING);
  close_message(reply);
  if (envelope.len) {
    llmw_buffer *out = llmw_ag_begin_event(reply, "REASONING_ENCRYPTED_VALUE");
    llmw_write_word(out, "subtype", "message");
    llmw_ag_write_latest_id(reply, "entityId");
    llmw_write_string(out, "encryptedValue", envelope);
    llmw_end_frame(reply);
  }
  ag->latest = LLMW_AG_NO_MESSAGE;
  ag->has_turn_id = false;
}

static void write_usage(llmw_reply *reply) {
  const int64_t *counts = reply->usage.counts;
  int64_t input = counts[LLMW_COUNT_INPUT];
  int64_t output = counts[LLMW_COUNT_OUTPUT];
  if (input < 0 && output < 0) return;
  llmw_buffer *out = &reply->out;
  llmw_write_open(out, "usage", '[');
  llmw_write_open(out, NULL, '{');
  llmw_write_text(out, "model", reply->model);
  llmw_write_count(out, "inputTokens", input);
  llmw_write_count(out, "outputTokens", output);
  if (input >= 0 && output >= 0 && input + output <= LLMW_LARGEST_NUMBER)
    llmw_write_count(out, "totalTokens", input + output);
  llmw_write_count(out, "reasoningTokens", counts[LLMW_COUNT_REASONING]);
  llmw_write_count(out, "cachedInputTokens", counts[LLMW_COUNT_CACHED]);
  llmw_write_count(out, "cacheWriteInputTokens", counts[LLMW_COUNT_CACHE_WRITE]);
  llmw_buffer_add_literal(out, "}]");
}

static void write_outcome(llmw_reply *reply, const llmw_ending *ending) {
  const llmw_ag_state *ag = reply->state;
  llmw_buffer *out = &reply->out;
  llmw_write_open(out, "outcome", '{');
  if (ending->is_interrupted || !ag->interrupts.len) {
    llmw_write_word(out, "type", ending->is_interrupted ? "cancelled" : "success");
  } else {
    llmw_write_word(out, "type", "interrupt");
    llmw_write_open(out, "interrupts", '[');
    llmw_buffer_add(out, llmw_buffer_text(&ag->interrupts));
    llmw_write_close(out, ']');
  }
  llmw_write_close(out, '}');
  /* AG-UI has no word of its own for an answer that was too long, or was filtered. */
  llmw_write_open(out, "metadata", '{');
  llmw_write_word(out, "finishKind", llmw_finish_kind_name(ending->finish));
  llmw_write_close(out, '}');
}

static void end(llmw_reply *reply, const llmw_ending *ending) {
  if (ending->error) {
    llmw_buffer *out = llmw_ag_begin_event(reply, "RUN_ERROR");
    llmw_write_string(out, "message", ending->error->message);
    llmw_write_word(out, "code", llmw_error_kind_name(ending->error->kind));
  } else {
    begin_run_event(reply, "RUN_FINISHED");
    write_outcome(reply, ending);
  }
  write_usage(reply);
  llmw_end_frame(reply);
}

const llmw_response_format llmw_ag_ui_response = {.state_size = sizeof(llmw_ag_state),
                                                  .free_state = free_state,
                                                  .stream_headers = LLMW_SSE_HEADERS,
                                                  .is_for_page = true,
                                                  .seals_files = true,
                                                  .begin = begin,
                                                  .delta = write_delta,
                                                  .end_part = end_part,
                                                  .whole_part = write_whole_part,
                                                  .citation = write_source,
                                                  .end_turn = end_turn,
                                                  .tool_result = llmw_ag_write_result,
                                                  .approval = llmw_ag_add_interrupt,
                                                  .app_event = write_app_event,
                                                  .end = end};
