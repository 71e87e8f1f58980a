/* What Gemini and Gemini Live share. */
#ifndef LLMW_FORMATS_GEMINI_READ_RESPONSE_H
#define LLMW_FORMATS_GEMINI_READ_RESPONSE_H

#include "base/map.h"
#include "formats/dialect.h"
#include "formats/spelling.h"

enum {
  SCOPE_TRANSCRIPT = 1
};

typedef struct gemini_state {
  llmw_buffer path;    /* Of the open call's latest partial argument. */
  bool is_in_string;   /* That argument is a string, which the next may go on with. */
  llmw_buffer sources; /* Of size_t: the source of each grounding chunk. */
  llmw_map seen_lists; /* By their hashes. */
  /* These are on candidate 0. */
  bool marks_only_its_end; /* Content has come without a finish reason. */
  bool has_unspecified_block;
} gemini_state;

LLMW_DEFINE_STATE(gemini_state, candidate)

/* Google's Python SDK dumps an event in snake_case. */
extern const llmw_spelling llmw_gemini_spelling;

/* read_parts.c */
void llmw_free_gemini_state(void *state);
void llmw_read_gemini_parts(llmw_candidate *candidate, llmw_json *parts);
llmw_part *llmw_read_gemini_call(llmw_candidate *candidate, llmw_json *call, llmw_json *holder);
void llmw_count_gemini_usage(llmw_response *response, llmw_json *usage);

/* read_partial_args.c */
void llmw_add_partial_arg(llmw_part *call, llmw_json *entry);
void llmw_end_partial_args(llmw_part *call);

/* read_grounding.c. Reads the `groundingMetadata` and `citationMetadata` of `holder`. */
void llmw_read_gemini_grounding(llmw_candidate *candidate, llmw_json *holder);

#endif
