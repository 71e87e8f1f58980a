/* A Chat Completions stream, with thinking as the `reasoning_content` of compatible servers.
 * https://platform.openai.com/docs/api-reference/chat-streaming */
#include "base/names.h"
#include "relay/writer.h"

/* Clients take a new id for a new completion, so the first one stays. */
static llmw_buffer *begin_frame(llmw_relay_writer *writer) {
  llmw_buffer *out = llmw_relay_begin_frame(writer);
  if (!writer->id.len) llmw_buffer_add_literal(&writer->id, "chatcmpl-llmweave");
  llmw_write_buffer(out, "id", &writer->id);
  llmw_write_word(out, "object", "chat.completion.chunk");
  llmw_write_count(out, "created", writer->created);
  llmw_write_string(out, "model", llmw_buffer_text(&writer->model));
  llmw_write_open(out, "choices", '[');
  return out;
}

/* Leaves the choice's `delta` open. */
static void begin_choice(llmw_relay_writer *writer, int64_t index) {
  llmw_buffer *out = &writer->out;
  llmw_write_open(out, NULL, '{');
  llmw_write_count(out, "index", index);
  llmw_write_open(out, "delta", '{');
  if (!llmw_relay_tally(writer, LLMW_TOPIC_CHOICE, LLMW_NO_TEXT, index, 1)) {
    llmw_write_word(out, "role", "assistant");
  }
}

static void write_prose(llmw_relay_writer *writer, llmw_json *chunk) {
  if (!llmw_json_get(chunk, "text|thinking|refusal|transcript")) return;
  llmw_buffer *out = begin_frame(writer);
  begin_choice(writer, llmw_relay_candidate(chunk));
  llmw_write_text(out, "reasoning_content", llmw_relay_text(chunk, "thinking"));
  llmw_write_text(out, "content", llmw_relay_text(chunk, "text|transcript"));
  llmw_write_text(out, "refusal", llmw_relay_text(chunk, "refusal"));
  llmw_buffer_add_literal(out, "},\"finish_reason\":null}]");
  llmw_relay_end_frame(writer);
}

static void write_call(llmw_relay_writer *writer, int64_t choice, llmw_json *call) {
  llmw_json *args = llmw_json_get(call, "args");
  bool is_empty = llmw_json_is(args, LLMW_JSON_OBJECT) && args->size == 1;
  size_t index = llmw_relay_tally(writer, LLMW_TOPIC_SENT_CALLS, LLMW_NO_TEXT, choice, 1);
  llmw_buffer *out = begin_frame(writer);
  begin_choice(writer, choice);
  llmw_write_open(out, "tool_calls", '[');
  llmw_write_open(out, NULL, '{');
  llmw_write_count(out, "index", (int64_t)index);
  llmw_write_string(out, "id", llmw_relay_text(call, "id"));
  llmw_write_word(out, "type", "function");
  llmw_write_open(out, "function", '{');
  llmw_write_string(out, "name", llmw_relay_text(call, "name"));
  llmw_write_string(out, "arguments",
                    is_empty ? LLMW_LITERAL("{}") : llmw_relay_text(call, "argsText"));
  llmw_buffer_add_literal(out, "}}]},\"finish_reason\":null}]");
  llmw_relay_end_frame(writer);
}

/* "length" is this API's only word for an answer that is not whole. */
static const char *finish_reason(llmw_relay_writer *writer, llmw_json *ending, llmw_json *last) {
  llmw_finish_kind kind = llmw_finish_kind_named(llmw_relay_text(ending, "finishKind"));
  if (kind == LLMW_FINISH_CONTENT_FILTER) return "content_filter";
  if (kind == LLMW_FINISH_LENGTH || llmw_json_flag(last, "interrupted") ||
      llmw_json_flag(ending, "needsContinuation"))
    return "length";
  if (kind != LLMW_FINISH_TOOL_EXECUTION) return "stop";
  int64_t choice = llmw_relay_candidate(ending);
  return llmw_relay_tally(writer, LLMW_TOPIC_SENT_CALLS, LLMW_NO_TEXT, choice, 0) ? "tool_calls"
                                                                                  : "length";
}

static void write_finish(llmw_relay_writer *writer, llmw_json *ending, llmw_json *last) {
  llmw_buffer *out = &writer->out;
  begin_choice(writer, llmw_relay_candidate(ending));
  llmw_write_close(out, '}');
  llmw_write_word(out, "finish_reason", finish_reason(writer, ending, last));
  llmw_write_text(out, "native_finish_reason", llmw_relay_text(ending, "providerFinishReason"));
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
  LLMW_EACH_ITEM (held, llmw_relay_release_calls(writer)) {
    if (llmw_relay_is_runnable(writer, held, last)) {
      write_call(writer, llmw_relay_candidate(held), llmw_json_get(held, "call"));
    }
  }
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
  llmw_relay_write_message(writer, "message", error);
  llmw_write_text(out, "type", llmw_relay_text(error, "kind"));
  llmw_write_text(out, "code", llmw_relay_text(error, "providerCode|kind"));
  llmw_write_count(out, "status", llmw_json_count(error, "status"));
  llmw_write_close(out, '}');
  llmw_relay_end_frame(writer);
}

static void write(llmw_relay_writer *writer, llmw_json *chunk) {
  llmw_json *model = llmw_json_get(chunk, "model");
  llmw_json *error = llmw_json_get(chunk, "error");
  if (model) llmw_buffer_set(&writer->model, model->text);
  if (!writer->id.len) llmw_buffer_add(&writer->id, llmw_relay_text(chunk, "id"));
  write_prose(writer, chunk);
  llmw_relay_hold_calls(writer, chunk);
  if (error) {
    write_error(writer, error);
  } else if (writer->is_last_chunk) {
    write_ending(writer, chunk);
  }
}

const llmw_relay_module llmw_relay_openai_chat = {.write = write};
