/* The messages and reasoning items of a Responses answer. Clients take the last message for the
 * whole answer, so text that a provider cut into blocks, as around citations, is joined. */
#include "formats/openai-responses/write_response.h"

/* An entry is one of an item's `content` or `summary`. */
typedef struct llmw_prose_row {
  const char *entry_type;
  const char *text_key;
  const char *index_key;
  const char *entry_added;
  const char *entry_done;
  const char *text_delta;
  const char *text_done;
} llmw_prose_row;

static const llmw_prose_row text_row = {"output_text",
                                        "text",
                                        "content_index",
                                        "response.content_part.added",
                                        "response.content_part.done",
                                        "response.output_text.delta",
                                        "response.output_text.done"};
static const llmw_prose_row refusal_row = {"refusal",
                                           "refusal",
                                           "content_index",
                                           "response.content_part.added",
                                           "response.content_part.done",
                                           "response.refusal.delta",
                                           "response.refusal.done"};
static const llmw_prose_row thinking_row = {"summary_text",
                                            "text",
                                            "summary_index",
                                            "response.reasoning_summary_part.added",
                                            "response.reasoning_summary_part.done",
                                            "response.reasoning_summary_text.delta",
                                            "response.reasoning_summary_text.done"};

static void write_entry(const llmw_output_items *items, llmw_buffer *out, const char *key) {
  llmw_write_open(out, key, '{');
  llmw_write_word(out, "type", items->open->entry_type);
  llmw_write_string(out, items->open->text_key, llmw_buffer_text(&items->text));
  if (items->open == &text_row) {
    llmw_write_open(out, "annotations", '[');
    llmw_buffer_add(out, llmw_buffer_text(&items->annotations));
    llmw_write_close(out, ']');
  }
  llmw_write_close(out, '}');
}

static llmw_buffer *begin_entry_event(llmw_reply *reply, const char *type) {
  const llmw_output_items *items = reply->state;
  llmw_buffer *out = llmw_begin_item_event(reply, type);
  llmw_write_count(out, items->open->index_key, (int64_t)items->entry_count);
  return out;
}

static void write_entry_event(llmw_reply *reply, const char *type) {
  const llmw_output_items *items = reply->state;
  if (items->is_whole) return;
  write_entry(items, begin_entry_event(reply, type), "part");
  llmw_end_frame(reply);
}

static void write_text_event(llmw_reply *reply, const char *type, const char *key,
                             llmw_string text) {
  const llmw_output_items *items = reply->state;
  if (items->is_whole) return;
  llmw_buffer *out = begin_entry_event(reply, type);
  llmw_write_string(out, key, text);
  if (items->open == &text_row) llmw_write_source(out, "logprobs", LLMW_LITERAL("[]"));
  llmw_end_frame(reply);
}

static void end_entry(llmw_reply *reply) {
  llmw_output_items *items = reply->state;
  const llmw_prose_row *row = items->open;
  if (!items->has_entry) return;
  if (row == &text_row) llmw_annotate_message(reply);
  write_text_event(reply, row->text_done, row->text_key, llmw_buffer_text(&items->text));
  write_entry_event(reply, row->entry_done);
  write_entry(items, &items->entries, NULL);
  llmw_check_memory(reply, &items->entries);
  items->entry_count++;
  items->has_entry = false;
  items->text.len = items->annotations.len = 0;
}

/* Leaves its object open. */
static void write_item(llmw_reply *reply, llmw_buffer *out, const char *status) {
  const llmw_output_items *items = reply->state;
  bool is_message = items->open != &thinking_row;
  llmw_open_output_item(reply, out, is_message ? "message" : "reasoning");
  if (is_message) {
    llmw_write_word(out, "status", status);
    llmw_write_word(out, "role", "assistant");
    llmw_write_text(out, "phase", llmw_part_in(reply, items->first_part).phase);
  }
  llmw_write_open(out, is_message ? "content" : "summary", '[');
  llmw_buffer_add(out, llmw_buffer_text(&items->entries));
  if (items->has_entry) write_entry(items, out, NULL);
  llmw_write_close(out, ']');
}

void llmw_write_open_item(llmw_reply *reply, llmw_buffer *out, const char *status) {
  const llmw_output_items *items = reply->state;
  if (!items->open) return;
  write_item(reply, out, status);
  llmw_write_close(out, '}');
}

void llmw_end_prose_item(llmw_reply *reply) {
  llmw_output_items *items = reply->state;
  if (!items->open) return;
  llmw_reply_part last = llmw_part_in(reply, items->last_part);
  llmw_buffer item = {0};
  end_entry(reply);
  write_item(reply, &item, last.is_cut ? "incomplete" : "completed");
  if (items->open == &thinking_row)
    llmw_write_text(&item, "encrypted_content", llmw_seal(reply, &last));
  llmw_write_close(&item, '}');
  llmw_complete_item(reply, &item);
  if (items->open == &text_row)
    items->cited.annotations_end = items->done.len - LLMW_LITERAL("]}]}").len;
  items->open = NULL;
  items->entries.len = items->entry_count = 0;
}

/* Where this API wrote the answer, its items stay as they were. */
static bool is_other_item(llmw_reply *reply, const llmw_reply_part *part, llmw_json *fields) {
  const llmw_output_items *items = reply->state;
  llmw_reply_part first = llmw_part_in(reply, items->first_part);
  return !llmw_text_equal(first.phase, part->phase) ||
         (fields && !llmw_text_equal(first.fields, part->fields));
}

void llmw_begin_prose_item(llmw_reply *reply, const llmw_reply_part *part) {
  llmw_output_items *items = reply->state;
  const llmw_prose_row *row = part->kind == LLMW_PART_REFUSAL ? &refusal_row : &text_row;
  if (part->kind == LLMW_PART_THINKING) row = &thinking_row;
  llmw_document document = {0};
  llmw_json *fields = llmw_own_fields(reply, &document, part);
  if (items->open != row || is_other_item(reply, part, fields)) {
    llmw_buffer item = {0};
    llmw_end_prose_item(reply);
    llmw_name_item(reply, fields, row == &thinking_row ? "rs_" : "msg_");
    items->open = row;
    items->first_part = part->number;
    items->has_reasoning |= row == &thinking_row;
    llmw_write_open_item(reply, &item, "in_progress");
    llmw_announce_item(reply, &item);
  } else if (row == &thinking_row) {
    end_entry(reply);
  }
  items->last_part = part->number;
  llmw_document_free(&document);
}

void llmw_add_to_prose_item(llmw_reply *reply, const llmw_reply_part *part, llmw_string text) {
  (void)part;
  llmw_output_items *items = reply->state;
  if (!items->has_entry) write_entry_event(reply, items->open->entry_added);
  items->has_entry = true;
  llmw_buffer_add(&items->text, text);
  llmw_check_memory(reply, &items->text);
  write_text_event(reply, items->open->text_delta, "delta", text);
}
