/* Inline media whose type the wire leaves out, or puts in a data URL. */
#ifndef LLMW_FORMATS_MEDIA_H
#define LLMW_FORMATS_MEDIA_H

#include "aggregate/events.h"

/* Each returns the part, to be closed. The type is told from the first bytes. */
llmw_part *llmw_begin_image(llmw_candidate *candidate, llmw_json *base64);
llmw_part *llmw_begin_audio(llmw_candidate *candidate, llmw_json *base64);

/* Returns NULL unless `url` is a base64 data URL. */
llmw_part *llmw_begin_data_url(llmw_candidate *candidate, llmw_json *url);

#endif
