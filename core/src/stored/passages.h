/* Version 2 of the stored form keeps a passage once, however many citations have it.
 * Zero-initialise it. */
#ifndef LLMW_STORED_PASSAGES_H
#define LLMW_STORED_PASSAGES_H

#include "base/buffer.h"
#include "base/map.h"

typedef struct llmw_passages {
  llmw_buffer texts; /* Of llmw_string. */
  llmw_map numbers;  /* From 1, by a text's hash. */
  size_t saving;
} llmw_passages;

/* Writes a long text as its index among `passages`; as it is if that is NULL. */
void llmw_write_passage(llmw_buffer *out, const char *key, llmw_string text,
                        llmw_passages *passages);

/* Writes the member `passages`, and frees them. Returns false if version 1 would have done. */
bool llmw_write_passages(llmw_buffer *out, llmw_passages *passages);

#endif
