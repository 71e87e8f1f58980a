/* What holds for all that the relay writer writes, in every format and mode. */
#ifndef TESTS_SUPPORT_RELAYING_H
#define TESTS_SUPPORT_RELAYING_H

#include "base/buffer.h"
#include "llmweave_writer.h"
#include "support/reading.h"

enum {
  RELAY_FORMATS = LLMW_RELAY_AG_UI + 1,
  RELAY_MODES = LLMW_RELAY_WHOLE + 1
};

typedef struct relaying {
  llmw_relay_format format;
  llmw_relay_mode mode; /* A page's format streams in place of a whole body. */
  bool is_run;
  const char *context; /* May be NULL. */
} relaying;

bool is_api_format(llmw_relay_format format);

/* Returns NULL if memory runs out. */
llmw_relay_writer *open_writer(relaying how);

/* The JSON of the chunks of `input`, one a line. The caller frees the result. */
llmw_buffer chunks_of(llmw_string input);

/* The writer gives whole frames of JSON or one JSON body, and the same for typed and for stored
 * chunks. Read back, an API's has the answer's text and calls, and has failed just if that has. */
void check_relaying(reading source, relaying how);

/* check_relaying in each mode. Of damaged chunks, each is refused or written well. */
void check_relay_of(llmw_string input, llmw_relay_format format);

#endif
