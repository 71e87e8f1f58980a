/* A Chat Completions stream, with thinking as the `reasoning_content` of compatible servers.
 * https://platform.openai.com/docs/api-reference/chat-streaming */
#include "base/names.h"
#include "relay/held_calls.h"

typedef struct openai_state {
  llmw_buffer id; /* Clients take a new id for a new completion, so the first one stays. */
  llmw_buffer model;
  llmw_map frames_by_choice;
  llmw_map calls_by_choice; /* Those that have been sent. */
  llmw_held_calls held;
} openai_state;

static void free_state(void *state) {
  openai_state *openai = state;
  llmw_buffer_free(&openai->id);
  llmw_buffer_free(&openai->model);
  llmw_map_free(&openai->frames_by_choice);
  llmw_map_free(&openai->calls_by_choice);
  llmw_held_calls_free(&openai->held);
}

static size_t *sent_calls(llmw_relay_writer *writer, int64_t choice) {
  openai_state *state = writer->state;
  return llmw_relay_number(writer, &state->calls_by_choice, LLMW_NO_TEXT, choice);
}

static llmw_buffer *begin_frame(llmw_relay_writer *writer) {
  openai_state *state = writer->state;
  llmw_buffer *out = llmw_relay_begin_frame(writer);
  if (!state->id.len) llmw_relay_set_text(writer, &state->id, LLMW_LITERAL("chatcmpl-llmweave"));
  llmw_write_buffer(out, "id", &state->id);
  llmw_write_word(out, "object", "chat.completion.chunk");
  llmw_write_count(out, "created", writer->created);
  llmw_write_string(out, "model", llmw_buffer_text(&state->model));
  llmw_write_open(out, "choices", '[');
  return out;
}

/* Leaves the choice's `delta` open. */
static void begin_choice(llmw_relay_writer *writer, int64_t index) {
  openai_state *state = writer->state;
  llmw_buffer *out = &writer->out;
  llmw_write_open(out, NULL, '{');
  llmw_write_count(out, "index", index);
  llmw_write_open(out, "delta", '{');
  if (++*llmw_relay_number(writer, &state->frames_by_choice, LLMW_NO_TEXT, index) == 1) {
    llmw_write_word(out, "role", "assistant");
  }
}

static void write_prose(llmw_relay_writer *writer, const llmw_relay_chunk *chunk) {
  const llmw_string *prose = chunk->prose;
  llmw_string text = prose[prose[LLMW_PART_TEXT].len ? LLMW_PART_TEXT : LLMW_PART_TRANSCRIPT];
  if (!text.len && !prose[LLMW_PART_THINKING].len && !prose[LLMW_PART_REFUSAL].len) return;
  llmw_buffer *out = begin_frame(writer);
  begin_choice(writer, chunk->candidate);
  llmw_write_text(out, "reasoning_content", prose[LLMW_PART_THINKING]);
  llmw_write_text(out, "content", text);
  llmw_write_text(out, "refusal", prose[LLMW_PART_REFUSAL]);
  llmw_buffer_add_literal(out, "},\"finish_reason\":null}]");
  llmw_relay_end_frame(writer);
}

static void write_call(llmw_relay_writer *writer, const llmw_released_call *call) {
  if (!call->is_runnable) return;
  bool is_empty = llmw_text_equal_but_for_space(call->args, LLMW_LITERAL("{}"));
  llmw_buffer *out = begin_frame(writer);
  begin_choice(writer, call->candidate);
  llmw_write_open(out, "tool_calls", '[');
  llmw_write_open(out, NULL, '{');
  llmw_write_count(out, "index", (int64_t)(*sent_calls(writer, call->candidate))++);
  llmw_write_string(out, "id", call->id);
  llmw_write_word(out, "type", "function");
  llmw_write_open(out, "function", '{');
  llmw_write_string(out, "name", call->name);
  llmw_write_string(out, "arguments", is_empty ? LLMW_LITERAL("{}") : call->args_text);
  llmw_buffer_add_literal(out, "}}]},\"finish_reason\":null}]");
  llmw_relay_end_frame(writer);
}

/* "length" is this API's only word for an answer that is not whole. */
static const char *finish_reason(llmw_relay_writer *writer, llmw_json *ending, llmw_json *last) {
  llmw_finish_kind kind = llmw_finish_kind_named(llmw_json_text_at(ending, "finishKind"));
  if (kind == LLMW_FINISH_CONTENT_FILTER) return "content_filter";
  if (kind == LLMW_FINISH_LENGTH || llmw_json_flag(last, "interrupted") ||
      llmw_json_flag(ending, "needsContinuation"))
    return "length";
  if (kind != LLMW_FINISH_TOOL_EXECUTION) return "stop";
  return *sent_calls(writer, llmw_relay_candidate(ending)) ? "tool_calls" : "length";
}

static void write_finish(llmw_relay_writer *writer, llmw_json *ending, llmw_json *last) {
  llmw_buffer *out = &writer->out;
  begin_choice(writer, llmw_relay_candidate(ending));
  llmw_write_close(out, '}');
  llmw_write_word(out, "finish_reason", finish_reason(writer, ending, last));
  llmw_write_text(out, "native_finish_reason", llmw_json_text_at(ending, "providerFinishReason"));
  llmw_write_close(out, '}');
}

static void write_detail(llmw_buffer *out, const char *group, const char *key, int64_t count) {
  if (count < 0) return;
  llmw_write_open(out, group, '{');
  llmw_write_count(out, key, count);
  llmw_write_close(out, '}');
}

static void write_usage(llmw_buffer *out, llmw_json *usage) {
  if (!usage) return;
  llmw_write_open(out, "usage", '{');
  llmw_write_count(out, "prompt_tokens", llmw_json_count(usage, "inputTokenCount"));
  llmw_write_count(out, "completion_tokens", llmw_json_count(usage, "outputTokenCount"));
  llmw_write_count(out, "total_tokens", llmw_json_count(usage, "totalTokenCount"));
  write_detail(out, "prompt_tokens_details", "cached_tokens",
               llmw_json_count(usage, "cachedInputTokenCount"));
  write_detail(out, "completion_tokens_details", "reasoning_tokens",
               llmw_json_count(usage, "reasoningTokenCount"));
  llmw_write_close(out, '}');
}

/* Usage rides with the finish, since a frame with no choices breaks clients that asked for none. */
static void write_ending(llmw_relay_writer *writer, llmw_json *last) {
  llmw_buffer *out = begin_frame(writer);
  write_finish(writer, last, last);
  LLMW_EACH_ITEM (other, llmw_json_get(last, "candidates")) {
    if (llmw_relay_candidate(other)) write_finish(writer, other, last);
  }
  llmw_write_close(out, ']');
  write_usage(out, llmw_json_get(last, "tokenUsage"));
  llmw_relay_end_frame(writer);
}

static void write_error(llmw_relay_writer *writer, llmw_json *error) {
  llmw_buffer *out = llmw_relay_begin_frame(writer);
  llmw_write_open(out, "error", '{');
  llmw_relay_write_message(out, "message", error);
  llmw_write_text(out, "type", llmw_json_text_at(error, "kind"));
  llmw_write_text(out, "code", llmw_json_text_at(error, "providerCode|kind"));
  llmw_write_count(out, "status", llmw_json_count(error, "status"));
  llmw_write_close(out, '}');
  llmw_relay_end_frame(writer);
}

static void write(llmw_relay_writer *writer, const llmw_relay_chunk *chunk) {
  openai_state *state = writer->state;
  if (chunk->model.len) llmw_relay_set_text(writer, &state->model, chunk->model);
  if (!state->id.len) llmw_relay_set_text(writer, &state->id, chunk->id);
  write_prose(writer, chunk);
  llmw_relay_hold_calls(writer, &state->held, chunk, write_call);
  if (chunk->error) {
    write_error(writer, chunk->error);
  } else if (chunk->is_last) {
    write_ending(writer, chunk->stored);
  }
}

const llmw_relay_module llmw_relay_openai_chat = {
    .state_size = sizeof(openai_state), .write = write, .free_state = free_state};
