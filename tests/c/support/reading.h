/* Reads a whole body through the public API, in one of the many ways that should all agree. */
#ifndef TESTS_SUPPORT_READING_H
#define TESTS_SUPPORT_READING_H

#include "support/check.h"

typedef enum ending {
  ENDS,
  IS_CANCELLED,
  TIMES_OUT
} ending;

typedef struct reading {
  llmw_string body;
  llmw_dialect dialect;
  ending ending;
  bool has_error_status;
  llmw_think_tags think_tags;
  bool has_tool_tags;
  bool has_changed_tools; /* d */
  bool has_tools;
  bool is_socket;
  bool has_tight_limits;
  bool is_resumed; /* A relay's connection drops halfway, and the next one starts again. */

  /* These two must never change a result. */
  size_t feed_bytes; /* 0 for all at once. */
  bool parses_fully;
} reading;

/* An input is a body, after an optional first line of '#' and letters: a digit names a dialect,
 * `c` cancels, `f` fails, `e` gives an error status, `w` a socket's, `l` lowers the limits, `r`
 * resumes. For markup, `t` reads think tags, `o` starts inside them, `m` reads tool tags, and `s`
 * those of one tool. */
reading reading_of(llmw_string input);

/* Returns NULL if memory runs out. */
llmw_reader *open_reader(const reading *how);

typedef void chunk_visitor(llmw_reader *reader, const llmw_chunk *chunk, void *context);

/* Feeds the body and pulls every chunk. Returns LLMW_DONE or LLMW_ERR_NOMEM. */
llmw_status read_all(llmw_reader *reader, const reading *how, chunk_visitor *visit, void *context);

/* All that a caller could see, as lines of text, up to the first LLMW_ERR_NOMEM. It makes no
 * allocation that the library's could be mistaken for. Release it with free_text. */
llmw_string transcribe(const reading *how, bool *lacked_memory);

/* Removes the first line from `lines`, and returns it without its line break. */
llmw_string take_line(llmw_string *lines);

llmw_string load_file(const char *path);
void free_text(llmw_string text);

#endif
