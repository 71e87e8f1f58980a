/* What the aggregate shows, as the values of an event. */
#ifndef LLMW_EVENT_SHOWN_H
#define LLMW_EVENT_SHOWN_H

#include "aggregate/model.h"
#include "event/event.h"

llmw_identity llmw_shown_identity(llmw_response *response);
llmw_part_info llmw_shown_info(llmw_part *part);
llmw_cited llmw_shown_citation(llmw_candidate *candidate, size_t index);

/* All of a part's text, or of a call's arguments. */
llmw_string llmw_shown_text(llmw_part *part);

/* The text that a pulled chunk of a part has as an event. */
llmw_string llmw_text_of_entry(const llmw_entry *entry);

#endif
