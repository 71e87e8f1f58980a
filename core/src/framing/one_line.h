/* The framing of an event that is expected to be one line of JSON, for a reader that can find the
 * JSON's end by itself. Whatever these refuse is left to llmw_framer_next. */
#ifndef LLMW_FRAMING_ONE_LINE_H
#define LLMW_FRAMING_ONE_LINE_H

#include "framing/framer.h"

static inline bool llmw_framer_is_between_events(const llmw_framer *framer) {
  return framer->framing == LLMW_FRAMING_TEXT &&
         !(framer->line_scanned | framer->extent.len | framer->data.len | framer->name.len |
           framer->id.len | framer->unnamed_len);
}

LLMW_TINY const char *llmw_skip_spaces(const char *at, const char *end) {
  while (at < end && *at == ' ') at++;
  return at;
}

LLMW_TINY const char *llmw_skip_line_breaks(const char *at, const char *end) {
  while (at < end && (*at == '\n' || *at == '\r')) at++;
  return at;
}

/* Where the data starts, if the event at `at` has that `name`; else NULL. */
static inline const char *llmw_one_line_data(const char *at, const char *end, llmw_string name) {
  const size_t event_len = sizeof "event:" - 1;
  const size_t data_len = sizeof "data:" - 1;
  if (name.len) {
    if ((size_t)(end - at) < event_len + name.len + 3 || !llmw_scan_equal(at, "event:", event_len))
      return NULL;
    at += event_len + (at[event_len] == ' ');
    if (!llmw_scan_equal(at, name.data, name.len)) return NULL;
    at += name.len + (at[name.len] == '\r');
    if (*at++ != '\n') return NULL;
  } else if (*at == '{') {
    return at;
  }
  if ((size_t)(end - at) < data_len || !llmw_scan_equal(at, "data:", data_len)) return NULL;
  return llmw_skip_spaces(at + data_len, end);
}

/* Where the event ends, if only the end of its line follows its data; else NULL. Data that has no
 * name yet also needs its blank line, since one could follow. */
static inline const char *llmw_one_line_end(const char *data_end, const char *end,
                                            bool needs_blank_line) {
  const char *at = llmw_skip_spaces(data_end, end);
  if (at == end || (*at != '\n' && *at != '\r')) return NULL;
  if (!needs_blank_line) return at;
  const char *next = at + 1 + (*at == '\r' && end - at > 1 && at[1] == '\n');
  return next < end && (*next == '\n' || *next == '\r') ? at : NULL;
}

#endif
