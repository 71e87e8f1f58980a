/* A tool call from its name to its verdict. Arguments are kept as they came and never repaired. */
#include "aggregate/internal.h"

#define NO_ARGUMENTS LLMW_LITERAL("{}")

enum {
  MADE_UP_DIGITS = 16
};

/* Ids must differ as callers see them, since results are matched by them. */
static void give_id(llmw_part *part, llmw_string id) {
  llmw_buffer *distinct = llmw_scratch(part->response);
  llmw_utf8_add(distinct, id);
  while (!distinct->failed) {
    llmw_label label = llmw_label_text(LLMW_SCOPE_GIVEN_ID, llmw_buffer_text(distinct));
    size_t earlier = llmw_tally(part->candidate, label);
    if (!earlier) break;
    llmw_buffer_add_char(distinct, '_');
    llmw_buffer_add_number(distinct, earlier + 1);
  }
  llmw_set_detail(part, LLMW_DETAIL_ID, llmw_buffer_text(distinct));
}

static void make_up_id(llmw_part *part, const llmw_call_fragment *call) {
  uint64_t hash = llmw_label_number(part->candidate->index, part->serial);
  hash = llmw_text_hash(hash, llmw_note_text(part->response, part->response->facts.id));
  hash = llmw_text_hash(hash, llmw_json_text(call->name));
  hash = llmw_label_number(llmw_text_hash(hash, llmw_json_text(call->salt)), 0);
  llmw_buffer *id = llmw_scratch(part->response);
  llmw_buffer_add_literal(id, LLMW_MADE_UP_ID);
  for (int i = 0; i < MADE_UP_DIGITS; i++, hash <<= 4) {
    llmw_buffer_add_char(id, "0123456789abcdef"[hash >> 60]);
  }
  llmw_set_detail(part, LLMW_DETAIL_ID, llmw_buffer_text(id));
  part->has_made_up_id = true;
}

void llmw_name_call(llmw_part *part, const llmw_call_fragment *call) {
  if (!part || part->is_closed || part->kind != LLMW_PART_CALL) return;
  llmw_string id = llmw_json_text(call->id);
  llmw_tag(part, llmw_label_text(LLMW_SCOPE_CALL_ID, id));
  bool has_id = llmw_part_detail(part, part->now, LLMW_DETAIL_ID).len > 0;
  if (id.len && (!has_id || part->has_made_up_id)) {
    give_id(part, id);
    part->has_made_up_id = false;
  } else if (!has_id) {
    make_up_id(part, call);
  }
  if (!llmw_part_detail(part, part->now, LLMW_DETAIL_NAME).len) {
    llmw_set_detail(part, LLMW_DETAIL_NAME, llmw_json_text(call->name));
  }
}

llmw_part *llmw_begin_call(llmw_candidate *candidate, const llmw_call_fragment *call) {
  llmw_part *part = llmw_begin(candidate, LLMW_PART_CALL, 0);
  if (!part) return NULL;
  llmw_part *previous = candidate->latest_call;
  if (previous && !previous->now.state) llmw_tell(previous, LLMW_CHUNK_TOOL_ARGUMENTS);
  candidate->latest_call = part;
  part->is_custom = call->is_custom;
  llmw_name_call(part, call);
  return part;
}

llmw_part *llmw_find_call(llmw_candidate *candidate, llmw_json *id) {
  return llmw_find(candidate, llmw_label_text(LLMW_SCOPE_CALL_ID, llmw_json_text(id)));
}

llmw_string llmw_call_arguments(const llmw_part *call, llmw_view view) {
  llmw_string replacement = llmw_part_detail(call, view, LLMW_DETAIL_JSON);
  return replacement.len ? replacement : llmw_part_text(call, view);
}

static llmw_string latest_arguments(const llmw_part *part) {
  return part->spare.len ? llmw_buffer_text(&part->spare) : llmw_part_text(part, part->now);
}

bool llmw_repeats_arguments(const llmw_part *part, llmw_string fragment) {
  return llmw_text_equal_but_for_space(latest_arguments(part), fragment);
}

void llmw_keep_spare(llmw_part *part, llmw_string arguments) {
  if (llmw_afford(part->response, arguments.len)) llmw_buffer_set(&part->spare, arguments);
  llmw_check(part->response, &part->spare);
}

/* Some servers begin with an empty set of arguments, some end with one or with all of them again,
 * and some send all that there is so far each time. Returns whether the fragment is to be added. */
static bool weigh_fragment(llmw_part *part, llmw_string fragment) {
  bool is_empty_set = llmw_text_equal(fragment, NO_ARGUMENTS);
  if (part->extent.is_closed && (is_empty_set || llmw_repeats_arguments(part, fragment))) {
    return false;
  }
  llmw_string known = latest_arguments(part);
  bool has_all = part->now.len && known.data[0] == '{' && llmw_text_starts(fragment, known);
  part->has_placeholder = !part->now.len && is_empty_set;
  part->spare.len = 0;
  if (has_all || part->has_placeholder) llmw_keep_spare(part, fragment);
  return !part->has_placeholder;
}

void llmw_add_arguments(llmw_part *part, llmw_string fragment) {
  if (part->is_closed) return;
  if (!part->is_custom && !part->response->is_verbatim && !weigh_fragment(part, fragment)) return;
  llmw_add_text(part, fragment);
  llmw_extent_advance(&part->extent, llmw_part_text(part, part->now));
}

static void tell_verdict(llmw_part *part, bool is_valid) {
  if (!part->now.state) llmw_tell(part, LLMW_CHUNK_TOOL_ARGUMENTS);
  llmw_chunk_type type = is_valid ? LLMW_CHUNK_TOOL_CALL : LLMW_CHUNK_INVALID_TOOL_CALL;
  if (part->now.state != LLMW_STATE_OPEN) type = LLMW_CHUNK_PART_UPDATE;
  part->now.state = is_valid ? LLMW_STATE_COMPLETE : LLMW_STATE_INVALID;
  llmw_tell(part, type);
}

/* Closes the call, with what was held back. */
static void take_in_rest(llmw_part *part) {
  llmw_forbid_replay(part->response);
  part->is_closed = true;
  if (part->candidate->deferred_call == part) part->candidate->deferred_call = NULL;
  if (part->has_placeholder) llmw_add_text(part, llmw_buffer_text(&part->spare));
  llmw_flush_text(part);
}

/* Takes in what was held back, and the server's own whole arguments if its fragments are not JSON.
 * Returns whether the arguments are JSON, or nothing at all. */
static bool seal(llmw_part *part) {
  take_in_rest(part);
  llmw_string spare = llmw_buffer_text(&part->spare);
  llmw_string text = llmw_text_trim(llmw_part_text(part, part->now));
  llmw_document document = {0};
  /* Free text that is too deep to parse is no fault. */
  bool is_free_text = part->is_custom && !llmw_text_is(text, "{*");
  llmw_json *args = is_free_text ? NULL : llmw_parse_content(part->response, &document, text);
  if (!args && !part->is_custom && (args = llmw_parse_content(part->response, &document, spare))) {
    llmw_set_detail(part, LLMW_DETAIL_JSON, spare);
  }
  part->has_json_args = args && args->type != LLMW_JSON_NULL;
  bool is_sound = args || !text.len;
  llmw_document_free(&document);
  llmw_buffer_free(&part->spare);
  return is_sound;
}

void llmw_end_call(llmw_part *part, bool is_cut) {
  if (part->is_closed) return;
  bool is_whole = !is_cut || part->has_placeholder || (part->extent.is_closed && !part->is_custom);
  llmw_settle_call(part, is_whole && llmw_part_detail(part, part->now, LLMW_DETAIL_NAME).len);
}

void llmw_settle_call(llmw_part *part, bool is_valid) {
  if (!part || part->kind != LLMW_PART_CALL) return;
  if (!part->is_closed) {
    /* The arguments of a call known to be invalid are not parsed: they may be past a limit. */
    if (!is_valid) take_in_rest(part);
    tell_verdict(part, is_valid && (seal(part) || part->is_custom));
  } else if (!is_valid && part->now.state == LLMW_STATE_COMPLETE) {
    llmw_forbid_replay(part->response);
    tell_verdict(part, false);
  }
}

/* In order, so that calls are delivered as they were made. */
void llmw_settle_whole_calls(llmw_candidate *candidate) {
  for (; candidate->calls_settled < LLMW_PART_COUNT(candidate->parts); candidate->calls_settled++) {
    llmw_part *part = LLMW_PARTS(candidate->parts)[candidate->calls_settled];
    if (part->kind != LLMW_PART_CALL || part->is_closed) continue;
    bool has_name = llmw_part_detail(part, part->now, LLMW_DETAIL_NAME).len > 0;
    if (!part->extent.is_closed || part->is_custom || !has_name) return;
    llmw_end_call(part, false);
  }
}

void llmw_settle_deferred_call(llmw_candidate *candidate) {
  if (candidate->deferred_call) llmw_end_call(candidate->deferred_call, false);
}
