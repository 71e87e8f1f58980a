/* Dialects that know nothing of replay, and do what would make it wrong. */
#include "reader/reader.h"
#include "support/steps.h"

#define LINE(text) "{\"t\":\"" text "\"}\n"
#define BODY LINE("a") LINE("b") LINE("c") LINE("d") LINE("</s>") LINE("e") LINE("f") LINE("g")

static int events_read;

static llmw_candidate *count_event(llmw_response *response) {
  events_read++;
  return llmw_first_candidate(response);
}

static void appends(llmw_response *response, const llmw_event *event) {
  llmw_append_text(count_event(response), LLMW_PART_TEXT, llmw_json_get(event->json, "t"));
}

static void drops_a_word(llmw_response *response, const llmw_event *event) {
  if (!llmw_json_matches(event->json, "t", "</s>")) appends(response, event);
}

typedef struct counter {
  int events;
} counter;

LLMW_DEFINE_STATE(counter, candidate)

static void counts_events(llmw_response *response, const llmw_event *event) {
  if (++counter_mut(llmw_first_candidate(response))->events != 5) appends(response, event);
}

static void reads_the_answer(llmw_response *response, const llmw_event *event) {
  if (llmw_answer_text(llmw_first_candidate(response)).len < 4) appends(response, event);
}

static void check_dialect(void (*read)(llmw_response *, const llmw_event *), const char *expected) {
  const llmw_dialect_module module = {.read = read};
  llmw_reader *reader = new_reader();
  reader->module = &module;
  feed(reader, BODY);
  CHECK(drain(reader) == LLMW_NEED_INPUT);
  CHECK_IS(llmw_answer_text(&reader->response->first), expected);
  llmw_reader_free(reader);
}

int main(void) {
  check_dialect(appends, "abcd</s>efg");
  CHECK(events_read == 2); /* The first begins the part. */
  check_dialect(drops_a_word, "abcdefg");
  check_dialect(counts_events, "abcdefg");
  check_dialect(reads_the_answer, "abcd");
  return 0;
}
