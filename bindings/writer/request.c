/* The exports of writer.wasm that js/request/core-encoder.ts calls. */
#include "exchange.h"
#include "request/encode.h"
#include "writer/decoded.h"

static llmw_buffer settings;
static llmw_target target;
static llmw_request request;

/* The input is the settings. */
void LLMW_EXPORT(request_new)(llmw_dialect dialect, bool stream, bool keeps_names) {
  settings = llmw_take_input();
  target = (llmw_target){dialect, llmw_buffer_text(&settings), stream, keeps_names};
}

/* The input is a request in the stored form. */
llmw_status LLMW_EXPORT(request_encode)(void) {
  llmw_buffer json = llmw_take_input();
  llmw_status status = json.failed || settings.failed
                           ? LLMW_ERR_NOMEM
                           : llmw_encode_stored(&request, llmw_buffer_text(&json), target);
  llmw_buffer_free(&json);
  return status;
}

llmw_status LLMW_EXPORT(request_encode_decoded)(void) {
  return settings.failed ? LLMW_ERR_NOMEM
                         : llmw_encode_decoded(&request, llmw_open_request, target);
}

llmw_status LLMW_EXPORT(request_describe_target)(void) {
  return settings.failed ? LLMW_ERR_NOMEM : llmw_describe_target(&request, target);
}

/* Makes one of the request's strings the output, by its place in this list. */
void LLMW_EXPORT(request_show)(size_t member) {
  llmw_string members[] = {llmw_text_of(request.path),   llmw_text_of(request.headers),
                           llmw_request_body(&request),  llmw_text_of(request.warnings),
                           llmw_request_tools(&request), llmw_text_of(request.error)};
  llmw_current_output.text = members[member];
}

void LLMW_EXPORT(request_free)(void) {
  llmw_request_free(&request);
  llmw_buffer_free(&settings);
}
