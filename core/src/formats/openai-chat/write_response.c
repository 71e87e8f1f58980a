/* Chat Completions, with thinking as the `reasoning_content` of compatible servers.
 * https://platform.openai.com/docs/api-reference/chat-streaming */
#include "formats/openai-chat/write_response.h"
#include "base/names.h"
#include "formats/openai_error.h"

typedef struct chat_response {
  bool lacks_id; /* Clients take a new id for a new completion, so one that comes late is unused. */
  llmw_map frames_by_choice;
  llmw_map calls_by_choice;
} chat_response;

static void free_state(void *state) {
  chat_response *chat = state;
  llmw_map_free(&chat->frames_by_choice);
  llmw_map_free(&chat->calls_by_choice);
}

static void begin(llmw_reply *reply) { ((chat_response *)reply->state)->lacks_id = !reply->id.len; }

/* Leaves `choices` open. */
static void write_head(llmw_reply *reply, const char *object) {
  llmw_buffer *out = &reply->out;
  if (((chat_response *)reply->state)->lacks_id) {
    llmw_write_made_id(reply, "id", "chatcmpl-", -1);
  } else {
    llmw_write_string(out, "id", reply->id);
  }
  llmw_write_word(out, "object", object);
  llmw_write_count(out, "created", reply->created);
  llmw_write_string(out, "model", reply->model);
  llmw_write_open(out, "choices", '[');
}

static void begin_chunk(llmw_reply *reply) {
  llmw_begin_frame(reply, NULL);
  write_head(reply, "chat.completion.chunk");
}

/* Leaves the choice's `delta` or `message` open. */
static void begin_choice(llmw_reply *reply, uint32_t index, const char *key) {
  chat_response *chat = reply->state;
  llmw_buffer *out = &reply->out;
  llmw_write_open(out, NULL, '{');
  llmw_write_count(out, "index", index);
  llmw_write_open(out, key, '{');
  if (++*llmw_number_for(reply, &chat->frames_by_choice, LLMW_NO_TEXT, index) == 1)
    llmw_write_word(out, "role", "assistant");
}

static void end_delta(llmw_reply *reply) {
  llmw_buffer_add_literal(&reply->out, "},\"finish_reason\":null}]");
  llmw_end_frame(reply);
}

static void write_delta(llmw_reply *reply, const llmw_reply_part *part, llmw_string text) {
  begin_chunk(reply);
  begin_choice(reply, part->candidate, "delta");
  llmw_write_chat_delta(reply, part->kind, text);
  end_delta(reply);
}

static void write_whole_part(llmw_reply *reply, const llmw_reply_part *part) {
  if (llmw_is_chat_audio(reply, part)) write_delta(reply, part, part->text);
  if (part->kind != LLMW_PART_CALL) return;
  chat_response *chat = reply->state;
  size_t index = (*llmw_number_for(reply, &chat->calls_by_choice, LLMW_NO_TEXT, part->candidate))++;
  if (index && llmw_has_one_call(reply)) return;
  begin_chunk(reply);
  begin_choice(reply, part->candidate, "delta");
  llmw_write_chat_call_delta(reply, part, index);
  end_delta(reply);
}

/* "length" is this API's only word for an answer that is not whole. */
static const char *finish_reason(const llmw_reply *reply, const llmw_ending *ending) {
  switch (ending->finish) {
  case LLMW_FINISH_STOP: return "stop";
  case LLMW_FINISH_TOOL_EXECUTION: return llmw_has_one_call(reply) ? "function_call" : "tool_calls";
  case LLMW_FINISH_CONTENT_FILTER: return "content_filter";
  case LLMW_FINISH_NONE: return ending->is_interrupted ? "length" : "stop";
  default: return "length";
  }
}

/* Other APIs' have another shape. */
static void write_logprobs(llmw_reply *reply, uint32_t choice) {
  llmw_buffer *out = &reply->out;
  size_t start = out->len;
  if (reply->dialect != LLMW_DIALECT_OPENAI_CHAT) return;
  llmw_write_open(out, "logprobs", '{');
  if (llmw_write_extra(reply, "content", choice, "logprobs")) {
    llmw_write_close(out, '}');
  } else if (!out->failed) {
    out->len = start;
  }
}

static void end_choice(llmw_reply *reply, const llmw_ending *ending, bool is_stream) {
  llmw_buffer *out = &reply->out;
  llmw_write_chat_extras(reply, ending->candidate, is_stream);
  llmw_write_close(out, '}');
  write_logprobs(reply, ending->candidate);
  llmw_write_word(out, "finish_reason", finish_reason(reply, ending));
  llmw_write_text(out, "native_finish_reason", ending->provider_reason);
  llmw_write_close(out, '}');
}

static bool has_usage(const llmw_reply *reply) {
  const int64_t *counts = reply->usage.counts;
  return counts[LLMW_COUNT_INPUT] >= 0 || counts[LLMW_COUNT_OUTPUT] >= 0 ||
         counts[LLMW_COUNT_TOTAL] >= 0;
}

static void write_usage(llmw_reply *reply) {
  const int64_t *counts = reply->usage.counts;
  llmw_buffer *out = &reply->out;
  if (!has_usage(reply)) return;
  llmw_write_open(out, "usage", '{');
  llmw_write_count(out, "prompt_tokens", counts[LLMW_COUNT_INPUT]);
  llmw_write_count(out, "completion_tokens", counts[LLMW_COUNT_OUTPUT]);
  llmw_write_count(out, "total_tokens", counts[LLMW_COUNT_TOTAL]);
  if (counts[LLMW_COUNT_CACHED] >= 0 || counts[LLMW_COUNT_CACHE_WRITE] >= 0) {
    llmw_write_open(out, "prompt_tokens_details", '{');
    llmw_write_count(out, "cached_tokens", counts[LLMW_COUNT_CACHED]);
    llmw_write_count(out, "cache_write_tokens", counts[LLMW_COUNT_CACHE_WRITE]);
    llmw_write_close(out, '}');
  }
  if (counts[LLMW_COUNT_REASONING] >= 0) {
    llmw_write_open(out, "completion_tokens_details", '{');
    llmw_write_count(out, "reasoning_tokens", counts[LLMW_COUNT_REASONING]);
    llmw_write_close(out, '}');
  }
  llmw_write_close(out, '}');
}

/* With no status to tell of the error, `type` is its kind. */
static void write_error(llmw_reply *reply, const llmw_reply_error *error) {
  llmw_buffer *out = llmw_begin_frame(reply, NULL);
  llmw_write_open(out, "error", '{');
  llmw_write_string(out, "message", llmw_openai_error_message(error));
  llmw_write_word(out, "type", llmw_error_kind_name(error->kind));
  llmw_write_string(out, "code", llmw_openai_error_code(error));
  llmw_write_count(out, "status", error->provider_status);
  llmw_write_close(out, '}');
  llmw_end_frame(reply);
}

static void end(llmw_reply *reply, const llmw_ending *ending) {
  if (ending->error) {
    write_error(reply, ending->error);
    return;
  }
  begin_chunk(reply);
  for (; ending; ending = ending->next) {
    begin_choice(reply, ending->candidate, "delta");
    end_choice(reply, ending, true);
  }
  /* A chunk with no choices breaks clients that asked for none, so theirs rides with the finish. */
  if (has_usage(reply) && llmw_json_flag(reply->context, "includeUsage")) {
    llmw_write_close(&reply->out, ']');
    llmw_end_frame(reply);
    begin_chunk(reply);
  }
  llmw_write_close(&reply->out, ']');
  write_usage(reply);
  llmw_end_frame(reply);
}

static void write_body(llmw_reply *reply, const llmw_ending *ending) {
  begin(reply);
  llmw_write_open(&reply->out, NULL, '{');
  write_head(reply, "chat.completion");
  for (; ending; ending = ending->next) {
    begin_choice(reply, ending->candidate, "message");
    llmw_write_chat_prose(reply, ending->candidate);
    llmw_write_chat_calls(reply, ending->candidate);
    end_choice(reply, ending, false);
  }
  llmw_write_close(&reply->out, ']');
  write_usage(reply);
  llmw_write_close(&reply->out, '}');
}

const llmw_response_format llmw_openai_chat_response = {.state_size = sizeof(chat_response),
                                                        .free_state = free_state,
                                                        .stream_headers = LLMW_SSE_HEADERS,
                                                        .has_candidates = true,
                                                        .ends_with_done = true,
                                                        .goes_on_after_end = true,
                                                        .seals_all_thinking = true,
                                                        .takes_media = llmw_chat_takes_media,
                                                        .begin = begin,
                                                        .delta = write_delta,
                                                        .whole_part = write_whole_part,
                                                        .end = end,
                                                        .body = write_body,
                                                        .error_body = llmw_write_openai_error_body};
