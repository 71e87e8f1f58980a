#include "request/encoder.h"

#include "json/write.h"

llmw_string llmw_keep(llmw_encoder *encoder, llmw_buffer *buffer) {
  llmw_buffer *place = buffer->failed ? NULL : llmw_buffer_extend(&encoder->kept, sizeof *place);
  if (!place) {
    encoder->is_out_of_memory = true;
    llmw_buffer_free(buffer);
    return LLMW_NO_TEXT;
  }
  *place = *buffer;
  *buffer = (llmw_buffer){0};
  return llmw_buffer_text(place);
}

llmw_string llmw_keep_joined(llmw_encoder *encoder, const char *prefix, llmw_string text) {
  llmw_buffer joined = {0};
  llmw_buffer_add_literal(&joined, prefix);
  llmw_buffer_add(&joined, text);
  return llmw_keep(encoder, &joined);
}

llmw_string llmw_keep_number(llmw_encoder *encoder, int64_t number) {
  llmw_buffer digits = {0};
  llmw_buffer_add_number(&digits, (uint64_t)number);
  return llmw_keep(encoder, &digits);
}

bool llmw_is_set(const llmw_json *value) {
  return value && value->type > LLMW_JSON_FALSE &&
         (value->type != LLMW_JSON_ARRAY || value->size > 1);
}

llmw_json *llmw_parse_scratch(llmw_encoder *encoder, llmw_string text) {
  if (llmw_document_parse(&encoder->scratch, text, LLMW_JSON_DEEPEST) == LLMW_JSON_NO_MEMORY) {
    encoder->is_out_of_memory = true;
  }
  return llmw_document_root(&encoder->scratch);
}

llmw_string llmw_object_text(llmw_encoder *encoder, llmw_string text) {
  llmw_json *value = llmw_parse_scratch(encoder, text);
  if (!llmw_json_is(value, LLMW_JSON_OBJECT)) return LLMW_NO_TEXT;
  llmw_buffer compact = {0};
  llmw_write_value(&compact, NULL, value);
  return llmw_keep(encoder, &compact);
}

static uint64_t key_of(uint64_t scope, llmw_string text) {
  uint64_t key = llmw_text_hash(scope, text);
  return key ? key : 1;
}

bool llmw_was_seen(const llmw_encoder *encoder, uint64_t scope, llmw_string text) {
  return llmw_map_get(&encoder->seen, key_of(scope, text)).number;
}

bool llmw_is_new(llmw_encoder *encoder, uint64_t scope, llmw_string text) {
  llmw_map_value *count = llmw_map_at(&encoder->seen, key_of(scope, text));
  if (!count) encoder->is_out_of_memory = true;
  return !count || count->number++ == 0;
}

static llmw_string format_message(llmw_encoder *encoder, const char *sentence,
                                  llmw_string subject) {
  llmw_buffer line = {0};
  if (encoder->message != LLMW_NOT_FOUND) {
    llmw_buffer_add_literal(&line, "messages[");
    llmw_buffer_add_number(&line, encoder->message);
    llmw_buffer_add_literal(&line, "]: ");
  }
  for (; *sentence; sentence++) {
    if (*sentence == '%') {
      llmw_write_string(&line, NULL, subject);
    } else if (*sentence == '^') {
      llmw_buffer_add(&line, subject);
    } else if (*sentence == '@') {
      llmw_buffer_add(&line, encoder->server);
    } else {
      llmw_buffer_add_char(&line, *sentence);
    }
  }
  return llmw_keep(encoder, &line);
}

void llmw_warn_about(llmw_encoder *encoder, const char *sentence, llmw_string subject) {
  llmw_string line = format_message(encoder, sentence, subject);
  if (!llmw_is_new(encoder, LLMW_SEEN_WARNING, line)) return;
  llmw_buffer_add(&encoder->warnings, line);
  llmw_buffer_add_char(&encoder->warnings, '\n');
}

void llmw_warn(llmw_encoder *encoder, const char *sentence) {
  llmw_warn_about(encoder, sentence, LLMW_NO_TEXT);
}

void llmw_warn_unsupported(llmw_encoder *encoder, const char *parameter) {
  llmw_warn_about(encoder, "% was left out: @ has no such parameter.", llmw_text_of(parameter));
}

void llmw_warn_unknown(llmw_encoder *encoder, llmw_json *object, const char *known) {
  LLMW_EACH_MEMBER (value, object) {
    llmw_string name = llmw_json_text(llmw_json_key(value));
    if (llmw_is_set(value) && !llmw_text_is(name, known))
      llmw_warn_about(encoder, "% was left out: it is unknown.", name);
  }
}

void llmw_reject(llmw_encoder *encoder, const char *sentence, llmw_string subject) {
  if (!encoder->error.len) encoder->error = format_message(encoder, sentence, subject);
}

llmw_pieces llmw_all_pieces(const llmw_encoder *encoder) {
  llmw_piece *first = (llmw_piece *)(void *)encoder->pieces.data;
  return (llmw_pieces){first, first ? first + LLMW_ITEM_COUNT(llmw_piece, encoder->pieces) : NULL};
}

void llmw_encoder_free(llmw_encoder *encoder) {
  for (size_t i = 0; i < LLMW_ITEM_COUNT(llmw_buffer, encoder->kept); i++) {
    llmw_buffer_free(&LLMW_ITEMS(llmw_buffer, encoder->kept)[i]);
  }
  llmw_buffer_free(&encoder->kept);
  llmw_buffer_free(&encoder->pieces);
  llmw_buffer_free(&encoder->headers);
  llmw_buffer_free(&encoder->warnings);
  llmw_map_free(&encoder->seen);
  llmw_document_free(&encoder->scratch);
}
