/* A snapshot is the server's own copy of what its pieces add up to. Where the two differ, a piece
 * was lost or came twice. Prose has been delivered by then, so the turn fails; a call takes the
 * copy. */
#include "aggregate/internal.h"

void llmw_report_missing_start(llmw_response *response) {
  llmw_failure_set(&llmw_edit(response)->failure, LLMW_ERROR_TRUNCATED,
                   "The body lacks the start of the answer. Give a resumed stream to the reader "
                   "that has its first part.");
}

void llmw_report_contradiction(llmw_response *response) {
  if (response->may_lack_start) llmw_report_missing_start(response);
  llmw_report_failure(
      response, LLMW_ERROR_TRUNCATED,
      "The stream's pieces do not add up to the server's own copy of the answer, so "
      "some were lost or repeated on the way.");
}

/* The same for a value that a gateway has written anew: 1.0 as 1, other escapes, keys in any order.
 */
static uint64_t hash_of(llmw_json *value) {
  uint64_t hash = value->type;
  LLMW_EACH_ITEM (item, value) hash = llmw_label_number(hash, (int64_t)hash_of(item));
  LLMW_EACH_MEMBER (member, value)
    hash += llmw_label_number(
        llmw_text_hash(hash_of(member), llmw_json_text(llmw_json_key(member))), 0);
  if (value->type != LLMW_JSON_NUMBER) return llmw_text_hash(hash, llmw_json_text(value));
  llmw_string digits = llmw_json_source(value);
  if (llmw_text_contains(digits, ".") && !llmw_text_contains(digits, "e")) {
    while (digits.data[digits.len - 1] == '0') digits.len--;
    digits.len -= digits.data[digits.len - 1] == '.';
  }
  return llmw_text_hash(hash, digits);
}

static bool is_same_arguments(llmw_part *call, llmw_string a, llmw_string b) {
  if (llmw_text_equal(a, b)) return true;
  if (!llmw_takes_json(call) && !llmw_text_is(a, "{*|[{*")) return false;
  llmw_document first = {0};
  llmw_document second = {0};
  bool is_same = llmw_parse_content(call->response, &first, a) &&
                 llmw_parse_content(call->response, &second, b) &&
                 hash_of(llmw_document_root(&first)) == hash_of(llmw_document_root(&second));
  llmw_document_free(&first);
  llmw_document_free(&second);
  return is_same;
}

llmw_string llmw_rest_of_arguments(llmw_part *call, llmw_string whole) {
  llmw_string known = llmw_wire_arguments(call);
  bool is_verbatim = llmw_is_verbatim(call->response);
  if (!call->is_closed && !call->has_snapshot && !call->carry_len && llmw_text_starts(whole, known))
    return llmw_text_from(whole, known.len);
  /* Gateways leave {} in a snapshot that they have not filled in. */
  if (!is_verbatim && (llmw_text_equal_but_for_space(whole, LLMW_LITERAL("{}")) ||
                       is_same_arguments(call, whole, llmw_latest_arguments(call))))
    return LLMW_NO_TEXT;
  if (!call->is_closed) {
    llmw_keep_whole_arguments(call, whole);
    llmw_edit(call)->has_snapshot = true;
  } else if (!is_verbatim && call->now.state == LLMW_STATE_COMPLETE &&
             !is_same_arguments(call, whole, llmw_call_arguments(call, call->now))) {
    llmw_report_contradiction(call->response);
  }
  return LLMW_NO_TEXT;
}

/* Servers trim their copy, and join the pieces of thinking in ways of their own. */
static bool is_same_prose(llmw_part_kind kind, llmw_string a, llmw_string b) {
  if (kind == LLMW_PART_THINKING) return llmw_text_equal_but_for_space(a, b);
  return llmw_text_equal(llmw_text_trim(a), llmw_text_trim(b));
}

llmw_string llmw_rest_of_prose(llmw_part *part, llmw_string known, llmw_string whole) {
  /* It may also cover the parts that follow, if a server numbered each delta as a part, or only
   * what has come since the last, if a server gave several texts one number. */
  llmw_string onwards = llmw_text_from(llmw_buffer_text(part->store), part->start);
  llmw_string unconfirmed = llmw_text_from(known, part->confirmed_len);
  llmw_edit(part)->confirmed_len = known.len;
  if (!part->next_piece && onwards.len > known.len && llmw_text_starts(whole, onwards))
    known = onwards;
  if (!part->is_closed && llmw_text_starts(whole, known)) return llmw_text_from(whole, known.len);
  if (!is_same_prose(part->kind, whole, known) && !is_same_prose(part->kind, whole, onwards) &&
      !is_same_prose(part->kind, whole, unconfirmed))
    llmw_report_contradiction(part->response);
  return LLMW_NO_TEXT;
}

llmw_string llmw_rest_of_kind(llmw_candidate *candidate, llmw_part_kind kind, llmw_string whole) {
  llmw_string known = llmw_buffer_text(&llmw_edit(candidate)->prose[kind]);
  if (llmw_text_starts(whole, known)) return llmw_text_from(whole, known.len);
  if (!is_same_prose(kind, whole, known)) llmw_report_contradiction(candidate->response);
  return LLMW_NO_TEXT;
}

void llmw_confirm_name(llmw_part *part, const llmw_call_fragment *call) {
  llmw_string name = llmw_name_in(call);
  if (!part || !name.len || llmw_text_equal(name, llmw_wire_name(part))) return;
  if (part->is_closed) {
    llmw_report_contradiction(part->response);
  } else {
    llmw_set_call_name(part, llmw_json_text(call->space), name);
  }
}
