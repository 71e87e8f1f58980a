/* The llmweave format: each chunk's stored form in a numbered frame. dialects/relay reads it. */
#include "relay/writer.h"

/* A turn names itself when it begins and ends, and in between only if that changes. */
static void write_identity(llmw_relay_writer *writer, llmw_json *chunk, const char *key,
                           llmw_buffer *known) {
  llmw_string text = llmw_relay_text(chunk, key);
  if (!writer->is_in_turn || writer->is_last_chunk) known->len = 0;
  if (!text.len || llmw_text_equal(text, llmw_buffer_text(known))) return;
  llmw_buffer_set(known, text);
  llmw_write_string(&writer->out, key, text);
}

static void write(llmw_relay_writer *writer, llmw_json *chunk) {
  llmw_write_count(llmw_relay_begin_frame(writer), "llmweave", llmw_json_count(chunk, "llmweave"));
  write_identity(writer, chunk, "id", &writer->id);
  write_identity(writer, chunk, "model", &writer->model);
  write_identity(writer, chunk, "dialect", &writer->dialect);
  llmw_relay_write_public(writer, chunk);
  llmw_relay_end_frame(writer);
}

const llmw_relay_module llmw_relay_own = {.write = write, .has_event_ids = true};
