/* An AG-UI client's RunAgentInput, or a stored list of its messages.
 * https://docs.ag-ui.com/concepts/messages */
#include "formats/ag-ui/call_ids.h"
#include "request/formats.h"
#include "json/write.h"

typedef struct thread_reader {
  llmw_decoder *decoder;
  llmw_map open_calls; /* Of the latest answer, by id, until each has its result. */
  llmw_map decisions;  /* The ids of the provider's requests for approval that have one. */
} thread_reader;

static llmw_json *take_string(llmw_decoder *decoder, llmw_json *holder, const char *key) {
  return llmw_require(decoder, llmw_expect(decoder, holder, LLMW_AN_OBJECT), key, LLMW_A_STRING);
}

static llmw_string take_call_id(llmw_decoder *decoder, llmw_json *holder, const char *key) {
  llmw_string id = llmw_json_text(take_string(decoder, holder, key));
  size_t mark = id.len ? llmw_text_find(id, LLMW_LITERAL(LLMW_AG_UI_REPEAT_MARK)) : LLMW_NOT_FOUND;
  if (mark != LLMW_NOT_FOUND) id.len = mark;
  return id;
}

static uint64_t key_of(llmw_string id) { return llmw_text_hash(1, id) | 1; }

static void remember(llmw_decoder *decoder, llmw_map *map, llmw_string id, const void *pointer) {
  llmw_map_value *value = llmw_map_at(map, key_of(id));
  decoder->arena.failed |= !value;
  if (value) value->pointer = pointer;
}

/* ---- What users and tools give ---- */

/* `binary` is how files came before version 1.0. */
static void read_file(llmw_decoder *decoder, llmw_message *message, llmw_json *item) {
  bool is_binary = llmw_json_matches(item, "type", "binary");
  llmw_json *source = is_binary ? item : llmw_require(decoder, item, "source", LLMW_AN_OBJECT);
  llmw_json *value = take_string(decoder, source, is_binary ? "data|url|id" : "value");
  llmw_string name = llmw_json_text_at(item, "filename|metadata.filename");
  llmw_string type = llmw_text_trim(llmw_take_string(decoder, source, "mimeType"));
  bool is_data =
      is_binary ? llmw_json_get(item, "data") != NULL : llmw_json_matches(source, "type", "data");
  llmw_content *part = NULL;
  if (is_data && !llmw_json_is_word(value, "data:*")) {
    llmw_quoted data = llmw_quoted_of(&decoder->arena, value);
    if (!type.len || !llmw_may_be_base64(data))
      llmw_refuse(decoder, source, "@ needs base64 and its \"mimeType\".");
    part = llmw_add_part(decoder, message, LLMW_CONTENT_FILE);
    part->file = (llmw_file){.data = data, .name = name};
  } else {
    const char *usual = llmw_json_matches(item, "type", "image")   ? "image/jpeg"
                        : llmw_json_matches(item, "type", "audio") ? "audio/mpeg"
                        : llmw_json_matches(item, "type", "video") ? "video/mp4"
                                                                   : "application/pdf";
    part = llmw_add_linked_file(decoder, message, value, name, llmw_text_of(usual));
  }
  if (type.len) part->file.mime_type = type;
}

static void read_content(llmw_decoder *decoder, llmw_message *message, llmw_json *item) {
  llmw_json *content = llmw_require(decoder, item, "content", LLMW_A_STRING | LLMW_A_LIST);
  if (llmw_json_is(content, LLMW_JSON_STRING)) llmw_add_text_part(decoder, message, content);
  LLMW_EACH_ITEM (part, content) {
    llmw_json *type = take_string(decoder, part, "type");
    if (llmw_json_is_word(type, "text")) {
      llmw_add_text_part(decoder, message, take_string(decoder, part, "text"));
    } else if (llmw_json_is_word(type, "image|audio|video|document|binary")) {
      read_file(decoder, message, part);
    } else {
      llmw_refuse(decoder, type, "@ must be text, image, audio, video or document; got %.");
    }
  }
}

static void read_result(thread_reader *self, llmw_json *item) {
  llmw_decoder *decoder = self->decoder;
  llmw_message *result = llmw_add_message(decoder, LLMW_ROLE_TOOL);
  llmw_json *own = llmw_json_get(item, "metadata.llmweave");
  result->id = take_call_id(decoder, item, "toolCallId");
  const llmw_content *call = llmw_map_get(&self->open_calls, key_of(result->id)).pointer;
  if (call) result->tool_name = call->call.name;
  remember(decoder, &self->open_calls, result->id, NULL);
  read_content(decoder, result, item);
  llmw_json *error = llmw_take(decoder, item, "error", LLMW_A_STRING);
  bool has_error = llmw_json_text(error).len;
  if (has_error) llmw_add_text_part(decoder, result, error);
  while (result->parts && result->parts->kind == LLMW_CONTENT_TEXT && !result->text.len) {
    result->text = result->parts->text;
    result->parts = result->parts->next;
  }
  result->is_error = has_error || llmw_json_flag(own, "isError");
  result->output = llmw_valid_json(&decoder->arena, llmw_json_member(own, LLMW_LITERAL("output")));
  if (!llmw_json_get(own, "approved")) return;
  result->approval = llmw_json_flag(own, "approved") ? LLMW_ON : LLMW_OFF;
  remember(decoder, &self->decisions, result->id, result);
}

/* ---- Answers ---- */

/* A turn may be several messages, of which the last has the envelope. */
static llmw_message *current_answer(thread_reader *self) {
  llmw_message *last = self->decoder->chat.last_message;
  if (last && last->role == LLMW_ROLE_ASSISTANT && !self->decoder->envelope) return last;
  llmw_map_free(&self->open_calls);
  return llmw_add_message(self->decoder, LLMW_ROLE_ASSISTANT);
}

static void read_call(thread_reader *self, llmw_message *message, llmw_json *item) {
  llmw_decoder *decoder = self->decoder;
  llmw_string id = take_call_id(decoder, item, "id");
  llmw_json *function = llmw_require(decoder, item, "function", LLMW_AN_OBJECT);
  llmw_json *own = llmw_json_get(item, "metadata.llmweave");
  llmw_write_string(&decoder->context, NULL, id);
  if (llmw_json_flag(own, "providerExecuted")) return; /* It comes back in the envelope. */
  llmw_content *part = llmw_add_part(decoder, message, LLMW_CONTENT_CALL);
  part->call = (llmw_call){.id = id,
                           .name = llmw_json_text(take_string(decoder, function, "name")),
                           .space = llmw_json_text_at(own, "namespace"),
                           .arguments = llmw_take_string(decoder, function, "arguments"),
                           .is_custom = llmw_json_flag(own, "custom")};
  remember(decoder, &self->open_calls, id, part);
}

static void read_answer(thread_reader *self, llmw_json *item, bool is_reasoning) {
  llmw_decoder *decoder = self->decoder;
  llmw_message *message = current_answer(self);
  llmw_json *text = llmw_take(decoder, item, "content", LLMW_A_STRING);
  if (!is_reasoning && !message->id.len) message->id = llmw_json_text_at(item, "id");
  if (llmw_json_get(item, "content"))
    llmw_add_text_part(decoder, message, text)->kind =
        is_reasoning ? LLMW_CONTENT_THINKING : LLMW_CONTENT_TEXT;
  LLMW_EACH_ITEM (call, llmw_take(decoder, item, "toolCalls", LLMW_A_LIST))
    read_call(self, message, call);
  llmw_json *envelope = llmw_json_get(item, "encryptedValue");
  if (envelope && !llmw_take_envelope(decoder, envelope))
    llmw_note(decoder, envelope, "@ was left out: it does not say whose it is.");
}

static void read_message(thread_reader *self, llmw_json *item) {
  llmw_decoder *decoder = self->decoder;
  llmw_json *role = take_string(decoder, item, "role");
  if (llmw_json_is_word(role, "assistant|reasoning")) {
    read_answer(self, item, llmw_json_is_word(role, "reasoning"));
  } else if (llmw_json_is_word(role, "tool")) {
    read_result(self, item);
  } else if (llmw_json_is_word(role, "user|system|developer")) {
    bool is_user = llmw_json_is_word(role, "user");
    llmw_message *message = llmw_add_message(decoder, is_user ? LLMW_ROLE_USER : LLMW_ROLE_SYSTEM);
    if (!is_user) take_string(decoder, item, "content");
    read_content(decoder, message, item);
    message->id = llmw_json_text_at(item, "id");
    message->metadata = llmw_take(decoder, item, "metadata", LLMW_AN_OBJECT);
  } else if (!llmw_json_is_word(role, "activity")) {
    llmw_refuse(decoder, role, "@ is %, which is no role of AG-UI.");
  }
}

/* ---- Answers to interrupts ---- */

static bool take_approval(llmw_decoder *decoder, llmw_json *entry) {
  llmw_json *status = take_string(decoder, entry, "status");
  if (llmw_json_is_word(status, "cancelled")) return false;
  if (!llmw_json_is_word(status, "resolved"))
    llmw_refuse(decoder, status, "@ must be resolved or cancelled.");
  llmw_json *payload = llmw_require(decoder, entry, "payload", LLMW_AN_OBJECT);
  llmw_json *edits = llmw_json_get(payload, "editedArgs");
  if (edits) llmw_refuse(decoder, edits, "@ is not taken: a call runs as the model made it.");
  return llmw_json_is(llmw_require(decoder, payload, "approved", LLMW_A_BOOLEAN), LLMW_JSON_TRUE);
}

/* An interrupt's id is TOKEN:CALL_ID, with no token for a provider's own request. After a run that
 * failed, the client answers the same interrupts again. */
static void read_resume(thread_reader *self, llmw_json *entry) {
  llmw_decoder *decoder = self->decoder;
  llmw_string both = llmw_json_text(take_string(decoder, entry, "interruptId"));
  size_t colon = both.len ? llmw_text_find(both, LLMW_LITERAL(":")) : LLMW_NOT_FOUND;
  if (colon == LLMW_NOT_FOUND) {
    llmw_refuse(decoder, entry, "@ answers no interrupt of this server.");
    return;
  }
  bool is_approved = take_approval(decoder, entry);
  llmw_string id = llmw_text_from(both, colon + 1);
  llmw_content *call = (llmw_content *)llmw_map_get(&self->open_calls, key_of(id)).pointer;
  if (colon ? !call : llmw_map_get(&self->decisions, key_of(id)).pointer != NULL) {
    llmw_note(decoder, entry, "@ was left out: no call waits for it.");
    return;
  }
  llmw_message *decision = llmw_add_message(decoder, LLMW_ROLE_TOOL);
  decision->id = id;
  decision->approval = is_approved ? LLMW_ON : LLMW_OFF;
  llmw_json *reason = is_approved ? NULL : llmw_json_get(entry, "payload.reason");
  decision->text = llmw_quoted_of(&decoder->arena, reason);
  if (colon) {
    call->call.approval_token = llmw_quote(&decoder->arena, (llmw_string){both.data, colon});
    return;
  }
  llmw_write_open(&decoder->context, NULL, '{');
  llmw_write_string(&decoder->context, "id", id);
  llmw_write_bool(&decoder->context, "approved", is_approved);
  llmw_write_text(&decoder->context, "reason", llmw_json_text(reason));
  llmw_write_close(&decoder->context, '}');
}

/* ---- The request ---- */

/* A page may not speak as the system, so its context is a user's message before all others. */
static void read_page_context(llmw_decoder *decoder, llmw_json *entries) {
  if (!llmw_json_has_children(entries)) return;
  llmw_buffer text = {0};
  llmw_buffer_add_literal(&text, "Context from the page:");
  LLMW_EACH_ITEM (entry, entries) {
    llmw_buffer_add_literal(&text, "\\n\\n");
    llmw_add_quoted(&text,
                    llmw_quoted_of(&decoder->arena, take_string(decoder, entry, "description")));
    llmw_buffer_add_literal(&text, ":\\n");
    llmw_add_quoted(&text, llmw_quoted_of(&decoder->arena, take_string(decoder, entry, "value")));
  }
  llmw_message *message = llmw_add_message(decoder, LLMW_ROLE_USER);
  message->id = LLMW_LITERAL("context");
  llmw_add_part(decoder, message, LLMW_CONTENT_TEXT)->text =
      llmw_keep_quoted(&decoder->arena, &text);
}

static void read_tool(llmw_decoder *decoder, llmw_json *item) {
  if (!llmw_expect(decoder, item, LLMW_AN_OBJECT)) return;
  llmw_tool *tool = llmw_add_tool(decoder, item, LLMW_NO_TEXT);
  tool->description = llmw_take_text(decoder, item, "description");
  tool->schema = llmw_take_whole(decoder, item, "parameters", LLMW_AN_OBJECT);
}

void llmw_read_ag_ui_request(llmw_decoder *decoder, llmw_json *body) {
  thread_reader self = {decoder};
  llmw_buffer *context = &decoder->context;
  llmw_write_text(context, "threadId", llmw_take_string(decoder, body, "threadId"));
  llmw_write_text(context, "runId", llmw_take_string(decoder, body, "runId"));
  read_page_context(decoder, llmw_take(decoder, body, "context", LLMW_A_LIST));
  llmw_write_open(context, "callIds", '[');
  LLMW_EACH_ITEM (item, llmw_take_history(decoder, body, "messages", LLMW_A_LIST))
    read_message(&self, item);
  llmw_write_close(context, ']');
  llmw_write_open(context, "decisions", '[');
  LLMW_EACH_ITEM (entry, llmw_take(decoder, body, "resume", LLMW_A_LIST)) read_resume(&self, entry);
  llmw_write_close(context, ']');
  LLMW_EACH_ITEM (tool, llmw_take(decoder, body, "tools", LLMW_A_LIST)) read_tool(decoder, tool);
  llmw_json *state = llmw_json_get(body, "state");
  if (llmw_json_has_children(state))
    llmw_note(decoder, state, "@ was left out: read it from the request's body.");
  decoder->wants_stream = true;
  llmw_map_free(&self.open_calls);
  llmw_map_free(&self.decisions);
}
