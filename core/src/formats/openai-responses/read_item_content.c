/* What an output item holds. A message or a reasoning item can hold several texts, its slots: the
 * head is the first of them. */
#include "formats/annotations.h"
#include "formats/media.h"
#include "formats/openai-responses/read_items.h"
#include "json/write.h"

#define CALL_SUFFIX LLMW_LITERAL("_call")

/* An item's slots are a list, which may begin with its head. */
typedef struct slot_links {
  llmw_part *first; /* This and the next are on the head. */
  llmw_part *last;
  llmw_part *next;
} slot_links;

LLMW_DEFINE_STATE(slot_links, part)

/* A built-in tool that the client runs. */
static bool is_client_tool(llmw_json *item) {
  llmw_json *type = llmw_json_get(item, "type");
  if (llmw_json_is_word(type, "shell_call"))
    return !llmw_json_matches(item, "environment.type", "container*");
  llmw_string name = llmw_json_text(type);
  if (llmw_json_matches(item, "execution", "client") && name.len > CALL_SUFFIX.len &&
      llmw_text_equal(llmw_text_from(name, name.len - CALL_SUFFIX.len), CALL_SUFFIX))
    return !llmw_json_is_word(type, "function_call|custom_tool_call");
  return llmw_json_is_word(type, "computer_call|local_shell_call|apply_patch_call");
}

llmw_part_kind llmw_item_kind(llmw_json *item) {
  llmw_json *type = llmw_json_get(item, "type");
  if (!type || llmw_json_is_word(type, "message")) return LLMW_PART_TEXT;
  if (llmw_json_is_word(type, "reasoning")) return LLMW_PART_THINKING;
  if (llmw_json_is_word(type, "image_generation_call")) return LLMW_PART_MEDIA;
  bool is_call = llmw_json_is_word(type, "function_call|custom_tool_call") || is_client_tool(item);
  return is_call ? LLMW_PART_CALL : LLMW_PART_BLOCK;
}

/* `name` is room for the name of a built-in tool: its type without "_call". */
static llmw_call_fragment call_of(llmw_json *item, llmw_json *name) {
  llmw_call_fragment call = {.id = llmw_json_get(item, "call_id|id"),
                             .name = llmw_json_get(item, "name"),
                             .space = llmw_json_get(item, "namespace"),
                             .has_end_event = true};
  call.arguments = llmw_json_get(item, "arguments|input|action|actions|operation");
  call.is_custom = llmw_json_matches(item, "type", "custom_tool_call|response.custom_tool_call*");
  if (is_client_tool(item)) {
    llmw_string type = llmw_json_text_at(item, "type");
    *name = llmw_json_string((llmw_string){type.data, type.len - CALL_SUFFIX.len});
    call.name = name;
    call.is_custom = true;
    if (!call.arguments) call.arguments = item;
  }
  return call;
}

/* Keeps what the item needs in order to be sent back. */
static void keep_fields(llmw_part *head, llmw_json *item) {
  if (llmw_kind_of(head) == LLMW_PART_TEXT) {
    llmw_keep_fields(head, item, "type|object|role|status|content", NULL);
    llmw_set_member(head, "phase", llmw_json_get(item, "phase"));
  } else if (llmw_kind_of(head) == LLMW_PART_THINKING) {
    llmw_keep_fields(head, item, "encrypted_content", NULL);
  } else if (llmw_kind_of(head) == LLMW_PART_CALL && is_client_tool(item)) {
    llmw_keep_fields(head, item, "call_id", NULL);
  } else if (llmw_kind_of(head) == LLMW_PART_CALL) {
    llmw_keep_fields(head, item,
                     llmw_is_custom_call(head) ? "status|call_id|name|input"
                                               : "type|object|status|call_id|name|arguments",
                     NULL);
  }
}

llmw_part *llmw_begin_item(llmw_candidate *candidate, llmw_part_kind kind, llmw_json *item) {
  if (kind == LLMW_PART_BLOCK) {
    return llmw_begin_block(candidate, llmw_json_text_at(item, "type"), item);
  }
  llmw_json name;
  llmw_call_fragment call = call_of(item, &name);
  llmw_part *head = kind == LLMW_PART_CALL ? llmw_begin_call(candidate, &call)
                                           : llmw_begin_part(candidate, kind, 0);
  if (!head || llmw_json_matches(item, "type", "response.*")) return head; /* A delta came first. */
  if (kind == LLMW_PART_THINKING) llmw_keep_if_empty(head);
  keep_fields(head, item);
  return head;
}

static llmw_label slot_label(llmw_part *head, bool is_summary, int64_t index) {
  llmw_label list =
      llmw_label_number(is_summary ? SCOPE_SUMMARY : SCOPE_CONTENT, llmw_serial_of(head));
  return llmw_label_number(list, index < 0 ? 0 : index);
}

llmw_part *llmw_item_slot(llmw_part *head, llmw_part_kind kind, bool is_summary, int64_t index) {
  if (!head) return NULL;
  llmw_label label = slot_label(head, is_summary, index);
  llmw_part *slot = llmw_find_part(llmw_candidate_of(head), label);
  if (llmw_kind_of(slot) == kind) return slot;
  llmw_part *last = slot_links_of(head)->last;
  slot = llmw_kind_of(head) == kind && !last ? head
                                             : llmw_begin_part(llmw_candidate_of(head), kind, 0);
  if (!slot) return NULL;
  llmw_label_part(slot, label);
  *(last ? &slot_links_mut(last)->next : &slot_links_mut(head)->first) = slot;
  slot_links_mut(head)->last = slot;
  if (slot != head && llmw_kind_of(head) == LLMW_PART_TEXT) llmw_copy_details(slot, head);
  return slot;
}

static llmw_part_kind entry_kind(llmw_part *head, llmw_json *entry) {
  if (llmw_kind_of(head) == LLMW_PART_THINKING ||
      llmw_json_matches(entry, "type", "reasoning_text")) {
    return LLMW_PART_THINKING;
  }
  if (llmw_json_matches(entry, "type", "refusal")) return LLMW_PART_REFUSAL;
  return llmw_json_has(entry, "transcript") ? LLMW_PART_TRANSCRIPT : LLMW_PART_TEXT;
}

static bool has_slot(llmw_part *head, bool is_summary, int64_t index) {
  return llmw_find_part(llmw_candidate_of(head), slot_label(head, is_summary, index)) != NULL;
}

/* Once deltas have come, a list adds only what follows on from them: servers do not always put a
 * text in the list and at the index that its deltas named. */
static void fill_slots(llmw_part *head, llmw_json *list, bool is_summary, bool had_deltas) {
  if (llmw_json_is(list, LLMW_JSON_STRING) && !had_deltas) llmw_fill(head, list);
  int64_t index = 0;
  LLMW_EACH_ITEM (entry, list) {
    if (had_deltas && !has_slot(head, is_summary, index)) {
      bool was_skipped = !entry->is_last && has_slot(head, is_summary, index + 1);
      if (was_skipped && llmw_json_get(entry, "text|refusal|transcript"))
        llmw_report_contradiction(llmw_response_of(llmw_candidate_of(head)));
      if (!index && !was_skipped) return;
    }
    llmw_part *slot = llmw_item_slot(head, entry_kind(head, entry), is_summary, index++);
    if (!slot) return;
    if (!llmw_has_input(slot)) {
      llmw_add_extra(llmw_candidate_of(head), LLMW_EXTRA_CUSTOM, "logprobs",
                     llmw_json_get(entry, "logprobs"));
    }
    llmw_fill(slot, llmw_json_get(entry, "text|refusal|transcript"));
    LLMW_EACH_ITEM (annotation, llmw_json_get(entry, "annotations")) {
      llmw_read_annotation(llmw_candidate_of(head), slot, annotation, LLMW_UNIT_CODE_POINTS);
    }
  }
}

static void finish_prose(llmw_part *head, llmw_json *item) {
  bool had_deltas = llmw_has_input(head);
  for (llmw_part *slot = slot_links_of(head)->first; slot; slot = slot_links_of(slot)->next)
    had_deltas |= llmw_has_input(slot);
  /* Each copy is encrypted afresh, and any whole one will do. */
  if (!llmw_detail_of(head, LLMW_DETAIL_SIGNATURE).len) {
    llmw_set_signature(head, llmw_json_get(item, "encrypted_content"));
  }
  fill_slots(head, llmw_json_get(item, "summary"), true, had_deltas);
  fill_slots(head, llmw_json_get(item, "content"), false, had_deltas);
  for (llmw_part *slot = slot_links_of(head)->first; slot; slot = slot_links_of(slot)->next)
    llmw_close_part(slot);
  if (had_deltas || llmw_has_text(head))
    llmw_close_part(head); /* Else the final snapshot may have its text. */
}

static void finish_call(llmw_part *head, llmw_json *item) {
  llmw_json name;
  llmw_call_fragment call = call_of(item, &name);
  llmw_name_call(head, &call);
  llmw_confirm_name(head, &call);
  llmw_fill(head, call.arguments);
  if (llmw_json_matches(item, "status", "incomplete|failed")) llmw_finalize_call(head, false);
  /* Built-in tools and some gateways say this of a call in a response that is completed. */
  if (llmw_is_open(head) && llmw_json_matches(item, "status", "in_progress|queued")) {
    llmw_doubt_call(head);
  } else {
    llmw_close_part(head);
  }
}

static void finish_image(llmw_part *head, llmw_json *item) {
  llmw_part *image = llmw_begin_image(llmw_candidate_of(head), llmw_json_get(item, "result"));
  llmw_keep_fields(image, item, "result", NULL);
  llmw_close_part(image ? image : llmw_begin_item(llmw_candidate_of(head), LLMW_PART_BLOCK, item));
  llmw_close_part(head);
}

static void ask_for_approval(llmw_part *part, llmw_json *item) {
  llmw_buffer members = {0};
  llmw_buffer_add_literal(&members, "{\"approvalRequest\":{");
  llmw_write_string(&members, "id", llmw_json_text_at(item, "id"));
  llmw_write_string(&members, "name", llmw_json_text_at(item, "name"));
  llmw_write_string(&members, "arguments", llmw_json_text_at(item, "arguments"));
  llmw_write_text(&members, "serverLabel", llmw_json_text_at(item, "server_label"));
  llmw_buffer_add_literal(&members, "}}");
  if (llmw_check_buffer(llmw_response_of(llmw_candidate_of(part)), &members))
    llmw_set_detail(part, LLMW_DETAIL_MEMBERS, llmw_buffer_text(&members));
  llmw_buffer_free(&members);
}

void llmw_finish_item(llmw_part *head, llmw_json *item) {
  if (!head) return;
  if (llmw_is_open(head)) keep_fields(head, item);
  if (llmw_kind_of(head) < LLMW_PART_CALL) {
    finish_prose(head, item);
  } else if (!llmw_is_open(head) && llmw_kind_of(head) != LLMW_PART_CALL) {
    return; /* A closed call can still be withdrawn. */
  } else if (llmw_kind_of(head) == LLMW_PART_CALL) {
    finish_call(head, item);
  } else if (llmw_kind_of(head) == LLMW_PART_MEDIA) {
    finish_image(head, item);
  } else {
    llmw_replace_block(head, item);
    if (llmw_json_matches(item, "type", "mcp_approval_request")) ask_for_approval(head, item);
    llmw_close_part(head);
  }
}
