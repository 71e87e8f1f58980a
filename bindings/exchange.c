#include "exchange.h"

static char input[1 << 16];
static llmw_buffer whole_input;
llmw_output llmw_current_output;

llmw_string llmw_input_text(size_t len) { return (llmw_string){input, len}; }

char *LLMW_EXPORT(input_area)(void) { return input; }
size_t LLMW_EXPORT(input_capacity)(void) { return sizeof input; }
llmw_output *LLMW_EXPORT(output)(void) { return &llmw_current_output; }

/* Makes room for `len` bytes of whole input, keeping those that are there. NULL if there is none.
 */
char *LLMW_EXPORT(resize_whole_input)(size_t len) {
  if (len >= whole_input.capacity && !llmw_buffer_grow(&whole_input, len + 1 - whole_input.len)) {
    llmw_buffer_free(&whole_input);
    whole_input.failed = true;
  }
  whole_input.len = whole_input.failed ? 0 : len;
  return whole_input.data;
}

llmw_buffer llmw_take_input(void) {
  llmw_buffer taken = whole_input;
  whole_input = (llmw_buffer){0};
  return taken;
}
