/* Chat has no event that starts an answer, so a second one shows only by several signs together.
 * Groq changes the id in mid-answer and Perplexity at the end, some servers give the role or a
 * finish reason in every delta, and some give the role again with their usage or a call. */
#include "formats/openai-chat/read_response.h"

#define CONTENT "content|reasoning_content|reasoning|tool_calls"

/* What a new id would mean. It takes a role that stands out, or content after the finish. */
static llmw_start start_of(llmw_candidate *first, llmw_json *event, llmw_json *choice) {
  llmw_json *delta = llmw_json_get(choice, "delta");
  bool has_finished = llmw_finish_reason_of(first).len;
  /* A proxy may retry without streaming. */
  if (!delta)
    return llmw_json_get(choice, has_finished ? "text" : "message") ? LLMW_LIKELY_START
                                                                    : LLMW_NO_START;
  bool has_content = llmw_json_get(delta, CONTENT);
  if (has_finished) return has_content ? LLMW_POSSIBLE_START : LLMW_NO_START;
  if (!llmw_json_get(delta, "role")) {
    if (!chat_state_of(first)->omits_role) chat_state_mut(first)->omits_role = true;
    return LLMW_NO_START;
  }
  if (llmw_json_get(choice, "finish_reason") || llmw_json_get(event, "usage")) return LLMW_NO_START;
  bool stands_out = chat_state_of(first)->omits_role || !has_content;
  return stands_out ? LLMW_POSSIBLE_START : LLMW_UNLIKELY_START;
}

static bool repeats_start(llmw_candidate *first, llmw_json *delta) {
  return llmw_repeats_start(first, LLMW_PART_TEXT, llmw_json_get(delta, "content")) ||
         llmw_repeats_start(first, LLMW_PART_THINKING,
                            llmw_json_get(delta, "reasoning_content|reasoning"));
}

/* Another first call, which a server that gives every call index 0 would send without a new role.
 */
static bool repeats_first_call(llmw_candidate *first, llmw_json *call) {
  return llmw_json_count(call, "index") == 0 && llmw_json_get(call, "function.name") &&
         llmw_json_get(call, "id") && llmw_has_input(llmw_latest_call(first)) &&
         !llmw_find_call(first, llmw_json_get(call, "id"));
}

/* With any id: a role again, and then content after the finish, or the first words once more. */
static bool begins_again(llmw_candidate *first, llmw_json *event, llmw_json *choice) {
  llmw_json *delta = llmw_json_get(choice, "delta");
  bool has_finished = llmw_finish_reason_of(first).len;
  chat_state before = *chat_state_of(first);
  bool has_role = llmw_json_get(delta, "role");
  if (has_finished && before.marks_only_its_end && repeats_start(first, delta)) return true;
  if (!has_role && !before.has_reopened && before.omitted_role_last) return false;
  llmw_json *content = llmw_json_get(delta, CONTENT);
  if (!content || (content->type == LLMW_JSON_ARRAY && !llmw_json_has_children(content))) {
    if (has_role && llmw_part_at(first, 0)) chat_state_mut(first)->has_reopened = true;
    return false;
  }
  if (!before.marks_only_its_end && !has_finished && !llmw_json_get(choice, "finish_reason"))
    chat_state_mut(first)->marks_only_its_end = true;
  if (before.has_reopened || before.omitted_role_last == has_role) {
    chat_state_mut(first)->has_reopened = false;
    chat_state_mut(first)->omitted_role_last = !has_role;
  }
  llmw_json *call = llmw_json_first(llmw_json_get(delta, "tool_calls"), LLMW_JSON_ARRAY);
  if (!(has_role || before.has_reopened) || llmw_json_count(call, "index") > 0) return false;
  if (has_finished) return before.omits_role || (before.marks_only_its_end && !call);
  if (before.has_reopened && before.omitted_role_last && repeats_first_call(first, call))
    return true;
  bool stands_out = before.omitted_role_last ||
                    llmw_has_left_steady_id(llmw_response_of(first), llmw_json_get(event, "id"));
  return stands_out && repeats_start(first, delta);
}

bool llmw_check_chat_start(llmw_response *response, llmw_json *event) {
  llmw_candidate *first = llmw_first_candidate(response);
  llmw_json *choice = llmw_json_first(llmw_json_get(event, "choices"), LLMW_JSON_ARRAY);
  bool is_first = llmw_json_count(choice, "index") <= 0;
  llmw_start start = is_first ? start_of(first, event, choice) : LLMW_NO_START;
  if (!llmw_check_id(response, llmw_json_get(event, "id"), start)) return false;
  if (!is_first || !begins_again(first, event, choice)) return true;
  llmw_report_second_answer(response);
  return false;
}
