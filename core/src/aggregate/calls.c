/* A tool call from its name until it is valid or invalid. Arguments are kept as they came and never
 * repaired. */
#include "aggregate/internal.h"
#include "schema/optional_nulls.h"
#include "json/write.h"

#define NO_ARGUMENTS LLMW_LITERAL("{}")

enum {
  MADE_UP_DIGITS = 16,
  SHORTEST_UNIQUE_ID = 16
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

void llmw_salt_ids(llmw_response *response, llmw_json *event, const char *key) {
  if (!response->id_salt && !response->has_started)
    llmw_edit(response)->id_salt = llmw_label_text(1, llmw_json_source(llmw_json_get(event, key)));
}

static void make_up_first_id(llmw_part *part, const llmw_call_fragment *call) {
  uint64_t hash = llmw_label_number(part->candidate->index, part->candidate->calls_begun);
  hash = llmw_text_hash(hash, llmw_stored_string(part->response, part->response->metadata.id));
  hash = llmw_text_hash(hash, llmw_json_text(call->name));
  if (call->is_tagged) hash ^= part->response->id_salt;
  llmw_edit(part)->id_seed = llmw_text_hash(hash, llmw_json_text(call->salt));
  bool is_text = llmw_json_is(call->arguments, LLMW_JSON_STRING);
  make_up_id(part, is_text ? llmw_json_text(call->arguments) : llmw_json_source(call->arguments));
}

/* Some servers of open models give every response one id, or one of a thousand. Their calls come as
 * markup, or over Chat, which has no end event. */
static bool may_share_response_id(llmw_part *call) {
  size_t len = call->response->metadata.id.len;
  return !len || (len < SHORTEST_UNIQUE_ID && !call->has_end_event);
}

/* No API allows "<|" in a name. It begins a token that the server's parser has missed. */
llmw_string llmw_name_in(const llmw_call_fragment *call) {
  llmw_string name = llmw_json_text(call->name);
  size_t end = llmw_text_find(name, LLMW_LITERAL("<|"));
  return end == LLMW_NOT_FOUND ? name : llmw_text_trim((llmw_string){name.data, end});
}

llmw_string llmw_wire_name(llmw_part *part) {
  return part->alias.len ? llmw_stored_string(part->response, part->alias)
                         : llmw_detail_of(part, LLMW_DETAIL_NAME);
}

void llmw_set_call_name(llmw_part *part, llmw_string space, llmw_string name) {
  llmw_response *response = part->response;
  llmw_json *tool = llmw_is_verbatim(response)
                        ? NULL
                        : llmw_declared_tool(&response->settings->declared_tools, space, name);
  if (tool && tool != part->tool) {
    llmw_edit(part)->tool = tool;
    llmw_edit(part)->alias = llmw_store_string(response, name);
    if (!part->now.is_custom && llmw_json_matches(tool, "kind", "custom")) llmw_wrap_call(part);
  }
  llmw_set_detail(part, LLMW_DETAIL_NAME, tool ? llmw_json_text_at(tool, "name") : name);
  llmw_set_detail(part, LLMW_DETAIL_NAMESPACE, tool ? llmw_json_text_at(tool, "namespace") : space);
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
  if (!llmw_wire_name(part).len || call->space)
    llmw_set_call_name(part, llmw_json_text(call->space), llmw_name_in(call));
}

llmw_part *llmw_begin_call(llmw_candidate *candidate, const llmw_call_fragment *call) {
  llmw_part *part = llmw_begin_part(candidate, LLMW_PART_CALL, 0);
  if (!part) return NULL;
  llmw_part *previous = candidate->latest_call;
  if (previous && !previous->now.state) llmw_emit_part(previous, LLMW_CHUNK_TOOL_ARGUMENTS);
  if (!call->is_tagged) llmw_edit(candidate)->latest_call = part;
  llmw_edit(candidate)->calls_begun++;
  llmw_edit(part)->now.is_custom = call->is_custom;
  llmw_edit(part)->has_end_event = call->has_end_event;
  llmw_edit(part)->is_tagged = call->is_tagged;
  llmw_name_call(part, call);
  const llmw_stage *stage = llmw_stage_of(part->response);
  if (stage) llmw_edit(part)->is_hidden = stage->may_be_repeat(part);
  return part;
}

llmw_part *llmw_find_call(llmw_candidate *candidate, llmw_json *id) {
  return llmw_find_part(candidate, llmw_label_text(LLMW_SCOPE_CALL_ID, llmw_json_text(id)));
}

llmw_string llmw_call_arguments(llmw_part *call, llmw_view view) {
  llmw_string replacement = llmw_part_detail(call, view, LLMW_DETAIL_JSON);
  return replacement.len && view.state > LLMW_STATE_OPEN ? replacement : llmw_part_text(call, view);
}

llmw_string llmw_latest_arguments(llmw_part *part) {
  return part->whole_arguments.len ? llmw_buffer_text(&part->whole_arguments)
                                   : llmw_wire_arguments(part);
}

bool llmw_repeats_arguments(llmw_part *part, llmw_string fragment) {
  return llmw_text_equal_but_for_space(llmw_latest_arguments(part), fragment);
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
  llmw_string known = llmw_latest_arguments(part);
  bool has_begun = llmw_wire_arguments(part).len > 0;
  bool has_all = has_begun && known.data[0] == '{' && llmw_text_starts(fragment, known);
  bool is_placeholder = !has_begun && is_empty_set;
  if (has_all || is_placeholder || part->whole_arguments.len) {
    llmw_edit(part)->has_placeholder = is_placeholder;
    llmw_edit(part)->has_snapshot = false;
    llmw_keep_whole_arguments(part, has_all || is_placeholder ? fragment : LLMW_NO_TEXT);
  }
  return !is_placeholder;
}

void llmw_add_fragment(llmw_part *part, llmw_string fragment) {
  (part->wrapper ? llmw_add_wrapped_text : llmw_add_text)(part, fragment);
}

void llmw_add_arguments(llmw_part *part, llmw_string fragment) {
  if (part->is_closed) return;
  if (!llmw_is_verbatim(part->response) && llmw_takes_json(part) &&
      !accept_fragment(part, fragment))
    return;
  llmw_add_fragment(part, fragment);
  /* Without memory, the text may have become shorter than what has been scanned of it. */
  if (!part->is_whole && !part->response->lacks_memory &&
      llmw_extent_advance(&llmw_uncounted(part)->extent, llmw_wire_arguments(part)))
    llmw_edit(part)->is_whole = true;
}

static void emit_validity(llmw_part *part, bool is_valid) {
  if (!part->now.state) llmw_emit_part(part, LLMW_CHUNK_TOOL_ARGUMENTS); /* It was hidden. */
  llmw_chunk_type type = is_valid ? LLMW_CHUNK_TOOL_CALL : LLMW_CHUNK_INVALID_TOOL_CALL;
  if (part->now.state != LLMW_STATE_OPEN) type = LLMW_CHUNK_PART_UPDATE;
  llmw_edit(part)->now.state = is_valid ? LLMW_STATE_COMPLETE : LLMW_STATE_INVALID;
  llmw_emit_part(part, type);
}

static void replace_arguments(llmw_part *part, llmw_string text) {
  llmw_buffer *sanitized = llmw_scratch(part->response);
  llmw_utf8_add(sanitized, text);
  llmw_set_detail(part, LLMW_DETAIL_JSON, llmw_buffer_text(sanitized));
}

/* Closes the call, with what was held back. */
static void close_call(llmw_part *part) {
  llmw_edit(part)->is_closed = true;
  if (part->candidate->deferred_call == part) llmw_edit(part->candidate)->deferred_call = NULL;
  if (part->has_placeholder) llmw_add_fragment(part, llmw_buffer_text(&part->whole_arguments));
  llmw_edit(part)->has_placeholder = false;
  llmw_flush_text(part);
  if (part->has_snapshot) replace_arguments(part, llmw_buffer_text(&part->whole_arguments));
  if (!part->now.state) llmw_emit_part(part, LLMW_CHUNK_TOOL_ARGUMENTS);
}

/* Takes `json` in place of the call's fragments, if it is JSON. */
static llmw_json *replace_if_json(llmw_part *part, llmw_document *document, llmw_string json) {
  llmw_json *args = llmw_parse_content(part->response, document, json);
  if (args) replace_arguments(part, json);
  return args;
}

/* Free text may be JSON too. If it is too deep to parse, that is no fault. */
static llmw_json *parse_arguments(llmw_part *part, llmw_document *document, llmw_string text,
                                  bool is_free_text) {
  text = llmw_text_trim(text);
  if (is_free_text && !llmw_text_is(text, "{*")) return NULL;
  return llmw_parse_content(part->response, document, text);
}

static void drop_optional_nulls(llmw_part *part, llmw_json *args) {
  llmw_buffer kept = {0};
  if (llmw_write_without_optional_nulls(&kept, args, llmw_json_get(part->tool, "parameters")))
    replace_arguments(part, llmw_buffer_text(&kept));
  llmw_check_buffer(part->response, &kept);
  llmw_buffer_free(&kept);
}

/* Closes the call. It takes the server's own copy of the arguments if that differs, and any whole
 * one if the fragments are not JSON. Returns whether they are JSON, free text or nothing at all. */
static bool close_and_parse(llmw_part *part) {
  close_call(part);
  llmw_string whole = llmw_buffer_text(&part->whole_arguments);
  llmw_string text = part->has_snapshot ? whole : llmw_wire_arguments(part);
  llmw_document document = {0};
  llmw_document inner = {0};
  llmw_json *args = parse_arguments(part, &document, text, !llmw_takes_json(part));
  if (!args && llmw_takes_json(part)) args = replace_if_json(part, &document, whole);
  bool is_valid = args || !llmw_text_trim(text).len || !llmw_takes_json(part);
  /* Arguments are an object, so a string that holds one has been encoded twice. */
  if (llmw_text_is(llmw_text_trim(llmw_json_text(args)), "{*")) {
    llmw_json *object = replace_if_json(part, &inner, llmw_json_text(args));
    if (object) args = object;
  }
  /* An id stays as it was first given, unless only the arguments can tell this call from another.
   */
  if (part->has_made_up_id && args && may_share_response_id(part))
    make_up_id(part, llmw_json_source(args));
  const llmw_stage *stage = llmw_stage_of(part->response);
  if (stage) llmw_edit(part)->is_hidden = is_valid && stage->is_repeat(part, args);
  if (part->wrapper) {
    is_valid = llmw_unwrap_text(part, args);
    if (!is_valid) replace_arguments(part, llmw_latest_arguments(part));
    llmw_string replacement = llmw_detail_of(part, LLMW_DETAIL_JSON);
    text = replacement.len ? replacement : llmw_part_text(part, part->now);
    args = parse_arguments(part, &document, text, true);
  } else if (args && llmw_json_flag(part->tool, "strict")) {
    drop_optional_nulls(part, args);
  }
  llmw_edit(part)->has_json_args = args && args->type != LLMW_JSON_NULL;
  llmw_document_free(&inner);
  llmw_document_free(&document);
  return is_valid;
}

bool llmw_has_no_arguments(llmw_part *part) {
  llmw_string arguments = llmw_text_trim(llmw_latest_arguments(part));
  return !arguments.len || llmw_text_equal_but_for_space(arguments, NO_ARGUMENTS);
}

void llmw_mark_custom(llmw_part *part) { llmw_edit(part)->now.is_custom = true; }
void llmw_doubt_call(llmw_part *part) { llmw_edit(part)->is_doubtful = true; }

void llmw_withhold(llmw_part *part) {
  llmw_set_detail(part, LLMW_DETAIL_MEMBERS, LLMW_LITERAL(LLMW_WITHHELD));
}

void llmw_end_call(llmw_part *part, bool is_cut) {
  if (part->is_closed) return;
  bool is_whole = !is_cut || part->has_placeholder || (part->is_whole && llmw_takes_json(part));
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
    is_valid = is_valid && close_and_parse(part);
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
    if (!part->is_whole || !llmw_takes_json(part) || !has_name) return;
    llmw_end_call(part, false);
  }
}

void llmw_finalize_deferred_call(llmw_candidate *candidate) {
  if (candidate->deferred_call) llmw_end_call(candidate->deferred_call, false);
}
