/* From messages to pieces. Each function adds what the dialect can take, for the encoder's current
 * message, and says what became of the rest. */
#ifndef LLMW_REQUEST_HISTORY_H
#define LLMW_REQUEST_HISTORY_H

#include "request/encoder.h"

/* Which provider-specific data of an answer is valid for the model that is being asked. */
typedef struct llmw_origin {
  bool is_native;        /* Its blocks, fields and ids are. */
  bool keeps_thinking;   /* Also true of Claude's own events inside Bedrock's frames. */
  bool keeps_signatures; /* And another maker's model did not write it. */
} llmw_origin;

/* ---- pieces.c ---- */

/* A piece of the current message. `part` may be NULL. */
llmw_piece llmw_piece_of(llmw_encoder *encoder, llmw_piece_kind kind, const llmw_content *part);

/* As llmw_native_members, but none that would make a message of `role` speak as the system. */
llmw_string llmw_native_members_of(llmw_encoder *encoder, llmw_native native, llmw_role role);

/* Returns false if the API cannot take it. */
bool llmw_add_piece(llmw_encoder *encoder, llmw_piece *piece);
void llmw_add_text_piece(llmw_encoder *encoder, llmw_piece_kind kind, llmw_quoted text);

/* The current message's last piece so far, or NULL. */
llmw_piece *llmw_last_piece(const llmw_encoder *encoder);

/* Marks the last piece so far, of whichever message. */
void llmw_end_cache_if(llmw_encoder *encoder, bool ends_cache);

/* ---- prompts.c ---- */

/* A part of a user's or a tool's message. One that the API cannot take is refused if it `is_vital`,
 * and else becomes a line that tells the model so. */
void llmw_add_prompt_part(llmw_encoder *encoder, const llmw_content *part, bool is_vital);

/* That line, as a piece of this kind. `what` is a media type, or a block's. */
void llmw_add_missing_note(llmw_encoder *encoder, llmw_piece_kind kind, llmw_string what);

/* ---- files.c ---- */

/* Sets the piece's file, its kind, and a text file's text. Returns false if it cannot be read. */
bool llmw_prepare_file(llmw_encoder *encoder, llmw_piece *piece, const llmw_file *file);

/* ---- answers.c ---- */

llmw_origin llmw_origin_of(const llmw_encoder *encoder, const llmw_message *answer);
llmw_piece llmw_answer_piece(llmw_encoder *encoder, llmw_piece_kind kind, const llmw_content *part,
                             llmw_origin origin);

/* Any part but a call. Returns the last part that it took, since text may be joined. */
const llmw_content *llmw_add_answer_part(llmw_encoder *encoder, const llmw_content *part,
                                         llmw_origin origin);

/* ---- calls.c and results.c ---- */

typedef struct llmw_tool_message {
  const llmw_message *message; /* NULL once a call has claimed it. */
  size_t next_alike; /* From 1: the next that has the same id, or no id and the same name. */
} llmw_tool_message;

typedef struct llmw_result {
  const llmw_message *message; /* NULL if the call has none. */
  llmw_sent_call call;
  llmw_string fields; /* The call's. */
} llmw_result;

/* The calls of one answer, and the results that follow it. */
typedef struct llmw_tool_round {
  llmw_buffer tool_messages; /* Of llmw_tool_message. */
  llmw_map first_alike;      /* From 1, in `tool_messages`. */
  llmw_buffer results;       /* Of llmw_result: one for each call, in the calls' order. */
  llmw_buffer moved_files;   /* Of llmw_piece: those that no result can hold. */
} llmw_tool_round;

/* Gathers the results from `first`, which may be NULL, up to the next answer. */
llmw_tool_round llmw_begin_round(llmw_encoder *encoder, const llmw_message *first);
void llmw_add_call(llmw_encoder *encoder, llmw_tool_round *round, const llmw_content *part,
                   llmw_origin origin);

/* Adds the results, and frees `round`. */
void llmw_end_round(llmw_encoder *encoder, llmw_tool_round *round);

/* `result` is NULL if a call has none. */
static inline bool llmw_is_failure(const llmw_message *result) {
  return !result || result->is_error || result->approval == LLMW_OFF;
}

/* call_ids.c: `id` if the API will take it, else another that is the same on every turn. */
llmw_string llmw_valid_call_id(llmw_encoder *encoder, llmw_string id, bool is_native);

/* tools.c. The second gives a call the name and namespace that its tool was sent with. */
const llmw_sent_tool *llmw_find_tool(const llmw_encoder *encoder, llmw_string space,
                                     llmw_string name);
void llmw_name_sent_call(llmw_encoder *encoder, llmw_sent_call *call);

/* ---- What is done to all the pieces, in this order ---- */

/* dangling.c: removes pieces that are invalid without what should have followed them. */
void llmw_drop_dangling_pieces(llmw_encoder *encoder);

/* order.c: makes the sequence of roles one that the API takes. */
void llmw_mend_order(llmw_encoder *encoder);

/* cache.c */
void llmw_mark_cache(llmw_encoder *encoder);

#endif
