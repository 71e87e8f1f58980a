/* Finds the thinking and tool calls that open models write into their text. */
#ifndef LLMW_MARKUP_MARKUP_H
#define LLMW_MARKUP_MARKUP_H

#include "aggregate/model.h"

/* Takes the next piece of a text or a thinking part, in place of llmw_add_text. */
void llmw_scan_markup(llmw_part *part, llmw_string text);

/* Whether the candidate's text differs from what came. */
bool llmw_has_markup(llmw_candidate *candidate);

/* Releases what may have been the start of a tag: as a text part ends, and as the turn does. */
void llmw_end_markup_in(llmw_part *part);
void llmw_end_markup(llmw_candidate *candidate, bool is_cut);

/* Accepts NULL. */
void llmw_scanner_free(struct llmw_scanner *self);

/* repeats.c: a server may parse a call and leave its markup too. A call that may be the second of
 * the two is hidden until its arguments are known. */
void llmw_hide_if_repeat(llmw_part *call);
bool llmw_is_repeat(llmw_part *call, llmw_json *arguments);

#endif
