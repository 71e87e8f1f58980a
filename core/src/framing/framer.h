/* Cuts a body into events. The framing is told from the bytes, since content types lie: AWS's
 * binary event stream, or text in which SSE, JSON values and a JSON array of them may mix. */
#ifndef LLMW_FRAMING_FRAMER_H
#define LLMW_FRAMING_FRAMER_H

#include "base/buffer.h"
#include "json/extent.h"

typedef enum llmw_frame_result {
  LLMW_FRAME_NONE, /* More bytes are needed. */
  LLMW_FRAME_READY,
  LLMW_FRAME_TOO_LARGE,
  LLMW_FRAME_CORRUPT
} llmw_frame_result;

/* Its strings last until the next call on the framer. */
typedef struct llmw_frame {
  llmw_string data;
  llmw_string name; /* SSE's `event`, or AWS's event or exception type. */
  llmw_string id;   /* SSE's `id`. */
  bool is_error;    /* The framing says so, whatever the data. */
  bool is_bare;     /* A JSON value with no framing around it: perhaps the whole body. */
  bool is_stray;    /* A line that is no data, but holds a brace, and so perhaps an event. */
  bool is_renamed;  /* The data of the frame before, whose name came after it. */
  bool is_open;     /* The body ended before the frame did, so the data may be cut. */
} llmw_frame;

typedef enum llmw_framing {
  LLMW_FRAMING_UNKNOWN,
  LLMW_FRAMING_TEXT,
  LLMW_FRAMING_AWS,
  LLMW_FRAMING_FOREIGN /* HTML, gzip or UTF-16, in which nothing is an event. */
} llmw_framing;

/* Zero-initialise it. */
typedef struct llmw_framer {
  llmw_buffer input;
  size_t consumed;
  bool has_ended; /* Set by the owner when no more bytes will come. */
  llmw_framing framing;

  /* Text framing. */
  size_t line_scanned; /* Bytes of the unfinished line that hold no line break. */
  llmw_extent extent;  /* Of the unfinished bare value, or of `data`. */
  llmw_buffer data;    /* SSE data lines that are not yet a whole value. */
  llmw_buffer name;
  llmw_buffer id;
  size_t unnamed_len; /* Of the last frame, still in `data`, if a name for it may yet come. */
  bool is_after_cr;
  bool has_cut_line; /* The body ended in what began an event's line. */
  bool is_in_array;
  bool saw_prose; /* A line was neither an SSE field nor JSON. */
} llmw_framer;

void llmw_framer_feed(llmw_framer *framer, const void *bytes, size_t len);
llmw_frame_result llmw_framer_next(llmw_framer *framer, size_t max_bytes, llmw_frame *frame);
bool llmw_framer_failed(const llmw_framer *framer);

/* Whether an event has begun and not ended, once llmw_framer_next has no more frames. */
bool llmw_framer_is_inside_event(const llmw_framer *framer);

/* Has `values`, JSON objects, read before the rest of the input. Call it just after a frame. */
void llmw_framer_put_back(llmw_framer *framer, llmw_string values);

/* Leaves it ready for a new body. */
void llmw_framer_free(llmw_framer *framer);

/* For the framings, which llmw_framer_next chooses between. */
LLMW_TINY llmw_string llmw_framer_unread(const llmw_framer *framer) {
  return llmw_text_from(llmw_buffer_text(&framer->input), framer->consumed);
}
llmw_frame_result llmw_next_text_frame(llmw_framer *framer, size_t max_bytes, llmw_frame *frame);
llmw_frame_result llmw_next_aws_frame(llmw_framer *framer, size_t max_bytes, llmw_frame *frame);

#endif
