/* The encoder's memory, warnings and refusal. */
#include "request/encoder.h"

llmw_string llmw_keep(llmw_encoder *encoder, llmw_buffer *buffer) {
  llmw_string kept = llmw_arena_keep(&encoder->arena, buffer);
  encoder->is_out_of_memory |= encoder->arena.failed;
  return kept;
}

llmw_string llmw_keep_number(llmw_encoder *encoder, int64_t number) {
  llmw_buffer digits = {0};
  llmw_buffer_add_number(&digits, (uint64_t)number);
  return llmw_keep(encoder, &digits);
}

llmw_json *llmw_parse_scratch(llmw_encoder *encoder, llmw_string text) {
  if (llmw_document_parse(&encoder->scratch, text, LLMW_JSON_DEEPEST) == LLMW_JSON_NO_MEMORY) {
    encoder->is_out_of_memory = true;
  }
  return llmw_document_root(&encoder->scratch);
}

llmw_string llmw_object_text(llmw_encoder *encoder, llmw_string text) {
  llmw_json *value = llmw_parse_scratch(encoder, text);
  return llmw_json_is(value, LLMW_JSON_OBJECT) ? llmw_valid_json(&encoder->arena, value)
                                               : LLMW_NO_TEXT;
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

static void add_sentence(const llmw_encoder *encoder, llmw_buffer *line, const char *sentence,
                         llmw_string subject) {
  if (encoder->message != LLMW_NOT_FOUND) {
    llmw_buffer_add_literal(line, "messages[");
    llmw_buffer_add_number(line, encoder->message);
    llmw_buffer_add_literal(line, "]: ");
  }
  for (; *sentence; sentence++) {
    if (*sentence == '%') {
      llmw_write_string(line, NULL, subject);
    } else if (*sentence == '^') {
      llmw_buffer_add(line, subject);
    } else if (*sentence == '@') {
      llmw_buffer_add(line, encoder->server);
    } else {
      llmw_buffer_add_char(line, *sentence);
    }
  }
}

void llmw_warn_about(llmw_encoder *encoder, const char *sentence, llmw_string subject) {
  llmw_buffer *all = &encoder->warnings;
  size_t start = all->len;
  add_sentence(encoder, all, sentence, subject);
  llmw_buffer_add_char(all, '\n');
  if (!all->failed &&
      !llmw_is_new(encoder, LLMW_SEEN_WARNING, llmw_text_from(llmw_buffer_text(all), start)))
    all->len = start;
}

void llmw_warn(llmw_encoder *encoder, const char *sentence) {
  llmw_warn_about(encoder, sentence, LLMW_NO_TEXT);
}

void llmw_warn_unsupported(llmw_encoder *encoder, const char *parameter) {
  llmw_warn_about(encoder, "% was left out: @ has no such parameter.", llmw_text_of(parameter));
}

void llmw_warn_lacking(llmw_encoder *encoder, const char *parameter, uint32_t capability) {
  if (encoder->dialect->capabilities & ~encoder->endpoint.lacks & capability) {
    llmw_warn_about(encoder, "% was left out: the model refuses it.", llmw_text_of(parameter));
  } else {
    llmw_warn_unsupported(encoder, parameter);
  }
}

void llmw_reject(llmw_encoder *encoder, const char *sentence, llmw_string subject) {
  if (encoder->error.len) return;
  llmw_buffer line = {0};
  add_sentence(encoder, &line, sentence, subject);
  encoder->error = llmw_keep(encoder, &line);
}

llmw_pieces llmw_all_pieces(const llmw_encoder *encoder) {
  llmw_piece *first = (llmw_piece *)(void *)encoder->pieces.data;
  return (llmw_pieces){first, first ? first + LLMW_ITEM_COUNT(llmw_piece, encoder->pieces) : NULL};
}

void llmw_encoder_free(llmw_encoder *encoder) {
  llmw_arena_free(&encoder->arena);
  llmw_buffer_free(&encoder->pieces);
  llmw_buffer_free(&encoder->headers);
  llmw_buffer_free(&encoder->warnings);
  llmw_map_free(&encoder->tools);
  llmw_map_free(&encoder->seen);
  llmw_document_free(&encoder->scratch);
}
