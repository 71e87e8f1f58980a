/* A provider's own block, of which one member comes in pieces. A relay sends blocks whole. */
#include "aggregate/internal.h"
#include "json/write.h"

void llmw_add_to_block(llmw_part *part, llmw_string piece) {
  if (part->is_closed || !part->growing_key || !llmw_count_appended(part->response, piece.len))
    return;
  llmw_buffer_add(&llmw_uncounted(part)->own, piece);
  llmw_check_buffer(part->response, &part->own);
}

void llmw_grow_block(llmw_part *part, const char *key, llmw_growth growth, llmw_json *piece) {
  if (!part || !piece || part->kind != LLMW_PART_BLOCK || part->is_closed) return;
  if (part->growing_key && part->growth != growth) return;
  if (part->growing_key != key) {
    llmw_edit(part)->growing_key = key;
    llmw_edit(part)->growth = growth;
  }
  if (growth != LLMW_GROWS_ITEMS) {
    llmw_append(part, piece);
  } else if (llmw_count_content(part->response, llmw_json_source(piece).len)) {
    LLMW_EACH_ITEM (item, piece) llmw_write_value(&llmw_edit(part)->own, NULL, item);
    llmw_check_buffer(part->response, &part->own);
  }
}

/* Returns false if what has grown should be JSON and is not; it is then kept as a string. */
static bool write_grown_member(llmw_buffer *out, llmw_part *part) {
  llmw_string grown = llmw_buffer_text(&part->own);
  if (part->growth == LLMW_GROWS_ITEMS) {
    llmw_write_open(out, part->growing_key, '[');
    llmw_buffer_add(out, grown);
    llmw_write_close(out, ']');
    return true;
  }
  llmw_document document = {0};
  bool is_json =
      part->growth == LLMW_GROWS_JSON && llmw_parse_content(part->response, &document, grown);
  llmw_document_free(&document);
  llmw_buffer text = {0}; /* Pieces may begin and end inside a character. */
  llmw_utf8_add(&text, grown);
  llmw_check_buffer(part->response, &text);
  (is_json ? llmw_write_source : llmw_write_string)(out, part->growing_key,
                                                    llmw_buffer_text(&text));
  llmw_buffer_free(&text);
  return is_json || part->growth == LLMW_GROWS_STRING;
}

/* The block's JSON without the member `except`, left open. */
static llmw_buffer *reopen_block(llmw_part *part, const char *except) {
  llmw_document document = {0};
  llmw_string known = llmw_detail_of(part, LLMW_DETAIL_JSON);
  llmw_buffer *json = llmw_scratch(part->response);
  llmw_write_open(json, NULL, '{');
  llmw_write_members(json, llmw_parse_content(part->response, &document, known), except);
  llmw_document_free(&document);
  return json;
}

void llmw_set_block_member(llmw_part *part, const char *key, llmw_json *value) {
  if (!value || llmw_kind_of(part) != LLMW_PART_BLOCK || part->is_closed) return;
  llmw_buffer *json = reopen_block(part, key);
  llmw_write_value(json, key, value);
  llmw_write_close(json, '}');
  llmw_set_detail(part, LLMW_DETAIL_JSON, llmw_buffer_text(json));
}

bool llmw_merge_grown_member(llmw_part *part) {
  llmw_buffer *json = reopen_block(part, part->growing_key);
  bool is_valid = write_grown_member(json, part);
  llmw_write_close(json, '}');
  llmw_edit(part->response)->content_bytes -= part->own.len; /* It moves, and is counted again. */
  llmw_buffer_free(&llmw_edit(part)->own);
  llmw_set_detail(part, LLMW_DETAIL_JSON, llmw_buffer_text(json));
  return is_valid;
}
