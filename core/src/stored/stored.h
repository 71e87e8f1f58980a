/* Writes the stored form (docs/formats.md). */
#ifndef LLMW_STORED_STORED_H
#define LLMW_STORED_STORED_H

#include "event/shown.h"
#include "stored/keys.h"
#include "stored/part.h"
#include "stored/usage.h"

/* The chunk pulled last. */
void llmw_write_chunk(llmw_buffer *out, llmw_response *response);

/* All that the chunks pulled so far have shown. */
void llmw_write_snapshot(llmw_buffer *out, llmw_response *response);

/* Those of a chunk's members that are about neither a part, nor identity, usage or the turn's
 * state. */
void llmw_write_news(llmw_buffer *out, llmw_response *response, const llmw_entry *entry);

/* ---- What chunks and snapshots share ---- */

/* Opens the object. Writes the metadata that differ from `before`, or all if that is NULL. */
void llmw_write_head(llmw_buffer *out, llmw_response *response, const llmw_metadata *before,
                     int version);

/* The members that say how a candidate, and how the whole turn, has ended or that it has not. */
void llmw_write_candidate_state(llmw_buffer *out, llmw_candidate *candidate);
void llmw_write_turn_state(llmw_buffer *out, llmw_response *response);

/* The calls withdrawn since the list was `from` bytes long. */
void llmw_write_cancelled_calls(llmw_buffer *out, llmw_response *response, size_t from);

#endif
