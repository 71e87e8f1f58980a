/* client.wasm reads only what toResponse writes, so CMakeLists.txt leaves out the files that only
 * providers need. This stands in for what the other files call of them. */
#include "aggregate/internal.h"
#include "errors/classify.h"
#include "formats/gemini/read_response.h"
#include "reader/reader.h"

#pragma GCC diagnostic ignored "-Wunused-parameter"
// NOLINTBEGIN(misc-unused-parameters, readability-non-const-parameter)

/* ---- The one dialect ------------------------------------------------------------------------- */

const llmw_stage *const llmw_text_stage = NULL;
const char *const llmw_other_format_message =
    "llmweave/client reads only what toResponse writes. For a provider's own response, import "
    "from \"llmweave\".";

llmw_match llmw_detect(const llmw_event *event, llmw_dialect *dialect) {
  *dialect = LLMW_DIALECT_LLMWEAVE;
  return llmw_relay.recognise(event);
}

bool llmw_find_dialect(llmw_reader *reader, const llmw_frame *frame, llmw_event *event) {
  if (reader->is_error_body) return true;
  if (llmw_relay.recognise(event)) {
    llmw_adopt_module(reader, &llmw_relay);
  } else if (!llmw_is_error_event(event->json) && !llmw_is_foreign_error(event->json)) {
    llmw_fail_as_foreign(reader);
  }
  return true;
}

bool llmw_is_verbatim(llmw_response *response) { return true; }
void llmw_unwrap_frame(llmw_reader *reader, llmw_frame *frame) {}

/* AWS's frames are skipped as lines that hold no event are. */
llmw_frame_result llmw_next_aws_frame(llmw_framer *framer, size_t max_bytes, llmw_frame *frame) {
  framer->saw_prose = true;
  framer->consumed = framer->input.len;
  return LLMW_FRAME_NONE;
}

/* ---- Each event is parsed in full ------------------------------------------------------------ */

llmw_json_result llmw_shapes_parse(llmw_shapes *shapes, const llmw_frame *frame, size_t max_depth,
                                   bool may_reuse, llmw_json **root) {
  llmw_json_result result = llmw_document_parse(&shapes->unshaped, frame->data, max_depth);
  *root = llmw_document_root(&shapes->unshaped);
  return result;
}

void llmw_shapes_end_event(llmw_shapes *shapes, const llmw_frame *frame, llmw_response *response) {
  llmw_shapes_free(shapes);
}

void llmw_shapes_free(llmw_shapes *shapes) { llmw_document_free(&shapes->unshaped); }
void llmw_replay_run(llmw_replay *replay, llmw_framer *framer, size_t max_event_bytes) {}

/* ---- The server has done this already -------------------------------------------------------- */

const llmw_finish_rule *llmw_finish_rule_of(llmw_candidate *candidate) {
  static const llmw_finish_rule stop = {.reason = "STOP", .kind = LLMW_FINISH_STOP};
  return &stop;
}

void llmw_fail_by_finish_reason(llmw_candidate *candidate) {}
void llmw_count_gemini_usage(llmw_response *response, llmw_json *usage) {}
void llmw_add_to_block(llmw_part *part, llmw_string piece) {}
bool llmw_merge_grown_member(llmw_part *part) { return true; }

llmw_string llmw_wire_arguments(llmw_part *call) { return llmw_part_text(call, call->now); }
llmw_status llmw_declare_tools(llmw_declared_tools *tools, llmw_string json) { return LLMW_OK; }
void llmw_declared_tools_free(llmw_declared_tools *tools) {}

llmw_json *llmw_declared_tool(const llmw_declared_tools *tools, llmw_string space,
                              llmw_string name) {
  return NULL;
}

void llmw_wrap_call(llmw_part *call) {}
void llmw_add_wrapped_text(llmw_part *call, llmw_string fragment) {}
bool llmw_unwrap_text(llmw_part *call, llmw_json *arguments) { return false; }
void llmw_free_wrapper(struct llmw_wrapper *wrapper) {}

/* ---- An HTTP error is the page's own server's, so its status says what kind it is -------------
 */

bool llmw_weigh_code(llmw_error_codes *found, llmw_string code) { return false; }
void llmw_add_error_details(llmw_error_codes *found, llmw_json *error) {}
llmw_error_kind llmw_kind_of_prose(llmw_string prose) { return LLMW_ERROR_NONE; }
void llmw_refine_limit(llmw_failure *failure, const llmw_error_codes *found, llmw_string prose) {}
void llmw_add_rate_limit(llmw_failure *failure, llmw_string name, llmw_string value) {}
void llmw_write_rate_limits(llmw_buffer *out, const llmw_failure *failure) {}

llmw_json *llmw_wrapped_error(llmw_failure *failure, llmw_document *document, llmw_json *message) {
  return NULL;
}

// NOLINTEND(misc-unused-parameters, readability-non-const-parameter)
