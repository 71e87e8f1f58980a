/* Server-sent events and bare JSON values. They share one reader because servers mix them: Gemini
 * follows its events with a bare error, and captures lose their `data:` or their blank lines. */
#include "framing/framer.h"

#define DONE LLMW_LITERAL("[DONE]")
#define BYTE_ORDER_MARK LLMW_LITERAL("\xEF\xBB\xBF")

enum {
  RECORD_SEPARATOR = 0x1E
};

typedef enum step {
  STEP_WAIT,
  STEP_GO_ON,
  STEP_FRAME,
  STEP_TOO_LARGE
} step;

/* Whether the two agree for as long as both last. */
static bool overlaps(llmw_string text, llmw_string word) {
  size_t len = text.len < word.len ? text.len : word.len;
  return llmw_scan_same(text.data, word.data, len) == len;
}

static bool starts_with(llmw_string text, llmw_string word) {
  return text.len >= word.len && overlaps(text, word);
}

/* Emptied buffers keep their bytes until they are next written, so the frame can point at them. */
static step emit(llmw_framer *framer, llmw_string data, llmw_frame *frame) {
  frame->data = data;
  frame->name = llmw_buffer_text(&framer->name);
  frame->id = llmw_buffer_text(&framer->id);
  frame->is_error = llmw_text_equal(frame->name, LLMW_LITERAL("error"));
  frame->is_bare = frame->is_open = frame->is_stray = frame->is_renamed = false;
  framer->name.len = framer->id.len = framer->data.len = framer->unnamed_len = 0;
  framer->extent = (llmw_extent){0};
  return STEP_FRAME;
}

static step read_bare_value(llmw_framer *framer, llmw_string unread, size_t max_bytes,
                            llmw_frame *frame) {
  bool is_whole = llmw_extent_advance(&framer->extent, unread);
  size_t len = framer->extent.len;
  if (len > max_bytes) return STEP_TOO_LARGE;
  if (!is_whole) return STEP_WAIT;
  framer->consumed += len;
  emit(framer, (llmw_string){unread.data, len}, frame);
  frame->is_bare = !framer->is_in_array;
  return STEP_FRAME;
}

/* A whole JSON value is an event at once: not every server sends the blank line. */
static step read_data(llmw_framer *framer, llmw_string data, size_t max_bytes, llmw_frame *frame) {
  if (framer->data.len) llmw_buffer_add_char(&framer->data, '\n');
  llmw_buffer_add(&framer->data, data);
  if (framer->data.len > max_bytes) return STEP_TOO_LARGE;
  data = llmw_buffer_text(&framer->data);
  framer->unnamed_len = 0;
  if (!llmw_extent_advance(&framer->extent, data)) return STEP_GO_ON;
  emit(framer, data, frame);
  if (!frame->name.len) framer->unnamed_len = data.len;
  return STEP_FRAME;
}

/* SSE's fields may come in any order, so the name of data that has gone out can follow it. */
static step end_event(llmw_framer *framer, llmw_frame *frame) {
  size_t unnamed_len = framer->name.len ? framer->unnamed_len : 0;
  if (framer->data.len) return emit(framer, llmw_buffer_text(&framer->data), frame);
  if (!unnamed_len) {
    framer->name.len = framer->unnamed_len = 0;
    return STEP_GO_ON;
  }
  emit(framer, (llmw_string){framer->data.data, unnamed_len}, frame);
  frame->is_renamed = true;
  return STEP_FRAME;
}

static step skip_line(llmw_string line, llmw_frame *frame) {
  const char *end = line.data + line.len;
  if (llmw_scan_for(line.data, end, '{', '{') == end) return STEP_GO_ON;
  *frame = (llmw_frame){.data = line, .is_stray = true};
  return STEP_FRAME;
}

static llmw_string field_value(llmw_string line, llmw_string field) {
  size_t at = field.len;
  while (at < line.len && line.data[at] == ' ') at++;
  return llmw_text_from(line, at);
}

/* Returns whether the line is an SSE field or comment, or the cut start of one. */
static bool read_other_field(llmw_framer *framer, llmw_string line, bool is_cut) {
  static const char *const fields[] = {":", "data:", "event:", "error:", "id:", "retry:"};
  if (starts_with(line, LLMW_LITERAL("event:"))) {
    llmw_buffer_set(&framer->name, llmw_text_trim(field_value(line, LLMW_LITERAL("event:"))));
    return true;
  }
  if (starts_with(line, LLMW_LITERAL("id:"))) {
    llmw_buffer_set(&framer->id, llmw_text_trim(field_value(line, LLMW_LITERAL("id:"))));
    return true;
  }
  for (size_t i = 0; i < LLMW_COUNT(fields); i++) {
    llmw_string field = llmw_text_of(fields[i]);
    if (overlaps(line, field) && (is_cut || line.len >= field.len)) return true;
  }
  return false;
}

static step read_line(llmw_framer *framer, llmw_string unread, size_t max_bytes,
                      llmw_frame *frame) {
  const char *end = unread.data + unread.len;
  const char *line_end = llmw_scan_for(unread.data + framer->line_scanned, end, '\n', '\r');
  llmw_string line = llmw_text_between(unread.data, line_end);
  if (line.len > max_bytes) return STEP_TOO_LARGE;
  bool is_cut = line_end == end;
  framer->line_scanned = is_cut && !framer->has_ended ? line.len : 0;
  if (framer->line_scanned) return STEP_WAIT;
  framer->consumed += line.len + !is_cut;
  framer->is_after_cr = !is_cut && *line_end == '\r';

  if (is_cut)
    framer->has_cut_line =
        llmw_text_is(llmw_text_trim(line), "d|da|dat|data|data:|e|ev|eve|even|event|event:");
  if (starts_with(line, LLMW_LITERAL("data:"))) {
    llmw_string data = line;
    do { /* Some gateways wrap a line that is wrapped already. */
      data = field_value(data, LLMW_LITERAL("data:"));
    } while (starts_with(data, LLMW_LITERAL("data:")));
    const char *next_line = is_cut ? end : line_end + 1;
    if (framer->is_after_cr && next_line < end && *next_line == '\n') next_line++;
    bool is_only_line =
        !framer->data.len && next_line < end && (*next_line == '\n' || *next_line == '\r');
    if (!is_only_line) return read_data(framer, data, max_bytes, frame);
    return data.len ? emit(framer, data, frame) : STEP_GO_ON;
  }
  if (starts_with(line, LLMW_LITERAL("error:"))) { /* llama.cpp's own field. */
    llmw_buffer_set(&framer->name, LLMW_LITERAL("error"));
    return read_data(framer, field_value(line, LLMW_LITERAL("error:")), max_bytes, frame);
  }
  if (read_other_field(framer, line, is_cut)) return skip_line(line, frame);
  /* Pretty-printed data, whose later lines have no `data:` of their own. */
  if (framer->data.len) return read_data(framer, line, max_bytes, frame);
  framer->saw_prose = true;
  framer->is_in_array = false; /* Its bracket began a line of a log. */
  return skip_line(line, frame);
}

static step read_blank_line(llmw_framer *framer, char line_break, llmw_frame *frame) {
  bool completes_crlf = framer->is_after_cr && line_break == '\n';
  framer->is_after_cr = line_break == '\r';
  framer->consumed++;
  return completes_crlf ? STEP_GO_ON : end_event(framer, frame);
}

static step skip(llmw_framer *framer, size_t len) {
  framer->consumed += len;
  framer->is_after_cr = false;
  return STEP_GO_ON;
}

static step read_bracket(llmw_framer *framer, llmw_string unread, llmw_frame *frame) {
  if (!overlaps(unread, DONE)) {
    framer->is_in_array = true;
    return skip(framer, 1);
  }
  if (unread.len < DONE.len) return STEP_WAIT;
  skip(framer, DONE.len);
  return emit(framer, DONE, frame);
}

static step read_next(llmw_framer *framer, llmw_string unread, size_t max_bytes,
                      llmw_frame *frame) {
  char first = unread.data[0];
  if (first == '\n' || first == '\r') return read_blank_line(framer, first, frame);
  if (first >= 'a' && first <= 'z') return read_line(framer, unread, max_bytes, frame);
  if (first == ' ' || first == '\t' || first == RECORD_SEPARATOR) return skip(framer, 1);
  if (framer->is_in_array && (first == ',' || first == ']')) {
    framer->is_in_array = first == ',';
    return skip(framer, 1);
  }
  if (overlaps(unread, BYTE_ORDER_MARK)) {
    return unread.len < BYTE_ORDER_MARK.len ? STEP_WAIT : skip(framer, BYTE_ORDER_MARK.len);
  }
  if (framer->data.len) return read_line(framer, unread, max_bytes, frame);
  if (first == '{') return read_bare_value(framer, unread, max_bytes, frame);
  if (first == '[') return read_bracket(framer, unread, frame);
  return read_line(framer, unread, max_bytes, frame);
}

llmw_frame_result llmw_next_text_frame(llmw_framer *framer, size_t max_bytes, llmw_frame *frame) {
  step last = STEP_GO_ON;
  while (last == STEP_GO_ON && framer->consumed < framer->input.len) {
    last = read_next(framer, llmw_framer_unread(framer), max_bytes, frame);
  }
  if (last == STEP_FRAME) return LLMW_FRAME_READY;
  if (last == STEP_TOO_LARGE) return LLMW_FRAME_TOO_LARGE;
  if (framer->has_ended && (framer->data.len || framer->unnamed_len) &&
      end_event(framer, frame) == STEP_FRAME) {
    frame->is_open = !frame->is_renamed;
    return LLMW_FRAME_READY;
  }
  if (!framer->data.len && !framer->unnamed_len) llmw_buffer_recycle(&framer->data);
  return LLMW_FRAME_NONE;
}
