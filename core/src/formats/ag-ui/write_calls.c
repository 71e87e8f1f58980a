/* AG-UI's calls, interrupts and results. Its client runs any call that it is shown, so it gets each
 * whole, and none that may not run. */
#include "formats/ag-ui/call_ids.h"
#include "formats/ag-ui/write_response.h"
#include "relay/values.h"

static size_t *count_of(llmw_reply *reply, llmw_string id) {
  llmw_ag_state *ag = reply->state;
  return llmw_number_for(reply, &ag->calls, id, 0);
}

static size_t *is_hidden(llmw_reply *reply, llmw_string id) {
  llmw_ag_state *ag = reply->state;
  return llmw_number_for(reply, &ag->calls, id, 1);
}

static void write_call_id(llmw_reply *reply, llmw_buffer *out, llmw_string id) {
  size_t count = *count_of(reply, id);
  llmw_buffer unique = {0};
  llmw_buffer_add(&unique, id);
  if (count > 1) {
    llmw_buffer_add_literal(&unique, LLMW_AG_UI_REPEAT_MARK);
    llmw_buffer_add_number(&unique, count);
  }
  llmw_write_buffer(out, "toolCallId", &unique);
  llmw_check_memory(reply, &unique);
  llmw_buffer_free(&unique);
}

static llmw_buffer *begin_call_event(llmw_reply *reply, const char *type, llmw_string id) {
  llmw_buffer *out = llmw_ag_begin_event(reply, type);
  write_call_id(reply, out, id);
  return out;
}

/* The client keeps an event's metadata with its call or message. Two '}' close it. */
static void open_metadata(llmw_buffer *out) {
  llmw_write_open(out, "metadata", '{');
  llmw_write_open(out, "llmweave", '{');
}

/* ---- Calls ---- */

static void write_call(llmw_reply *reply, const llmw_reply_part *call, bool is_providers) {
  llmw_ag_prepare_for_call(reply);
  ++*count_of(reply, call->id);
  llmw_buffer *out = begin_call_event(reply, "TOOL_CALL_START", call->id);
  llmw_write_string(out, "toolCallName", call->name);
  llmw_ag_write_latest_id(reply, "parentMessageId");
  if (call->space.len || call->is_custom || is_providers) {
    open_metadata(out);
    llmw_write_text(out, "namespace", call->space);
    llmw_write_flag(out, "custom", call->is_custom);
    llmw_write_flag(out, "providerExecuted", is_providers);
    llmw_buffer_add_literal(out, "}}");
  }
  llmw_end_frame(reply);
  llmw_write_string(begin_call_event(reply, "TOOL_CALL_ARGS", call->id), "delta", call->text);
  llmw_end_frame(reply);
  begin_call_event(reply, "TOOL_CALL_END", call->id);
  llmw_end_frame(reply);
}

void llmw_ag_write_call(llmw_reply *reply, const llmw_reply_part *call) {
  *is_hidden(reply, call->id) = !call->is_runnable;
  if (call->is_runnable) write_call(reply, call, false);
}

/* ---- Approval ---- */

/* Only an interrupt's id comes back, so it is TOKEN:CALL_ID. */
void llmw_ag_add_interrupt(llmw_reply *reply, llmw_string call_id, llmw_string token) {
  llmw_ag_state *ag = reply->state;
  llmw_buffer *out = &ag->interrupts;
  llmw_buffer id = {0};
  llmw_buffer_add(&id, token);
  llmw_buffer_add_char(&id, ':');
  llmw_buffer_add(&id, call_id);
  llmw_write_open(out, NULL, '{');
  llmw_write_buffer(out, "id", &id);
  llmw_write_word(out, "reason", "tool_call");
  write_call_id(reply, out, call_id);
  llmw_write_source(out, "responseSchema",
                    LLMW_LITERAL("{\"type\":\"object\",\"properties\":{\"approved\":{\"type\":"
                                 "\"boolean\"},\"reason\":{\"type\":\"string\"}},"
                                 "\"required\":[\"approved\"]}"));
  llmw_write_close(out, '}');
  llmw_check_memory(reply, &id);
  llmw_check_memory(reply, out);
  llmw_buffer_free(&id);
}

void llmw_ag_write_provider_approval(llmw_reply *reply, const llmw_provider_approval *approval) {
  llmw_reply_part call = {.id = approval->id, .name = approval->name, .text = approval->arguments};
  write_call(reply, &call, true);
  llmw_ag_add_interrupt(reply, approval->id, LLMW_NO_TEXT);
}

/* ---- Results ---- */

static void write_file_part(llmw_buffer *out, llmw_json *file) {
  llmw_string type = llmw_json_text_at(file, "mimeType");
  bool is_medium = llmw_text_is(type, "image/*|audio/*|video/*");
  llmw_write_open(out, NULL, '{');
  llmw_write_string(out, "type",
                    is_medium ? (llmw_string){type.data, sizeof "image" - 1}
                              : LLMW_LITERAL("document"));
  llmw_write_open(out, "source", '{');
  llmw_write_word(out, "type",
                  llmw_json_get(file, "data")                            ? "data"
                  : llmw_json_matches(file, "fileUri", "http:*|https:*") ? "url"
                                                                         : "file");
  llmw_write_string(out, "value", llmw_json_text_at(file, "data|fileUri"));
  llmw_write_string(out, "mimeType", type);
  llmw_write_close(out, '}');
  if (llmw_json_get(file, "displayName")) {
    llmw_write_open(out, "metadata", '{');
    llmw_write_string(out, "filename", llmw_json_text_at(file, "displayName"));
    llmw_write_close(out, '}');
  }
  llmw_write_close(out, '}');
}

static void write_content(llmw_buffer *out, const llmw_tool_result *result) {
  if (!llmw_json_has_children(result->parts)) {
    llmw_write_string(out, "content", result->text);
    return;
  }
  llmw_write_open(out, "content", '[');
  llmw_write_text_block(out, result->text);
  LLMW_EACH_ITEM (part, result->parts) {
    llmw_json *file = llmw_json_get(part, "inlineData|fileData");
    if (file) write_file_part(out, file);
    llmw_write_text_block(out, llmw_json_text_at(part, "text"));
  }
  llmw_write_close(out, ']');
}

static void write_result(llmw_reply *reply, const llmw_tool_result *result, bool is_decision) {
  llmw_buffer *out = begin_call_event(reply, "TOOL_CALL_RESULT", result->id);
  llmw_write_made_id(reply, "messageId", "", (int64_t)reply->frame_count);
  llmw_write_word(out, "role", "tool");
  write_content(out, result);
  if (result->output || result->is_error || is_decision) {
    open_metadata(out);
    llmw_write_value(out, "output", result->output);
    llmw_write_flag(out, "isError", result->is_error);
    if (is_decision) llmw_write_bool(out, "approved", !result->is_denied);
    llmw_buffer_add_literal(out, "}}");
  }
  llmw_end_frame(reply);
}

void llmw_ag_write_result(llmw_reply *reply, const llmw_tool_result *result) {
  if (!*is_hidden(reply, result->id)) write_result(reply, result, result->is_denied);
}

void llmw_ag_continue_calls(llmw_reply *reply) {
  LLMW_EACH_ITEM (id, llmw_json_get(reply->context, "callIds"))
    ++*count_of(reply, llmw_json_text(id));
  LLMW_EACH_ITEM (decision, llmw_json_get(reply->context, "decisions")) {
    llmw_tool_result result = {.id = llmw_json_text_at(decision, "id"),
                               .text = llmw_json_text_at(decision, "reason"),
                               .is_denied = !llmw_json_flag(decision, "approved")};
    write_result(reply, &result, true);
  }
}
