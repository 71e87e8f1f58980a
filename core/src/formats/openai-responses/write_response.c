/* A Responses stream or body: the response around its items, and how it ends.
 * https://platform.openai.com/docs/api-reference/responses-streaming */
#include "formats/openai-responses/write_response.h"
#include "formats/openai_error.h"

static void free_state(void *state) {
  llmw_output_items *items = state;
  llmw_buffer_free(&items->done);
  llmw_map_free(&items->used_ids);
  llmw_buffer_free(&items->id);
  llmw_buffer_free(&items->cited.id);
  llmw_buffer_free(&items->entries);
  llmw_buffer_free(&items->text);
  llmw_buffer_free(&items->annotations);
}

llmw_buffer *llmw_begin_responses_event(llmw_reply *reply, const char *type) {
  llmw_buffer *out = llmw_begin_frame(reply, type);
  llmw_write_word(out, "type", type);
  llmw_write_count(out, "sequence_number", (int64_t)reply->frame_count - 1);
  return out;
}

static void write_null(llmw_buffer *out, const char *key) {
  llmw_write_source(out, key, LLMW_LITERAL("null"));
}

static int64_t or_zero(int64_t count) { return count < 0 ? 0 : count; }

/* Clients need every count or none. */
static void write_usage(llmw_buffer *out, const int64_t *counts) {
  int64_t input = counts[LLMW_COUNT_INPUT];
  int64_t output = counts[LLMW_COUNT_OUTPUT];
  int64_t total = counts[LLMW_COUNT_TOTAL];
  if (input < 0 && output < 0 && total < 0) {
    write_null(out, "usage");
    return;
  }
  llmw_write_open(out, "usage", '{');
  llmw_write_count(out, "input_tokens", or_zero(input));
  llmw_write_open(out, "input_tokens_details", '{');
  llmw_write_count(out, "cached_tokens", or_zero(counts[LLMW_COUNT_CACHED]));
  llmw_write_count(out, "cache_write_tokens", or_zero(counts[LLMW_COUNT_CACHE_WRITE]));
  llmw_write_close(out, '}');
  llmw_write_count(out, "output_tokens", or_zero(output));
  llmw_write_open(out, "output_tokens_details", '{');
  llmw_write_count(out, "reasoning_tokens", or_zero(counts[LLMW_COUNT_REASONING]));
  llmw_write_close(out, '}');
  llmw_write_count(out, "total_tokens", total < 0 ? or_zero(input) + or_zero(output) : total);
  llmw_write_close(out, '}');
}

/* Why the answer is not whole; NULL if it is, or has failed. */
static const char *incomplete_reason(const llmw_ending *ending) {
  if (!ending || ending->error) return NULL;
  switch (ending->finish) {
  case LLMW_FINISH_STOP:
  case LLMW_FINISH_TOOL_EXECUTION: return NULL;
  case LLMW_FINISH_LENGTH: return "max_output_tokens";
  case LLMW_FINISH_CONTENT_FILTER: return "content_filter";
  case LLMW_FINISH_NONE: return ending->is_interrupted ? "interrupted" : NULL;
  default: return "other";
  }
}

/* The type of the event that has this ending, or none yet. The status is what follows its dot. */
static const char *event_for(const llmw_ending *ending) {
  if (!ending) return "response.in_progress";
  if (ending->error) return "response.failed";
  return incomplete_reason(ending) ? "response.incomplete" : "response.completed";
}

/* Inside a stream, Codex takes the delay from these words. */
static void write_error(llmw_reply *reply, const llmw_reply_error *error) {
  llmw_buffer *out = &reply->out;
  llmw_buffer message = {0};
  llmw_buffer_add(&message, llmw_openai_error_message(error));
  if (error->retry_after_ms >= 0) {
    llmw_buffer_add_literal(&message, " Please try again in ");
    llmw_buffer_add_number(&message, (uint64_t)(error->retry_after_ms + 999) / 1000);
    llmw_buffer_add_literal(&message, "s.");
  }
  llmw_write_open(out, "error", '{');
  llmw_write_word(out, "type", llmw_error_kind_name(error->client_kind));
  llmw_write_string(out, "code", llmw_openai_error_code(error));
  llmw_write_buffer(out, "message", &message);
  write_null(out, "param");
  llmw_write_close(out, '}');
  llmw_check_memory(reply, &message);
  llmw_buffer_free(&message);
}

static void write_ending(llmw_reply *reply, const llmw_ending *ending) {
  llmw_buffer *out = &reply->out;
  llmw_write_word(out, "status", event_for(ending) + LLMW_LITERAL("response.").len);
  if (ending && ending->error) {
    write_error(reply, ending->error);
  } else {
    write_null(out, "error");
  }
  if (incomplete_reason(ending)) {
    llmw_write_open(out, "incomplete_details", '{');
    llmw_write_word(out, "reason", incomplete_reason(ending));
    llmw_write_close(out, '}');
  } else {
    write_null(out, "incomplete_details");
  }
}

/* The official SDK takes each of these for all there is so far, so even a keep-alive has all. */
static void write_response(llmw_reply *reply, const char *key, const llmw_ending *ending) {
  const llmw_output_items *items = reply->state;
  llmw_buffer *out = &reply->out;
  llmw_write_open(out, key, '{');
  /* A client may name the provider's own in `previous_response_id`. */
  if (reply->dialect == LLMW_DIALECT_OPENAI_RESPONSES && reply->id.len && !reply->is_run) {
    llmw_write_string(out, "id", reply->id);
  } else {
    llmw_write_made_id(reply, "id", "resp_", -1);
  }
  llmw_write_word(out, "object", "response");
  llmw_write_count(out, "created_at", reply->created);
  llmw_write_string(out, "model", reply->model);
  write_ending(reply, ending);
  llmw_write_open(out, "output", '[');
  llmw_buffer_add(out, llmw_buffer_text(&items->done));
  llmw_write_open_item(reply, out, ending ? "incomplete" : "in_progress");
  llmw_write_close(out, ']');
  if (ending) write_usage(out, reply->usage.counts);
  llmw_write_close(out, '}');
}

static void write_state(llmw_reply *reply, const char *type, const llmw_ending *ending) {
  llmw_begin_responses_event(reply, type);
  write_response(reply, "response", ending);
  llmw_end_frame(reply);
}

static void keep_alive(llmw_reply *reply) { write_state(reply, event_for(NULL), NULL); }

static void begin(llmw_reply *reply) {
  write_state(reply, "response.created", NULL);
  keep_alive(reply);
}

/* The official SDK throws on `error` alone, and Codex heeds `response.failed` alone. The open item
 * does not end, or Codex would keep half an answer in the request that it sends again. */
static void end(llmw_reply *reply, const llmw_ending *ending) {
  if (ending->error) {
    llmw_begin_responses_event(reply, "error");
    write_error(reply, ending->error);
    llmw_end_frame(reply);
  } else {
    llmw_add_last_items(reply);
  }
  write_state(reply, event_for(ending), ending);
}

static void write_body(llmw_reply *reply, const llmw_ending *ending) {
  llmw_output_items *items = reply->state;
  items->is_whole = true;
  for (size_t i = 0; i < llmw_part_count(reply); i++) {
    llmw_reply_part part = llmw_part_in(reply, i);
    if (part.kind < LLMW_PROSE_KINDS) {
      llmw_begin_prose_item(reply, &part);
      if (part.text.len) llmw_add_to_prose_item(reply, &part, part.text);
    } else {
      llmw_add_whole_item(reply, &part);
    }
  }
  llmw_add_last_items(reply);
  write_response(reply, NULL, ending);
}

const llmw_response_format llmw_openai_responses_response = {
    .state_size = sizeof(llmw_output_items),
    .free_state = free_state,
    .stream_headers = LLMW_SSE_HEADERS,
    .takes_media = llmw_is_final_image,
    .begin = begin,
    .begin_part = llmw_begin_prose_item,
    .delta = llmw_add_to_prose_item,
    .whole_part = llmw_add_whole_item,
    .end = end,
    .keep_alive = keep_alive,
    .body = write_body,
    .error_body = llmw_write_openai_error_body};
