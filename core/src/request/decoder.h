/* Reading a request. A format's read_request.c takes members from the body with these functions,
 * which are also the one validator: they check each value, and name its place if it is wrong.
 *
 * The first refusal stands, and reading may simply go on after it. Every function accepts NULL for
 * a value, and none returns a NULL message, part or tool: when memory runs out, that is a spare one
 * which is thrown away. So formats need no checks. */
#ifndef LLMW_REQUEST_DECODER_H
#define LLMW_REQUEST_DECODER_H

#include "base/map.h"
#include "request/chat.h"
#include "json/document.h"

/* Bits for the types that a member may have. */
enum {
  LLMW_A_BOOLEAN = 1 << LLMW_JSON_FALSE | 1 << LLMW_JSON_TRUE,
  LLMW_A_NUMBER = 1 << LLMW_JSON_NUMBER,
  LLMW_A_STRING = 1 << LLMW_JSON_STRING,
  LLMW_A_LIST = 1 << LLMW_JSON_ARRAY,
  LLMW_AN_OBJECT = 1 << LLMW_JSON_OBJECT,
  LLMW_ANY_VALUE = LLMW_A_BOOLEAN | LLMW_A_NUMBER | LLMW_A_STRING | LLMW_A_LIST | LLMW_AN_OBJECT
};

enum {
  LLMW_REQUEST_DEEPEST = 256,
  LLMW_REQUEST_MOST_COPIED_BYTES = 64 << 20,
  LLMW_REQUEST_MOST_ITEMS = 400000 /* Messages, parts and tools together. */
};

/* Zero-initialise it, but for `chat`, which starts as LLMW_EMPTY_CHAT. */
typedef struct llmw_decoder {
  llmw_chat chat;
  const char *subject;  /* What a refusal calls the whole body; NULL for "The request". */
  llmw_dialect dialect; /* Of the format; unknown for a page's. */
  llmw_string path;     /* Of the URL, with its query. May be empty. */
  bool wants_stream;
  llmw_buffer context; /* Members for the response's writer, with commas between. */

  llmw_arena arena;
  llmw_document body;
  size_t body_len;
  uint8_t *uses;         /* By a value's index in `body`. */
  llmw_buffer documents; /* Of llmw_document: the JSON texts inside the body. */
  llmw_map seen;
  size_t item_count;
  size_t copied_bytes;
  llmw_buffer envelope_parts; /* Of llmw_json *, for the answer that is being read. */
  llmw_json *envelope;        /* The first of that answer's. */
  void (*end_message)(struct llmw_decoder *decoder); /* Set while there is one to open. */
  llmw_buffer warnings;
  size_t warning_count;
  llmw_string error;

  llmw_message spare_message;
  llmw_content spare_part;
  llmw_tool spare_tool;
} llmw_decoder;

/* ---- The body, and what is wrong with it (decoder.c) ----------------------------------------- */

/* Returns the root, or NULL after a refusal. `json` must outlive the decoder. */
llmw_json *llmw_parse_body(llmw_decoder *decoder, llmw_string json, size_t max_depth);

/* A JSON text from inside the body, or one made from it; NULL if it is not JSON. `json` must
 * outlive the decoder, as the value does. */
llmw_json *llmw_parse_text(llmw_decoder *decoder, llmw_string json);

/* In `sentence`, '@' stands for the place of `value`, such as messages[2].role, and '%' for the
 * value itself. */
void llmw_refuse(llmw_decoder *decoder, llmw_json *value, const char *sentence);
void llmw_note(llmw_decoder *decoder, llmw_json *value, const char *sentence);

bool llmw_decoder_lacks_memory(const llmw_decoder *decoder);
void llmw_decoder_free(llmw_decoder *decoder);

/* ---- Taking members (members.c) -------------------------------------------------------------- */

/* `key` is a key, or several joined by '|'. Null counts as absent, and gives NULL; so does a value
 * of another type, which is refused. Of an object, only what is taken from it counts as taken. */
llmw_json *llmw_take(llmw_decoder *decoder, llmw_json *object, const char *key, unsigned types);
llmw_json *llmw_require(llmw_decoder *decoder, llmw_json *object, const char *key, unsigned types);

/* The same, for an object that is used as it is, such as a schema. */
llmw_json *llmw_take_whole(llmw_decoder *decoder, llmw_json *object, const char *key,
                           unsigned types);

/* Refuses a value, such as a list's item, that has none of the types. Returns it, or NULL. */
llmw_json *llmw_expect(llmw_decoder *decoder, llmw_json *value, unsigned types);

llmw_string llmw_take_string(llmw_decoder *decoder, llmw_json *object, const char *key);
llmw_quoted llmw_take_text(llmw_decoder *decoder, llmw_json *object, const char *key);
llmw_switch llmw_take_switch(llmw_decoder *decoder, llmw_json *object, const char *key);

/* Takes the member only if it is one of `words` (see base/text.h), and returns whether it is. */
bool llmw_take_word(llmw_decoder *decoder, llmw_json *object, const char *key, const char *words);

/* The list of messages, which may also be the whole body. */
llmw_json *llmw_take_history(llmw_decoder *decoder, llmw_json *body, const char *key,
                             unsigned types);

/* Whether a member has been left, and is more than null or an empty list. */
bool llmw_is_left(const llmw_decoder *decoder, llmw_json *member);

/* Gives back a member, or leaves one item of a list that was taken, such as a server's tool. */
void llmw_leave(llmw_decoder *decoder, llmw_json *value);

/* Leaves what has not been taken from one item of a list that was taken. */
void llmw_leave_rest(llmw_decoder *decoder, llmw_json *item);

/* Counts a member as taken, with all that is in it. */
void llmw_use_whole(llmw_decoder *decoder, llmw_json *value);

/* All that has been left in `object` and in the objects taken from it; or `object` itself. */
llmw_native llmw_rest_of(llmw_decoder *decoder, llmw_json *object);
llmw_native llmw_all_of(llmw_decoder *decoder, llmw_json *object);

/* The members of both. */
llmw_native llmw_join_natives(llmw_decoder *decoder, llmw_native first, llmw_native second);

/* ---- Parameters and tools (take_parameters.c) ------------------------------------------------ */

void llmw_take_model(llmw_decoder *decoder, llmw_json *object, const char *key);
void llmw_take_number(llmw_decoder *decoder, llmw_json *object, const char *key,
                      llmw_number_parameter parameter);
void llmw_take_limit(llmw_decoder *decoder, llmw_json *object, const char *key);
void llmw_take_budget(llmw_decoder *decoder, llmw_json *object, const char *key);
void llmw_take_stops(llmw_decoder *decoder, llmw_json *object, const char *key, unsigned types);

/* Takes one of the known efforts, in any case, and returns whether there was one. */
bool llmw_take_effort(llmw_decoder *decoder, llmw_json *object, const char *key);

/* Takes the tool's `name` from `object`. `space` may be empty. */
llmw_tool *llmw_add_tool(llmw_decoder *decoder, llmw_json *object, llmw_string space);
bool llmw_has_tool(const llmw_decoder *decoder, llmw_string space, llmw_string name);

/* Once the tools have been read. `place` is the choice; for LLMW_CHOICE_NAMED, the tool's name. */
void llmw_choose_tools(llmw_decoder *decoder, llmw_tool_choice choice, llmw_json *place);

/* ---- Messages (take_messages.c) -------------------------------------------------------------- */

/* Counts one more item against the limit, and allocates it. Returns NULL past the limit. */
void *llmw_new_item(llmw_decoder *decoder, size_t size);

/* Counts bytes that the body holds once and the request many times. Returns false past the limit.
 */
bool llmw_count_copy(llmw_decoder *decoder, size_t len);

/* A new answer has the decoder's dialect. */
llmw_message *llmw_add_message(llmw_decoder *decoder, llmw_role role);

/* An item of the history that only its own dialect understands, such as a change of settings. */
void llmw_add_native_message(llmw_decoder *decoder, llmw_role role, llmw_json *item);

/* The last message if it has that role, else a new one. */
llmw_message *llmw_current_message(llmw_decoder *decoder, llmw_role role);

llmw_content *llmw_add_part(llmw_decoder *decoder, llmw_message *message, llmw_content_kind kind);
llmw_content *llmw_add_text_part(llmw_decoder *decoder, llmw_message *message, llmw_json *text);

/* ---- Files (take_files.c) -------------------------------------------------------------------- */

/* It is not empty, and no URL. The stored form takes no other. */
bool llmw_may_be_base64(llmw_quoted data);

/* `link` is a data URL, another URL or the id of an upload. Where neither it nor `name` tells the
 * type, that is `usual_type`. */
llmw_content *llmw_add_linked_file(llmw_decoder *decoder, llmw_message *message, llmw_json *link,
                                   llmw_string name, llmw_string usual_type);

/* `holder` has the file's base64 as "data", and its type under `type_key`. */
llmw_content *llmw_add_inline_file(llmw_decoder *decoder, llmw_message *message, llmw_json *holder,
                                   const char *type_key);

/* A file whose content is text, which it encodes. */
llmw_content *llmw_add_text_file(llmw_decoder *decoder, llmw_message *message, llmw_json *text);

/* ---- Signatures (open_envelope.c) ------------------------------------------------------------ */

/* Returns whether `value` is one of this library's envelopes. The last message, an answer, then
 * gets what it holds, once all of its parts have been read. Any other signature is the format's own
 * dialect's. */
bool llmw_take_envelope(llmw_decoder *decoder, llmw_json *value);

/* Whether `value` is an answer's first envelope, though the last message has had one. */
bool llmw_begins_another_answer(llmw_decoder *decoder, llmw_json *value);

#endif
