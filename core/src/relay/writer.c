/* The public calls: a chunk is parsed here, and its format writes the frames. */
#include "relay/writer.h"

#include <stdlib.h>

#include "aggregate/events.h"
#include "stored/stored.h"

static const char truncation[] =
    "{\"llmweave\":1,\"partial\":false,\"turnComplete\":true,\"errorCode\":\"TRUNCATED\","
    "\"errorMessage\":\"\",\"error\":{\"kind\":\"truncated\",\"retryable\":true,"
    "\"message\":\"The relay ended before the answer did.\"}}";

llmw_relay_writer *llmw_relay_writer_new(llmw_relay_format format, int64_t unix_seconds) {
  static const llmw_relay_module *const modules[] = {&llmw_relay_own, &llmw_relay_openai_chat,
                                                     &llmw_relay_ai_sdk_ui};
  if ((size_t)format > LLMW_RELAY_AI_SDK_UI) return NULL;
  llmw_relay_writer *writer = calloc(1, sizeof *writer);
  if (!writer) return NULL;
  writer->module = modules[format];
  writer->created = unix_seconds;
  return writer;
}

void llmw_relay_writer_free(llmw_relay_writer *writer) {
  if (!writer) return;
  llmw_buffer_free(&writer->out);
  llmw_buffer_free(&writer->scratch);
  llmw_buffer_free(&writer->id);
  llmw_buffer_free(&writer->model);
  llmw_buffer_free(&writer->dialect);
  llmw_buffer_free(&writer->held_calls);
  llmw_document_free(&writer->document);
  llmw_document_free(&writer->released_calls);
  llmw_map_free(&writer->tallies);
  free(writer);
}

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

size_t llmw_relay_tally(llmw_relay_writer *writer, llmw_relay_topic topic, llmw_string name,
                        int64_t number, size_t step) {
  uint64_t turn = topic > LLMW_TOPIC_SOURCE ? writer->turn_count : 0;
  uint64_t scope = llmw_label_number(topic, (int64_t)turn);
  uint64_t key = llmw_label_number(llmw_text_hash(scope, name), number);
  if (!step) return llmw_map_get(&writer->tallies, key).number;
  llmw_map_value *count = llmw_map_at(&writer->tallies, key);
  if (!count) {
    writer->lacks_memory = true;
    return 0;
  }
  count->number += step;
  return count->number - step;
}

int64_t llmw_relay_candidate(llmw_json *chunk) {
  int64_t index = llmw_json_count(chunk, "candidateIndex");
  return index < 0 ? 0 : index;
}

static llmw_status write_chunk(llmw_relay_writer *writer, llmw_string json) {
  llmw_json_result result = llmw_document_parse(&writer->document, json, LLMW_JSON_DEEPEST);
  if (result == LLMW_JSON_NO_MEMORY) writer->lacks_memory = true;
  llmw_json *chunk = llmw_document_root(&writer->document);
  int64_t version = llmw_json_count(chunk, "llmweave");
  if (version < 1 || version > LLMW_STORED_VERSION) return LLMW_ERR_INVALID;
  writer->is_last_chunk = llmw_json_flag(chunk, "turnComplete") ||
                          llmw_json_is(llmw_json_get(chunk, "partial"), LLMW_JSON_FALSE);
  writer->module->write(writer, chunk);
  writer->is_in_turn = !writer->is_last_chunk;
  if (llmw_json_get(chunk, "partIndex|content")) writer->is_answering = true;
  if (writer->is_last_chunk) {
    writer->is_answering = false;
    writer->turn_count++;
    llmw_buffer_recycle(&writer->held_calls);
  }
  return LLMW_OK;
}

static llmw_status write_end(llmw_relay_writer *writer) {
  if (!writer->turn_count || writer->is_answering) write_chunk(writer, LLMW_LITERAL(truncation));
  if (writer->module->end) writer->module->end(writer);
  llmw_buffer_add_literal(begin_data(writer), "[DONE]\n\n");
  writer->has_ended = true;
  return LLMW_OK;
}

/* `json` is NULL for the end. */
static llmw_status write_frames(llmw_relay_writer *writer, const llmw_string *json,
                                llmw_string *frames) {
  llmw_status status = LLMW_ERR_INVALID;
  llmw_buffer_recycle(&writer->out);
  if (!writer->lacks_memory && !writer->has_ended) {
    status = json ? write_chunk(writer, *json) : write_end(writer);
  }
  writer->lacks_memory |= writer->out.failed || writer->scratch.failed || writer->id.failed ||
                          writer->model.failed || writer->dialect.failed ||
                          writer->held_calls.failed;
  if (writer->lacks_memory) status = LLMW_ERR_NOMEM;
  *frames = status == LLMW_OK ? llmw_buffer_text(&writer->out) : LLMW_NO_TEXT;
  return status;
}

llmw_status llmw_relay_writer_add(llmw_relay_writer *writer, llmw_string chunk_json,
                                  llmw_string *frames) {
  if (!chunk_json.len) chunk_json = LLMW_NO_TEXT;
  return write_frames(writer, &chunk_json, frames);
}

llmw_status llmw_relay_writer_end(llmw_relay_writer *writer, llmw_string *frames) {
  return write_frames(writer, NULL, frames);
}
