/* A message in the stored form, or a stored response, which is one too. */
#include "base/names.h"
#include "formats/llmweave/read_request.h"
#include "stored/keys.h"
#include "json/write.h"

#define IMPORT " To import another library's messages, use decodeRequest."

typedef struct message_reader {
  llmw_decoder *decoder;
  llmw_json *stored;
  llmw_message *message;
  bool has_version; /* It must open, whatever an earlier release let into it. */
} message_reader;

llmw_json *llmw_take_if(llmw_decoder *decoder, llmw_json *object, const char *key, unsigned types) {
  llmw_json *value = llmw_json_member(object, llmw_text_of(key));
  return value && (types & 1U << value->type) ? llmw_take(decoder, object, key, types) : NULL;
}

void llmw_warn_of_rest(llmw_decoder *decoder, llmw_json *object, const llmw_message *message,
                       const char *except) {
  llmw_buffer *out = &decoder->warnings;
  LLMW_EACH_MEMBER (value, object) {
    if (!llmw_is_left(decoder, value) || value->type == LLMW_JSON_FALSE ||
        llmw_json_is_word(llmw_json_key(value), except))
      continue;
    if (message) {
      llmw_buffer_add_literal(out, "messages[");
      llmw_buffer_add_number(out, message->index);
      llmw_buffer_add_literal(out, "]: ");
    }
    llmw_write_string(out, NULL, llmw_json_text(llmw_json_key(value)));
    llmw_buffer_add_literal(out, " was left out: it is unknown or invalid.\n");
  }
}

bool llmw_take_version(llmw_decoder *decoder, llmw_json *stored) {
  if (!llmw_take(decoder, stored, "llmweave", LLMW_A_NUMBER)) return false;
  if (llmw_is_from_later_release(stored))
    llmw_refuse(decoder, stored, "@ was stored in a newer format; upgrade llmweave.");
  return true;
}

llmw_native llmw_take_stored_native(llmw_decoder *decoder, llmw_json *holder) {
  llmw_json *stored = llmw_json_get(holder, "native");
  llmw_native native = {llmw_dialect_named(llmw_json_text_at(stored, "dialect")),
                        llmw_json_text_at(stored, "json")};
  if (!native.dialect) return (llmw_native){0};
  llmw_take_whole(decoder, holder, "native", LLMW_AN_OBJECT);
  return native;
}

static bool take_mark(llmw_decoder *decoder, llmw_json *holder, const char *key) {
  return llmw_json_is(llmw_take_if(decoder, holder, key, LLMW_A_BOOLEAN), LLMW_JSON_TRUE);
}

static llmw_file file_of(llmw_decoder *decoder, llmw_json *file) {
  return (llmw_file){.mime_type = llmw_take_string(decoder, file, "mimeType"),
                     .data = llmw_take_text(decoder, file, "data"),
                     .uri = llmw_take_string(decoder, file, "fileUri"),
                     .name = llmw_take_string(decoder, file, "displayName")};
}

static void end_part(const message_reader *self, llmw_content *part, llmw_json *stored,
                     const char *ignored) {
  part->native = llmw_take_stored_native(self->decoder, stored);
  part->ends_cache = take_mark(self->decoder, stored, "cache");
  llmw_warn_of_rest(self->decoder, stored, self->message, ignored);
}

static void refuse_foreign_part(const message_reader *self, llmw_json *stored) {
  llmw_json *type = llmw_json_get(stored, "type");
  if (type && !llmw_json_is_word(type, "text") && !self->has_version &&
      self->message->role != LLMW_ROLE_TOOL)
    llmw_refuse(self->decoder, type, "@ is %, which is of another library's part." IMPORT);
}

/* ---- What users and tools give ---- */

static bool is_whole_file(llmw_json *file) {
  return llmw_text_trim(llmw_json_text_at(file, "mimeType")).len &&
         llmw_json_get(file,
                       llmw_json_is_word(llmw_json_key(file), "fileData") ? "fileUri" : "data");
}

static void refuse_part(const message_reader *self, llmw_json *stored) {
  if (self->has_version && self->message->role == LLMW_ROLE_TOOL) {
    llmw_note(self->decoder, stored, "@ was left out: it is of an unknown kind.");
    return;
  }
  llmw_refuse(self->decoder, stored,
              "@ is no part. Use { text }, { inlineData: { mimeType, data } } or "
              "{ fileData: { mimeType, fileUri } }." IMPORT);
}

static void read_input_part(const message_reader *self, llmw_json *stored, bool skips_text) {
  llmw_decoder *decoder = self->decoder;
  llmw_json *text = stored->type == LLMW_JSON_STRING
                        ? stored
                        : llmw_take_if(decoder, stored, "text", LLMW_A_STRING);
  llmw_json *file = llmw_json_get(stored, "inlineData|fileData");
  llmw_content *part = NULL;
  refuse_foreign_part(self, stored);
  if (text && !skips_text) part = llmw_add_text_part(decoder, self->message, text);
  if (file && is_whole_file(file)) { /* Any text beside it is its caption. */
    llmw_take(decoder, stored, "inlineData|fileData", LLMW_AN_OBJECT);
    part = llmw_add_part(decoder, self->message, LLMW_CONTENT_FILE);
    part->file = file_of(decoder, file);
    llmw_quoted data = part->file.data;
    if (data.len && !llmw_may_be_base64(data))
      llmw_refuse(decoder, file, "@.data must be bytes or base64, with no data: prefix.");
    llmw_warn_of_rest(decoder, file, self->message, "");
  } else if (!text && !file && llmw_take_stored_native(decoder, stored).json.len) {
    part = llmw_add_part(decoder, self->message, LLMW_CONTENT_NATIVE);
  } else if (!text) {
    refuse_part(self, stored);
  }
  if (part) end_part(self, part, stored, "");
}

static bool has_content(const llmw_message *message) {
  LLMW_EACH (llmw_content, part, message->parts) {
    if (part->kind != LLMW_CONTENT_TEXT || !llmw_quoted_is_blank(part->text)) return true;
  }
  return message->is_native;
}

static void note_replaced_text(const message_reader *self) {
  llmw_note(self->decoder, self->stored, "@: \"text\" replaced the text among the parts.");
}

/* Beside `parts`, `text` replaces the text among them and comes first. */
static void read_prompt(const message_reader *self) {
  llmw_decoder *decoder = self->decoder;
  bool is_user = self->message->role == LLMW_ROLE_USER;
  llmw_json *text = llmw_take(decoder, self->stored, "text", LLMW_A_STRING);
  llmw_json *parts = is_user ? llmw_take(decoder, self->stored, "parts", LLMW_A_LIST) : NULL;
  if (llmw_json_text(text).len) llmw_add_text_part(decoder, self->message, text);
  bool has_replaced = false;
  LLMW_EACH_ITEM (part, parts) {
    llmw_json *own = part->type == LLMW_JSON_STRING ? part : llmw_json_get(part, "text");
    has_replaced |= text && own && !llmw_text_equal(llmw_json_text(own), llmw_json_text(text));
    read_input_part(self, part, text != NULL);
  }
  if (has_replaced) note_replaced_text(self);
  if (has_content(self->message)) return;
  llmw_refuse(decoder, self->stored,
              is_user ? "@ needs text that is not blank, or a file."
                      : "@ needs text that is not blank.");
}

static void read_result(const message_reader *self) {
  llmw_decoder *decoder = self->decoder;
  llmw_message *message = self->message;
  llmw_json *stored = self->stored;
  llmw_json *text = llmw_take_if(decoder, stored, "text", LLMW_A_STRING);
  llmw_json *parts = llmw_take(decoder, stored, "parts", LLMW_A_LIST);
  llmw_json *approved = llmw_take_if(decoder, stored, "approved", LLMW_A_BOOLEAN);
  llmw_take_whole(decoder, stored, "output", LLMW_ANY_VALUE);
  message->output =
      llmw_valid_json(&decoder->arena, llmw_json_member(stored, LLMW_LITERAL("output")));
  message->text =
      text ? llmw_quoted_of(&decoder->arena, text) : llmw_quote(&decoder->arena, message->output);
  if (!text && (llmw_json_get(stored, "text") || !(parts || approved || message->output.len)))
    llmw_refuse(decoder, stored,
                "@ needs text; give a value as output, or as JSON.stringify(value).");
  message->id = llmw_take_string(decoder, stored, "id");
  message->tool_name = llmw_take_string(decoder, stored, "toolName");
  if (!message->id.len && !message->tool_name.len)
    llmw_refuse(decoder, stored, "@ needs the id of its call.");
  message->is_error = llmw_take_switch(decoder, stored, "isError") == LLMW_ON;
  if (approved) message->approval = approved->type == LLMW_JSON_TRUE ? LLMW_ON : LLMW_OFF;
  LLMW_EACH_ITEM (part, parts) read_input_part(self, part, false);
}

/* ---- Answers ---- */

static void read_call(llmw_decoder *decoder, llmw_content *part, llmw_json *stored,
                      llmw_json *call) {
  llmw_json *exact = llmw_json_get(stored, "argsText");
  if (!exact) exact = llmw_json_get(call, "argsText");
  part->call = (llmw_call){
      .id = llmw_json_text_at(call, "id"),
      .name = llmw_json_text_at(call, "name"),
      .space = llmw_json_text_at(stored, "namespace"),
      .arguments = exact ? llmw_json_text(exact)
                         : llmw_valid_json(&decoder->arena, llmw_json_get(call, "args")),
      .approval_token = llmw_quoted_of(&decoder->arena, llmw_json_get(stored, "approvalToken")),
      .is_custom = llmw_json_matches(stored, "callKind", "custom"),
      .is_invalid = !llmw_json_is_word(llmw_json_key(call), "functionCall")};
}

static llmw_string citations_of(const message_reader *self, llmw_json *stored) {
  llmw_json *passages = llmw_json_get(self->stored, "passages");
  llmw_buffer list = {0};
  llmw_document document = {0};
  LLMW_EACH_ITEM (citation, llmw_json_get(stored, "citations")) {
    llmw_string json = llmw_json_text(llmw_passage_of(citation, "json", passages));
    /* One passage can stand for many, so what they come to is counted. */
    if (!llmw_count_copy(self->decoder, json.len)) break;
    list.failed |= llmw_document_parse(&document, json, LLMW_JSON_DEEPEST) == LLMW_JSON_NO_MEMORY;
    if (llmw_json_is(llmw_document_root(&document), LLMW_JSON_OBJECT))
      llmw_write_value(&list, NULL, llmw_document_root(&document));
  }
  llmw_document_free(&document);
  return llmw_arena_keep(&self->decoder->arena, &list);
}

/* Returns NULL for a part that is of no known kind. */
static llmw_content *add_answer_part(const message_reader *self, llmw_json *stored) {
  static const char *const prose_keys[] = {[LLMW_CONTENT_TEXT] = "text",
                                           [LLMW_CONTENT_REFUSAL] = "refusal",
                                           [LLMW_CONTENT_TRANSCRIPT] = "transcript"};
  llmw_decoder *decoder = self->decoder;
  llmw_json *call = llmw_json_get(stored, "functionCall|invalidFunctionCall|partialFunctionCall");
  llmw_json *block = llmw_json_get(stored, "providerBlock");
  llmw_json *file = llmw_json_get(stored, "inlineData|fileData");
  llmw_content *part = NULL;
  if (call) {
    part = llmw_add_part(decoder, self->message, LLMW_CONTENT_CALL);
    read_call(decoder, part, stored, call);
  } else if (block || file) {
    part = llmw_add_part(decoder, self->message, block ? LLMW_CONTENT_BLOCK : LLMW_CONTENT_FILE);
    part->block =
        (llmw_block_content){llmw_json_text_at(block, "type"), llmw_json_text_at(block, "json"),
                             llmw_json_flag(block, "incomplete")};
    part->file = file_of(decoder, file);
    part->is_thought = llmw_json_flag(stored, "thought");
  }
  for (size_t kind = 0; !part && kind < LLMW_COUNT(prose_keys); kind++) {
    llmw_json *text =
        prose_keys[kind] ? llmw_json_member(stored, llmw_text_of(prose_keys[kind])) : NULL;
    if (!text) continue;
    part = llmw_add_text_part(decoder, self->message, text);
    part->kind =
        llmw_json_flag(stored, "thought") ? LLMW_CONTENT_THINKING : (llmw_content_kind)kind;
  }
  /* Gemini has parts that are nothing but a signature. */
  if (!part && llmw_json_get(stored, "thoughtSignature"))
    part = llmw_add_part(decoder, self->message, LLMW_CONTENT_TEXT);
  return part;
}

static void read_answer_part(const message_reader *self, llmw_json *stored) {
  llmw_decoder *decoder = self->decoder;
  if (stored->type != LLMW_JSON_OBJECT) {
    llmw_refuse(decoder, stored, "@ is no part: parts must be a list of objects.");
    return;
  }
  refuse_foreign_part(self, stored);
  llmw_content *part = add_answer_part(self, stored);
  if (!part) {
    llmw_note(decoder, stored, "@ was left out: it is of an unknown kind.");
    return;
  }
  part->signature = llmw_quoted_of(&decoder->arena, llmw_json_get(stored, "thoughtSignature"));
  part->provider_key = llmw_json_text_at(stored, "providerKey");
  part->provider_fields = llmw_json_text_at(stored, "providerFields");
  part->citations = citations_of(self, stored);
  part->is_redacted = llmw_json_flag(stored, "redacted");
  part->is_discarded = llmw_json_flag(stored, "discarded");
  end_part(self, part, stored,
           "text|thought*|refusal|transcript|functionCall|invalidFunctionCall|partialFunctionCall|"
           "argsText|callKind|namespace|inlineData|fileData|executableCode|codeExecutionResult|"
           "provider*|citations|redacted|discarded|phase|approval*|withheld");
}

static bool is_text_part(llmw_json *stored) {
  return llmw_json_has(stored, "text") && !llmw_json_flag(stored, "thought");
}

/* Whether `text` is only the parts' own, joined, as in a copy of an AiMessage. */
static bool repeats_parts(llmw_string text, llmw_json *parts) {
  LLMW_EACH_ITEM (part, parts) {
    llmw_string own = is_text_part(part) ? llmw_json_text_at(part, "text") : LLMW_NO_TEXT;
    if (!llmw_text_starts(text, own)) return false;
    text = llmw_text_from(text, own.len);
  }
  return !text.len;
}

/* Other text than the parts' own takes the place of theirs, or else goes before the first call. */
static void read_answer_parts(const message_reader *self, llmw_json *parts, llmw_json *text) {
  if (text && repeats_parts(llmw_json_text(text), parts)) text = NULL;
  llmw_json *place = NULL;
  LLMW_EACH_ITEM (part, text ? parts : NULL) {
    bool is_call = llmw_json_get(part, "functionCall|invalidFunctionCall|partialFunctionCall");
    if (is_text_part(part) ? !is_text_part(place) : is_call && !place) place = part;
  }
  if (is_text_part(place)) note_replaced_text(self);
  LLMW_EACH_ITEM (part, parts) {
    if (part == place) llmw_add_text_part(self->decoder, self->message, text);
    if (!text || !is_text_part(part)) read_answer_part(self, part);
  }
  if (text && !place) llmw_add_text_part(self->decoder, self->message, text);
}

static void read_answer(const message_reader *self) {
  llmw_decoder *decoder = self->decoder;
  llmw_json *stored = self->stored;
  llmw_message *message = self->message;
  message->dialect = llmw_dialect_named(llmw_take_string(decoder, stored, "dialect"));
  llmw_take_string(decoder, stored, "wrappedDialect");
  message->wrapped_dialect =
      llmw_dialect_named(llmw_json_text_at(stored, "wrappedDialect|customMetadata.wrappedDialect"));
  message->model = llmw_take_string(decoder, stored, "model");
  llmw_json *content = llmw_take(decoder, stored, "content", LLMW_AN_OBJECT);
  llmw_json *parts =
      llmw_take(decoder, llmw_json_get(stored, "parts") ? stored : content, "parts", LLMW_A_LIST);
  llmw_json *text = llmw_take(decoder, stored, "text", LLMW_A_STRING);
  bool is_response = !llmw_json_get(stored, "role");
  if (!llmw_is_synthetic(stored))
    read_answer_parts(self, parts, is_response && parts ? NULL : text);
}

/* LLMW_ROLES if it is none of this library's messages. */
static llmw_role role_of(llmw_decoder *decoder, llmw_json *stored, bool has_version) {
  llmw_json *name = llmw_take(decoder, stored, "role", LLMW_ANY_VALUE);
  if (!name && has_version) return LLMW_ROLE_ASSISTANT; /* A response. */
  llmw_role role = LLMW_ROLE_SYSTEM;
  while (role < LLMW_ROLES && !llmw_json_is_word(name, llmw_role_names[role])) role++;
  bool has_own_content = role == LLMW_ROLE_ASSISTANT && llmw_json_get(stored, "content.parts");
  bool is_foreign = (llmw_json_has(stored, "content") && !has_own_content) ||
                    llmw_json_get(stored, "tool_calls|tool_call_id|toolCallId");
  return is_foreign && !has_version ? LLMW_ROLES : role;
}

void llmw_read_stored_message(llmw_decoder *decoder, llmw_json *stored) {
  message_reader self = {decoder, stored, .has_version = llmw_take_version(decoder, stored)};
  llmw_role role = role_of(decoder, stored, self.has_version);
  if (role == LLMW_ROLES) {
    llmw_refuse(
        decoder, stored,
        "@ is no message. Use { role, text } with the role system, user, assistant or tool, "
        "or a response." IMPORT);
    return;
  }
  llmw_message *message = self.message = llmw_add_message(decoder, role);
  message->stored = stored;
  message->native = llmw_take_stored_native(decoder, stored);
  message->is_native = message->native.json.len && role != LLMW_ROLE_TOOL &&
                       !llmw_json_get(stored, "text") &&
                       !llmw_json_has_children(llmw_json_get(stored, "parts"));
  message->ends_cache = take_mark(decoder, stored, "cache");
  message->id = llmw_json_text(llmw_take_if(decoder, stored, "id", LLMW_A_STRING | LLMW_A_NUMBER));
  message->metadata = llmw_take_if(decoder, stored, "metadata", LLMW_AN_OBJECT);
  (role == LLMW_ROLE_ASSISTANT ? read_answer
   : role == LLMW_ROLE_TOOL    ? read_result
                               : read_prompt)(&self);
  /* A response has much that is not for the model. */
  if (llmw_json_get(stored, "role")) llmw_warn_of_rest(decoder, stored, message, "passages");
}
