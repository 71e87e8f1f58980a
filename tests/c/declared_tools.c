/* A reader that has the request's tools changes back what the request had to change. */
#include "base/tool_alias.h"
#include "support/steps.h"

#define TOOLS "[{\"name\":\"pay.now\",\"namespace\":\"billing\",\"kind\":\"custom\"}]"

static void check_alias_and_free_text(void) {
  llmw_reader *reader = new_reader();
  CHECK(llmw_reader_set_tools(reader, LLMW_LITERAL("{}")) == LLMW_ERR_INVALID);
  CHECK(llmw_reader_set_tools(reader, LLMW_LITERAL(TOOLS)) == LLMW_OK);
  llmw_buffer alias = {0};
  llmw_add_tool_alias(&alias, LLMW_LITERAL("billing"), LLMW_LITERAL("pay.now"));
  llmw_buffer_add_char(&alias, '\0');
  static const char *const fragments[] = {"{\\\"input\\\":\\\"Te", "n\\\"}"};
  static const char *const texts[] = {"Te", "n"};
  for (size_t i = 0; i < LLMW_COUNT(fragments); i++) { /* Each has the name, as some servers do. */
    feed(reader,
         "data: {\"choices\":[{\"delta\":{\"tool_calls\":[{\"id\":\"c\",\"function\":{\"name\":\"");
    feed(reader, alias.data);
    feed(reader, "\",\"arguments\":\"");
    feed(reader, fragments[i]);
    feed(reader, "\"}}]}}]}\n\n");
    llmw_chunk chunk = pull(reader, LLMW_CHUNK_TOOL_ARGUMENTS);
    CHECK_IS(chunk.call_name, "pay.now");
    CHECK_IS(chunk.text, texts[i]);
  }
  CHECK(llmw_reader_set_tools(reader, LLMW_LITERAL(TOOLS)) == LLMW_ERR_INVALID);
  feed(reader, FINISH("tool_calls"));
  CHECK(drain(reader) == LLMW_NEED_INPUT);
  const llmw_answer *early = llmw_reader_answer(reader);
  llmw_reader_end(reader);
  CHECK(drain(reader) == LLMW_DONE);
  const llmw_answer *answer = llmw_reader_answer(reader);
  CHECK(early->calls[0]->is_valid && !early->calls[0]->may_run);
  CHECK(answer->call_count == 1 && answer->calls[0]->is_custom && answer->calls[0]->may_run);
  CHECK_IS(answer->calls[0]->name_space, "billing");
  CHECK_IS(answer->calls[0]->arguments, "Ten");
  llmw_answer_free(early);
  llmw_answer_free(answer);
  llmw_buffer_free(&alias);
  llmw_reader_free(reader);
}

static void check_object(void) {
  llmw_reader *reader = new_reader();
  llmw_string schema = LLMW_LITERAL("{\"properties\":{\"a\":{\"type\":\"number\"}}}");
  llmw_string json;
  CHECK(llmw_reader_restore_object(reader, LLMW_LITERAL("{\"a\":null,\"b\":1}"), schema, &json) ==
        LLMW_OK);
  CHECK_IS(json, "{\"b\":1}");
  CHECK(llmw_reader_restore_object(reader, LLMW_LITERAL("{"), schema, &json) == LLMW_ERR_INVALID);
  llmw_reader_free(reader);
}

int main(void) {
  check_alias_and_free_text();
  check_object();
  return 0;
}
