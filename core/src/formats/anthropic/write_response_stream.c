/* An answer as a stream of Anthropic's events.
 * https://platform.claude.com/docs/en/build-with-claude/streaming */
#include "formats/anthropic/write_response.h"

typedef enum block_kind {
  NO_BLOCK,
  TEXT_BLOCK,
  THINKING_BLOCK,
  OTHER_BLOCK
} block_kind;

typedef struct message_state {
  int64_t block_count;
  block_kind open;
  bool is_text_ended; /* The open block waits only for citations. */
  bool has_text;
  size_t next_citation;
} message_state;

static llmw_buffer *begin_event(llmw_reply *reply, const char *type) {
  llmw_buffer *out = llmw_begin_frame(reply, type);
  llmw_write_word(out, "type", type);
  return out;
}

static llmw_buffer *begin_block_event(llmw_reply *reply, const char *type) {
  const message_state *message = reply->state;
  llmw_buffer *out = begin_event(reply, type);
  llmw_write_count(out, "index", message->block_count - 1);
  return out;
}

/* Ends an event, and the object that is open in it. */
static void end_nested(llmw_reply *reply) {
  llmw_write_close(&reply->out, '}');
  llmw_end_frame(reply);
}

static void stop_block(llmw_reply *reply) {
  message_state *message = reply->state;
  if (!message->open) return;
  message->open = NO_BLOCK;
  begin_block_event(reply, "content_block_stop");
  llmw_end_frame(reply);
}

/* Leaves `content_block` open. */
static llmw_buffer *start_block(llmw_reply *reply, block_kind kind) {
  message_state *message = reply->state;
  stop_block(reply);
  message->open = kind;
  message->is_text_ended = false;
  message->has_text |= kind == TEXT_BLOCK;
  message->block_count++;
  llmw_buffer *out = begin_block_event(reply, "content_block_start");
  llmw_write_open(out, "content_block", '{');
  return out;
}

/* Leaves `delta` open. */
static llmw_buffer *begin_delta(llmw_reply *reply, const char *type) {
  llmw_buffer *out = begin_block_event(reply, "content_block_delta");
  llmw_write_open(out, "delta", '{');
  llmw_write_word(out, "type", type);
  return out;
}

static void write_delta(llmw_reply *reply, const char *type, const char *key, llmw_string text) {
  llmw_write_string(begin_delta(reply, type), key, text);
  end_nested(reply);
}

static void open_prose(llmw_reply *reply, block_kind kind) {
  const message_state *message = reply->state;
  if (message->open == kind && !message->is_text_ended) return;
  llmw_buffer *out = start_block(reply, kind);
  if (kind == THINKING_BLOCK) {
    llmw_write_thinking_members(out, LLMW_NO_TEXT, LLMW_NO_TEXT);
  } else {
    llmw_write_word(out, "type", "text");
    llmw_write_string(out, "text", LLMW_NO_TEXT);
  }
  end_nested(reply);
}

/* A citation needs an open block of text, so it waits for one unless the answer is at its end. */
static void stream_citations(llmw_reply *reply, bool is_at_end) {
  message_state *message = reply->state;
  if (message->open != TEXT_BLOCK && !(is_at_end && message->has_text)) return;
  while (message->next_citation < llmw_citation_count(reply)) {
    llmw_cited cited = llmw_citation_in(reply, message->next_citation++).cited;
    if (!llmw_claude_can_cite(reply, &cited)) continue;
    if (message->open != TEXT_BLOCK) open_prose(reply, TEXT_BLOCK);
    begin_delta(reply, "citations_delta");
    llmw_write_claude_citation(reply, "citation", &cited);
    end_nested(reply);
  }
}

static void stream_citation(llmw_reply *reply, const llmw_reply_citation *citation) {
  (void)citation;
  stream_citations(reply, false);
}

static void stream_prose(llmw_reply *reply, const llmw_reply_part *part, llmw_string text) {
  if (part->kind == LLMW_PART_THINKING) {
    open_prose(reply, THINKING_BLOCK);
    write_delta(reply, "thinking_delta", "thinking", text);
  } else {
    open_prose(reply, TEXT_BLOCK);
    write_delta(reply, "text_delta", "text", text);
    stream_citations(reply, false);
  }
}

static void stream_envelope(llmw_reply *reply, llmw_string envelope) {
  if (!envelope.len) return;
  open_prose(reply, THINKING_BLOCK);
  write_delta(reply, "signature_delta", "signature", envelope);
}

/* A block that is cut stays open until it is known whether an error follows, and text until the
 * next block, since its citations may come later. */
static void end_prose(llmw_reply *reply, const llmw_reply_part *part) {
  message_state *message = reply->state;
  if (part->kind != LLMW_PART_THINKING) {
    message->is_text_ended = !llmw_flows_on(part);
    return;
  }
  stream_envelope(reply, llmw_seal(reply, part));
  if (!part->is_cut && message->open == THINKING_BLOCK) stop_block(reply);
}

/* Ends a block's start. Clients take `input` from the deltas alone. */
static void stream_input(llmw_reply *reply, llmw_buffer *json) {
  llmw_write_source(&reply->out, "input", LLMW_LITERAL("{}"));
  end_nested(reply);
  write_delta(reply, "input_json_delta", "partial_json", llmw_buffer_text(json));
  llmw_check_memory(reply, json);
  llmw_buffer_free(json);
}

static void stream_whole_part(llmw_reply *reply, const llmw_reply_part *part) {
  message_state *message = reply->state;
  message->is_text_ended = message->open == TEXT_BLOCK;
  if (part->kind != LLMW_PART_BLOCK || !llmw_is_claude(part->dialect)) return;
  llmw_document document = {0};
  llmw_json *block = llmw_parse_for(reply, &document, part->text);
  llmw_buffer input = {0};
  llmw_write_value(&input, NULL, llmw_json_get(block, "input"));
  bool is_compaction = llmw_json_matches(block, "type", "compaction");
  llmw_buffer *out = start_block(reply, OTHER_BLOCK);
  llmw_write_members(out, block, is_compaction ? "content|encrypted_content" : "input");
  if (input.len || input.failed) {
    stream_input(reply, &input);
  } else {
    if (is_compaction) {
      end_nested(reply);
      llmw_write_members(begin_delta(reply, "compaction_delta"), block, "type");
    }
    end_nested(reply);
  }
  stop_block(reply);
  llmw_document_free(&document);
}

static void stream_calls(llmw_reply *reply) {
  for (size_t i = 0; i < llmw_part_count(reply); i++) {
    llmw_reply_part call = llmw_part_in(reply, i);
    if (call.kind != LLMW_PART_CALL) continue;
    llmw_buffer input = {0};
    llmw_write_arguments_object(&input, NULL, &call);
    start_block(reply, OTHER_BLOCK);
    llmw_write_claude_call(reply, &call);
    stream_input(reply, &input);
  }
}

static void begin(llmw_reply *reply) {
  llmw_buffer *out = begin_event(reply, "message_start");
  llmw_write_open(out, "message", '{');
  llmw_write_claude_head(reply);
  llmw_buffer_add_literal(out, ",\"content\":[],\"stop_reason\":null,\"stop_sequence\":null");
  llmw_write_claude_usage(reply);
  end_nested(reply);
}

/* The calls wait until here, so that one envelope before them serves for all. */
static void end(llmw_reply *reply, const llmw_ending *ending) {
  if (ending->error) {
    begin_event(reply, "error");
    llmw_write_claude_error(reply, ending->error);
    llmw_end_frame(reply);
    return;
  }
  stream_citations(reply, true);
  stop_block(reply);
  stream_envelope(reply, llmw_last_claude_envelope(reply));
  stream_calls(reply);
  stop_block(reply);
  llmw_buffer *out = begin_event(reply, "message_delta");
  llmw_write_open(out, "delta", '{');
  llmw_write_claude_stop(reply, ending);
  llmw_write_close(out, '}');
  llmw_write_claude_usage(reply);
  llmw_end_frame(reply);
  begin_event(reply, "message_stop");
  llmw_end_frame(reply);
}

static bool takes_media(llmw_reply *reply, const llmw_reply_part *part) {
  (void)reply;
  (void)part;
  return false;
}

static void keep_alive(llmw_reply *reply) {
  begin_event(reply, "ping");
  llmw_end_frame(reply);
}

const llmw_response_format llmw_anthropic_response = {.state_size = sizeof(message_state),
                                                      .stream_headers = LLMW_SSE_HEADERS,
                                                      .takes_media = takes_media,
                                                      .begin = begin,
                                                      .delta = stream_prose,
                                                      .end_part = end_prose,
                                                      .whole_part = stream_whole_part,
                                                      .citation = stream_citation,
                                                      .end = end,
                                                      .keep_alive = keep_alive,
                                                      .body = llmw_write_claude_body,
                                                      .error_body = llmw_write_claude_error_body};
