/* The llmweave format: each chunk's stored form in a numbered frame. dialects/relay reads it. */
#include "relay/writer.h"
#include "stored/keys.h"

/* As the client knows them. */
typedef struct own_state {
  llmw_buffer id;
  llmw_buffer model;
  llmw_buffer dialect;
} own_state;

static void free_state(void *state) {
  own_state *own = state;
  llmw_buffer_free(&own->id);
  llmw_buffer_free(&own->model);
  llmw_buffer_free(&own->dialect);
}

static void write_if_changed(llmw_relay_writer *writer, const char *key, llmw_string text,
                             llmw_buffer *known) {
  if (!text.len || llmw_text_equal(text, llmw_buffer_text(known))) return;
  llmw_relay_set_text(writer, known, text);
  llmw_write_string(&writer->out, key, text);
}

/* A turn names itself when it begins and ends, and in between only if that changes. */
static void write_identity(llmw_relay_writer *writer, const llmw_relay_chunk *chunk) {
  own_state *own = writer->state;
  if (!writer->is_in_turn || chunk->is_last) own->id.len = own->model.len = own->dialect.len = 0;
  write_if_changed(writer, "id", chunk->id, &own->id);
  write_if_changed(writer, "model", chunk->model, &own->model);
  write_if_changed(writer, "dialect", chunk->dialect, &own->dialect);
}

static void write_delta(llmw_buffer *out, const llmw_relay_chunk *delta) {
  if (delta->usage) llmw_write_usage(out, delta->usage, NULL);
  llmw_buffer_add(out, LLMW_LITERAL(",\"partial\":true,\"candidateIndex\":"));
  llmw_buffer_add_number(out, (uint64_t)delta->candidate);
  llmw_buffer_add(out, LLMW_LITERAL(",\"partIndex\":"));
  llmw_buffer_add_number(out, (uint64_t)delta->part);
  if (delta->fragment.is_present) llmw_write_fragment(out, &delta->fragment);
  for (int kind = 0; kind < LLMW_PROSE_KINDS; kind++) {
    if (!delta->prose[kind].len) continue;
    llmw_write_string(out, llmw_prose_keys[kind], delta->prose[kind]);
    llmw_open_sole_part(out);
    llmw_write_prose(out, (llmw_part_kind)kind, delta->prose[kind]);
    llmw_close_sole_part(out);
  }
}

static void write(llmw_relay_writer *writer, const llmw_relay_chunk *chunk) {
  llmw_buffer *out = llmw_relay_begin_frame(writer);
  /* A reader of version 1 would take a run's first turn for the whole, so it must refuse it. */
  llmw_buffer_add_literal(out, writer->is_run ? "\"llmweave\":2,\"run\":true" : "\"llmweave\":1");
  if (chunk->stored) {
    write_identity(writer, chunk);
    llmw_relay_write_public(out, chunk->stored);
  } else {
    write_delta(out, chunk);
  }
  llmw_relay_end_frame(writer);
}

const llmw_relay_module llmw_relay_own = {.state_size = sizeof(own_state),
                                          .write = write,
                                          .free_state = free_state,
                                          .has_event_ids = true};
