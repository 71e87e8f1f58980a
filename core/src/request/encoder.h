/* Writing a request:
 *
 *   messages -> pieces (history.c, parts.c) -> turns (turns.c) -> body (request.c)
 *
 * The rules that all APIs have for a history are applied once, on the way to pieces. A dialect is
 * then little more than the templates (template.h) of its pieces, turns and body. */
#ifndef LLMW_REQUEST_ENCODER_H
#define LLMW_REQUEST_ENCODER_H

#include "base/dialect_list.h"
#include "base/map.h"
#include "json/document.h"

#define LLMW_SET LLMW_LITERAL("true") /* A flag among llmw_values. */

typedef enum llmw_role {
  LLMW_ROLE_SYSTEM,
  LLMW_ROLE_USER,
  LLMW_ROLE_ASSISTANT,
  LLMW_ROLE_TOOL,
  LLMW_ROLES
} llmw_role;

typedef enum llmw_piece_kind {
  LLMW_PIECE_SYSTEM,
  LLMW_PIECE_PROMPT, /* This and the next four are the user's. */
  LLMW_PIECE_IMAGE,
  LLMW_PIECE_AUDIO,
  LLMW_PIECE_VIDEO,
  LLMW_PIECE_DOCUMENT,
  LLMW_PIECE_TEXT, /* From here to the calls, the model's. */
  LLMW_PIECE_REFUSAL,
  LLMW_PIECE_THINKING,
  LLMW_PIECE_MEDIA,
  LLMW_PIECE_BLOCK,
  LLMW_PIECE_CALL,
  LLMW_PIECE_RESULT,
  LLMW_PIECE_KINDS
} llmw_piece_kind;

/* What a template can name. A value that does not apply is empty. */
typedef struct llmw_values {
  llmw_json *json; /* Where all other names are looked up. */
  llmw_string text;
  llmw_string thinking; /* Of a whole turn. */
  llmw_string id;
  llmw_string name;      /* Of a tool, a block's type, or the key that thinking came under. */
  llmw_string arguments; /* A call's JSON text, exact. */
  llmw_string args;      /* The same as an object. */
  llmw_string custom;    /* Set on a custom call of this dialect, and on its result. */
  llmw_string failed;    /* Set on an error result, and on its call. */
  llmw_string signature;
  llmw_string redacted; /* Hidden thinking. */
  llmw_string fields;   /* An object: the provider's other members. */
  llmw_string block;    /* An object. */
  llmw_string mime;
  llmw_string format; /* A file's extension. */
  llmw_string data;   /* Base64. */
  llmw_string uri;    /* Any link; also `url` if it is on the web, or `id` if it names an upload. */
  llmw_string url;
  llmw_string label; /* For a file: a name that any API takes. */
  llmw_string items; /* This and the next two are lists without their brackets. */
  llmw_string system;
  llmw_string tools;
  llmw_string limit;  /* On output tokens, where the API demands one. */
  llmw_string stream; /* Set if the answer is to be streamed. */
} llmw_values;

/* One part of one message that will be sent. */
typedef struct llmw_piece {
  llmw_piece_kind kind;
  llmw_role role;
  size_t message;
  llmw_values values;
  llmw_string rendered; /* Its JSON in the dialect. */
} llmw_piece;

typedef struct llmw_pieces {
  llmw_piece *first;
  llmw_piece *end;
} llmw_pieces;

#define LLMW_EACH_PIECE(piece, pieces)                                                             \
  for (llmw_piece *piece = (pieces).first; piece != (pieces).end; piece++)

/* What a dialect can express. A request that asks for more gets a warning. */
enum {
  LLMW_CAN_TOP_K = 1 << 0,
  LLMW_CAN_PENALTIES = 1 << 1,
  LLMW_CAN_STOP = 1 << 2,
  LLMW_CAN_CHOOSE_REQUIRED = 1 << 3,
  LLMW_CAN_CHOOSE_NONE = 1 << 4,
  LLMW_CAN_JSON_MODE = 1 << 5,   /* JSON without a schema. */
  LLMW_CAN_FLAG_ERRORS = 1 << 6, /* Else "Error: " is put before the text of an error result. */
  LLMW_CAN_CITATIONS = 1 << 7    /* As the $items of a text. */
};

typedef struct llmw_encoder llmw_encoder;

typedef struct llmw_request_dialect {
  const char *path;        /* '*' stands for the model's name. */
  const char *stream_path; /* NULL if it is the same. */

  /* All of its templates, which tests/c/templates.c checks. */
  const char *pieces[LLMW_PIECE_KINDS]; /* Without one, or if it fails, a piece is left out. */
  const char *turns[LLMW_ROLES];        /* Of $items, and of $text if that is all there is. */
  const char *tool;
  const char *unavailable_tool; /* Where a tool that the history calls must be declared. */
  const char *body;

  /* Each may be NULL. The first sees a piece before its template does, and returns false if another
   * piece already includes it. The second renders a role's turn from other values than the usual.
   * The third sees the body's values, and may change the path and headers. */
  bool (*adapt_piece)(llmw_encoder *encoder, llmw_piece *piece);
  void (*write_turn[LLMW_ROLES])(llmw_encoder *encoder, llmw_buffer *out, llmw_pieces turn);
  void (*adapt_body)(llmw_encoder *encoder, llmw_values *body);

  uint32_t capabilities;
  const char *server_calls; /* Words: the types of block whose result is a later block. */
  uint8_t longest_id;       /* 0 if calls need no ids. */
  bool alternates;          /* $system is separate; adjacent messages of a role are one turn. */
  bool rejects_blank_text;
  bool rejects_final_thinking;
} llmw_request_dialect;

#define LLMW_DECLARE_REQUEST(id, name, module, request) extern const llmw_request_dialect request;
LLMW_DIALECTS(LLMW_DECLARE_REQUEST) /* NOLINT(readability-redundant-declaration) */

/* NULL if requests are not written in `dialect` (dialects.c). */
const llmw_request_dialect *llmw_request_dialect_of(llmw_dialect dialect);

/* The names of those in which they are, as "a, b or c". */
llmw_string llmw_request_dialect_names(llmw_encoder *encoder);

struct llmw_encoder {
  llmw_dialect target;
  const llmw_request_dialect *dialect;
  llmw_json *request;
  llmw_string model;
  size_t message; /* The index that warnings name, or LLMW_NOT_FOUND. */

  llmw_buffer pieces; /* Of llmw_piece. */
  llmw_map seen;
  llmw_document scratch;
  llmw_buffer kept; /* Of llmw_buffer. */

  const char *path;
  llmw_buffer headers;
  llmw_buffer warnings;
  llmw_string error;
  bool is_out_of_memory;
};

static inline bool llmw_can(const llmw_encoder *encoder, uint32_t capability) {
  return encoder->dialect->capabilities & capability;
}

/* ---- encoder.c. A failed allocation sets a flag and gives empty results, so callers go on. ----
 */

/* Takes over `buffer`. Its text lasts as long as the encoder. */
llmw_string llmw_keep(llmw_encoder *encoder, llmw_buffer *buffer);
llmw_string llmw_keep_joined(llmw_encoder *encoder, const char *prefix, llmw_string text);

/* NULL if `text` is not JSON. The value lasts until the next call. */
llmw_json *llmw_parse_scratch(llmw_encoder *encoder, llmw_string text);

/* `text` on one line if it is a JSON object; else empty. */
llmw_string llmw_object_text(llmw_encoder *encoder, llmw_string text);

enum {
  LLMW_SEEN_WARNING = 1,
  LLMW_SEEN_TOOL,
  LLMW_SEEN_CALL_ID /* And up. */
};

/* Whether this is the first call with this `scope` and `text`. */
bool llmw_is_new(llmw_encoder *encoder, uint64_t scope, llmw_string text);

/* In `sentence`, '%' stands for `subject` in quotes, '^' for it without, and '@' for the dialect.
 */
void llmw_warn(llmw_encoder *encoder, const char *sentence, llmw_string subject);
void llmw_reject(llmw_encoder *encoder, const char *sentence, llmw_string subject);

llmw_pieces llmw_all_pieces(const llmw_encoder *encoder);
void llmw_encoder_free(llmw_encoder *encoder);

/* ---- The stages ------------------------------------------------------------------------------ */

void llmw_check_request(llmw_encoder *encoder);       /* checks.c */
llmw_role llmw_role_of(llmw_json *message);           /* checks.c; LLMW_ROLES if unknown. */
void llmw_read_history(llmw_encoder *encoder);        /* history.c */
llmw_string llmw_render_tools(llmw_encoder *encoder); /* parameters.c */
void llmw_warn_unsupported_parameters(llmw_encoder *encoder);

/* Sets the body's $items and $system (turns.c). */
void llmw_write_turns(llmw_encoder *encoder, llmw_values *body);

/* These two join the pieces of one kind whose name is among `names` (words; "*" for all). */
llmw_string llmw_join_texts(llmw_encoder *encoder, llmw_pieces pieces, llmw_piece_kind kind,
                            const char *names);
llmw_string llmw_join_json(llmw_encoder *encoder, llmw_pieces pieces, llmw_piece_kind kind,
                           const char *names);

/* Adds `json`, which may be empty, to a list (turns.c). */
void llmw_add_item(llmw_buffer *list, llmw_string json);

/* Objects are merged, lists are joined, null removes, and any other value replaces (merge.c). */
void llmw_write_merged(llmw_buffer *out, llmw_json *base, llmw_json *extra);

#endif
