#include "reader/shapes.h"

#include "aggregate/events.h"
#include "json/scalar.h"

enum {
  LONGEST_SHAPE = 2048,
  QUOTES = 2
};

static bool replay(llmw_shapes *shapes, const llmw_frame *frame, llmw_shape_diff *diff) {
  llmw_part *part = shapes->replay_part;
  if (frame->is_error || !llmw_text_equal(frame->name, llmw_buffer_text(&shapes->replay_name)))
    return false;
  llmw_json *text = NULL;
  for (llmw_shape_change *change = diff->changes; change < diff->changes + diff->count; change++) {
    if (change->before == shapes->replay_text) {
      text = &change->after;
    } else if (change->before->was_read) {
      return false;
    }
  }
  llmw_json same = *shapes->replay_text;
  if (text) {
    if (text->type != LLMW_JSON_STRING || text->source.len == QUOTES) return false;
    shapes->unescaped.len = 0;
    char *room =
        text->has_escapes ? llmw_buffer_extend(&shapes->unescaped, text->source.len) : NULL;
    if (text->has_escapes && !room) return false;
    llmw_json_decode_scalar(text, room);
  }
  llmw_response *response = part->response;
  response->effects.count = 0;
  llmw_append(part, text ? text : &same);
  if (response->effects.count != 1) shapes->replay_part = NULL;
  return true;
}

llmw_json_result llmw_shapes_parse(llmw_shapes *shapes, const llmw_frame *frame, size_t max_depth,
                                   bool may_reuse, llmw_json **root) {
  llmw_json_result result;
  llmw_document *document = &shapes->unshaped;
  *root = NULL;
  if (may_reuse && frame->data.len <= LONGEST_SHAPE) {
    llmw_shape_diff diff;
    bool is_alike = llmw_shape_compare(&shapes->recent[shapes->latest], frame->data, &diff);
    if (is_alike && shapes->replay_part && replay(shapes, frame, &diff)) return LLMW_JSON_OK;
    if (!is_alike) {
      shapes->latest ^= 1;
      is_alike = llmw_shape_compare(&shapes->recent[shapes->latest], frame->data, &diff);
    }
    llmw_shape *shape = &shapes->recent[shapes->latest];
    document = &shape->document;
    result = is_alike && !diff.is_padded_differently
                 ? llmw_shape_update(shape, frame->data, &diff)
                 : llmw_shape_learn(shape, frame->data, max_depth);
  } else {
    result = llmw_document_parse(document, frame->data, max_depth);
  }
  shapes->replay_part = NULL;
  if (!result) *root = llmw_document_root(document);
  return result;
}

void llmw_shapes_note_effects(llmw_shapes *shapes, const llmw_frame *frame,
                              llmw_response *response) {
  const llmw_effects *effects = &response->effects;
  const llmw_buffer *values = &shapes->recent[shapes->latest].document.values;
  bool is_shaped = !llmw_document_root(&shapes->unshaped);
  llmw_document_free(&shapes->unshaped);
  if (!is_shaped || effects->count != 1) return;
  if ((uintptr_t)effects->text - (uintptr_t)values->data >= values->len || !effects->text->text.len)
    return;
  llmw_buffer_set(&shapes->replay_name, frame->name);
  if (!llmw_check(response, &shapes->replay_name)) return;
  shapes->replay_part = effects->part;
  shapes->replay_text = effects->text;
}

void llmw_shapes_free(llmw_shapes *shapes) {
  llmw_shape_free(&shapes->recent[0]);
  llmw_shape_free(&shapes->recent[1]);
  llmw_document_free(&shapes->unshaped);
  llmw_buffer_free(&shapes->replay_name);
  llmw_buffer_free(&shapes->unescaped);
  shapes->replay_part = NULL;
}
