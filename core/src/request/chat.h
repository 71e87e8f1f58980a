/* A request as typed values: what every format's read_request.c gives, and every write_request.c
 * is written from. Once it has been read, nothing changes it. Its strings point into the body that
 * it was read from, or into the decoder's arena. What is absent is zero, or -1 for a count. */
#ifndef LLMW_REQUEST_CHAT_H
#define LLMW_REQUEST_CHAT_H

#include "json/quoted.h"

typedef enum llmw_role {
  LLMW_ROLE_SYSTEM,
  LLMW_ROLE_USER,
  LLMW_ROLE_ASSISTANT,
  LLMW_ROLE_TOOL,
  LLMW_ROLES
} llmw_role;

extern const char *const llmw_role_names[LLMW_ROLES];

typedef enum llmw_switch {
  LLMW_UNSET,
  LLMW_OFF,
  LLMW_ON
} llmw_switch;

/* Leaves the member out if it is unset. */
void llmw_write_switch(llmw_buffer *out, const char *key, llmw_switch value);

/* What a client sent that has no place here. It goes only to its own dialect, where it adds members
 * and never replaces one. */
typedef struct llmw_native {
  llmw_dialect dialect;
  llmw_string json; /* An object. */
} llmw_native;

typedef enum llmw_content_kind {
  LLMW_CONTENT_TEXT,
  LLMW_CONTENT_THINKING,
  LLMW_CONTENT_REFUSAL,
  LLMW_CONTENT_TRANSCRIPT,
  LLMW_CONTENT_FILE,
  LLMW_CONTENT_CALL,
  LLMW_CONTENT_BLOCK, /* In an answer: one that only its provider understands. */
  LLMW_CONTENT_NATIVE /* The same from a user or a tool. `native` is all of it. */
} llmw_content_kind;

typedef struct llmw_file {
  llmw_string mime_type;
  llmw_quoted data; /* Base64. */
  llmw_string uri;  /* A URL, or the id of an upload. */
  llmw_string name;
} llmw_file;

/* Whether a file's `uri` is one that only the provider, with the server's key, can read. */
static inline bool llmw_is_upload(llmw_string uri) {
  return uri.len && (!llmw_text_is_like(uri, "http:*|https:*|data:*") ||
                     llmw_text_is_like(uri, "https://generativelanguage.googleapis.com/*"));
}

typedef struct llmw_call {
  llmw_string id;
  llmw_string name;
  llmw_string space;     /* Its tool's namespace. */
  llmw_string arguments; /* As the model wrote them. */
  llmw_quoted approval_token;
  bool is_custom;
  bool is_invalid;
} llmw_call;

typedef struct llmw_block_content {
  llmw_string type;
  llmw_string json;
  bool is_incomplete;
} llmw_block_content;

/* One part of a message. docs/formats.md describes the members. */
typedef struct llmw_content {
  struct llmw_content *next;
  llmw_content_kind kind;
  llmw_quoted text;
  llmw_file file;
  llmw_call call;
  llmw_block_content block;

  llmw_quoted signature;
  llmw_string provider_key;
  llmw_string provider_fields; /* JSON text, which nobody has checked. So is `block.json`. */
  llmw_string citations;       /* The provider's own: JSON objects with commas between. */
  llmw_native native;
  bool is_thought; /* Of a file or a block. */
  bool is_redacted;
  bool is_discarded;
  bool ends_cache;
} llmw_content;

typedef struct llmw_message {
  struct llmw_message *next;
  llmw_role role;
  size_t index;
  llmw_content *parts;
  llmw_content *last_part;
  llmw_string id; /* The application's own; of a tool's message, its call's. */
  llmw_native native;
  bool is_native;      /* It has no parts, and `native` is all of it. */
  llmw_json *metadata; /* The application's own. */
  llmw_json *stored;   /* Where it was read from the stored form, that. */
  bool ends_cache;

  /* An answer: who wrote it. */
  llmw_dialect dialect;
  llmw_dialect wrapped_dialect;
  llmw_string model;

  /* A tool's message. Its parts follow its text. */
  llmw_quoted text;
  llmw_string tool_name;
  llmw_string output; /* JSON. */
  llmw_switch approval;
  bool is_error;
} llmw_message;

typedef struct llmw_tool {
  struct llmw_tool *next;
  llmw_string name;
  llmw_string space;
  llmw_quoted space_description;
  llmw_quoted description;
  llmw_json *schema;
  llmw_switch strict;
  bool is_custom; /* It takes free text, which may have a grammar. */
  llmw_string grammar_syntax;
  llmw_quoted grammar;
  llmw_native native;
} llmw_tool;

typedef enum llmw_tool_choice {
  LLMW_CHOICE_UNSET,
  LLMW_CHOICE_AUTO,
  LLMW_CHOICE_NONE,
  LLMW_CHOICE_REQUIRED,
  LLMW_CHOICE_NAMED
} llmw_tool_choice;

extern const char *const llmw_choice_names[LLMW_CHOICE_NAMED];

typedef enum llmw_effort {
  LLMW_EFFORT_UNSET,
  LLMW_EFFORT_NONE,
  LLMW_EFFORT_MINIMAL,
  LLMW_EFFORT_LOW,
  LLMW_EFFORT_MEDIUM,
  LLMW_EFFORT_HIGH,
  LLMW_EFFORT_XHIGH,
  LLMW_EFFORT_MAX,
  LLMW_EFFORTS
} llmw_effort;

extern const char *const llmw_effort_names[LLMW_EFFORTS];

/* The parameters that are passed on with the digits that they came with. */
typedef enum llmw_number_parameter {
  LLMW_TEMPERATURE,
  LLMW_TOP_P,
  LLMW_TOP_K,
  LLMW_FREQUENCY_PENALTY,
  LLMW_PRESENCE_PENALTY,
  LLMW_SEED,
  LLMW_NUMBER_PARAMETERS
} llmw_number_parameter;

extern const char *const llmw_number_names[LLMW_NUMBER_PARAMETERS];

typedef enum llmw_answer_type {
  LLMW_ANSWER_UNSET,
  LLMW_ANSWER_TEXT,
  LLMW_ANSWER_JSON
} llmw_answer_type;

typedef struct llmw_response_format {
  llmw_answer_type type;
  llmw_string name;
  llmw_json *schema;
  llmw_switch strict;
} llmw_response_format;

typedef struct llmw_stops {
  const llmw_quoted *texts; /* Not NULL if the list was given, even empty. */
  size_t count;
} llmw_stops;

/* Leaves the member out if there are none. */
void llmw_write_stops(llmw_buffer *out, const char *key, llmw_stops stops);

enum {
  LLMW_MILLION = 1000000
};

/* The size of a JSON number in millionths, rounded down and capped. */
int64_t llmw_millionths_of(llmw_string number);

typedef struct llmw_chat {
  llmw_message *messages;
  llmw_message *last_message;
  llmw_string model;

  llmw_string numbers[LLMW_NUMBER_PARAMETERS];
  int64_t max_output_tokens;
  llmw_stops stops;
  llmw_effort effort;
  int64_t budget_tokens;
  llmw_response_format format;
  bool caches_automatically;

  llmw_tool *tools;
  llmw_tool *last_tool;
  bool has_tool_list; /* Even an empty one. */
  llmw_tool_choice choice;
  llmw_string choice_name;
  llmw_switch parallel_calls;

  llmw_native native; /* Its dialect is set on every request that was decoded from an API's. */
} llmw_chat;

#define LLMW_EMPTY_CHAT ((llmw_chat){.max_output_tokens = -1, .budget_tokens = -1})

#define LLMW_EACH(type, item, first) for (const type *item = (first); item; item = item->next)

#endif
