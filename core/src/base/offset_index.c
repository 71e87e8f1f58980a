#include "base/offset_index.h"

enum {
  STEP = 256
};

static void advance(llmw_position *position, llmw_string text, size_t len) {
  llmw_string passed = {text.data + position->in[LLMW_UNIT_BYTES], len};
  for (int unit = LLMW_UNIT_BYTES; unit <= LLMW_UNIT_UTF16; unit++) {
    position->in[unit] += llmw_utf8_measure(passed, (llmw_text_unit)unit);
  }
}

static llmw_position mark_at(const llmw_offset_index *index, size_t steps) {
  return steps ? LLMW_ITEMS(llmw_position, index->marks)[steps - 1] : (llmw_position){{0}};
}

llmw_position llmw_offset_index_find(llmw_offset_index *index, llmw_string text,
                                     llmw_text_unit unit, uint64_t offset) {
  llmw_position position = mark_at(index, LLMW_ITEM_COUNT(llmw_position, index->marks));
  while (text.len - position.in[LLMW_UNIT_BYTES] >= STEP) {
    advance(&position, text, STEP);
    llmw_buffer_add_bytes(&index->marks, &position, sizeof position);
  }
  size_t low = 0;
  for (size_t high = LLMW_ITEM_COUNT(llmw_position, index->marks); low < high;) {
    size_t middle = (low + high + 1) / 2;
    if (mark_at(index, middle).in[unit] <= offset) {
      low = middle;
    } else {
      high = middle - 1;
    }
  }
  position = mark_at(index, low);
  for (size_t at = position.in[LLMW_UNIT_BYTES]; at < text.len; at++) {
    if (position.in[unit] >= offset && !llmw_utf8_continues(text.data[at])) break;
    bool is_start = !llmw_utf8_continues(text.data[at]);
    position.in[LLMW_UNIT_BYTES]++;
    position.in[LLMW_UNIT_CODE_POINTS] += is_start;
    position.in[LLMW_UNIT_UTF16] += (size_t)is_start + ((unsigned char)text.data[at] >= 0xF0);
  }
  return position;
}
