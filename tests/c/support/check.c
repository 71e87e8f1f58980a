#include "support/check.h"

#include <stdio.h>

#include "base/utf8.h"
#include "json/document.h"

enum {
  CONTEXT = 400,
  LONGEST_SHOWN = 6000
};

_Thread_local llmw_string check_subject;

static void show(const char *label, llmw_string text, size_t longest) {
  (void)fprintf(stderr, "%s: ", label);
  if (text.len) (void)fwrite(text.data, 1, text.len < longest ? text.len : longest, stderr);
  (void)fputc('\n', stderr);
}

void check_failed(const char *file, int line, const char *what) {
  if (check_subject.len) show("input", check_subject, LONGEST_SHOWN);
  (void)fprintf(stderr, "%s:%d: failed: %s\n", file, line, what);
  abort();
}

void check_same(const char *file, int line, llmw_string a, llmw_string b) {
  if (llmw_text_equal(a, b)) return;
  size_t same = llmw_scan_same(a.data, b.data, a.len < b.len ? a.len : b.len);
  size_t skipped = same > CONTEXT ? same - CONTEXT : 0;
  show("one  ", skipped ? llmw_text_from(a, skipped) : a, same - skipped + CONTEXT);
  show("other", skipped ? llmw_text_from(b, skipped) : b, same - skipped + CONTEXT);
  check_failed(file, line, "the two differ");
}

void check_contains(const char *file, int line, llmw_string text, llmw_string piece) {
  if (llmw_text_find(text, piece) != LLMW_NOT_FOUND) return;
  show("text ", text, LONGEST_SHOWN);
  show("piece", piece, LONGEST_SHOWN);
  check_failed(file, line, "the text lacks the piece");
}

bool is_utf8(llmw_string text) {
  llmw_buffer repaired = {0};
  llmw_utf8_add(&repaired, text);
  bool is_same = llmw_text_equal(text, llmw_buffer_text(&repaired));
  llmw_buffer_free(&repaired);
  return is_same;
}

void check_json(const char *file, int line, llmw_string text) {
  llmw_document document = {0};
  llmw_json_result result = llmw_document_parse(&document, text, LLMW_JSON_DEEPEST);
  llmw_document_free(&document);
  const char *end = text.data + text.len;
  bool is_json = !result || result == LLMW_JSON_TOO_DEEP; /* An input at the limit, nested again. */
  if (is_json && is_utf8(text) && llmw_scan_for(text.data, end, '\n', '\r') == end) return;
  show("text", text, LONGEST_SHOWN);
  check_failed(file, line, "it is not one line of JSON");
}
