/* Gemini's parts. A stream has no block boundaries, so text flows on from event to event; but a
 * signature must go back on exactly the part that it came on, which therefore stands alone. */
#include "formats/gemini/read_response.h"

#define SIGNATURE "thoughtSignature|thought_signature"

const llmw_spelling llmw_gemini_spelling = {.is_camel_case = true,
                                            .data_keys = "args|response|part_metadata|parsed",
                                            .byte_keys = "data|thought_signature"};

void llmw_free_gemini_state(void *state) {
  gemini_state *freed = state;
  llmw_buffer_free(&freed->path);
  llmw_buffer_free(&freed->sources);
  llmw_map_free(&freed->seen_lists);
}

static void keep_details(llmw_part *part, llmw_json *holder, const char *except,
                         llmw_json *content) {
  llmw_set_signature(part, llmw_json_get(holder, SIGNATURE));
  llmw_keep_fields(part, holder, except, content);
}

static void end_call(llmw_part *call) {
  llmw_end_partial_args(call);
  llmw_close_part(call);
}

/* The earlier call with the same id, name and arguments. */
static llmw_part *repeated_call(llmw_candidate *candidate, llmw_json *call) {
  llmw_part *part = llmw_find_call(candidate, llmw_json_get(call, "id"));
  llmw_json *args = llmw_json_get(call, "args");
  return part && args && llmw_is_same_call(part, llmw_json_get(call, "name"), args) ? part : NULL;
}

llmw_part *llmw_read_gemini_call(llmw_candidate *candidate, llmw_json *call, llmw_json *holder) {
  llmw_json *name = llmw_json_get(call, "name");
  llmw_part *part = llmw_latest_call(candidate);
  if (name) {
    llmw_part *earlier = repeated_call(candidate, call);
    llmw_set_signature(earlier, llmw_json_get(holder, SIGNATURE));
    if (earlier) return NULL;
    end_call(part);
    part =
        llmw_begin_call(candidate, &(llmw_call_fragment){.id = llmw_json_get(call, "id"),
                                                         .name = name,
                                                         .arguments = llmw_json_get(call, "args"),
                                                         .has_end_event = true});
  }
  if (!llmw_is_open(part)) return NULL;
  keep_details(part, holder, "functionCall|function_call|" SIGNATURE, NULL);
  llmw_append(part, llmw_json_get(call, "args"));
  LLMW_EACH_ITEM (entry, llmw_json_get(call, "partialArgs")) llmw_add_partial_arg(part, entry);
  if (!llmw_json_flag(call, "willContinue")) end_call(part);
  return part;
}

static void read_text(llmw_candidate *candidate, llmw_json *holder, bool follows_text) {
  llmw_json *text = llmw_json_get(holder, "text");
  bool is_signed = llmw_json_get(holder, SIGNATURE) != NULL;
  if (!text && !is_signed) return;
  llmw_part_kind kind = llmw_json_flag(holder, "thought") ? LLMW_PART_THINKING : LLMW_PART_TEXT;
  llmw_part *part = is_signed || follows_text ? llmw_begin_part(candidate, kind, 0)
                                              : llmw_current_or_new_part(candidate, kind);
  keep_details(part, holder, "text|thought|" SIGNATURE, NULL);
  llmw_append(part, text);
  if (is_signed) llmw_close_part(part);
}

/* The member of a part that holds a block of any other kind. */
static llmw_json *block_in(llmw_json *holder) {
  llmw_json *media = llmw_json_get(holder, "inlineData|fileData");
  if (llmw_json_is(media, LLMW_JSON_OBJECT)) return media;
  LLMW_EACH_MEMBER (value, holder) {
    bool is_detail = llmw_text_contains(llmw_json_text(llmw_json_key(value)),
                                        "metadata|mediaresolution|mediaprocessing");
    if (value->type == LLMW_JSON_OBJECT && !is_detail) return value;
  }
  return NULL;
}

static void read_block(llmw_candidate *candidate, llmw_json *holder, llmw_json *block) {
  llmw_json *key = llmw_json_key(block);
  llmw_json *data =
      llmw_json_is_word(key, "inlineData|inline_data") ? llmw_json_get(block, "data") : NULL;
  llmw_string mime_type = llmw_json_text_at(block, "mimeType|mime_type");
  llmw_part *part = data ? llmw_begin_media(candidate, mime_type, data)
                         : llmw_begin_block(candidate, llmw_json_text(key), block);
  keep_details(part, holder, "text|thought|" SIGNATURE, block);
  llmw_set_member(part, "thought", llmw_json_get(holder, "thought"));
  llmw_close_part(part);
}

void llmw_read_gemini_parts(llmw_candidate *candidate, llmw_json *parts) {
  bool follows_text = false;
  LLMW_EACH_ITEM (holder, parts) {
    llmw_json *call = llmw_json_get(holder, "functionCall|function_call");
    llmw_json *block = call || llmw_json_get(holder, "text") ? NULL : block_in(holder);
    if (call) {
      llmw_read_gemini_call(candidate, call, holder);
    } else if (block) {
      read_block(candidate, holder, block);
    } else {
      read_text(candidate, holder, follows_text);
      follows_text = true;
    }
  }
}

void llmw_count_gemini_usage(llmw_response *response, llmw_json *usage) {
  static const llmw_usage_layout layout = {
      .paths = {"promptTokenCount", "candidatesTokenCount|responseTokenCount", "totalTokenCount",
                "cachedContentTokenCount", NULL, "thoughtsTokenCount", "toolUsePromptTokenCount"},
      .reasoning_is_extra = true};
  llmw_count_usage(response, usage, &layout);
}
