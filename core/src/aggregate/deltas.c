/* Text as it arrives. A candidate's prose of one kind is one run of bytes in order of arrival, and
 * each part is a stretch of it, so that joining the chunks and joining the parts always agree. */
#define LLMW_JSON_INTERNALS /* To append a text is not to inspect it. */
#include "aggregate/internal.h"
#include "json/scalar.h"
#include "json/write.h"

/* The part that new prose of `part` goes to: itself, unless other prose has come since its own. */
static llmw_part *piece_to_extend(llmw_part *part) {
  llmw_candidate *candidate = part->candidate;
  llmw_part *piece = llmw_last_piece(part);
  if (candidate->latest_prose[part->kind] == piece) return piece;
  if (piece->now.len) {
    llmw_part *before = piece;
    piece = llmw_begin_part(candidate, part->kind, 0);
    if (!piece) return NULL;
    llmw_edit(before)->next_piece = piece;
    llmw_edit(part)->continuation = piece;
    llmw_inherit_members(piece, part);
  }
  llmw_edit(piece)->store = &candidate->prose[part->kind];
  llmw_edit(piece)->start = piece->store->len;
  llmw_edit(candidate)->latest_prose[part->kind] = piece;
  if (part->kind == LLMW_PART_TEXT) {
    llmw_push(part->response, &llmw_edit(candidate)->text_parts, &piece, sizeof(llmw_part *));
  }
  return piece;
}

static void store(llmw_part *part, llmw_string text) {
  if (!text.len || !llmw_count_appended(part->response, text.len)) return;
  llmw_part *piece = part->kind == LLMW_PART_CALL ? part : piece_to_extend(part);
  if (!piece) return;
  struct llmw_part *grown = piece->now.len ? llmw_uncounted(piece) : llmw_edit(piece);
  llmw_utf8_add((llmw_buffer *)piece->store, text);
  llmw_check_buffer(piece->response, piece->store);
  grown->now.len = piece->store->len - piece->start;
  llmw_emit_delta(piece);
}

/* Servers cut tokens inside a surrogate pair, and some inside a UTF-8 sequence. */
static void store_whole_characters(llmw_part *part, llmw_string text) {
  llmw_buffer joined = {0};
  if (part->carry_len) {
    llmw_buffer_add_bytes(&joined, part->carry, part->carry_len);
    llmw_buffer_add(&joined, text);
    llmw_check_buffer(part->response, &joined);
    text = llmw_buffer_text(&joined);
  }
  size_t unfinished = llmw_utf8_unfinished(text);
  if (unfinished != part->carry_len) llmw_edit(part)->carry_len = (uint8_t)unfinished;
  text.len -= unfinished;
  for (size_t i = 0; i < unfinished; i++) llmw_edit(part)->carry[i] = text.data[text.len + i];
  store(part, text);
  llmw_buffer_free(&joined);
}

void llmw_add_text(llmw_part *part, llmw_string text) {
  if (!part || !text.len) return;
  if (part->carry_len || (unsigned char)text.data[text.len - 1] >= 0x80) {
    store_whole_characters(part, text);
  } else {
    store(part, text);
  }
}

static llmw_string take_carry(llmw_part *part) {
  llmw_string unfinished = {part->carry, part->carry_len};
  llmw_edit(part)->carry_len = 0;
  return unfinished;
}

void llmw_flush_text(llmw_part *part) { store(part, take_carry(part)); }
void llmw_move_carry(llmw_part *part, llmw_part *from) { llmw_add_text(part, take_carry(from)); }

/* Arguments may come as the value itself. Some servers send text as a number, or as { text }. */
LLMW_OUT_OF_LINE static llmw_string text_of(llmw_part *part, llmw_json *value) {
  if (part->kind < LLMW_PART_CALL && llmw_json_has(value, "text"))
    value = llmw_json_member(value, LLMW_LITERAL("text"));
  if (value->type == LLMW_JSON_STRING) return llmw_json_text(value);
  if (value->type == LLMW_JSON_NULL) return LLMW_NO_TEXT;
  llmw_buffer *compact = llmw_scratch(part->response);
  llmw_write_value(compact, NULL, value);
  return llmw_buffer_text(compact);
}

static bool is_staged(llmw_part *part) {
  return llmw_stage_of(part->response) && part->kind <= LLMW_PART_THINKING;
}

static bool is_changed_by_stage(llmw_part *part) {
  return is_staged(part) && llmw_stage_of(part->response)->has_changed_text(part->candidate);
}

static void route(llmw_part *part, llmw_string text) {
  if (!text.len || part->kind == LLMW_PART_MEDIA) return;
  if (!part->has_input) llmw_edit(part)->has_input = true;
  if (part->kind == LLMW_PART_BLOCK) {
    llmw_add_to_block(part, text);
  } else if (part->kind == LLMW_PART_CALL) {
    llmw_add_arguments(part, text);
  } else if (is_staged(part)) {
    llmw_stage_of(part->response)->add(part, text);
  } else {
    llmw_add_text(part, text);
  }
}

/* Half a character may be completed by the next piece, so this takes the text as it came. */
LLMW_OUT_OF_LINE static void route_unsanitized(llmw_part *part, llmw_json string) {
  llmw_buffer room = {0};
  if (llmw_buffer_grow(&room, string.private_source.len)) {
    llmw_json_decode_scalar(&string, room.data);
    route(part, string.private_text);
  }
  llmw_check_buffer(part->response, &room);
  llmw_buffer_free(&room);
}

void llmw_append(llmw_part *part, llmw_json *text) {
  if (!part || !text) return;
  llmw_effects *effects = &llmw_uncounted(part->response)->effects;
  effects->appends++;
  effects->part = part;
  effects->text = text;
  if (text->was_sanitized) {
    route_unsanitized(part, *text);
  } else {
    route(part, text->type == LLMW_JSON_STRING ? text->private_text : text_of(part, text));
  }
}

void llmw_append_text(llmw_candidate *candidate, llmw_part_kind kind, llmw_json *text) {
  if (text) llmw_append(llmw_current_or_new_part(candidate, kind), text);
}

static void fill_prose(llmw_part *part, llmw_string whole) {
  if (part->carry_len || (part->has_input && is_changed_by_stage(part))) return;
  llmw_buffer joined = {0};
  for (llmw_part *piece = part; part->next_piece && piece; piece = piece->next_piece)
    llmw_buffer_add(&joined, llmw_text_of_part(piece));
  llmw_string known = part->next_piece ? llmw_buffer_text(&joined) : llmw_text_of_part(part);
  if (llmw_check_buffer(part->response, &joined) && (known.len || !part->has_input))
    route(part, llmw_rest_of_prose(part, known, whole));
  llmw_buffer_free(&joined);
}

void llmw_fill_arguments(llmw_part *call, llmw_json *arguments) {
  if (llmw_kind_of(call) == LLMW_PART_CALL && arguments)
    route(call, llmw_rest_of_arguments(call, text_of(llmw_edit(call), arguments)));
}

void llmw_fill(llmw_part *part, llmw_json *text) {
  llmw_fill_arguments(part, text);
  if (llmw_kind_of(part) >= LLMW_PART_CALL || !text) return;
  llmw_string whole = text_of(llmw_edit(part), text);
  if (whole.len) fill_prose(part, whole);
}

void llmw_hold_arguments(llmw_part *part, llmw_json *arguments) {
  if (!part) return;
  llmw_keep_whole_arguments(part, text_of(part, arguments));
  llmw_edit(part)->has_input = true;
  llmw_edit(part)->has_placeholder = true;
}

void llmw_fill_text(llmw_candidate *candidate, llmw_part_kind kind, llmw_json *text) {
  if (!candidate || !text) return;
  llmw_part *part = candidate->first_begun;
  while (part && (part->kind != kind || !part->has_input)) part = part->next_begun;
  if (!part || llmw_text_of_part(part).len == candidate->prose[kind].len) {
    llmw_fill(part ? part : llmw_current_or_new_part(candidate, kind), text);
  } else if (!is_changed_by_stage(part)) {
    llmw_string rest = llmw_rest_of_kind(candidate, kind, llmw_json_text(text));
    if (rest.len) route(llmw_current_or_new_part(candidate, kind), rest);
  }
}
