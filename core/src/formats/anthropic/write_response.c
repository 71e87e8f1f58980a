/* An answer as Anthropic Messages gives it: a stream of events, or one message.
 * https://platform.claude.com/docs/en/build-with-claude/streaming */
#include "relay/values.h"

enum {
  OVERLOADED = 529
};

typedef enum block_kind {
  NO_BLOCK,
  TEXT_BLOCK,
  THINKING_BLOCK,
  OTHER_BLOCK
} block_kind;

typedef struct message_state {
  int64_t block_count;
  block_kind open;
  bool has_thinking;
} message_state;

static bool is_own(llmw_dialect dialect) { return dialect == LLMW_DIALECT_ANTHROPIC; }

/* Gemini cuts its text wherever a signature comes, and some clients show only the last block. */
static bool flows_on(const llmw_reply_part *part) {
  return part->dialect == LLMW_DIALECT_GEMINI && !part->is_thought;
}

/* ---- What a stream and a whole message share ---- */

static int64_t known(int64_t count) { return count < 0 ? 0 : count; }
static int64_t share_of(int64_t whole, int64_t count) {
  return count < whole ? known(count) : whole;
}

/* Clients add up the three counts of input, and some providers count more cached tokens than all.
 */
static void write_usage(llmw_reply *reply) {
  llmw_buffer *out = &reply->out;
  const int64_t *counts = reply->usage.counts;
  int64_t input = known(counts[LLMW_COUNT_INPUT]);
  int64_t read = share_of(input, counts[LLMW_COUNT_CACHED]);
  int64_t written = share_of(input - read, counts[LLMW_COUNT_CACHE_WRITE]);
  llmw_write_open(out, "usage", '{');
  llmw_write_count(out, "input_tokens", input - read - written);
  llmw_write_count(out, "cache_creation_input_tokens", written);
  llmw_write_count(out, "cache_read_input_tokens", read);
  llmw_write_count(out, "output_tokens", known(counts[LLMW_COUNT_OUTPUT]));
  if (counts[LLMW_COUNT_REASONING] > 0) {
    llmw_write_open(out, "output_tokens_details", '{');
    llmw_write_count(out, "thinking_tokens", counts[LLMW_COUNT_REASONING]);
    llmw_write_close(out, '}');
  }
  llmw_write_close(out, '}');
}

/* Claude Code joins the messages that share an id, and other providers' ids can recur. */
static void write_head(llmw_reply *reply) {
  llmw_buffer *out = &reply->out;
  if (is_own(reply->dialect) && reply->id.len) {
    llmw_write_string(out, "id", reply->id);
  } else {
    llmw_write_made_id(reply, "id", "msg_", (int64_t)reply->turn);
  }
  llmw_write_word(out, "type", "message");
  llmw_write_word(out, "role", "assistant");
  llmw_write_string(out, "model", reply->model);
}

/* "max_tokens" is this API's only general word for an answer that is not whole. */
static llmw_string stop_reason(const llmw_ending *ending) {
  if (ending->finish == LLMW_FINISH_TOOL_EXECUTION) return LLMW_LITERAL("tool_use");
  if (ending->is_interrupted) return LLMW_LITERAL("max_tokens");
  if (llmw_text_is(ending->provider_reason, "stop_sequence|model_context_window_exceeded|"
                                            "compaction|server_timeout|schema_enforcement_failed"))
    return ending->provider_reason;
  if (ending->needs_continuation) return LLMW_LITERAL("pause_turn");
  switch (ending->finish) {
  case LLMW_FINISH_NONE:
  case LLMW_FINISH_STOP: return LLMW_LITERAL("end_turn");
  case LLMW_FINISH_CONTENT_FILTER: return LLMW_LITERAL("refusal");
  default: return LLMW_LITERAL("max_tokens");
  }
}

static bool write_own_extra(llmw_reply *reply, const char *name) {
  return is_own(reply->dialect) && llmw_write_extra(reply, name, 0, name);
}

static void write_stop(llmw_reply *reply, const llmw_ending *ending) {
  llmw_write_string(&reply->out, "stop_reason", stop_reason(ending));
  if (!write_own_extra(reply, "stop_sequence"))
    llmw_write_source(&reply->out, "stop_sequence", LLMW_LITERAL("null"));
  write_own_extra(reply, "stop_details");
  write_own_extra(reply, "container");
}

/* The envelope for what follows the last thinking. The API's own calls and text need none. */
static llmw_string last_envelope(llmw_reply *reply) {
  const message_state *message = reply->state;
  return is_own(reply->dialect) && !message->has_thinking ? LLMW_NO_TEXT : llmw_seal_rest(reply, 0);
}

static void write_thinking(llmw_buffer *out, llmw_string text, llmw_string envelope) {
  llmw_write_word(out, "type", "thinking");
  llmw_write_string(out, "thinking", text);
  llmw_write_string(out, "signature", envelope);
}

/* All of a call but its `input`. */
static void write_call_head(llmw_reply *reply, const llmw_reply_part *call) {
  llmw_buffer *out = &reply->out;
  llmw_write_word(out, "type", "tool_use");
  llmw_write_string(out, "id", call->id);
  llmw_write_string(out, "name", call->name);
  if (!is_own(call->dialect)) return;
  llmw_document fields = {0};
  llmw_write_members(out, llmw_parse_for(reply, &fields, call->fields), "type|id|name|input");
  llmw_document_free(&fields);
}

/* The API can cite another provider's source only if it is a page. */
static bool has_place(const llmw_reply *reply, const llmw_cited *cited) {
  return cited->url.len || (is_own(reply->dialect) && cited->json.len);
}

/* An empty `encrypted_index` tells read_request.c that the citation is not Anthropic's. */
static void write_citation(llmw_reply *reply, const char *key, const llmw_cited *cited) {
  llmw_buffer *out = &reply->out;
  llmw_document document = {0};
  llmw_json *own = is_own(reply->dialect) ? llmw_parse_for(reply, &document, cited->json) : NULL;
  llmw_write_value(out, key, own);
  llmw_document_free(&document);
  if (own) return;
  llmw_write_open(out, key, '{');
  llmw_write_word(out, "type", "web_search_result_location");
  llmw_write_string(out, "url", cited->url);
  llmw_write_string(out, "title", cited->title);
  llmw_write_string(out, "cited_text", cited->cited_text);
  llmw_write_string(out, "encrypted_index", LLMW_NO_TEXT);
  llmw_write_close(out, '}');
}

/* ---- Errors ---- */

static const char *error_type(const llmw_reply_error *error) {
  if (error->client_kind == LLMW_ERROR_OVERLOADED) return "overloaded_error";
  switch (error->status) {
  case 401: return "authentication_error";
  case 402: return "billing_error";
  case 403: return "permission_error";
  case 404: return "not_found_error";
  case 413: return "request_too_large";
  case 429: return "rate_limit_error";
  case 504: return "timeout_error";
  default: return error->status < 500 ? "invalid_request_error" : "api_error";
  }
}

static void write_error(llmw_reply *reply, const llmw_reply_error *error) {
  llmw_buffer *out = &reply->out;
  llmw_write_open(out, "error", '{');
  llmw_write_word(out, "type", error_type(error));
  llmw_write_error_message(reply, error, "prompt is too long: ");
  llmw_write_close(out, '}');
  llmw_write_text(out, "request_id", error->request_id);
}

static void write_error_body(llmw_reply *reply, const llmw_reply_error *error) {
  if (error->client_kind == LLMW_ERROR_OVERLOADED) reply->status = OVERLOADED;
  llmw_write_open(&reply->out, NULL, '{');
  llmw_write_word(&reply->out, "type", "error");
  write_error(reply, error);
  llmw_write_close(&reply->out, '}');
}

/* ---- A stream ---- */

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
  if (message->open == kind) return;
  llmw_buffer *out = start_block(reply, kind);
  if (kind == THINKING_BLOCK) {
    write_thinking(out, LLMW_NO_TEXT, LLMW_NO_TEXT);
  } else {
    llmw_write_word(out, "type", "text");
    llmw_write_string(out, "text", LLMW_NO_TEXT);
  }
  end_nested(reply);
}

static void stream_prose(llmw_reply *reply, const llmw_reply_part *part, llmw_string text) {
  if (part->kind == LLMW_PART_THINKING) {
    open_prose(reply, THINKING_BLOCK);
    write_delta(reply, "thinking_delta", "thinking", text);
  } else {
    open_prose(reply, TEXT_BLOCK);
    write_delta(reply, "text_delta", "text", text);
  }
}

static void stream_envelope(llmw_reply *reply, llmw_string envelope) {
  if (!envelope.len) return;
  open_prose(reply, THINKING_BLOCK);
  write_delta(reply, "signature_delta", "signature", envelope);
}

/* A block that is cut stays open until it is known whether an error follows. */
static void end_prose(llmw_reply *reply, const llmw_reply_part *part) {
  message_state *message = reply->state;
  if (part->kind == LLMW_PART_THINKING) {
    message->has_thinking = true;
    stream_envelope(reply, llmw_seal(reply, part));
  }
  if (!part->is_cut && !flows_on(part)) stop_block(reply);
}

static void stream_citation(llmw_reply *reply, const llmw_reply_citation *citation) {
  const message_state *message = reply->state;
  if (message->open != TEXT_BLOCK || !has_place(reply, &citation->cited)) return;
  begin_delta(reply, "citations_delta");
  write_citation(reply, "citation", &citation->cited);
  end_nested(reply);
}

/* Ends a block's start. Clients take `input` from the deltas alone. */
static void stream_input(llmw_reply *reply, llmw_buffer *json) {
  llmw_write_source(&reply->out, "input", LLMW_LITERAL("{}"));
  end_nested(reply);
  write_delta(reply, "input_json_delta", "partial_json", llmw_buffer_text(json));
  llmw_check_memory(reply, json);
  llmw_buffer_free(json);
}

static void stream_own_block(llmw_reply *reply, const llmw_reply_part *part) {
  if (part->kind != LLMW_PART_BLOCK || !is_own(part->dialect)) return;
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
    write_call_head(reply, &call);
    stream_input(reply, &input);
  }
}

static void begin(llmw_reply *reply) {
  llmw_buffer *out = begin_event(reply, "message_start");
  llmw_write_open(out, "message", '{');
  write_head(reply);
  llmw_buffer_add_literal(out, ",\"content\":[],\"stop_reason\":null,\"stop_sequence\":null");
  write_usage(reply);
  end_nested(reply);
}

/* The calls wait until here, so that one envelope before them serves for all. */
static void end(llmw_reply *reply, const llmw_ending *ending) {
  if (ending->error) {
    begin_event(reply, "error");
    write_error(reply, ending->error);
    llmw_end_frame(reply);
    return;
  }
  stop_block(reply);
  stream_envelope(reply, last_envelope(reply));
  stream_calls(reply);
  stop_block(reply);
  llmw_buffer *out = begin_event(reply, "message_delta");
  llmw_write_open(out, "delta", '{');
  write_stop(reply, ending);
  llmw_write_close(out, '}');
  write_usage(reply);
  write_own_extra(reply, "context_management");
  llmw_end_frame(reply);
  begin_event(reply, "message_stop");
  llmw_end_frame(reply);
}

static void keep_alive(llmw_reply *reply) {
  begin_event(reply, "ping");
  llmw_end_frame(reply);
}

/* ---- A whole message ---- */

/* Writes the citations from `*next` on that belong to no part after `last`. */
static void write_citations(llmw_reply *reply, size_t *next, size_t last) {
  bool has_any = false;
  for (; *next < llmw_citation_count(reply); ++*next) {
    llmw_cited cited = llmw_citation_in(reply, *next).cited;
    if (cited.part > (int64_t)last) break;
    if (!has_place(reply, &cited)) continue;
    if (!has_any) llmw_write_open(&reply->out, "citations", '[');
    has_any = true;
    write_citation(reply, NULL, &cited);
  }
  if (has_any) llmw_write_close(&reply->out, ']');
}

static void write_thinking_block(llmw_buffer *out, llmw_string text, llmw_string envelope) {
  if (!text.len && !envelope.len) return;
  llmw_write_open(out, NULL, '{');
  write_thinking(out, text, envelope);
  llmw_write_close(out, '}');
}

/* Returns the index of the first call, since calls come last. */
static size_t write_blocks_before_calls(llmw_reply *reply) {
  message_state *message = reply->state;
  llmw_buffer *out = &reply->out;
  size_t citation = 0;
  size_t i = 0;
  for (; i < llmw_part_count(reply); i++) {
    llmw_reply_part part = llmw_part_in(reply, i);
    if (part.kind == LLMW_PART_CALL) break;
    if (part.kind == LLMW_PART_THINKING) {
      message->has_thinking = true;
      write_thinking_block(out, part.text, llmw_seal(reply, &part));
    } else if (part.kind < LLMW_PROSE_KINDS) {
      llmw_write_open(out, NULL, '{');
      llmw_write_word(out, "type", "text");
      if (flows_on(&part)) {
        i = llmw_write_joined_prose(reply, "text", i);
      } else {
        llmw_write_string(out, "text", part.text);
      }
      write_citations(reply, &citation, i);
      llmw_write_close(out, '}');
    } else if (part.kind == LLMW_PART_BLOCK && is_own(part.dialect)) {
      llmw_write_source(out, NULL, part.text);
    }
  }
  return i;
}

static void write_body(llmw_reply *reply, const llmw_ending *ending) {
  llmw_buffer *out = &reply->out;
  llmw_write_open(out, NULL, '{');
  write_head(reply);
  llmw_write_open(out, "content", '[');
  size_t i = write_blocks_before_calls(reply);
  write_thinking_block(out, LLMW_NO_TEXT, last_envelope(reply));
  for (; i < llmw_part_count(reply); i++) {
    llmw_reply_part call = llmw_part_in(reply, i);
    llmw_write_open(out, NULL, '{');
    write_call_head(reply, &call);
    llmw_write_arguments_object(out, "input", &call);
    llmw_write_close(out, '}');
  }
  llmw_write_close(out, ']');
  write_stop(reply, ending);
  write_usage(reply);
  write_own_extra(reply, "context_management");
  llmw_write_close(out, '}');
}

const llmw_response_format llmw_anthropic_response = {.state_size = sizeof(message_state),
                                                      .stream_headers = LLMW_SSE_HEADERS,
                                                      .begin = begin,
                                                      .delta = stream_prose,
                                                      .end_part = end_prose,
                                                      .whole_part = stream_own_block,
                                                      .citation = stream_citation,
                                                      .end = end,
                                                      .keep_alive = keep_alive,
                                                      .body = write_body,
                                                      .error_body = write_error_body};
