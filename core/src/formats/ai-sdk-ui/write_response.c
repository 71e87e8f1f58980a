/* The UI message stream that the AI SDK's `useChat` reads: one message, of candidate 0, with a step
 * for each turn, and a data part for each of a run's events.
 * https://ai-sdk.dev/docs/ai-sdk-ui/stream-protocol */
#include "formats/ai-sdk-ui/write_response.h"

static void free_state(void *state) {
  llmw_ui_state *ui = state;
  llmw_map_free(&ui->call_phases);
  llmw_map_free(&ui->call_ids);
  llmw_map_free(&ui->sources);
  llmw_server_calls_free(&ui->server_calls);
}

static void write_id(llmw_buffer *out, const char *key, uint64_t number) {
  llmw_write_open(out, key, '"');
  llmw_buffer_add_number(out, number);
  llmw_write_close(out, '"');
}

void llmw_ui_open_metadata(llmw_buffer *out) {
  llmw_write_open(out, "providerMetadata", '{');
  llmw_write_open(out, "llmweave", '{');
}

/* ---- Text and reasoning ---- */

static llmw_buffer *begin_block_event(llmw_reply *reply, const char *of_text,
                                      const char *of_reasoning) {
  const llmw_ui_state *ui = reply->state;
  llmw_buffer *out = llmw_begin_frame(reply, NULL);
  llmw_write_word(out, "type", ui->is_reasoning ? of_reasoning : of_text);
  write_id(out, "id", ui->block_id);
  return out;
}

static void open_block(llmw_reply *reply, bool is_reasoning) {
  llmw_ui_state *ui = reply->state;
  ui->block_id = reply->frame_count;
  ui->is_reasoning = is_reasoning;
  begin_block_event(reply, "text-start", "reasoning-start");
  llmw_end_frame(reply);
}

static void close_block(llmw_reply *reply, llmw_string envelope) {
  llmw_ui_state *ui = reply->state;
  llmw_buffer *out = begin_block_event(reply, "text-end", "reasoning-end");
  if (envelope.len) {
    llmw_ui_open_metadata(out);
    llmw_write_string(out, "envelope", envelope);
    llmw_buffer_add_literal(out, "}}");
  }
  llmw_end_frame(reply);
  ui->block_id = 0;
  ui->has_block_ended = false;
}

static void close_ended_block(llmw_reply *reply) {
  const llmw_ui_state *ui = reply->state;
  if (ui->has_block_ended) close_block(reply, LLMW_NO_TEXT);
}

static void write_delta(llmw_reply *reply, const llmw_reply_part *part, llmw_string text) {
  const llmw_ui_state *ui = reply->state;
  close_ended_block(reply);
  if (!ui->block_id) open_block(reply, part->is_thought);
  llmw_write_string(begin_block_event(reply, "text-delta", "reasoning-delta"), "delta", text);
  llmw_end_frame(reply);
}

static void end_part(llmw_reply *reply, const llmw_reply_part *part) {
  llmw_ui_state *ui = reply->state;
  (void)part;
  ui->has_block_ended = ui->block_id != 0;
}

llmw_buffer *llmw_ui_begin_event(llmw_reply *reply, const char *type) {
  close_ended_block(reply);
  llmw_buffer *out = llmw_begin_frame(reply, NULL);
  llmw_write_word(out, "type", type);
  return out;
}

static void write_bare_event(llmw_reply *reply, const char *type) {
  llmw_ui_begin_event(reply, type);
  llmw_end_frame(reply);
}

/* ---- Events ---- */

static void write_data(llmw_reply *reply, llmw_string name, llmw_json *data) {
  llmw_buffer type = {0};
  llmw_buffer_add_literal(&type, "data-");
  llmw_buffer_add(&type, name);
  close_ended_block(reply);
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
  llmw_ui_state *ui = reply->state;
  if (!name.len || ++*llmw_number_for(reply, &ui->sources, name, 0) > 1) return;
  bool is_link = llmw_text_is_like(cited->url, "http://*|https://*");
  llmw_buffer *out = llmw_ui_begin_event(reply, is_link ? "source-url" : "source-document");
  write_id(out, "sourceId", reply->frame_count);
  llmw_write_string(out, is_link ? "url" : "mediaType",
                    is_link ? name : LLMW_LITERAL("text/plain"));
  llmw_write_text(out, "title", is_link || cited->title.len ? cited->title : name);
  llmw_end_frame(reply);
}

void llmw_ui_write_file(llmw_reply *reply, llmw_string type, llmw_string data) {
  if (!type.len) type = LLMW_LITERAL("application/octet-stream");
  llmw_buffer url = {0};
  llmw_buffer_add_literal(&url, "data:");
  llmw_buffer_add(&url, type);
  llmw_buffer_add_literal(&url, ";base64,");
  llmw_buffer_add(&url, data);
  llmw_write_string(&reply->out, "mediaType", type);
  llmw_write_buffer(&reply->out, "url", &url);
  llmw_check_memory(reply, &url);
  llmw_buffer_free(&url);
}

/* Calls wait for end_step, which has the envelope. */
static void write_whole_part(llmw_reply *reply, const llmw_reply_part *part) {
  if (part->kind == LLMW_PART_BLOCK) llmw_ui_write_block(reply, part);
  if (part->kind != LLMW_PART_MEDIA) return;
  llmw_ui_begin_event(reply, "file");
  llmw_ui_write_file(reply, part->name, part->text);
  llmw_end_frame(reply);
}

/* ---- The message and its steps ---- */

/* With another id, the client would show a message that it continues twice. So there is one only
 * where the request tells that the message is new. */
static void begin(llmw_reply *reply) {
  llmw_ui_begin_event(reply, "start");
  if (llmw_json_flag(reply->context, "isNewMessage")) llmw_write_message_id(reply, "messageId");
  llmw_end_frame(reply);
  llmw_ui_continue_calls(reply);
}

static void begin_step(llmw_reply *reply) { write_bare_event(reply, "start-step"); }

/* A step has one envelope: on its first call, else on its last text or reasoning. */
static void write_calls_and_envelope(llmw_reply *reply) {
  const llmw_ui_state *ui = reply->state;
  llmw_string envelope = llmw_seal_rest(reply, 0);
  for (size_t i = 0; i < llmw_part_count(reply); i++) {
    llmw_reply_part part = llmw_part_in(reply, i);
    if (part.kind != LLMW_PART_CALL) continue;
    llmw_ui_write_call(reply, &part, envelope);
    envelope = LLMW_NO_TEXT;
  }
  if (envelope.len && !ui->block_id) open_block(reply, false);
  if (ui->block_id) close_block(reply, envelope);
}

/* A message that is continued goes on counting. `earlier` has its counts so far. */
static void write_count(llmw_reply *reply, llmw_json *earlier, const char *key, llmw_count kind) {
  int64_t count = reply->usage.counts[kind];
  int64_t before = llmw_json_count(earlier, key);
  llmw_write_count(&reply->out, key, count >= 0 && before > 0 ? count + before : count);
}

static void write_usage(llmw_reply *reply) {
  if (reply->usage.counts[LLMW_COUNT_INPUT] < 0 && reply->usage.counts[LLMW_COUNT_OUTPUT] < 0)
    return;
  llmw_json *earlier = llmw_json_get(reply->context, "usage");
  llmw_buffer *out = llmw_ui_begin_event(reply, "message-metadata");
  llmw_write_open(out, "messageMetadata", '{');
  llmw_write_open(out, "usage", '{');
  write_count(reply, earlier, "inputTokens", LLMW_COUNT_INPUT);
  write_count(reply, earlier, "outputTokens", LLMW_COUNT_OUTPUT);
  write_count(reply, earlier, "totalTokens", LLMW_COUNT_TOTAL);
  llmw_json *details = llmw_json_get(earlier, "inputTokenDetails");
  llmw_write_open(out, "inputTokenDetails", '{');
  write_count(reply, details, "cacheReadTokens", LLMW_COUNT_CACHED);
  write_count(reply, details, "cacheWriteTokens", LLMW_COUNT_CACHE_WRITE);
  llmw_write_close(out, '}');
  llmw_write_open(out, "outputTokenDetails", '{');
  write_count(reply, llmw_json_get(earlier, "outputTokenDetails"), "reasoningTokens",
              LLMW_COUNT_REASONING);
  llmw_buffer_add_literal(out, "}}}");
  llmw_end_frame(reply);
}

/* The client reads nothing after an error. */
static void end_step(llmw_reply *reply, const llmw_ending *ending) {
  llmw_ui_state *ui = reply->state;
  llmw_map_free(&ui->call_phases);
  write_calls_and_envelope(reply);
  write_usage(reply);
  if (ending->error) {
    llmw_write_string(llmw_ui_begin_event(reply, "error"), "errorText", ending->error->message);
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
  llmw_write_word(llmw_ui_begin_event(reply, "finish"), "finishReason",
                  ending->error ? "error" : reasons[ending->finish]);
  llmw_end_frame(reply);
}

const llmw_response_format llmw_ai_sdk_ui_response = {.state_size = sizeof(llmw_ui_state),
                                                      .free_state = free_state,
                                                      .stream_headers = LLMW_SSE_HEADERS
                                                      "x-vercel-ai-ui-message-stream: v1\n",
                                                      .is_for_page = true,
                                                      .ends_with_done = true,
                                                      .begin = begin,
                                                      .begin_turn = begin_step,
                                                      .delta = write_delta,
                                                      .end_part = end_part,
                                                      .call_fragment = llmw_ui_write_fragment,
                                                      .whole_part = write_whole_part,
                                                      .citation = write_source,
                                                      .end_turn = end_step,
                                                      .tool_result = llmw_ui_write_result,
                                                      .approval = llmw_ui_write_approval,
                                                      .app_event = write_data,
                                                      .end = end};
