/* pattern.h says how to read the patterns. */
#include "markup/syntax.h"

#define WRAPPERS "\20"
#define FILLER "\21"
#define DSML "\22"
#define JSON_OPENER "\23"
#define PYTHON_OPENER "\24"
#define DEEPSEEK_OPENER "\25"
#define CLOSER "\26"
#define LIST "\27"
#define SEPARATOR "\30"
#define ARGUMENTS_KEY "\31"
#define CALL_KEY "\32"
#define KEYWORD "\33"
#define BODY "\34"
#define INVOKE_END "\35"
#define RECIPIENT "\36"
#define QUOTE "\37"

#define OF(...) ((const char *const[]){__VA_ARGS__, NULL})

enum {
  SEVERAL = 6
};

const llmw_choice llmw_choices[] = {
    /* WRAPPERS */
    {0, SEVERAL,
     OF("<" FILLER "tool_call> ", "<" FILLER "tool_calls> ", "<" FILLER "function_calls> ",
        "<" FILLER "calls> ", "<|tool_calls_section_begin|> ", "<|tool_call_section_begin|> ",
        "<|start|>assistant ")},
    /* FILLER: prefixes of tags, the index after Kimi's name, and the rest of Harmony's header */
    {0, SEVERAL,
     OF("｜ ", "| ", "‖ ", "DSML", "minimax:", "seed:", ":# ", "<|constrain|> ", "json ", "JSON ",
        "code ", "<|channel|># ")},
    /* DSML */
    {1, SEVERAL, OF("｜ ", "| ", "‖ ", "DSML")},
    /* JSON_OPENER: Hermes, Hunyuan, Mistral, Granite, Nemotron, Llama, LFM2 and Phi-4 */
    {1, 2,
     OF("<tool_call> ", "<tool_calls> ", "[TOOL_CALLS] ", "<|tool_call|> ", "<TOOLCALL> ",
        "<|python_tag|> ", "<|python_start|> ", "<|tool_call_start|> ", "functools ")},
    /* PYTHON_OPENER: Llama 3 and 4, LFM2 and Olmo 3 */
    {1, 1, OF("<|python_tag|> ", "<|python_start|> ", "<|tool_call_start|> ", "<function_calls> ")},
    /* DEEPSEEK_OPENER: R1's distillations misspell the first */
    {1, 2,
     OF("<｜tool▁calls▁begin｜> ", "<｜tool_calls_begin｜> ", "<｜tool▁calls｜> ",
        "<｜tool▁call▁begin｜> ")},
    /* CLOSER. NOLINTBEGIN(bugprone-suspicious-missing-comma): FILLER is part of a pattern. */
    {1, 1,
     OF("</" FILLER "tool_call>", "</" FILLER "tool_calls>", "</" FILLER "function_calls>",
        "</" FILLER "calls>", "</TOOLCALL>", "<|tool_call_end|>", "<|tool_call_section_end|>",
        "<|tool_calls_section_end|>", "``` <｜tool▁call▁end｜>", "<｜tool▁call▁end｜>",
        "``` <｜tool▁calls▁end｜>", "<｜tool▁calls▁end｜>", "<|/tool_call|>", "<|eom|>", "<|eot|>",
        "<tool_call|>", "<|tool_response>", "<end_function_call>", "<start_function_response>",
        "<|python_end|>", "<|eom_id|>", "<|eot_id|>", "<|call|>", "<|end|>")},
    /* NOLINTEND(bugprone-suspicious-missing-comma) */
    /* LIST */
    {0, 1, OF("[ ")},
    /* SEPARATOR */
    {0, 1, OF(", ", "; ")},
    /* ARGUMENTS_KEY */
    {1, 1, OF("\"arguments\"", "\"parameters\"")},
    /* CALL_KEY: how a call's object may begin */
    {1, 1, OF("\"name\" : \"%\"", "\"type\" : \"function\"", ARGUMENTS_KEY)},
    /* KEYWORD: how Python's arguments begin */
    {1, 1, OF(")", "# =")},
    /* BODY: arguments, or none. A space and a word there mean that the tag was only mentioned. */
    {1, 1, OF(" ${", " $[", " $\"", " $<", "$#")},
    /* INVOKE_END */
    {1, 1, OF("> $<", " $/>")},
    /* RECIPIENT */
    {1, 1, OF("\tto=functions.", "to=functions.")},
    /* QUOTE */
    {0, 1, OF("\"", "'")}};

enum {
  CALL_PLACES = LLMW_MAY_CALL | LLMW_BEFORE_CALL | LLMW_BETWEEN_CALLS,
  BARE_PLACES = LLMW_MAY_CALL_BARE | LLMW_BEFORE_CALL,
  THINKING_PLACES = LLMW_IN_TEXT | LLMW_AT_LINE_START | LLMW_BEFORE_THINKING,
  CHANNEL_PLACES = THINKING_PLACES | LLMW_IN_HARMONY,
  AFTER_PARAMETERS = LLMW_BEFORE_PARAMETER | LLMW_BETWEEN_CALLS,
  QWEN_VALUES = LLMW_IN_QWEN_VALUE | LLMW_IN_FRAMED_QWEN_VALUE,
  INVOKE_VALUES = LLMW_IN_INVOKE_VALUE | LLMW_IN_FRAMED_INVOKE_VALUE,
  FRAMED_VALUES = LLMW_IN_FRAMED_QWEN_VALUE | LLMW_IN_FRAMED_INVOKE_VALUE
};

const llmw_tag llmw_object_start[] = {
    {"{ \"name\" : \"%\" , " ARGUMENTS_KEY " : ${", LLMW_IN_OBJECT, LLMW_BEGIN_CALL}, {NULL}};

const llmw_tag llmw_tags[] = {
    /* Objects with a name and arguments */
    {JSON_OPENER LIST "${", CALL_PLACES, LLMW_BEGIN_OBJECT, LLMW_AFTER_OBJECT},
    {LIST "${ " CALL_KEY, BARE_PLACES, LLMW_BEGIN_OBJECT, LLMW_AFTER_OBJECT},
    {SEPARATOR "${", LLMW_AFTER_OBJECT, LLMW_BEGIN_OBJECT, LLMW_AFTER_OBJECT},
    {"]", LLMW_AFTER_OBJECT | LLMW_AFTER_PYTHON, LLMW_SKIP, LLMW_AFTER_CALL},
    {CLOSER, LLMW_BETWEEN_CALLS, LLMW_SKIP, LLMW_AFTER_CALL},

    /* Python */
    {"<|python_tag|> %.call$( " KEYWORD, CALL_PLACES, LLMW_BEGIN_PYTHON, LLMW_IN_LITERAL},
    {PYTHON_OPENER LIST "%$( " KEYWORD, CALL_PLACES, LLMW_BEGIN_PYTHON, LLMW_IN_LITERAL},
    {"[ %$( " KEYWORD, BARE_PLACES, LLMW_BEGIN_PYTHON, LLMW_IN_LITERAL},
    {SEPARATOR "%$( " KEYWORD, LLMW_AFTER_PYTHON, LLMW_BEGIN_PYTHON, LLMW_IN_LITERAL},

    /* Gemma 4 and FunctionGemma */
    {"<|tool_call> call:% ${", CALL_PLACES, LLMW_BEGIN_CALL, LLMW_IN_LITERAL},
    {"<start_function_call> call:% ${", CALL_PLACES, LLMW_BEGIN_CALL, LLMW_IN_LITERAL},

    /* Qwen, Seed and Functionary */
    {WRAPPERS "<function=%> ${", CALL_PLACES, LLMW_BEGIN_CALL, LLMW_IN_JSON},
    {WRAPPERS "<function=%> $<", CALL_PLACES, LLMW_BEGIN_CALL, LLMW_BEFORE_PARAMETER},
    {"<parameter=&>\n", LLMW_BEFORE_PARAMETER, LLMW_BEGIN_VALUE, LLMW_IN_FRAMED_QWEN_VALUE},
    {"<parameter=&>", LLMW_BEFORE_PARAMETER, LLMW_BEGIN_VALUE, LLMW_IN_QWEN_VALUE},
    {"\n</parameter>", QWEN_VALUES | LLMW_IN_FRAMED_INVOKE_VALUE, LLMW_END_VALUE,
     LLMW_BEFORE_PARAMETER},
    {"</parameter>", LLMW_IN_QWEN_VALUE | LLMW_IN_INVOKE_VALUE, LLMW_END_VALUE,
     LLMW_BEFORE_PARAMETER},
    {"</parameter>$ <", FRAMED_VALUES, LLMW_END_VALUE, LLMW_BEFORE_PARAMETER},
    {"</function>", AFTER_PARAMETERS, LLMW_END_CALL, LLMW_AFTER_CALL},
    /* A model may forget to close a value. */
    {"\n$<parameter=&>", QWEN_VALUES, LLMW_END_VALUE, LLMW_BEFORE_PARAMETER},
    {"$<parameter=&>", LLMW_IN_QWEN_VALUE, LLMW_END_VALUE, LLMW_BEFORE_PARAMETER},
    {"\n$</function>!", QWEN_VALUES, LLMW_END_OPEN_VALUE, LLMW_BEFORE_PARAMETER},
    {"\n$</function> " CLOSER, QWEN_VALUES, LLMW_END_OPEN_VALUE, LLMW_BEFORE_PARAMETER},
    {"$</function> " CLOSER, LLMW_IN_QWEN_VALUE, LLMW_END_OPEN_VALUE, LLMW_BEFORE_PARAMETER},
    {"\n$</function> <function=", QWEN_VALUES, LLMW_END_OPEN_VALUE, LLMW_BEFORE_PARAMETER},
    {"<function=#> <parameter=", QWEN_VALUES, LLMW_DOUBT},
    {"<function=", QWEN_VALUES, LLMW_QUOTE_OPENER},

    /* DeepSeek's DSML, and MiniMax */
    {WRAPPERS "<" FILLER "invoke name=\"%\"> ${", CALL_PLACES, LLMW_BEGIN_CALL, LLMW_IN_JSON},
    {WRAPPERS "<" FILLER "invoke name=" QUOTE "%" QUOTE INVOKE_END, CALL_PLACES, LLMW_BEGIN_CALL,
     LLMW_BEFORE_PARAMETER},
    {"<" DSML "parameter name=\"&\" string=\"true\">", LLMW_BEFORE_PARAMETER, LLMW_BEGIN_STRING,
     LLMW_IN_DSML_VALUE},
    {"<parameter name=\"&\" string=\"true\">", LLMW_BEFORE_PARAMETER, LLMW_BEGIN_STRING,
     LLMW_IN_INVOKE_VALUE},
    {"<" FILLER "parameter name=\"&\" string=\"false\">", LLMW_BEFORE_PARAMETER,
     LLMW_BEGIN_JSON_VALUE, LLMW_IN_INVOKE_VALUE},
    {"<" FILLER "parameter name=" QUOTE "&" QUOTE ">\n", LLMW_BEFORE_PARAMETER, LLMW_BEGIN_VALUE,
     LLMW_IN_FRAMED_INVOKE_VALUE},
    {"<" FILLER "parameter name=" QUOTE "&" QUOTE ">", LLMW_BEFORE_PARAMETER, LLMW_BEGIN_VALUE,
     LLMW_IN_INVOKE_VALUE},
    {"</" DSML "parameter>", LLMW_IN_DSML_VALUE | INVOKE_VALUES, LLMW_END_VALUE,
     LLMW_BEFORE_PARAMETER},
    {"/>", LLMW_BEFORE_PARAMETER, LLMW_END_CALL, LLMW_AFTER_CALL},
    {"</" FILLER "invoke>", AFTER_PARAMETERS, LLMW_END_CALL, LLMW_AFTER_CALL},
    {"\n$<parameter name=" QUOTE "&" QUOTE ">", INVOKE_VALUES, LLMW_END_VALUE,
     LLMW_BEFORE_PARAMETER},
    {"$<parameter name=" QUOTE "&" QUOTE ">", LLMW_IN_INVOKE_VALUE, LLMW_END_VALUE,
     LLMW_BEFORE_PARAMETER},
    {"\n$<" DSML "parameter name=", LLMW_IN_DSML_VALUE | INVOKE_VALUES, LLMW_END_VALUE,
     LLMW_BEFORE_PARAMETER},
    {"$<" DSML "parameter name=", LLMW_IN_DSML_VALUE | INVOKE_VALUES, LLMW_END_VALUE,
     LLMW_BEFORE_PARAMETER},
    {"<" DSML "invoke name=", LLMW_IN_DSML_VALUE, LLMW_DOUBT},
    {"<" FILLER "invoke name=" QUOTE "#" QUOTE "> <", INVOKE_VALUES, LLMW_DOUBT},
    {"<" FILLER "invoke", LLMW_IN_DSML_VALUE | INVOKE_VALUES, LLMW_QUOTE_OPENER},
    {"\n$</" FILLER "invoke> " CLOSER "!", LLMW_IN_DSML_VALUE | INVOKE_VALUES, LLMW_END_OPEN_VALUE,
     LLMW_BEFORE_PARAMETER},
    {"$</" FILLER "invoke> " CLOSER "!", LLMW_IN_DSML_VALUE | INVOKE_VALUES, LLMW_END_OPEN_VALUE,
     LLMW_BEFORE_PARAMETER},

    /* GLM. With spaces round it, a lone name is a word between two tags that are mentioned. */
    {"<tool_call> % $<arg_key>", CALL_PLACES, LLMW_BEGIN_CALL, LLMW_BEFORE_PARAMETER},
    {"<tool_call>%$</tool_call>", CALL_PLACES, LLMW_BEGIN_CALL, LLMW_BEFORE_PARAMETER},
    {"<tool_call> %\n $</tool_call>", CALL_PLACES, LLMW_BEGIN_CALL, LLMW_BEFORE_PARAMETER},
    {"<arg_key> &</arg_key> <arg_value>", LLMW_BEFORE_PARAMETER, LLMW_BEGIN_VALUE,
     LLMW_IN_GLM_VALUE},
    /* It may leave out either tag of a value. */
    {"<arg_key> &</arg_key>$#", LLMW_BEFORE_PARAMETER, LLMW_BEGIN_VALUE, LLMW_IN_GLM_VALUE},
    {"<arg_key> &</arg_key>$/", LLMW_BEFORE_PARAMETER, LLMW_BEGIN_VALUE, LLMW_IN_GLM_VALUE},
    {"</arg_value>", LLMW_IN_GLM_VALUE, LLMW_END_VALUE, LLMW_BEFORE_PARAMETER},
    {"</tool_call>", LLMW_BEFORE_PARAMETER, LLMW_END_CALL, LLMW_AFTER_CALL},
    {"\n$<arg_key>&</arg_key> <arg_value>", LLMW_IN_GLM_VALUE, LLMW_END_VALUE,
     LLMW_BEFORE_PARAMETER},
    {"$<arg_key>&</arg_key> <arg_value>", LLMW_IN_GLM_VALUE, LLMW_END_VALUE, LLMW_BEFORE_PARAMETER},
    {"<tool_call> # <arg_key>", LLMW_IN_GLM_VALUE, LLMW_DOUBT},
    {"<tool_call>", LLMW_IN_GLM_VALUE, LLMW_QUOTE_OPENER},
    {"\n$</tool_call>!", LLMW_IN_GLM_VALUE, LLMW_END_OPEN_VALUE, LLMW_BEFORE_PARAMETER},
    {"$</tool_call>!", LLMW_IN_GLM_VALUE, LLMW_END_OPEN_VALUE, LLMW_BEFORE_PARAMETER},

    /* Kimi */
    {WRAPPERS "<|tool_call_begin|> functions.%" FILLER " <|tool_call_argument_begin|>" BODY,
     CALL_PLACES, LLMW_BEGIN_CALL, LLMW_IN_JSON},
    {WRAPPERS "<|tool_call_begin|> %:# <|tool_call_argument_begin|>" BODY, CALL_PLACES,
     LLMW_BEGIN_CALL, LLMW_IN_JSON},

    /* DeepSeek V3 and R1, and V3.1 */
    {DEEPSEEK_OPENER "function<｜tool▁sep｜>% ```" FILLER " ${", CALL_PLACES, LLMW_BEGIN_CALL,
     LLMW_IN_JSON},
    {DEEPSEEK_OPENER "% <｜tool▁sep｜>" BODY, CALL_PLACES, LLMW_BEGIN_CALL, LLMW_IN_JSON},

    /* Mistral */
    {"[TOOL_CALLS] % [ARGS]" BODY, CALL_PLACES, LLMW_BEGIN_CALL, LLMW_IN_JSON},
    {"[TOOL_CALLS] % [CALL_ID] # [ARGS]" BODY, CALL_PLACES, LLMW_BEGIN_CALL, LLMW_IN_JSON},
    {"[TOOL_CALLS] % ${", CALL_PLACES, LLMW_BEGIN_CALL, LLMW_IN_JSON},

    /* Harmony. The prompt ends with the role, so an answer may begin with its recipient. */
    {WRAPPERS "<|channel|># to=functions.% " FILLER "<|message|>" BODY, CALL_PLACES,
     LLMW_BEGIN_CALL, LLMW_IN_JSON},
    {"<|start|>assistant to=functions.% " FILLER "<|message|>" BODY, CALL_PLACES, LLMW_BEGIN_CALL,
     LLMW_IN_JSON},
    {RECIPIENT "% " FILLER "<|message|>" BODY, LLMW_AT_START | LLMW_BEFORE_CALL, LLMW_BEGIN_CALL,
     LLMW_IN_JSON},
    {WRAPPERS "<|channel|>analysis<|message|>", CHANNEL_PLACES, LLMW_SWITCH_CHANNEL,
     LLMW_IN_CHANNEL},
    {WRAPPERS "<|channel|>final " FILLER "<|message|>", CHANNEL_PLACES | LLMW_IN_CHANNEL,
     LLMW_SWITCH_CHANNEL, LLMW_IN_TEXT},
    {WRAPPERS "<|channel|>commentary " FILLER "<|message|>", CHANNEL_PLACES, LLMW_SWITCH_CHANNEL,
     LLMW_IN_TEXT},
    {"<|end|>", LLMW_IN_CHANNEL | LLMW_IN_HARMONY, LLMW_SWITCH_CHANNEL, LLMW_IN_TEXT},
    {"<|return|>", LLMW_IN_HARMONY, LLMW_SWITCH_CHANNEL, LLMW_IN_TEXT},

    /* Gemma's thinking */
    {"<|channel>thought\n", THINKING_PLACES, LLMW_SWITCH_PROSE, LLMW_IN_CHANNEL},
    {"<|channel>thought", THINKING_PLACES, LLMW_SWITCH_PROSE, LLMW_IN_CHANNEL},
    {"<channel|>", LLMW_IN_CHANNEL, LLMW_SWITCH_PROSE, LLMW_IN_TEXT},

    /* Thinking in a pair of tags. A field that mirrors it leaves out the last line break. */
    {"<think>", THINKING_PLACES, LLMW_SWITCH_PROSE, LLMW_IN_THINK},
    {"</think>", LLMW_IN_THINK, LLMW_SWITCH_PROSE, LLMW_IN_TEXT},
    {"\n</think>", LLMW_IS_MIRRORED, LLMW_SWITCH_PROSE, LLMW_IN_TEXT},
    {"<thinking>", THINKING_PLACES, LLMW_SWITCH_PROSE, LLMW_IN_THINKING},
    {"</thinking>", LLMW_IN_THINKING, LLMW_SWITCH_PROSE, LLMW_IN_TEXT},
    {"<thought>", THINKING_PLACES, LLMW_SWITCH_PROSE, LLMW_IN_THOUGHT},
    {"</thought>", LLMW_IN_THOUGHT, LLMW_SWITCH_PROSE, LLMW_IN_TEXT},
    {"<seed:think>", THINKING_PLACES, LLMW_SWITCH_PROSE, LLMW_IN_SEED_THINK},
    {"</seed:think>", LLMW_IN_SEED_THINK, LLMW_SWITCH_PROSE, LLMW_IN_TEXT},
    {"[THINK]", THINKING_PLACES, LLMW_SWITCH_PROSE, LLMW_IN_MISTRAL_THINK},
    {"[/THINK]", LLMW_IN_MISTRAL_THINK, LLMW_SWITCH_PROSE, LLMW_IN_TEXT},
    {NULL}};
