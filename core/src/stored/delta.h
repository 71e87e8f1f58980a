/* The members of a delta, which are written for a reader's chunks and by a relay. */
#ifndef LLMW_STORED_DELTA_H
#define LLMW_STORED_DELTA_H

#include "aggregate/events.h"

typedef struct llmw_stored_fragment {
  bool is_present;
  bool is_custom;
  int64_t index;
  llmw_string id;
  llmw_string name;
  llmw_string arguments;
  llmw_string space;
} llmw_stored_fragment;

void llmw_write_fragment(llmw_buffer *out, const llmw_stored_fragment *fragment);

/* The members of a chunk's one part are written between these two. */
void llmw_open_sole_part(llmw_buffer *out);
void llmw_close_sole_part(llmw_buffer *out);

/* The members of a part of that kind, but for its details. */
void llmw_write_prose(llmw_buffer *out, llmw_part_kind kind, llmw_string text);

#endif
