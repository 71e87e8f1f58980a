#include "base/base64.h"

static int digit_value(char c) {
  if (c >= 'A' && c <= 'Z') return c - 'A';
  if (c >= 'a' && c <= 'z') return c - 'a' + 26;
  if (llmw_is_digit(c)) return c - '0' + 52;
  if (c == '+' || c == '-') return 62;
  return c == '/' || c == '_' ? 63 : -1;
}

bool llmw_base64_decode(llmw_buffer *buffer, llmw_string text) {
  uint32_t bits = 0;
  unsigned bit_count = 0;
  for (size_t i = 0; i < text.len; i++) {
    int digit = digit_value(text.data[i]);
    if (text.data[i] == '=') bit_count = 0;
    if (digit < 0 && text.data[i] != '=' && !llmw_is_space(text.data[i])) return false;
    if (digit < 0) continue;
    bits = bits << 6 | (uint32_t)digit;
    bit_count += 6;
    if (bit_count < 8) continue;
    bit_count -= 8;
    llmw_buffer_add_char(buffer, (char)(bits >> bit_count));
  }
  return true;
}

void llmw_base64_encode(llmw_buffer *buffer, llmw_string bytes) {
  static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
  for (size_t at = 0; at < bytes.len; at += 3) {
    char *group = llmw_buffer_extend(buffer, 4);
    if (!group) return;
    size_t count = bytes.len - at < 3 ? bytes.len - at : 3;
    uint32_t bits = 0;
    for (size_t i = 0; i < 3; i++)
      bits = bits << 8 | (i < count ? (unsigned char)bytes.data[at + i] : 0);
    for (size_t i = 0; i < 4; i++)
      group[i] = (char)(i <= count ? digits[bits >> (18 - 6 * i) & 63] : '=');
  }
}
