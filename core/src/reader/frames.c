/* From a frame to its dialect: its JSON, and the errors that look alike everywhere. */
#include "errors/describe.h"
#include "formats/llmweave/read_response.h"
#include "reader/reader.h"

static bool is_nonempty_error(llmw_json *error) {
  LLMW_EACH_MEMBER (value, error) {
    if (llmw_json_text(value).len || value->size > 1 || llmw_json_number(value) > 0) return true;
  }
  return llmw_json_text(error).len > 0;
}

bool llmw_is_error_event(llmw_json *event) {
  return is_nonempty_error(llmw_json_get(event, "error")) ||
         llmw_json_matches(event, "type|object", "error");
}

/* What gateways and web frameworks answer, at times with status 200. */
bool llmw_is_foreign_error(llmw_json *event) {
  return llmw_json_get(event, "detail|Message") ||
         (llmw_json_text_at(event, "message|msg").len &&
          (event->size == 3 || llmw_json_get(event, "code|status|statusCode|__type")));
}

void llmw_adopt_module(llmw_reader *reader, const llmw_dialect_module *module) {
  reader->module = module;
  reader->response->free_dialect_state = module->free_state;
  reader->response->is_verbatim = module->is_verbatim;
  if (!reader->saw_foreign_event) llmw_buffer_free(&reader->head);
}

static void read_event(llmw_reader *reader, const llmw_frame *frame, llmw_json *json) {
  struct llmw_response *response = reader->response;
  llmw_event event = {.json = json, .name = frame->name, .is_bare = frame->is_bare};
  if ((!reader->module || reader->is_enveloped) && !llmw_find_dialect(reader, frame, &event))
    return;
  json = event.json;
  const llmw_dialect_module *module = reader->is_error_body ? NULL : reader->module;
  if (module && module->sets_aside && module->sets_aside(response, &event)) return;
  response->event_count++;
  if (module && !(frame->is_error && !module->owns_errors)) module->read(response, &event);
  if (module && module->owns_errors) return;
  if (frame->is_error || reader->is_error_body || llmw_is_error_event(json) ||
      (!module && llmw_is_foreign_error(json))) {
    llmw_failure_read(&response->failure, json, frame->name);
  }
}

static void read_document(llmw_reader *reader, const llmw_frame *frame, llmw_json *root) {
  if (root->type == LLMW_JSON_OBJECT) read_event(reader, frame, root);
  LLMW_EACH_ITEM (item, root) {
    if (item->type != LLMW_JSON_OBJECT || reader->response->saw_terminal) break;
    read_event(reader, frame, item);
  }
}

/* A comment or an unknown field may hold anything but a sure event. After `data:`, an error counts
 * too, as do an envelope and the mere start of a value. */
static bool is_lost_event(llmw_reader *reader, llmw_json *json, llmw_string before) {
  llmw_event event = {json};
  llmw_dialect found;
  const llmw_dialect_module *module = reader->module;
  return (module ? module->recognise(&event) : llmw_detect(&event, &found)) == LLMW_MATCH_CERTAIN ||
         ((!json || reader->is_enveloped || llmw_is_error_event(json)) && *before.data != ':' &&
          llmw_text_contains(before, "data:"));
}

/* To skip a line that holds an event could reverse the answer. A log's prefix may hold JSON too. */
static void check_skipped_text(llmw_reader *reader, llmw_string text) {
  llmw_failure *failure = &reader->response->failure;
  const char *end = text.data + text.len;
  llmw_document document = {0};
  for (const char *from = text.data, *at;
       !reader->is_error_body && (at = llmw_scan_for(from, end, '{', '{')) < end;) {
    llmw_extent extent = {0};
    llmw_extent_advance(&extent, llmw_text_between(at, end));
    llmw_json *json =
        llmw_parse_content(reader->response, &document, (llmw_string){at, extent.len});
    if (is_lost_event(reader, json, llmw_text_between(from, json ? at : at + extent.len)) &&
        llmw_failure_set(failure, LLMW_ERROR_MALFORMED, "Something stands before an event: ")) {
      failure->is_raw = true;
      llmw_quote_bytes(&failure->message, llmw_text_between(text.data, at));
    }
    from = at + extent.len;
  }
  llmw_document_free(&document);
}

static void read_prose(llmw_reader *reader, const llmw_frame *frame, llmw_string text) {
  if (frame->is_error || llmw_text_is_like(text, "[error]*")) {
    llmw_json message = llmw_json_string(text);
    llmw_failure_read(&reader->response->failure, text.len ? &message : NULL, frame->name);
    return;
  }
  check_skipped_text(reader, text);
  reader->saw_cut_frame = frame->is_open;
  if (!frame->is_open && text.len && !reader->module) reader->saw_foreign_event = true;
}

static void read_done(llmw_reader *reader) {
  reader->saw_done = true;
  /* Nothing after this is waited for, so it must not colour the description of the body. */
  size_t bytes_read = reader->bytes_fed - llmw_framer_unread(&reader->framer).len;
  if (reader->head.len > bytes_read) reader->head.len = bytes_read;
  if (reader->module && reader->module->ends_with_done) llmw_terminate(reader->response);
}

static void read_broken_json(llmw_reader *reader, const llmw_frame *frame,
                             llmw_json_result result) {
  llmw_failure *failure = &reader->response->failure;
  llmw_failure_exceed_json(failure, result, reader->settings.max_depth);
  if (result == LLMW_JSON_NO_MEMORY) reader->lacks_memory = true;
  reader->saw_cut_frame = frame->is_open;
  if (result != LLMW_JSON_INVALID || frame->is_open || reader->is_error_body) return;
  if (frame->is_error) {
    read_prose(reader, frame, frame->data);
  } else if (llmw_failure_set(failure, LLMW_ERROR_MALFORMED, "An event is not valid JSON: ")) {
    failure->is_raw = true;
    llmw_quote_start(&failure->message, frame->data);
  }
}

static llmw_json_result parse(llmw_reader *reader, const llmw_frame *frame, bool is_stored,
                              llmw_json **root) {
  /* The stored form nests a value a few levels below where its provider had it. */
  const size_t stored_form_depth = 8;
  size_t max_depth = reader->settings.max_depth + (is_stored ? stored_form_depth : 0);
  bool may_reuse = !reader->parses_fully && reader->module;
  reader->shapes.unshaped.is_stored_form = is_stored;
  return llmw_shapes_parse(&reader->shapes, frame, max_depth, may_reuse, root);
}

static llmw_json_result read_json(llmw_reader *reader, const llmw_frame *frame) {
  struct llmw_response *response = reader->response;
  llmw_json *root;
  llmw_json_result result = parse(reader, frame, reader->module == &llmw_relay, &root);
  /* A first event may be in the stored form, whose keys a database can put in any order. */
  if ((result == LLMW_JSON_TOO_DEEP || result == LLMW_JSON_TOO_WIDE) && !reader->module &&
      llmw_text_find(frame->data, LLMW_LITERAL("\"llmweave\"")) != LLMW_NOT_FOUND)
    result = parse(reader, frame, true, &root);
  if (result) return result;
  if (root) {
    response->effects = (llmw_effects){0};
    read_document(reader, frame, root);
    llmw_shapes_end_event(&reader->shapes, frame, response);
  }
  if (reader->module != &llmw_relay) return LLMW_JSON_OK;
  llmw_sequence_advance(&reader->sequence, frame);
  if (response->metadata.is_run && reader->sequence.first > 1)
    llmw_report_malformed(response,
                          "The relay left out the start of a run; it must begin with frame 1.");
  return LLMW_JSON_OK;
}

/* A gateway that loses line breaks puts several events into one frame. */
static llmw_json_result read_joined_values(llmw_reader *reader, llmw_frame *frame) {
  llmw_response *response = reader->response;
  llmw_json_result result = LLMW_JSON_OK;
  for (llmw_string rest = frame->data;
       rest.len && !result && !response->saw_terminal && !response->failure.kind;) {
    llmw_extent extent = {0};
    frame->data = rest;
    if (llmw_extent_advance(&extent, rest)) frame->data.len = extent.len;
    rest = llmw_text_trim(llmw_text_from(rest, frame->data.len));
    result = read_json(reader, frame);
  }
  return result;
}

void llmw_read_frame(llmw_reader *reader, llmw_frame *frame) {
  if (frame->is_stray) {
    check_skipped_text(reader, frame->data);
    return;
  }
  /* Without its name it has been read already, unless it then meant nothing. */
  const llmw_effects *effects = &reader->response->effects;
  if (frame->is_renamed && !frame->is_error && (effects->changes || effects->appends)) return;
  reader->is_lone_value = frame->is_bare && !reader->saw_frame;
  reader->saw_frame = true;
  if (reader->module == &llmw_relay &&
      !llmw_sequence_accepts(&reader->sequence, frame, &reader->response->failure))
    return;
  if (llmw_sequence_has_repeated(&reader->sequence)) llmw_accept_other_stream(reader->response);
  llmw_unwrap_frame(reader, frame);
  if (!frame->data.len || frame->data.data[0] != '{') {
    frame->data = llmw_text_trim(frame->data);
    if (llmw_text_is(frame->data, "[DONE]")) {
      read_done(reader);
      return;
    }
    if (!llmw_text_is(frame->data, "{*|[{*|[ *|[\n*")) {
      read_prose(reader, frame, frame->data);
      return;
    }
  }
  llmw_json_result result = read_json(reader, frame);
  if (result == LLMW_JSON_INVALID) result = read_joined_values(reader, frame);
  if (result) read_broken_json(reader, frame, result);
}
