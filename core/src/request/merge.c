#include "request/encoder.h"
#include "json/write.h"

static void write_member(llmw_buffer *out, llmw_json *key, llmw_json *base, llmw_json *extra) {
  if (llmw_json_is(extra, LLMW_JSON_NULL)) return;
  llmw_write_value(out, NULL, key);
  llmw_buffer_add_char(out, ':');
  llmw_write_merged(out, base, extra);
}

void llmw_write_merged(llmw_buffer *out, llmw_json *base, llmw_json *extra) {
  if (!base || !extra || base->type != extra->type || base->type < LLMW_JSON_ARRAY) {
    llmw_write_value(out, NULL, extra ? extra : base);
  } else if (base->type == LLMW_JSON_ARRAY) {
    llmw_write_open(out, NULL, '[');
    LLMW_EACH_ITEM (item, base) llmw_write_value(out, NULL, item);
    LLMW_EACH_ITEM (item, extra) llmw_write_value(out, NULL, item);
    llmw_write_close(out, ']');
  } else {
    llmw_write_open(out, NULL, '{');
    LLMW_EACH_MEMBER (value, base) {
      llmw_json *key = llmw_json_key(value);
      write_member(out, key, value, llmw_json_member(extra, llmw_json_text(key)));
    }
    LLMW_EACH_MEMBER (value, extra) {
      llmw_json *key = llmw_json_key(value);
      if (!llmw_json_member(base, llmw_json_text(key))) write_member(out, key, NULL, value);
    }
    llmw_write_close(out, '}');
  }
}
