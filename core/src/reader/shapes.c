#include "reader/shapes.h"

enum {
  LONGEST_SHAPE = 2048
};

llmw_json_result llmw_shapes_parse(llmw_shapes *shapes, const llmw_frame *frame, size_t max_depth,
                                   bool may_reuse, llmw_json **root) {
  llmw_json_result result;
  llmw_document *document = &shapes->unshaped;
  *root = NULL;
  if (may_reuse && frame->data.len <= LONGEST_SHAPE) {
    llmw_shape_diff diff;
    llmw_shape *shape = &shapes->recent[shapes->latest];
    bool is_alike = llmw_shape_compare(shape, frame->data, &diff);
    if (is_alike && shapes->replay.part && llmw_replay_frame(&shapes->replay, shape, frame, &diff))
      return LLMW_JSON_OK;
    if (!is_alike) {
      shape = &shapes->recent[shapes->latest ^= 1];
      is_alike = llmw_shape_compare(shape, frame->data, &diff);
    }
    document = &shape->document;
    result = is_alike ? llmw_shape_update(shape, frame->data, &diff)
                      : llmw_shape_learn(shape, frame->data, max_depth);
  } else {
    result = llmw_document_parse(document, frame->data, max_depth);
  }
  shapes->replay.part = NULL;
  if (!result) *root = llmw_document_root(document);
  return result;
}

void llmw_shapes_end_event(llmw_shapes *shapes, const llmw_frame *frame, llmw_response *response) {
  if (!llmw_document_root(&shapes->unshaped)) {
    llmw_replay_prepare(&shapes->replay, &shapes->recent[shapes->latest], frame, response);
  }
  llmw_document_free(&shapes->unshaped);
}

void llmw_shapes_free(llmw_shapes *shapes) {
  llmw_document_free(&shapes->unshaped);
  llmw_shape_free(&shapes->recent[0]);
  llmw_shape_free(&shapes->recent[1]);
  llmw_replay_free(&shapes->replay);
}
