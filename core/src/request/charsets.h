/* Text files as people save them. */
#ifndef LLMW_REQUEST_CHARSETS_H
#define LLMW_REQUEST_CHARSETS_H

#include "base/buffer.h"

typedef enum llmw_text_reading {
  LLMW_TEXT_READ,
  LLMW_TEXT_GUESSED, /* It names no charset and is not UTF-8, so it was read as Windows-1252. */
  LLMW_TEXT_UNREADABLE
} llmw_text_reading;

/* Adds `bytes` as UTF-8, with no byte order mark. `charset` may be empty. */
llmw_text_reading llmw_add_as_utf8(llmw_buffer *out, llmw_string bytes, llmw_string charset);

#endif
