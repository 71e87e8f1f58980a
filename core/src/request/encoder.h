/* Writing a request:
 *
 *   parameters and tools -> those that are sent (parameters.c, reasoning.c, tools.c)
 *   messages             -> pieces (history.c and the files that it calls)
 *
 * The rules that all APIs have are applied once, on the way. A format's write_request.c then only
 * spells out what is left. */
#ifndef LLMW_REQUEST_ENCODER_H
#define LLMW_REQUEST_ENCODER_H

#include "base/dialect_list.h"
#include "base/map.h"
#include "request/capabilities.h"
#include "request/chat.h"
#include "request/providers.h"
#include "json/document.h"
#include "json/write.h"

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
  LLMW_PIECE_APPROVAL,    /* Of a call that the server is to make. */
  LLMW_PIECE_NATIVE_PART, /* This and the next are written as the client sent them. */
  LLMW_PIECE_NATIVE_MESSAGE
} llmw_piece_kind;

enum {
  LLMW_IMAGES_AND_DOCUMENTS = 1 << LLMW_PIECE_IMAGE | 1 << LLMW_PIECE_DOCUMENT,
  LLMW_ALL_FILES = LLMW_IMAGES_AND_DOCUMENTS | 1 << LLMW_PIECE_AUDIO | 1 << LLMW_PIECE_VIDEO
};

enum {
  LLMW_DEFAULT_ANSWER_TOKENS = 4096 /* Where a limit is required. Every model allows this many. */
};

typedef struct llmw_piece llmw_piece;

typedef struct llmw_pieces {
  llmw_piece *first;
  llmw_piece *end;
} llmw_pieces;

#define LLMW_EACH_PIECE(piece, pieces)                                                             \
  for (llmw_piece *piece = (pieces).first; piece != (pieces).end; piece++)

typedef struct llmw_sent_file {
  llmw_string mime_type; /* In lower case, with no parameters. */
  llmw_string full_type; /* With those that say how to read it, such as a sample rate. */
  llmw_string format;    /* Its extension. */
  llmw_quoted data;      /* Base64. */
  llmw_string uri;       /* Any link; also `url` if it is on the web, or `id` if it is an upload. */
  llmw_string url;
  llmw_string id;
  llmw_string name;
  llmw_string label; /* A name that any API takes. */
} llmw_sent_file;

typedef struct llmw_sent_call {
  llmw_string id;
  llmw_string name;
  llmw_string space;
  llmw_string arguments; /* JSON text, exact. */
  llmw_string args;      /* The same as an object, on one line. Empty if the server has the call. */
  llmw_string input;     /* A custom call's free text. */
  bool is_custom;
  bool keeps_space; /* The API itself named its namespace. */
  bool has_failed;  /* Its result is an error. */
} llmw_sent_call;

/* One part of one message that will be sent. What does not apply is empty. */
struct llmw_piece {
  llmw_piece_kind kind;
  llmw_role role;
  size_t message;
  llmw_quoted text; /* Also of a text file, and all the text of a result. */
  llmw_sent_file file;
  llmw_sent_call call; /* Of a call, and of its result. */
  llmw_pieces content; /* Of a result that has more than text: all that is in it. */
  llmw_string output;  /* Of a result that is a JSON value. */

  llmw_quoted signature;
  llmw_quoted redacted; /* Hidden thinking. */
  llmw_string name;     /* A block's type, or the key that thinking came under. */
  llmw_string block;    /* A JSON object, as are the next three. */
  llmw_string fields;   /* The provider's other members. */
  llmw_string native;   /* The client's other members, of the part and of its message. */
  llmw_string message_native;
  llmw_string citations; /* JSON objects with commas between. */
  bool is_thought;
  bool ends_cache; /* Once the history is ready: it has a mark. */
};

/* A user's or a tool's. */
static inline bool llmw_is_file(const llmw_piece *piece) {
  return LLMW_ALL_FILES & 1U << piece->kind;
}

typedef struct llmw_sent_tool {
  const llmw_tool *declared;
  llmw_string name;
  llmw_string space; /* Empty unless the API has namespaces. */
  llmw_quoted description;
  llmw_string schema; /* Empty if it is sent as a custom tool. */
  llmw_switch strict;
  llmw_string native;
} llmw_sent_tool;

typedef enum llmw_thinking {
  LLMW_THINKING_UNSET,
  LLMW_THINKING_OFF,
  LLMW_THINKING_ADAPTIVE,
  LLMW_THINKING_BUDGET
} llmw_thinking;

/* The parameters as the API takes them. What it lacks is absent: empty, NULL or -1. */
typedef struct llmw_sent_parameters {
  llmw_string model;
  llmw_string numbers[LLMW_NUMBER_PARAMETERS];
  int64_t limit;
  llmw_stops stops;
  llmw_thinking thinking;
  const char *effort;
  int64_t budget;
  bool wants_json;
  llmw_string schema;
  llmw_string schema_name;
  llmw_switch strict;
  llmw_sent_tool *tools;
  size_t tool_count;
  bool has_strict_tools;
  llmw_tool_choice choice;
  const llmw_sent_tool *chosen; /* For LLMW_CHOICE_NAMED. */
  llmw_switch parallel_calls;
  bool stream;
} llmw_sent_parameters;

typedef enum llmw_piece_action {
  LLMW_PIECE_KEEP,
  LLMW_PIECE_SKIP, /* Another piece already includes it. */
  LLMW_PIECE_DROP  /* The API cannot take it. */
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
  const char *base_url;    /* The public one, as its SDK has it; NULL if there is none. */
  const char *key_header;  /* What goes before a key, such as "x-api-key: ". */
  const char *path;        /* '*' stands for the model's name. */
  const char *stream_path; /* NULL if it is the same. */

  /* Says whether the API takes a piece, which it may change first. */
  llmw_piece_action (*adapt_piece)(llmw_encoder *encoder, llmw_piece *piece);
  /* May be NULL. It may change the parameters, the path and the headers. */
  void (*prepare)(llmw_encoder *encoder);
  /* May be NULL. Adds what another API's model is to read for a client's native part, if any. */
  void (*add_native_text)(llmw_buffer *text, llmw_json *part);
  /* Writes the members of the body. */
  void (*write_body)(llmw_encoder *encoder, llmw_buffer *out);

  uint32_t capabilities;
  uint32_t rare_capabilities; /* Only for the models of models.c, and where a client uses them. */
  uint32_t rules;
  const char *server_calls;     /* Words: the types of block whose result is a later block. */
  const char *stored_history;   /* Words: the members that name a history which the server keeps. */
  const char *stored_items;     /* Words: the types of item that stand for a part of one. */
  const char *allowed_tools;    /* The path of a client's list of the only tools to be called. */
  const char *native_groups;    /* Words: a client's members that only group others. */
  const char *unmissed_natives; /* Words: a client's members and items that say nothing new. */
  const char *name_marks;       /* The punctuation that a tool's name may have; NULL for any. */
  uint8_t schema_rules[LLMW_SCHEMA_USES]; /* See schema/rewrite.h. */
  uint8_t result_files;                   /* A bit for each kind of piece that a result can hold. */
  uint16_t least_budget;                  /* Not 0 where a budget also needs a limit. */
  uint8_t longest_id;                     /* 0 if calls need no ids. */
  bool alternates;                        /* Adjacent messages of a role are one turn. */
  bool has_system_among_turns;            /* And so anywhere. */
  bool has_results_in_user_turns;
  bool has_namespaces;
  bool takes_approvals;
  bool takes_refusals;
  bool rejects_other_images; /* Than JPEG, PNG, GIF and WebP. */
  bool rejects_blank_text;
  bool rejects_final_thinking;
} llmw_request_dialect;

#define LLMW_DECLARE_REQUEST(id, name, module, request) extern const llmw_request_dialect request;
LLMW_DIALECTS(LLMW_DECLARE_REQUEST) /* NOLINT(readability-redundant-declaration) */

/* NULL if requests are not written in `dialect` (dialects.c). */
const llmw_request_dialect *llmw_request_dialect_of(llmw_dialect dialect);

/* The names of those in which they are, as "a, b or c". */
llmw_string llmw_request_dialect_names(llmw_encoder *encoder);

/* Where a request goes, and what its sender allows. */
typedef struct llmw_destination {
  llmw_dialect dialect;
  llmw_string provider;
  llmw_json *extra_body;
  int64_t ceiling; /* On output tokens; -1 for none. */
  bool stream;
  bool passes_through; /* A client's native members go to their own dialect. */
  bool may_rename;     /* The reader gets the tools, and changes their names back. */
  bool reads_markup;   /* It also needs all their schemas, to find calls in the text. */
} llmw_destination;

struct llmw_encoder {
  const llmw_chat *chat;
  llmw_destination to;
  const llmw_request_dialect *dialect;
  llmw_endpoint endpoint; /* Zeros without a provider. */
  uint32_t capabilities;
  uint32_t rules;
  int64_t most_output; /* That the model can give; -1 if it is not known. */
  llmw_string server;  /* The name of the provider, or else of the dialect. */
  bool is_passed_on;   /* The client wrote the request for this very API. */
  bool has_stored_history;
  bool must_not_store; /* A client said so, among members that are not sent. */
  size_t message;      /* The index that warnings name, or LLMW_NOT_FOUND. */

  llmw_sent_parameters sent;
  llmw_map tools;          /* Of llmw_sent_tool, by their declared names. */
  llmw_quoted instruction; /* A system text that says what a parameter could not. */
  llmw_buffer pieces;      /* Of llmw_piece. */
  llmw_pieces system;      /* This and the next divide the pieces, once they are ready. */
  llmw_pieces history;
  size_t nested_pieces; /* How many have gone into results. */
  size_t schema_growth; /* The bytes that inlining has added. */
  llmw_map seen;
  llmw_document scratch;
  llmw_arena arena;

  const char *path;
  size_t body_len;
  llmw_buffer headers;
  llmw_buffer warnings;
  llmw_string error;
  bool is_out_of_memory;
};

static inline bool llmw_can(const llmw_encoder *encoder, uint32_t capability) {
  return encoder->capabilities & capability;
}

static inline bool llmw_has_rule(const llmw_encoder *encoder, uint32_t rule) {
  return encoder->rules & rule;
}

/* ---- encoder.c. A failed allocation sets a flag and gives empty results. ------------------- */

/* Takes over `buffer`. Its text lasts as long as the encoder. */
llmw_string llmw_keep(llmw_encoder *encoder, llmw_buffer *buffer);
llmw_string llmw_keep_number(llmw_encoder *encoder, int64_t number);

/* NULL if `text` is not JSON. The value lasts until the next call. */
llmw_json *llmw_parse_scratch(llmw_encoder *encoder, llmw_string text);

/* `text` on one line if it is a JSON object; else empty. */
llmw_string llmw_object_text(llmw_encoder *encoder, llmw_string text);

enum {
  LLMW_SEEN_WARNING = 1,
  LLMW_SEEN_ALLOWED_TOOL,
  LLMW_SEEN_TOOL,
  LLMW_SEEN_APPROVAL_REQUEST,
  LLMW_SEEN_SERVER_RESULT,
  LLMW_SEEN_CALL_ID
};

/* Whether this is the first call with this `scope` and `text`. A scope is one of the above, or is
 * made of one and a number. */
bool llmw_is_new(llmw_encoder *encoder, uint64_t scope, llmw_string text);
bool llmw_was_seen(const llmw_encoder *encoder, uint64_t scope, llmw_string text);
static inline uint64_t llmw_scope_of(uint64_t scope, size_t number) {
  return scope | (uint64_t)(number + 1) << 32;
}

/* In `sentence`, '%' stands for `subject` in quotes, '^' for it bare, and '@' for the server. */
void llmw_warn_about(llmw_encoder *encoder, const char *sentence, llmw_string subject);
void llmw_warn(llmw_encoder *encoder, const char *sentence);
void llmw_reject(llmw_encoder *encoder, const char *sentence, llmw_string subject);
void llmw_warn_unsupported(llmw_encoder *encoder, const char *parameter);
/* The same, where it may be the model and not its API that lacks `capability`. */
void llmw_warn_lacking(llmw_encoder *encoder, const char *parameter, uint32_t capability);

llmw_pieces llmw_all_pieces(const llmw_encoder *encoder);
void llmw_encoder_free(llmw_encoder *encoder);

/* ---- The stages, in their order -------------------------------------------------------------- */

void llmw_select_provider(llmw_encoder *encoder); /* providers.c */
void llmw_select_model(llmw_encoder *encoder);    /* models.c */
void llmw_set_reasoning(llmw_encoder *encoder);   /* reasoning.c */
void llmw_set_parameters(llmw_encoder *encoder);  /* parameters.c */
void llmw_set_tools(llmw_encoder *encoder);       /* tools.c */
void llmw_set_history(llmw_encoder *encoder);     /* history.c */

/* `limit`, or the model's own if that is lower (reasoning.c). */
int64_t llmw_fit_limit(const llmw_encoder *encoder, int64_t limit);

/* Whether both names tell their maker, and the makers differ (models.c). */
bool llmw_is_other_vendor(llmw_string model, llmw_string other);

/* The tools as a reader needs them, to change back what was changed (tools.c). */
void llmw_write_reader_tools(llmw_encoder *encoder, llmw_buffer *out);

/* ---- natives.c ------------------------------------------------------------------------------- */

static inline bool llmw_sends_native(const llmw_encoder *encoder, llmw_native native) {
  return encoder->to.passes_through && native.dialect == encoder->to.dialect;
}

/* A client's upload is a stored id, which goes only where its other native members do. */
static inline bool llmw_is_barred_upload(const llmw_encoder *encoder, const llmw_content *part) {
  return part->native.dialect && llmw_is_upload(part->file.uri) &&
         !llmw_sends_native(encoder, part->native);
}

/* The members to send; else none, and a warning for each. */
llmw_string llmw_native_members(llmw_encoder *encoder, llmw_native native);

/* A client's own tool_choice, such as a list of allowed tools, says more than ours. */
bool llmw_sends_clients_choice(llmw_encoder *encoder);

/* Returns whether a client's list of allowed tools is not sent, so that only those tools may be.
 * Their names are then LLMW_SEEN_ALLOWED_TOOL. */
bool llmw_note_allowed_tools(llmw_encoder *encoder);

/* Warns, or refuses the request if the message stands for content. */
void llmw_leave_out_native_message(llmw_encoder *encoder, llmw_native native);

/* Notes a history that the server keeps, and refuses one that the request is not passed on to. */
void llmw_check_stored_history(llmw_encoder *encoder);

/* Refuses what a client could pass the sender's ceiling with: several answers, or another limit. */
void llmw_guard_ceiling(llmw_encoder *encoder);

/* ---- merge.c --------------------------------------------------------------------------------- */

/* Objects are merged and lists are joined. Where both have another value, that of `extra` wins and
 * null removes; or that of `base` wins. */
void llmw_write_overridden(llmw_buffer *out, llmw_json *base, llmw_json *extra);
void llmw_write_completed(llmw_buffer *out, llmw_json *base, llmw_json *extra);

#endif
