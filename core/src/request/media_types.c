#include "request/media_types.h"

#define OFFICE "application/vnd.openxmlformats-officedocument."

/* The first of each list is the usual one. */
static const struct {
  const char *types;
  const char *extensions;
} known[] = {
    {"image/jpeg|image/jpg", "jpeg|jpg"},
    {"image/png", "png"},
    {"image/gif", "gif"},
    {"image/webp", "webp"},
    {"application/pdf", "pdf"},
    {"text/plain|application/json|application/xml", "txt"},
    {"text/markdown", "md"},
    {"text/csv", "csv"},
    {"text/html", "html"},
    {"application/msword", "doc"},
    {"application/vnd.ms-excel", "xls"},
    {OFFICE "wordprocessingml.document", "docx"},
    {OFFICE "spreadsheetml.sheet", "xlsx"},
    {"audio/mpeg|audio/mp3", "mp3"},
    {"audio/wav|audio/x-wav|audio/wave", "wav"},
    {"audio/flac|audio/x-flac", "flac"},
    {"audio/x-m4a", "m4a"},
    {"video/mp4", "mp4"},
    {"video/quicktime", "mov"},
    {"video/x-matroska|audio/x-matroska", "mkv"},
    {"video/3gpp", "three_gp"},
    {"video/x-flv", "flv"},
    {"video/x-ms-wmv", "wmv"},
};

static llmw_string before(llmw_string text, char a, char b) {
  return llmw_text_between(text.data, llmw_scan_for(text.data, text.data + text.len, a, b));
}

static llmw_string first_of(const char *words) { return before(llmw_text_of(words), '|', '|'); }

llmw_string llmw_extension_of(llmw_string type) {
  for (size_t i = 0; i < LLMW_COUNT(known); i++) {
    if (llmw_text_is(type, known[i].types)) return first_of(known[i].extensions);
  }
  if (llmw_text_is(type, "text/*")) return LLMW_LITERAL("txt");
  size_t slash = before(type, '/', '/').len;
  return slash < type.len ? llmw_text_from(type, slash + 1) : type;
}

llmw_string llmw_media_type_of(llmw_string name) {
  name = before(name, '?', '#');
  size_t start = name.len;
  while (start && name.data[start - 1] != '.') start--;
  for (size_t i = 0; start && i < LLMW_COUNT(known); i++) {
    if (llmw_text_is_like(llmw_text_from(name, start), known[i].extensions))
      return first_of(known[i].types);
  }
  return LLMW_NO_TEXT;
}

bool llmw_read_data_url(llmw_string url, llmw_data_url *parts) {
  if (!llmw_text_is_like(url, "data:*")) return false;
  url = llmw_text_from(url, LLMW_LITERAL("data:").len);
  llmw_string head = before(url, ',', ',');
  if (head.len == url.len) return false;
  size_t mark_len = LLMW_LITERAL(";base64").len;
  parts->is_base64 = head.len >= mark_len &&
                     llmw_text_is_like(llmw_text_from(head, head.len - mark_len), ";base64");
  parts->type = (llmw_string){head.data, head.len - (parts->is_base64 ? mark_len : 0)};
  parts->data = llmw_text_from(url, head.len + 1);
  return true;
}

static int hex_value(char c) {
  if (llmw_is_digit(c)) return c - '0';
  return (c | ' ') >= 'a' && (c | ' ') <= 'f' ? (c | ' ') - 'a' + 10 : -1;
}

void llmw_add_percent_decoded(llmw_buffer *out, llmw_string text) {
  for (size_t i = 0; i < text.len; i++) {
    char c = text.data[i];
    if (c == '%' && i + 2 < text.len && hex_value(text.data[i + 1]) >= 0 &&
        hex_value(text.data[i + 2]) >= 0) {
      c = (char)(hex_value(text.data[i + 1]) * 16 + hex_value(text.data[i + 2]));
      i += 2;
    }
    llmw_buffer_add_char(out, c);
  }
}
