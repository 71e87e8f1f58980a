/* What formats write with. */
#include "relay/writer.h"

static llmw_buffer *begin_data(llmw_reply *reply, const char *name) {
  llmw_buffer *out = &reply->out;
  reply->frame_count++;
  if (llmw_writer_of(reply)->format->has_event_ids) {
    llmw_buffer_add(out, LLMW_LITERAL("id: "));
    llmw_buffer_add_number(out, reply->frame_count);
    llmw_buffer_add_char(out, '\n');
  }
  if (name) {
    llmw_buffer_add(out, LLMW_LITERAL("event: "));
    llmw_buffer_add_literal(out, name);
    llmw_buffer_add_char(out, '\n');
  }
  llmw_buffer_add(out, LLMW_LITERAL("data: "));
  return out;
}

llmw_buffer *llmw_begin_frame(llmw_reply *reply, const char *name) {
  llmw_buffer_add_char(begin_data(reply, name), '{');
  return &reply->out;
}

void llmw_end_frame(llmw_reply *reply) { llmw_buffer_add(&reply->out, LLMW_LITERAL("}\n\n")); }

void llmw_write_done(llmw_reply *reply) {
  llmw_buffer_add(begin_data(reply, NULL), LLMW_LITERAL("[DONE]\n\n"));
}

static void write_id(llmw_reply *reply, const char *key, const char *prefix, char separator,
                     int64_t number) {
  llmw_buffer *out = &reply->out;
  llmw_write_open(out, key, '"');
  llmw_buffer_add_literal(out, prefix);
  llmw_buffer_add(out, reply->stream_id);
  if (number >= 0) {
    llmw_buffer_add_char(out, separator);
    llmw_buffer_add_number(out, (uint64_t)number);
  }
  llmw_write_close(out, '"');
}

void llmw_write_message_id(llmw_reply *reply, const char *key) {
  write_id(reply, key, "", '-', (int64_t)reply->turn);
}

void llmw_write_made_id(llmw_reply *reply, const char *key, const char *prefix, int64_t number) {
  write_id(reply, key, prefix, '_', number);
}

void llmw_check_memory(llmw_reply *reply, const llmw_buffer *buffer) {
  llmw_writer_of(reply)->lacks_memory |= buffer->failed;
}

size_t *llmw_number_for(llmw_reply *reply, llmw_map *map, llmw_string name, int64_t index) {
  llmw_relay_writer *writer = llmw_writer_of(reply);
  llmw_map_value *value = llmw_map_at(map, llmw_label_number(llmw_text_hash(1, name), index));
  if (value) return &value->number;
  writer->lacks_memory = true;
  writer->discarded_number = 0;
  return &writer->discarded_number;
}

llmw_json *llmw_parse_for(llmw_reply *reply, llmw_document *document, llmw_string json) {
  if (!json.len) json = LLMW_NO_TEXT;
  llmw_json_result result = llmw_document_parse(document, json, LLMW_JSON_DEEPEST);
  llmw_writer_of(reply)->lacks_memory |= result == LLMW_JSON_NO_MEMORY;
  return llmw_document_root(document);
}
