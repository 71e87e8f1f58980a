/* The rules for a request's parameters and tools, in whichever format they come. */
#include "request/decoder.h"

static bool is_negative(llmw_string number) { return number.data[0] == '-'; }

/* strtod would depend on the locale. */
int64_t llmw_millionths_of(llmw_string number) {
  const char *end = number.data + number.len;
  const char *exponent = llmw_scan_for(number.data, end, 'e', 'E');
  int64_t size = llmw_text_number(llmw_text_from(number, is_negative(number)), LLMW_MILLION);
  if (exponent == end) return size;
  bool is_small = exponent[1] == '-';
  exponent += llmw_is_digit(exponent[1]) ? 1 : 2;
  int64_t steps = llmw_text_number(llmw_text_between(exponent, end), 1);
  for (; steps && size && size < LLMW_LARGEST_NUMBER; steps--)
    size = is_small ? size / 10 : size * 10;
  return size;
}

/* Python writes whole numbers as 40.0. */
static bool is_integer(llmw_string number) {
  size_t at = is_negative(number);
  while (at < number.len && llmw_is_digit(number.data[at])) at++;
  return llmw_text_is(llmw_text_from(number, at), "|.0");
}

void llmw_take_number(llmw_decoder *decoder, llmw_json *object, const char *key,
                      llmw_number_parameter parameter) {
  llmw_json *value = llmw_take(decoder, object, key, LLMW_A_NUMBER);
  if (!value) return;
  llmw_string number = llmw_json_source(value);
  bool is_below_zero = is_negative(number) && llmw_millionths_of(number);
  if (parameter == LLMW_TEMPERATURE && is_below_zero)
    llmw_refuse(decoder, value, "@ must be a number, 0 or more; got %.");
  if (parameter == LLMW_TOP_P && (is_below_zero || llmw_millionths_of(number) > LLMW_MILLION))
    llmw_refuse(decoder, value, "@ must be a number from 0 to 1; got %.");
  if (parameter == LLMW_TOP_K || parameter == LLMW_SEED) {
    if (!is_integer(number)) llmw_refuse(decoder, value, "@ must be an integer; got %.");
    number = llmw_text_between(number.data,
                               llmw_scan_for(number.data, number.data + number.len, '.', '.'));
  }
  decoder->chat.numbers[parameter] = number;
}

static void take_count(llmw_decoder *decoder, llmw_json *value, int64_t least, int64_t *count) {
  if (!value) return;
  *count = is_integer(llmw_json_source(value)) ? llmw_json_number(value) : -1;
  if (*count >= least) return;
  llmw_refuse(decoder, value,
              least ? "@ must be a positive integer; got %."
                    : "@ must be an integer, 0 or more; got %.");
}

void llmw_take_limit(llmw_decoder *decoder, llmw_json *object, const char *key) {
  take_count(decoder, llmw_take(decoder, object, key, LLMW_A_NUMBER), 1,
             &decoder->chat.max_output_tokens);
}

void llmw_take_budget(llmw_decoder *decoder, llmw_json *object, const char *key) {
  take_count(decoder, llmw_take(decoder, object, key, LLMW_A_NUMBER), 0,
             &decoder->chat.budget_tokens);
}

void llmw_take_model(llmw_decoder *decoder, llmw_json *object, const char *key) {
  llmw_string name = llmw_take_string(decoder, object, key);
  if (llmw_text_trim(name).len) decoder->chat.model = name;
}

void llmw_take_stops(llmw_decoder *decoder, llmw_json *object, const char *key, unsigned types) {
  llmw_json *given = llmw_take(decoder, object, key, types);
  llmw_quoted *texts = given ? llmw_arena_take(&decoder->arena, given->size * sizeof *texts) : NULL;
  if (!texts) return;
  size_t count = 0;
  if (llmw_json_text(given).len) texts[count++] = llmw_quoted_of(&decoder->arena, given);
  LLMW_EACH_ITEM (item, given) {
    texts[count] = llmw_quoted_of(&decoder->arena, item);
    if (!texts[count++].len) llmw_refuse(decoder, item, "@ must be a string that is not empty.");
  }
  decoder->chat.stops = (llmw_stops){texts, count};
}

bool llmw_take_effort(llmw_decoder *decoder, llmw_json *object, const char *key) {
  llmw_json *value = llmw_take(decoder, object, key, LLMW_ANY_VALUE);
  for (int effort = LLMW_EFFORT_NONE; effort < LLMW_EFFORTS; effort++) {
    if (!llmw_text_is_like(llmw_json_text(value), llmw_effort_names[effort])) continue;
    decoder->chat.effort = (llmw_effort)effort;
    return true;
  }
  llmw_leave(decoder, value);
  return false;
}

static uint64_t key_of_tool(llmw_string space, llmw_string name) {
  return llmw_text_hash(llmw_text_hash(1, space), name) | 1;
}

bool llmw_has_tool(const llmw_decoder *decoder, llmw_string space, llmw_string name) {
  return llmw_map_get(&decoder->seen, key_of_tool(space, name)).number;
}

llmw_tool *llmw_add_tool(llmw_decoder *decoder, llmw_json *object, llmw_string space) {
  llmw_chat *chat = &decoder->chat;
  llmw_json *name = llmw_take(decoder, object, "name", LLMW_A_STRING);
  if (!llmw_text_trim(llmw_json_text(name)).len)
    llmw_refuse(decoder, object, "@ needs a name, as every tool does.");
  llmw_map_value *uses = llmw_map_at(&decoder->seen, key_of_tool(space, llmw_json_text(name)));
  decoder->arena.failed |= !uses;
  if (uses && uses->number++)
    llmw_refuse(decoder, name, "Two tools are called %; give each its own name (@).");
  llmw_tool *tool = llmw_new_item(decoder, sizeof *tool);
  if (!tool) return &decoder->spare_tool;
  *tool = (llmw_tool){.name = llmw_json_text(name), .space = space};
  *(chat->last_tool ? &chat->last_tool->next : &chat->tools) = tool;
  chat->has_tool_list = true;
  return chat->last_tool = tool;
}

static bool is_declared(const llmw_chat *chat, llmw_string name) {
  LLMW_EACH (llmw_tool, tool, chat->tools) {
    if (llmw_text_equal(tool->name, name)) return true;
  }
  return false;
}

void llmw_choose_tools(llmw_decoder *decoder, llmw_tool_choice choice, llmw_json *place) {
  llmw_chat *chat = &decoder->chat;
  chat->choice = choice;
  if (choice == LLMW_CHOICE_NAMED) chat->choice_name = llmw_json_text(place);
  if (choice == LLMW_CHOICE_REQUIRED && !chat->tools)
    llmw_refuse(decoder, place, "@: REQUIRED needs a tool to call.");
  if (choice == LLMW_CHOICE_NAMED && !is_declared(chat, chat->choice_name))
    llmw_refuse(decoder, place, "@ is %, which is not among the tools.");
}
