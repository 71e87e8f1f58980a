/* Between media types and the extensions of files. */
#ifndef LLMW_REQUEST_MEDIA_TYPES_H
#define LLMW_REQUEST_MEDIA_TYPES_H

#include "base/buffer.h"

/* `type` is in lower case and has no parameters. The result is also Bedrock's name for it. */
llmw_string llmw_extension_of(llmw_string type);

/* The type that the end of a file's name or a URL's path tells; else empty. */
llmw_string llmw_media_type_of(llmw_string name);

typedef struct llmw_data_url {
  llmw_string type; /* With its parameters. */
  llmw_string data;
  bool is_base64;
} llmw_data_url;

/* Returns false if `url` is no data URL. */
bool llmw_read_data_url(llmw_string url, llmw_data_url *parts);

/* Adds the bytes that a part of a URL stands for. */
void llmw_add_percent_decoded(llmw_buffer *out, llmw_string text);

#endif
