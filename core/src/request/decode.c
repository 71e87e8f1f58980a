/* The public calls that read a client's request. */
#include "request/decode.h"

#include <stdlib.h>

#include "base/names.h"
#include "base/utf8.h"
#include "request/formats.h"
#include "json/write.h"

/* By llmw_relay_format. */
static const struct {
  llmw_request_reader *read;
  llmw_dialect dialect; /* Unknown for a page's format. */
} formats[] = {
    [LLMW_RELAY_LLMWEAVE] = {llmw_read_llmweave_request},
    [LLMW_RELAY_OPENAI_CHAT] = {llmw_read_openai_chat_request, LLMW_DIALECT_OPENAI_CHAT},
    [LLMW_RELAY_OPENAI_RESPONSES] = {llmw_read_openai_responses_request,
                                     LLMW_DIALECT_OPENAI_RESPONSES},
    [LLMW_RELAY_AI_SDK_UI] = {llmw_read_ai_sdk_ui_request},
    [LLMW_RELAY_AG_UI] = {llmw_read_ag_ui_request},
    [LLMW_RELAY_ANTHROPIC] = {llmw_read_anthropic_request, LLMW_DIALECT_ANTHROPIC},
    [LLMW_RELAY_GEMINI] = {llmw_read_gemini_request, LLMW_DIALECT_GEMINI},
};

static bool has_content(const llmw_message *message) {
  if (message->stored || message->is_native || message->role == LLMW_ROLE_TOOL) return true;
  LLMW_EACH (llmw_content, part, message->parts) {
    if (part->kind != LLMW_CONTENT_TEXT || part->signature.len || !llmw_quoted_is_blank(part->text))
      return true;
  }
  return false;
}

/* Clients send empty messages, which no ChatRequest has and most APIs refuse. */
static void keep_messages(llmw_decoder *decoder, bool drops_system_messages) {
  llmw_chat *chat = &decoder->chat;
  llmw_message **link = &chat->messages;
  chat->last_message = NULL;
  for (llmw_message *message = chat->messages; message; message = message->next) {
    bool is_dropped = drops_system_messages && message->role == LLMW_ROLE_SYSTEM;
    if (is_dropped) llmw_note(decoder, NULL, "A page's system message was left out.");
    if (is_dropped || !has_content(message)) continue;
    if (message->role == LLMW_ROLE_TOOL && !message->id.len && !message->tool_name.len)
      llmw_refuse(decoder, NULL, "A tool's result names neither its call nor its tool.");
    message->index = chat->last_message ? chat->last_message->index + 1 : 0;
    *link = chat->last_message = message;
    link = &message->next;
  }
  *link = NULL;
  if (!chat->messages) llmw_refuse(decoder, NULL, "@ needs at least one message with content.");
}

static void unmark(llmw_string *id) {
  size_t mark = id->len ? llmw_text_find(*id, LLMW_LITERAL(LLMW_REPEATED_ID_MARK)) : 0;
  if (mark && mark != LLMW_NOT_FOUND) id->len = mark;
}

/* The writer needs the ids that the client has (relay/calls.c), and the provider its own. An upload
 * is marked as the format's own, since no other provider or account can read it. */
static void sort_out_ids(llmw_decoder *decoder) {
  bool has_calls = false;
  for (llmw_message *message = decoder->chat.messages; message; message = message->next) {
    if (message->role == LLMW_ROLE_TOOL) unmark(&message->id);
    for (llmw_content *part = message->parts; part; part = part->next) {
      if (llmw_is_upload(part->file.uri) && !part->native.json.len)
        part->native = (llmw_native){decoder->dialect, LLMW_LITERAL("{}")};
      if (!part->call.id.len) continue;
      if (!has_calls) llmw_write_open(&decoder->context, "callIds", '[');
      has_calls = true;
      llmw_write_string(&decoder->context, NULL, part->call.id);
      unmark(&part->call.id);
    }
  }
  if (has_calls) llmw_write_close(&decoder->context, ']');
}

static void read_body(llmw_decoder *decoder, llmw_string json, llmw_relay_format format,
                      bool drops_system_messages) {
  llmw_json *body = llmw_parse_body(decoder, json, LLMW_REQUEST_DEEPEST);
  if ((size_t)format >= LLMW_COUNT(formats) || !formats[format].read) {
    llmw_refuse(decoder, NULL, "The format is unknown.");
    return;
  }
  if (!body) return;
  if (body->type < LLMW_JSON_ARRAY) llmw_refuse(decoder, body, "@ is not a JSON object.");
  decoder->dialect = formats[format].dialect;
  formats[format].read(decoder, body);
  body = llmw_document_root(&decoder->body); /* A reader may have parsed a respelled copy. */
  if (decoder->end_message) decoder->end_message(decoder);
  keep_messages(decoder, drops_system_messages && !decoder->dialect);
  if (decoder->dialect) sort_out_ids(decoder);
  llmw_chat *chat = &decoder->chat;
  if (chat->format.schema && !llmw_text_trim(chat->format.name).len)
    chat->format.name = LLMW_LITERAL("response");
  if (decoder->dialect && llmw_json_is(body, LLMW_JSON_OBJECT)) {
    chat->native = (llmw_native){decoder->dialect, llmw_rest_of(decoder, body).json};
  } else if (drops_system_messages) {
    chat->native = (llmw_native){0};
  }
}

static const char *keep_terminated(llmw_arena *arena, llmw_string text) {
  llmw_buffer copy = {0};
  llmw_buffer_add(&copy, text);
  llmw_buffer_add_char(&copy, '\0');
  return llmw_arena_keep(arena, &copy).data;
}

static const char *context_of(llmw_decoder *decoder) {
  llmw_buffer context = {0};
  llmw_write_open(&context, NULL, '{');
  llmw_buffer_add(&context, llmw_buffer_text(&decoder->context));
  llmw_write_text(&context, "model", decoder->chat.model);
  llmw_write_close(&context, '}');
  return keep_terminated(&decoder->arena, llmw_arena_keep(&decoder->arena, &context));
}

const llmw_decoded_request *llmw_decode(llmw_string body, llmw_relay_format format,
                                        llmw_string path, bool is_served) {
  llmw_decoded *self = calloc(1, sizeof *self);
  if (!self) return NULL;
  llmw_decoder *decoder = &self->decoder;
  llmw_arena *arena = &decoder->arena;
  llmw_buffer valid_path = {0};
  llmw_utf8_add(&valid_path, path);
  decoder->chat = LLMW_EMPTY_CHAT;
  decoder->path = llmw_arena_keep(arena, &valid_path);
  read_body(decoder, body, format, is_served);
  self->request = (llmw_decoded_request){
      .error = keep_terminated(arena, decoder->error),
      .warnings = keep_terminated(arena, llmw_buffer_text(&decoder->warnings)),
      .context = context_of(decoder),
      .stream = decoder->wants_stream};
  if (!llmw_decoder_lacks_memory(decoder)) return &self->request;
  llmw_decoded_request_free(&self->request);
  return NULL;
}

const llmw_decoded_request *llmw_request_decode(llmw_string body, llmw_relay_format format,
                                                llmw_string path) {
  return llmw_decode(body, format, path, true);
}

llmw_status llmw_decoded_request_json(const llmw_decoded_request *request, llmw_string *json) {
  llmw_decoded *self = (llmw_decoded *)request;
  *json = LLMW_NO_TEXT;
  if (*request->error) return LLMW_ERR_INVALID;
  if (!self->json.len) llmw_write_stored_request(&self->json, &self->decoder.chat);
  if (self->json.failed) {
    llmw_buffer_free(&self->json);
    return LLMW_ERR_NOMEM;
  }
  *json = llmw_buffer_text(&self->json);
  return LLMW_OK;
}

void llmw_decoded_request_free(const llmw_decoded_request *request) {
  llmw_decoded *self = (llmw_decoded *)request;
  if (!self) return;
  llmw_decoder_free(&self->decoder);
  llmw_buffer_free(&self->json);
  free(self);
}
