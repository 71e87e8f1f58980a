/* The public calls: a chunk is decoded here, and its format writes the frames. */
#include "relay/writer.h"

#include <stdlib.h>

#include "stored/keys.h"

static const char truncation[] =
    "{\"llmweave\":1,\"partial\":false,\"turnComplete\":true,\"errorCode\":\"TRUNCATED\","
    "\"errorMessage\":\"\",\"error\":{\"kind\":\"truncated\",\"retryable\":true,"
    "\"message\":\"The relay ended before the answer did.\"}}";

llmw_relay_writer *llmw_relay_writer_new(llmw_relay_format format, int64_t unix_seconds) {
  static const llmw_relay_module *const modules[] = {&llmw_relay_own, &llmw_relay_openai_chat,
                                                     &llmw_relay_ai_sdk_ui};
  if ((size_t)format >= LLMW_COUNT(modules)) return NULL;
  llmw_relay_writer *writer = calloc(1, sizeof *writer + modules[format]->state_size);
  if (!writer) return NULL;
  writer->module = modules[format];
  writer->state = writer + 1;
  writer->created = unix_seconds;
  return writer;
}

void llmw_relay_writer_free(llmw_relay_writer *writer) {
  if (!writer) return;
  writer->module->free_state(writer->state);
  llmw_buffer_free(&writer->out);
  free(writer);
}

void llmw_relay_writer_begin_run(llmw_relay_writer *writer) { writer->is_run = true; }

static llmw_buffer *begin_data(llmw_relay_writer *writer) {
  llmw_buffer *out = &writer->out;
  writer->frame_count++;
  if (writer->module->has_event_ids) {
    llmw_buffer_add_literal(out, "id: ");
    llmw_buffer_add_number(out, writer->frame_count);
    llmw_buffer_add_char(out, '\n');
  }
  llmw_buffer_add_literal(out, "data: ");
  return out;
}

llmw_buffer *llmw_relay_begin_frame(llmw_relay_writer *writer) {
  llmw_buffer_add_char(begin_data(writer), '{');
  return &writer->out;
}

void llmw_relay_end_frame(llmw_relay_writer *writer) {
  llmw_buffer_add_literal(&writer->out, "}\n\n");
}

void llmw_relay_set_text(llmw_relay_writer *writer, llmw_buffer *buffer, llmw_string text) {
  llmw_buffer_set(buffer, text);
  writer->lacks_memory |= buffer->failed;
}

size_t *llmw_relay_number(llmw_relay_writer *writer, llmw_map *map, llmw_string name,
                          int64_t index) {
  llmw_map_value *value = llmw_map_at(map, llmw_label_number(llmw_text_hash(1, name), index));
  writer->lacks_memory |= !value;
  return value ? &value->number : &writer->discarded_number;
}

static void write_chunk(llmw_relay_writer *writer, const llmw_relay_chunk *chunk) {
  writer->module->write(writer, chunk);
  if (llmw_is_between_turns(chunk)) return;
  writer->is_in_turn = !chunk->is_last;
  writer->is_answering = !chunk->is_last && (writer->is_answering || chunk->has_content);
  writer->has_ended_a_turn |= chunk->is_last;
}

static llmw_status write_stored(llmw_relay_writer *writer, llmw_string json) {
  llmw_document document = {.is_stored_form = true};
  llmw_json_result result = llmw_document_parse(&document, json, LLMW_JSON_DEEPEST);
  writer->lacks_memory |= result == LLMW_JSON_NO_MEMORY;
  llmw_json *stored = llmw_document_root(&document);
  bool is_known = llmw_json_count(stored, "llmweave") == (llmw_json_flag(stored, "run") ? 2 : 1);
  if (is_known) {
    writer->is_run |= llmw_json_flag(stored, "run");
    llmw_relay_chunk chunk;
    llmw_relay_decode(&chunk, stored);
    write_chunk(writer, &chunk);
  }
  llmw_document_free(&document);
  return is_known ? LLMW_OK : LLMW_ERR_INVALID;
}

static llmw_status write_end(llmw_relay_writer *writer) {
  if (!writer->has_ended_a_turn || writer->is_answering)
    write_stored(writer, LLMW_LITERAL(truncation));
  if (writer->module->end) writer->module->end(writer);
  llmw_buffer_add_literal(begin_data(writer), "[DONE]\n\n");
  writer->has_ended = true;
  return LLMW_OK;
}

static bool begin_call(llmw_relay_writer *writer) {
  llmw_buffer_recycle(&writer->out);
  return !writer->lacks_memory && !writer->has_ended;
}

static llmw_status end_call(llmw_relay_writer *writer, llmw_status status, llmw_string *frames) {
  writer->lacks_memory |= writer->out.failed;
  if (writer->lacks_memory) status = LLMW_ERR_NOMEM;
  *frames = status == LLMW_OK ? llmw_buffer_text(&writer->out) : LLMW_NO_TEXT;
  return status;
}

llmw_status llmw_relay_writer_add(llmw_relay_writer *writer, llmw_string chunk_json,
                                  llmw_string *frames) {
  if (!chunk_json.len) chunk_json = LLMW_NO_TEXT;
  return end_call(writer, begin_call(writer) ? write_stored(writer, chunk_json) : LLMW_ERR_INVALID,
                  frames);
}

llmw_status llmw_relay_writer_add_delta(llmw_relay_writer *writer, const llmw_chunk *delta,
                                        bool is_custom, const llmw_usage *usage,
                                        llmw_string *frames) {
  if (!begin_call(writer)) return end_call(writer, LLMW_ERR_INVALID, frames);
  llmw_relay_chunk chunk = {
      .candidate = delta->candidate, .part = delta->part, .usage = usage, .has_content = true};
  if (delta->type == LLMW_CHUNK_TOOL_ARGUMENTS) {
    chunk.fragment = (llmw_stored_fragment){true,           is_custom,        delta->call,
                                            delta->call_id, delta->call_name, delta->text};
  } else {
    chunk.prose[delta->type] = delta->text;
  }
  write_chunk(writer, &chunk);
  return end_call(writer, LLMW_OK, frames);
}

llmw_status llmw_relay_writer_end(llmw_relay_writer *writer, llmw_string *frames) {
  return end_call(writer, begin_call(writer) ? write_end(writer) : LLMW_ERR_INVALID, frames);
}
