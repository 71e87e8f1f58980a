#include "request/parts.h"

#include "request/template.h"
#include "stored/keys.h"

static const char foreign_thinking[] = "Another provider's thinking or signature was left out.";

static llmw_role role_of(llmw_piece_kind kind) {
  if (kind == LLMW_PIECE_SYSTEM) return LLMW_ROLE_SYSTEM;
  if (kind >= LLMW_PIECE_RESULT) return LLMW_ROLE_TOOL;
  return kind < LLMW_PIECE_TEXT ? LLMW_ROLE_USER : LLMW_ROLE_ASSISTANT;
}

static void warn_dropped_piece(llmw_encoder *encoder, const llmw_piece *piece) {
  const llmw_values *values = &piece->values;
  if (piece->kind == LLMW_PIECE_THINKING) {
    llmw_warn(encoder, "Thinking that @ cannot take was left out.");
  } else if (values->uri.len) {
    llmw_warn_about(encoder, "A link to a % file was left out: @ cannot take it.", values->mime);
  } else {
    llmw_warn_about(encoder, "A % part was left out: @ cannot take it.",
                    values->mime.len ? values->mime : values->name);
  }
}

void llmw_add_piece(llmw_encoder *encoder, llmw_piece_kind kind, const llmw_values *values) {
  const llmw_request_dialect *dialect = encoder->dialect;
  llmw_piece piece = {kind, role_of(kind), encoder->message, *values, LLMW_NO_TEXT};
  llmw_piece_action action =
      dialect->adapt_piece ? dialect->adapt_piece(encoder, &piece) : LLMW_PIECE_KEEP;
  if (action == LLMW_PIECE_SKIP) return;
  if (action == LLMW_PIECE_KEEP)
    piece.rendered = llmw_render(encoder, dialect->pieces[piece.kind], &piece.values);
  piece.values.json = NULL; /* It may have been scratch. */
  if (piece.rendered.len) {
    llmw_buffer_add_bytes(&encoder->pieces, &piece, sizeof piece);
  } else {
    warn_dropped_piece(encoder, &piece);
  }
}

llmw_piece *llmw_last_piece(const llmw_encoder *encoder) {
  llmw_pieces all = llmw_all_pieces(encoder);
  return all.first != all.end && all.end[-1].message == encoder->message ? all.end - 1 : NULL;
}

void llmw_end_message(llmw_encoder *encoder, llmw_json *message) {
  llmw_pieces all = llmw_all_pieces(encoder);
  if (all.first != all.end) all.end[-1].ends_cache |= llmw_is_set(llmw_json_get(message, "cache"));
}

void llmw_warn_unknown_part(llmw_encoder *encoder) {
  llmw_warn(encoder, "A part of an unknown kind was left out.");
}

llmw_values llmw_answer_values(llmw_encoder *encoder, llmw_json *part, llmw_origin origin) {
  llmw_values values = {0};
  llmw_string signature = llmw_json_text_at(part, "thoughtSignature");
  if (origin.is_native)
    values.fields = llmw_object_text(encoder, llmw_json_text_at(part, "providerFields"));
  if (origin.keeps_signatures) {
    *(llmw_json_flag(part, "redacted") ? &values.redacted : &values.signature) = signature;
  } else if (signature.len) {
    llmw_warn(encoder, foreign_thinking);
  }
  return values;
}

static bool is_plain_text(llmw_json *part) {
  return llmw_json_get(part, "text") &&
         !llmw_json_get(part, "thought|thoughtSignature|providerFields") &&
         !llmw_json_flag(part, "discarded");
}

static bool is_blank(llmw_string text) { return !llmw_text_trim(text).len; }

/* Parts that were apart only for the sake of citations read better as one. Where blocks are kept,
 * white space still joins a neighbour, since alone it would be refused. */
static llmw_json *join_text(llmw_encoder *encoder, llmw_json *part, llmw_values *values,
                            bool keeps_blocks) {
  llmw_buffer text = {0};
  llmw_buffer_add(&text, values->text);
  for (llmw_json *next = llmw_json_next(part); is_plain_text(next); next = llmw_json_next(next)) {
    bool is_block =
        !is_blank(llmw_buffer_text(&text)) && !is_blank(llmw_json_text_at(next, "text"));
    if (keeps_blocks && (is_block || llmw_json_get(next, "citations"))) break;
    llmw_buffer_add(&text, llmw_json_text_at(next, "text"));
    part = next;
  }
  values->text = llmw_keep(encoder, &text);
  return part;
}

static llmw_string citations_of(llmw_encoder *encoder, llmw_json *part) {
  llmw_buffer list = {0};
  LLMW_EACH_ITEM (citation, llmw_json_get(part, "citations")) {
    llmw_add_item(&list, llmw_object_text(encoder, llmw_json_text(llmw_passage_of(
                                                       citation, "json", encoder->passages))));
  }
  return llmw_keep(encoder, &list);
}

/* Between two cited passages an API sends, and takes back, a block of mere white space. */
static bool has_text_to_send(llmw_encoder *encoder, const llmw_values *values) {
  const llmw_piece *before = llmw_last_piece(encoder);
  if (!encoder->dialect->rejects_blank_text) return values->text.len || values->signature.len;
  return before && before->kind == LLMW_PIECE_TEXT && before->values.items.len
             ? values->text.len
             : llmw_text_trim(values->text).len;
}

static llmw_json *add_text(llmw_encoder *encoder, llmw_json *part, llmw_values *values,
                           bool is_native) {
  bool is_refusal =
      is_native && llmw_json_get(part, "refusal") && encoder->dialect->pieces[LLMW_PIECE_REFUSAL];
  bool keeps_blocks = is_native && llmw_can(encoder, LLMW_CAN_CITATIONS);
  if (keeps_blocks) values->items = citations_of(encoder, part);
  if (is_plain_text(part) && !values->items.len)
    part = join_text(encoder, part, values, keeps_blocks);
  if (has_text_to_send(encoder, values)) {
    llmw_add_piece(encoder, is_refusal ? LLMW_PIECE_REFUSAL : LLMW_PIECE_TEXT, values);
  }
  return part;
}

static void add_block(llmw_encoder *encoder, llmw_json *block, llmw_values *values,
                      bool is_native) {
  values->name = llmw_json_text_at(block, "type");
  if (!is_native) {
    llmw_warn_about(encoder, "Another provider's % block was left out.", values->name);
  } else if (llmw_json_flag(block, "incomplete")) {
    llmw_warn_about(encoder, "An unfinished % block was left out.", values->name);
  } else {
    values->block = llmw_object_text(encoder, llmw_json_text_at(block, "json"));
    llmw_add_piece(encoder, LLMW_PIECE_BLOCK, values);
  }
}

llmw_json *llmw_add_answer_part(llmw_encoder *encoder, llmw_json *part, llmw_origin origin) {
  llmw_values values = llmw_answer_values(encoder, part, origin);
  llmw_json *block = llmw_json_get(part, "providerBlock");
  llmw_json *media = llmw_json_get(part, "inlineData|fileData");
  values.text = llmw_json_text_at(part, "text|refusal|transcript");
  values.mime = llmw_json_text_at(media, "mimeType");
  values.data = llmw_json_text_at(media, "data");
  values.uri = llmw_json_text_at(media, "fileUri");
  bool is_thinking =
      llmw_json_flag(part, "thought") && (media || block || llmw_json_has(part, "text"));
  if (is_thinking) values.thinking = LLMW_SET;
  if (block) {
    add_block(encoder, block, &values, origin.is_native);
  } else if (media && !is_thinking) {
    llmw_add_piece(encoder, LLMW_PIECE_MEDIA, &values);
  } else if (!is_thinking) {
    if (!llmw_json_has(part, "text") && !llmw_json_has(part, "refusal") &&
        !llmw_json_has(part, "transcript"))
      llmw_warn_unknown_part(encoder);
    return add_text(encoder, part, &values, origin.is_native);
  } else if (origin.keeps_signatures) {
    values.name = llmw_json_text_at(part, "providerKey");
    llmw_add_piece(encoder, media ? LLMW_PIECE_MEDIA : LLMW_PIECE_THINKING, &values);
  } else if (media || llmw_json_get(part, "text|providerFields")) {
    llmw_warn(encoder, foreign_thinking);
  }
  return part;
}
