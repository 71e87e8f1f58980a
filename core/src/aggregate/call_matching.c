/* Which call a fragment belongs to. Servers leave out the index, send 0 for every call, repeat or
 * change the id, and repeat, delay or split the name; so all three are hints, to be weighed against
 * whether the arguments so far are whole. */
#include "aggregate/internal.h"

static bool is_whole(llmw_part *part) {
  return part->is_closed || part->is_whole || part->has_placeholder;
}

static llmw_string arguments_of(const llmw_call_fragment *fragment) {
  llmw_json *arguments = fragment->arguments;
  bool is_text = !arguments || arguments->type == LLMW_JSON_STRING;
  return llmw_text_trim(is_text ? llmw_json_text(arguments) : llmw_json_source(arguments));
}

static bool is_other_name(llmw_part *part, const llmw_call_fragment *fragment) {
  return fragment->name && llmw_wire_name(part).len &&
         !llmw_text_equal(llmw_wire_name(part), llmw_name_in(fragment));
}

/* Whether the fragment brings a second set of arguments, or another name, to a whole call. */
static bool starts_another_call(llmw_part *part, const llmw_call_fragment *fragment) {
  if (!is_whole(part)) return false;
  llmw_string arguments = arguments_of(fragment);
  return is_other_name(part, fragment) ||
         (!part->has_placeholder && llmw_text_is(arguments, "{*") &&
          !llmw_repeats_arguments(part, arguments));
}

/* Whether the fragment can only be the middle of the arguments that `part` has begun. */
static bool continues_arguments(llmw_part *part, const llmw_call_fragment *fragment) {
  llmw_string arguments = arguments_of(fragment);
  return !is_whole(part) && llmw_wire_arguments(part).len && !is_other_name(part, fragment) &&
         arguments.len && arguments.data[0] != '{';
}

static bool continues_under_new_id(llmw_part *part, const llmw_call_fragment *fragment) {
  if (!fragment->name) return !starts_another_call(part, fragment);
  bool lacked_identity =
      !llmw_wire_name(part).len || (part->has_made_up_id && !is_other_name(part, fragment));
  return (lacked_identity && !is_whole(part)) || continues_arguments(part, fragment);
}

static llmw_part *match_labelled(llmw_candidate *candidate, const llmw_call_fragment *fragment,
                                 llmw_part *at_index, llmw_label index_and_id) {
  llmw_part *current = fragment->index < 0 ? candidate->latest_call : at_index;
  llmw_part *with_id = llmw_find_part(candidate, index_and_id);
  if (!with_id) with_id = llmw_find_call(candidate, fragment->id);
  if (with_id) {
    if (!fragment->name) return with_id;
    bool is_new_index = fragment->index >= 0 && !at_index;
    bool has_more = arguments_of(fragment).len && !is_whole(with_id);
    if (is_new_index) return has_more && !is_other_name(with_id, fragment) ? with_id : NULL;
    return starts_another_call(with_id, fragment) ? NULL : with_id;
  }
  if (!current) return NULL;
  if (fragment->id) return continues_under_new_id(current, fragment) ? current : NULL;
  if (fragment->index < 0 && is_other_name(current, fragment)) return NULL;
  return starts_another_call(current, fragment) ? NULL : current;
}

static void extend_name(llmw_part *part, llmw_string piece) {
  llmw_buffer *name = llmw_scratch(part->response);
  llmw_string known = llmw_wire_name(part);
  if (!llmw_text_starts(piece, known)) llmw_buffer_add(name, known);
  llmw_buffer_add(name, piece);
  llmw_set_call_name(part, LLMW_NO_TEXT, llmw_buffer_text(name));
}

llmw_part *llmw_match_call(llmw_candidate *candidate, const llmw_call_fragment *fragment) {
  if (!candidate) return NULL;
  llmw_label index =
      fragment->index < 0 ? 0 : llmw_label_number(LLMW_SCOPE_CALL_INDEX, fragment->index);
  llmw_label index_and_id =
      llmw_label_text(llmw_label_number(LLMW_SCOPE_CALL_INDEX_AND_ID, fragment->index),
                      llmw_json_text(fragment->id));
  llmw_part *part = llmw_find_part(candidate, index);
  llmw_part *latest = candidate->latest_call;
  if (fragment->id || fragment->name) {
    part = match_labelled(candidate, fragment, part, index_and_id);
  } else if (!part && !fragment->arguments) {
    return NULL;
  } else if (!part && latest && (!index || !is_whole(latest))) {
    part = latest;
  }

  if (part) {
    if (is_other_name(part, fragment) && !part->has_input && !part->is_closed) {
      extend_name(part, llmw_name_in(fragment));
    }
    llmw_name_call(part, fragment);
  } else {
    llmw_finalize_whole_calls(candidate);
    part = llmw_begin_call(candidate, fragment);
  }
  llmw_label_part(part, index);
  llmw_label_part(part, index_and_id);
  return part;
}

bool llmw_is_same_call(llmw_part *call, llmw_json *name, llmw_json *arguments) {
  return llmw_text_equal(llmw_json_text(name), llmw_wire_name(llmw_edit(call))) &&
         llmw_repeats_arguments(call, llmw_json_source(arguments));
}
