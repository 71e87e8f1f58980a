/* Puts an answer together again from what a client has kept of it and from its envelopes
 * (docs/formats.md). An envelope is the client's to change, so it can do no more than a stored
 * message could, and one that does not fit its message only loses signatures. */
#include "base/base64.h"
#include "base/names.h"
#include "base/utf8.h"
#include "request/decoder.h"

/* The base64 of {"llmweave": */
#define ENVELOPE_START "eyJsbG13ZWF2ZSI6*"

typedef struct restorer {
  llmw_decoder *decoder;
  llmw_message *message; /* Its parts are being added again. */
  llmw_content **given;  /* The client's parts. One that has been used is NULL. */
  size_t count;
  size_t next[LLMW_CONTENT_NATIVE + 1]; /* By kind: none before this one is unused. */
  llmw_string rest[2]; /* Text and thinking that has been taken and not yet used. */
} restorer;

/* A refusal or a transcript is text in most formats. */
static llmw_content_kind kind_of(const llmw_content *part) {
  bool is_text = part->kind == LLMW_CONTENT_REFUSAL || part->kind == LLMW_CONTENT_TRANSCRIPT;
  return is_text ? LLMW_CONTENT_TEXT : part->kind;
}

static llmw_content *peek(restorer *self, llmw_content_kind kind) {
  size_t *at = &self->next[kind];
  while (*at < self->count && (!self->given[*at] || kind_of(self->given[*at]) != kind)) ++*at;
  return *at < self->count ? self->given[*at] : NULL;
}

static void append(llmw_message *message, llmw_content *part) {
  part->next = NULL;
  *(message->last_part ? &message->last_part->next : &message->parts) = part;
  message->last_part = part;
}

static llmw_content *use(restorer *self, llmw_content_kind kind) {
  llmw_content *part = peek(self, kind);
  if (part) self->given[self->next[kind]] = NULL;
  return part;
}

/* Joins all that is unused of a kind, since clients cut and join text as they please. */
static llmw_string *rest_of(restorer *self, llmw_content_kind kind) {
  llmw_arena *arena = &self->decoder->arena;
  llmw_buffer joined = {0};
  for (llmw_content *part; (part = use(self, kind));) {
    llmw_buffer_add(&joined, llmw_unquote(arena, part->text));
    self->message->ends_cache |= part->ends_cache;
  }
  if (joined.len || joined.failed) self->rest[kind] = llmw_arena_keep(arena, &joined);
  return &self->rest[kind];
}

static llmw_quoted cut_text(restorer *self, llmw_content_kind kind, int64_t length) {
  llmw_string *rest = rest_of(self, kind);
  if (!rest->len) return LLMW_QUOTED("");
  size_t len = (uint64_t)length < rest->len ? (size_t)length : rest->len;
  while (len < rest->len && llmw_utf8_continues(rest->data[len])) len++;
  llmw_string text = {rest->data, len};
  *rest = llmw_text_from(*rest, len);
  return llmw_quote(&self->decoder->arena, text);
}

static llmw_content *restore_thinking(restorer *self, llmw_json *listed) {
  llmw_json *text = llmw_json_member(listed, LLMW_LITERAL("text"));
  llmw_content *part = llmw_add_part(self->decoder, self->message, LLMW_CONTENT_THINKING);
  int64_t length = llmw_json_count(listed, "length");
  if (length < 0) length = (int64_t)llmw_json_text(text).len;
  part->text = cut_text(self, LLMW_CONTENT_THINKING, length);
  /* A signature is bound to its text, which some clients trim or drop. */
  if (text) part->text = llmw_quoted_of(&self->decoder->arena, text);
  part->provider_key = llmw_json_text_at(listed, "providerKey");
  part->is_redacted = llmw_json_flag(listed, "redacted");
  return part;
}

static llmw_content *restore_text(restorer *self, int64_t length) {
  llmw_content *part = peek(self, LLMW_CONTENT_TEXT);
  if (part && (int64_t)llmw_unquote(&self->decoder->arena, part->text).len == length) {
    append(self->message, use(self, LLMW_CONTENT_TEXT));
    return part;
  }
  part = llmw_add_part(self->decoder, self->message, LLMW_CONTENT_TEXT);
  if (length) part->text = cut_text(self, LLMW_CONTENT_TEXT, length);
  return part;
}

static llmw_content *restore_call(restorer *self, llmw_json *call) {
  llmw_content *part = peek(self, LLMW_CONTENT_CALL);
  if (!part || !llmw_text_equal(part->call.name, llmw_json_text_at(call, "name"))) return NULL;
  llmw_string id = llmw_json_text_at(call, "id");
  if (!part->call.id.len) part->call.id = id;
  /* A page keeps ids as they are, but may not have been shown an invalid call. */
  if (!self->decoder->dialect && !llmw_text_equal(part->call.id, id)) return NULL;
  append(self->message, use(self, LLMW_CONTENT_CALL));
  return part;
}

/* A block or a file that the envelope holds, or else the client's next file. */
static llmw_content *restore_whole(restorer *self, llmw_json *listed) {
  llmw_json *block = llmw_json_get(listed, "providerBlock");
  llmw_json *file = llmw_json_get(listed, "inlineData");
  llmw_content *part = NULL;
  if (block) {
    part = llmw_add_part(self->decoder, self->message, LLMW_CONTENT_BLOCK);
    part->block =
        (llmw_block_content){llmw_json_text_at(block, "type"), llmw_json_text_at(block, "json")};
  } else if (file) {
    llmw_file held = {.mime_type = llmw_json_text_at(file, "mimeType"),
                      .data = llmw_quoted_of(&self->decoder->arena, llmw_json_get(file, "data"))};
    if (!held.data.len || !llmw_text_trim(held.mime_type).len) return NULL;
    part = llmw_add_part(self->decoder, self->message, LLMW_CONTENT_FILE);
    part->file = held;
  } else {
    part = use(self, LLMW_CONTENT_FILE);
    if (!part) return NULL;
    append(self->message, part);
  }
  part->is_thought = llmw_json_flag(listed, "thought");
  return part;
}

static void restore_part(restorer *self, llmw_json *listed) {
  llmw_content *part = NULL;
  if (llmw_json_get(listed, "providerBlock|inlineData|file")) {
    part = restore_whole(self, listed);
  } else if (llmw_json_flag(listed, "thought")) {
    part = restore_thinking(self, listed);
  } else if (llmw_json_get(listed, "call")) {
    part = restore_call(self, llmw_json_get(listed, "call"));
    /* Gemini signs only a turn's first call, and takes the others alone only as a stranger's. */
    if (!part && !self->decoder->dialect && llmw_json_get(listed, "thoughtSignature"))
      self->message->dialect = LLMW_DIALECT_UNKNOWN;
  } else if (llmw_json_count(listed, "length") >= 0) {
    part = restore_text(self, llmw_json_count(listed, "length"));
  } else if (llmw_json_get(listed, "block") && peek(self, LLMW_CONTENT_BLOCK)) {
    append(self->message, use(self, LLMW_CONTENT_BLOCK));
  }
  /* A file that the envelope does not sign may have come back with a signature of its own. */
  if (!part ||
      (llmw_json_get(listed, "file") && !llmw_json_get(listed, "thoughtSignature|providerFields")))
    return;
  part->signature =
      llmw_quoted_of(&self->decoder->arena, llmw_json_get(listed, "thoughtSignature"));
  part->provider_fields = llmw_json_text_at(listed, "providerFields");
}

/* What is of the client's own dialect must not pass for the envelope's. */
static void list_given_parts(restorer *self, bool is_own_dialect) {
  LLMW_EACH (llmw_content, part, self->message->parts) self->count++;
  self->given = llmw_arena_take(&self->decoder->arena, (self->count + 1) * sizeof(llmw_content *));
  self->count = 0;
  for (llmw_content *part = self->message->parts; part && self->given; part = part->next) {
    if (!is_own_dialect && part->kind == LLMW_CONTENT_BLOCK) continue;
    if (!is_own_dialect) {
      part->signature.len = part->provider_fields.len = part->citations.len = 0;
      part->provider_key.len = 0;
    }
    self->given[self->count++] = part;
  }
  self->message->parts = self->message->last_part = NULL;
}

static void open_envelopes(llmw_decoder *decoder) {
  llmw_message *message = decoder->chat.last_message;
  llmw_json *envelope = decoder->envelope;
  message->dialect = llmw_dialect_named(llmw_json_text_at(envelope, "dialect"));
  message->wrapped_dialect = llmw_dialect_named(llmw_json_text_at(envelope, "wrappedDialect"));
  message->model = llmw_json_text_at(envelope, "model");
  restorer self = {decoder, message};
  list_given_parts(&self, message->dialect == decoder->dialect);
  for (size_t i = 0; i < LLMW_ITEM_COUNT(llmw_json *, decoder->envelope_parts); i++)
    restore_part(&self, LLMW_ITEMS(llmw_json *, decoder->envelope_parts)[i]);
  if (self.rest[LLMW_CONTENT_TEXT].len) {
    llmw_quoted rest = cut_text(&self, LLMW_CONTENT_TEXT, -1);
    llmw_add_part(decoder, message, LLMW_CONTENT_TEXT)->text = rest;
  }
  for (size_t i = 0; i < self.count; i++) {
    llmw_content *part = self.given[i];
    /* Unsigned thinking that is not listed is an earlier turn's, or the writer's own note. */
    if (part && (part->kind != LLMW_CONTENT_THINKING || part->signature.len)) append(message, part);
  }
  decoder->envelope = NULL;
  decoder->envelope_parts.len = 0;
  decoder->end_message = NULL;
}

static llmw_json *parse_envelope(llmw_decoder *decoder, llmw_string base64) {
  llmw_buffer json = {0};
  if (!llmw_base64_decode(&json, base64)) json.len = 0;
  llmw_json *envelope = llmw_parse_text(decoder, llmw_arena_keep(&decoder->arena, &json));
  bool is_known = llmw_json_count(envelope, "llmweave") == 1 &&
                  llmw_dialect_named(llmw_json_text_at(envelope, "dialect"));
  return is_known ? envelope : NULL;
}

bool llmw_take_envelope(llmw_decoder *decoder, llmw_json *value) {
  if (!llmw_json_is_word(value, ENVELOPE_START)) return false;
  const llmw_message *message = decoder->chat.last_message;
  llmw_json *envelope = parse_envelope(decoder, llmw_json_text(value));
  bool restarts = llmw_json_flag(envelope, "restart"); /* It lists the turn from its first part. */
  llmw_json *first = decoder->envelope && !restarts ? decoder->envelope : envelope;
  if (!envelope || !message || message->role != LLMW_ROLE_ASSISTANT ||
      !llmw_text_equal(llmw_json_text_at(envelope, "dialect"),
                       llmw_json_text_at(first, "dialect"))) {
    llmw_note(decoder, value, "@ was left out: it is damaged, out of place or of a later release.");
    return true;
  }
  /* A client may repeat one, as on each of its parallel calls. */
  uint64_t key = llmw_text_hash(message->index + 2, llmw_json_text(value)) | 1;
  llmw_map_value *uses = llmw_map_at(&decoder->seen, key);
  decoder->arena.failed |= !uses;
  if (!uses || uses->number++) return true;
  if (restarts) decoder->envelope_parts.len = 0;
  decoder->envelope = first;
  decoder->end_message = open_envelopes;
  LLMW_EACH_ITEM (listed, llmw_json_get(envelope, "parts"))
    llmw_buffer_add_bytes(&decoder->envelope_parts, &listed, sizeof(llmw_json *));
  return true;
}

bool llmw_begins_another_answer(llmw_decoder *decoder, llmw_json *value) {
  if (!decoder->envelope || !llmw_json_is_word(value, ENVELOPE_START)) return false;
  llmw_json *envelope = parse_envelope(decoder, llmw_json_text(value));
  return envelope && !llmw_json_get(envelope, "from|restart");
}
