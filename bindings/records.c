#include "records.h"

#include "json/write.h"

void llmw_add_stored_json(llmw_buffer *text, llmw_string json) {
  const char *end = json.data + json.len;
  const char *at = llmw_scan_for(json.data, end, ',', ',') + 1;
  llmw_buffer_add_char(text, '{');
  for (;;) {
    const char *wide = llmw_scan_ascii(at, end);
    llmw_buffer_add(text, llmw_text_between(at, wide));
    if (wide == end) return;
    unsigned lead = (unsigned char)*wide;
    uint32_t code_point = lead & (lead >= 0xF0 ? 0x07 : lead >= 0xE0 ? 0x0F : 0x1F);
    for (at = wide + 1; at < end && llmw_utf8_continues(*at); at++)
      code_point = code_point << 6 | (*at & 0x3F);
    if (code_point > 0xFFFF) llmw_add_unicode_escape(text, 0xD7C0 + (code_point >> 10));
    llmw_add_unicode_escape(text, code_point > 0xFFFF ? 0xDC00 + (code_point & 0x3FF) : code_point);
  }
}
