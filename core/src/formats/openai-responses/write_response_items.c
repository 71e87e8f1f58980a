/* The output items of a Responses answer, and those of them that come whole. */
#include "formats/openai-responses/write_response.h"

llmw_buffer *llmw_begin_item_event(llmw_reply *reply, const char *type) {
  const llmw_output_items *items = reply->state;
  llmw_buffer *out = llmw_begin_responses_event(reply, type);
  llmw_write_source(out, "item_id", llmw_buffer_text(&items->id));
  llmw_write_count(out, "output_index", (int64_t)items->done_count);
  return out;
}

llmw_json *llmw_own_fields(llmw_reply *reply, llmw_document *document,
                           const llmw_reply_part *part) {
  bool is_own = part->dialect == LLMW_DIALECT_OPENAI_RESPONSES && part->fields.len;
  return is_own ? llmw_parse_for(reply, document, part->fields) : NULL;
}

void llmw_name_item(llmw_reply *reply, llmw_json *fields, const char *prefix) {
  llmw_output_items *items = reply->state;
  llmw_string id = llmw_json_text_at(fields, "id");
  llmw_buffer *out = &items->id;
  out->len = 0;
  if (id.len && !(*llmw_number_for(reply, &items->used_ids, id, 0))++) {
    llmw_write_string(out, NULL, id);
  } else {
    llmw_buffer_add_char(out, '"');
    llmw_buffer_add_literal(out, prefix);
    llmw_buffer_add(out, reply->stream_id);
    llmw_buffer_add_char(out, '_');
    llmw_buffer_add_number(out, reply->turn);
    llmw_buffer_add_char(out, '_');
    llmw_buffer_add_number(out, items->done_count);
    llmw_buffer_add_char(out, '"');
  }
  llmw_check_memory(reply, out);
}

void llmw_open_output_item(llmw_reply *reply, llmw_buffer *item, const char *type) {
  const llmw_output_items *items = reply->state;
  llmw_write_open(item, NULL, '{');
  llmw_write_source(item, "id", llmw_buffer_text(&items->id));
  llmw_write_word(item, "type", type);
}

static void write_item_event(llmw_reply *reply, const char *type, const llmw_buffer *item) {
  const llmw_output_items *items = reply->state;
  llmw_check_memory(reply, item);
  if (items->is_whole) return;
  llmw_buffer *out = llmw_begin_responses_event(reply, type);
  llmw_write_count(out, "output_index", (int64_t)items->done_count);
  llmw_write_key(out, "item");
  llmw_buffer_add(out, llmw_buffer_text(item));
  llmw_end_frame(reply);
}

void llmw_announce_item(llmw_reply *reply, llmw_buffer *item) {
  write_item_event(reply, "response.output_item.added", item);
  llmw_buffer_free(item);
}

void llmw_complete_item(llmw_reply *reply, llmw_buffer *item) {
  llmw_output_items *items = reply->state;
  write_item_event(reply, "response.output_item.done", item);
  llmw_write_key(&items->done, NULL);
  llmw_buffer_add(&items->done, llmw_buffer_text(item));
  llmw_check_memory(reply, &items->done);
  items->done_count++;
  llmw_buffer_free(item);
}

static void add_at_once(llmw_reply *reply, llmw_buffer *item) {
  llmw_write_close(item, '}');
  write_item_event(reply, "response.output_item.added", item);
  llmw_complete_item(reply, item);
}

static void add_image(llmw_reply *reply, const llmw_reply_part *part, llmw_json *fields) {
  llmw_buffer item = {0};
  llmw_name_item(reply, fields, "ig_");
  llmw_open_output_item(reply, &item, "image_generation_call");
  llmw_write_word(&item, "status", "completed");
  llmw_write_string(&item, "output_format", llmw_text_from(part->name, LLMW_LITERAL("image/").len));
  llmw_write_members(&item, fields, "id|type|status|output_format|result");
  llmw_write_string(&item, "result", part->text);
  add_at_once(reply, &item);
}

void llmw_add_whole_item(llmw_reply *reply, const llmw_reply_part *part) {
  llmw_document document = {0};
  if (part->kind == LLMW_PART_MEDIA) {
    llmw_end_prose_item(reply);
    add_image(reply, part, llmw_own_fields(reply, &document, part));
  } else if (part->kind == LLMW_PART_BLOCK && part->dialect == LLMW_DIALECT_OPENAI_RESPONSES) {
    llmw_buffer item = {0};
    llmw_end_prose_item(reply);
    llmw_write_open(&item, NULL, '{');
    llmw_write_members(&item, llmw_parse_for(reply, &document, part->text), NULL);
    add_at_once(reply, &item);
  }
  llmw_document_free(&document);
}

/* ---- Calls ---- */

static const struct call_row {
  const char *type;
  const char *id_prefix;
  const char *key;
  const char *delta_event;
  const char *done_event;
} call_rows[] = {
    {"function_call", "fc_", "arguments", "response.function_call_arguments.delta",
     "response.function_call_arguments.done"},
    {"custom_tool_call", "ctc_", "input", "response.custom_tool_call_input.delta",
     "response.custom_tool_call_input.done"},
};

static void write_call(llmw_reply *reply, llmw_buffer *item, const llmw_reply_part *call,
                       llmw_json *fields, bool is_done) {
  const struct call_row *row = &call_rows[call->is_custom];
  llmw_open_output_item(reply, item, row->type);
  llmw_write_word(item, "status", is_done ? "completed" : "in_progress");
  llmw_write_string(item, "call_id", call->id);
  llmw_write_string(item, "name", call->name);
  llmw_write_text(item, "namespace", call->space);
  llmw_write_string(item, row->key, is_done ? call->text : LLMW_NO_TEXT);
  llmw_write_members(item, fields, "id|type|status|call_id|name|namespace|arguments|input");
  /* Or Codex would pass plain arguments on as content that only OpenAI can read. */
  if (call->dialect != LLMW_DIALECT_OPENAI_RESPONSES && !call->is_custom &&
      llmw_json_flag(reply->context, "wantsEncryption"))
    llmw_write_source(item, "encrypted_function_args", LLMW_LITERAL("[]"));
  llmw_write_close(item, '}');
}

static void add_declared_call(llmw_reply *reply, const llmw_reply_part *call, llmw_json *fields) {
  const llmw_output_items *items = reply->state;
  const struct call_row *row = &call_rows[call->is_custom];
  llmw_buffer item = {0};
  /* OpenAI refuses an id whose prefix is another kind's, as when free text went as a function. */
  bool is_same_kind = call->is_custom == llmw_json_matches(fields, "type", "custom_tool_call");
  llmw_name_item(reply, is_same_kind ? fields : NULL, row->id_prefix);
  if (!items->is_whole) {
    write_call(reply, &item, call, fields, false);
    llmw_announce_item(reply, &item);
    llmw_write_string(llmw_begin_item_event(reply, row->delta_event), "delta", call->text);
    llmw_end_frame(reply);
    llmw_write_string(llmw_begin_item_event(reply, row->done_event), "name", call->name);
    llmw_write_string(&reply->out, row->key, call->text);
    llmw_end_frame(reply);
  }
  write_call(reply, &item, call, fields, true);
  llmw_complete_item(reply, &item);
}

/* The model was given the client's `tool_search` as a function. */
static void add_tool_search(llmw_reply *reply, const llmw_reply_part *call) {
  llmw_buffer item = {0};
  llmw_document arguments = {0};
  llmw_name_item(reply, NULL, "tsc_");
  llmw_open_output_item(reply, &item, "tool_search_call");
  llmw_write_word(&item, "status", "completed");
  llmw_write_word(&item, "execution", "client");
  llmw_write_string(&item, "call_id", call->id);
  llmw_write_value(&item, "arguments", llmw_parse_for(reply, &arguments, call->text));
  add_at_once(reply, &item);
  llmw_document_free(&arguments);
}

static void add_call(llmw_reply *reply, const llmw_reply_part *call) {
  llmw_document document = {0};
  llmw_json *fields = llmw_own_fields(reply, &document, call);
  llmw_json *type = llmw_json_get(fields, "type");
  if (type && !llmw_json_is_word(type, "function_call|custom_tool_call")) {
    llmw_buffer item = {0}; /* A built-in tool's, which is all in its fields. */
    llmw_write_open(&item, NULL, '{');
    llmw_write_members(&item, fields, "call_id");
    llmw_write_string(&item, "call_id", call->id);
    add_at_once(reply, &item);
  } else if (llmw_json_flag(reply->context, "searchesTools") && !call->space.len &&
             llmw_text_is(call->name, "tool_search")) {
    add_tool_search(reply, call);
  } else {
    add_declared_call(reply, call, fields);
  }
  llmw_document_free(&document);
}

/* Some clients drop a reasoning item that nothing follows, so the envelope comes before the calls.
 */
void llmw_add_last_items(llmw_reply *reply) {
  const llmw_output_items *items = reply->state;
  llmw_end_prose_item(reply);
  llmw_annotate_late(reply);
  llmw_string envelope = llmw_seal_rest(reply, 0);
  /* This API's own items have all that an envelope would, if no reasoning is bound to them. */
  if (envelope.len && (items->has_reasoning || reply->dialect != LLMW_DIALECT_OPENAI_RESPONSES)) {
    llmw_buffer item = {0};
    llmw_name_item(reply, NULL, "rs_");
    llmw_open_output_item(reply, &item, "reasoning");
    llmw_write_source(&item, "summary", LLMW_LITERAL("[]"));
    llmw_write_string(&item, "encrypted_content", envelope);
    add_at_once(reply, &item);
  }
  for (size_t i = 0; i < llmw_part_count(reply); i++) {
    llmw_reply_part part = llmw_part_in(reply, i);
    if (part.kind == LLMW_PART_CALL) add_call(reply, &part);
  }
}
