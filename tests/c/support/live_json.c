/* Both parsers' findings are spelled out alike: a letter for each token, then its text. */
#include "support/live_json.h"

#include "base/utf8.h"
#include "support/properties.h"
#include "json/live.h"

enum {
  MAX_DEPTH = 20
};

typedef struct spelling {
  llmw_buffer tokens;
  llmw_buffer pieces; /* Of the token that is not yet whole. */
  size_t depth;
  bool is_whole;
} spelling;

static void spell(llmw_buffer *out, llmw_token_type type, llmw_string text) {
  llmw_buffer_add_char(out, (char)('a' + type));
  llmw_utf8_add(out, text); /* It joins surrogates, as a JavaScript string would. */
  llmw_buffer_add_char(out, '\n');
}

static void take_token(spelling *so_far, const llmw_token *token) {
  char bytes[4];
  CHECK(is_utf8(token->text));
  if (token->lone_surrogate) {
    llmw_buffer_add_bytes(&so_far->pieces, bytes, llmw_utf8_encode(bytes, token->lone_surrogate));
  }
  llmw_buffer_add(&so_far->pieces, token->text);
  so_far->is_whole = false;
  if (token->type == LLMW_TOKEN_HIDDEN_PIECE || token->type == LLMW_TOKEN_STRING_PIECE) return;
  bool is_refusal = token->type >= LLMW_TOKEN_WAS_PROSE;
  spell(&so_far->tokens, token->type,
        is_refusal ? LLMW_NO_TEXT : llmw_buffer_text(&so_far->pieces));
  so_far->pieces.len = 0;
  if (token->type <= LLMW_TOKEN_ARRAY) so_far->depth++;
  if (token->type == LLMW_TOKEN_CLOSE) CHECK(so_far->depth--);
  so_far->is_whole = !so_far->depth && !is_refusal;
}

/* The caller frees `tokens`. */
static spelling read_live(llmw_string text, size_t feed_bytes, bool allows_fence) {
  llmw_live_json live = {.max_depth = MAX_DEPTH, .allows_fence = allows_fence};
  spelling result = {0};
  llmw_token token;
  while (text.len) {
    llmw_string input = {text.data, feed_bytes && feed_bytes < text.len ? feed_bytes : text.len};
    while (input.len < text.len && llmw_utf8_continues(text.data[input.len])) input.len++;
    text = llmw_text_from(text, input.len);
    while (llmw_live_json_next(&live, &input, &token)) take_token(&result, &token);
  }
  if (llmw_live_json_end(&live, &token)) take_token(&result, &token);
  llmw_buffer_free(&result.pieces);
  return result;
}

static void spell_value(llmw_buffer *out, llmw_json *value) {
  static const llmw_token_type types[] = {
      [LLMW_JSON_NULL] = LLMW_TOKEN_NULL,     [LLMW_JSON_FALSE] = LLMW_TOKEN_FALSE,
      [LLMW_JSON_TRUE] = LLMW_TOKEN_TRUE,     [LLMW_JSON_NUMBER] = LLMW_TOKEN_NUMBER,
      [LLMW_JSON_STRING] = LLMW_TOKEN_STRING, [LLMW_JSON_ARRAY] = LLMW_TOKEN_ARRAY,
      [LLMW_JSON_OBJECT] = LLMW_TOKEN_OBJECT};
  spell(out, types[value->type],
        value->type == LLMW_JSON_NUMBER ? llmw_json_source(value) : llmw_json_text(value));
  LLMW_EACH_ITEM (item, value) spell_value(out, item);
  LLMW_EACH_MEMBER (member, value) {
    spell(out, LLMW_TOKEN_KEY, llmw_json_text(llmw_json_key(member)));
    spell_value(out, member);
  }
  if (value->type >= LLMW_JSON_ARRAY) spell(out, LLMW_TOKEN_CLOSE, LLMW_NO_TEXT);
}

static void check_against_full_parse(llmw_string text, const spelling *live, bool allows_fence) {
  llmw_document document = {0};
  llmw_buffer full = {0};
  if (llmw_document_parse(&document, text, MAX_DEPTH) == LLMW_JSON_OK) {
    spell_value(&full, llmw_document_root(&document));
    CHECK_SAME(llmw_buffer_text(&full), llmw_buffer_text(&live->tokens));
  } else {
    CHECK(!live->is_whole || allows_fence);
  }
  llmw_buffer_free(&full);
  llmw_document_free(&document);
}

void check_live_json(llmw_string input) {
  llmw_buffer valid = {0};
  llmw_utf8_add(&valid, input);
  llmw_string text = llmw_buffer_text(&valid);
  for (int allows_fence = 0; allows_fence <= 1; allows_fence++) {
    spelling whole = read_live(text, 0, allows_fence);
    spelling cut = read_live(text, feed_bytes_for(text), allows_fence);
    CHECK_SAME(llmw_buffer_text(&whole.tokens), llmw_buffer_text(&cut.tokens));
    check_against_full_parse(text, &whole, allows_fence);
    llmw_buffer_free(&whole.tokens);
    llmw_buffer_free(&cut.tokens);
  }
  llmw_buffer_free(&valid);
}
