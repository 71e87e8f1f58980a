#include "stored/passages.h"

#include "base/utf8.h"
#include "json/write.h"

/* In UTF-16 units, as js/model/versions.ts counts. */
enum {
  SHORTEST_PASSAGE = 512,
  LEAST_SAVING = 1 << 14
};

/* From 1; 0 if it is not to be shared. */
static size_t number_of(llmw_passages *passages, llmw_string text) {
  size_t length = llmw_utf8_measure(text, LLMW_UNIT_UTF16);
  if (length < SHORTEST_PASSAGE || passages->texts.failed) return 0;
  llmw_map_value *known = llmw_map_at(&passages->numbers, llmw_text_hash(1, text) | 1);
  if (!known) {
    passages->texts.failed = true;
    return 0;
  }
  if (!known->number) {
    llmw_buffer_add_bytes(&passages->texts, &text, sizeof text);
    return known->number = LLMW_ITEM_COUNT(llmw_string, passages->texts);
  }
  if (!llmw_text_equal(LLMW_ITEMS(llmw_string, passages->texts)[known->number - 1], text)) return 0;
  passages->saving += length;
  return known->number;
}

void llmw_write_passage(llmw_buffer *out, const char *key, llmw_string text,
                        llmw_passages *passages) {
  size_t number = passages ? number_of(passages, text) : 0;
  if (number) {
    llmw_write_count(out, key, (int64_t)number - 1);
  } else {
    llmw_write_text(out, key, text);
  }
}

bool llmw_write_passages(llmw_buffer *out, llmw_passages *passages) {
  llmw_write_open(out, "passages", '[');
  for (size_t i = 0; i < LLMW_ITEM_COUNT(llmw_string, passages->texts); i++) {
    llmw_write_string(out, NULL, LLMW_ITEMS(llmw_string, passages->texts)[i]);
  }
  llmw_write_close(out, ']');
  out->failed |= passages->texts.failed;
  llmw_buffer_free(&passages->texts);
  llmw_map_free(&passages->numbers);
  return passages->saving >= LEAST_SAVING;
}
