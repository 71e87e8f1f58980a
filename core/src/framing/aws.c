/* AWS's event stream. A frame is: total length, headers' length, CRC of those two, headers,
 * payload, CRC of all before it. Numbers are big-endian. */
#include "framing/framer.h"

enum {
  PRELUDE_LEN = 12,
  CRC_LEN = 4,
  TYPE_BYTES = 6,
  TYPE_STRING = 7
};

static uint32_t number_at(const char *at, size_t len) {
  uint32_t number = 0;
  for (size_t i = 0; i < len; i++) number = number << 8 | (unsigned char)at[i];
  return number;
}

/* Whether the `len` bytes are followed by their CRC-32. */
static bool has_crc(const char *bytes, size_t len) {
  static const uint32_t nibbles[] = {0x00000000, 0x1DB71064, 0x3B6E20C8, 0x26D930AC,
                                     0x76DC4190, 0x6B6B51F4, 0x4DB26158, 0x5005713C,
                                     0xEDB88320, 0xF00F9344, 0xD6D6A3E8, 0xCB61B38C,
                                     0x9B64C2B0, 0x86D3D2D4, 0xA00AE278, 0xBDBDF21C};
  uint32_t crc = UINT32_MAX;
  for (size_t i = 0; i < len; i++) {
    crc ^= (unsigned char)bytes[i];
    crc = crc >> 4 ^ nibbles[crc & 15];
    crc = crc >> 4 ^ nibbles[crc & 15];
  }
  return ~crc == number_at(bytes + len, CRC_LEN);
}

/* Moves the first `len` bytes of `rest` to `taken`, if there are that many. */
static bool take(llmw_string *rest, size_t len, llmw_string *taken) {
  if (rest->len < len) return false;
  *taken = (llmw_string){rest->data, len};
  *rest = llmw_text_from(*rest, len);
  return true;
}

static bool take_counted(llmw_string *rest, size_t count_len, llmw_string *taken) {
  return take(rest, count_len, taken) && take(rest, number_at(taken->data, count_len), taken);
}

static bool take_header_value(llmw_string *rest, llmw_string *value) {
  /* By type: true, false, byte, short, integer, long, bytes, string, timestamp, UUID. */
  static const uint8_t lengths[] = {0, 0, 1, 2, 4, 8, 0, 0, 8, 16};
  if (!take(rest, 1, value)) return false;
  uint32_t type = number_at(value->data, 1);
  if (type == TYPE_BYTES || type == TYPE_STRING) return take_counted(rest, 2, value);
  return type < LLMW_COUNT(lengths) && take(rest, lengths[type], value);
}

static bool read_headers(llmw_string rest, llmw_frame *frame) {
  while (rest.len) {
    llmw_string name;
    llmw_string value;
    if (!take_counted(&rest, 1, &name) || !take_header_value(&rest, &value)) return false;
    if (llmw_text_is(name, ":event-type|:exception-type|:error-code")) frame->name = value;
    if (llmw_text_is(name, ":message-type")) frame->is_error = !llmw_text_is(value, "event");
    if (llmw_text_is(name, ":error-message")) frame->data = value;
  }
  return true;
}

llmw_frame_result llmw_next_aws_frame(llmw_framer *framer, size_t max_bytes, llmw_frame *frame) {
  llmw_string unread = llmw_framer_unread(framer);
  if (unread.len < PRELUDE_LEN) return LLMW_FRAME_NONE;
  if (!has_crc(unread.data, PRELUDE_LEN - CRC_LEN)) return LLMW_FRAME_CORRUPT;
  size_t len = number_at(unread.data, 4);
  size_t headers_len = number_at(unread.data + 4, 4);
  if (len > max_bytes) return LLMW_FRAME_TOO_LARGE;
  if (len < PRELUDE_LEN + CRC_LEN) return LLMW_FRAME_CORRUPT;
  if (unread.len < len) return LLMW_FRAME_NONE;

  llmw_string headers;
  *frame = (llmw_frame){.data = {unread.data + PRELUDE_LEN, len - PRELUDE_LEN - CRC_LEN}};
  if (!has_crc(unread.data, len - CRC_LEN) || !take(&frame->data, headers_len, &headers) ||
      !read_headers(headers, frame)) {
    return LLMW_FRAME_CORRUPT;
  }
  framer->consumed += len;
  return LLMW_FRAME_READY;
}
