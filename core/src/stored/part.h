/* Parts and citations in the stored form, for a reader's chunks and snapshots and for a relay. */
#ifndef LLMW_STORED_PART_H
#define LLMW_STORED_PART_H

#include "event/event.h"
#include "stored/passages.h"

/* The members of a part; and those of them that can come late. */
void llmw_write_part_content(llmw_buffer *out, const llmw_part_info *info, llmw_string text);
void llmw_write_part_details(llmw_buffer *out, const llmw_part_info *info);

void llmw_write_tool_call(llmw_buffer *out, const llmw_part_info *info, llmw_string arguments);

/* `passages` may be NULL. */
void llmw_write_citation(llmw_buffer *out, const llmw_cited *cited, llmw_passages *passages);

/* The members that a chunk has for an event of a part, whose `info` is whole, or of a citation. */
void llmw_write_part_event(llmw_buffer *out, const llmw_response_event *event, bool is_first,
                           bool has_new_details);
void llmw_write_citation_event(llmw_buffer *out, const llmw_response_event *event);

#endif
