/* A stage stands between a dialect and the aggregator. It takes the text and thinking that the
 * dialect appends, and gives the aggregator what they turn out to be: text, thinking and calls.
 * The reader chooses it, and the aggregator knows no more of it than this. */
#ifndef LLMW_AGGREGATE_STAGE_H
#define LLMW_AGGREGATE_STAGE_H

#include "aggregate/events.h"

typedef struct llmw_stage {
  /* The next piece of a text or a thinking part. */
  void (*add)(llmw_part *part, llmw_string text);

  /* Whether the candidate's text differs from what came, so that no snapshot can match it. */
  bool (*has_changed_text)(llmw_candidate *candidate);

  /* Both give up what the stage has held back. */
  void (*end_part)(llmw_part *part);
  void (*end_turn)(llmw_candidate *candidate, bool is_cut);

  /* A server may parse a call and leave it in the text too. A call that may be the second of the
   * two is hidden until its arguments are known. */
  bool (*may_be_repeat)(llmw_part *call);
  bool (*is_repeat)(llmw_part *call, llmw_json *arguments);

  /* Takes a candidate's `stage_state`. */
  void (*free_state)(void *state);
} llmw_stage;

/* The stage for the options on markup. NULL in a build that links none (bindings/client.c). */
extern const llmw_stage *const llmw_text_stage;

#endif
