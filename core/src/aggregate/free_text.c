/* A tool that takes free text, called as a function with one string, `input`. The call's text is
 * that string, which is decoded as it arrives. Its JSON is kept beside, to be judged at the end. */
#include <stdlib.h>

#include "aggregate/internal.h"
#include "json/live.h"

struct llmw_wrapper {
  llmw_buffer json;
  llmw_live_json tokens;
  llmw_buffer key;
  bool is_in_input;
  bool is_past_input; /* Or the text has begun as JSON, since the name came late. */
};

void llmw_wrap_call(llmw_part *call) {
  struct llmw_wrapper *wrapper = call->wrapper ? NULL : calloc(1, sizeof *wrapper);
  if (!wrapper) {
    llmw_edit(call->response)->lacks_memory |= !call->wrapper;
    return;
  }
  wrapper->tokens.max_depth = call->response->settings->max_depth;
  wrapper->is_past_input = call->now.len > 0;
  llmw_buffer_add(&wrapper->json, llmw_part_text(call, call->now));
  llmw_check_buffer(call->response, &wrapper->json);
  llmw_edit(call)->wrapper = wrapper;
  llmw_edit(call)->now.is_custom = true;
}

llmw_string llmw_wire_arguments(llmw_part *call) {
  return call->wrapper ? llmw_buffer_text(&call->wrapper->json) : llmw_part_text(call, call->now);
}

static void read_token(llmw_part *call, const llmw_token *token) {
  struct llmw_wrapper *wrapper = call->wrapper;
  bool is_text = token->type == LLMW_TOKEN_STRING_PIECE || token->type == LLMW_TOKEN_STRING;
  if (wrapper->is_in_input) {
    if (is_text && token->lone_surrogate) llmw_add_text(call, LLMW_LITERAL("\xEF\xBF\xBD"));
    if (is_text) llmw_add_text(call, token->text);
    wrapper->is_past_input = token->type != LLMW_TOKEN_STRING_PIECE;
  } else if (token->type == LLMW_TOKEN_HIDDEN_PIECE || token->type == LLMW_TOKEN_KEY) {
    llmw_buffer_add(&wrapper->key, token->text);
    llmw_check_buffer(call->response, &wrapper->key);
    wrapper->is_in_input = token->type == LLMW_TOKEN_KEY && wrapper->tokens.depth == 1 &&
                           llmw_text_is(llmw_buffer_text(&wrapper->key), "input");
  }
  if (token->type != LLMW_TOKEN_HIDDEN_PIECE) wrapper->key.len = 0;
}

void llmw_add_wrapped_text(llmw_part *call, llmw_string fragment) {
  struct llmw_wrapper *wrapper = call->wrapper;
  if (!wrapper->json.len) llmw_edit(call);
  if (!llmw_count_appended(call->response, fragment.len)) return;
  llmw_buffer_add(&wrapper->json, fragment);
  llmw_check_buffer(call->response, &wrapper->json);
  llmw_token token;
  while (!wrapper->is_past_input && llmw_live_json_next(&wrapper->tokens, &fragment, &token))
    read_token(call, &token);
}

bool llmw_unwrap_text(llmw_part *call, llmw_json *arguments) {
  llmw_json *input = llmw_json_member(arguments, LLMW_LITERAL("input"));
  llmw_string text = llmw_json_text(input);
  llmw_string known = llmw_part_text(call, call->now);
  if (!llmw_json_is(input, LLMW_JSON_STRING) || (!text.len && known.len)) return false;
  if (llmw_text_starts(text, known)) llmw_add_text(call, llmw_text_from(text, known.len));
  llmw_flush_text(call);
  bool has_replacement = llmw_detail_of(call, LLMW_DETAIL_JSON).len;
  if (!has_replacement && llmw_text_equal(text, llmw_part_text(call, call->now))) return true;
  llmw_set_detail(call, LLMW_DETAIL_JSON, text);
  return text.len > 0;
}

void llmw_free_wrapper(struct llmw_wrapper *wrapper) {
  if (!wrapper) return;
  llmw_buffer_free(&wrapper->json);
  llmw_buffer_free(&wrapper->key);
  free(wrapper);
}
