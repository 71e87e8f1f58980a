/* Strings are scanned and checked a block at a time, and may be unescaped late. None of that may
 * change a result, wherever in a block an escape or a character falls. */
#include "support/check.h"
#include "json/document.h"

#define REPLACED "\xEF\xBF\xBD"

typedef struct piece {
  const char *source;
  const char *text; /* NULL if JSON forbids it. */
  bool is_not_unicode;
} piece;

static const piece valid[] = {{"a", "a"},
                              {"n", "n"},
                              {"0123456789abcdefg", "0123456789abcdefg"},
                              {"\\n", "\n"},
                              {"\\\"", "\""},
                              {"\\\\", "\\"},
                              {"\\t", "\t"},
                              {"\\r", "\r"},
                              {"\\/", "/"},
                              {"\\u0041", "A"},
                              {"\\u00e9", "é"},
                              {"\\ud83d\\ude00", "😀"},
                              {"é", "é"},
                              {"→", "→"},
                              {"😀", "😀"},
                              {"ก", "ก"},
                              {"힣", "힣"},
                              {REPLACED, REPLACED},
                              {"\xF4\x8F\xBF\xBF", "\xF4\x8F\xBF\xBF"}};

static const piece faults[] = {{"", ""},
                               {"\\x", NULL},
                               {"\\u12x", NULL},
                               {"\n", NULL},
                               {"\"", NULL},
                               {"\\ud83d", REPLACED, true},
                               {"\\ude00", REPLACED, true},
                               {"\x80", REPLACED, true},
                               {"\xC3", REPLACED, true},
                               {"\xE2\x86", REPLACED, true},
                               {"\xF0\x9F\x98", REPLACED, true},
                               {"\xED\xA0\x80", REPLACED, true},
                               {"\xFF", REPLACED, true},
                               {"\xC1\x80", REPLACED REPLACED, true},
                               {"\xE0\x80\x80", REPLACED REPLACED REPLACED, true},
                               {"\xF0\x80\x80\x80", REPLACED REPLACED REPLACED REPLACED, true},
                               {"\xF4\x90\x80\x80", REPLACED REPLACED REPLACED REPLACED, true},
                               {"\xF5\x80\x80\x80", REPLACED REPLACED REPLACED REPLACED, true}};

static size_t below(uint64_t *state, size_t count) {
  *state = *state * UINT64_C(6364136223846793005) + 1;
  return (size_t)(*state >> 33) % count;
}

static void add_piece(llmw_buffer *source, llmw_buffer *text, const piece *added) {
  llmw_buffer_add_literal(source, added->source);
  if (added->text) llmw_buffer_add_literal(text, added->text);
}

static void add_valid(llmw_buffer *source, llmw_buffer *text, uint64_t *state) {
  for (size_t count = below(state, 30); count; count--)
    add_piece(source, text, &valid[below(state, LLMW_COUNT(valid))]);
}

static void check_string(const piece *fault, uint64_t *state, bool defers) {
  llmw_buffer source = {0};
  llmw_buffer text = {0};
  llmw_buffer_add_literal(&source, "{\"\\n\":\"");
  add_valid(&source, &text, state);
  add_piece(&source, &text, fault);
  add_valid(&source, &text, state);
  llmw_buffer_add_literal(&source, "\",\"next\":\"\\tthe following string\"}");
  check_subject = llmw_buffer_text(&source);

  llmw_document document = {.defers_unescaping = defers};
  llmw_json_result result = llmw_document_parse(&document, check_subject, LLMW_JSON_DEEPEST);
  CHECK(result == (fault->text ? LLMW_JSON_OK : LLMW_JSON_INVALID));
  if (fault->text) {
    llmw_json *root = llmw_document_root(&document);
    llmw_json *string = llmw_json_member(root, LLMW_LITERAL("\n"));
    CHECK(llmw_json_is_compact(string) != fault->is_not_unicode);
    CHECK(string->is_deferred == (defers && string->has_escapes && !fault->is_not_unicode));
    llmw_string next = llmw_json_text_at(root, "next");
    CHECK_SAME(llmw_json_text(string), llmw_buffer_text(&text));
    CHECK_IS(next, "\tthe following string");
  }
  llmw_document_free(&document);
  llmw_buffer_free(&source);
  llmw_buffer_free(&text);
}

int main(void) {
  uint64_t state = 1;
  for (int round = 0; round < 2000; round++) {
    for (size_t i = 0; i < LLMW_COUNT(faults); i++) check_string(&faults[i], &state, round % 2);
  }
  return 0;
}
