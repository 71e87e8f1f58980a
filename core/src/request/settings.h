/* A model's settings: where its requests go, and what they may choose. */
#ifndef LLMW_REQUEST_SETTINGS_H
#define LLMW_REQUEST_SETTINGS_H

#include "request/decoder.h"
#include "request/encoder.h"

/* Takes `provider` and `extraBody`. */
void llmw_take_destination(llmw_decoder *decoder, llmw_json *holder, llmw_destination *to);

/* Reads `json` with `decoder`, and fills in `chat`, which is a copy of the request. */
void llmw_apply_settings(llmw_decoder *decoder, llmw_string json, llmw_chat *chat,
                         llmw_destination *to);

#endif
