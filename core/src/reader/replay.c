#define LLMW_JSON_INTERNALS
#include "reader/replay.h"

#include "aggregate/turn.h"
#include "framing/one_line.h"
#include "json/scalar.h"

enum {
  QUOTES = 2,
  LONGEST_RUN = 64
};

void llmw_replay_prepare(llmw_replay *replay, const llmw_shape *shape, const llmw_frame *frame,
                         llmw_response *response) {
  const llmw_effects *effects = &response->effects;
  const llmw_buffer *values = &shape->document.values;
  bool is_in_shape = (uintptr_t)effects->text - (uintptr_t)values->data < values->len;
  if (effects->changes || effects->appends != 1 || !is_in_shape || frame->is_error) return;
  if (!effects->text->private_text.len || (effects->text->private_access & LLMW_JSON_INSPECTED))
    return;
  llmw_buffer_set(&replay->name, frame->name);
  if (!llmw_check_buffer(response, &replay->name)) return;
  replay->part = effects->part;
  replay->text = effects->text;
  replay->pattern.holes = 0;
}

/* `text` is scanned. A dialect treats anything but a string with content differently. */
static bool append(llmw_replay *replay, llmw_json *text) {
  if (text->type != LLMW_JSON_STRING || text->private_source.len == QUOTES) return false;
  text->private_text =
      (llmw_string){text->private_source.data + 1, text->private_source.len - QUOTES};
  if (text->has_escapes) {
    replay->unescaped.len = 0;
    char *room = llmw_buffer_extend(&replay->unescaped, text->private_source.len);
    if (!room) return false;
    llmw_json_decode_scalar(text, room);
  }
  const llmw_effects *effects = &replay->part->response->effects;
  size_t changes = effects->changes;
  text->was_sanitized = false;
  llmw_uncounted(replay->part->response)->event_count++;
  llmw_append(replay->part, text);
  if (effects->changes != changes) replay->part = NULL;
  return true;
}

/* Of a string that was only found, no more is known than that it has content. */
static bool is_alike_as_seen(const llmw_json *before, const llmw_json *after) {
  return !before->private_access || (before->private_access == LLMW_JSON_FOUND &&
                                     before->private_text.len && after->private_text.len);
}

bool llmw_replay_frame(llmw_replay *replay, const llmw_shape *shape, const llmw_frame *frame,
                       llmw_shape_diff *diff) {
  if (frame->is_error || !llmw_text_equal(frame->name, llmw_buffer_text(&replay->name)))
    return false;
  llmw_json text = *replay->text;
  for (size_t i = 0; i < diff->count; i++) {
    if (diff->changes[i].before == replay->text) {
      text = diff->changes[i].after;
    } else if (!is_alike_as_seen(diff->changes[i].before, &diff->changes[i].after)) {
      return false;
    }
  }
  /* A frame with an id has to be counted, which a run would not do. */
  if (!frame->id.len) llmw_pattern_derive(&replay->pattern, shape, diff, replay->text);
  return append(replay, &text);
}

void llmw_replay_run(llmw_replay *replay, llmw_framer *framer, size_t max_event_bytes) {
  if (!replay->pattern.holes || !llmw_framer_is_between_events(framer)) return;
  llmw_string name = llmw_buffer_text(&replay->name);
  llmw_string unread = llmw_framer_unread(framer);
  const char *end = unread.data + unread.len;
  const char *at = unread.data;
  for (int run = 0;
       (at = llmw_skip_line_breaks(at, end)) < end && replay->part && run < LONGEST_RUN; run++) {
    llmw_json text;
    const char *next = llmw_one_line_data(at, end, name);
    if (next) next = llmw_pattern_match(&replay->pattern, next, end, &text);
    if (next) next = llmw_one_line_end(next, end, !name.len && *at != '{');
    if (!next || (size_t)(next - at) > max_event_bytes || !append(replay, &text)) break;
    at = next;
  }
  framer->consumed += (size_t)(at - unread.data);
}

void llmw_replay_free(llmw_replay *replay) {
  llmw_buffer_free(&replay->name);
  llmw_buffer_free(&replay->unescaped);
  replay->part = NULL;
}
