/* Writing a request:
 *
 *   messages -> pieces (history.c, parts.c) -> turns (turns.c) -> body (request.c)
 *   parameters -> the values of the body (parameters.c, tools.c, reasoning.c)
 *
 * The rules that all APIs have for a history are applied once, on the way to pieces. A dialect is
 * then little more than the templates (template.h) of its pieces, turns and body. */
#ifndef LLMW_REQUEST_ENCODER_H
#define LLMW_REQUEST_ENCODER_H

#include "base/dialect_list.h"
#include "base/map.h"
#include "request/capabilities.h"
#include "request/providers.h"
#include "json/document.h"

#define LLMW_SET LLMW_LITERAL("true") /* A flag among llmw_values. */

typedef enum llmw_role {
  LLMW_ROLE_SYSTEM,
  LLMW_ROLE_USER,
  LLMW_ROLE_ASSISTANT,
  LLMW_ROLE_TOOL,
  LLMW_ROLES
} llmw_role;

extern const char *const llmw_role_names[LLMW_ROLES];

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
  LLMW_PIECE_APPROVAL, /* Of a call that the server is to make. */
  LLMW_PIECE_KINDS
} llmw_piece_kind;

enum {
  LLMW_IMAGES_AND_DOCUMENTS = 1 << LLMW_PIECE_IMAGE | 1 << LLMW_PIECE_DOCUMENT,
  LLMW_ALL_FILES = LLMW_IMAGES_AND_DOCUMENTS | 1 << LLMW_PIECE_AUDIO | 1 << LLMW_PIECE_VIDEO
};

enum {
  LLMW_DEFAULT_ANSWER_TOKENS = 4096 /* Where a limit is required. Every model allows this many. */
};

/* What a template can name. A value that does not apply is empty. */
typedef struct llmw_values {
  llmw_json *json; /* Where all other names are looked up. */
  llmw_string text;
  llmw_string thinking; /* A turn's text; a flag on media; disabled, enabled or adaptive. */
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
  llmw_string items; /* This and the next three are lists without their brackets. */
  llmw_string files; /* Those of a result's items that are not text. */
  llmw_string system;
  llmw_string tools;
  llmw_string schema;       /* Of a tool or the response format, as the API takes it. */
  llmw_string strict;       /* The same; true or false. */
  llmw_string strict_tools; /* This and the rest are for the body. */
  llmw_string choice;       /* AUTO, NONE or REQUIRED, which may come with a `name`. */
  llmw_string effort;
  llmw_string budget;
  llmw_string limit;    /* On output tokens. */
  llmw_string settings; /* Members. */
  llmw_string stream;   /* Set if the answer is to be streamed. */
} llmw_values;

/* One part of one message that will be sent. */
typedef struct llmw_piece {
  llmw_piece_kind kind;
  llmw_role role;
  size_t message;
  llmw_values values;
  llmw_string rendered; /* Its JSON in the dialect. */
  bool ends_cache;
} llmw_piece;

typedef struct llmw_pieces {
  llmw_piece *first;
  llmw_piece *end;
} llmw_pieces;

#define LLMW_EACH_PIECE(piece, pieces)                                                             \
  for (llmw_piece *piece = (pieces).first; piece != (pieces).end; piece++)

typedef enum llmw_piece_action {
  LLMW_PIECE_KEEP,
  LLMW_PIECE_SKIP, /* Another piece already includes it. */
  LLMW_PIECE_DROP  /* With a warning. */
} llmw_piece_action;

typedef enum llmw_schema_use {
  LLMW_SCHEMA_TOOL,
  LLMW_SCHEMA_STRICT_TOOL,
  LLMW_SCHEMA_FORMAT,
  LLMW_SCHEMA_STRICT_FORMAT,
  LLMW_SCHEMA_USES
} llmw_schema_use;

typedef struct llmw_encoder llmw_encoder;

typedef struct llmw_request_dialect {
  const char *path;        /* '*' stands for the model's name. */
  const char *stream_path; /* NULL if it is the same. */

  /* All of its templates, which tests/c/templates.c checks. */
  const char *pieces[LLMW_PIECE_KINDS]; /* Without one, or if it fails, a piece is left out. */
  const char *turns[LLMW_ROLES];        /* Of $items, and of $text if that is all there is. */
  const char *tool;
  const char *unavailable_tool; /* Where a tool that the history calls must be declared. */
  const char *cache_mark;       /* A piece, which is $block, with a mark. $name is its role. */
  const char *settings;         /* The members of the body that a provider may write otherwise. */
  const char *body;

  /* Each may be NULL. The first sees a piece before its template does. The second renders a role's
   * turn from other values than the usual. The third sees the body's values, and may change the
   * path and headers. */
  llmw_piece_action (*adapt_piece)(llmw_encoder *encoder, llmw_piece *piece);
  void (*write_turn[LLMW_ROLES])(llmw_encoder *encoder, llmw_buffer *out, llmw_pieces turn);
  void (*adapt_body)(llmw_encoder *encoder, llmw_values *body);

  uint32_t capabilities;
  const char *server_calls; /* Words: the types of block whose result is a later block. */
  const char *name_marks;   /* The punctuation that a tool's name may have; NULL for any. */
  uint8_t schema_rules[LLMW_SCHEMA_USES]; /* See schema.h. */
  uint8_t result_files;                   /* A bit for each kind of piece that a result can hold. */
  uint16_t least_budget;                  /* Not 0 where a budget also needs a limit. */
  uint8_t longest_id;                     /* 0 if calls need no ids. */
  bool alternates;          /* $system is separate; adjacent messages of a role are one turn. */
  bool has_one_system_text; /* $system is separate, and one piece. */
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
  /* The union hides from Clang 14 that this type and the dialect's refer to each other. Otherwise
   * files disagree on it, and calls between them are not optimised: 400 bytes of gzipped wasm. */
  union {
    const void *untyped_dialect;
    const llmw_request_dialect *dialect;
  };
  llmw_endpoint endpoint; /* Zeros without a provider. */
  uint32_t capabilities;
  llmw_string server; /* The name of the provider, or else of the dialect. */
  llmw_json *request;
  llmw_string model;
  llmw_json *passages; /* Of the message being read. */
  size_t message;      /* The index that warnings name, or LLMW_NOT_FOUND. */

  llmw_buffer pieces;   /* Of llmw_piece. */
  size_t nested_pieces; /* How many have gone into results. */
  size_t schema_growth; /* The bytes that rewriting has added to its schemas. */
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
  return encoder->capabilities & capability;
}

static inline bool llmw_has_rule(const llmw_encoder *encoder, uint32_t rule) {
  return encoder->endpoint.rules & rule;
}

/* ---- encoder.c. A failed allocation sets a flag and gives empty results. ------------------- */

/* Takes over `buffer`. Its text lasts as long as the encoder. */
llmw_string llmw_keep(llmw_encoder *encoder, llmw_buffer *buffer);
llmw_string llmw_keep_joined(llmw_encoder *encoder, const char *prefix, llmw_string text);
llmw_string llmw_keep_number(llmw_encoder *encoder, int64_t number);

/* Whether it is more than absent, null, false or an empty list. */
bool llmw_is_set(const llmw_json *value);

/* NULL if `text` is not JSON. The value lasts until the next call. */
llmw_json *llmw_parse_scratch(llmw_encoder *encoder, llmw_string text);

/* `text` on one line if it is a JSON object; else empty. */
llmw_string llmw_object_text(llmw_encoder *encoder, llmw_string text);

enum {
  LLMW_SEEN_WARNING = 1,
  LLMW_SEEN_TOOL,
  LLMW_SEEN_APPROVAL_REQUEST,
  LLMW_SEEN_CALL_ID /* And up. */
};

/* Whether this is the first call with this `scope` and `text`. */
bool llmw_is_new(llmw_encoder *encoder, uint64_t scope, llmw_string text);
bool llmw_was_seen(const llmw_encoder *encoder, uint64_t scope, llmw_string text);

/* In `sentence`, '%' stands for `subject` in quotes, '^' for it bare, and '@' for the server. */
void llmw_warn_about(llmw_encoder *encoder, const char *sentence, llmw_string subject);
void llmw_warn(llmw_encoder *encoder, const char *sentence);
void llmw_reject(llmw_encoder *encoder, const char *sentence, llmw_string subject);
void llmw_warn_unsupported(llmw_encoder *encoder, const char *parameter);

/* Warns of each member of `object` that is set and is not among `known` (words). */
void llmw_warn_unknown(llmw_encoder *encoder, llmw_json *object, const char *known);

llmw_pieces llmw_all_pieces(const llmw_encoder *encoder);
void llmw_encoder_free(llmw_encoder *encoder);

/* ---- The stages ------------------------------------------------------------------------------ */

llmw_role llmw_role_of(llmw_json *message);       /* history.c; LLMW_ROLES if unknown. */
void llmw_select_provider(llmw_encoder *encoder); /* providers.c */
uint32_t llmw_model_lacks(llmw_string dialect, llmw_string model);  /* models.c: capabilities. */
void llmw_set_parameters(llmw_encoder *encoder, llmw_values *body); /* parameters.c */
void llmw_set_reasoning(llmw_encoder *encoder, llmw_values *body);  /* reasoning.c */
void llmw_set_tools(llmw_encoder *encoder, llmw_values *body);      /* tools.c */
llmw_json *llmw_find_tool(const llmw_encoder *encoder, llmw_string name); /* tools.c */
void llmw_read_history(llmw_encoder *encoder);                            /* history.c */
void llmw_mark_cache(llmw_encoder *encoder);                              /* cache.c */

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
