/* Parses events as cheaply as their likeness to earlier ones allows. One that cannot be replayed
 * (replay.h) but has the structure of a recent event takes over that one's document. Only the rest
 * go to cJSON. Zero-initialise it. */
#ifndef LLMW_READER_SHAPES_H
#define LLMW_READER_SHAPES_H

#include "reader/replay.h"

typedef struct llmw_shapes {
  llmw_shape recent[2]; /* Streams alternate, as between deltas and pings. */
  size_t latest;
  llmw_document unshaped; /* An event that is too large to be worth keeping. */
  llmw_replay replay;
} llmw_shapes;

/* Stores the event's document in `root`, or NULL if it was replayed. Without `may_reuse`, it is
 * parsed in full. */
llmw_json_result llmw_shapes_parse(llmw_shapes *shapes, const llmw_frame *frame, size_t max_depth,
                                   bool may_reuse, llmw_json **root);

/* Follows the reading of a parsed event, and ends the life of its document. */
void llmw_shapes_end_event(llmw_shapes *shapes, const llmw_frame *frame, llmw_response *response);

void llmw_shapes_free(llmw_shapes *shapes);

#endif
