/* The UI message stream that the AI SDK's `useChat` reads: one message, of candidate 0, with a step
 * for each turn, and a data part for each of a run's events.
 * https://ai-sdk.dev/docs/ai-sdk-ui/stream-protocol */
#include "base/names.h"
#include "relay/format.h"

typedef enum call_phase {
  CALL_UNSEEN,
  CALL_HIDDEN,
  CALL_SHOWN
} call_phase;

typedef struct ui_state {
  uint64_t block_id;    /* Of the open text or reasoning; 0 for none. */
  llmw_map call_phases; /* Of this turn, by the call's index. */
  llmw_map sources;     /* How often each has been cited. */
} ui_state;

static void free_state(void *state) {
  ui_state *ui = state;
  llmw_map_free(&ui->call_phases);
  llmw_map_free(&ui->sources);
}

static llmw_buffer *begin_event(llmw_reply *reply, const char *type) {
  llmw_buffer *out = llmw_begin_frame(reply, NULL);
  llmw_write_word(out, "type", type);
  return out;
}

static void write_bare_event(llmw_reply *reply, const char *type) {
  begin_event(reply, type);
  llmw_end_frame(reply);
}

static void write_id(llmw_buffer *out, const char *key, uint64_t number) {
  llmw_write_open(out, key, '"');
  llmw_buffer_add_number(out, number);
  llmw_write_close(out, '"');
}

/* ---- Text and reasoning ---- */

/* `delta` is empty at either end of the open block. */
static void write_block_event(llmw_reply *reply, const char *type, llmw_string delta) {
  const ui_state *ui = reply->state;
  llmw_buffer *out = begin_event(reply, type);
  write_id(out, "id", ui->block_id);
  llmw_write_text(out, "delta", delta);
  llmw_end_frame(reply);
}

static void write_delta(llmw_reply *reply, const llmw_reply_part *part, llmw_string text) {
  ui_state *ui = reply->state;
  if (!ui->block_id) {
    ui->block_id = reply->frame_count;
    write_block_event(reply, part->is_thought ? "reasoning-start" : "text-start", LLMW_NO_TEXT);
  }
  write_block_event(reply, part->is_thought ? "reasoning-delta" : "text-delta", text);
}

static void end_part(llmw_reply *reply, const llmw_reply_part *part) {
  ui_state *ui = reply->state;
  if (ui->block_id)
    write_block_event(reply, part->is_thought ? "reasoning-end" : "text-end", LLMW_NO_TEXT);
  ui->block_id = 0;
}

/* ---- Tool calls ---- */

static llmw_buffer *begin_call_event(llmw_reply *reply, const char *type, llmw_string id) {
  llmw_buffer *out = begin_event(reply, type);
  llmw_write_string(out, "toolCallId", id);
  return out;
}

static void write_call_start(llmw_reply *reply, const llmw_reply_part *call) {
  llmw_buffer *out = begin_call_event(reply, "tool-input-start", call->id);
  llmw_write_string(out, "toolName", call->name);
  if (call->is_custom) llmw_write_word(out, "inputEncoding", "text");
  llmw_end_frame(reply);
}

/* The client files a call under its first id and name. A call that begins without the provider's
 * own, which may yet come, is not shown until it is whole. */
static void write_fragment(llmw_reply *reply, const llmw_reply_part *call, llmw_string fragment) {
  ui_state *ui = reply->state;
  size_t *phase = llmw_number_for(reply, &ui->call_phases, LLMW_NO_TEXT, call->call_index);
  if (*phase == CALL_UNSEEN) {
    bool has_identity = call->name.len && !llmw_text_is(call->id, LLMW_MADE_UP_ID "*");
    *phase = has_identity ? CALL_SHOWN : CALL_HIDDEN;
    if (has_identity) write_call_start(reply, call);
  }
  if (*phase != CALL_SHOWN || !fragment.len) return;
  llmw_write_string(begin_call_event(reply, "tool-input-delta", call->id), "inputTextDelta",
                    fragment);
  llmw_end_frame(reply);
}

static void write_call(llmw_reply *reply, const llmw_reply_part *call) {
  const char *type = call->is_runnable ? "tool-input-available" : "tool-input-error";
  llmw_buffer *out = begin_call_event(reply, type, call->id);
  llmw_write_string(out, "toolName", call->name);
  if (call->is_runnable && call->has_json_args) {
    llmw_write_source(out, "input", call->text);
  } else {
    llmw_write_string(out, "input", call->text);
  }
  if (!call->is_runnable)
    llmw_write_word(out, "errorText", "The call is invalid or was cut short.");
  llmw_end_frame(reply);
}

static void write_tool_result(llmw_reply *reply, const llmw_tool_result *result) {
  bool is_error = result->is_error || result->is_denied;
  llmw_buffer *out =
      begin_call_event(reply, is_error ? "tool-output-error" : "tool-output-available", result->id);
  llmw_write_string(out, is_error ? "errorText" : "output", result->text);
  llmw_end_frame(reply);
}

/* ---- Events ---- */

static void write_data(llmw_reply *reply, llmw_string name, llmw_json *data) {
  llmw_buffer type = {0};
  llmw_buffer_add_literal(&type, "data-");
  llmw_buffer_add(&type, name);
  llmw_buffer *out = llmw_begin_frame(reply, NULL);
  llmw_write_buffer(out, "type", &type);
  llmw_write_source(out, "data", data ? llmw_json_source(data) : LLMW_LITERAL("null"));
  llmw_end_frame(reply);
  llmw_check_memory(reply, &type);
  llmw_buffer_free(&type);
}

/* ---- Sources and files ---- */

/* Pages put a source's `url` in a link, so any other scheme makes it a document. */
static void write_source(llmw_reply *reply, const llmw_reply_citation *citation) {
  const llmw_cited *cited = &citation->cited;
  llmw_string name = cited->url.len ? cited->url : cited->title;
  ui_state *ui = reply->state;
  if (!name.len || ++*llmw_number_for(reply, &ui->sources, name, 0) > 1) return;
  bool is_link = llmw_text_is_like(cited->url, "http://*|https://*");
  llmw_buffer *out = begin_event(reply, is_link ? "source-url" : "source-document");
  write_id(out, "sourceId", reply->frame_count);
  llmw_write_string(out, is_link ? "url" : "mediaType",
                    is_link ? name : LLMW_LITERAL("text/plain"));
  llmw_write_text(out, "title", is_link || cited->title.len ? cited->title : name);
  llmw_end_frame(reply);
}

static void write_file(llmw_reply *reply, const llmw_reply_part *media) {
  llmw_string type = media->name.len ? media->name : LLMW_LITERAL("application/octet-stream");
  llmw_buffer url = {0};
  llmw_buffer_add_literal(&url, "data:");
  llmw_buffer_add(&url, type);
  llmw_buffer_add_literal(&url, ";base64,");
  llmw_buffer_add(&url, media->text);
  llmw_buffer *out = begin_event(reply, "file");
  llmw_write_string(out, "mediaType", type);
  llmw_write_buffer(out, "url", &url);
  llmw_end_frame(reply);
  llmw_check_memory(reply, &url);
  llmw_buffer_free(&url);
}

static void write_whole_part(llmw_reply *reply, const llmw_reply_part *part) {
  if (part->kind == LLMW_PART_CALL) write_call(reply, part);
  if (part->kind == LLMW_PART_MEDIA) write_file(reply, part);
}

/* ---- The message and its steps ---- */

static void begin(llmw_reply *reply) { write_bare_event(reply, "start"); }
static void begin_step(llmw_reply *reply) { write_bare_event(reply, "start-step"); }

static void end_step(llmw_reply *reply, const llmw_ending *ending) {
  ui_state *ui = reply->state;
  llmw_map_free(&ui->call_phases);
  if (ending->error) {
    llmw_write_string(begin_event(reply, "error"), "errorText", ending->error->message);
    llmw_end_frame(reply);
  }
  write_bare_event(reply, "finish-step");
}

static void end(llmw_reply *reply, const llmw_ending *ending) {
  static const char *const reasons[] = {[LLMW_FINISH_NONE] = "other",
                                        [LLMW_FINISH_STOP] = "stop",
                                        [LLMW_FINISH_LENGTH] = "length",
                                        [LLMW_FINISH_TOOL_EXECUTION] = "tool-calls",
                                        [LLMW_FINISH_CONTENT_FILTER] = "content-filter",
                                        [LLMW_FINISH_OTHER] = "other"};
  if (ending->is_interrupted && !ending->error) {
    write_bare_event(reply, "abort");
    return;
  }
  llmw_write_word(begin_event(reply, "finish"), "finishReason",
                  ending->error ? "error" : reasons[ending->finish]);
  llmw_end_frame(reply);
}

const llmw_response_format llmw_ai_sdk_ui_response = {.state_size = sizeof(ui_state),
                                                      .free_state = free_state,
                                                      .stream_headers = LLMW_SSE_HEADERS
                                                      "x-vercel-ai-ui-message-stream: v1\n",
                                                      .is_for_page = true,
                                                      .ends_with_done = true,
                                                      .begin = begin,
                                                      .begin_turn = begin_step,
                                                      .delta = write_delta,
                                                      .end_part = end_part,
                                                      .call_fragment = write_fragment,
                                                      .whole_part = write_whole_part,
                                                      .citation = write_source,
                                                      .end_turn = end_step,
                                                      .tool_result = write_tool_result,
                                                      .app_event = write_data,
                                                      .end = end};
