/* The exports of writer.wasm that js/request/encode-request.ts calls. */
#include "request/request.h"
#include "exchange.h"

static llmw_buffer json;
static llmw_request request;

void LLMW_EXPORT(request_add)(size_t len) { llmw_buffer_add(&json, llmw_input_text(len)); }

llmw_status LLMW_EXPORT(request_encode)(llmw_dialect dialect, bool stream) {
  if (json.failed) return LLMW_ERR_NOMEM;
  return llmw_encode(&request, llmw_buffer_text(&json), dialect, stream, NULL);
}

/* Makes one of the request's strings the output, by its place in llmw_request. */
void LLMW_EXPORT(request_show)(size_t member) {
  const char *members[] = {request.path, request.headers, request.body, request.warnings,
                           request.error};
  llmw_current_output.text = llmw_text_of(members[member]);
}

void LLMW_EXPORT(request_free)(void) {
  llmw_request_free(&request);
  llmw_buffer_free(&json);
}
