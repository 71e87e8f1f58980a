#include "json/live.h"

#include "base/utf8.h"
#include "json/scalar.h"

enum state {
  AT_VALUE,
  AT_FIRST_ITEM,
  AT_FIRST_KEY,
  AT_KEY,
  AT_COLON,
  AFTER_VALUE,
  IN_STRING,
  IN_ESCAPE,
  IN_NUMBER,
  IN_LITERAL,
  IN_PROSE,
  IN_FENCE_LABEL,
  FINISHED
};

enum number_state {
  SIGN,
  ZERO,
  INTEGER,
  POINT,
  FRACTION,
  E,
  E_SIGN,
  EXPONENT,
  NO_NUMBER
};

#define FENCE "```"

static bool emit(llmw_live_json *live, enum state next, llmw_token *token, llmw_token_type type) {
  live->state = (uint8_t)next;
  token->type = type;
  return true;
}

static bool reject(llmw_live_json *live, llmw_token *token) {
  if (live->depth || live->is_fenced || !live->allows_fence)
    return emit(live, FINISHED, token, LLMW_TOKEN_INVALID);
  live->awaited = FENCE;
  live->high_surrogate = 0;
  return emit(live, IN_PROSE, token, LLMW_TOKEN_WAS_PROSE);
}

static bool enter(llmw_live_json *live, enum state next) {
  live->state = (uint8_t)next;
  return false;
}

static char take(llmw_string *input) {
  input->len--;
  return *input->data++;
}

static void take_text(llmw_string *input, const char *stop, llmw_token *token) {
  token->text = llmw_text_between(input->data, stop);
  *input = llmw_text_from(*input, token->text.len);
}

static bool is_in_object(const llmw_live_json *live) {
  return live->is_object[(live->depth - 1) / 8] >> (live->depth - 1) % 8 & 1;
}

static bool open_container(llmw_live_json *live, bool is_object, llmw_token *token) {
  if (live->depth >= live->max_depth || live->depth == LLMW_JSON_DEEPEST) {
    return emit(live, FINISHED, token, LLMW_TOKEN_TOO_DEEP);
  }
  uint8_t *bits = &live->is_object[live->depth / 8];
  unsigned bit = 1U << live->depth++ % 8;
  *bits = (uint8_t)(is_object ? *bits | bit : *bits & ~bit);
  return is_object ? emit(live, AT_FIRST_KEY, token, LLMW_TOKEN_OBJECT)
                   : emit(live, AT_FIRST_ITEM, token, LLMW_TOKEN_ARRAY);
}

static bool close_container(llmw_live_json *live, char bracket, llmw_token *token) {
  if (!live->depth || bracket != (is_in_object(live) ? '}' : ']')) return reject(live, token);
  live->depth--;
  return emit(live, AFTER_VALUE, token, LLMW_TOKEN_CLOSE);
}

static bool emit_piece(llmw_live_json *live, llmw_token *token) {
  return emit(live, IN_STRING, token,
              live->is_key ? LLMW_TOKEN_HIDDEN_PIECE : LLMW_TOKEN_STRING_PIECE);
}

static bool read_string(llmw_live_json *live, llmw_string *input, llmw_token *token) {
  take_text(input, llmw_scan_unescaped(input->data, input->data + input->len), token);
  if (token->text.len || (input->len && *input->data == '"')) {
    token->lone_surrogate = live->high_surrogate;
    live->high_surrogate = 0;
  }
  if (!input->len) return emit_piece(live, token);
  char stop = take(input);
  if (stop == '"') {
    return live->is_key ? emit(live, AT_COLON, token, LLMW_TOKEN_KEY)
                        : emit(live, AFTER_VALUE, token, LLMW_TOKEN_STRING);
  }
  if (stop != '\\') return reject(live, token);
  emit_piece(live, token);
  live->escape[0] = stop;
  live->escape_len = 1;
  live->state = IN_ESCAPE;
  return true;
}

static bool read_escape(llmw_live_json *live, char c, llmw_token *token) {
  live->escape[live->escape_len++] = c;
  if (live->escape[1] == 'u' && live->escape_len < sizeof live->escape) return false;
  int32_t value = llmw_json_escape_value(live->escape, live->escape + live->escape_len);
  if (value < 0) return reject(live, token);
  uint32_t unit = (uint32_t)value;
  uint32_t high = live->high_surrogate;
  bool is_low = llmw_is_low_surrogate(unit);
  live->high_surrogate = llmw_is_high_surrogate(unit) ? unit : 0;
  token->lone_surrogate = is_low ? (high ? 0 : unit) : high;
  if (is_low && high) unit = llmw_join_surrogates(high, unit);
  if (!live->high_surrogate && (high || !is_low)) {
    token->text = (llmw_string){live->escape, llmw_utf8_encode(live->escape, unit)};
  }
  return emit_piece(live, token);
}

static enum number_state number_step(enum number_state state, char c) {
  if (llmw_is_digit(c)) {
    static const uint8_t after_digit[] = {INTEGER,  NO_NUMBER, INTEGER,  FRACTION,
                                          FRACTION, EXPONENT,  EXPONENT, EXPONENT};
    return state == SIGN && c == '0' ? ZERO : (enum number_state)after_digit[state];
  }
  bool has_integer = state == ZERO || state == INTEGER;
  if (c == '.' && has_integer) return POINT;
  if ((c == 'e' || c == 'E') && (has_integer || state == FRACTION)) return E;
  return (c == '+' || c == '-') && state == E ? E_SIGN : NO_NUMBER;
}

static bool end_number(llmw_live_json *live, llmw_token *token) {
  uint8_t state = live->number_state;
  bool is_whole = state == ZERO || state == INTEGER || state == FRACTION || state == EXPONENT;
  return is_whole ? emit(live, AFTER_VALUE, token, LLMW_TOKEN_NUMBER) : reject(live, token);
}

/* `sign_len` bytes of the input are known to belong to it. */
static bool read_number(llmw_live_json *live, llmw_string *input, size_t sign_len,
                        llmw_token *token) {
  size_t len = sign_len;
  for (; len < input->len; len++) {
    enum number_state next = number_step((enum number_state)live->number_state, input->data[len]);
    if (next == NO_NUMBER) break;
    live->number_state = (uint8_t)next;
  }
  take_text(input, input->data + len, token);
  return input->len ? end_number(live, token)
                    : emit(live, IN_NUMBER, token, LLMW_TOKEN_HIDDEN_PIECE);
}

static bool begin_value(llmw_live_json *live, llmw_string *input, llmw_token *token) {
  static const char *const literals[] = {"null", "false", "true"};
  char c = *input->data;
  if (c == '-' || llmw_is_digit(c)) {
    live->number_state = SIGN;
    return read_number(live, input, c == '-', token);
  }
  for (size_t i = 0; i < LLMW_COUNT(literals); i++) {
    if (c != *literals[i]) continue;
    live->awaited = literals[i];
    live->literal = (llmw_token_type)(LLMW_TOKEN_NULL + i);
    return enter(live, IN_LITERAL);
  }
  if (c != '{' && c != '[' && c != '"') return reject(live, token);
  take(input);
  live->is_key = false;
  return c == '"' ? read_string(live, input, token) : open_container(live, c == '{', token);
}

static bool read_punctuation(llmw_live_json *live, llmw_string *input, llmw_token *token) {
  char c = take(input);
  if (live->state == AT_COLON) return c == ':' ? enter(live, AT_VALUE) : reject(live, token);
  if (live->state == AFTER_VALUE) {
    if (c == ',' && live->depth) return enter(live, is_in_object(live) ? AT_KEY : AT_VALUE);
    if (c == *FENCE && live->is_fenced && !live->depth) return enter(live, FINISHED);
  } else if (c == '"') {
    live->is_key = true;
    return read_string(live, input, token);
  }
  return live->state == AT_KEY ? reject(live, token) : close_container(live, c, token);
}

static bool read_prose(llmw_live_json *live, char c) {
  live->awaited = c == *FENCE ? live->awaited + 1 : FENCE;
  live->is_fenced = !*live->awaited;
  return enter(live, live->is_fenced ? IN_FENCE_LABEL : IN_PROSE);
}

/* Returns whether it has stored a token. */
static bool step(llmw_live_json *live, llmw_string *input, llmw_token *token) {
  char c = *input->data;
  switch (live->state) {
  case IN_STRING: return read_string(live, input, token);
  case IN_ESCAPE: return read_escape(live, take(input), token);
  case IN_NUMBER: return read_number(live, input, 0, token);
  case IN_PROSE: return read_prose(live, take(input));
  case IN_LITERAL:
    if (take(input) != *live->awaited++) return reject(live, token);
    return !*live->awaited && emit(live, AFTER_VALUE, token, live->literal);
  case IN_FENCE_LABEL:
    if (c == '\n' || c == '{' || c == '[') return enter(live, AT_VALUE);
    take(input);
    return false;
  default: break;
  }
  if (llmw_is_space(c)) {
    take(input);
    return false;
  }
  bool is_value = live->state == AT_VALUE || (live->state == AT_FIRST_ITEM && c != ']');
  return is_value ? begin_value(live, input, token) : read_punctuation(live, input, token);
}

bool llmw_live_json_next(llmw_live_json *live, llmw_string *input, llmw_token *token) {
  token->text = LLMW_NO_TEXT;
  token->lone_surrogate = 0;
  while (input->len && live->state != FINISHED) {
    if (step(live, input, token)) return true;
  }
  return false;
}

bool llmw_live_json_end(llmw_live_json *live, llmw_token *token) {
  *token = (llmw_token){.text = LLMW_NO_TEXT};
  return live->state == IN_NUMBER && !live->depth && end_number(live, token);
}
