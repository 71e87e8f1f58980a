/* Which dialect a body is in, and what providers wrap its events in. */
#include "base/base64.h"
#include "formats/batches.h"
#include "reader/reader.h"

static void refuse_dialect(llmw_reader *reader, llmw_dialect found) {
  llmw_failure *failure = &reader->response->failure;
  if (!llmw_failure_set(failure, LLMW_ERROR_MALFORMED, "The body looks like the ")) return;
  llmw_buffer_add_literal(&failure->message, llmw_dialect_name(found));
  llmw_buffer_add_literal(&failure->message, " dialect, not ");
  llmw_buffer_add_literal(&failure->message, llmw_dialect_name(reader->named_dialect));
  llmw_buffer_add_literal(&failure->message, "; name that one, or none to have it detected.");
}

static void adopt(llmw_reader *reader, llmw_dialect dialect) {
  struct llmw_response *response = reader->response;
  llmw_adopt_module(reader, llmw_module_of(dialect));
  if (dialect == LLMW_DIALECT_LLMWEAVE) return; /* Its events name their first dialect. */
  llmw_string name = llmw_text_of(llmw_dialect_name(dialect));
  if (reader->is_wrapped) {
    llmw_set_extra_text(&response->first, "wrappedDialect", name);
    name = llmw_text_of(llmw_dialect_name(LLMW_DIALECT_BEDROCK));
  }
  llmw_set_dialect(response, name);
}

static void recognise(llmw_reader *reader, const llmw_event *event) {
  llmw_dialect named = reader->named_dialect;
  if (named && !reader->is_wrapped && llmw_module_of(named)->recognise(event)) {
    adopt(reader, named);
    return;
  }
  llmw_dialect found;
  llmw_match match = llmw_detect(event, &found);
  /* InvokeModel answers in the model's own dialect. */
  if (match == LLMW_MATCH_CERTAIN && named == LLMW_DIALECT_BEDROCK &&
      found == LLMW_DIALECT_ANTHROPIC) {
    reader->is_wrapped = true;
  }
  if (match == LLMW_MATCH_NO) reader->saw_foreign_event = true;
  if (match != LLMW_MATCH_CERTAIN) return;
  if (!named || reader->is_wrapped) {
    adopt(reader, found);
  } else if (!llmw_is_error_event(event->json)) {
    refuse_dialect(reader, found);
  }
}

/* A line of a batch result, and some gateways' bodies, hold a response as a member. */
static llmw_json *open_envelope(llmw_reader *reader, const llmw_event *outer) {
  llmw_json *json = outer->json;
  llmw_json *batch_body = llmw_batch_line_body(json);
  llmw_event inner = {batch_body ? batch_body : llmw_json_get(json, "data"), outer->name};
  llmw_dialect found;
  if (!llmw_json_is(inner.json, LLMW_JSON_OBJECT) || llmw_is_error_event(json) ||
      !(batch_body || reader->is_enveloped ||
        llmw_detect(outer, &found) < llmw_detect(&inner, &found)))
    return json;
  reader->is_enveloped = true;
  return inner.json;
}

/* With no status to go by, an event that has no framing is a socket's message. */
static bool is_socket(const llmw_reader *reader, const llmw_frame *frame, llmw_json *json) {
  if (!reader->module || !reader->module->may_be_socket) return false;
  return reader->status ? reader->status == LLMW_SOCKET_STATUS
                        : frame->is_bare && llmw_json_has(json, "type");
}

bool llmw_find_dialect(llmw_reader *reader, const llmw_frame *frame, llmw_event *event) {
  llmw_json *outer = event->json;
  if (!reader->is_error_body && llmw_report_batch_failure(reader->response, outer)) return false;
  event->json = open_envelope(reader, event);
  if (reader->is_error_body) return true;
  if (event->json != outer && llmw_report_batch_job(reader->response, event->json)) return false;
  if (reader->module) return true;
  recognise(reader, event);
  if (is_socket(reader, frame, event->json)) llmw_mark_socket(reader->response);
  return true;
}

/* InvokeModelWithResponseStream sends each of the model's events in base64. The AWS SDKs give the
 * frame's name as a key. */
void llmw_unwrap_frame(llmw_reader *reader, llmw_frame *frame) {
  if (reader->framer.framing == LLMW_FRAMING_AWS ? !llmw_text_is(frame->name, "chunk")
                                                 : !llmw_text_is(frame->data, "{\"chunk\":*"))
    return;
  llmw_document document = {0};
  llmw_json *bytes = llmw_json_get(llmw_parse_content(reader->response, &document, frame->data),
                                   "bytes|chunk.bytes");
  if (bytes) {
    llmw_buffer_recycle(&reader->unwrapped);
    llmw_base64_decode(&reader->unwrapped, llmw_json_text(bytes));
    llmw_check_buffer(reader->response, &reader->unwrapped);
    frame->data = llmw_buffer_text(&reader->unwrapped);
    frame->name = LLMW_NO_TEXT;
    reader->is_wrapped = true;
  }
  llmw_document_free(&document);
}
