/* What the AI SDK's `useChat` posts, or a stored list of its messages. An assistant's message has a
 * step for each turn, and a tool's part has both the call and its result.
 * https://ai-sdk.dev/docs/reference/ai-sdk-core/ui-message */
#include "request/formats.h"
#include "json/write.h"

#define TOOL_PARTS "tool-*|dynamic-tool"
#define IN_METADATA(path)                                                                          \
  "callProviderMetadata." path "|resultProviderMetadata." path "|providerMetadata." path

static llmw_json *take_string(llmw_decoder *decoder, llmw_json *holder, const char *key) {
  return llmw_require(decoder, llmw_expect(decoder, holder, LLMW_AN_OBJECT), key, LLMW_A_STRING);
}

/* ---- What users and tools give ---- */

static llmw_content *read_file(llmw_decoder *decoder, llmw_message *message, llmw_json *item) {
  llmw_content *part = llmw_add_linked_file(decoder, message, take_string(decoder, item, "url"),
                                            llmw_take_string(decoder, item, "filename"),
                                            LLMW_LITERAL("application/octet-stream"));
  llmw_string type = llmw_text_trim(llmw_take_string(decoder, item, "mediaType"));
  /* It may be no more than "image", which the URL may tell better. */
  if (llmw_text_contains(type, "/") && !llmw_text_contains(type, "*")) {
    part->file.mime_type = type;
  } else if (llmw_text_is(type, "image*") && !llmw_text_is(part->file.mime_type, "image/*")) {
    part->file.mime_type = LLMW_LITERAL("image/jpeg");
  }
  return part;
}

/* Returns NULL for what only a page shows. */
static llmw_content *read_part(llmw_decoder *decoder, llmw_message *message, llmw_json *item) {
  llmw_json *type = take_string(decoder, item, "type");
  if (llmw_json_is_word(type, "text"))
    return llmw_add_text_part(decoder, message, take_string(decoder, item, "text"));
  if (llmw_json_is_word(type, "file|reasoning-file")) return read_file(decoder, message, item);
  if (message->role == LLMW_ROLE_TOOL)
    return llmw_add_inline_file(decoder, message, item, "mimeType");
  if (llmw_json_is_word(type, "data-*|source-*|step-start")) return NULL;
  if (message->role == LLMW_ROLE_USER) {
    llmw_refuse(decoder, type, "@ must be text, file or data-NAME; got %.");
  } else {
    llmw_note(decoder, item, "@ was left out: it is of an unknown kind.");
  }
  return NULL;
}

static void read_prompt(llmw_decoder *decoder, llmw_json *item, llmw_role role) {
  llmw_message *message = NULL;
  LLMW_EACH_ITEM (part, llmw_require(decoder, item, "parts", LLMW_A_LIST)) {
    /* A system's message is one text. */
    if (role == LLMW_ROLE_SYSTEM && !llmw_json_matches(part, "type", "text")) continue;
    if (!message || role == LLMW_ROLE_SYSTEM) message = llmw_add_message(decoder, role);
    read_part(decoder, message, part);
  }
  if (!message) return;
  message->id = llmw_json_text_at(item, "id");
  llmw_json *metadata = llmw_json_get(item, "metadata");
  if (llmw_json_is(metadata, LLMW_JSON_OBJECT)) message->metadata = metadata;
}

/* Whether it is an MCP result with a file. A tool's own JSON may well have a `content`. */
static bool has_files(llmw_json *output) {
  LLMW_EACH_MEMBER (value, output) {
    if (!llmw_json_is_word(llmw_json_key(value), "content|structuredContent|isError|_meta"))
      return false;
  }
  bool has_any = false;
  LLMW_EACH_ITEM (block, llmw_json_get(output, "content")) {
    bool is_file = llmw_json_matches(block, "type", "image|audio")
                       ? llmw_json_get(block, "data") && llmw_json_get(block, "mimeType")
                       : llmw_json_matches(block, "type", "file") && llmw_json_get(block, "url");
    if (!is_file && !llmw_json_matches(block, "type", "text")) return false;
    has_any |= is_file;
  }
  return has_any;
}

static void read_output(llmw_decoder *decoder, llmw_message *result, llmw_json *item) {
  llmw_json *output = llmw_json_member(item, LLMW_LITERAL("output"));
  llmw_json *text = llmw_json_member(llmw_json_get(item, "resultProviderMetadata.llmweave"),
                                     LLMW_LITERAL("text"));
  if (has_files(output)) {
    LLMW_EACH_ITEM (block, llmw_json_get(output, "content")) read_part(decoder, result, block);
    if (result->parts && result->parts->kind == LLMW_CONTENT_TEXT) {
      result->text = result->parts->text;
      result->parts = result->parts->next;
    }
    result->output = llmw_valid_json(&decoder->arena, llmw_json_get(output, "structuredContent"));
    result->is_error = llmw_json_flag(output, "isError");
  } else if (!text && llmw_json_is(output, LLMW_JSON_STRING)) {
    result->text = llmw_quoted_of(&decoder->arena, output);
  } else {
    result->output = llmw_valid_json(&decoder->arena, output);
    result->text =
        text ? llmw_quoted_of(&decoder->arena, text) : llmw_quote(&decoder->arena, result->output);
  }
}

/* ---- A tool's part ---- */

static llmw_string name_of(llmw_decoder *decoder, llmw_json *item) {
  llmw_string type = llmw_json_text_at(item, "type");
  return llmw_text_is(type, "tool-*") ? llmw_text_from(type, sizeof "tool-" - 1)
                                      : llmw_json_text(take_string(decoder, item, "toolName"));
}

static llmw_content *read_call(llmw_decoder *decoder, llmw_message *message, llmw_json *item) {
  llmw_content *part = llmw_add_part(decoder, message, LLMW_CONTENT_CALL);
  llmw_json *own = llmw_json_get(item, IN_METADATA("llmweave"));
  llmw_json *input = llmw_json_get(item, "input|rawInput");
  bool is_custom = llmw_json_flag(own, "custom");
  /* An invalid call has the model's text. */
  bool is_text = llmw_json_is(input, LLMW_JSON_STRING) &&
                 (is_custom || llmw_json_matches(item, "state", "output-error"));
  part->call = (llmw_call){.id = llmw_json_text(take_string(decoder, item, "toolCallId")),
                           .name = name_of(decoder, item),
                           .space = llmw_json_text_at(own, "namespace"),
                           .arguments = is_text ? llmw_json_text(input)
                                                : llmw_valid_json(&decoder->arena, input),
                           .is_custom = is_custom};
  if (llmw_json_matches(item, "state", "approval-*"))
    part->call.approval_token = llmw_quoted_of(&decoder->arena, llmw_json_get(item, "approval.id"));
  return part;
}

static llmw_message *add_result(llmw_decoder *decoder, llmw_json *item, const char *id_path) {
  llmw_message *result = llmw_add_message(decoder, LLMW_ROLE_TOOL);
  result->id = llmw_json_text_at(item, id_path);
  result->tool_name = name_of(decoder, item);
  return result;
}

static void read_decision(llmw_decoder *decoder, llmw_message *result, llmw_json *item) {
  bool is_approved = llmw_json_flag(item, "approval.approved") &&
                     !llmw_json_matches(item, "state", "output-denied");
  result->approval = is_approved ? LLMW_ON : LLMW_OFF;
  if (!is_approved)
    result->text = llmw_quoted_of(&decoder->arena, llmw_json_get(item, "approval.reason"));
}

static void read_result(llmw_decoder *decoder, llmw_json *item, bool is_continued) {
  if (llmw_json_flag(item, "providerExecuted")) {
    if (llmw_json_get(item, "approval.approved"))
      read_decision(decoder, add_result(decoder, item, "approval.id"), item);
    return;
  }
  llmw_json *state = take_string(decoder, item, "state");
  if (llmw_json_is_word(state, "input-*|approval-requested") || llmw_json_flag(item, "preliminary"))
    return;
  llmw_message *result = add_result(decoder, item, "toolCallId");
  if (llmw_json_is_word(state, "output-available")) {
    read_output(decoder, result, item);
  } else if (llmw_json_is_word(state, "output-error")) {
    result->text = llmw_take_text(decoder, item, "errorText");
    result->is_error = true;
  } else if (!llmw_json_is_word(state, "approval-responded|output-denied")) {
    llmw_refuse(decoder, state, "@ is %, which is no state of a tool's part.");
  } else if (is_continued || !llmw_json_flag(item, "approval.approved")) {
    read_decision(decoder, result, item);
  } else {
    /* The page has gone on, and could not keep a result, so the call must not run now. */
    result->text = LLMW_QUOTED("The call has no result. It may or may not have run.");
    result->is_error = true;
  }
}

/* ---- Answers ---- */

/* Those that the AI SDK's own providers left in a stored message. */
static void read_signature(llmw_decoder *decoder, llmw_message *message, llmw_content *part,
                           llmw_json *item) {
  llmw_json *all = llmw_json_get(item, "callProviderMetadata|providerMetadata");
  llmw_json *gemini = llmw_json_get(all, "google.thoughtSignature|vertex.thoughtSignature");
  llmw_json *claude = llmw_json_get(all, "anthropic.signature|anthropic.redactedData");
  if (!part || (!gemini && (!claude || part->kind != LLMW_CONTENT_THINKING))) return;
  message->dialect = gemini ? LLMW_DIALECT_GEMINI : LLMW_DIALECT_ANTHROPIC;
  part->signature = llmw_quoted_of(&decoder->arena, gemini ? gemini : claude);
  part->is_redacted = !gemini && !llmw_json_get(all, "anthropic.signature");
}

static void read_answer_part(llmw_decoder *decoder, llmw_message *message, llmw_json *item) {
  llmw_json *type = take_string(decoder, item, "type");
  llmw_content *part = NULL;
  if (llmw_json_is_word(type, "reasoning")) {
    part = llmw_add_text_part(decoder, message, take_string(decoder, item, "text"));
    part->kind = LLMW_CONTENT_THINKING;
  } else if (llmw_json_is_word(type, TOOL_PARTS)) {
    /* A provider's own call comes back in the envelope. */
    if (!llmw_json_flag(item, "providerExecuted") &&
        !llmw_json_matches(item, "state", "input-streaming"))
      part = read_call(decoder, message, item);
  } else if (!llmw_json_is_word(type, "text") || llmw_json_get(item, "text") ||
             !llmw_json_get(item, "providerMetadata.llmweave")) {
    part = read_part(decoder, message, item);
    if (part) part->is_thought = llmw_json_is_word(type, "reasoning-file");
  }
  read_signature(decoder, message, part, item);
  llmw_take_envelope(decoder, llmw_json_get(item, IN_METADATA("llmweave.envelope")));
}

static bool ends_step(llmw_json *item) {
  return !item || llmw_json_matches(item, "type", "step-start|steering-message");
}

/* Returns the part that ends the step. */
static llmw_json *read_step(llmw_decoder *decoder, llmw_json *first, llmw_string id,
                            bool is_continued) {
  llmw_message *message = llmw_add_message(decoder, LLMW_ROLE_ASSISTANT);
  llmw_json *item = first;
  message->id = id;
  for (; !ends_step(item); item = llmw_json_next(item)) read_answer_part(decoder, message, item);
  bool has_envelope = decoder->envelope != NULL;
  for (item = first; !ends_step(item); item = llmw_json_next(item)) {
    if (!llmw_json_matches(item, "type", TOOL_PARTS)) continue;
    if (!has_envelope && llmw_json_flag(item, "providerExecuted"))
      llmw_note(decoder, item, "@ was left out: it is a call that a provider ran.");
    read_result(decoder, item, is_continued);
  }
  return item;
}

static void read_answer(llmw_decoder *decoder, llmw_json *message, bool is_continued) {
  llmw_string id = llmw_json_text_at(message, "id");
  llmw_json *item =
      llmw_json_first(llmw_require(decoder, message, "parts", LLMW_A_LIST), LLMW_JSON_ARRAY);
  while (item) {
    if (ends_step(item)) {
      if (llmw_json_matches(item, "type", "steering-message"))
        read_prompt(decoder, item, LLMW_ROLE_USER);
      item = llmw_json_next(item);
    } else {
      item = read_step(decoder, item, id, is_continued);
      id = LLMW_NO_TEXT;
    }
  }
}

/* ---- The request ---- */

/* The message to which the client will add the answer; NULL if it makes a new one. */
static llmw_json *continued_message(llmw_json *body, llmw_json *messages) {
  llmw_string id = llmw_json_text_at(body, "messageId");
  llmw_json *found = NULL;
  LLMW_EACH_ITEM (item, messages) {
    found = item;
    if (id.len && llmw_text_equal(id, llmw_json_text_at(item, "id"))) break;
  }
  bool is_continued = llmw_json_matches(found, "role", "assistant") &&
                      !llmw_json_matches(body, "trigger", "regenerate-message");
  return is_continued ? found : NULL;
}

static void write_context(llmw_decoder *decoder, llmw_json *continued) {
  llmw_buffer *out = &decoder->context;
  llmw_write_flag(out, "isNewMessage", !continued);
  llmw_write_source(out, "usage",
                    llmw_valid_json(&decoder->arena, llmw_json_get(continued, "metadata.usage")));
  llmw_write_open(out, "calls", '[');
  LLMW_EACH_ITEM (item, llmw_json_get(continued, "parts")) {
    if (!llmw_json_matches(item, "type", TOOL_PARTS)) continue;
    llmw_write_open(out, NULL, '{');
    llmw_write_string(out, "id", llmw_json_text_at(item, "toolCallId"));
    llmw_write_flag(out, "isDeniedToProvider",
                    llmw_json_flag(item, "providerExecuted") &&
                        llmw_json_matches(item, "state", "approval-responded") &&
                        !llmw_json_flag(item, "approval.approved"));
    llmw_write_close(out, '}');
  }
  llmw_write_close(out, ']');
}

void llmw_read_ai_sdk_ui_request(llmw_decoder *decoder, llmw_json *body) {
  llmw_json *messages = llmw_take_history(decoder, body, "messages", LLMW_A_LIST);
  llmw_json *continued = continued_message(body, messages);
  LLMW_EACH_ITEM (item, messages) {
    llmw_json *role = take_string(decoder, item, "role");
    if (llmw_json_is_word(role, "assistant")) {
      read_answer(decoder, item, item == continued);
    } else if (llmw_json_is_word(role, "user|system")) {
      read_prompt(decoder, item,
                  llmw_json_is_word(role, "user") ? LLMW_ROLE_USER : LLMW_ROLE_SYSTEM);
    } else {
      llmw_refuse(decoder, role, "@ must be user, assistant or system; got %.");
    }
  }
  write_context(decoder, continued);
  decoder->wants_stream = true;
}
