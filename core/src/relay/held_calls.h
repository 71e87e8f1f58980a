/* Other clients cannot take a call back, and a provider can withdraw one that it has completed, or
 * fail after it. So calls wait here until their turn has ended. Zero-initialise it. */
#ifndef LLMW_RELAY_HELD_CALLS_H
#define LLMW_RELAY_HELD_CALLS_H

#include "relay/writer.h"

typedef struct llmw_held_calls {
  llmw_buffer calls;
  llmw_buffer strings;
  llmw_map withdrawn;
  bool is_turn_cut;
  bool has_answers;
} llmw_held_calls;

typedef struct llmw_released_call {
  int64_t candidate;
  llmw_string id;
  llmw_string name;
  llmw_string args; /* JSON; empty if it has none. */
  llmw_string args_text;
  bool is_runnable; /* Whole, still wanted, and not answered. */
} llmw_released_call;

typedef void llmw_call_writer(llmw_relay_writer *writer, const llmw_released_call *call);

/* Takes the calls that `chunk` finishes or withdraws. They stay until they are freed. */
void llmw_relay_hold_calls(llmw_relay_writer *writer, llmw_held_calls *held,
                           const llmw_relay_chunk *chunk);

/* Hands each to `write`, once their turn has ended. */
void llmw_relay_release_calls(llmw_relay_writer *writer, llmw_held_calls *held,
                              llmw_call_writer *write);

/* The id of the call that a tool result answers, which it marks as answered; empty if unknown. */
llmw_string llmw_relay_answer_call(llmw_relay_writer *writer, llmw_held_calls *held,
                                   llmw_json *result);

void llmw_held_calls_free(llmw_held_calls *held);

#endif
