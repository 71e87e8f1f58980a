/* A tool call from its name until it is valid or invalid. Arguments are kept as they came and never
 * repaired. */
#include "aggregate/internal.h"
#include "markup/markup.h"
#include "json/write.h"

#define NO_ARGUMENTS LLMW_LITERAL("{}")

enum {
  MADE_UP_DIGITS = 16
};

/* Ids must differ as callers see them, since results are matched by them. */
static void set_distinct_id(llmw_part *part, llmw_string id) {
  llmw_buffer *distinct = llmw_scratch(part->response);
  llmw_buffer_add(distinct, id);
  while (!distinct->failed) {
    llmw_label label = llmw_label_text(LLMW_SCOPE_GIVEN_ID, llmw_buffer_text(distinct));
    size_t *uses = llmw_number_at(part->candidate, label);
    if (!uses || ++*uses == 1) break;
    llmw_buffer_add_char(distinct, '_');
    llmw_buffer_add_number(distinct, *uses);
  }
  llmw_set_detail(part, LLMW_DETAIL_ID, llmw_buffer_text(distinct));
}

/* Approvals are keyed by id, so calls with other arguments must get another. */
static void make_up_id(llmw_part *part, llmw_string arguments) {
  llmw_buffer *text = llmw_scratch(part->response);
  llmw_write_source(text, NULL, arguments);
  uint64_t hash = llmw_label_number(llmw_text_hash(part->id_seed, llmw_buffer_text(text)), 0);
  llmw_buffer_set(text, LLMW_LITERAL(LLMW_MADE_UP_ID));
  for (int i = 0; i < MADE_UP_DIGITS; i++, hash <<= 4) {
    llmw_buffer_add_char(text, "0123456789abcdef"[hash >> 60]);
  }
  llmw_set_detail(part, LLMW_DETAIL_ID, llmw_buffer_text(text));
  llmw_edit(part)->has_made_up_id = true;
}

static void make_up_first_id(llmw_part *part, const llmw_call_fragment *call) {
  uint64_t hash = llmw_label_number(part->candidate->index, part->candidate->calls_begun);
  hash = llmw_text_hash(hash, llmw_stored_string(part->response, part->response->metadata.id));
  hash = llmw_text_hash(hash, llmw_json_text(call->name));
  llmw_edit(part)->id_seed = llmw_text_hash(hash, llmw_json_text(call->salt));
  bool is_text = llmw_json_is(call->arguments, LLMW_JSON_STRING);
  make_up_id(part, is_text ? llmw_json_text(call->arguments) : llmw_json_source(call->arguments));
}

/* No API allows "<|" in a name. It begins a token that the server's parser has missed. */
llmw_string llmw_name_in(const llmw_call_fragment *call) {
  llmw_string name = llmw_json_text(call->name);
  size_t end = llmw_text_find(name, LLMW_LITERAL("<|"));
  return end == LLMW_NOT_FOUND ? name : llmw_text_trim((llmw_string){name.data, end});
}

static bool may_be_repeated(llmw_part *part) {
  return llmw_reads_providers && part->response->settings->tool_tags;
}

void llmw_name_call(llmw_part *part, const llmw_call_fragment *call) {
  if (!part || part->is_closed || part->kind != LLMW_PART_CALL) return;
  llmw_string id = llmw_json_text(call->id);
  llmw_label_part(part, llmw_label_text(LLMW_SCOPE_CALL_ID, id));
  bool has_id = llmw_detail_of(part, LLMW_DETAIL_ID).len > 0;
  if (id.len && (!has_id || part->has_made_up_id)) {
    set_distinct_id(part, id);
    llmw_edit(part)->has_made_up_id = false;
  } else if (!has_id) {
    make_up_first_id(part, call);
  }
  if (!llmw_detail_of(part, LLMW_DETAIL_NAME).len) {
    llmw_set_detail(part, LLMW_DETAIL_NAME, llmw_name_in(call));
  }
  llmw_set_detail(part, LLMW_DETAIL_NAMESPACE, llmw_json_text(call->space));
}

llmw_part *llmw_begin_call(llmw_candidate *candidate, const llmw_call_fragment *call) {
  llmw_part *part = llmw_begin_part(candidate, LLMW_PART_CALL, 0);
  if (!part) return NULL;
  llmw_part *previous = candidate->latest_call;
  if (previous && !previous->now.state) llmw_emit_part(previous, LLMW_CHUNK_TOOL_ARGUMENTS);
  if (!call->is_tagged) llmw_edit(candidate)->latest_call = part;
  llmw_edit(candidate)->calls_begun++;
  llmw_edit(part)->is_custom = call->is_custom;
  llmw_edit(part)->has_end_event = call->has_end_event;
  llmw_edit(part)->is_tagged = call->is_tagged;
  llmw_name_call(part, call);
  if (may_be_repeated(part)) llmw_hide_if_repeat(part);
  return part;
}

llmw_part *llmw_find_call(llmw_candidate *candidate, llmw_json *id) {
  return llmw_find_part(candidate, llmw_label_text(LLMW_SCOPE_CALL_ID, llmw_json_text(id)));
}

llmw_string llmw_call_arguments(llmw_part *call, llmw_view view) {
  llmw_string replacement = llmw_part_detail(call, view, LLMW_DETAIL_JSON);
  return replacement.len && view.state > LLMW_STATE_OPEN ? replacement : llmw_part_text(call, view);
}

static llmw_string latest_arguments(llmw_part *part) {
  return part->whole_arguments.len ? llmw_buffer_text(&part->whole_arguments)
                                   : llmw_part_text(part, part->now);
}

bool llmw_repeats_arguments(llmw_part *part, llmw_string fragment) {
  return llmw_text_equal_but_for_space(latest_arguments(part), fragment);
}

void llmw_keep_whole_arguments(llmw_part *part, llmw_string arguments) {
  if (llmw_count_content(part->response, arguments.len))
    llmw_buffer_set(&llmw_edit(part)->whole_arguments, arguments);
  llmw_check_buffer(part->response, &part->whole_arguments);
}

/* Some servers begin with an empty set of arguments, some end with one or with all of them again,
 * and some send all that there is so far each time. Returns whether the fragment is to be added. */
static bool accept_fragment(llmw_part *part, llmw_string fragment) {
  bool is_empty_set = llmw_text_equal(fragment, NO_ARGUMENTS);
  if (part->is_whole && (is_empty_set || llmw_repeats_arguments(part, fragment))) {
    return false;
  }
  llmw_string known = latest_arguments(part);
  bool has_all = part->now.len && known.data[0] == '{' && llmw_text_starts(fragment, known);
  bool is_placeholder = !part->now.len && is_empty_set;
  if (has_all || is_placeholder || part->whole_arguments.len) {
    llmw_edit(part)->has_placeholder = is_placeholder;
    llmw_keep_whole_arguments(part, has_all || is_placeholder ? fragment : LLMW_NO_TEXT);
  }
  return !is_placeholder;
}

void llmw_add_arguments(llmw_part *part, llmw_string fragment) {
  if (part->is_closed) return;
  if (!llmw_is_verbatim(part->response) && !part->is_custom && !accept_fragment(part, fragment))
    return;
  llmw_add_text(part, fragment);
  if (!part->is_whole &&
      llmw_extent_advance(&llmw_uncounted(part)->extent, llmw_part_text(part, part->now)))
    llmw_edit(part)->is_whole = true;
}

static void emit_validity(llmw_part *part, bool is_valid) {
  if (!part->now.state) llmw_emit_part(part, LLMW_CHUNK_TOOL_ARGUMENTS); /* It was hidden. */
  llmw_chunk_type type = is_valid ? LLMW_CHUNK_TOOL_CALL : LLMW_CHUNK_INVALID_TOOL_CALL;
  if (part->now.state != LLMW_STATE_OPEN) type = LLMW_CHUNK_PART_UPDATE;
  llmw_edit(part)->now.state = is_valid ? LLMW_STATE_COMPLETE : LLMW_STATE_INVALID;
  llmw_emit_part(part, type);
}

/* Closes the call, with what was held back. */
static void close_call(llmw_part *part) {
  llmw_edit(part)->is_closed = true;
  if (part->candidate->deferred_call == part) llmw_edit(part->candidate)->deferred_call = NULL;
  if (part->has_placeholder) llmw_add_text(part, llmw_buffer_text(&part->whole_arguments));
  llmw_edit(part)->has_placeholder = false;
  llmw_flush_text(part);
  if (!part->now.state) llmw_emit_part(part, LLMW_CHUNK_TOOL_ARGUMENTS);
}

/* Takes `json` in place of the call's fragments, if it is JSON. */
static llmw_json *replace_arguments(llmw_part *part, llmw_document *document, llmw_string json) {
  llmw_json *args = llmw_parse_content(part->response, document, json);
  if (!args) return NULL;
  llmw_buffer *sanitized = llmw_scratch(part->response);
  llmw_utf8_add(sanitized, json);
  llmw_set_detail(part, LLMW_DETAIL_JSON, llmw_buffer_text(sanitized));
  return args;
}

/* Closes the call, and takes the server's own whole arguments if its fragments are not JSON.
 * Returns whether the arguments are JSON, or nothing at all. */
static bool close_and_parse(llmw_part *part) {
  close_call(part);
  llmw_string text = llmw_text_trim(llmw_part_text(part, part->now));
  llmw_document document = {0};
  llmw_document inner = {0};
  /* Free text that is too deep to parse is no fault. */
  bool is_free_text = part->is_custom && !llmw_text_is(text, "{*");
  llmw_json *args = is_free_text ? NULL : llmw_parse_content(part->response, &document, text);
  if (!args && !part->is_custom)
    args = replace_arguments(part, &document, llmw_buffer_text(&part->whole_arguments));
  /* Arguments are an object, so a string that holds one has been encoded twice. */
  if (llmw_text_is(llmw_text_trim(llmw_json_text(args)), "{*")) {
    llmw_json *object = replace_arguments(part, &inner, llmw_json_text(args));
    if (object) args = object;
  }
  /* An id stays as it was first given, unless only the arguments can tell this call from another.
   */
  if (part->has_made_up_id && args && !part->response->metadata.id.len)
    make_up_id(part, llmw_json_source(args));
  llmw_edit(part)->has_json_args = args && args->type != LLMW_JSON_NULL;
  bool is_valid = args || !text.len;
  if (may_be_repeated(part)) llmw_edit(part)->is_hidden = is_valid && llmw_is_repeat(part, args);
  llmw_document_free(&inner);
  llmw_document_free(&document);
  llmw_buffer_free(&llmw_edit(part)->whole_arguments);
  return is_valid;
}

bool llmw_has_no_arguments(llmw_part *part) {
  llmw_string arguments = llmw_text_trim(llmw_call_arguments(part, part->now));
  if (part->has_placeholder) arguments = latest_arguments(part);
  return !arguments.len || llmw_text_equal_but_for_space(arguments, NO_ARGUMENTS);
}

void llmw_doubt_call(llmw_part *part) { llmw_edit(part)->is_doubtful = true; }

void llmw_withhold(llmw_part *part) {
  llmw_set_detail(part, LLMW_DETAIL_MEMBERS, LLMW_LITERAL(LLMW_WITHHELD));
}

void llmw_end_call(llmw_part *part, bool is_cut) {
  if (part->is_closed) return;
  bool is_whole = !is_cut || part->has_placeholder || (part->is_whole && !part->is_custom);
  llmw_finalize_call(part, is_whole && llmw_detail_of(part, LLMW_DETAIL_NAME).len);
}

void llmw_finalize_call(llmw_part *part, bool is_valid) {
  if (!part || part->kind != LLMW_PART_CALL) return;
  if (!part->is_closed) {
    /* The arguments of a call known to be invalid are not parsed: they may be past a limit. */
    if (!is_valid) {
      close_call(part);
      llmw_edit(part)->is_hidden = false;
    }
    is_valid = is_valid && (close_and_parse(part) || part->is_custom);
    if (!part->is_hidden) emit_validity(part, is_valid);
  } else if (!is_valid && part->now.state == LLMW_STATE_COMPLETE) {
    emit_validity(part, false);
  }
}

/* In order, so that calls are delivered as they were made. */
void llmw_finalize_whole_calls(llmw_candidate *candidate) {
  for (; candidate->calls_finalized < LLMW_PART_COUNT(candidate->parts);
       llmw_edit(candidate)->calls_finalized++) {
    llmw_part *part = LLMW_PARTS(candidate->parts)[candidate->calls_finalized];
    if (part->kind != LLMW_PART_CALL || part->is_closed) continue;
    bool has_name = llmw_detail_of(part, LLMW_DETAIL_NAME).len > 0;
    if (!part->is_whole || part->is_custom || !has_name) return;
    llmw_end_call(part, false);
  }
}

void llmw_finalize_deferred_call(llmw_candidate *candidate) {
  if (candidate->deferred_call) llmw_end_call(candidate->deferred_call, false);
}
