#include "formats/spelling.h"

#include "json/write.h"

enum {
  TO_LOWER_CASE = 'a' - 'A'
};

void llmw_write_respelled_key(llmw_buffer *out, llmw_json *key, bool is_camel_case) {
  llmw_string source = llmw_json_source(key);
  llmw_write_key(out, NULL);
  for (size_t i = 0; i < source.len; i++) {
    char c = source.data[i];
    if (is_camel_case && c == '_' && source.data[i + 1] >= 'a' && source.data[i + 1] <= 'z') {
      c = (char)(source.data[++i] - TO_LOWER_CASE);
    } else if (!is_camel_case && !key->has_escapes && c >= 'A' && c <= 'Z') {
      llmw_buffer_add_char(out, '_');
      c = (char)(c + TO_LOWER_CASE);
    }
    llmw_buffer_add_char(out, c);
  }
  llmw_buffer_add_char(out, ':');
}

static void write_standard_base64(llmw_buffer *out, llmw_json *string) {
  size_t start = out->len;
  llmw_write_value(out, NULL, string);
  for (size_t i = start; i < out->len; i++) {
    if (out->data[i] == '-') out->data[i] = '+';
    if (out->data[i] == '_') out->data[i] = '/';
  }
}

static void write_respelled(llmw_buffer *out, llmw_json *value, llmw_json *key,
                            const llmw_spelling *wire) {
  if (value->type == LLMW_JSON_STRING && wire->byte_keys &&
      llmw_json_is_word(key, wire->byte_keys)) {
    write_standard_base64(out, value);
  } else if (!llmw_json_has_children(value) || llmw_json_is_word(key, wire->data_keys)) {
    llmw_write_value(out, NULL, value);
  } else if (value->type == LLMW_JSON_ARRAY) {
    llmw_write_open(out, NULL, '[');
    LLMW_EACH_ITEM (item, value) write_respelled(out, item, NULL, wire);
    llmw_write_close(out, ']');
  } else {
    llmw_write_open(out, NULL, '{');
    LLMW_EACH_MEMBER (member, value) {
      if (member->type == LLMW_JSON_NULL) continue;
      llmw_write_respelled_key(out, llmw_json_key(member), wire->is_camel_case);
      write_respelled(out, member, llmw_json_key(member), wire);
    }
    llmw_write_close(out, '}');
  }
}

void llmw_write_respelled(llmw_buffer *out, llmw_json *value, const llmw_spelling *wire) {
  write_respelled(out, value, NULL, wire);
}

void llmw_read_respelled(llmw_response *response, llmw_json *event, const llmw_spelling *wire,
                         void (*read)(llmw_response *response, llmw_json *event)) {
  llmw_buffer text = {0};
  llmw_document document = {0};
  write_respelled(&text, event, NULL, wire);
  if (llmw_check_buffer(response, &text)) {
    llmw_json *copy = llmw_parse_content(response, &document, llmw_buffer_text(&text));
    if (copy) read(response, copy);
  }
  llmw_document_free(&document);
  llmw_buffer_free(&text);
}
