/* What holds for every input, however broken. The tests and the fuzzers check the same things. */
#ifndef TESTS_SUPPORT_PROPERTIES_H
#define TESTS_SUPPORT_PROPERTIES_H

#include "support/reading.h"

/* A size that depends on the body alone, so that a fuzzer's finding fails again as a test. */
size_t feed_bytes_for(llmw_string body);

/* Reading in feeds of `feed_bytes` with the fast paths gives, chunk for chunk, what one feed and
 * full parsing give. */
void check_paths_agree(reading how, size_t feed_bytes);

/* Chunks and snapshots are valid, and after each chunk a reader of the chunks' JSON shows the same
 * snapshot. */
void check_chunks_add_up(reading how);

#endif
