#include "errors/describe.h"

#include "base/utf8.h"

enum {
  LONGEST_QUOTE = 120
};

static bool has_control_bytes(llmw_string text) {
  for (size_t i = 0; i < text.len; i++) {
    if ((unsigned char)text.data[i] < ' ' && !llmw_is_space(text.data[i])) return true;
  }
  return false;
}

static llmw_string without_mark(llmw_string head) {
  return llmw_text_trim(llmw_text_is(head, "\xEF\xBB\xBF*") ? llmw_text_from(head, 3) : head);
}

bool llmw_is_plain_text(llmw_string head) {
  head = without_mark(head);
  return head.len && head.data[0] != '<' && !has_control_bytes(head);
}

void llmw_quote_start(llmw_buffer *out, llmw_string text) {
  text = llmw_text_trim(text);
  bool is_long = text.len > LONGEST_QUOTE;
  if (is_long) {
    text.len = LONGEST_QUOTE;
    text.len -= llmw_utf8_unfinished(text);
  }
  llmw_buffer_add_char(out, '"');
  llmw_utf8_add(out, text);
  llmw_buffer_add_literal(out, is_long ? "...\"" : "\"");
}

void llmw_quote_bytes(llmw_buffer *out, llmw_string text) {
  llmw_buffer_add_char(out, '"');
  for (size_t i = 0; i < text.len && i < LONGEST_QUOTE; i++) {
    unsigned char c = (unsigned char)text.data[i];
    const char *digits = "0123456789abcdef";
    char escape[] = {'\\', 'x', digits[c >> 4], digits[c & 15]};
    bool is_visible = c >= ' ' && c <= '~';
    llmw_buffer_add_bytes(out, is_visible ? text.data + i : escape, is_visible ? 1 : sizeof escape);
  }
  llmw_buffer_add_char(out, '"');
}

static void describe_markup(llmw_buffer *out, llmw_string head) {
  llmw_string tag = LLMW_LITERAL("<title>");
  size_t at = llmw_text_find(head, tag);
  bool is_xml = llmw_text_is(head, "<?xml*") && !llmw_text_contains(head, "<html");
  llmw_buffer_add_literal(out, is_xml ? "an XML document" : "an HTML page");
  if (at == LLMW_NOT_FOUND) return;
  const char *title = head.data + at + tag.len;
  const char *end = llmw_scan_for(title, head.data + head.len, '<', '<');
  llmw_buffer_add_literal(out, " titled ");
  llmw_quote_start(out, llmw_text_between(title, end));
}

void llmw_describe_body(llmw_buffer *out, llmw_string head) {
  head = without_mark(head);
  if (llmw_text_is(head, "<*")) {
    describe_markup(out, head);
  } else if (llmw_text_is(head, "\x1F\x8B*")) {
    llmw_buffer_add_literal(out, "gzip data, which must be decompressed first");
  } else if (llmw_text_is(head, "\xFF\xFE*|\xFE\xFF*")) {
    llmw_buffer_add_literal(out, "UTF-16 text, which must be converted to UTF-8 first");
  } else if (has_control_bytes(head)) {
    llmw_buffer_add_literal(out, "binary data");
  } else {
    const char *what = llmw_text_is(head, "{*|[*") ? "other JSON: " : "plain text: ";
    llmw_buffer_add_literal(out, llmw_text_is(head, "data:*|event:*") ? "other events: " : what);
    llmw_quote_start(out, head);
  }
}
