/* What Gemini and Gemini Live share. */
#ifndef LLMW_DIALECTS_GOOGLE_GOOGLE_H
#define LLMW_DIALECTS_GOOGLE_GOOGLE_H

#include "dialects/dialect.h"

/* content.c */
void llmw_read_gemini_parts(llmw_candidate *candidate, llmw_json *parts);
llmw_part *llmw_read_gemini_call(llmw_candidate *candidate, llmw_json *call, llmw_json *holder);
void llmw_count_gemini_usage(llmw_response *response, llmw_json *usage);

/* partial_args.c */
void llmw_add_partial_arg(llmw_part *call, llmw_json *entry);
void llmw_end_partial_args(llmw_part *call);

/* grounding.c. Reads the `groundingMetadata` and `citationMetadata` of `holder`. */
void llmw_read_gemini_grounding(llmw_candidate *candidate, llmw_json *holder);

#endif
