/* Plain values of the aggregate, which events carry too. */
#ifndef LLMW_AGGREGATE_VALUES_H
#define LLMW_AGGREGATE_VALUES_H

#include "aggregate/events.h"

typedef enum llmw_state {
  LLMW_STATE_PENDING, /* No chunk has mentioned it. */
  LLMW_STATE_OPEN,
  LLMW_STATE_COMPLETE,
  LLMW_STATE_INVALID
} llmw_state;

/* The rare members of a call that is whole, but may not run. */
#define LLMW_WITHHELD "{\"withheld\":true}"

typedef struct llmw_usage {
  int64_t counts[LLMW_COUNT_KINDS]; /* -1 where absent. */
  int64_t is_incomplete;            /* The turn ended before the provider had finished counting. */
} llmw_usage;

#endif
