#include "support/relaying.h"

#include "support/mutation.h"
#include "json/document.h"

enum {
  MUTATIONS = 4
};

bool is_api_format(llmw_relay_format format) {
  return llmw_dialect_from_name(llmw_relay_format_name(format)) && format != LLMW_RELAY_LLMWEAVE;
}

llmw_relay_writer *open_writer(relaying how) {
  llmw_relay_writer *writer = llmw_relay_writer_new(how.format, 1);
  if (!writer) return NULL;
  bool has_mode = how.mode != LLMW_RELAY_WHOLE || is_api_format(how.format);
  CHECK(llmw_relay_writer_set_mode(writer, how.mode) == (has_mode ? LLMW_OK : LLMW_ERR_INVALID));
  if (how.is_run) llmw_relay_writer_begin_run(writer);
  llmw_status status =
      how.context ? llmw_relay_writer_set_context(writer, llmw_text_of(how.context)) : LLMW_OK;
  CHECK(status != LLMW_ERR_INVALID);
  if (status == LLMW_OK) return writer;
  llmw_relay_writer_free(writer);
  return NULL;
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

/* ---- The form of a response ---- */

typedef struct response {
  llmw_relay_writer *writer;
  llmw_buffer body;
  int status; /* As it was at the first bytes. */
  bool is_stream;
} response;

/* Gemini ends a broken stream with a line of bare JSON. */
static void check_frames(llmw_string frames) {
  CHECK(frames.data[frames.len - 1] == '\n');
  bool is_in_frame = false;
  while (frames.len) {
    llmw_string line = take_line(&frames);
    bool is_bare = !is_in_frame && !frames.len && llmw_text_is(line, "{\"error\":*");
    is_in_frame = line.len && !is_bare;
    if (llmw_text_is(line, "|id: *|event: *|: keep-alive|data: [DONE]")) continue;
    CHECK(is_bare || llmw_text_is(line, "data: {*"));
    CHECK_JSON(is_bare ? line : llmw_text_from(line, LLMW_LITERAL("data: ").len));
  }
  CHECK(!is_in_frame);
}

static void receive(response *self, llmw_string bytes) {
  if (!bytes.len) return;
  int status = llmw_relay_writer_status(self->writer);
  llmw_string headers = llmw_relay_writer_headers(self->writer);
  bool is_stream = llmw_text_contains(headers, "text/event-stream");
  if (self->status) CHECK(status == self->status && is_stream == self->is_stream);
  CHECK(status == 200 || (!is_stream && status >= 400 && status < 600));
  while (headers.len) CHECK_HAS(take_line(&headers), ": ");
  if (is_stream) check_frames(bytes);
  self->status = status;
  self->is_stream = is_stream;
  llmw_buffer_add(&self->body, bytes);
}

static void finish(response *self) {
  llmw_string bytes;
  CHECK(llmw_relay_writer_end(self->writer, &bytes) == LLMW_OK);
  receive(self, bytes);
  CHECK(self->status);
  if (self->is_stream) return;
  /* It may have come in pieces, as Gemini's array does. */
  llmw_document body = {0};
  llmw_json_result result =
      llmw_document_parse(&body, llmw_buffer_text(&self->body), LLMW_JSON_DEEPEST);
  CHECK((!result || result == LLMW_JSON_TOO_DEEP) && is_utf8(llmw_buffer_text(&self->body)));
  llmw_document_free(&body);
}

static void free_response(response *self) {
  llmw_relay_writer_free(self->writer);
  llmw_buffer_free(&self->body);
}

/* ---- Its meaning ---- */

static size_t runnable_count(const llmw_answer *answer) {
  size_t count = 0;
  for (size_t i = 0; i < answer->call_count; i++) count += answer->calls[i]->may_run;
  return count;
}

/* A client that declared no tool for it gets such a call in a form that it may not run. */
static bool has_custom_call(const llmw_answer *answer) {
  for (size_t i = 0; i < answer->call_count; i++) {
    if (answer->calls[i]->is_custom) return true;
  }
  return false;
}

static void compare_answers(llmw_reader *provider, llmw_reader *client, bool has_other_prose) {
  const llmw_answer *given = llmw_reader_answer(provider);
  const llmw_answer *got = llmw_reader_answer(client);
  CHECK(given && got);
  CHECK(runnable_count(got) <= runnable_count(given));
  CHECK(runnable_count(got) == runnable_count(given) || has_custom_call(given));
  if (!has_other_prose && !llmw_reader_outcome(provider).error) CHECK_SAME(got->text, given->text);
  llmw_answer_free(given);
  llmw_answer_free(got);
}

static void read_back(const response *self, llmw_relay_format format, llmw_reader *provider,
                      bool has_other_prose) {
  reading how = {.body = llmw_buffer_text(&self->body),
                 .dialect = llmw_dialect_from_name(llmw_relay_format_name(format))};
  llmw_string subject = check_subject;
  llmw_reader *client = open_reader(&how);
  check_subject = how.body;
  CHECK(client && llmw_reader_set(client, LLMW_OPTION_HTTP_STATUS, self->status) == LLMW_OK);
  CHECK(read_all(client, &how, NULL, NULL) == LLMW_DONE);
  llmw_outcome given = llmw_reader_outcome(provider);
  llmw_outcome got = llmw_reader_outcome(client);
  if (given.error) CHECK(got.error);
  bool is_plain = given.finish == LLMW_FINISH_STOP || given.finish == LLMW_FINISH_LENGTH;
  if (is_plain && !given.error && !given.interrupted) CHECK(got.finish == given.finish);
  if (given.interrupted) CHECK(got.finish != LLMW_FINISH_STOP);
  compare_answers(provider, client, has_other_prose);
  llmw_reader_free(client);
  check_subject = subject;
}

typedef struct comparison {
  response typed;
  llmw_relay_writer *stored;
  size_t turns;
  bool has_other_prose; /* Some formats make text of it. */
  bool has_results;
} comparison;

static void relay_both_ways(llmw_reader *reader, const llmw_chunk *chunk, void *context) {
  comparison *self = context;
  llmw_string json;
  llmw_string frames[2];
  CHECK(llmw_relay_writer_add_from(self->typed.writer, reader, chunk, &frames[0]) == LLMW_OK);
  CHECK(llmw_reader_chunk_json(reader, &json) == LLMW_OK);
  CHECK(llmw_relay_writer_add(self->stored, json, &frames[1]) == LLMW_OK);
  CHECK_SAME(frames[0], frames[1]);
  receive(&self->typed, frames[0]);
  self->turns += chunk->type == LLMW_CHUNK_LAST;
  self->has_other_prose |=
      chunk->type == LLMW_CHUNK_REFUSAL || chunk->type == LLMW_CHUNK_TRANSCRIPT;
  self->has_results |= chunk->type == LLMW_CHUNK_TOOL_RESULT;
}

void check_relaying(reading source, relaying how) {
  comparison self = {{open_writer(how)}, open_writer(how)};
  llmw_reader *reader = open_reader(&source);
  CHECK(reader && self.typed.writer && self.stored);
  CHECK(read_all(reader, &source, relay_both_ways, &self) == LLMW_DONE);
  finish(&self.typed);
  if (how.mode == LLMW_RELAY_STREAM) CHECK(self.typed.is_stream);
  if (is_api_format(how.format) && self.turns == 1 && !self.has_results)
    read_back(&self.typed, how.format, reader, self.has_other_prose);
  llmw_reader_free(reader);
  llmw_relay_writer_free(self.stored);
  free_response(&self.typed);
}

/* ---- Damaged chunks, with keep-alives between them ---- */

static void check_damaged(llmw_string chunks, relaying how, uint64_t *state) {
  response self = {open_writer(how)};
  llmw_string frames;
  CHECK(self.writer);
  while (chunks.len) {
    if (!random_below(state, 4)) {
      CHECK(llmw_relay_writer_keep_alive(self.writer, &frames) == LLMW_OK);
      receive(&self, frames);
    }
    llmw_status status = llmw_relay_writer_add(self.writer, take_line(&chunks), &frames);
    CHECK(status == LLMW_OK || (status == LLMW_ERR_INVALID && !frames.len));
    receive(&self, frames);
  }
  finish(&self);
  free_response(&self);
}

void check_relay_of(llmw_string input, llmw_relay_format format) {
  llmw_buffer chunks = chunks_of(input);
  uint64_t state = llmw_text_hash((uint64_t)format, input);
  for (int i = 0; i < MUTATIONS; i++) mutate(&chunks, &state);
  for (int mode = 0; mode < RELAY_MODES; mode++) {
    relaying how = {format, (llmw_relay_mode)mode, !random_below(&state, 3)};
    if (mode == LLMW_RELAY_WHOLE && !is_api_format(format)) continue;
    check_relaying(reading_of(input), how);
    check_damaged(llmw_buffer_text(&chunks), how, &state);
  }
  llmw_buffer_free(&chunks);
}
