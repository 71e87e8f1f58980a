/* Merges members into JSON that has been written. */
#include "request/encoder.h"

enum {
  MOST_MEMBERS = 64 /* Of what a client may complete: it takes a search for each of its own. */
};

static void write_merged(llmw_buffer *out, llmw_json *base, llmw_json *extra, bool extra_wins);

static void write_member(llmw_buffer *out, llmw_json *base, llmw_json *extra, bool extra_wins) {
  if (extra_wins && llmw_json_is(extra, LLMW_JSON_NULL)) return;
  llmw_write_value(out, NULL, llmw_json_key(base ? base : extra));
  llmw_buffer_add_char(out, ':');
  write_merged(out, base, extra, extra_wins);
}

static bool is_wide(llmw_json *object) {
  size_t count = 0;
  LLMW_EACH_MEMBER (value, object) count++;
  return count > MOST_MEMBERS;
}

static void write_merged(llmw_buffer *out, llmw_json *base, llmw_json *extra, bool extra_wins) {
  if (!base || !extra || base->type != extra->type || base->type < LLMW_JSON_ARRAY ||
      (!extra_wins && is_wide(base))) {
    llmw_write_value(out, NULL, extra && (extra_wins || !base) ? extra : base);
  } else if (base->type == LLMW_JSON_ARRAY) {
    llmw_write_open(out, NULL, '[');
    LLMW_EACH_ITEM (item, base) llmw_write_value(out, NULL, item);
    LLMW_EACH_ITEM (item, extra) llmw_write_value(out, NULL, item);
    llmw_write_close(out, ']');
  } else {
    llmw_write_open(out, NULL, '{');
    LLMW_EACH_MEMBER (value, base)
      write_member(out, value, llmw_json_member(extra, llmw_json_text(llmw_json_key(value))),
                   extra_wins);
    LLMW_EACH_MEMBER (value, extra) {
      if (!llmw_json_member(base, llmw_json_text(llmw_json_key(value))))
        write_member(out, NULL, value, extra_wins);
    }
    llmw_write_close(out, '}');
  }
}

void llmw_write_overridden(llmw_buffer *out, llmw_json *base, llmw_json *extra) {
  write_merged(out, base, extra, true);
}

void llmw_write_completed(llmw_buffer *out, llmw_json *base, llmw_json *extra) {
  write_merged(out, base, extra, false);
}
