#include "support/encoding.h"

#include <string.h>

#include "base/dialect_list.h"
#include "support/mutation.h"

enum {
  MUTATIONS = 4
};

llmw_buffer request_for(llmw_string input) {
  llmw_buffer request = {0};
  if (llmw_text_is(input, "{\"modelName\"*|{\n  \"modelName\"*")) {
    llmw_buffer_add(&request, input);
    return request;
  }
  reading how = reading_of(input);
  llmw_reader *reader = open_reader(&how);
  llmw_string answer;
  CHECK(reader && read_all(reader, &how, NULL, NULL) == LLMW_DONE);
  CHECK(llmw_reader_snapshot(reader, 0, &answer) == LLMW_OK);
  llmw_buffer_add_literal(&request, "{\"modelName\":\"m\",\"messages\":[");
  llmw_buffer_add_literal(&request, "{\"role\":\"user\",\"text\":\"Hi\"},");
  llmw_buffer_add(&request, answer);
  llmw_buffer_add_literal(&request, ",{\"role\":\"user\",\"text\":\"Go on\"}]}");
  llmw_reader_free(reader);
  return request;
}

static void add_chunk(llmw_reader *reader, const llmw_chunk *chunk, void *lines) {
  (void)chunk;
  llmw_string json;
  CHECK(llmw_reader_chunk_json(reader, &json) == LLMW_OK);
  llmw_buffer_add(lines, json);
  llmw_buffer_add_char(lines, '\n');
}

llmw_buffer chunks_of(llmw_string input) {
  llmw_buffer lines = {0};
  reading how = reading_of(input);
  llmw_reader *reader = open_reader(&how);
  CHECK(reader && read_all(reader, &how, add_chunk, &lines) == LLMW_DONE);
  llmw_reader_free(reader);
  return lines;
}

static void check_encoded(const llmw_request *request) {
  CHECK_JSON(llmw_text_of(request->body));
  CHECK(request->path[0] == '/');
  for (const char *at = request->path; *at; at++) CHECK(*at > ' ' && *at <= '~' && *at != '#');
  for (llmw_string lines = llmw_text_of(request->headers); lines.len;) {
    CHECK_HAS(take_line(&lines), ": ");
  }
  CHECK(!strchr(request->headers, '\r') && is_utf8(llmw_text_of(request->warnings)));
}

void check_request(llmw_string json) {
  for (int dialect = 0; dialect <= LLMW_DIALECT_END; dialect++) {
    llmw_request request;
    llmw_status status = llmw_request_encode(&request, json, (llmw_dialect)dialect, json.len % 2);
    CHECK(status == (*request.error ? LLMW_ERR_INVALID : LLMW_OK));
    CHECK(is_utf8(llmw_text_of(request.error)));
    if (status == LLMW_OK) check_encoded(&request);
    llmw_request_free(&request);
  }
}

static void check_frames(llmw_string frames) {
  if (!frames.len) return;
  CHECK(frames.len > 2);
  CHECK_IS(llmw_text_from(frames, frames.len - 2), "\n\n");
  while (frames.len) {
    llmw_string line = take_line(&frames);
    if (llmw_text_is(line, "|id: *|event: *|data: [DONE]")) continue;
    CHECK(llmw_text_is(line, "data: {*"));
    CHECK_JSON(llmw_text_from(line, LLMW_LITERAL("data: ").len));
  }
}

void check_relay(llmw_string chunks, bool may_refuse) {
  for (int format = 0; format < RELAY_FORMATS; format++) {
    llmw_relay_writer *writer = llmw_relay_writer_new((llmw_relay_format)format, 1);
    llmw_string frames;
    if (!writer) continue;
    for (llmw_string rest = chunks; rest.len;) {
      llmw_status status = llmw_relay_writer_add(writer, take_line(&rest), &frames);
      CHECK(status == LLMW_OK || (may_refuse && status == LLMW_ERR_INVALID && !frames.len));
      check_frames(frames);
    }
    CHECK(llmw_relay_writer_end(writer, &frames) == LLMW_OK);
    check_frames(frames);
    llmw_relay_writer_free(writer);
  }
}

typedef struct writer_pair {
  llmw_relay_writer *typed;
  llmw_relay_writer *stored;
} writer_pair;

static void relay_both_ways(llmw_reader *reader, const llmw_chunk *chunk, void *context) {
  const writer_pair *writers = context;
  llmw_string json;
  llmw_string frames[2];
  CHECK(llmw_relay_writer_add_from(writers->typed, reader, chunk, &frames[0]) == LLMW_OK);
  CHECK(llmw_reader_chunk_json(reader, &json) == LLMW_OK);
  CHECK(llmw_relay_writer_add(writers->stored, json, &frames[1]) == LLMW_OK);
  CHECK_SAME(frames[0], frames[1]);
}

static void check_typed_chunks(reading how, llmw_relay_format format) {
  writer_pair writers = {llmw_relay_writer_new(format, 1), llmw_relay_writer_new(format, 1)};
  if (!writers.typed) return;
  llmw_reader *reader = open_reader(&how);
  CHECK(reader && writers.typed && writers.stored);
  CHECK(read_all(reader, &how, relay_both_ways, &writers) == LLMW_DONE);
  llmw_reader_free(reader);
  llmw_relay_writer_free(writers.typed);
  llmw_relay_writer_free(writers.stored);
}

void check_relay_of(llmw_string input) {
  for (int format = 0; format < RELAY_FORMATS; format++)
    check_typed_chunks(reading_of(input), (llmw_relay_format)format);
  llmw_buffer chunks = chunks_of(input);
  check_relay(llmw_buffer_text(&chunks), false);
  uint64_t state = llmw_text_hash(0, input);
  for (int i = 0; i < MUTATIONS; i++) mutate(&chunks, &state);
  check_relay(llmw_buffer_text(&chunks), true);
  llmw_buffer_free(&chunks);
}
