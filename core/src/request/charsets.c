#include "request/charsets.h"

#include "base/utf8.h"

static void add_code_point(llmw_buffer *out, uint32_t code_point) {
  char bytes[4];
  llmw_buffer_add_bytes(out, bytes, llmw_utf8_encode(bytes, code_point));
}

/* Browsers read Latin-1 in this way too: https://encoding.spec.whatwg.org/#names-and-labels */
static void add_windows_1252(llmw_buffer *out, llmw_string bytes) {
  static const uint16_t from_0x80[] = {
      0x20AC, 0x81,   0x201A, 0x192,  0x201E, 0x2026, 0x2020, 0x2021, 0x2C6,  0x2030, 0x160,
      0x2039, 0x152,  0x8D,   0x17D,  0x8F,   0x90,   0x2018, 0x2019, 0x201C, 0x201D, 0x2022,
      0x2013, 0x2014, 0x2DC,  0x2122, 0x161,  0x203A, 0x153,  0x9D,   0x17E,  0x178};
  for (size_t i = 0; i < bytes.len; i++) {
    uint32_t byte = (unsigned char)bytes.data[i];
    add_code_point(out, byte - 0x80 < LLMW_COUNT(from_0x80) ? from_0x80[byte - 0x80] : byte);
  }
}

static void add_utf16(llmw_buffer *out, llmw_string bytes, bool is_big_endian) {
  llmw_buffer units = {0};
  const unsigned char *at = (const unsigned char *)bytes.data;
  for (size_t i = 0; i + 1 < bytes.len; i += 2)
    add_code_point(&units, (uint32_t)at[i + !is_big_endian] << 8 | at[i + is_big_endian]);
  llmw_utf8_add(out, llmw_buffer_text(&units)); /* It joins the surrogates. */
  out->failed |= units.failed;
  llmw_buffer_free(&units);
}

/* Returns whether `bytes` were UTF-8, and else adds nothing. */
static bool add_utf8(llmw_buffer *out, llmw_string bytes) {
  size_t start = out->len;
  llmw_utf8_add(out, bytes);
  if (out->failed || llmw_text_equal(llmw_text_from(llmw_buffer_text(out), start), bytes))
    return true;
  out->len = start;
  return false;
}

llmw_text_reading llmw_add_as_utf8(llmw_buffer *out, llmw_string bytes, llmw_string charset) {
  const char *end = bytes.data + bytes.len;
  bool has_no_charset = llmw_text_is_like(charset, "|binary|us-ascii|ascii|unknown*");
  if (llmw_text_is(bytes, "\xFF\xFE*|\xFE\xFF*")) {
    add_utf16(out, llmw_text_from(bytes, 2), bytes.data[0] == '\xFE');
  } else if (llmw_text_is(bytes, "\xEF\xBB\xBF*")) {
    llmw_utf8_add(out, llmw_text_from(bytes, 3));
  } else if (llmw_text_is_like(charset, "utf-16*")) {
    add_utf16(out, bytes, llmw_text_is_like(charset, "utf-16be"));
  } else if (llmw_text_is_like(charset,
                               "iso-8859-1|iso_8859-1|latin1|latin-1|windows-1252|cp1252")) {
    add_windows_1252(out, bytes);
  } else if (!has_no_charset && !llmw_text_is_like(charset, "utf-8|utf8")) {
    /* Most other charsets agree with ASCII, which has no NUL or escape in its texts. */
    if (llmw_scan_ascii(bytes.data, end) < end ||
        llmw_scan_for(bytes.data, end, '\0', '\x1B') < end)
      return LLMW_TEXT_UNREADABLE;
    llmw_buffer_add(out, bytes);
  } else if (!add_utf8(out, bytes)) {
    add_windows_1252(out, bytes);
    return LLMW_TEXT_GUESSED;
  }
  return LLMW_TEXT_READ;
}
