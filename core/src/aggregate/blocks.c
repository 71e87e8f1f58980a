/* Media, and blocks that only their provider understands, which are kept as their JSON text. */
#include "aggregate/internal.h"
#include "json/write.h"

llmw_part *llmw_begin_media(llmw_candidate *candidate, llmw_string mime_type, llmw_json *base64) {
  if (!candidate || !base64 || !llmw_count_content(candidate->response, llmw_json_text(base64).len))
    return NULL;
  llmw_part *part = llmw_begin_part(candidate, LLMW_PART_MEDIA, 0);
  if (!part) return NULL;
  llmw_buffer_add(&llmw_edit(part)->own, llmw_json_text(base64));
  llmw_check_buffer(part->response, &part->own);
  llmw_edit(part)->now.len = part->own.len;
  llmw_keep_if_empty(part);
  llmw_set_detail(part, LLMW_DETAIL_NAME, mime_type);
  return part;
}

llmw_part *llmw_begin_block(llmw_candidate *candidate, llmw_string type, llmw_json *block) {
  llmw_part *part = block ? llmw_begin_part(candidate, LLMW_PART_BLOCK, 0) : NULL;
  if (!part) return NULL;
  llmw_keep_if_empty(part);
  llmw_set_detail(part, LLMW_DETAIL_NAME, type);
  llmw_replace_block(part, block);
  return part;
}

void llmw_replace_block(llmw_part *part, llmw_json *block) {
  if (!part || !block || part->kind != LLMW_PART_BLOCK) return;
  llmw_buffer *json = llmw_scratch(part->response);
  llmw_write_value(json, NULL, block);
  llmw_set_detail(part, LLMW_DETAIL_JSON, llmw_buffer_text(json));
}

void llmw_end_block(llmw_part *part, bool is_cut) {
  bool is_valid = !part->own.len || llmw_merge_grown_member(part);
  bool is_new = !part->now.state;
  if (is_new) llmw_assign_index(part);
  if (is_valid && !is_cut) llmw_edit(part)->now.state = LLMW_STATE_COMPLETE;
  if (is_new || part->now.state == LLMW_STATE_COMPLETE) {
    llmw_emit_part(part, is_new ? LLMW_CHUNK_PART : LLMW_CHUNK_PART_UPDATE);
  }
}
