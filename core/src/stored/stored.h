/* Writes the stored form (docs/formats.md). */
#ifndef LLMW_STORED_STORED_H
#define LLMW_STORED_STORED_H

#include "aggregate/model.h"
#include "stored/delta.h"
#include "stored/keys.h"
#include "stored/passages.h"
#include "stored/usage.h"

/* The chunk pulled last. */
void llmw_write_chunk(llmw_buffer *out, llmw_response *response);

/* All that the chunks pulled so far have shown. */
void llmw_write_snapshot(llmw_buffer *out, llmw_response *response);

/* Those of a chunk's members that are about neither a part, nor identity or usage. */
void llmw_write_turn_members(llmw_buffer *out, llmw_response *response, const llmw_entry *entry);

/* ---- What chunks and snapshots share ---- */

/* The members of a part, whose text starts at `from`; and those of them that can come late. */
void llmw_write_part_content(llmw_buffer *out, llmw_part *part, size_t from);
void llmw_write_part_details(llmw_buffer *out, llmw_part *part);

void llmw_write_tool_call(llmw_buffer *out, llmw_part *part);
void llmw_write_citation(llmw_buffer *out, llmw_candidate *candidate, size_t index,
                         llmw_passages *passages);

/* Opens the object. Writes the metadata that differ from `before`, or all if that is NULL. */
void llmw_write_head(llmw_buffer *out, llmw_response *response, const llmw_metadata *before,
                     int version);

/* The members that say how a candidate, and how the whole turn, has ended or that it has not. */
void llmw_write_candidate_state(llmw_buffer *out, llmw_candidate *candidate);
void llmw_write_turn_state(llmw_buffer *out, llmw_response *response);

/* The calls withdrawn since the list was `from` bytes long. */
void llmw_write_cancelled_calls(llmw_buffer *out, llmw_response *response, size_t from);

#endif
