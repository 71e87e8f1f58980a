#include "support/markup.h"

#include "base/utf8.h"
#include "support/mutation.h"
#include "support/properties.h"
#include "support/steps.h"
#include "json/document.h"
#include "json/write.h"

enum {
  LONGEST_DELTA = 32,
  RUNS_A_RELAY = 32 /* Following the chunks through a relay costs many times what the rest does. */
};

/* A call that the server has parsed, which may or may not repeat one in the text. */
#define SERVERS_CALL                                                                               \
  DELTA("\"tool_calls\":[{\"id\":\"a\",\"function\":{\"name\":\"forecast\",\"arguments\":\"{}\"}}" \
        "]")

/* `longest` is 0 for one delta. Characters are cut too, as servers cut them. */
static llmw_buffer body_of(llmw_string text, size_t longest, uint64_t seed, const char *finish) {
  llmw_buffer body = {0};
  while (text.len) {
    size_t len = longest ? 1 + random_below(&seed, longest) : text.len;
    if (len > text.len) len = text.len;
    llmw_buffer_add_literal(&body, "data: {\"choices\":[{\"delta\":{");
    llmw_write_string(&body, "content", (llmw_string){text.data, len});
    llmw_buffer_add_literal(&body, "}}]}\n\n");
    text = llmw_text_from(text, len);
  }
  llmw_buffer_add_literal(&body, finish);
  return body;
}

static llmw_buffer response_to(reading how, const llmw_buffer *body) {
  how.body = llmw_buffer_text(body);
  llmw_reader *reader = open_reader(&how);
  CHECK(reader && read_all(reader, &how, NULL, NULL) == LLMW_DONE);
  llmw_buffer response = {0};
  llmw_buffer_add(&response, snapshot(reader, 0));
  llmw_reader_free(reader);
  return response;
}

static void check_nothing_is_lost(llmw_string text, llmw_string response) {
  llmw_document document = {0};
  CHECK(llmw_document_parse(&document, response, LLMW_JSON_DEEPEST) == LLMW_JSON_OK);
  llmw_json *root = llmw_document_root(&document);
  if (!llmw_json_get(root, "toolCalls|error")) CHECK_SAME(llmw_json_text_at(root, "text"), text);
  llmw_document_free(&document);
}

void check_markup(llmw_string input, uint8_t variant) {
  static const char *const options[] = {"#m\n", "#s\n", "#tm\n", "#tsd\n", "#os\n", "#t\n"};
  static const char *const finishes[] = {FINISH("stop"), FINISH("stop"), FINISH("length"),
                                         SERVERS_CALL FINISH("tool_calls")};
  _Static_assert(LLMW_COUNT(options) * LLMW_COUNT(finishes) == MARKUP_VARIANTS, "One for each.");
  uint64_t seed = llmw_text_hash(variant, input);
  const char *finish = finishes[variant / LLMW_COUNT(options) % LLMW_COUNT(finishes)];
  reading how = reading_of(llmw_text_of(options[variant % LLMW_COUNT(options)]));
  llmw_buffer valid = {0};
  llmw_utf8_add(&valid, input);
  llmw_string text = llmw_buffer_text(&valid);
  llmw_buffer whole = body_of(text, 0, 0, finish);
  llmw_buffer cut = body_of(text, 1 + random_below(&seed, LONGEST_DELTA), seed, finish);
  llmw_buffer expected = response_to(how, &whole);
  llmw_buffer actual = response_to(how, &cut);
  CHECK_SAME(llmw_buffer_text(&actual), llmw_buffer_text(&expected));
  if (!how.think_tags) check_nothing_is_lost(text, llmw_buffer_text(&actual));
  how.body = llmw_buffer_text(&cut);
  if (!random_below(&seed, RUNS_A_RELAY)) check_chunks_add_up(how);
  llmw_buffer_free(&cut);
  llmw_buffer_free(&expected);
  llmw_buffer_free(&actual);
  llmw_buffer_free(&whole);
  llmw_buffer_free(&valid);
}
