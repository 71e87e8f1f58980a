/* How bytes cross between JavaScript and either wasm module (js/wasm/instance.ts).
 *
 * JavaScript writes into one input area. What comes back lies in buffers that last until the next
 * call, and `output` says where. Calls never nest, so every stream of an instance shares these. */
#ifndef LLMW_BINDINGS_EXCHANGE_H
#define LLMW_BINDINGS_EXCHANGE_H

#include "base/buffer.h"

#define LLMW_EXPORT(name) __attribute__((export_name(#name))) name

typedef struct llmw_output {
  llmw_string text;
  llmw_string records;
} llmw_output;

extern llmw_output llmw_current_output;

/* The first `len` bytes of the input area. */
llmw_string llmw_input_text(size_t len);

/* What JavaScript's `putWhole` has written, of any size. The caller owns it. Its `failed` is set if
 * memory ran out. */
llmw_buffer llmw_take_input(void);

#endif
