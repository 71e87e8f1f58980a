/* A request's body, and the words for what is wrong with it. */
#include "request/decoder.h"

#include "base/utf8.h"
#include "json/live.h"
#include "json/write.h"

enum {
  LONGEST_QUOTE = 60,
  MOST_WARNINGS = 50 /* To name a place takes a walk through the body. */
};

static void add_start(llmw_buffer *out, llmw_string text) {
  bool is_cut = text.len > LONGEST_QUOTE;
  if (is_cut) text.len = LONGEST_QUOTE;
  text.len -= llmw_utf8_unfinished(text);
  llmw_utf8_add(out, text);
  if (is_cut) llmw_buffer_add_literal(out, "...");
}

static bool holds(llmw_json *container, llmw_json *value) {
  return (uintptr_t)value - (uintptr_t)container < container->size * sizeof *container;
}

/* Keys keep their escapes, so that a place is always one line. */
static void add_place(const llmw_decoder *decoder, llmw_buffer *out, llmw_json *value) {
  llmw_json *at = llmw_document_root(&decoder->body);
  if (!at || at == value || !holds(at, value)) {
    llmw_buffer_add_literal(out, decoder->subject ? decoder->subject : "The request");
    return;
  }
  value += value->is_key;
  for (bool is_first = true; at != value; is_first = false) {
    size_t index = 0;
    for (at = llmw_json_first(at, at->type); !holds(at, value); at = llmw_json_next(at)) index++;
    if (at->is_member) {
      llmw_string key = llmw_json_source(llmw_json_key(at));
      if (!is_first) llmw_buffer_add_char(out, '.');
      add_start(out, (llmw_string){key.data + 1, key.len - 2});
    } else {
      llmw_buffer_add_char(out, '[');
      llmw_buffer_add_number(out, index);
      llmw_buffer_add_char(out, ']');
    }
  }
}

static void add_sentence(llmw_decoder *decoder, llmw_buffer *out, llmw_json *value,
                         const char *sentence) {
  for (; *sentence; sentence++) {
    if (*sentence == '@') {
      add_place(decoder, out, value);
    } else if (*sentence == '%') {
      add_start(out, llmw_valid_json(&decoder->arena, value));
    } else {
      llmw_buffer_add_char(out, *sentence);
    }
  }
}

void llmw_refuse(llmw_decoder *decoder, llmw_json *value, const char *sentence) {
  if (decoder->error.len || decoder->arena.failed) return;
  llmw_buffer line = {0};
  add_sentence(decoder, &line, value, sentence);
  decoder->error = llmw_arena_keep(&decoder->arena, &line);
}

void llmw_note(llmw_decoder *decoder, llmw_json *value, const char *sentence) {
  if (decoder->warning_count++ >= MOST_WARNINGS) return;
  add_sentence(decoder, &decoder->warnings, value, sentence);
  llmw_buffer_add_char(&decoder->warnings, '\n');
}

/* The first byte that no JSON text can have there, which the parser does not say. */
static size_t syntax_error_offset(llmw_string json) {
  llmw_live_json live = {.max_depth = LLMW_JSON_DEEPEST};
  llmw_token token;
  for (size_t at = 0; at < json.len; at++) {
    for (llmw_string byte = {json.data + at, 1}; llmw_live_json_next(&live, &byte, &token);) {
      if (token.type == LLMW_TOKEN_INVALID) return at;
    }
  }
  return json.len;
}

static void refuse_body(llmw_decoder *decoder, const char *start, size_t number, const char *end) {
  llmw_buffer line = {0};
  llmw_buffer_add_literal(&line, start);
  llmw_buffer_add_number(&line, number);
  llmw_buffer_add_literal(&line, end);
  decoder->error = llmw_arena_keep(&decoder->arena, &line);
}

llmw_json *llmw_parse_body(llmw_decoder *decoder, llmw_string json, size_t max_depth) {
  llmw_string byte_order_mark = LLMW_LITERAL("\xEF\xBB\xBF");
  if (llmw_text_starts(json, byte_order_mark)) json = llmw_text_from(json, byte_order_mark.len);
  decoder->body_len = json.len;
  decoder->body.defers_unescaping = true;
  switch (llmw_document_parse(&decoder->body, json, max_depth)) {
  case LLMW_JSON_OK:
    decoder->uses = llmw_arena_take(&decoder->arena, llmw_document_root(&decoder->body)->size);
    break;
  case LLMW_JSON_INVALID:
    refuse_body(decoder, "The request has a syntax error at offset ", syntax_error_offset(json),
                ".");
    break;
  case LLMW_JSON_TOO_DEEP:
    refuse_body(decoder, "The request is too deep: the limit is ", max_depth, " levels.");
    break;
  case LLMW_JSON_TOO_WIDE:
    refuse_body(decoder, "The request is too wide: the limit is ", LLMW_JSON_WIDEST,
                " keys and values.");
    break;
  case LLMW_JSON_NO_MEMORY: decoder->arena.failed = true; break;
  }
  return decoder->uses ? llmw_document_root(&decoder->body) : NULL;
}

llmw_json *llmw_parse_text(llmw_decoder *decoder, llmw_string json) {
  llmw_document *document = llmw_buffer_extend(&decoder->documents, sizeof *document);
  if (!document) return NULL;
  *document = (llmw_document){0};
  decoder->arena.failed |=
      llmw_document_parse(document, json, LLMW_REQUEST_DEEPEST) == LLMW_JSON_NO_MEMORY;
  return llmw_document_root(document);
}

bool llmw_decoder_lacks_memory(const llmw_decoder *decoder) {
  return decoder->arena.failed || decoder->context.failed || decoder->documents.failed ||
         decoder->envelope_parts.failed || decoder->warnings.failed;
}

void llmw_decoder_free(llmw_decoder *decoder) {
  for (size_t i = 0; i < LLMW_ITEM_COUNT(llmw_document, decoder->documents); i++)
    llmw_document_free(&LLMW_ITEMS(llmw_document, decoder->documents)[i]);
  llmw_buffer_free(&decoder->documents);
  llmw_buffer_free(&decoder->context);
  llmw_buffer_free(&decoder->envelope_parts);
  llmw_buffer_free(&decoder->warnings);
  llmw_document_free(&decoder->body);
  llmw_map_free(&decoder->seen);
  llmw_arena_free(&decoder->arena);
}
