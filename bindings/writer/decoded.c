/* The exports of writer.wasm that js/request/core-decoder.ts calls. */
#include "writer/decoded.h"

#include "exchange.h"
#include "request/decode.h"
#include "request/formats.h"
#include "json/write.h"

const llmw_decoded_request *llmw_open_request;
static llmw_buffer body;
static llmw_buffer outline;

static void write_outline(const llmw_decoded_request *request) {
  llmw_write_open(&outline, NULL, '{');
  llmw_write_key(&outline, "request");
  llmw_write_stored_outline(&outline, llmw_chat_of(request));
  llmw_write_bool(&outline, "stream", request->stream);
  llmw_write_word(&outline, "context", request->context);
  llmw_write_string(&outline, "warnings", llmw_text_of(request->warnings));
  llmw_write_close(&outline, '}');
}

/* The input is the body, and the input area has the path. The output is the error, or an outline.
 */
llmw_status LLMW_EXPORT(decoded_new)(llmw_relay_format format, size_t path_len, bool is_served) {
  body = llmw_take_input();
  if (body.failed) return LLMW_ERR_NOMEM;
  llmw_open_request =
      llmw_decode(llmw_buffer_text(&body), format, llmw_input_text(path_len), is_served);
  if (!llmw_open_request) return LLMW_ERR_NOMEM;
  llmw_current_output.text = llmw_text_of(llmw_open_request->error);
  if (llmw_current_output.text.len) return LLMW_ERR_INVALID;
  write_outline(llmw_open_request);
  llmw_current_output.text = llmw_buffer_text(&outline);
  return outline.failed ? LLMW_ERR_NOMEM : LLMW_OK;
}

/* The output is the stored form. */
llmw_status LLMW_EXPORT(decoded_store)(void) {
  return llmw_decoded_request_json(llmw_open_request, &llmw_current_output.text);
}

void LLMW_EXPORT(decoded_free)(void) {
  llmw_decoded_request_free(llmw_open_request);
  llmw_open_request = NULL;
  llmw_buffer_free(&body);
  llmw_buffer_free(&outline);
}
