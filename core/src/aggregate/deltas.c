/* Text as it arrives. A candidate's prose of one kind is one run of bytes in order of arrival, and
 * each part is a stretch of it, so that joining the chunks and joining the parts always agree. */
#include "aggregate/internal.h"
#include "json/write.h"

/* The part that new prose of `part` goes to: itself, unless other prose has come since its own. */
static llmw_part *piece_to_extend(llmw_part *part) {
  llmw_candidate *candidate = part->candidate;
  llmw_part *piece = llmw_last_piece(part);
  if (candidate->latest_prose[part->kind] == piece) return piece;
  if (piece->now.len) {
    piece = llmw_begin(candidate, part->kind, 0);
    if (!piece) return NULL;
    part->sequel = piece;
  }
  piece->store = &candidate->prose[part->kind];
  piece->start = piece->store->len;
  candidate->latest_prose[part->kind] = piece;
  if (part->kind == LLMW_PART_TEXT) {
    llmw_push(part->response, &candidate->text_parts, &piece, sizeof(llmw_part *));
  }
  return piece;
}

static void store(llmw_part *part, llmw_string text) {
  if (!text.len || !llmw_afford(part->response, text.len)) return;
  llmw_part *piece = part->kind == LLMW_PART_CALL ? part : piece_to_extend(part);
  if (!piece) return;
  llmw_utf8_add(piece->store, text);
  llmw_check(piece->response, piece->store);
  piece->now.len = piece->store->len - piece->start;
  llmw_tell(piece, (llmw_chunk_type)piece->kind);
}

/* Servers cut tokens inside a surrogate pair, and some inside a UTF-8 sequence. */
static void store_whole_characters(llmw_part *part, llmw_string text) {
  llmw_buffer joined = {0};
  if (part->carry_len) {
    llmw_buffer_add_bytes(&joined, part->carry, part->carry_len);
    llmw_buffer_add(&joined, text);
    llmw_check(part->response, &joined);
    text = llmw_buffer_text(&joined);
  }
  part->carry_len = (uint8_t)llmw_utf8_unfinished(text);
  text.len -= part->carry_len;
  for (size_t i = 0; i < part->carry_len; i++) part->carry[i] = text.data[text.len + i];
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

void llmw_flush_text(llmw_part *part) {
  llmw_string unfinished = {part->carry, part->carry_len};
  part->carry_len = 0;
  store(part, unfinished);
}

/* Arguments may come as the value itself, and some servers send text that is a number as one. */
static llmw_string text_of(llmw_part *part, llmw_json *value) {
  if (value->type == LLMW_JSON_STRING) return value->text;
  llmw_forbid_replay(part->response);
  if (value->type == LLMW_JSON_NULL) return LLMW_NO_TEXT;
  llmw_buffer *compact = llmw_scratch(part->response);
  llmw_write_value(compact, NULL, value);
  return llmw_buffer_text(compact);
}

static void route(llmw_part *part, llmw_string text) {
  if (!text.len || part->kind == LLMW_PART_MEDIA) return;
  part->has_input = true;
  if (part->kind == LLMW_PART_BLOCK) {
    llmw_add_to_block(part, text);
  } else if (part->kind == LLMW_PART_CALL) {
    llmw_add_arguments(part, text);
  } else if (part->kind == LLMW_PART_TEXT && part->response->settings->think_tags) {
    llmw_forbid_replay(part->response);
    llmw_split_think_tags(part, text);
  } else {
    llmw_add_text(part, text);
  }
}

void llmw_append(llmw_part *part, llmw_json *text) {
  if (!part || !text) return;
  llmw_effects *effects = &part->response->effects;
  effects->count++;
  effects->part = part;
  effects->text = text;
  route(part, text_of(part, text));
}

void llmw_say(llmw_candidate *candidate, llmw_part_kind kind, llmw_json *text) {
  if (text) llmw_append(llmw_flowing(candidate, kind), text);
}

void llmw_fill(llmw_part *part, llmw_json *text) {
  if (!part || !text || part->is_closed) return;
  llmw_forbid_replay(part->response);
  llmw_string whole = text_of(part, text);
  llmw_string known = llmw_part_text(part, part->now);
  bool is_all_here = known.len && !part->sequel && !part->carry_len && !part->candidate->tag_len;
  if (part->has_input && !is_all_here && !part->has_placeholder) return;
  /* It may also cover the parts that follow, if a server numbered each delta as a part. */
  llmw_string onwards = llmw_text_from(llmw_buffer_text(part->store), part->start);
  if (llmw_text_starts(whole, onwards)) known = onwards;
  if (llmw_text_starts(whole, known)) {
    route(part, llmw_text_from(whole, known.len));
  } else if (part->kind == LLMW_PART_CALL &&
             (whole.len > known.len || part->response->is_verbatim)) {
    llmw_keep_spare(part, whole); /* A fragment may have been lost. */
  }
}

void llmw_hold_arguments(llmw_part *part, llmw_json *arguments) {
  if (!part) return;
  llmw_keep_spare(part, text_of(part, arguments));
  part->has_input = part->has_placeholder = true;
}

void llmw_fill_prose(llmw_candidate *candidate, llmw_part_kind kind, llmw_json *text) {
  if (!candidate || !text) return;
  llmw_part *part = candidate->first_begun;
  while (part && (part->kind != kind || !part->has_input)) part = part->next_begun;
  llmw_forbid_replay(candidate->response);
  if (!part || part->now.len == candidate->prose[kind].len) {
    llmw_fill(part ? part : llmw_flowing(candidate, kind), text);
  }
}
