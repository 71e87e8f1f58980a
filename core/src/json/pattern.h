/* A shape reduced to fixed stretches of bytes with scalars between them, its holes. Matching one is
 * the least work that proves a text to be valid JSON of that shape. */
#ifndef LLMW_JSON_PATTERN_H
#define LLMW_JSON_PATTERN_H

#include "json/shape.h"

typedef struct llmw_pattern {
  llmw_string stretches[LLMW_SHAPE_MAX_CHANGES + 2];
  size_t holes; /* 0 for no pattern. */
  size_t wanted_hole;
  uint32_t found_holes; /* A bit for each that was found, and so must be a string with content. */
  llmw_string closers;  /* The brackets after the last value, which may be padded with spaces. */
} llmw_pattern;

/* Its holes are `wanted` and the scalars that `diff` changes. It lasts as long as the shape is
 * unchanged. A shape of several lines gives no pattern. */
void llmw_pattern_derive(llmw_pattern *pattern, const llmw_shape *shape,
                         const llmw_shape_diff *diff, const llmw_json *wanted);

/* Returns the end of the value at `at` and scans its wanted hole; NULL if it does not match. */
const char *llmw_pattern_match(const llmw_pattern *pattern, const char *at, const char *end,
                               llmw_json *wanted);

#endif
