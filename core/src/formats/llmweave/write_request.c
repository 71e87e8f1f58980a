/* A request in the stored form (docs/formats.md), which is how JavaScript gets a decoded one. */
#include "request/formats.h"
#include "json/extent.h"
#include "json/write.h"

static void write_native(llmw_buffer *out, llmw_native native) {
  if (!native.dialect) return;
  llmw_write_open(out, "native", '{');
  llmw_write_word(out, "dialect", llmw_dialect_name(native.dialect));
  llmw_write_string(out, "json", native.json);
  llmw_write_close(out, '}');
}

static void write_file(llmw_buffer *out, const llmw_file *file) {
  llmw_write_open(out, file->data.len ? "inlineData" : "fileData", '{');
  llmw_write_string(out, "mimeType", file->mime_type);
  llmw_write_quoted_text(out, "data", file->data);
  llmw_write_text(out, "fileUri", file->uri);
  llmw_write_text(out, "displayName", file->name);
  llmw_write_close(out, '}');
}

static void write_call(llmw_buffer *out, const llmw_call *call) {
  llmw_document document = {0};
  out->failed |=
      llmw_document_parse(&document, call->arguments, LLMW_REQUEST_DEEPEST) == LLMW_JSON_NO_MEMORY;
  llmw_json *args = llmw_document_root(&document);
  bool is_valid =
      !call->is_invalid && (args || call->is_custom || !llmw_text_trim(call->arguments).len);
  llmw_write_open(out, is_valid ? "functionCall" : "invalidFunctionCall", '{');
  llmw_write_text(out, "id", call->id);
  llmw_write_string(out, "name", call->name);
  if (is_valid) {
    if (!call->is_custom)
      llmw_write_source(out, "args", args ? llmw_json_source(args) : LLMW_LITERAL("{}"));
    llmw_write_close(out, '}');
  }
  llmw_write_string(out, "argsText", call->arguments);
  if (!is_valid) llmw_write_close(out, '}');
  if (call->is_custom) llmw_write_word(out, "callKind", "custom");
  llmw_write_text(out, "namespace", call->space);
  llmw_write_quoted_text(out, "approvalToken", call->approval_token);
  llmw_document_free(&document);
}

static void write_block(llmw_buffer *out, const llmw_block_content *block) {
  llmw_write_open(out, "providerBlock", '{');
  llmw_write_string(out, "type", block->type);
  llmw_write_string(out, "json", block->json);
  llmw_write_flag(out, "incomplete", block->is_incomplete);
  llmw_write_close(out, '}');
}

static void write_citations(llmw_buffer *out, llmw_string rest) {
  if (!rest.len) return;
  llmw_write_open(out, "citations", '[');
  while (rest.len) {
    llmw_extent extent = {0};
    llmw_extent_advance(&extent, rest);
    llmw_write_open(out, NULL, '{');
    llmw_write_string(out, "json", (llmw_string){rest.data, extent.len});
    llmw_write_close(out, '}');
    rest = llmw_text_from(rest, extent.len + (extent.len < rest.len));
  }
  llmw_write_close(out, ']');
}

static void write_part(llmw_buffer *out, const llmw_content *part) {
  llmw_write_open(out, NULL, '{');
  switch (part->kind) {
  case LLMW_CONTENT_TEXT:
  case LLMW_CONTENT_THINKING: llmw_write_quoted(out, "text", part->text); break;
  case LLMW_CONTENT_REFUSAL: llmw_write_quoted(out, "refusal", part->text); break;
  case LLMW_CONTENT_TRANSCRIPT: llmw_write_quoted(out, "transcript", part->text); break;
  case LLMW_CONTENT_FILE: write_file(out, &part->file); break;
  case LLMW_CONTENT_CALL: write_call(out, &part->call); break;
  case LLMW_CONTENT_BLOCK: write_block(out, &part->block); break;
  case LLMW_CONTENT_NATIVE: break;
  }
  llmw_write_flag(out, "thought", part->is_thought || part->kind == LLMW_CONTENT_THINKING);
  llmw_write_quoted_text(out, "thoughtSignature", part->signature);
  llmw_write_flag(out, "redacted", part->is_redacted);
  llmw_write_flag(out, "discarded", part->is_discarded);
  llmw_write_text(out, "providerKey", part->provider_key);
  llmw_write_text(out, "providerFields", part->provider_fields);
  write_citations(out, part->citations);
  llmw_write_flag(out, "cache", part->ends_cache);
  write_native(out, part->native);
  llmw_write_close(out, '}');
}

static void write_message(llmw_buffer *out, const llmw_message *message) {
  if (message->stored) {
    llmw_write_value(out, NULL, message->stored);
    return;
  }
  llmw_write_open(out, NULL, '{');
  llmw_write_word(out, "role", llmw_role_names[message->role]);
  llmw_write_text(out, "id", message->id);
  if (message->role == LLMW_ROLE_TOOL) {
    llmw_write_text(out, "toolName", message->tool_name);
    llmw_write_quoted(out, "text", message->text);
    llmw_write_source(out, "output", message->output);
    llmw_write_flag(out, "isError", message->is_error);
    llmw_write_switch(out, "approved", message->approval);
  }
  if (message->role == LLMW_ROLE_SYSTEM && message->parts) {
    llmw_write_quoted(out, "text", message->parts->text);
  } else if (message->parts) {
    llmw_write_open(out, "parts", '[');
    LLMW_EACH (llmw_content, part, message->parts) write_part(out, part);
    llmw_write_close(out, ']');
  }
  llmw_write_word(out, "dialect", llmw_dialect_name(message->dialect));
  llmw_write_word(out, "wrappedDialect", llmw_dialect_name(message->wrapped_dialect));
  llmw_write_text(out, "model", message->model);
  llmw_write_value(out, "metadata", message->metadata);
  llmw_write_flag(out, "cache", message->ends_cache);
  write_native(out, message->native);
  llmw_write_close(out, '}');
}

static void write_tool(llmw_buffer *out, const llmw_tool *tool) {
  llmw_write_open(out, NULL, '{');
  llmw_write_string(out, "name", tool->name);
  llmw_write_text(out, "namespace", tool->space);
  llmw_write_quoted_text(out, "namespaceDescription", tool->space_description);
  llmw_write_quoted_text(out, "description", tool->description);
  llmw_write_value(out, "parameters", tool->schema);
  llmw_write_switch(out, "strict", tool->strict);
  if (tool->is_custom) llmw_write_word(out, "kind", "custom");
  if (tool->grammar.len) {
    llmw_write_open(out, "grammar", '{');
    llmw_write_string(out, "syntax", tool->grammar_syntax);
    llmw_write_quoted(out, "definition", tool->grammar);
    llmw_write_close(out, '}');
  }
  write_native(out, tool->native);
  llmw_write_close(out, '}');
}

static void write_format(llmw_buffer *out, const llmw_response_format *format) {
  if (!format->type) return;
  llmw_write_open(out, "responseFormat", '{');
  llmw_write_word(out, "type", format->type == LLMW_ANSWER_JSON ? "JSON" : "TEXT");
  if (format->schema) {
    llmw_write_open(out, "jsonSchema", '{');
    llmw_write_string(out, "name", format->name);
    llmw_write_value(out, "schema", format->schema);
    llmw_write_close(out, '}');
  }
  llmw_write_switch(out, "strict", format->strict);
  llmw_write_close(out, '}');
}

static void write_choice(llmw_buffer *out, const llmw_chat *chat) {
  if (chat->choice != LLMW_CHOICE_NAMED) {
    llmw_write_word(out, "toolChoice", llmw_choice_names[chat->choice]);
    return;
  }
  llmw_write_open(out, "toolChoice", '{');
  llmw_write_string(out, "name", chat->choice_name);
  llmw_write_close(out, '}');
}

static void write_short_parameters(llmw_buffer *out, const llmw_chat *chat) {
  llmw_write_text(out, "modelName", chat->model);
  for (int i = 0; i < LLMW_NUMBER_PARAMETERS; i++)
    llmw_write_source(out, llmw_number_names[i], chat->numbers[i]);
  llmw_write_count(out, "maxOutputTokens", chat->max_output_tokens);
  llmw_write_stops(out, "stopSequences", chat->stops);
  write_choice(out, chat);
  llmw_write_switch(out, "parallelToolCalls", chat->parallel_calls);
  if (chat->effort || chat->budget_tokens >= 0) {
    llmw_write_open(out, "reasoning", '{');
    llmw_write_word(out, "effort", llmw_effort_names[chat->effort]);
    llmw_write_count(out, "budgetTokens", chat->budget_tokens);
    llmw_write_close(out, '}');
  }
  if (chat->caches_automatically) llmw_write_word(out, "cache", "auto");
}

void llmw_write_stored_outline(llmw_buffer *out, const llmw_chat *chat) {
  llmw_write_open(out, NULL, '{');
  write_short_parameters(out, chat);
  llmw_write_flag(out, "toolSpecifications", chat->has_tool_list);
  if (chat->format.type)
    llmw_write_word(out, "responseFormat", chat->format.type == LLMW_ANSWER_JSON ? "JSON" : "TEXT");
  llmw_write_flag(out, "native", chat->native.dialect);
  llmw_write_close(out, '}');
}

void llmw_write_stored_request(llmw_buffer *out, const llmw_chat *chat) {
  llmw_write_open(out, NULL, '{');
  llmw_write_count(out, "llmweave", 1);
  write_short_parameters(out, chat);
  if (chat->has_tool_list) {
    llmw_write_open(out, "toolSpecifications", '[');
    LLMW_EACH (llmw_tool, tool, chat->tools) write_tool(out, tool);
    llmw_write_close(out, ']');
  }
  write_format(out, &chat->format);
  write_native(out, chat->native);
  llmw_write_open(out, "messages", '[');
  LLMW_EACH (llmw_message, message, chat->messages) write_message(out, message);
  llmw_write_close(out, ']');
  llmw_write_close(out, '}');
}
