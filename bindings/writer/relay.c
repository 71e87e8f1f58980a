/* The relay's exports of writer.wasm, which js/relay/frame-writer.ts calls. */
#include "exchange.h"
#include "relay/writer.h"

/* A chunk can be longer than the input area. */
static llmw_buffer gathered;
static llmw_usage usage;

llmw_relay_writer *LLMW_EXPORT(relay_new)(llmw_relay_format format, double unix_seconds) {
  return llmw_relay_writer_new(format, (int64_t)unix_seconds);
}

void LLMW_EXPORT(relay_begin_run)(llmw_relay_writer *writer) {
  llmw_relay_writer_begin_run(writer);
}

void LLMW_EXPORT(relay_free)(llmw_relay_writer *writer) { llmw_relay_writer_free(writer); }

void LLMW_EXPORT(relay_gather)(size_t len) { llmw_buffer_add(&gathered, llmw_input_text(len)); }

/* Writes the chunk that has been gathered. */
llmw_status LLMW_EXPORT(relay_add)(llmw_relay_writer *writer) {
  llmw_status status = LLMW_ERR_NOMEM;
  if (gathered.failed) {
    llmw_buffer_free(&gathered);
  } else {
    status = llmw_relay_writer_add(writer, llmw_buffer_text(&gathered), &llmw_current_output.text);
    llmw_buffer_recycle(&gathered);
  }
  return status;
}

/* Sets a count, -1 for none, of the usage that the next delta may bring. */
void LLMW_EXPORT(relay_set_count)(llmw_count kind, double count) {
  usage.counts[kind] = (int64_t)count;
}

/* The input is the delta's text, after a call's id and name if it is a call's. */
llmw_status LLMW_EXPORT(relay_add_delta)(llmw_relay_writer *writer, llmw_chunk_type type,
                                         uint32_t candidate, uint32_t part, uint32_t call,
                                         bool is_custom, bool has_usage, size_t id_end,
                                         size_t name_end, size_t end) {
  const char *input = llmw_input_text(end).data;
  llmw_chunk delta = {.type = type,
                      .candidate = candidate,
                      .part = part,
                      .call = call,
                      .call_id = llmw_text_between(input, input + id_end),
                      .call_name = llmw_text_between(input + id_end, input + name_end),
                      .text = llmw_text_between(input + name_end, input + end)};
  return llmw_relay_writer_add_delta(writer, &delta, is_custom, has_usage ? &usage : NULL,
                                     &llmw_current_output.text);
}

llmw_status LLMW_EXPORT(relay_end)(llmw_relay_writer *writer) {
  return llmw_relay_writer_end(writer, &llmw_current_output.text);
}
