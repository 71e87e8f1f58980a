/* Ollama's /api/chat and /api/generate. https://docs.ollama.com/api */
#include "formats/dialect.h"
#include "formats/media.h"

static const llmw_usage_layout usage_layout = {
    .paths = {"prompt_eval_count", "eval_count", NULL, "prompt_eval_cached_count"},
    .is_event = true};

static llmw_match recognise(const llmw_event *event) {
  /* Google's long-running operations have `done` too, and an object as `response`. */
  llmw_json *generated = llmw_json_member(event->json, LLMW_LITERAL("response"));
  bool has_content =
      llmw_json_has(event->json, "message") || (generated && generated->type != LLMW_JSON_OBJECT);
  return llmw_match_of(llmw_json_has(event->json, "done") &&
                           (has_content || llmw_json_has(event->json, "model")),
                       has_content && llmw_json_has(event->json, "created_at"));
}

static void read_call(llmw_candidate *candidate, llmw_json *call, llmw_json *event) {
  llmw_part *part = llmw_begin_call(
      candidate, &(llmw_call_fragment){.id = llmw_json_get(call, "id"),
                                       .name = llmw_json_get(call, "function.name"),
                                       .arguments = llmw_json_get(call, "function.arguments"),
                                       .salt = llmw_json_get(event, "created_at")});
  llmw_append(part, llmw_json_get(call, "function.arguments"));
  llmw_close_part(part);
}

static void read(llmw_response *response, const llmw_event *wire) {
  static const char *const extras[] = {
      "context", "total_duration", "load_duration", "prompt_eval_duration", "eval_duration", NULL};
  llmw_json *event = wire->json;
  llmw_candidate *candidate = llmw_first_candidate(response);
  if (llmw_is_other_model(response, llmw_json_get(event, "model")) && llmw_has_started(response)) {
    llmw_report_second_answer(response);
    return;
  }
  llmw_set_identity(response, NULL, llmw_json_get(event, "model"));
  llmw_salt_ids(response, event, "created_at");
  llmw_append_text(candidate, LLMW_PART_THINKING,
                   llmw_json_get(event, "message.thinking|thinking"));
  llmw_append_text(candidate, LLMW_PART_TEXT, llmw_json_get(event, "message.content|response"));
  LLMW_EACH_ITEM (image, llmw_json_get(event, "message.images"))
    llmw_close_part(llmw_begin_image(candidate, image));
  llmw_close_part(llmw_begin_image(candidate, llmw_json_get(event, "image")));
  LLMW_EACH_ITEM (call, llmw_json_get(event, "message.tool_calls"))
    read_call(candidate, call, event);
  llmw_add_extra(candidate, LLMW_EXTRA_CUSTOM, "logprobs", llmw_json_get(event, "logprobs"));
  if (!llmw_json_flag(event, "done")) return;
  llmw_copy_extras(candidate, event, extras);
  llmw_count_usage(response, event, &usage_layout);
  llmw_set_finish_reason(candidate, llmw_json_get(event, "done_reason|doneReason"), NULL);
  llmw_terminate(response);
}

const llmw_dialect_module llmw_ollama = {.recognise = recognise, .read = read};
