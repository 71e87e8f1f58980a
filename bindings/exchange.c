#include "exchange.h"

static char input[1 << 16];
llmw_output llmw_current_output;

llmw_string llmw_input_text(size_t len) { return (llmw_string){input, len}; }

char *LLMW_EXPORT(input_area)(void) { return input; }
size_t LLMW_EXPORT(input_capacity)(void) { return sizeof input; }
llmw_output *LLMW_EXPORT(output)(void) { return &llmw_current_output; }
