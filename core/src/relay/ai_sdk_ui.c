/* The UI message stream that the AI SDK's `useChat` reads: one message, of candidate 0, with a step
 * for each turn. https://ai-sdk.dev/docs/ai-sdk-ui/stream-protocol */
#include "base/names.h"
#include "relay/writer.h"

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

static const llmw_block_events text_events = {"text-start", "text-delta", "text-end"};
static const llmw_block_events reasoning_events = {"reasoning-start", "reasoning-delta",
                                                   "reasoning-end"};

/* `delta` is NULL at either end of the open block. */
static void write_block_event(llmw_relay_writer *writer, const char *type, llmw_json *delta) {
  llmw_buffer *out = begin_event(writer, type);
  write_id(out, "id", writer->ui.block_id);
  llmw_write_text(out, "delta", llmw_json_text(delta));
  llmw_relay_end_frame(writer);
}

static void end_block(llmw_relay_writer *writer) {
  if (writer->ui.block) write_block_event(writer, writer->ui.block->end, NULL);
  writer->ui.block = NULL;
}

static void write_prose(llmw_relay_writer *writer, const llmw_block_events *block, llmw_json *chunk,
                        const char *path) {
  llmw_json *delta = llmw_json_get(chunk, path);
  int64_t part = llmw_json_count(chunk, "partIndex");
  if (!llmw_json_text(delta).len) return;
  if (writer->ui.block != block || writer->ui.block_part != part) {
    end_block(writer);
    writer->ui.block = block;
    writer->ui.block_part = part;
    writer->ui.block_id = writer->frame_count;
    write_block_event(writer, block->start, NULL);
  }
  write_block_event(writer, block->delta, delta);
}

/* ---- Tool calls ---- */

static llmw_buffer *begin_call_event(llmw_relay_writer *writer, const char *type, llmw_json *call) {
  llmw_buffer *out = begin_event(writer, type);
  llmw_write_string(out, "toolCallId", llmw_relay_text(call, "id"));
  return out;
}

static void write_call_start(llmw_relay_writer *writer, llmw_json *call) {
  end_block(writer);
  llmw_buffer *out = begin_call_event(writer, "tool-input-start", call);
  llmw_write_string(out, "toolName", llmw_relay_text(call, "name"));
  if (llmw_json_says(call, "kind", "custom")) llmw_write_word(out, "inputEncoding", "text");
  llmw_relay_end_frame(writer);
}

/* The client files a call under its first id and name. A call that begins without the provider's
 * own, which may yet come, is not shown until it is whole. */
static void write_fragment(llmw_relay_writer *writer, llmw_json *fragment) {
  int64_t index = llmw_json_count(fragment, "index");
  bool is_first = !llmw_relay_tally(writer, LLMW_TOPIC_CALL_FRAGMENTS, LLMW_NO_TEXT, index, 1);
  bool starts = is_first && llmw_json_get(fragment, "name") &&
                !llmw_json_says(fragment, "id", LLMW_MADE_UP_ID "*");
  bool is_live =
      llmw_relay_tally(writer, LLMW_TOPIC_LIVE_CALL, LLMW_NO_TEXT, index, starts) || starts;
  llmw_string text = llmw_relay_text(fragment, "partialArguments");
  if (starts) write_call_start(writer, fragment);
  if (!is_live || !text.len) return;
  llmw_write_string(begin_call_event(writer, "tool-input-delta", fragment), "inputTextDelta", text);
  llmw_relay_end_frame(writer);
}

static void write_verdict(llmw_relay_writer *writer, llmw_json *call, bool is_runnable) {
  llmw_json *args = is_runnable ? llmw_json_get(call, "args") : NULL;
  llmw_buffer *out =
      begin_call_event(writer, is_runnable ? "tool-input-available" : "tool-input-error", call);
  llmw_write_string(out, "toolName", llmw_relay_text(call, "name"));
  if (args) {
    llmw_write_value(out, "input", args);
  } else {
    llmw_write_string(out, "input", llmw_relay_text(call, "argsText"));
  }
  if (!is_runnable) llmw_write_word(out, "errorText", "The call is invalid or was cut short.");
  llmw_relay_end_frame(writer);
}

/* ---- Sources and files ---- */

/* Pages put a source's `url` in a link, so any other scheme makes it a document. */
static void write_source(llmw_relay_writer *writer, llmw_json *citation) {
  llmw_string name = llmw_relay_text(citation, "url|title");
  if (!name.len || llmw_relay_tally(writer, LLMW_TOPIC_SOURCE, name, 0, 1)) return;
  bool is_link = llmw_text_is_like(llmw_relay_text(citation, "url"), "http://*|https://*");
  llmw_buffer *out = begin_event(writer, is_link ? "source-url" : "source-document");
  write_id(out, "sourceId", writer->frame_count);
  llmw_write_string(out, is_link ? "url" : "mediaType",
                    is_link ? name : LLMW_LITERAL("text/plain"));
  llmw_write_text(out, "title", llmw_relay_text(citation, is_link ? "title" : "title|url"));
  llmw_relay_end_frame(writer);
}

static void write_file(llmw_relay_writer *writer, llmw_json *media) {
  if (!media) return;
  llmw_string type = llmw_relay_text(media, "mimeType");
  if (!type.len) type = LLMW_LITERAL("application/octet-stream");
  llmw_buffer *url = &writer->scratch;
  llmw_buffer_add_literal(url, "data:");
  llmw_buffer_add(url, type);
  llmw_buffer_add_literal(url, ";base64,");
  llmw_buffer_add(url, llmw_relay_text(media, "data"));
  llmw_buffer *out = begin_event(writer, "file");
  llmw_write_string(out, "mediaType", type);
  llmw_write_buffer(out, "url", url);
  llmw_relay_end_frame(writer);
  llmw_buffer_recycle(url);
}

/* ---- Steps ---- */

static void end_step(llmw_relay_writer *writer, llmw_json *last) {
  static const char *const reasons[] = {[LLMW_FINISH_NONE] = "other",
                                        [LLMW_FINISH_STOP] = "stop",
                                        [LLMW_FINISH_LENGTH] = "length",
                                        [LLMW_FINISH_TOOL_EXECUTION] = "tool-calls",
                                        [LLMW_FINISH_CONTENT_FILTER] = "content-filter",
                                        [LLMW_FINISH_OTHER] = "other"};
  llmw_json *error = llmw_json_get(last, "error");
  end_block(writer);
  LLMW_EACH_ITEM (held, llmw_relay_release_calls(writer)) {
    write_verdict(writer, llmw_json_get(held, "call"), llmw_relay_is_runnable(writer, held, last));
  }
  writer->ui.finish_reason = reasons[llmw_finish_kind_named(llmw_relay_text(last, "finishKind"))];
  if (llmw_json_flag(last, "interrupted")) writer->ui.finish_reason = NULL;
  if (error) {
    writer->ui.finish_reason = "error";
    begin_event(writer, "error");
    llmw_relay_write_message(writer, "errorText", error);
    llmw_relay_end_frame(writer);
  }
  write_bare_event(writer, "finish-step");
}

static void write(llmw_relay_writer *writer, llmw_json *chunk) {
  if (!writer->frame_count) write_bare_event(writer, "start");
  if (!writer->is_in_turn) write_bare_event(writer, "start-step");
  if (!llmw_relay_candidate(chunk)) {
    llmw_json *fragment = llmw_json_get(chunk, "partialToolCall");
    write_prose(writer, &reasoning_events, chunk, "thinking");
    write_prose(writer, &text_events, chunk, "text|refusal|transcript");
    if (fragment) write_fragment(writer, fragment);
    LLMW_EACH_ITEM (part, llmw_json_get(chunk, "content.parts")) {
      write_file(writer, llmw_json_get(part, "inlineData"));
    }
    LLMW_EACH_ITEM (citation, llmw_json_get(chunk, "citations")) write_source(writer, citation);
    llmw_relay_hold_calls(writer, chunk);
  }
  if (writer->is_last_chunk) end_step(writer, chunk);
}

static void end(llmw_relay_writer *writer) {
  const char *reason = writer->ui.finish_reason;
  llmw_write_word(begin_event(writer, reason ? "finish" : "abort"), "finishReason", reason);
  llmw_relay_end_frame(writer);
}

const llmw_relay_module llmw_relay_ai_sdk_ui = {.write = write, .end = end};
