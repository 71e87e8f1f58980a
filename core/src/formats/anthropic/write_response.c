/* An answer as one of Anthropic's messages, and its errors.
 * https://platform.claude.com/docs/en/api/messages */
#include "formats/anthropic/write_response.h"

enum {
  OVERLOADED = 529
};

/* ---- What a stream and a whole message share ---- */

static bool write_own_extra(llmw_reply *reply, const char *name) {
  return llmw_is_claude(reply->dialect) && llmw_write_extra(reply, name, 0, name);
}

static int64_t known(int64_t count) { return count < 0 ? 0 : count; }
static int64_t share_of(int64_t whole, int64_t count) {
  return count < whole ? known(count) : whole;
}

/* Clients add up the three counts of input, and some providers count more cached tokens than all.
 */
void llmw_write_claude_usage(llmw_reply *reply) {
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
  write_own_extra(reply, "context_management");
}

/* Claude Code joins the messages that share an id, and other providers' ids can recur. */
void llmw_write_claude_head(llmw_reply *reply) {
  llmw_buffer *out = &reply->out;
  if (llmw_is_claude(reply->dialect) && reply->id.len) {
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

void llmw_write_claude_stop(llmw_reply *reply, const llmw_ending *ending) {
  llmw_write_string(&reply->out, "stop_reason", stop_reason(ending));
  if (!write_own_extra(reply, "stop_sequence"))
    llmw_write_source(&reply->out, "stop_sequence", LLMW_LITERAL("null"));
  write_own_extra(reply, "stop_details");
  write_own_extra(reply, "container");
}

llmw_string llmw_last_claude_envelope(llmw_reply *reply) {
  bool has_thinking = false;
  for (size_t i = 0; i < llmw_part_count(reply); i++)
    has_thinking |= llmw_part_in(reply, i).is_thought;
  return llmw_is_claude(reply->dialect) && !has_thinking ? LLMW_NO_TEXT : llmw_seal_rest(reply, 0);
}

void llmw_write_thinking_members(llmw_buffer *out, llmw_string text, llmw_string envelope) {
  llmw_write_word(out, "type", "thinking");
  llmw_write_string(out, "thinking", text);
  llmw_write_string(out, "signature", envelope);
}

void llmw_write_claude_call(llmw_reply *reply, const llmw_reply_part *call) {
  llmw_buffer *out = &reply->out;
  llmw_write_word(out, "type", "tool_use");
  llmw_write_string(out, "id", call->id);
  llmw_write_string(out, "name", call->name);
  if (!llmw_is_claude(call->dialect)) return;
  llmw_document fields = {0};
  llmw_write_members(out, llmw_parse_for(reply, &fields, call->fields), "type|id|name|input");
  llmw_document_free(&fields);
}

bool llmw_claude_can_cite(const llmw_reply *reply, const llmw_cited *cited) {
  return cited->url.len || (llmw_is_claude(reply->dialect) && cited->json.len);
}

/* An empty `encrypted_index` tells read_request.c that the citation is not Anthropic's. */
void llmw_write_claude_citation(llmw_reply *reply, const char *key, const llmw_cited *cited) {
  llmw_buffer *out = &reply->out;
  llmw_document document = {0};
  llmw_json *own =
      llmw_is_claude(reply->dialect) ? llmw_parse_for(reply, &document, cited->json) : NULL;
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

void llmw_write_claude_error(llmw_reply *reply, const llmw_reply_error *error) {
  llmw_buffer *out = &reply->out;
  llmw_write_open(out, "error", '{');
  llmw_write_word(out, "type", error_type(error));
  llmw_write_error_message(reply, error, "prompt is too long: ");
  llmw_write_close(out, '}');
  llmw_write_text(out, "request_id", error->request_id);
}

void llmw_write_claude_error_body(llmw_reply *reply, const llmw_reply_error *error) {
  if (error->client_kind == LLMW_ERROR_OVERLOADED) reply->status = OVERLOADED;
  llmw_write_open(&reply->out, NULL, '{');
  llmw_write_word(&reply->out, "type", "error");
  llmw_write_claude_error(reply, error);
  llmw_write_close(&reply->out, '}');
}

/* ---- A whole message ---- */

/* Writes the citations from `*next` on that belong to no part after `last`. */
static void write_citations(llmw_reply *reply, size_t *next, size_t last) {
  bool has_any = false;
  for (; *next < llmw_citation_count(reply); ++*next) {
    llmw_cited cited = llmw_citation_in(reply, *next).cited;
    if (cited.part > (int64_t)last) break;
    if (!llmw_claude_can_cite(reply, &cited)) continue;
    if (!has_any) llmw_write_open(&reply->out, "citations", '[');
    has_any = true;
    llmw_write_claude_citation(reply, NULL, &cited);
  }
  if (has_any) llmw_write_close(&reply->out, ']');
}

static void write_thinking_block(llmw_buffer *out, llmw_string text, llmw_string envelope) {
  if (!text.len && !envelope.len) return;
  llmw_write_open(out, NULL, '{');
  llmw_write_thinking_members(out, text, envelope);
  llmw_write_close(out, '}');
}

/* Returns the index of the first call, since calls come last. */
static size_t write_blocks_before_calls(llmw_reply *reply) {
  llmw_buffer *out = &reply->out;
  size_t citation = 0;
  size_t i = 0;
  for (; i < llmw_part_count(reply); i++) {
    llmw_reply_part part = llmw_part_in(reply, i);
    if (part.kind == LLMW_PART_CALL) break;
    if (part.kind == LLMW_PART_THINKING) {
      write_thinking_block(out, part.text, llmw_seal(reply, &part));
    } else if (part.kind < LLMW_PROSE_KINDS) {
      llmw_write_open(out, NULL, '{');
      llmw_write_word(out, "type", "text");
      if (llmw_flows_on(&part)) {
        i = llmw_write_joined_prose(reply, "text", i);
      } else {
        llmw_write_string(out, "text", part.text);
      }
      write_citations(reply, &citation, i);
      llmw_write_close(out, '}');
    } else if (part.kind == LLMW_PART_BLOCK && llmw_is_claude(part.dialect)) {
      llmw_write_source(out, NULL, part.text);
    }
  }
  return i;
}

void llmw_write_claude_body(llmw_reply *reply, const llmw_ending *ending) {
  llmw_buffer *out = &reply->out;
  llmw_write_open(out, NULL, '{');
  llmw_write_claude_head(reply);
  llmw_write_open(out, "content", '[');
  size_t i = write_blocks_before_calls(reply);
  write_thinking_block(out, LLMW_NO_TEXT, llmw_last_claude_envelope(reply));
  for (; i < llmw_part_count(reply); i++) {
    llmw_reply_part call = llmw_part_in(reply, i);
    llmw_write_open(out, NULL, '{');
    llmw_write_claude_call(reply, &call);
    llmw_write_arguments_object(out, "input", &call);
    llmw_write_close(out, '}');
  }
  llmw_write_close(out, ']');
  llmw_write_claude_stop(reply, ending);
  llmw_write_claude_usage(reply);
  llmw_write_close(out, '}');
}
