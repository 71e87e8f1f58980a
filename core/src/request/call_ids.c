/* Each API has its own rules for a call's id, and one provider's ids often break another's. */
#include "base/names.h"
#include "request/history.h"

/* Mistral takes nine letters or digits and nothing else, so every API takes those. */
enum {
  PLAIN_ID_LEN = 9
};

static bool is_valid_id(const llmw_encoder *encoder, llmw_string id) {
  bool must_be_plain = llmw_has_rule(encoder, LLMW_RULE_PLAIN_IDS | LLMW_RULE_PLAIN_FOREIGN_IDS);
  for (size_t i = 0; i < id.len; i++) {
    char c = id.data[i];
    if (!llmw_is_letter(c) && !llmw_is_digit(c) && (must_be_plain || (c != '_' && c != '-')))
      return false;
  }
  return must_be_plain ? id.len == PLAIN_ID_LEN : id.len <= encoder->dialect->longest_id;
}

/* It depends only on what comes before the call, so the provider's prompt cache stays warm. */
static llmw_string generate_id(llmw_encoder *encoder, llmw_string id) {
  enum {
    BASE = 36
  };
  uint64_t hash = llmw_text_hash(LLMW_ITEM_COUNT(llmw_piece, encoder->pieces) + 1, id);
  char digits[PLAIN_ID_LEN];
  llmw_string plain = {digits, sizeof digits};
  do {
    uint64_t rest = hash++;
    for (size_t i = 0; i < sizeof digits; i++, rest /= BASE) {
      digits[i] = (char)(rest % BASE + (rest % BASE < 10 ? '0' : 'a' - 10));
    }
  } while (!llmw_is_new(encoder, LLMW_SEEN_CALL_ID, plain));
  llmw_buffer kept = {0};
  llmw_buffer_add(&kept, plain);
  return llmw_keep(encoder, &kept);
}

llmw_string llmw_valid_call_id(llmw_encoder *encoder, llmw_string id, bool is_native) {
  bool is_made_up = llmw_text_is(id, "|" LLMW_MADE_UP_ID "*");
  if (!encoder->dialect->longest_id)
    return is_made_up || llmw_has_rule(encoder, LLMW_RULE_NO_IDS) ? LLMW_NO_TEXT : id;
  bool is_own = is_native && !is_made_up && !llmw_has_rule(encoder, LLMW_RULE_PLAIN_IDS);
  /* Some Chat servers number their calls afresh in every answer, and want those ids back. */
  bool may_recur = is_own && encoder->to.dialect == LLMW_DIALECT_OPENAI_CHAT;
  bool is_kept = (is_own || (id.len && is_valid_id(encoder, id))) &&
                 llmw_is_new(encoder,
                             may_recur ? llmw_scope_of(LLMW_SEEN_CALL_ID, encoder->message)
                                       : LLMW_SEEN_CALL_ID,
                             id);
  return is_kept ? id : generate_id(encoder, id);
}
