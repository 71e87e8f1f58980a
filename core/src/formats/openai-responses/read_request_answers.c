/* The items of a Responses request that a model wrote. Those that stand together are one answer. */
#include "formats/openai-responses/read_request.h"
#include "json/write.h"

static llmw_content *add_part(llmw_decoder *decoder, llmw_content_kind kind) {
  return llmw_add_part(decoder, llmw_current_message(decoder, LLMW_ROLE_ASSISTANT), kind);
}

/* Members that came with the answer go back to its provider, whatever the sender allows. */
static llmw_string take_fields(llmw_decoder *decoder, llmw_json *item, const char *keys) {
  llmw_buffer fields = {0};
  LLMW_EACH_MEMBER (value, item) {
    if (value->type == LLMW_JSON_NULL || !llmw_json_is_word(llmw_json_key(value), keys)) continue;
    if (!fields.len) llmw_write_open(&fields, NULL, '{');
    llmw_write_member(&fields, value);
    llmw_use_whole(decoder, value);
  }
  if (fields.len) llmw_write_close(&fields, '}');
  return llmw_arena_keep(&decoder->arena, &fields);
}

static llmw_content *read_content(llmw_decoder *decoder, llmw_json *entry) {
  bool is_refusal = llmw_json_matches(entry, "type", "refusal");
  llmw_content *part = add_part(decoder, is_refusal ? LLMW_CONTENT_REFUSAL : LLMW_CONTENT_TEXT);
  llmw_json *text = entry;
  if (!llmw_json_is(entry, LLMW_JSON_STRING)) {
    llmw_buffer citations = {0};
    LLMW_EACH_ITEM (citation, llmw_take(decoder, entry, "annotations", LLMW_A_LIST))
      llmw_write_source(&citations, NULL, llmw_all_of(decoder, citation).json);
    part->citations = llmw_arena_keep(&decoder->arena, &citations);
    text = llmw_require(decoder, llmw_expect(decoder, entry, LLMW_AN_OBJECT),
                        is_refusal ? "refusal" : "text", LLMW_A_STRING);
    llmw_take_string(decoder, entry, "type");
    llmw_take_whole(decoder, entry, "parsed", LLMW_ANY_VALUE); /* The SDK's own addition. */
    part->native = llmw_rest_of(decoder, entry);
  }
  part->text = llmw_quoted_of(&decoder->arena, text);
  return part;
}

static void read_message(llmw_decoder *decoder, llmw_json *item) {
  llmw_json *content = llmw_require(decoder, item, "content", LLMW_A_STRING | LLMW_A_LIST);
  llmw_take_string(decoder, item, "role");
  llmw_string fields = take_fields(decoder, item, "id|phase");
  llmw_take_word(decoder, item, "status", "completed");
  llmw_native rest = llmw_rest_of(decoder, item);
  llmw_json *entry =
      llmw_json_is(content, LLMW_JSON_STRING) ? content : llmw_json_first(content, LLMW_JSON_ARRAY);
  for (; entry && llmw_count_copy(decoder, fields.len); rest = (llmw_native){0}) {
    llmw_content *part = read_content(decoder, entry);
    part->provider_fields = fields;
    part->native = llmw_with_content(decoder, rest, part->native);
    entry = entry == content ? NULL : llmw_json_next(entry);
  }
}

static void read_thoughts(llmw_decoder *decoder, llmw_json *list, llmw_content **head) {
  LLMW_EACH_ITEM (entry, list) {
    llmw_quoted text = llmw_take_text(decoder, entry, "text");
    (*head ? *head : add_part(decoder, LLMW_CONTENT_THINKING))->text = text;
    *head = NULL;
  }
}

static void read_reasoning(llmw_decoder *decoder, llmw_json *item) {
  llmw_json *encrypted = llmw_take(decoder, item, "encrypted_content", LLMW_A_STRING);
  /* After a cut stream, Codex keeps the thinking that had come, and asks again. */
  if (llmw_begins_another_answer(decoder, encrypted))
    llmw_add_message(decoder, LLMW_ROLE_ASSISTANT);
  llmw_current_message(decoder, LLMW_ROLE_ASSISTANT);
  llmw_content *head = NULL;
  if (!llmw_take_envelope(decoder, encrypted)) {
    /* As in an answer that was read, its first part has all of the item. */
    llmw_buffer fields = {0};
    llmw_write_open(&fields, NULL, '{');
    llmw_write_members(&fields, item, "encrypted_content");
    llmw_write_close(&fields, '}');
    head = add_part(decoder, LLMW_CONTENT_THINKING);
    head->provider_fields = llmw_arena_keep(&decoder->arena, &fields);
    head->signature = llmw_quoted_of(&decoder->arena, encrypted);
  }
  read_thoughts(decoder, llmw_take(decoder, item, "summary", LLMW_A_LIST), &head);
  read_thoughts(decoder, llmw_take(decoder, item, "content", LLMW_A_LIST), &head);
}

static void read_call(llmw_decoder *decoder, llmw_json *item, bool is_custom) {
  llmw_content *part = add_part(decoder, LLMW_CONTENT_CALL);
  llmw_call *call = &part->call;
  call->id = llmw_json_text(llmw_require(decoder, item, "call_id", LLMW_A_STRING));
  call->name = llmw_json_text(llmw_require(decoder, item, "name", LLMW_A_STRING));
  call->space = llmw_take_string(decoder, item, "namespace");
  call->arguments = llmw_take_string(decoder, item, is_custom ? "input" : "arguments");
  call->is_custom = is_custom;
  part->provider_fields = take_fields(decoder, item, "id|caller");
  llmw_take_word(decoder, item, "status", "completed");
  llmw_take_whole(decoder, item, "parsed_arguments", LLMW_ANY_VALUE); /* The SDK's own addition. */
  part->native = llmw_rest_of(decoder, item);
}

/* Other APIs see a function, named after the item's type. */
static void read_built_in_call(llmw_decoder *decoder, llmw_json *item, llmw_string type) {
  llmw_content *part = add_part(decoder, LLMW_CONTENT_CALL);
  llmw_json *arguments = llmw_json_get(item, "arguments|action|actions|operation");
  part->call.id = llmw_json_text(llmw_require(decoder, item, "call_id|id", LLMW_A_STRING));
  part->call.name = (llmw_string){type.data, type.len - LLMW_LITERAL("_call").len};
  if (arguments) part->call.arguments = llmw_valid_json(&decoder->arena, arguments);
  part->native = llmw_all_of(decoder, item);
}

static void read_image(llmw_decoder *decoder, llmw_json *item) {
  llmw_content *part = add_part(decoder, LLMW_CONTENT_FILE);
  llmw_buffer type = {0};
  llmw_string format = llmw_json_text_at(item, "output_format");
  llmw_buffer_add_literal(&type, "image/");
  llmw_buffer_add(&type, llmw_text_is(format, "jpeg|webp") ? format : LLMW_LITERAL("png"));
  part->file = (llmw_file){.mime_type = llmw_arena_keep(&decoder->arena, &type),
                           .data = llmw_take_text(decoder, item, "result")};
  part->provider_fields = take_fields(decoder, item, "type|id");
}

static bool is_run_by_client(llmw_json *item, llmw_string type) {
  if (llmw_text_is(type, "tool_search_call")) return llmw_json_matches(item, "execution", "client");
  return llmw_text_is(type, "shell_call|local_shell_call|computer_call|apply_patch_call") &&
         !llmw_json_matches(item, "environment.type", "container*");
}

/* What a tool of the provider's own was asked, or what it gave. */
static bool is_block(const llmw_decoder *decoder, llmw_json *item, llmw_string type) {
  const llmw_message *last = decoder->chat.last_message;
  if (llmw_text_is(type, "tool_search_output"))
    return !llmw_json_matches(item, "execution", "client");
  if (llmw_text_is(type, "shell_call_output"))
    return last && last->last_part && last->last_part->kind == LLMW_CONTENT_BLOCK;
  return llmw_text_is(type, "mcp_list_tools|mcp_approval_request|program|program_output") ||
         (llmw_text_contains(type, "_call") &&
          !llmw_text_is(type, "function_*|custom_tool_*|local_shell_*|computer_*|apply_patch_*"));
}

bool llmw_read_responses_answer(llmw_decoder *decoder, llmw_json *item, llmw_string type) {
  if (llmw_text_is(type, "|message") && llmw_json_matches(item, "role", "assistant")) {
    read_message(decoder, item);
  } else if (llmw_text_is(type, "reasoning")) {
    read_reasoning(decoder, item);
  } else if (llmw_text_is(type, "function_call|custom_tool_call")) {
    read_call(decoder, item, llmw_text_is(type, "custom_tool_call"));
  } else if (is_run_by_client(item, type)) {
    read_built_in_call(decoder, item, type);
  } else if (llmw_text_is(type, "image_generation_call") && llmw_json_text_at(item, "result").len) {
    read_image(decoder, item);
  } else if (is_block(decoder, item, type)) {
    add_part(decoder, LLMW_CONTENT_BLOCK)->block =
        (llmw_block_content){type, llmw_all_of(decoder, item).json};
  } else {
    return false;
  }
  return true;
}
