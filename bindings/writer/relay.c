/* The relay's exports of writer.wasm, which js/relay/relay-writer.ts calls.
 *
 * An event comes as a record: its type, place and text in one call, and before that whatever else
 * it has, as numbers and strings in the order in which js/relay/event-record.ts puts them. */
#include "exchange.h"
#include "relay/writer.h"

/* What a record has beside its text. */
enum {
  HAS_IDENTITY = 1,
  HAS_USAGE = 2,
  HAS_INFO = 4,
  HAS_CITATION = 8,
  HAS_ENDING = 16,
  HAS_LONG_TEXT = 32 /* It is the record's last string, and not in the input area. */
};

static struct {
  llmw_buffer numbers; /* Of int64_t. A string's is its length. */
  llmw_buffer strings;
  size_t string_start;
  size_t numbers_read;
  size_t bytes_read;
} record;

void LLMW_EXPORT(record_add_number)(double number) {
  int64_t whole = number < (double)LLMW_LARGEST_NUMBER ? (int64_t)number : LLMW_LARGEST_NUMBER;
  llmw_buffer_add_bytes(&record.numbers, &whole, sizeof whole);
}

/* A string can be longer than the input area. */
void LLMW_EXPORT(record_add_text)(size_t len, bool is_last) {
  llmw_buffer_add(&record.strings, llmw_input_text(len));
  if (!is_last) return;
  record_add_number((double)(record.strings.len - record.string_start));
  record.string_start = record.strings.len;
}

static int64_t next_number(void) {
  return LLMW_ITEMS(int64_t, record.numbers)[record.numbers_read++];
}

static llmw_string next_string(void) {
  size_t len = (size_t)next_number();
  record.bytes_read += len;
  return (llmw_string){llmw_buffer_text(&record.strings).data + record.bytes_read - len, len};
}

static bool has_record(llmw_relay_writer *writer) {
  writer->lacks_memory |= record.numbers.failed || record.strings.failed;
  return !writer->lacks_memory;
}

static void clear(llmw_buffer *buffer) {
  if (buffer->failed) llmw_buffer_free(buffer);
  llmw_buffer_recycle(buffer);
}

static void end_record(void) {
  clear(&record.numbers);
  clear(&record.strings);
  record.string_start = record.numbers_read = record.bytes_read = 0;
}

static const llmw_identity *read_identity(llmw_identity *identity) {
  identity->id = next_string();
  identity->model = next_string();
  identity->dialect = next_string();
  identity->is_stored = next_number();
  return identity;
}

static const llmw_usage *read_usage(llmw_usage *usage) {
  for (int i = 0; i < LLMW_COUNT_KINDS; i++) usage->counts[i] = next_number();
  usage->is_incomplete = next_number();
  return usage;
}

static const llmw_part_info *read_info(llmw_part_info *info) {
  info->kind = (llmw_part_kind)next_number();
  info->state = (llmw_state)next_number();
  info->call_index = (uint32_t)next_number();
  info->is_custom = next_number();
  info->is_redacted = next_number();
  info->has_json_args = next_number();
  for (int i = 0; i < LLMW_DETAIL_COUNT; i++) info->details[i] = next_string();
  return info;
}

static const llmw_cited *read_citation(llmw_cited *cited, int32_t part) {
  cited->url = next_string();
  cited->title = next_string();
  cited->cited_text = next_string();
  cited->json = next_string();
  cited->start = next_number();
  cited->end = next_number();
  cited->part = part;
  return cited;
}

static const llmw_turn_error *read_error(llmw_turn_error *error) {
  error->kind = (llmw_error_kind)next_number();
  if (!error->kind) return NULL;
  error->message = next_string();
  error->is_own = next_number();
  error->is_retryable = next_number();
  error->retry_after_ms = next_number();
  error->status = next_number();
  error->provider_code = next_string();
  error->request_id = next_string();
  error->issues = next_string();
  return error;
}

static void read_candidate_end(llmw_candidate_end *end) {
  end->index = (uint32_t)next_number();
  end->finish = (llmw_finish_kind)next_number();
  end->reason = next_string();
  end->provider_reason = next_string();
  end->error_code = next_string();
  end->needs_continuation = next_number();
  end->extras = next_string();
}

static void write_ending(llmw_relay_writer *writer, llmw_response_event event) {
  llmw_turn_error error;
  llmw_turn_ending ending = {.error = read_error(&error)};
  ending.is_interrupted = next_number();
  ending.is_socket = next_number();
  ending.candidate_count = (size_t)next_number();
  llmw_buffer room = {0};
  llmw_candidate_end *ends = llmw_buffer_extend(&room, ending.candidate_count * sizeof *ends);
  for (size_t i = 0; ends && i < ending.candidate_count; i++) read_candidate_end(&ends[i]);
  llmw_check_memory(&writer->reply, &room);
  ending.candidates = ends;
  event.ending = &ending;
  llmw_write_event(writer, &event);
  llmw_buffer_free(&room);
}

/* Frames gather until they are taken. Returns how many bytes have. */
size_t LLMW_EXPORT(relay_add)(llmw_relay_writer *writer, llmw_chunk_type type, uint32_t candidate,
                              int32_t part, unsigned has, size_t len) {
  llmw_response_event event = {type, candidate, part, llmw_input_text(len)};
  llmw_identity identity;
  llmw_usage usage;
  llmw_part_info info;
  llmw_cited cited;
  if (has_record(writer)) {
    if (has & HAS_IDENTITY) event.identity = read_identity(&identity);
    if (has & HAS_USAGE) event.usage = read_usage(&usage);
    if (has & HAS_INFO) event.info = read_info(&info);
    if (has & HAS_CITATION) event.citation = read_citation(&cited, part);
    if (has & HAS_LONG_TEXT) event.text = next_string();
    if (has & HAS_ENDING) {
      write_ending(writer, event);
    } else {
      llmw_write_event(writer, &event);
    }
  }
  if (has) end_record();
  return writer->reply.out.len;
}

/* Its record is the stream's id and the context, which may be empty. */
llmw_relay_writer *LLMW_EXPORT(relay_new)(llmw_relay_format format, llmw_relay_mode mode,
                                          double unix_seconds) {
  llmw_relay_writer *writer = llmw_relay_writer_new(format, (int64_t)unix_seconds);
  if (writer && has_record(writer)) {
    llmw_relay_writer_set_stream_id(writer, next_string());
    llmw_string context = next_string();
    if (context.len) llmw_relay_writer_set_context(writer, context);
    writer->lacks_memory |= llmw_relay_writer_set_mode(writer, mode) != LLMW_OK;
  }
  end_record();
  return writer;
}

void LLMW_EXPORT(relay_begin_run)(llmw_relay_writer *writer) {
  llmw_relay_writer_begin_run(writer);
}

void LLMW_EXPORT(relay_keep_alive)(llmw_relay_writer *writer) { llmw_write_keep_alive(writer); }
void LLMW_EXPORT(relay_end)(llmw_relay_writer *writer) { llmw_write_end(writer); }
void LLMW_EXPORT(relay_free)(llmw_relay_writer *writer) { llmw_relay_writer_free(writer); }

/* Makes the frames that have gathered the output. They last until more are written. */
llmw_status LLMW_EXPORT(relay_take)(llmw_relay_writer *writer) {
  llmw_status status = llmw_end_writing(writer, LLMW_OK, &llmw_current_output.text);
  writer->reply.out.len = 0;
  return status;
}

/* Makes the headers the output. */
int LLMW_EXPORT(relay_status)(llmw_relay_writer *writer) {
  llmw_current_output.text = llmw_relay_writer_headers(writer);
  return llmw_relay_writer_status(writer);
}

void LLMW_EXPORT(relay_stream_headers)(llmw_relay_format format) {
  llmw_current_output.text = llmw_text_of(llmw_response_format_of(format)->stream_headers);
}

/* -1 for none. */
int LLMW_EXPORT(relay_format_of_path)(size_t len) {
  llmw_relay_format format;
  return llmw_relay_format_of_path(llmw_input_text(len), &format) ? (int)format : -1;
}
