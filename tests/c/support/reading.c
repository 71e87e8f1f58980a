#include "support/reading.h"

#include <stdio.h>

#define TOOLS                                                                                      \
  "[{\"name\":\"forecast\",\"parameters\":{\"properties\":{\"city\":{\"type\":\"string\"},"        \
  "\"days\":{\"type\":\"integer\"},\"hourly\":{\"anyOf\":[{\"type\":\"boolean\"}]}}}}]"

#define CHANGED_TOOLS                                                                              \
  "[{\"name\":\"patch\",\"kind\":\"custom\"},{\"name\":\"pay\",\"namespace\":\"billing\"},"        \
  "{\"name\":\"save\",\"strict\":true,\"parameters\":{\"properties\":{\"days\":{\"type\":"         \
  "\"integer\"}}}}]"

static void apply_letter(reading *how, char letter) {
  if (llmw_is_digit(letter)) how->dialect = (llmw_dialect)(letter - '0' + 1);
  if (letter == 'c') how->ending = IS_CANCELLED;
  if (letter == 'f') how->ending = TIMES_OUT;
  if (letter == 'e') how->has_error_status = true;
  if (letter == 'w') how->is_socket = true;
  if (letter == 't') how->think_tags = LLMW_THINK_TAGS_ON;
  if (letter == 'o') how->think_tags = LLMW_THINK_TAGS_OPEN;
  if (letter == 'm') how->has_tool_tags = true;
  if (letter == 's') how->has_tools = true;
  if (letter == 'd') how->has_changed_tools = true;
  if (letter == 'l') how->has_tight_limits = true;
  if (letter == 'r') how->is_resumed = true;
}

reading reading_of(llmw_string input) {
  reading how = {.body = input};
  if (!llmw_text_is(input, "#*")) return how;
  for (char letter = '#'; how.body.len && letter != '\n'; how.body = llmw_text_from(how.body, 1)) {
    letter = how.body.data[0];
    apply_letter(&how, letter);
  }
  return how;
}

llmw_reader *open_reader(const reading *how) {
  llmw_reader *reader = llmw_reader_new();
  if (!reader) return NULL;
  llmw_reader_set(reader, LLMW_OPTION_DIALECT, how->dialect);
  llmw_reader_set(reader, LLMW_OPTION_THINK_TAGS, how->think_tags);
  llmw_reader_set(reader, LLMW_OPTION_TOOL_TAGS, how->has_tool_tags);
  if (how->has_tools) llmw_reader_set_tool_tags(reader, LLMW_LITERAL(TOOLS));
  if (how->has_changed_tools) llmw_reader_set_tools(reader, LLMW_LITERAL(CHANGED_TOOLS));
  if (how->is_socket) llmw_reader_set(reader, LLMW_OPTION_HTTP_STATUS, 101);
  llmw_reader_set(reader, LLMW_OPTION_FULL_PARSE, how->parses_fully);
  if (how->has_error_status) {
    llmw_string headers = LLMW_LITERAL("Retry-After: 2\r\nX-Request-Id: req_1\r\n");
    llmw_reader_set(reader, LLMW_OPTION_HTTP_STATUS, 400);
    llmw_reader_add_headers(reader, headers.data, headers.len);
    llmw_reader_add_headers(reader, how->body.data, how->body.len); /* So that they are fuzzed. */
  }
  if (how->has_tight_limits) {
    llmw_reader_set(reader, LLMW_OPTION_MAX_EVENT_BYTES, 600);
    llmw_reader_set(reader, LLMW_OPTION_MAX_CONTENT_BYTES, 400);
    llmw_reader_set(reader, LLMW_OPTION_MAX_DEPTH, 7);
    llmw_reader_set(reader, LLMW_OPTION_MAX_PARTS, 3);
    llmw_reader_set(reader, LLMW_OPTION_MAX_CANDIDATES, 2);
  }
  return reader;
}

static void end_input(llmw_reader *reader, ending how) {
  if (how == IS_CANCELLED) llmw_reader_cancel(reader);
  if (how == TIMES_OUT) llmw_reader_fail(reader, LLMW_ERROR_TIMEOUT, LLMW_LITERAL("Too slow."));
  if (how == ENDS) llmw_reader_end(reader);
}

llmw_status read_all(llmw_reader *reader, const reading *how, chunk_visitor *visit, void *context) {
  llmw_string rest = how->body;
  bool will_drop = how->is_resumed;
  if (will_drop) rest.len /= 2;
  for (bool has_ended = false;;) {
    llmw_chunk chunk;
    llmw_status status = llmw_reader_next(reader, &chunk);
    if (status == LLMW_OK) {
      if (visit) visit(reader, &chunk, context);
    } else if (status != LLMW_NEED_INPUT) {
      return status;
    } else if (rest.len) {
      size_t len = how->feed_bytes && how->feed_bytes < rest.len ? how->feed_bytes : rest.len;
      CHECK(llmw_reader_feed(reader, rest.data, len) != LLMW_ERR_INVALID);
      rest = llmw_text_from(rest, len);
    } else if (will_drop && llmw_reader_last_event_id(reader).len) {
      will_drop = false;
      llmw_reader_resume(reader, 200);
      rest = how->body;
    } else {
      CHECK(!has_ended);
      has_ended = true;
      end_input(reader, how->ending);
    }
  }
}

typedef struct transcript {
  FILE *file;
  bool lacked_memory;
} transcript;

static void put(transcript *log, llmw_string text) {
  if (log->lacked_memory) return;
  if (text.len) (void)fwrite(text.data, 1, text.len, log->file);
  (void)fputc('\n', log->file);
}

static void put_json(transcript *log, llmw_status status, const llmw_string *json) {
  CHECK(status == LLMW_OK || status == LLMW_ERR_NOMEM);
  log->lacked_memory |= status == LLMW_ERR_NOMEM;
  put(log, *json);
}

static void put_chunk(llmw_reader *reader, const llmw_chunk *chunk, void *context) {
  transcript *log = context;
  if (log->lacked_memory) return;
  (void)fprintf(log->file, "chunk %d %u %u %u %d\n", (int)chunk->type, chunk->candidate,
                chunk->part, chunk->call, chunk->has_details);
  put(log, chunk->text);
  put(log, chunk->call_id);
  put(log, chunk->call_name);
  llmw_string json = LLMW_NO_TEXT;
  put_json(log, llmw_reader_chunk_json(reader, &json), &json);
  if (chunk->type == LLMW_CHUNK_LAST) put_json(log, llmw_reader_snapshot(reader, 0, &json), &json);
}

llmw_string transcribe(const reading *how, bool *lacked_memory) {
  char *text = NULL;
  size_t len = 0;
  transcript log = {.file = open_memstream(&text, &len)};
  CHECK(log.file);
  llmw_reader *reader = open_reader(how);
  if (!reader || read_all(reader, how, put_chunk, &log) == LLMW_ERR_NOMEM) log.lacked_memory = true;
  llmw_string json = LLMW_NO_TEXT;
  if (reader) put_json(&log, llmw_reader_snapshot(reader, 0, &json), &json);
  llmw_reader_free(reader);
  CHECK(fclose(log.file) == 0);
  CHECK(lacked_memory || !log.lacked_memory);
  if (lacked_memory) *lacked_memory = log.lacked_memory;
  return (llmw_string){text, len};
}

llmw_string take_line(llmw_string *lines) {
  const char *end = lines->data + lines->len;
  llmw_string line = llmw_text_between(lines->data, llmw_scan_for(lines->data, end, '\n', '\n'));
  *lines = llmw_text_from(*lines, line.len + (line.len < lines->len));
  return line;
}

llmw_string load_file(const char *path) {
  FILE *file = fopen(path, "rb");
  CHECK(file && fseek(file, 0, SEEK_END) == 0);
  size_t len = (size_t)ftell(file);
  char *bytes = malloc(len + 1);
  CHECK(bytes && fseek(file, 0, SEEK_SET) == 0 && fread(bytes, 1, len, file) == len);
  CHECK(fclose(file) == 0);
  return (llmw_string){bytes, len};
}

void free_text(llmw_string text) { free((void *)text.data); }
