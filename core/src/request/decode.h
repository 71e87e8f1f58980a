/* The state behind llmw_decoded_request. */
#ifndef LLMW_REQUEST_DECODE_H
#define LLMW_REQUEST_DECODE_H

#include "llmweave_gateway.h"
#include "request/decoder.h"

typedef struct llmw_decoded {
  llmw_decoded_request request; /* First, so that it has the owner's address. */
  llmw_decoder decoder;
  llmw_buffer json;
} llmw_decoded;

/* llmw_request_decode. Unless it `is_served`, a page's format keeps its system messages, as a
 * conversation that is imported should. */
const llmw_decoded_request *llmw_decode(llmw_string body, llmw_relay_format format,
                                        llmw_string path, bool is_served);

static inline const llmw_chat *llmw_chat_of(const llmw_decoded_request *request) {
  return &((const llmw_decoded *)request)->decoder.chat;
}

#endif
