/* Converts positions in a growing text between bytes, code points and UTF-16 units, in time that
 * hardly depends on the text's length. Zero-initialise it. */
#ifndef LLMW_BASE_OFFSET_INDEX_H
#define LLMW_BASE_OFFSET_INDEX_H

#include "base/utf8.h"

typedef struct llmw_position {
  size_t in[3]; /* By llmw_text_unit. */
} llmw_position;

typedef struct llmw_offset_index {
  llmw_buffer marks; /* Of llmw_position, at even steps of bytes. */
} llmw_offset_index;

/* The first boundary between characters at or after `offset`, or the end of `text`, which is valid
 * UTF-8 that has only grown since the last call. */
llmw_position llmw_offset_index_find(llmw_offset_index *index, llmw_string text,
                                     llmw_text_unit unit, uint64_t offset);

#endif
