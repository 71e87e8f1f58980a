/* In a pattern, every byte stands for itself, but for these:
 *
 *   space  any white space, or none      %  a name, which is kept
 *   ^      wrappers, or none             &  a parameter's name, which is kept
 *   ~      filler, or none               #  a name that does not matter
 *   @      the key of a call's arguments
 *   $      the tag ends here, but counts only if the rest follows */
#include "markup/syntax.h"

enum {
  MOST_REPEATS = 6,
  BETWEEN_CALLS = LLMW_AFTER_CALL | LLMW_AFTER_LISTED_CALL,
  CALL_PLACES = LLMW_IN_TEXT | BETWEEN_CALLS,
  THINKING_PLACES = LLMW_AT_LINE_START | LLMW_BEFORE_THINKING,
  CHANNEL_PLACES = THINKING_PLACES | LLMW_IN_HARMONY
};

static const char *const wrappers[] = {"<~tool_call> ",
                                       "<~tool_calls> ",
                                       "<~function_calls> ",
                                       "<~calls> ",
                                       "<|tool_calls_section_begin|> ",
                                       "<|tool_call_section_begin|> ",
                                       "<|start|>assistant ",
                                       NULL};

/* DeepSeek's marker comes with bars of three kinds, Kimi's name with an index or without, and the
 * last four are Harmony's. */
static const char *const filler[] = {
    "｜ ",           "| ", "‖ ", "DSML", "minimax:", ":# ", "<|constrain|> ", "json ", "code ",
    "<|channel|># ", NULL};

const char llmw_object_start[] = "{ \"name\" : \"%\" , @ : ${";

static const char *const argument_keys[] = {"\"arguments\"", "\"parameters\"", NULL};

const llmw_tag llmw_tags[] = {
    /* Hermes */
    {"<tool_call> ${", CALL_PLACES, LLMW_BEGIN_OBJECT, LLMW_AFTER_CALL},
    {"<tool_calls> ^${", CALL_PLACES, LLMW_BEGIN_OBJECT, LLMW_AFTER_CALL},
    {"<tool_call> [ ${", CALL_PLACES, LLMW_BEGIN_OBJECT, LLMW_AFTER_LISTED_CALL},
    {"<tool_calls> [ ${", CALL_PLACES, LLMW_BEGIN_OBJECT, LLMW_AFTER_LISTED_CALL},
    {"</~tool_call>", BETWEEN_CALLS, LLMW_SKIP, LLMW_AFTER_CALL},

    /* Qwen */
    {"^<function=%> ${", CALL_PLACES, LLMW_BEGIN_CALL, LLMW_IN_JSON},
    {"^<function=%> $<", CALL_PLACES, LLMW_BEGIN_CALL, LLMW_BEFORE_PARAMETER},
    {"<parameter=&>\n", LLMW_BEFORE_PARAMETER, LLMW_BEGIN_VALUE, LLMW_IN_FRAMED_VALUE},
    {"<parameter=&>", LLMW_BEFORE_PARAMETER, LLMW_BEGIN_VALUE, LLMW_IN_FRAMED_VALUE},
    {"\n</parameter>", LLMW_IN_FRAMED_VALUE, LLMW_END_VALUE, LLMW_BEFORE_PARAMETER},
    /* A model may forget to close a value. */
    {"\n$<parameter=", LLMW_IN_FRAMED_VALUE, LLMW_END_VALUE, LLMW_BEFORE_PARAMETER},
    {"\n$</function> </tool_call>", LLMW_IN_FRAMED_VALUE, LLMW_END_VALUE, LLMW_BEFORE_PARAMETER},
    {"\n$</function> <function=", LLMW_IN_FRAMED_VALUE, LLMW_END_VALUE, LLMW_BEFORE_PARAMETER},
    {"</function>", LLMW_BEFORE_PARAMETER | BETWEEN_CALLS, LLMW_END_CALL, LLMW_AFTER_CALL},

    /* DeepSeek's DSML, and MiniMax */
    {"^<~invoke name=\"%\"> ${", CALL_PLACES, LLMW_BEGIN_CALL, LLMW_IN_JSON},
    {"^<~invoke name=\"%\"> $<", CALL_PLACES, LLMW_BEGIN_CALL, LLMW_BEFORE_PARAMETER},
    {"<~parameter name=\"&\" string=\"true\">", LLMW_BEFORE_PARAMETER, LLMW_BEGIN_STRING,
     LLMW_IN_VALUE},
    {"<~parameter name=\"&\" string=\"false\">", LLMW_BEFORE_PARAMETER, LLMW_BEGIN_JSON_VALUE,
     LLMW_IN_VALUE},
    {"<~parameter name=\"&\">\n", LLMW_BEFORE_PARAMETER, LLMW_BEGIN_VALUE, LLMW_IN_FRAMED_VALUE},
    {"<~parameter name=\"&\">", LLMW_BEFORE_PARAMETER, LLMW_BEGIN_VALUE, LLMW_IN_VALUE},
    {"</~parameter>", LLMW_IN_VALUE | LLMW_IN_FRAMED_VALUE, LLMW_END_VALUE, LLMW_BEFORE_PARAMETER},
    {"</~invoke>", LLMW_BEFORE_PARAMETER | BETWEEN_CALLS, LLMW_END_CALL, LLMW_AFTER_CALL},
    {"</~tool_calls>", BETWEEN_CALLS, LLMW_SKIP, LLMW_AFTER_CALL},
    {"</~calls>", BETWEEN_CALLS, LLMW_SKIP, LLMW_AFTER_CALL},
    {"</~function_calls>", BETWEEN_CALLS, LLMW_SKIP, LLMW_AFTER_CALL},

    /* GLM */
    {"<tool_call> % $<arg_key>", CALL_PLACES, LLMW_BEGIN_CALL, LLMW_BEFORE_PARAMETER},
    {"<tool_call> % $</tool_call>", CALL_PLACES, LLMW_BEGIN_CALL, LLMW_BEFORE_PARAMETER},
    {"<arg_key>&</arg_key> <arg_value>", LLMW_BEFORE_PARAMETER, LLMW_BEGIN_VALUE,
     LLMW_IN_ARG_VALUE},
    {"</arg_value>", LLMW_IN_ARG_VALUE, LLMW_END_VALUE, LLMW_BEFORE_PARAMETER},
    {"</tool_call>", LLMW_BEFORE_PARAMETER, LLMW_END_CALL, LLMW_AFTER_CALL},

    /* Kimi */
    {"^<|tool_call_begin|> functions.%~ <|tool_call_argument_begin|> ", CALL_PLACES,
     LLMW_BEGIN_CALL, LLMW_IN_JSON},
    {"^<|tool_call_begin|> %:# <|tool_call_argument_begin|> ", CALL_PLACES, LLMW_BEGIN_CALL,
     LLMW_IN_JSON},
    {"<|tool_call_end|>", BETWEEN_CALLS, LLMW_SKIP, LLMW_AFTER_CALL},
    {"<|tool_call_section_end|>", BETWEEN_CALLS, LLMW_SKIP, LLMW_AFTER_CALL},
    {"<|tool_calls_section_end|>", BETWEEN_CALLS, LLMW_SKIP, LLMW_AFTER_CALL},

    /* Mistral */
    {"[TOOL_CALLS] [ ${", CALL_PLACES, LLMW_BEGIN_OBJECT, LLMW_AFTER_LISTED_CALL},
    {"[TOOL_CALLS] ${", CALL_PLACES, LLMW_BEGIN_OBJECT, LLMW_AFTER_CALL},
    {", ${", LLMW_AFTER_LISTED_CALL, LLMW_BEGIN_OBJECT, LLMW_AFTER_LISTED_CALL},
    {"]", LLMW_AFTER_LISTED_CALL, LLMW_SKIP, LLMW_AFTER_CALL},
    {"[TOOL_CALLS] % [ARGS] ", CALL_PLACES, LLMW_BEGIN_CALL, LLMW_IN_JSON},
    {"[TOOL_CALLS] % [CALL_ID] # [ARGS] ", CALL_PLACES, LLMW_BEGIN_CALL, LLMW_IN_JSON},
    {"[TOOL_CALLS] % ${", CALL_PLACES, LLMW_BEGIN_CALL, LLMW_IN_JSON},

    /* Harmony */
    {"^<|channel|># to=functions.% ~<|message|> ", CALL_PLACES, LLMW_BEGIN_CALL, LLMW_IN_JSON},
    {"<|start|>assistant to=functions.% ~<|message|> ", CALL_PLACES, LLMW_BEGIN_CALL, LLMW_IN_JSON},
    {"<|call|>", BETWEEN_CALLS, LLMW_SKIP, LLMW_AFTER_CALL},
    {"^<|channel|>analysis<|message|>", CHANNEL_PLACES, LLMW_BEGIN_THINKING, LLMW_IN_CHANNEL},
    {"^<|channel|>final ~<|message|>", CHANNEL_PLACES | LLMW_IN_CHANNEL, LLMW_BEGIN_ANSWER,
     LLMW_IN_TEXT},
    {"^<|channel|>commentary<|message|>", CHANNEL_PLACES, LLMW_BEGIN_ANSWER, LLMW_IN_TEXT},
    {"<|end|>", LLMW_IN_CHANNEL | LLMW_IN_HARMONY | BETWEEN_CALLS, LLMW_END_THINKING, LLMW_IN_TEXT},
    {"<|return|>", LLMW_IN_HARMONY, LLMW_SKIP, LLMW_IN_TEXT},

    /* Gemma */
    {"<|channel>thought\n", THINKING_PLACES, LLMW_BEGIN_THINKING, LLMW_IN_CHANNEL},
    {"<|channel>thought", THINKING_PLACES, LLMW_BEGIN_THINKING, LLMW_IN_CHANNEL},
    {"<channel|>", LLMW_IN_CHANNEL, LLMW_END_THINKING, LLMW_IN_TEXT},

    /* Thinking in a pair of tags. A field that mirrors it leaves out the last line break. */
    {"<think>", THINKING_PLACES, LLMW_BEGIN_THINKING, LLMW_IN_THINK},
    {"</think>", LLMW_IN_THINK, LLMW_END_THINKING, LLMW_IN_TEXT},
    {"\n</think>", LLMW_IS_MIRRORED, LLMW_END_THINKING, LLMW_IN_TEXT},
    {"<thinking>", THINKING_PLACES, LLMW_BEGIN_THINKING, LLMW_IN_THINKING},
    {"</thinking>", LLMW_IN_THINKING, LLMW_END_THINKING, LLMW_IN_TEXT},
    {"<thought>", THINKING_PLACES, LLMW_BEGIN_THINKING, LLMW_IN_THOUGHT},
    {"</thought>", LLMW_IN_THOUGHT, LLMW_END_THINKING, LLMW_IN_TEXT},
    {NULL}};

static bool is_in_name(char c, char kind) {
  if (kind == '&') return c != '<' && c != '>' && c != '"' && c != '\n';
  return llmw_is_letter(c) || llmw_is_digit(c) || c == '_' || c == '-' || c == '.';
}

static llmw_fit skip_any(llmw_tag_match *match, char kind) {
  const char *const *patterns = kind == '^' ? wrappers : kind == '~' ? filler : argument_keys;
  for (int i = 0, repeats = 0; patterns[i] && repeats < MOST_REPEATS; i++) {
    llmw_tag_match tried = *match;
    llmw_fit fit = llmw_match_tag(&tried, patterns[i]);
    if (fit == LLMW_MAY_FIT) return fit;
    if (!fit) continue;
    match->at = tried.at;
    repeats++;
    i = -1;
  }
  return LLMW_FITS;
}

llmw_fit llmw_match_tag(llmw_tag_match *match, const char *pattern) {
  for (char c; (c = *pattern++);) {
    const char *start = match->at;
    if (c == ' ') match->at = llmw_scan_space(start, match->end);
    bool is_name = c == '%' || c == '&' || c == '#';
    while (is_name && match->at < match->end && is_in_name(*match->at, c)) match->at++;
    if (match->at == match->end) return LLMW_MAY_FIT;
    if (is_name) {
      if (match->at == start || (c == '%' && *start == '.')) return LLMW_DOES_NOT_FIT;
      if (c != '#') match->name = llmw_text_between(start, match->at);
    } else if (c == '^' || c == '~' || c == '@') {
      if (skip_any(match, c) == LLMW_MAY_FIT) return LLMW_MAY_FIT;
    } else if (c == '$') {
      match->rest = start;
    } else if (c != ' ' && c != *match->at++) {
      return LLMW_DOES_NOT_FIT;
    }
  }
  return LLMW_FITS;
}
