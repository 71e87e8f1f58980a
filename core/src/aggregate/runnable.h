/* Whether a tool call may run: only if the model finished it and stood by it. That is known once
 * its turn has ended, so whoever cannot take a call back holds it until then.
 *
 * The aggregator applies this before a turn's last chunk. A call that may not run becomes invalid,
 * or, if only the finish reason speaks against it, gets the member `withheld`. */
#ifndef LLMW_AGGREGATE_RUNNABLE_H
#define LLMW_AGGREGATE_RUNNABLE_H

#include "llmweave.h"

/* How one candidate's turn has ended. */
typedef struct llmw_turn_end {
  llmw_finish_kind finish;
  bool has_failed;
  bool is_interrupted;
} llmw_turn_end;

/* `is_valid` is the call's latest state: complete, and not withdrawn since. */
static inline bool llmw_is_runnable(bool is_valid, llmw_turn_end end) {
  return is_valid && end.finish == LLMW_FINISH_TOOL_EXECUTION && !end.has_failed &&
         !end.is_interrupted;
}

/* Such a server waits for a call's result inside the turn, so a valid call may run at once. */
static inline bool llmw_runs_calls_in_turn(llmw_dialect dialect) {
  return dialect == LLMW_DIALECT_GEMINI_LIVE;
}

#endif
