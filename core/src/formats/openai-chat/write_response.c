/* A Chat Completions stream, with thinking as the `reasoning_content` of compatible servers.
 * https://platform.openai.com/docs/api-reference/chat-streaming */
#include "base/names.h"
#include "relay/format.h"

typedef struct chat_response {
  llmw_buffer id; /* Clients take a new id for a new completion, so the first one stays. */
  llmw_map frames_by_choice;
  llmw_map calls_by_choice;
} chat_response;

static void free_state(void *state) {
  chat_response *chat = state;
  llmw_buffer_free(&chat->id);
  llmw_map_free(&chat->frames_by_choice);
  llmw_map_free(&chat->calls_by_choice);
}

static void begin(llmw_reply *reply) {
  chat_response *chat = reply->state;
  llmw_buffer_set(&chat->id, reply->id.len ? reply->id : LLMW_LITERAL("chatcmpl-llmweave"));
  llmw_check_memory(reply, &chat->id);
}

static llmw_buffer *begin_chunk(llmw_reply *reply) {
  const chat_response *chat = reply->state;
  llmw_buffer *out = llmw_begin_frame(reply, NULL);
  llmw_write_buffer(out, "id", &chat->id);
  llmw_write_word(out, "object", "chat.completion.chunk");
  llmw_write_count(out, "created", reply->created);
  llmw_write_string(out, "model", reply->model);
  llmw_write_open(out, "choices", '[');
  return out;
}

/* Leaves the choice's `delta` open. */
static void begin_choice(llmw_reply *reply, uint32_t index) {
  chat_response *chat = reply->state;
  llmw_buffer *out = &reply->out;
  llmw_write_open(out, NULL, '{');
  llmw_write_count(out, "index", index);
  llmw_write_open(out, "delta", '{');
  if (++*llmw_number_for(reply, &chat->frames_by_choice, LLMW_NO_TEXT, index) == 1)
    llmw_write_word(out, "role", "assistant");
}

static void end_delta(llmw_reply *reply) {
  llmw_buffer_add_literal(&reply->out, "},\"finish_reason\":null}]");
  llmw_end_frame(reply);
}

static void write_delta(llmw_reply *reply, const llmw_reply_part *part, llmw_string text) {
  static const char *const keys[] = {[LLMW_PART_TEXT] = "content",
                                     [LLMW_PART_THINKING] = "reasoning_content",
                                     [LLMW_PART_REFUSAL] = "refusal",
                                     [LLMW_PART_TRANSCRIPT] = "content"};
  llmw_buffer *out = begin_chunk(reply);
  begin_choice(reply, part->candidate);
  llmw_write_string(out, keys[part->kind], text);
  end_delta(reply);
}

static void write_whole_part(llmw_reply *reply, const llmw_reply_part *part) {
  chat_response *chat = reply->state;
  if (part->kind != LLMW_PART_CALL) return;
  size_t index = (*llmw_number_for(reply, &chat->calls_by_choice, LLMW_NO_TEXT, part->candidate))++;
  llmw_buffer *out = begin_chunk(reply);
  begin_choice(reply, part->candidate);
  llmw_write_open(out, "tool_calls", '[');
  llmw_write_open(out, NULL, '{');
  llmw_write_count(out, "index", (int64_t)index);
  llmw_write_string(out, "id", part->id);
  llmw_write_word(out, "type", "function");
  llmw_write_open(out, "function", '{');
  llmw_write_string(out, "name", part->name);
  llmw_write_string(out, "arguments", part->text);
  llmw_buffer_add_literal(out, "}}]");
  end_delta(reply);
}

/* "length" is this API's only word for an answer that is not whole. */
static const char *finish_reason(const llmw_ending *ending) {
  switch (ending->finish) {
  case LLMW_FINISH_STOP: return "stop";
  case LLMW_FINISH_TOOL_EXECUTION: return "tool_calls";
  case LLMW_FINISH_CONTENT_FILTER: return "content_filter";
  case LLMW_FINISH_NONE: return ending->is_interrupted ? "length" : "stop";
  default: return "length";
  }
}

static void write_detail(llmw_buffer *out, const char *group, const char *key, int64_t count) {
  if (count < 0) return;
  llmw_write_open(out, group, '{');
  llmw_write_count(out, key, count);
  llmw_write_close(out, '}');
}

static void write_usage(llmw_buffer *out, const int64_t *counts) {
  if (counts[LLMW_COUNT_INPUT] < 0 && counts[LLMW_COUNT_OUTPUT] < 0 && counts[LLMW_COUNT_TOTAL] < 0)
    return;
  llmw_write_open(out, "usage", '{');
  llmw_write_count(out, "prompt_tokens", counts[LLMW_COUNT_INPUT]);
  llmw_write_count(out, "completion_tokens", counts[LLMW_COUNT_OUTPUT]);
  llmw_write_count(out, "total_tokens", counts[LLMW_COUNT_TOTAL]);
  write_detail(out, "prompt_tokens_details", "cached_tokens", counts[LLMW_COUNT_CACHED]);
  write_detail(out, "completion_tokens_details", "reasoning_tokens", counts[LLMW_COUNT_REASONING]);
  llmw_write_close(out, '}');
}

static void write_error(llmw_reply *reply, const llmw_reply_error *error) {
  llmw_string kind = llmw_text_of(llmw_error_kind_name(error->kind));
  llmw_buffer *out = llmw_begin_frame(reply, NULL);
  llmw_write_open(out, "error", '{');
  llmw_write_string(out, "message", error->message);
  llmw_write_string(out, "type", kind);
  llmw_write_string(out, "code", error->provider_code.len ? error->provider_code : kind);
  llmw_write_count(out, "status", error->provider_status);
  llmw_write_close(out, '}');
  llmw_end_frame(reply);
}

/* Usage rides with the finish, since a frame with no choices breaks clients that asked for none. */
static void end(llmw_reply *reply, const llmw_ending *ending) {
  if (ending->error) {
    write_error(reply, ending->error);
    return;
  }
  llmw_buffer *out = begin_chunk(reply);
  for (; ending; ending = ending->next) {
    begin_choice(reply, ending->candidate);
    llmw_write_close(out, '}');
    llmw_write_word(out, "finish_reason", finish_reason(ending));
    llmw_write_text(out, "native_finish_reason", ending->provider_reason);
    llmw_write_close(out, '}');
  }
  llmw_write_close(out, ']');
  write_usage(out, reply->usage.counts);
  llmw_end_frame(reply);
}

const llmw_response_format llmw_openai_chat_response = {.state_size = sizeof(chat_response),
                                                        .free_state = free_state,
                                                        .stream_headers = LLMW_SSE_HEADERS,
                                                        .has_candidates = true,
                                                        .ends_with_done = true,
                                                        .goes_on_after_end = true,
                                                        .begin = begin,
                                                        .delta = write_delta,
                                                        .whole_part = write_whole_part,
                                                        .end = end};
