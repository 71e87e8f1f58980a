#include "request/settings.h"

#include "formats/llmweave/read_request.h"

void llmw_take_destination(llmw_decoder *decoder, llmw_json *holder, llmw_destination *to) {
  to->provider = llmw_take_string(decoder, holder, "provider");
  to->extra_body = llmw_take_whole(decoder, holder, "extraBody", LLMW_AN_OBJECT);
}

static void fill_in(llmw_chat *chat, const llmw_chat *defaults) {
  for (int i = 0; i < LLMW_NUMBER_PARAMETERS; i++) {
    if (!chat->numbers[i].len) chat->numbers[i] = defaults->numbers[i];
  }
  if (chat->max_output_tokens < 0) chat->max_output_tokens = defaults->max_output_tokens;
  if (!chat->stops.texts) chat->stops = defaults->stops;
  if (!chat->effort && chat->budget_tokens < 0) {
    chat->effort = defaults->effort;
    chat->budget_tokens = defaults->budget_tokens;
  }
  if (!chat->format.type) chat->format = defaults->format;
  chat->caches_automatically |= defaults->caches_automatically;
  if (!chat->has_tool_list) chat->tools = defaults->tools;
  if (!chat->choice) {
    chat->choice = defaults->choice;
    chat->choice_name = defaults->choice_name;
  }
  if (!chat->parallel_calls) chat->parallel_calls = defaults->parallel_calls;
}

void llmw_apply_settings(llmw_decoder *decoder, llmw_string json, llmw_chat *chat,
                         llmw_destination *to) {
  llmw_json *settings =
      llmw_expect(decoder, llmw_parse_body(decoder, json, LLMW_JSON_DEEPEST), LLMW_AN_OBJECT);
  llmw_take_destination(decoder, settings, to);
  to->passes_through = llmw_take_switch(decoder, settings, "passThrough") == LLMW_ON;
  to->reads_markup = llmw_take_switch(decoder, settings, "toolTags") == LLMW_ON;
  llmw_read_stored_parameters(decoder, settings, false);
  if (decoder->chat.model.len) chat->model = decoder->chat.model;
  to->ceiling = decoder->chat.max_output_tokens;
  fill_in(chat, &decoder->chat);
}
