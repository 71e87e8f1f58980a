#define LLMW_JSON_INTERNALS
#include "support/mutation.h"

#include "json/extent.h"
#include "json/scalar.h"

static const char *const odd_values[] = {
    "null",        "true",         "false",        "0",           "1",
    "2",           "-1",           "200",          "1.5e300",     "9007199254740993",
    "[]",          "{}",           "[null]",       "[{}]",        "{\"a\":1}",
    "\"\"",        "\" \"",        "\"x\"",        "\"{}\"",      "\"{\"",
    "\"}\"",       "\"[1]\"",      "\"\\u0000\"",  "\"\\ud83d\"", "\"\\ude00\"",
    "\"\\n\\\"\"", "\"\xC3\xA9\"", "\"\xF0\x9F\"", "\"<think>\"", "\"a</thi\"",
    "\"nk>b\""};

static const char *const option_lines[] = {"#c\n", "#f\n", "#e\n", "#t\n", "#l\n"};

size_t random_below(uint64_t *state, size_t bound) {
  *state = *state * UINT64_C(6364136223846793005) + UINT64_C(1442695040888963407);
  return (size_t)(*state >> 33) % bound;
}

/* `with` may point into the body. */
static void replace(llmw_buffer *body, llmw_string old, llmw_string with) {
  llmw_string all = llmw_buffer_text(body);
  llmw_buffer changed = {0};
  llmw_buffer_add(&changed, llmw_text_between(all.data, old.data));
  llmw_buffer_add(&changed, with);
  llmw_buffer_add(&changed, llmw_text_between(old.data + old.len, all.data + all.len));
  llmw_buffer_free(body);
  *body = changed;
}

static llmw_string before(llmw_string text) { return (llmw_string){text.data, 0}; }

static llmw_string pick_rest(llmw_string body, uint64_t *state) {
  return llmw_text_from(body, random_below(state, body.len + 1));
}

/* With its line breaks. */
static llmw_string pick_line(llmw_string body, uint64_t *state) {
  const char *end = body.data + body.len;
  const char *start = pick_rest(body, state).data;
  while (start > body.data && start[-1] != '\n') start--;
  return llmw_text_between(start, llmw_scan_space(llmw_scan_for(start, end, '\n', '\n'), end));
}

typedef struct member {
  llmw_string key; /* With its quotes and colon. */
  llmw_string value;
} member;

static member pick_member(llmw_string body, uint64_t *state) {
  llmw_string rest = pick_rest(body, state);
  size_t at = llmw_text_find(rest, LLMW_LITERAL("\":"));
  if (at == LLMW_NOT_FOUND) return (member){before(rest), before(rest)};
  const char *end = body.data + body.len;
  const char *key = rest.data + at;
  const char *value = llmw_scan_space(key + 2, end);
  while (key > body.data && *--key != '"') continue;
  llmw_json scalar = {.private_source = {value, 0}};
  llmw_extent extent = {0};
  if (value < end && !llmw_json_scan_scalar(&scalar, value, end)) {
    llmw_extent_advance(&extent, llmw_text_between(value, end));
    scalar.private_source.len = extent.len;
  }
  return (member){llmw_text_between(key, value), scalar.private_source};
}

static void copy_member(llmw_buffer *body, member from, member to) {
  llmw_buffer copy = {0};
  llmw_buffer_add(&copy, from.key);
  llmw_buffer_add(&copy, from.value);
  llmw_buffer_add_char(&copy, ',');
  replace(body, before(to.key), llmw_buffer_text(&copy));
  llmw_buffer_free(&copy);
}

/* Makes a run of like events with an odd one in it, which is where the fast paths could go wrong.
 */
static void add_run(llmw_buffer *body, llmw_string line, uint64_t *state) {
  llmw_buffer odd_one = {0};
  llmw_buffer run = {0};
  llmw_buffer_add(&odd_one, line);
  mutate_with(&odd_one, llmw_buffer_text(body), state);
  for (int i = 0; i < 3; i++) llmw_buffer_add(&run, line);
  llmw_buffer_add(&run, llmw_buffer_text(&odd_one));
  replace(body, before(line), llmw_buffer_text(&run));
  llmw_buffer_free(&odd_one);
  llmw_buffer_free(&run);
}

void mutate(llmw_buffer *body, uint64_t *state) {
  mutate_with(body, llmw_buffer_text(body), state);
}

void mutate_with(llmw_buffer *body, llmw_string donor, uint64_t *state) {
  llmw_string all = llmw_buffer_text(body);
  llmw_string line = pick_line(all, state);
  llmw_string other_line = pick_line(donor, state);
  llmw_string rest = pick_rest(all, state);
  member one = pick_member(all, state);
  member other = pick_member(donor, state);
  llmw_string odd = llmw_text_of(odd_values[random_below(state, LLMW_COUNT(odd_values))]);
  llmw_string options = llmw_text_of(option_lines[random_below(state, LLMW_COUNT(option_lines))]);
  char byte = (char)random_below(state, 256);
  switch (random_below(state, 16)) {
  case 0: replace(body, line, LLMW_NO_TEXT); break;
  case 1: replace(body, before(line), line); break;
  case 2: replace(body, before(line), other_line); break;
  case 3: replace(body, one.key, other.key); break;
  case 4: replace(body, one.value, other.value); break;
  case 5:
  case 6: copy_member(body, other, one); break;
  case 7: replace(body, rest, LLMW_NO_TEXT); break;
  case 8: replace(body, (llmw_string){rest.data, rest.len > 0}, (llmw_string){&byte, 1}); break;
  case 9: replace(body, before(all), options); break;
  case 10:
  case 11: add_run(body, line, state); break;
  default: replace(body, one.value, odd);
  }
}

/* Stores the CRC-32 of `len` bytes after them. */
static void sign(char *bytes, size_t len) {
  uint32_t crc = UINT32_MAX;
  for (size_t i = 0; i < len; i++) {
    crc ^= (unsigned char)bytes[i];
    for (int bit = 0; bit < 8; bit++) crc = crc >> 1 ^ (crc & 1 ? 0xEDB88320 : 0);
  }
  for (size_t i = 0; i < 4; i++) bytes[len + i] = (char)(~crc >> (24 - 8 * i));
}

void repair_checksums(llmw_buffer *body) {
  const size_t shortest_frame = 16;
  for (size_t at = 0, len; body->len - at >= shortest_frame && !body->data[at]; at += len) {
    char *frame = body->data + at;
    len = 0;
    for (int i = 0; i < 4; i++) len = len << 8 | (unsigned char)frame[i];
    sign(frame, 8);
    if (len < shortest_frame || len > body->len - at) return;
    sign(frame, len - 4);
  }
}
