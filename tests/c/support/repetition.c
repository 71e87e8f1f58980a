#include "support/repetition.h"

#include "support/properties.h"
#include "json/write.h"

/* Each line is a run of deltas, as they stand between a JSON string's quotes. */
static const char runs[] = "{\\\"a\\\"|:|1|}|{\\\"b\\\"|:|2|}|{}|{}|x|x\n"
                           "\\\"}|}|]}|{|\\\"c\\\":|[|]|}|{|}\n"
                           "a|b|\\ud83d|\\ude00|c|d|\xF0\x9F|\x98\x80|e|f||g|h|\\n|<think>|i|j\n";

typedef struct event_site {
  llmw_string before;
  llmw_string event; /* Its line, and the line breaks after it. */
  llmw_string after;
} event_site;

static void add_with_text(llmw_buffer *out, llmw_string event, llmw_string old, llmw_string text) {
  llmw_buffer_add(out, llmw_text_between(event.data, old.data));
  llmw_buffer_add(out, text);
  llmw_buffer_add(out, llmw_text_between(old.data + old.len, event.data + event.len));
}

static void check_in_place_of(const event_site *site, llmw_buffer *events) {
  llmw_buffer body = {0};
  llmw_buffer_add(&body, site->before);
  llmw_buffer_add(&body, llmw_buffer_text(events));
  llmw_buffer_add(&body, site->after);
  check_subject = llmw_buffer_text(&body);
  check_paths_agree(reading_of(check_subject), 0);
  llmw_buffer_free(&body);
  llmw_buffer_free(events);
}

static void check_runs(const event_site *site, llmw_string delta) {
  llmw_buffer events = {0};
  for (llmw_string lines = LLMW_LITERAL(runs); lines.len;) {
    llmw_string line = take_line(&lines);
    for (const char *at = line.data, *end = at + line.len, *bar; at < end; at = bar + 1) {
      bar = llmw_scan_for(at, end, '|', '|');
      add_with_text(&events, site->event, delta, llmw_text_between(at, bar));
    }
    check_in_place_of(site, &events);
  }
}

static void check_words(const event_site *site, llmw_string delta, llmw_string words) {
  llmw_buffer events = {0};
  while (words.len) {
    llmw_buffer_add(&events, site->event); /* So that replay is on when the word comes. */
    add_with_text(&events, site->event, delta, take_line(&words));
  }
  check_in_place_of(site, &events);
}

/* The text, as it stands in `event`, of the last delta that the event gives. */
static llmw_string delta_in(llmw_reader *reader, llmw_string event, llmw_chunk_type *type) {
  llmw_string found = {NULL, 0};
  llmw_buffer quoted = {0};
  CHECK(llmw_reader_feed(reader, event.data, event.len) == LLMW_OK);
  for (llmw_chunk chunk; llmw_reader_next(reader, &chunk) == LLMW_OK; quoted.len = 0) {
    if (chunk.type > LLMW_CHUNK_TOOL_ARGUMENTS) continue;
    llmw_write_string(&quoted, NULL, chunk.text);
    size_t at = llmw_text_find(event, llmw_buffer_text(&quoted));
    if (at == LLMW_NOT_FOUND) continue;
    found = (llmw_string){event.data + at + 1, quoted.len - 2};
    *type = chunk.type;
  }
  llmw_buffer_free(&quoted);
  return found;
}

void check_repetitions_agree(llmw_string body, llmw_string words) {
  reading how = reading_of(body);
  llmw_reader *reader = open_reader(&how);
  const char *end = body.data + body.len;
  unsigned types_tried = 0;
  CHECK(reader);
  for (const char *at = how.body.data, *next; at < end; at = next) {
    next = llmw_scan_space(llmw_scan_for(at, end, '\n', '\n'), end);
    event_site site = {llmw_text_between(body.data, at), llmw_text_between(at, next),
                       llmw_text_between(next, end)};
    llmw_chunk_type type = LLMW_CHUNK_TEXT;
    llmw_string delta = delta_in(reader, site.event, &type);
    if (!llmw_text_is(site.event, "data:*|{\"*")) continue;
    llmw_buffer events = {0};
    for (int i = 0; i < 4; i++) llmw_buffer_add(&events, site.event);
    check_in_place_of(&site, &events);
    if (!delta.data) continue;
    check_runs(&site, delta);
    if (!(types_tried >> type & 1)) check_words(&site, delta, words);
    types_tried |= 1U << type;
  }
  llmw_reader_free(reader);
}
