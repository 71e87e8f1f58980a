/* The exports of writer.wasm that js/request/validate.ts calls. */
#include "exchange.h"
#include "formats/llmweave/read_request.h"

static llmw_buffer json;
static llmw_decoder decoder;

static void read_parameters(llmw_decoder *self, llmw_json *parameters) {
  llmw_read_stored_parameters(self, parameters, false);
}

static const struct {
  const char *subject;
  void (*read)(llmw_decoder *decoder, llmw_json *value);
} kinds[] = {{"The request", read_parameters},
             {"A ToolSpecification", llmw_read_stored_tool},
             {"A ResponseFormat", llmw_read_stored_format}};

/* The input is the JSON of one of `kinds`. The output is what is wrong with it. */
llmw_status LLMW_EXPORT(validation_new)(size_t kind) {
  json = llmw_take_input();
  decoder = (llmw_decoder){.chat = LLMW_EMPTY_CHAT, .subject = kinds[kind].subject};
  llmw_json *value = llmw_parse_body(&decoder, llmw_buffer_text(&json), LLMW_JSON_DEEPEST);
  kinds[kind].read(&decoder, llmw_expect(&decoder, value, LLMW_AN_OBJECT));
  llmw_current_output.text = decoder.error;
  if (json.failed || llmw_decoder_lacks_memory(&decoder)) return LLMW_ERR_NOMEM;
  return decoder.error.len ? LLMW_ERR_INVALID : LLMW_OK;
}

void LLMW_EXPORT(validation_free)(void) {
  llmw_decoder_free(&decoder);
  llmw_buffer_free(&json);
}
