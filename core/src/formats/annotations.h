/* Annotations in OpenAI's form, which Gemini's Interactions API has too. */
#ifndef LLMW_FORMATS_ANNOTATIONS_H
#define LLMW_FORMATS_ANNOTATIONS_H

#include "aggregate/events.h"

/* Offsets count `unit` from the start of `part`, or of the answer if that is NULL. */
void llmw_read_annotation(llmw_candidate *candidate, llmw_part *part, llmw_json *annotation,
                          llmw_text_unit unit);

#endif
