/* From the parts of messages to pieces. Each function adds what the dialect can take, for the
 * encoder's current message, and warns of the rest. */
#ifndef LLMW_REQUEST_PARTS_H
#define LLMW_REQUEST_PARTS_H

#include "request/encoder.h"

/* Which provider-specific data of an answer is valid in the dialect being written. */
typedef struct llmw_origin {
  bool is_native;        /* Its blocks, fields and ids are. */
  bool keeps_signatures; /* Also true of Claude's own events inside Bedrock's frames. */
} llmw_origin;

static inline bool llmw_is_alphanumeric(char c) {
  return llmw_is_digit(c) || ((c | 0x20) >= 'a' && (c | 0x20) <= 'z');
}

/* parts.c */
void llmw_add_piece(llmw_encoder *encoder, llmw_piece_kind kind, const llmw_values *values);
llmw_values llmw_answer_values(llmw_encoder *encoder, llmw_json *part, llmw_origin origin);

/* Any part but a call. Returns the last part that it took, since text may be joined. */
llmw_json *llmw_add_answer_part(llmw_encoder *encoder, llmw_json *part, llmw_origin origin);

/* The current message's last piece so far, or NULL. */
llmw_piece *llmw_last_piece(const llmw_encoder *encoder);

/* Passes the cache mark of `message`, which may be NULL, to the last piece so far. */
void llmw_end_message(llmw_encoder *encoder, llmw_json *message);

void llmw_warn_unknown_part(llmw_encoder *encoder);

/* files.c. The second returns false if `part` is neither text nor a file. */
void llmw_add_prompt(llmw_encoder *encoder, llmw_string text);
bool llmw_add_user_part(llmw_encoder *encoder, llmw_json *part);

/* calls.c */
typedef struct llmw_tool_message {
  llmw_json *message; /* NULL once a call has claimed it. */
  size_t index;
} llmw_tool_message;

typedef struct llmw_result {
  llmw_tool_message source; /* Its message is NULL if the call has none. */
  llmw_values values;       /* Those of the call. */
} llmw_result;

/* The calls of one answer, and the results that follow it. Zero-initialise it. */
typedef struct llmw_tool_round {
  llmw_buffer tool_messages; /* Of llmw_tool_message. */
  size_t first_unclaimed;
  llmw_buffer results;     /* Of llmw_result: one for each call, in the calls' order. */
  llmw_buffer moved_files; /* Of llmw_piece: those that no result can hold. */
  size_t answer;           /* Its index. */
} llmw_tool_round;

/* Returns false if `part` is no call. */
bool llmw_add_call(llmw_encoder *encoder, llmw_tool_round *round, llmw_json *part,
                   llmw_origin origin);

static inline bool llmw_is_denied(llmw_json *message) {
  return llmw_json_is(llmw_json_get(message, "approved"), LLMW_JSON_FALSE);
}

/* The value of `failed` for a tool's message, which may be NULL. */
llmw_string llmw_failure_of(llmw_json *message);

/* results.c: adds the results and frees `round`. */
void llmw_add_results(llmw_encoder *encoder, llmw_tool_round *round);

/* call_ids.c: `id` if the API will take it, else another that is the same on every turn. */
llmw_string llmw_valid_call_id(llmw_encoder *encoder, llmw_string id, bool is_native);

/* tools.c: `name` if the API will take it or a tool has it, else one that is legal. */
llmw_string llmw_valid_call_name(llmw_encoder *encoder, llmw_string name);

/* dangling.c: removes pieces that are invalid without what should have followed them. */
void llmw_drop_dangling_pieces(llmw_encoder *encoder);

#endif
