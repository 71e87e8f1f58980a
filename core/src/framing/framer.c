#include "framing/framer.h"

#include <string.h>

void llmw_framer_feed(llmw_framer *framer, const void *bytes, size_t len) {
  llmw_buffer_add_bytes(&framer->input, bytes, len);
}

static llmw_framing detect(llmw_string start) {
  start = llmw_text_trim(start);
  if (!start.len) return LLMW_FRAMING_UNKNOWN;
  unsigned char first = (unsigned char)start.data[0];
  if (first < '\t') return LLMW_FRAMING_AWS; /* The top byte of a frame's length. */
  return first == '<' || first == 0x1F || first >= 0xFE ? LLMW_FRAMING_FOREIGN : LLMW_FRAMING_TEXT;
}

/* Keeps only the unfinished event, so that a waiting stream holds little memory. */
static void drop_consumed(llmw_framer *framer) {
  llmw_string rest = llmw_framer_unread(framer);
  if (!framer->consumed || framer->input.failed) return;
  framer->consumed = 0;
  if (!rest.len) {
    llmw_buffer_recycle(&framer->input);
    return;
  }
  llmw_buffer kept = {0};
  llmw_buffer_add(&kept, rest);
  llmw_buffer_free(&framer->input);
  framer->input = kept;
}

llmw_frame_result llmw_framer_next(llmw_framer *framer, size_t max_bytes, llmw_frame *frame) {
  if (!framer->framing) {
    llmw_string unread = llmw_framer_unread(framer);
    framer->consumed +=
        (size_t)(llmw_scan_space(unread.data, unread.data + unread.len) - unread.data);
    framer->framing = detect(unread);
  }
  llmw_frame_result result = LLMW_FRAME_NONE;
  if (framer->framing == LLMW_FRAMING_TEXT) {
    result = llmw_next_text_frame(framer, max_bytes, frame);
  } else if (framer->framing == LLMW_FRAMING_AWS) {
    result = llmw_next_aws_frame(framer, max_bytes, frame);
  } else if (llmw_framer_unread(framer).len > max_bytes) {
    result = LLMW_FRAME_TOO_LARGE;
  }
  if (result == LLMW_FRAME_NONE) drop_consumed(framer);
  return result;
}

bool llmw_framer_is_inside_event(const llmw_framer *framer) {
  return llmw_framer_unread(framer).len || framer->has_cut_line || framer->is_in_array ||
         (framer->name.len && !framer->unnamed_len);
}

void llmw_framer_put_back(llmw_framer *framer, llmw_string values) {
  if (values.len <= framer->consumed) {
    framer->consumed -= values.len;
    if (values.len) memcpy(framer->input.data + framer->consumed, values.data, values.len);
    return;
  }
  llmw_buffer joined = {0};
  llmw_buffer_add(&joined, values);
  llmw_buffer_add(&joined, llmw_framer_unread(framer));
  llmw_buffer_free(&framer->input);
  framer->input = joined;
  framer->consumed = 0;
}

bool llmw_framer_failed(const llmw_framer *framer) {
  return framer->input.failed || framer->data.failed || framer->name.failed || framer->id.failed;
}

void llmw_framer_free(llmw_framer *framer) {
  llmw_buffer_free(&framer->input);
  llmw_buffer_free(&framer->data);
  llmw_buffer_free(&framer->name);
  llmw_buffer_free(&framer->id);
  *framer = (llmw_framer){0};
}
