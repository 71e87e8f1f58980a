/* If an event's only effect was to append one of its strings to a part, and the next differs from
 * it only in that string and in values that its dialect never read, the dialect would do the same
 * again, provided that nobody inspected the string. So the string is appended without it.
 * Zero-initialise it. */
#ifndef LLMW_READER_REPLAY_H
#define LLMW_READER_REPLAY_H

#include "aggregate/model.h"
#include "framing/framer.h"
#include "json/pattern.h"

typedef struct llmw_replay {
  llmw_part *part; /* NULL unless the last event can be replayed. */
  const llmw_json *text;
  llmw_buffer name;
  llmw_pattern pattern; /* Of the last event replayed, which the next is likely to match. */
  llmw_buffer unescaped;
} llmw_replay;

/* Follows a dialect's reading of `frame`, whose document is that of `shape`. */
void llmw_replay_prepare(llmw_replay *replay, const llmw_shape *shape, const llmw_frame *frame,
                         llmw_response *response);

/* Returns whether it has replayed `frame`, which differs from `shape` by `diff`. */
bool llmw_replay_frame(llmw_replay *replay, const llmw_shape *shape, const llmw_frame *frame,
                       llmw_shape_diff *diff);

/* Replays events straight from the framer's input, for as long as they match the pattern. */
void llmw_replay_run(llmw_replay *replay, llmw_framer *framer, size_t max_event_bytes);

void llmw_replay_free(llmw_replay *replay);

#endif
