#include "base/base64.h"

static int digit_value(char c) {
  if (c >= 'A' && c <= 'Z') return c - 'A';
  if (c >= 'a' && c <= 'z') return c - 'a' + 26;
  if (llmw_is_digit(c)) return c - '0' + 52;
  if (c == '+') return 62;
  return c == '/' ? 63 : -1;
}

void llmw_base64_decode(llmw_buffer *buffer, llmw_string text) {
  uint32_t bits = 0;
  unsigned bit_count = 0;
  for (size_t i = 0; i < text.len && digit_value(text.data[i]) >= 0; i++) {
    bits = bits << 6 | (uint32_t)digit_value(text.data[i]);
    bit_count += 6;
    if (bit_count < 8) continue;
    bit_count -= 8;
    llmw_buffer_add_char(buffer, (char)(bits >> bit_count));
  }
}
