/* What the formats' request writers share. */
#ifndef LLMW_REQUEST_WRITING_H
#define LLMW_REQUEST_WRITING_H

#include "request/encoder.h"

/* Takes the pieces of the next message of the API from `rest`. Returns false if none is left. */
bool llmw_next_turn(const llmw_encoder *encoder, llmw_pieces *rest, llmw_pieces *turn);

/* Joins the texts of one kind of piece whose `name` is among `names` (words; "*" for all). */
llmw_quoted llmw_join_texts(llmw_encoder *encoder, llmw_pieces pieces, llmw_piece_kind kind,
                            const char *names);
bool llmw_has_piece(llmw_pieces pieces, llmw_piece_kind kind, const char *names);

/* Whether a turn is one text, which needs no list of parts. */
bool llmw_is_bare_text(llmw_pieces turn);

/* An object that is written between these two also gets the members of `native`. */
size_t llmw_open_item(llmw_buffer *out);
void llmw_close_item(llmw_encoder *encoder, llmw_buffer *out, size_t start, llmw_string native);

/* Writes the members of a piece, into an object that is open. */
typedef void llmw_piece_writer(llmw_encoder *encoder, llmw_buffer *out, const llmw_piece *piece);

/* An object for the piece, or a list of one for each. */
void llmw_write_piece(llmw_encoder *encoder, llmw_buffer *out, const llmw_piece *piece,
                      llmw_piece_writer *write);
void llmw_write_pieces(llmw_encoder *encoder, llmw_buffer *out, const char *key, llmw_pieces pieces,
                       llmw_piece_writer *write);

typedef struct llmw_match {
  llmw_piece_kind kind;
  const char *names;
} llmw_match;

/* A list of the pieces that match, unless none does. Without a key, only its items. */
void llmw_write_matching(llmw_encoder *encoder, llmw_buffer *out, const char *key,
                         llmw_pieces pieces, llmw_match match, llmw_piece_writer *write);

/* The same for a turn, and for a list of them all. */
typedef void llmw_turn_writer(llmw_encoder *encoder, llmw_buffer *out, llmw_pieces turn);
void llmw_write_turn(llmw_encoder *encoder, llmw_buffer *out, llmw_pieces turn,
                     llmw_turn_writer *write);
void llmw_write_turns(llmw_encoder *encoder, llmw_buffer *out, const char *key,
                      llmw_turn_writer *write);

/* The same for a tool. The list is left out if there are none. */
typedef void llmw_tool_writer(llmw_buffer *out, const llmw_sent_tool *tool);
void llmw_write_tool(llmw_encoder *encoder, llmw_buffer *out, const llmw_sent_tool *tool,
                     llmw_tool_writer *write);
void llmw_write_tools(llmw_encoder *encoder, llmw_buffer *out, const char *key,
                      llmw_tool_writer *write);

/* A tool's name and description, and its schema under `schema_key`. */
void llmw_write_function(llmw_buffer *out, const llmw_sent_tool *tool, const char *schema_key);

/* Those that are set and have a key. */
void llmw_write_numbers(llmw_buffer *out, const llmw_sent_parameters *sent,
                        const char *const keys[LLMW_NUMBER_PARAMETERS]);

/* The effort, which is "none" if thinking is off; or NULL. */
const char *llmw_effort_or_none(const llmw_sent_parameters *sent);

/* "system", or "developer" where an OpenAI client said so. */
const char *llmw_system_role(llmw_encoder *encoder, const llmw_piece *piece);

/* Claude's forms, which other APIs have taken over. Each is left out if it does not apply. */
void llmw_write_cache_control(llmw_buffer *out, const llmw_piece *piece);
void llmw_write_claude_thinking(llmw_buffer *out, const llmw_sent_parameters *sent);

/* The members of {"type": "text", "text": ...}, and the whole of it. */
void llmw_write_text_part(llmw_buffer *out, llmw_quoted text);
void llmw_write_text_item(llmw_buffer *out, llmw_quoted text);

/* A block as a member whose key is its type. */
void llmw_write_named_block(llmw_buffer *out, const llmw_piece *piece);

/* Copies the members of `json`, an object or nothing, but for `except` (words). What a writer has
 * set itself must be among those, or a stored message could replace it. */
void llmw_write_fields(llmw_encoder *encoder, llmw_buffer *out, llmw_string json,
                       const char *except);

/* A list of JSON values that have commas between them. */
void llmw_write_list(llmw_buffer *out, const char *key, llmw_string items);

/* A file as a data URL, or else its URL. */
void llmw_write_file_url(llmw_buffer *out, const char *key, const llmw_sent_file *file);

/* Its name, or else one that is made up. */
void llmw_write_file_name(llmw_encoder *encoder, llmw_buffer *out, const char *key,
                          const llmw_sent_file *file);

/* An object that is left out if nothing is written into it. */
size_t llmw_open_group(llmw_buffer *out, const char *key);
void llmw_close_group(llmw_buffer *out, size_t start);

#endif
