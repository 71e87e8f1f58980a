/* The UI message stream that the AI SDK's `useChat` reads: one message, of candidate 0, with a step
 * for each turn, and a data part for each of a run's events.
 * https://ai-sdk.dev/docs/ai-sdk-ui/stream-protocol */
#include "base/names.h"
#include "relay/held_calls.h"

typedef struct block_events {
  const char *start, *delta, *end;
} block_events;

typedef enum call_phase {
  CALL_UNSEEN,
  CALL_HIDDEN,
  CALL_SHOWN
} call_phase;

typedef struct ui_state {
  const block_events *block; /* Of the open text or reasoning block; NULL for none. */
  int64_t block_part;
  uint64_t block_id;
  llmw_map call_phases; /* Of this turn, by the call's index. */
  llmw_map sources;     /* How often each has been cited. */
  llmw_held_calls held;
  const char *finish_reason; /* NULL if the latest turn was stopped. */
} ui_state;

static void free_state(void *state) {
  ui_state *ui = state;
  llmw_map_free(&ui->call_phases);
  llmw_map_free(&ui->sources);
  llmw_held_calls_free(&ui->held);
}

static llmw_buffer *begin_event(llmw_relay_writer *writer, const char *type) {
  llmw_buffer *out = llmw_relay_begin_frame(writer);
  llmw_write_word(out, "type", type);
  return out;
}

static void write_bare_event(llmw_relay_writer *writer, const char *type) {
  begin_event(writer, type);
  llmw_relay_end_frame(writer);
}

static void write_id(llmw_buffer *out, const char *key, uint64_t number) {
  llmw_write_open(out, key, '"');
  llmw_buffer_add_number(out, number);
  llmw_write_close(out, '"');
}

/* ---- Text and reasoning ---- */

static const block_events text_events = {"text-start", "text-delta", "text-end"};
static const block_events reasoning_events = {"reasoning-start", "reasoning-delta",
                                              "reasoning-end"};

/* `delta` is empty at either end of the open block. */
static void write_block_event(llmw_relay_writer *writer, const char *type, llmw_string delta) {
  const ui_state *ui = writer->state;
  llmw_buffer *out = begin_event(writer, type);
  write_id(out, "id", ui->block_id);
  llmw_write_text(out, "delta", delta);
  llmw_relay_end_frame(writer);
}

static void end_block(llmw_relay_writer *writer) {
  ui_state *ui = writer->state;
  if (ui->block) write_block_event(writer, ui->block->end, LLMW_NO_TEXT);
  ui->block = NULL;
}

static void write_prose(llmw_relay_writer *writer, const llmw_relay_chunk *chunk,
                        llmw_part_kind kind) {
  ui_state *ui = writer->state;
  const block_events *block = kind == LLMW_PART_THINKING ? &reasoning_events : &text_events;
  if (!chunk->prose[kind].len) return;
  if (ui->block != block || ui->block_part != chunk->part) {
    end_block(writer);
    ui->block = block;
    ui->block_part = chunk->part;
    ui->block_id = writer->frame_count;
    write_block_event(writer, block->start, LLMW_NO_TEXT);
  }
  write_block_event(writer, block->delta, chunk->prose[kind]);
}

/* ---- Tool calls ---- */

static llmw_buffer *begin_call_event(llmw_relay_writer *writer, const char *type, llmw_string id) {
  llmw_buffer *out = begin_event(writer, type);
  llmw_write_string(out, "toolCallId", id);
  return out;
}

static void write_call_start(llmw_relay_writer *writer, const llmw_stored_fragment *call) {
  end_block(writer);
  llmw_buffer *out = begin_call_event(writer, "tool-input-start", call->id);
  llmw_write_string(out, "toolName", call->name);
  if (call->is_custom) llmw_write_word(out, "inputEncoding", "text");
  llmw_relay_end_frame(writer);
}

/* The client files a call under its first id and name. A call that begins without the provider's
 * own, which may yet come, is not shown until it is whole. */
static void write_fragment(llmw_relay_writer *writer, const llmw_stored_fragment *fragment) {
  ui_state *ui = writer->state;
  size_t *phase = llmw_relay_number(writer, &ui->call_phases, LLMW_NO_TEXT, fragment->index);
  if (*phase == CALL_UNSEEN) {
    bool has_identity = fragment->name.len && !llmw_text_is(fragment->id, LLMW_MADE_UP_ID "*");
    *phase = has_identity ? CALL_SHOWN : CALL_HIDDEN;
    if (has_identity) write_call_start(writer, fragment);
  }
  if (*phase != CALL_SHOWN || !fragment->arguments.len) return;
  llmw_buffer *out = begin_call_event(writer, "tool-input-delta", fragment->id);
  llmw_write_string(out, "inputTextDelta", fragment->arguments);
  llmw_relay_end_frame(writer);
}

static void write_call(llmw_relay_writer *writer, const llmw_released_call *call) {
  if (call->candidate) return;
  const char *type = call->is_runnable ? "tool-input-available" : "tool-input-error";
  llmw_buffer *out = begin_call_event(writer, type, call->id);
  llmw_write_string(out, "toolName", call->name);
  if (call->is_runnable && call->args.len) {
    llmw_write_source(out, "input", call->args);
  } else {
    llmw_write_string(out, "input", call->args_text);
  }
  if (!call->is_runnable)
    llmw_write_word(out, "errorText", "The call is invalid or was cut short.");
  llmw_relay_end_frame(writer);
}

static void write_tool_result(llmw_relay_writer *writer, llmw_json *result) {
  ui_state *ui = writer->state;
  llmw_string id = llmw_relay_answer_call(writer, &ui->held, result);
  bool is_error = llmw_json_flag(result, "isError") ||
                  llmw_json_is(llmw_json_get(result, "approved"), LLMW_JSON_FALSE);
  if (!id.len) return; /* The client would refuse it. */
  llmw_buffer *out =
      begin_call_event(writer, is_error ? "tool-output-error" : "tool-output-available", id);
  llmw_write_string(out, is_error ? "errorText" : "output", llmw_json_text_at(result, "text"));
  llmw_relay_end_frame(writer);
}

/* ---- Events ---- */

static void write_data(llmw_relay_writer *writer, const llmw_relay_chunk *chunk) {
  llmw_buffer type = {0};
  llmw_buffer_add_literal(&type, "data-");
  llmw_buffer_add(&type, llmw_json_text(chunk->event));
  llmw_buffer *out = llmw_relay_begin_frame(writer);
  llmw_write_buffer(out, "type", &type);
  llmw_json *data = llmw_json_member(chunk->stored, LLMW_LITERAL("data"));
  llmw_write_source(out, "data", data ? llmw_json_source(data) : LLMW_LITERAL("null"));
  llmw_relay_end_frame(writer);
  writer->lacks_memory |= type.failed;
  llmw_buffer_free(&type);
}

/* ---- Sources and files ---- */

/* Pages put a source's `url` in a link, so any other scheme makes it a document. */
static void write_source(llmw_relay_writer *writer, llmw_json *citation) {
  llmw_string name = llmw_json_text_at(citation, "url|title");
  ui_state *ui = writer->state;
  if (!name.len || ++*llmw_relay_number(writer, &ui->sources, name, 0) > 1) return;
  bool is_link = llmw_text_is_like(llmw_json_text_at(citation, "url"), "http://*|https://*");
  llmw_buffer *out = begin_event(writer, is_link ? "source-url" : "source-document");
  write_id(out, "sourceId", writer->frame_count);
  llmw_write_string(out, is_link ? "url" : "mediaType",
                    is_link ? name : LLMW_LITERAL("text/plain"));
  llmw_write_text(out, "title", llmw_json_text_at(citation, is_link ? "title" : "title|url"));
  llmw_relay_end_frame(writer);
}

static void write_file(llmw_relay_writer *writer, llmw_json *media) {
  if (!media) return;
  llmw_string type = llmw_json_text_at(media, "mimeType");
  if (!type.len) type = LLMW_LITERAL("application/octet-stream");
  llmw_buffer *url = &(llmw_buffer){0};
  llmw_buffer_add_literal(url, "data:");
  llmw_buffer_add(url, type);
  llmw_buffer_add_literal(url, ";base64,");
  llmw_buffer_add(url, llmw_json_text_at(media, "data"));
  llmw_buffer *out = begin_event(writer, "file");
  llmw_write_string(out, "mediaType", type);
  llmw_write_buffer(out, "url", url);
  llmw_relay_end_frame(writer);
  writer->lacks_memory |= url->failed;
  llmw_buffer_free(url);
}

/* ---- Steps ---- */

static void end_step(llmw_relay_writer *writer, const llmw_relay_chunk *last) {
  static const char *const reasons[] = {[LLMW_FINISH_NONE] = "other",
                                        [LLMW_FINISH_STOP] = "stop",
                                        [LLMW_FINISH_LENGTH] = "length",
                                        [LLMW_FINISH_TOOL_EXECUTION] = "tool-calls",
                                        [LLMW_FINISH_CONTENT_FILTER] = "content-filter",
                                        [LLMW_FINISH_OTHER] = "other"};
  ui_state *ui = writer->state;
  end_block(writer);
  llmw_relay_release_calls(writer, &ui->held, write_call);
  llmw_map_free(&ui->call_phases);
  ui->finish_reason =
      reasons[llmw_finish_kind_named(llmw_json_text_at(last->stored, "finishKind"))];
  if (last->is_interrupted) ui->finish_reason = NULL;
  if (last->error) {
    ui->finish_reason = "error";
    llmw_relay_write_message(begin_event(writer, "error"), "errorText", last->error);
    llmw_relay_end_frame(writer);
  }
  write_bare_event(writer, "finish-step");
}

static void write_content(llmw_relay_writer *writer, const llmw_relay_chunk *chunk) {
  write_prose(writer, chunk, LLMW_PART_THINKING);
  write_prose(writer, chunk, LLMW_PART_TEXT);
  write_prose(writer, chunk, LLMW_PART_REFUSAL);
  write_prose(writer, chunk, LLMW_PART_TRANSCRIPT);
  if (chunk->fragment.is_present) write_fragment(writer, &chunk->fragment);
  LLMW_EACH_ITEM (part, llmw_json_get(chunk->stored, "content.parts")) {
    write_file(writer, llmw_json_get(part, "inlineData"));
  }
  LLMW_EACH_ITEM (citation, llmw_json_get(chunk->stored, "citations")) {
    write_source(writer, citation);
  }
}

static void write(llmw_relay_writer *writer, const llmw_relay_chunk *chunk) {
  ui_state *ui = writer->state;
  if (!writer->frame_count) write_bare_event(writer, "start");
  if (chunk->tool_result) write_tool_result(writer, chunk->tool_result);
  if (chunk->event) write_data(writer, chunk);
  if (llmw_is_between_turns(chunk)) return;
  if (!writer->is_in_turn) {
    llmw_held_calls_free(&ui->held);
    write_bare_event(writer, "start-step");
  }
  if (!chunk->candidate) write_content(writer, chunk);
  llmw_relay_hold_calls(writer, &ui->held, chunk);
  if (chunk->is_last) end_step(writer, chunk);
}

static void end(llmw_relay_writer *writer) {
  const char *reason = ((const ui_state *)writer->state)->finish_reason;
  llmw_write_word(begin_event(writer, reason ? "finish" : "abort"), "finishReason", reason);
  llmw_relay_end_frame(writer);
}

const llmw_relay_module llmw_relay_ai_sdk_ui = {
    .state_size = sizeof(ui_state), .write = write, .end = end, .free_state = free_state};
