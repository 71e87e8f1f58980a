/* The tool parts of a UI message stream: calls, requests for approval and results. */
#include "base/names.h"
#include "formats/ai-sdk-ui/write_response.h"
#include "relay/values.h"

typedef enum call_phase {
  CALL_UNSEEN,
  CALL_HIDDEN,
  CALL_SHOWN
} call_phase;

/* The client fails on a result for a call that its message does not have. */
static size_t *is_known(llmw_reply *reply, llmw_string id) {
  llmw_ui_state *ui = reply->state;
  return llmw_number_for(reply, &ui->call_ids, id, 0);
}

static llmw_buffer *begin_call_event(llmw_reply *reply, const char *type, llmw_string id) {
  llmw_buffer *out = llmw_ui_begin_event(reply, type);
  llmw_write_string(out, "toolCallId", id);
  return out;
}

static void write_denial(llmw_reply *reply, llmw_string id) {
  begin_call_event(reply, "tool-output-denied", id);
  llmw_end_frame(reply);
}

void llmw_ui_continue_calls(llmw_reply *reply) {
  LLMW_EACH_ITEM (call, llmw_json_get(reply->context, "calls")) {
    llmw_string id = llmw_json_text_at(call, "id");
    *is_known(reply, id) = true;
    if (llmw_json_flag(call, "isDeniedToProvider")) write_denial(reply, id);
  }
}

/* ---- The model's calls ---- */

static void write_call_start(llmw_reply *reply, const llmw_reply_part *call) {
  llmw_buffer *out = begin_call_event(reply, "tool-input-start", call->id);
  llmw_write_string(out, "toolName", call->name);
  if (call->is_custom) llmw_write_word(out, "inputEncoding", "text");
  llmw_end_frame(reply);
}

/* The client files a call under its first id and name. A call that begins without the provider's
 * own, which may yet come, is not shown until it is whole. */
void llmw_ui_write_fragment(llmw_reply *reply, const llmw_reply_part *call, llmw_string fragment) {
  llmw_ui_state *ui = reply->state;
  size_t *phase = llmw_number_for(reply, &ui->call_phases, LLMW_NO_TEXT, call->call_index);
  if (*phase == CALL_UNSEEN) {
    bool has_identity = call->name.len && !llmw_text_is(call->id, LLMW_MADE_UP_ID "*");
    *phase = has_identity ? CALL_SHOWN : CALL_HIDDEN;
    if (has_identity) write_call_start(reply, call);
  }
  if (*phase != CALL_SHOWN || !fragment.len) return;
  llmw_write_string(begin_call_event(reply, "tool-input-delta", call->id), "inputTextDelta",
                    fragment);
  llmw_end_frame(reply);
}

/* It stays text even if it is JSON. Not so the action of a provider's own tool, such as `shell`. */
static bool is_free_text(llmw_reply *reply, const llmw_reply_part *call) {
  if (!call->is_custom || !call->fields.len) return call->is_custom;
  llmw_document document = {0};
  llmw_string type = llmw_json_text_at(llmw_parse_for(reply, &document, call->fields), "type");
  bool is_built_in = llmw_text_contains(type, "_call") && !llmw_text_is(type, "custom_tool_call");
  llmw_document_free(&document);
  return !is_built_in;
}

void llmw_ui_write_call(llmw_reply *reply, const llmw_reply_part *call, llmw_string envelope) {
  const char *type = call->is_runnable ? "tool-input-available" : "tool-input-error";
  llmw_buffer *out = begin_call_event(reply, type, call->id);
  *is_known(reply, call->id) = true;
  llmw_write_string(out, "toolName", call->name);
  if (call->is_runnable && call->has_json_args && !is_free_text(reply, call)) {
    llmw_write_source(out, "input", call->text);
  } else {
    llmw_write_string(out, "input", call->text);
  }
  if (!call->is_runnable)
    llmw_write_word(out, "errorText", "The call is invalid or was cut short.");
  if (envelope.len || call->space.len || call->is_custom) {
    llmw_ui_open_metadata(out);
    llmw_write_text(out, "envelope", envelope);
    llmw_write_text(out, "namespace", call->space);
    llmw_write_flag(out, "custom", call->is_custom);
    llmw_buffer_add_literal(out, "}}");
  }
  llmw_end_frame(reply);
}

/* The approval's id is all that every release of the client gives back, so it is the token. */
void llmw_ui_write_approval(llmw_reply *reply, llmw_string call_id, llmw_string token) {
  llmw_write_string(begin_call_event(reply, "tool-approval-request", call_id), "approvalId", token);
  llmw_end_frame(reply);
}

/* ---- The provider's own calls ---- */

static void end_server_event(llmw_reply *reply) {
  llmw_write_flag(&reply->out, "providerExecuted", true);
  llmw_end_frame(reply);
}

void llmw_ui_write_block(llmw_reply *reply, const llmw_reply_part *block) {
  llmw_ui_state *ui = reply->state;
  llmw_server_call call = llmw_server_call_in(reply, &ui->server_calls, block);
  if (call.approval_id.len && *is_known(reply, call.approval_id)) {
    call.id = call.approval_id;
  } else if (call.name.len) {
    llmw_buffer *out = begin_call_event(reply, "tool-input-available", call.id);
    llmw_write_string(out, "toolName", call.name);
    llmw_write_source(out, "input", call.input);
    llmw_write_flag(out, "dynamic", call.is_mcp);
    end_server_event(reply);
    *is_known(reply, call.id) = true;
    if (block->approval.id.len) llmw_ui_write_approval(reply, call.id, block->approval.id);
  }
  if (!call.output.len || !*is_known(reply, call.id)) return;
  if (call.has_failed) {
    llmw_write_word(begin_call_event(reply, "tool-output-error", call.id), "errorText",
                    "The tool failed.");
  } else {
    llmw_write_source(begin_call_event(reply, "tool-output-available", call.id), "output",
                      call.output);
  }
  end_server_event(reply);
}

/* ---- Results ---- */

static void write_file_block(llmw_reply *reply, llmw_json *file) {
  llmw_buffer *out = &reply->out;
  llmw_string type = llmw_json_text_at(file, "mimeType");
  llmw_string data = llmw_json_text_at(file, "data");
  bool is_image = data.len && llmw_text_is(type, "image/*");
  llmw_write_open(out, NULL, '{');
  llmw_write_word(out, "type", is_image ? "image" : "file");
  if (is_image) {
    llmw_write_string(out, "data", data);
    llmw_write_string(out, "mimeType", type);
  } else if (data.len) {
    llmw_ui_write_file(reply, type, data);
  } else {
    llmw_write_string(out, "mediaType", type);
    llmw_write_string(out, "url", llmw_json_text_at(file, "fileUri"));
  }
  llmw_write_text(out, "filename", llmw_json_text_at(file, "displayName"));
  llmw_write_close(out, '}');
}

/* As an MCP result, which is how such a page gets images from the AI SDK too. */
static void write_content(llmw_reply *reply, const llmw_tool_result *result) {
  llmw_buffer *out = &reply->out;
  llmw_write_open(out, "output", '{');
  llmw_write_open(out, "content", '[');
  llmw_write_text_block(out, result->text);
  LLMW_EACH_ITEM (part, result->parts) {
    llmw_json *file = llmw_json_get(part, "inlineData|fileData");
    if (file) write_file_block(reply, file);
    llmw_write_text_block(out, llmw_json_text_at(part, "text"));
  }
  llmw_write_close(out, ']');
  llmw_write_value(out, "structuredContent", result->output);
  llmw_write_close(out, '}');
}

static void write_output(llmw_reply *reply, const llmw_tool_result *result) {
  llmw_buffer *out = begin_call_event(reply, "tool-output-available", result->id);
  if (llmw_json_has_children(result->parts)) {
    write_content(reply, result);
  } else if (!result->output) {
    llmw_write_string(out, "output", result->text);
  } else {
    llmw_write_value(out, "output", result->output);
    /* The model was told something else than the page, and must be told the same again. */
    if (!llmw_text_equal(result->text, llmw_json_source(result->output))) {
      llmw_ui_open_metadata(out);
      llmw_write_string(out, "text", result->text);
      llmw_buffer_add_literal(out, "}}");
    }
  }
  llmw_end_frame(reply);
}

void llmw_ui_write_result(llmw_reply *reply, const llmw_tool_result *result) {
  if (llmw_json_has(reply->context, "calls") && !*is_known(reply, result->id)) return;
  /* The client's state for a denial needs an approval, which a call of this stream has not got. */
  if (result->is_denied && !llmw_part_count(reply)) {
    write_denial(reply, result->id);
  } else if (result->is_error || result->is_denied) {
    llmw_write_string(begin_call_event(reply, "tool-output-error", result->id), "errorText",
                      result->text);
    llmw_end_frame(reply);
  } else {
    write_output(reply, result);
  }
}
