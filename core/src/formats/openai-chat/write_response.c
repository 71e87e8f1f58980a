/* A Chat Completions stream, with thinking as the `reasoning_content` of compatible servers. A run
 * is one completion: the text of all its turns, and the calls that it leaves to the client.
 * https://platform.openai.com/docs/api-reference/chat-streaming */
#include "base/names.h"
#include "relay/held_calls.h"

enum {
  USAGE_COUNTS = 5
};

typedef struct openai_state {
  llmw_buffer id; /* Clients take a new id for a new completion, so the first one stays. */
  llmw_buffer model;
  llmw_map frames_by_choice;
  llmw_map calls_by_choice; /* Those that have been sent. */
  llmw_held_calls held;
  int64_t usage[USAGE_COUNTS]; /* Summed over a run. Each is one too high, so that 0 is none. */
  llmw_buffer last_chunk;      /* Of a run's latest turn, until the run ends. */
  bool has_text;
  bool needs_blank_line; /* Between the texts of two turns. */
} openai_state;

static void free_state(void *state) {
  openai_state *openai = state;
  llmw_buffer_free(&openai->id);
  llmw_buffer_free(&openai->model);
  llmw_buffer_free(&openai->last_chunk);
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
  if (kind == LLMW_FINISH_LENGTH || kind == LLMW_FINISH_OTHER ||
      llmw_json_flag(last, "interrupted"))
    return "length";
  if (kind != LLMW_FINISH_TOOL_EXECUTION) return "stop";
  if (*sent_calls(writer, llmw_relay_candidate(ending))) return "tool_calls";
  return ((const openai_state *)writer->state)->held.has_answers ? "stop" : "length";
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

static void add_usage(openai_state *state, llmw_json *usage) {
  static const char *const keys[USAGE_COUNTS] = {"inputTokenCount", "outputTokenCount",
                                                 "totalTokenCount", "cachedInputTokenCount",
                                                 "reasoningTokenCount"};
  for (size_t i = 0; i < USAGE_COUNTS; i++) {
    int64_t count = llmw_json_count(usage, keys[i]);
    if (count >= 0 && state->usage[i] < INT64_MAX / 2) state->usage[i] += count + !state->usage[i];
  }
}

static void write_usage(llmw_buffer *out, const int64_t *usage) {
  if (!(usage[0] | usage[1] | usage[2])) return;
  llmw_write_open(out, "usage", '{');
  llmw_write_count(out, "prompt_tokens", usage[0] - 1);
  llmw_write_count(out, "completion_tokens", usage[1] - 1);
  llmw_write_count(out, "total_tokens", usage[2] - 1);
  write_detail(out, "prompt_tokens_details", "cached_tokens", usage[3] - 1);
  write_detail(out, "completion_tokens_details", "reasoning_tokens", usage[4] - 1);
  llmw_write_close(out, '}');
}

/* Usage rides with the finish, since a frame with no choices breaks clients that asked for none. */
static void write_ending(llmw_relay_writer *writer, llmw_json *last) {
  openai_state *state = writer->state;
  llmw_relay_release_calls(writer, &state->held, write_call);
  llmw_buffer *out = begin_frame(writer);
  write_finish(writer, last, last);
  LLMW_EACH_ITEM (other, llmw_json_get(last, "candidates")) {
    if (llmw_relay_candidate(other)) write_finish(writer, other, last);
  }
  llmw_write_close(out, ']');
  write_usage(out, state->usage);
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

static void begin_turn(llmw_relay_writer *writer) {
  openai_state *state = writer->state;
  llmw_held_calls_free(&state->held);
  state->last_chunk.len = 0;
  state->needs_blank_line = writer->is_run && state->has_text;
  for (size_t i = 0; i < USAGE_COUNTS && !writer->is_run; i++) state->usage[i] = 0;
}

static void write(llmw_relay_writer *writer, const llmw_relay_chunk *chunk) {
  static const llmw_relay_chunk blank_line = {.prose = {[LLMW_PART_TEXT] = {"\n\n", 2}}};
  openai_state *state = writer->state;
  if (chunk->tool_result) llmw_relay_answer_call(writer, &state->held, chunk->tool_result);
  if (llmw_is_between_turns(chunk)) return;
  if (!writer->is_in_turn) begin_turn(writer);
  if (chunk->model.len) llmw_relay_set_text(writer, &state->model, chunk->model);
  if (!state->id.len) llmw_relay_set_text(writer, &state->id, chunk->id);
  if (chunk->prose[LLMW_PART_TEXT].len && !chunk->candidate) {
    if (state->needs_blank_line) write_prose(writer, &blank_line);
    state->needs_blank_line = false;
    state->has_text = true;
  }
  write_prose(writer, chunk);
  llmw_relay_hold_calls(writer, &state->held, chunk);
  if (chunk->error) write_error(writer, chunk->error);
  if (chunk->error || !chunk->is_last) return;
  add_usage(state, llmw_json_get(chunk->stored, "tokenUsage"));
  if (writer->is_run) {
    llmw_relay_set_text(writer, &state->last_chunk, llmw_json_source(chunk->stored));
  } else {
    write_ending(writer, chunk->stored);
  }
}

static void end(llmw_relay_writer *writer) {
  const openai_state *state = writer->state;
  llmw_document last = {.is_stored_form = true};
  llmw_json_result result =
      llmw_document_parse(&last, llmw_buffer_text(&state->last_chunk), LLMW_JSON_DEEPEST);
  writer->lacks_memory |= result == LLMW_JSON_NO_MEMORY;
  if (result == LLMW_JSON_OK) write_ending(writer, llmw_document_root(&last));
  llmw_document_free(&last);
}

const llmw_relay_module llmw_relay_openai_chat = {
    .state_size = sizeof(openai_state), .write = write, .end = end, .free_state = free_state};
