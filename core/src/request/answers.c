/* The parts of an earlier answer, but for its calls. */
#include "request/history.h"

static const char foreign_thinking[] = "Another provider's thinking or signature was left out.";

llmw_origin llmw_origin_of(const llmw_encoder *encoder, const llmw_message *answer) {
  llmw_dialect target = encoder->to.dialect;
  llmw_dialect inner = answer->wrapped_dialect ? answer->wrapped_dialect : answer->dialect;
  llmw_origin origin = {.is_native = inner == target};
  origin.keeps_thinking =
      origin.is_native || (answer->dialect == target && inner == LLMW_DIALECT_ANTHROPIC);
  origin.keeps_signatures = origin.keeps_thinking &&
                            !llmw_has_rule(encoder, LLMW_RULE_NO_SIGNATURES) &&
                            !llmw_is_other_vendor(answer->model, encoder->chat->model);
  return origin;
}

llmw_piece llmw_answer_piece(llmw_encoder *encoder, llmw_piece_kind kind, const llmw_content *part,
                             llmw_origin origin) {
  llmw_piece piece = llmw_piece_of(encoder, kind, part);
  piece.is_thought = part->is_thought || kind == LLMW_PIECE_THINKING;
  if (origin.is_native && part->provider_fields.len)
    piece.fields = llmw_object_text(encoder, part->provider_fields);
  if (origin.keeps_signatures) {
    *(part->is_redacted ? &piece.redacted : &piece.signature) = part->signature;
  } else if (part->signature.len) {
    llmw_warn(encoder, foreign_thinking);
  }
  return piece;
}

static bool is_plain_text(const llmw_encoder *encoder, const llmw_content *part) {
  return part && part->kind == LLMW_CONTENT_TEXT && part->text.len && !part->signature.len &&
         !part->provider_fields.len && !part->is_discarded &&
         !(part->native.json.len && llmw_sends_native(encoder, part->native));
}

/* Parts that were apart only for the sake of citations read better as one. Where blocks are kept,
 * white space still joins a neighbour, since alone it would be refused. */
static const llmw_content *join_text(llmw_encoder *encoder, const llmw_content *part,
                                     llmw_piece *piece, bool keeps_blocks) {
  llmw_buffer text = {0};
  bool is_blank = llmw_quoted_is_blank(part->text);
  for (; !part->ends_cache && is_plain_text(encoder, part->next); part = part->next) {
    bool is_next_blank = llmw_quoted_is_blank(part->next->text);
    if (keeps_blocks && ((!is_blank && !is_next_blank) || part->next->citations.len)) break;
    if (!text.len) llmw_add_quoted(&text, piece->text);
    llmw_add_quoted(&text, part->next->text);
    is_blank &= is_next_blank;
  }
  if (text.len || text.failed) piece->text = llmw_keep_quoted(&encoder->arena, &text);
  return part;
}

/* Between two cited passages an API sends, and takes back, a block of mere white space. */
static bool has_text_to_send(const llmw_encoder *encoder, const llmw_piece *piece) {
  const llmw_piece *before = llmw_last_piece(encoder);
  if (!encoder->dialect->rejects_blank_text) return piece->text.len || piece->signature.len;
  return before && before->kind == LLMW_PIECE_TEXT && before->citations.len
             ? piece->text.len
             : !llmw_quoted_is_blank(piece->text);
}

static const llmw_content *add_text(llmw_encoder *encoder, const llmw_content *part,
                                    llmw_origin origin) {
  bool is_refusal =
      origin.is_native && part->kind == LLMW_CONTENT_REFUSAL && encoder->dialect->takes_refusals;
  bool keeps_blocks = origin.is_native && llmw_can(encoder, LLMW_CAN_CITATIONS);
  llmw_piece piece =
      llmw_answer_piece(encoder, is_refusal ? LLMW_PIECE_REFUSAL : LLMW_PIECE_TEXT, part, origin);
  if (keeps_blocks) piece.citations = part->citations;
  if (is_plain_text(encoder, part) && !piece.citations.len)
    part = join_text(encoder, part, &piece, keeps_blocks);
  if (has_text_to_send(encoder, &piece)) llmw_add_piece(encoder, &piece);
  return part;
}

static void add_thinking(llmw_encoder *encoder, const llmw_content *part, llmw_origin origin) {
  if (!origin.keeps_thinking || (part->signature.len && !origin.keeps_signatures)) {
    if (part->text.len || part->provider_fields.len || part->signature.len)
      llmw_warn(encoder, foreign_thinking);
    return;
  }
  llmw_piece piece = llmw_answer_piece(encoder, LLMW_PIECE_THINKING, part, origin);
  piece.name = part->provider_key;
  if (!llmw_add_piece(encoder, &piece))
    llmw_warn(encoder, "Thinking that @ cannot take was left out.");
}

/* An answer's block goes back as it is, so it must not be one that speaks for somebody else. */
static bool is_models_own(llmw_json *block, llmw_string label) {
  static const char others[] =
      "message|item_reference|additional_tools|function_call_output|custom_tool_call_output|"
      "computer_call_output|local_shell_call_output|apply_patch_call_output|mcp_approval_response|"
      "tool_result|functionResponse|function_response";
  LLMW_EACH_MEMBER (value, block) {
    llmw_json *key = llmw_json_key(value);
    if (llmw_json_is_word(key, "role") && !llmw_json_is_word(value, "assistant|model"))
      return false;
    if (llmw_json_is_word(key, "type") && llmw_json_is_word(value, others)) return false;
  }
  return !llmw_text_is(label, others);
}

/* Anthropic's summary stands for earlier messages, which a client need no longer have. */
static bool add_summary(llmw_encoder *encoder, const llmw_block_content *block) {
  if (!llmw_text_is(block->type, "compaction") || block->is_incomplete) return false;
  llmw_buffer text = {0};
  llmw_buffer_add(&text, llmw_json_text_at(llmw_parse_scratch(encoder, block->json), "content"));
  if (text.len) llmw_buffer_add_literal(&text, "\n\n");
  llmw_string summary = llmw_keep(encoder, &text);
  if (!summary.len) return false;
  llmw_add_text_piece(encoder, LLMW_PIECE_TEXT, llmw_quote(&encoder->arena, summary));
  llmw_warn_about(encoder, "A % part was sent as text.", block->type);
  return true;
}

static void add_block(llmw_encoder *encoder, const llmw_content *part, llmw_origin origin) {
  llmw_piece piece = llmw_answer_piece(encoder, LLMW_PIECE_BLOCK, part, origin);
  piece.name = part->block.type;
  if (!origin.is_native) {
    if (!add_summary(encoder, &part->block))
      llmw_warn_about(encoder, "Another provider's % block was left out.", piece.name);
    return;
  }
  if (part->block.is_incomplete) {
    llmw_warn_about(encoder, "An unfinished % block was left out.", piece.name);
    return;
  }
  piece.block = llmw_object_text(encoder, part->block.json);
  piece.file = (llmw_sent_file){.full_type = part->file.mime_type, .uri = part->file.uri};
  if (!piece.block.len || !is_models_own(llmw_parse_scratch(encoder, piece.block), piece.name) ||
      !llmw_add_piece(encoder, &piece))
    llmw_warn_about(encoder, "A % part was left out: @ cannot take it.", piece.name);
}

static void add_media(llmw_encoder *encoder, const llmw_content *part, llmw_origin origin) {
  if (part->is_thought && !origin.keeps_signatures) {
    llmw_warn(encoder, foreign_thinking);
    return;
  }
  llmw_piece piece = llmw_answer_piece(encoder, LLMW_PIECE_MEDIA, part, origin);
  if (llmw_prepare_file(encoder, &piece, &part->file) && !llmw_is_barred_upload(encoder, part) &&
      llmw_add_piece(encoder, &piece))
    return;
  llmw_string type = piece.file.mime_type;
  /* Speech comes in many pieces, and its transcript says what the model needs to know. */
  if (part->is_thought || llmw_text_is(type, "audio/*")) {
    llmw_warn_about(encoder, "A % part was left out: @ cannot take it.", type);
  } else {
    llmw_add_missing_note(encoder, LLMW_PIECE_TEXT, type);
  }
}

const llmw_content *llmw_add_answer_part(llmw_encoder *encoder, const llmw_content *part,
                                         llmw_origin origin) {
  switch (part->kind) {
  case LLMW_CONTENT_THINKING: add_thinking(encoder, part, origin); break;
  case LLMW_CONTENT_BLOCK: add_block(encoder, part, origin); break;
  case LLMW_CONTENT_FILE: add_media(encoder, part, origin); break;
  default: return add_text(encoder, part, origin);
  }
  return part;
}
