/* Parses events as cheaply as their likeness to earlier ones allows:
 *
 *   1. Replay. The last event's only effect was to append one of its strings to a part, and this
 * one differs from it only in that string and in values that its dialect never read. The dialect
 *      would do the same again, so the string is appended without it.
 *   2. Reuse. It has the structure of a recent event, whose document takes the new scalars.
 *   3. Otherwise cJSON parses it.
 *
 * Zero-initialise it. */
#ifndef LLMW_READER_SHAPES_H
#define LLMW_READER_SHAPES_H

#include "aggregate/model.h"
#include "framing/framer.h"
#include "json/shape.h"

typedef struct llmw_shapes {
  llmw_shape recent[2]; /* Streams alternate, as between deltas and pings. */
  size_t latest;
  llmw_document unshaped; /* An event that is too large to be worth keeping. */

  llmw_part *replay_part; /* NULL unless the last event can be replayed. */
  const llmw_json *replay_text;
  llmw_buffer replay_name;
  llmw_buffer unescaped;
} llmw_shapes;

/* Stores the event's document in `root`, or NULL if it was replayed. Without `may_reuse`, it is
 * parsed in full. */
llmw_json_result llmw_shapes_parse(llmw_shapes *shapes, const llmw_frame *frame, size_t max_depth,
                                   bool may_reuse, llmw_json **root);

/* Follows the reading of a parsed event, and ends the life of its document. */
void llmw_shapes_note_effects(llmw_shapes *shapes, const llmw_frame *frame,
                              llmw_response *response);

void llmw_shapes_free(llmw_shapes *shapes);

#endif
