/* A Responses socket carries many responses, and several at once on lanes that `stream_id` names.
 * Each becomes a turn, in the order of their start. */
#ifndef LLMW_FORMATS_OPENAI_RESPONSES_READ_SOCKET_H
#define LLMW_FORMATS_OPENAI_RESPONSES_READ_SOCKET_H

#include "formats/dialect.h"

enum {
  REMEMBERED_FAILURES = 8
};

/* Lanes are hashes of their names, and never 0. */
typedef struct responses_state {
  uint64_t lane;                              /* This turn's, once it has one. */
  uint64_t failed_lanes[REMEMBERED_FAILURES]; /* Their `response.failed` may yet follow an error. */
  int64_t first_number;                       /* The first event's `sequence_number`, or -1. */
  uint32_t failures;
  bool saw_event;
  bool is_camel_case;
  bool has_two_starts; /* Another response was created before this turn had content. */
} responses_state;

LLMW_DEFINE_STATE(responses_state, session)

bool llmw_set_aside_socket_event(llmw_response *response, const llmw_event *wire);
void llmw_end_socket_turn(llmw_response *response);

#endif
