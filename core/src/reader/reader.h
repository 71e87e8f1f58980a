/* The state behind llmw_reader, which drives framing, a dialect and the aggregator. Nothing is
 * parsed until a chunk is asked for. */
#ifndef LLMW_READER_READER_H
#define LLMW_READER_READER_H

#include "aggregate/turn.h"
#include "formats/dialect.h"
#include "reader/sequence.h"
#include "reader/shapes.h"

typedef enum llmw_input {
  LLMW_INPUT_OPEN,
  LLMW_INPUT_ENDED,
  LLMW_INPUT_CANCELLED,
  LLMW_INPUT_FAILED
} llmw_input;

struct llmw_reader {
  llmw_settings settings;
  llmw_dialect named_dialect;
  bool parses_fully;
  bool is_error_body;
  int64_t status; /* 0 if it is not known. */
  llmw_buffer tools_json;
  llmw_document tools;

  llmw_input input;
  llmw_error_kind transport_error; /* NONE if the message is a provider's error body. */
  llmw_buffer transport_message;
  size_t error_name_len; /* That message starts with the error's name. */
  llmw_framer framer;
  size_t bytes_fed;
  llmw_buffer head; /* The body's start, to describe it by until a dialect is recognised. */

  llmw_shapes shapes;
  llmw_buffer unwrapped;
  const llmw_dialect_module *module; /* NULL until recognised. */
  bool has_concluded;                /* The dialect has, for this turn. */
  bool is_wrapped;                   /* Bedrock carries another dialect's events. */
  bool saw_foreign_event;            /* One that no dialect would take. */
  bool is_lone_value;                /* The body so far is one bare JSON value. */
  bool saw_frame;
  bool saw_done;
  bool saw_cut_frame;
  bool is_enveloped; /* Each event is a member of another object. */
  llmw_sequence sequence;

  struct llmw_response *response;
  struct llmw_response *previous; /* A socket's last turn, until the next has something to show. */
  llmw_buffer json;
  bool has_chunk;
  bool is_over; /* No turn follows this one. */
  bool lacks_memory;
};

/* As llmw_reader_fail, for a client that has read a provider's error and thrown it. `status` is 0
 * and `name` is empty if it has none; `body` is JSON or a message. */
void llmw_reader_fail_with_body(llmw_reader *reader, int status, llmw_string name,
                                llmw_string body);

/* The turn that a snapshot shows: the latest that has a part or has ended. */
llmw_response *llmw_shown_turn(const llmw_reader *reader);

/* frames.c */
void llmw_read_frame(llmw_reader *reader, llmw_frame *frame);
void llmw_adopt_module(llmw_reader *reader, const llmw_dialect_module *module);
bool llmw_is_error_event(llmw_json *event);
bool llmw_is_foreign_error(llmw_json *event);

/* detection.c. The first opens the event's envelope, and returns false if it has been dealt with.
 */
bool llmw_find_dialect(llmw_reader *reader, const llmw_frame *frame, llmw_event *event);
void llmw_unwrap_frame(llmw_reader *reader, llmw_frame *frame);

/* endings.c */
bool llmw_has_many_turns(const llmw_reader *reader);
void llmw_end_reader_turn(llmw_reader *reader);
void llmw_fail_as_foreign(llmw_reader *reader);
void llmw_read_end_of_input(llmw_reader *reader);
void llmw_read_bad_framing(llmw_reader *reader, llmw_frame_result result);

#endif
