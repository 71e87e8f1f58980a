/* llmweave: reads a client's request in any format, and writes it for any provider
 * (docs/c-gateway.md). The rules at the top of llmweave.h hold here too. */
#ifndef LLMWEAVE_GATEWAY_H
#define LLMWEAVE_GATEWAY_H

#include "llmweave_writer.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Later releases append members, so only the library allocates it. Each string is NUL-terminated
 * UTF-8, and never NULL. */
typedef struct llmw_decoded_request {
  const char *error;    /* Empty; or why the body is no such request, with the place. */
  const char *warnings; /* What was left out: lines, each ending in '\n'. */
  const char *context;  /* JSON: what the writer of the answer must know of the request. */
  bool stream;          /* The client wants a stream, and not a whole body. */
} llmw_decoded_request;

/* Reads what a client has posted to `path`, which has Gemini's model and may else be empty. `body`
 * is not copied, and must outlive the result. A page's system messages are left out. Returns NULL
 * if memory runs out. */
LLMW_API const llmw_decoded_request *llmw_request_decode(llmw_string body, llmw_relay_format format,
                                                         llmw_string path);

/* Stores the request in the stored form (docs/formats.md), which lasts as long as `request` does.
 * Returns LLMW_OK, LLMW_ERR_NOMEM, or LLMW_ERR_INVALID if it has an `error`. */
LLMW_API llmw_status llmw_decoded_request_json(const llmw_decoded_request *request,
                                               llmw_string *json);

/* As llmw_request_encode, for a client's request. `settings` is a JSON object with the options of
 * JavaScript's createModel: `provider`, `extraBody`, `passThrough`, and any parameter as a default.
 * Of those, `modelName` is fixed and `maxOutputTokens` is a ceiling. Give llmw_request_tools to
 * the reader of the answer. */
LLMW_API llmw_status llmw_request_translate(llmw_request *request,
                                            const llmw_decoded_request *decoded,
                                            llmw_string settings, llmw_dialect dialect,
                                            bool stream);

/* Accepts NULL. */
LLMW_API void llmw_decoded_request_free(const llmw_decoded_request *request);

#ifdef __cplusplus
}
#endif
#endif
