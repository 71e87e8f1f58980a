/* A chunk in the stored form, as a C program may hand it over, becomes events. */
#include "base/names.h"
#include "relay/writer.h"
#include "stored/keys.h"
#include "stored/usage.h"

typedef struct stored_chunk {
  llmw_relay_writer *writer;
  llmw_json *json;
  llmw_response_event next; /* The first event carries the chunk's identity and usage. */
  size_t event_count;
} stored_chunk;

static uint32_t candidate_of(llmw_json *stored) {
  int64_t index = llmw_json_count(stored, "candidateIndex");
  return index < 0 || index > INT32_MAX ? 0 : (uint32_t)index;
}

static void emit(stored_chunk *chunk, llmw_chunk_type type) {
  chunk->next.type = type;
  llmw_write_event(chunk->writer, &chunk->next);
  chunk->next = (llmw_response_event){.candidate = chunk->next.candidate, .part = LLMW_NO_PART};
  chunk->event_count++;
}

/* ---- Parts ---- */

static bool is_json(llmw_relay_writer *writer, llmw_string text) {
  llmw_document document = {0};
  bool is_valid = llmw_parse_for(&writer->reply, &document, text);
  llmw_document_free(&document);
  return is_valid;
}

/* A part with no index goes on with the latest prose of its kind, or follows it. */
static int64_t place_of(stored_chunk *chunk, llmw_part_kind kind) {
  llmw_relay_writer *writer = chunk->writer;
  int64_t index = llmw_json_count(chunk->json, "partIndex");
  if (index >= 0 && !chunk->event_count) return index;
  llmw_kept_candidate *candidate = llmw_kept_candidate_at(writer, chunk->next.candidate);
  if (!candidate || !writer->is_answering) return 0;
  const llmw_kept_part *latest =
      llmw_find_kept_part(writer, candidate->index, candidate->next_index - 1);
  bool goes_on = latest && latest->info.kind == kind && kind < LLMW_PROSE_KINDS;
  return candidate->next_index - (goes_on && !chunk->event_count);
}

/* The details are those of the chunk's `partUpdate`, else of `stored`, which may be NULL. */
static void emit_part(stored_chunk *chunk, llmw_chunk_type type, llmw_part_info *info,
                      llmw_json *stored) {
  static const char *const keys[LLMW_DETAIL_COUNT] = {[LLMW_DETAIL_SIGNATURE] = "thoughtSignature",
                                                      [LLMW_DETAIL_FIELDS] = "providerFields",
                                                      [LLMW_DETAIL_NAMESPACE] = "namespace"};
  llmw_json *update = llmw_json_get(chunk->json, "partUpdate");
  llmw_json *holder = update ? update : stored;
  for (int i = 0; i < LLMW_DETAIL_COUNT; i++) {
    if (keys[i] && !info->details[i].len) info->details[i] = llmw_json_text_at(holder, keys[i]);
  }
  if (info->kind == LLMW_PART_THINKING)
    info->details[LLMW_DETAIL_NAME] = llmw_json_text_at(holder, "providerKey");
  info->is_redacted = llmw_json_flag(holder, "redacted");
  if (info->kind == LLMW_PART_CALL && llmw_json_flag(update, "invalid"))
    info->state = LLMW_STATE_INVALID;
  llmw_buffer members = {0};
  llmw_write_rare_members(&members, holder, info->kind >= LLMW_PART_MEDIA);
  llmw_check_memory(&chunk->writer->reply, &members);
  info->details[LLMW_DETAIL_MEMBERS] = llmw_buffer_text(&members);
  chunk->next.part = place_of(chunk, info->kind);
  chunk->next.info = info;
  emit(chunk, type);
  llmw_buffer_free(&members);
}

static llmw_part_info info_of_call(llmw_json *call, bool is_custom, llmw_state state) {
  return (llmw_part_info){
      .kind = LLMW_PART_CALL,
      .state = state,
      .is_custom = is_custom,
      .details = {[LLMW_DETAIL_ID] = llmw_json_text_at(call, "id"),
                  [LLMW_DETAIL_NAME] = llmw_json_text_at(call, "name"),
                  [LLMW_DETAIL_NAMESPACE] = llmw_json_text_at(call, "namespace")}};
}

static void read_fragment(stored_chunk *chunk, llmw_json *call) {
  llmw_part_info info =
      info_of_call(call, llmw_json_matches(call, "kind", "custom"), LLMW_STATE_OPEN);
  int64_t index = llmw_json_count(call, "index");
  info.call_index = index < 0 ? 0 : (uint32_t)index;
  chunk->next.text = llmw_json_text_at(call, "partialArguments");
  if (llmw_json_count(chunk->json, "partIndex") >= 0)
    emit_part(chunk, LLMW_CHUNK_TOOL_ARGUMENTS, &info, NULL);
}

static void read_call(stored_chunk *chunk, llmw_json *call, llmw_json *stored, bool is_valid) {
  llmw_part_info info =
      info_of_call(call, llmw_json_matches(stored, "callKind|kind", "custom"), LLMW_STATE_COMPLETE);
  llmw_json *args = llmw_json_get(call, "args");
  llmw_buffer text = {0};
  if (llmw_json_has(stored, "argsText") || llmw_json_has(call, "argsText")) {
    llmw_buffer_add(&text,
                    llmw_json_text_at(llmw_json_has(call, "argsText") ? call : stored, "argsText"));
  } else {
    llmw_write_value(&text, NULL, args);
  }
  llmw_check_memory(&chunk->writer->reply, &text);
  chunk->next.text = llmw_buffer_text(&text);
  llmw_string trimmed = llmw_text_trim(chunk->next.text);
  bool is_none = llmw_text_is(trimmed, "|null|\"\"");
  info.has_json_args = (args || !info.is_custom) && !is_none && is_json(chunk->writer, trimmed);
  if (!is_valid || !(info.has_json_args || info.is_custom || is_none))
    info.state = LLMW_STATE_INVALID;
  emit_part(chunk,
            info.state == LLMW_STATE_INVALID ? LLMW_CHUNK_INVALID_TOOL_CALL : LLMW_CHUNK_TOOL_CALL,
            &info, stored);
  llmw_buffer_free(&text);
}

/* The JSON is written out again as it is, so it has to be JSON. */
static bool read_block(stored_chunk *chunk, llmw_part_info *info, llmw_json *block) {
  info->state = llmw_json_flag(block, "incomplete") ? LLMW_STATE_OPEN : LLMW_STATE_COMPLETE;
  info->details[LLMW_DETAIL_NAME] = llmw_json_text_at(block, "type");
  info->details[LLMW_DETAIL_JSON] = llmw_json_text_at(block, "json");
  return is_json(chunk->writer, info->details[LLMW_DETAIL_JSON]);
}

/* `stored` is NULL for a chunk that has no `content`. */
static void read_prose(stored_chunk *chunk, llmw_part_kind kind, llmw_json *text,
                       llmw_json *stored) {
  llmw_part_info info = {.kind = kind, .state = LLMW_STATE_OPEN};
  chunk->next.text = llmw_json_text(text);
  emit_part(chunk, chunk->next.text.len ? (llmw_chunk_type)kind : LLMW_CHUNK_PART, &info, stored);
}

static void read_part(stored_chunk *chunk, llmw_json *stored, bool is_sole) {
  llmw_json *call = llmw_json_get(stored, "functionCall|invalidFunctionCall|partialFunctionCall");
  llmw_json *media = llmw_json_get(stored, "inlineData");
  llmw_json *block = llmw_json_get(stored, "providerBlock");
  llmw_part_info info = {.kind = media ? LLMW_PART_MEDIA : LLMW_PART_BLOCK,
                         .state = LLMW_STATE_COMPLETE};
  if (call) {
    read_call(chunk, call, stored, llmw_json_has(stored, "functionCall"));
  } else if (media) {
    info.details[LLMW_DETAIL_NAME] = llmw_json_text_at(media, "mimeType");
    chunk->next.text = llmw_json_text_at(media, "data");
    emit_part(chunk, LLMW_CHUNK_PART, &info, stored);
  } else if (block) {
    if (read_block(chunk, &info, block)) emit_part(chunk, LLMW_CHUNK_PART, &info, stored);
  } else {
    llmw_part_kind kind = llmw_kind_of_stored_prose(stored);
    /* A chunk's own text comes first: it is what a user who edits chunks will have changed. */
    llmw_json *text = is_sole ? llmw_json_get(chunk->json, llmw_prose_keys[kind]) : NULL;
    read_prose(chunk, kind, text ? text : llmw_json_get(stored, "text|refusal|transcript"), stored);
  }
}

static void read_update(stored_chunk *chunk, llmw_json *update) {
  int64_t index = llmw_json_count(chunk->json, "partIndex");
  const llmw_kept_part *known = llmw_find_kept_part(chunk->writer, chunk->next.candidate, index);
  if (!known || !chunk->writer->is_answering) return;
  llmw_part_info info = known->info;
  for (int i = 0; i < LLMW_DETAIL_COUNT; i++) info.details[i] = LLMW_NO_TEXT;
  llmw_json *block = info.kind == LLMW_PART_BLOCK ? llmw_json_get(update, "providerBlock") : NULL;
  if (!block || read_block(chunk, &info, block))
    emit_part(chunk, LLMW_CHUNK_PART_UPDATE, &info, NULL);
}

static void read_citation(stored_chunk *chunk, llmw_json *stored) {
  llmw_cited cited = {.url = llmw_json_text_at(stored, "url"),
                      .title = llmw_json_text_at(stored, "title"),
                      .cited_text = llmw_json_text_at(stored, "citedText"),
                      .json = llmw_json_text_at(stored, "json"),
                      .start = llmw_json_count(stored, "start"),
                      .end = llmw_json_count(stored, "end"),
                      .part = llmw_json_count(stored, "partIndex")};
  if (cited.start < 0 || cited.end < cited.start) cited.start = cited.end = -1;
  chunk->next.part = cited.part;
  chunk->next.citation = &cited;
  emit(chunk, LLMW_CHUNK_CITATION);
}

static void read_content(stored_chunk *chunk) {
  static const llmw_part_kind kinds[] = {LLMW_PART_THINKING, LLMW_PART_TEXT, LLMW_PART_REFUSAL,
                                         LLMW_PART_TRANSCRIPT};
  llmw_json *json = chunk->json;
  llmw_json *parts = llmw_json_get(json, "content.parts");
  llmw_json *fragment = llmw_json_get(json, "partialToolCall");
  llmw_json *update = llmw_json_get(json, "partUpdate");
  size_t before = chunk->event_count;
  chunk->next.candidate = candidate_of(json);
  if (fragment) read_fragment(chunk, fragment);
  LLMW_EACH_ITEM (part, parts) read_part(chunk, part, part->is_last && part == parts + 1);
  for (size_t i = 0; !parts && i < LLMW_COUNT(kinds); i++) {
    llmw_json *text = llmw_json_get(json, llmw_prose_keys[kinds[i]]);
    if (text) read_prose(chunk, kinds[i], text, NULL);
  }
  LLMW_EACH_ITEM (call, parts ? NULL : llmw_json_get(json, "toolCalls"))
    read_call(chunk, call, call, !llmw_json_flag(call, "invalid"));
  LLMW_EACH_ITEM (citation, llmw_json_get(json, "citations")) read_citation(chunk, citation);
  if (update && chunk->event_count == before) read_update(chunk, update);
  chunk->next.candidate = 0;
}

/* ---- The rest ---- */

static void read_members(stored_chunk *chunk, llmw_chunk_type type, const char *key) {
  llmw_json *member = llmw_json_get(chunk->json, key);
  if (!member) return;
  llmw_json *data = llmw_json_member(chunk->json, LLMW_LITERAL("data"));
  llmw_buffer json = {0};
  llmw_write_open(&json, NULL, '{');
  llmw_write_member(&json, member);
  if (data && type == LLMW_CHUNK_EVENT) llmw_write_member(&json, data);
  llmw_write_close(&json, '}');
  llmw_check_memory(&chunk->writer->reply, &json);
  chunk->next.text = llmw_buffer_text(&json);
  emit(chunk, type);
  llmw_buffer_free(&json);
}

llmw_candidate_end llmw_stored_candidate_end(llmw_json *stored) {
  return (llmw_candidate_end){.index = candidate_of(stored),
                              .finish =
                                  llmw_finish_kind_named(llmw_json_text_at(stored, "finishKind")),
                              .reason = llmw_json_text_at(stored, "finishReason"),
                              .provider_reason = llmw_json_text_at(stored, "providerFinishReason"),
                              .error_code = llmw_json_text_at(stored, "errorCode"),
                              .needs_continuation = llmw_json_flag(stored, "needsContinuation"),
                              .extras = llmw_json_source(stored)};
}

static llmw_turn_error error_of(llmw_json *stored) {
  return (llmw_turn_error){.kind = llmw_error_kind_named(llmw_json_text_at(stored, "kind")),
                           .is_retryable = llmw_json_flag(stored, "retryable"),
                           .retry_after_ms = llmw_json_count(stored, "retryAfterMs"),
                           .status = llmw_json_count(stored, "status"),
                           .provider_code = llmw_json_text_at(stored, "providerCode"),
                           .request_id = llmw_json_text_at(stored, "requestId"),
                           .issues = llmw_json_source(llmw_json_get(stored, "issues"))};
}

static void read_ending(stored_chunk *chunk) {
  llmw_json *json = chunk->json;
  llmw_buffer ends = {0};
  llmw_candidate_end end = llmw_stored_candidate_end(json);
  end.index = 0;
  llmw_buffer_add_bytes(&ends, &end, sizeof end);
  LLMW_EACH_ITEM (other, llmw_json_get(json, "candidates")) {
    if (candidate_of(other) <= end.index) continue;
    chunk->json = other;
    read_content(chunk);
    end = llmw_stored_candidate_end(other);
    llmw_buffer_add_bytes(&ends, &end, sizeof end);
  }
  llmw_check_memory(&chunk->writer->reply, &ends);
  llmw_turn_error error = error_of(llmw_json_get(json, "error"));
  llmw_turn_ending ending = {.candidates = LLMW_ITEMS(llmw_candidate_end, ends),
                             .candidate_count = LLMW_ITEM_COUNT(llmw_candidate_end, ends),
                             .error = llmw_json_get(json, "error") ? &error : NULL,
                             .is_interrupted = llmw_json_flag(json, "interrupted"),
                             .is_socket = llmw_json_flag(json, "socket")};
  chunk->next.ending = &ending;
  emit(chunk, LLMW_CHUNK_LAST);
  llmw_buffer_free(&ends);
}

static void read_chunk(llmw_relay_writer *writer, llmw_json *json) {
  llmw_identity identity = {llmw_json_text_at(json, "id"), llmw_json_text_at(json, "model"),
                            llmw_json_text_at(json, "dialect"), .is_stored = true};
  llmw_usage usage = llmw_usage_of_stored(json);
  stored_chunk chunk = {writer, json, {.part = LLMW_NO_PART, .identity = &identity}};
  bool is_last = llmw_is_last_chunk(json);
  if (llmw_json_get(json, "tokenUsage")) chunk.next.usage = &usage;
  writer->reply.is_run |= llmw_json_flag(json, "run");
  /* The text of LlmResponse.fromError quotes an exception. */
  if (!llmw_is_synthetic(json)) read_content(&chunk);
  read_members(&chunk, LLMW_CHUNK_INPUT_TRANSCRIPT, "inputTranscript");
  read_members(&chunk, LLMW_CHUNK_CANCELLED_CALLS, "cancelledToolCallIds");
  read_members(&chunk, LLMW_CHUNK_TOOL_RESULT, "toolResult");
  read_members(&chunk, LLMW_CHUNK_EVENT, "event");
  if (!is_last) read_members(&chunk, LLMW_CHUNK_METADATA, "customMetadata");
  if (is_last) read_ending(&chunk);
  /* Content that was passed over may have left its text, which here would be taken for JSON. */
  chunk.next.text = LLMW_NO_TEXT;
  if (!chunk.event_count) emit(&chunk, LLMW_CHUNK_USAGE);
}

llmw_status llmw_relay_writer_add(llmw_relay_writer *writer, llmw_string chunk_json,
                                  llmw_string *frames) {
  if (!llmw_begin_writing(writer)) return llmw_end_writing(writer, LLMW_ERR_INVALID, frames);
  llmw_document document = {.is_stored_form = true};
  llmw_json *json = llmw_parse_for(&writer->reply, &document, chunk_json);
  bool is_known = llmw_json_count(json, "llmweave") == (llmw_json_flag(json, "run") ? 2 : 1);
  if (is_known) read_chunk(writer, json);
  llmw_document_free(&document);
  return llmw_end_writing(writer, is_known ? LLMW_OK : LLMW_ERR_INVALID, frames);
}
