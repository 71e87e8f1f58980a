/* llmweave: reads the responses of LLM APIs (feed it bytes, pull chunks) and writes their requests.
 *
 * The library does no I/O and shares no state between objects: use each object from one thread at
 * a time, and separate objects from any threads. Enum values are ABI: they are appended, never
 * renumbered. Pointer arguments must not be NULL unless a comment allows it. */
#ifndef LLMWEAVE_H
#define LLMWEAVE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#if defined(__GNUC__) && !defined(__wasm__)
#define LLMW_API __attribute__((visibility("default")))
#else
#define LLMW_API
#endif

#ifdef __cplusplus
extern "C" {
#endif

/* Bytes with a length. Text is UTF-8, may hold NUL and is not NUL-terminated. */
typedef struct llmw_string {
  const char *data; /* May be NULL if `len` is 0. */
  size_t len;
} llmw_string;

/* The result of a call. What goes wrong with a response is not a status: see llmw_outcome. */
typedef enum llmw_status {
  LLMW_OK = 0,
  LLMW_NEED_INPUT = 1,
  LLMW_DONE = 2,
  LLMW_ERR_NOMEM = -1,
  LLMW_ERR_INVALID = -2 /* A bad argument, or a call that is not allowed in this state. */
} llmw_status;

typedef enum llmw_dialect {
  LLMW_DIALECT_UNKNOWN = 0, /* As an option: detect it from the bytes. */
  LLMW_DIALECT_OPENAI_CHAT = 1,
  LLMW_DIALECT_OPENAI_RESPONSES = 2,
  LLMW_DIALECT_OPENAI_REALTIME = 3,
  LLMW_DIALECT_ANTHROPIC = 4,
  LLMW_DIALECT_GEMINI = 5,
  LLMW_DIALECT_GEMINI_LIVE = 6,
  LLMW_DIALECT_BEDROCK = 7,
  LLMW_DIALECT_OLLAMA = 8,
  LLMW_DIALECT_COHERE = 9,
  LLMW_DIALECT_LLMWEAVE = 10, /* The JSON of chunks, as a relay sends it. */
  LLMW_DIALECT_GEMINI_INTERACTIONS = 11
} llmw_dialect;

typedef enum llmw_error_kind {
  LLMW_ERROR_NONE = 0,
  LLMW_ERROR_AUTHENTICATION = 1,
  LLMW_ERROR_PERMISSION = 2,
  LLMW_ERROR_NOT_FOUND = 3,
  LLMW_ERROR_INVALID_REQUEST = 4,
  LLMW_ERROR_CONTEXT_LENGTH = 5,
  LLMW_ERROR_CONTENT_FILTER = 6,
  LLMW_ERROR_RATE_LIMIT = 7,
  LLMW_ERROR_QUOTA = 8,
  LLMW_ERROR_OVERLOADED = 9,
  LLMW_ERROR_TIMEOUT = 10,
  LLMW_ERROR_SERVER = 11,
  LLMW_ERROR_NETWORK = 12,
  LLMW_ERROR_TRUNCATED = 13,
  LLMW_ERROR_MALFORMED = 14,
  LLMW_ERROR_LIMIT = 15,
  LLMW_ERROR_UNKNOWN = 16
} llmw_error_kind;

/* Static names as they appear in JSON, such as "openai-chat" and "rate_limit"; NULL for none. */
LLMW_API const char *llmw_dialect_name(llmw_dialect dialect);
LLMW_API const char *llmw_error_kind_name(llmw_error_kind kind);

/* ---- Reading a response ---------------------------------------------------------------------- */

typedef struct llmw_reader llmw_reader; /* One HTTP response body, or one socket's messages. */

typedef enum llmw_option {
  LLMW_OPTION_DIALECT = 0,           /* An llmw_dialect. */
  LLMW_OPTION_HTTP_STATUS = 1,       /* From 300 up, the body is an error; 101, a socket. */
  LLMW_OPTION_NOW_MS = 2,            /* Unix time, for a Retry-After date without a Date header. */
  LLMW_OPTION_THINK_TAGS = 3,        /* An llmw_think_tags. */
  LLMW_OPTION_FULL_PARSE = 4,        /* 1: parse every event in full. Slower; same results. */
  LLMW_OPTION_MAX_EVENT_BYTES = 5,   /* Default 64 MiB. A whole body is one event. */
  LLMW_OPTION_MAX_CONTENT_BYTES = 6, /* Default 256 MiB a response. */
  LLMW_OPTION_MAX_DEPTH = 7,         /* Of JSON. Default 256; at most 1000 takes effect. */
  LLMW_OPTION_MAX_PARTS = 8,         /* Default 100,000 a response. */
  LLMW_OPTION_MAX_CANDIDATES = 9,    /* Default 128. */
  LLMW_OPTION_TOOL_TAGS = 10 /* 1: markup for a tool call, in the text, is a call of any name. */
} llmw_option;

typedef enum llmw_think_tags {
  LLMW_THINK_TAGS_OFF = 0,
  LLMW_THINK_TAGS_ON = 1,  /* Text between <think> and </think>, and the like, is thinking. */
  LLMW_THINK_TAGS_OPEN = 2 /* The same, and the answer starts inside its thinking. */
} llmw_think_tags;

typedef enum llmw_chunk_type {
  LLMW_CHUNK_TEXT = 0, /* This and the next five have the next piece in `text`. */
  LLMW_CHUNK_THINKING = 1,
  LLMW_CHUNK_REFUSAL = 2,
  LLMW_CHUNK_TRANSCRIPT = 3,
  LLMW_CHUNK_TOOL_ARGUMENTS = 4,
  LLMW_CHUNK_INPUT_TRANSCRIPT = 5,
  LLMW_CHUNK_TOOL_CALL = 6,         /* A call to run; `text` is all of its arguments. */
  LLMW_CHUNK_INVALID_TOOL_CALL = 7, /* A call that was cut short or is not JSON: do not run it. */
  LLMW_CHUNK_PART = 8,              /* Media, a server tool's block, thinking with no text. */
  LLMW_CHUNK_PART_UPDATE = 9,       /* A signature or other fields that reached a part late. */
  LLMW_CHUNK_CITATION = 10,
  LLMW_CHUNK_CANCELLED_CALLS = 11,
  LLMW_CHUNK_USAGE = 12,
  LLMW_CHUNK_LAST = 13, /* Ends a turn; see llmw_reader_outcome. */
  /* Only a relay has these. `text` is a JSON object of the members named. */
  LLMW_CHUNK_TOOL_RESULT = 14, /* In a run: `toolResult`, a stored message. */
  LLMW_CHUNK_EVENT = 15,       /* In a run: `event` and `data`. */
  LLMW_CHUNK_METADATA = 16     /* `customMetadata`. */
} llmw_chunk_type;

typedef struct llmw_chunk {
  llmw_chunk_type type; /* Skip a type that you do not know. */
  uint32_t candidate;
  uint32_t part;         /* Index among the candidate's parts, where the chunk concerns one. */
  uint32_t call;         /* Index among the candidate's tool calls, for the three tool types. */
  llmw_string text;      /* Valid UTF-8, never cut inside a character. */
  llmw_string call_id;   /* For the three tool types. */
  llmw_string call_name; /* For the three tool types. */
  bool has_details;      /* Its JSON holds news beyond `text`, such as usage or a call's name. */
} llmw_chunk;

typedef enum llmw_finish_kind {
  LLMW_FINISH_NONE = 0, /* The turn is still open, has failed, or was stopped. */
  LLMW_FINISH_STOP = 1,
  LLMW_FINISH_LENGTH = 2,
  LLMW_FINISH_TOOL_EXECUTION = 3,
  LLMW_FINISH_CONTENT_FILTER = 4,
  LLMW_FINISH_OTHER = 5
} llmw_finish_kind;

/* How a turn ended, for candidate 0. A number that the provider did not give is -1. */
typedef struct llmw_outcome {
  llmw_finish_kind finish;
  bool interrupted;
  llmw_error_kind error;
  llmw_string error_message;
  bool retryable;
  int64_t retry_after_ms;
  int64_t input_tokens;  /* With cache reads and writes. */
  int64_t output_tokens; /* With reasoning. */
} llmw_outcome;

/* Returns NULL if memory runs out. */
LLMW_API llmw_reader *llmw_reader_new(void);

/* Accepts NULL. */
LLMW_API void llmw_reader_free(llmw_reader *reader);

/* Sets an option, before the first feed. Returns LLMW_OK, or LLMW_ERR_INVALID for an unknown option
 * or dialect, a negative value, or a reader that has been fed. Input past a limit ends the response
 * with LLMW_ERROR_LIMIT. */
LLMW_API llmw_status llmw_reader_set(llmw_reader *reader, llmw_option option, int64_t value);

/* The safe form of LLMW_OPTION_TOOL_TAGS: only markup for these tools is a call, and its values get
 * the types of their schemas. `json` is a request's `toolSpecifications`, and is copied. Returns
 * LLMW_OK, LLMW_ERR_NOMEM, or LLMW_ERR_INVALID if it is no JSON array or the reader has been fed.
 */
LLMW_API llmw_status llmw_reader_set_tool_tags(llmw_reader *reader, llmw_string json);

/* Changes back what a request had to change for its API: a tool's alias to its name and namespace,
 * a function with one string to a call in free text, and, for a strict tool, the null of an
 * optional property to its absence. `json` is what llmw_request_tools gives, and is copied.
 * Returns LLMW_OK, LLMW_ERR_NOMEM, or LLMW_ERR_INVALID if it is no JSON array or the reader has
 * been fed. */
LLMW_API llmw_status llmw_reader_set_tools(llmw_reader *reader, llmw_string json);

/* Notes the retry hints, rate limits and request id among "Name: value" lines, such as libcurl's
 * header callback gets. Call it any number of times, with whole lines. Returns LLMW_OK or
 * LLMW_ERR_NOMEM. */
LLMW_API llmw_status llmw_reader_add_headers(llmw_reader *reader, const char *lines, size_t len);

/* Copies `len` bytes of the body, cut anywhere. `bytes` may be NULL if `len` is 0. Bytes that
 * follow the end of the response are ignored. Returns LLMW_OK, LLMW_ERR_NOMEM, or LLMW_ERR_INVALID
 * after llmw_reader_end, llmw_reader_cancel or llmw_reader_fail. */
LLMW_API llmw_status llmw_reader_feed(llmw_reader *reader, const void *bytes, size_t len);

/* Three ways to say that no more bytes will come: the body ended, the user stopped it, or the
 * transport failed, usually with LLMW_ERROR_NETWORK or LLMW_ERROR_TIMEOUT. The first one counts.
 * Pull the remaining chunks afterwards. */
LLMW_API void llmw_reader_end(llmw_reader *reader);
LLMW_API void llmw_reader_cancel(llmw_reader *reader);
LLMW_API void llmw_reader_fail(llmw_reader *reader, llmw_error_kind kind, llmw_string message);

/* Stores the next chunk and returns LLMW_OK; else LLMW_NEED_INPUT, LLMW_DONE once nothing can
 * follow, or LLMW_ERR_NOMEM, which every later feed and pull returns too. The reader owns the
 * chunk's strings; they last until the next pull. */
LLMW_API llmw_status llmw_reader_next(llmw_reader *reader, llmw_chunk *chunk);

/* Stores all of the chunk just pulled, as JSON in the stored form (docs/formats.md). It lasts until
 * the next call on the reader. Returns LLMW_OK, LLMW_ERR_NOMEM, or LLMW_ERR_INVALID unless the
 * latest feed or pull was a pull that returned LLMW_OK. */
LLMW_API llmw_status llmw_reader_chunk_json(llmw_reader *reader, llmw_string *json);

/* Stores the aggregate of the latest turn's chunks pulled so far, as JSON in the stored form: the
 * final response once LLMW_CHUNK_LAST is among them. It lasts until the next call on the reader.
 * `unread` is usually 0; a caller that pulls ahead of its consumer can leave out that many of the
 * chunks pulled since the last feed. Returns LLMW_OK, LLMW_ERR_NOMEM or LLMW_ERR_INVALID. */
LLMW_API llmw_status llmw_reader_snapshot(llmw_reader *reader, size_t unread, llmw_string *json);

/* Stores `value`, such as an answer's text, without the nulls that a strict response format gave
 * the optional properties of `schema`. It lasts until the next call on the reader. Returns LLMW_OK,
 * LLMW_ERR_NOMEM, or LLMW_ERR_INVALID if either is not JSON. */
LLMW_API llmw_status llmw_reader_restore_object(llmw_reader *reader, llmw_string value,
                                                llmw_string schema, llmw_string *json);

/* How the latest turn ended. Its message lasts until the next pull. */
LLMW_API llmw_outcome llmw_reader_outcome(const llmw_reader *reader);

/* Whether no turn follows the one being pulled. After LLMW_CHUNK_LAST this tells the end of a
 * response from the end of one turn of a socket or a run, without starting on the next. */
LLMW_API bool llmw_reader_is_over(const llmw_reader *reader);

/* The id of the last relay frame read, to reconnect with; empty unless the body is an unfinished
 * relay stream. It lasts until the next pull. */
LLMW_API llmw_string llmw_reader_last_event_id(const llmw_reader *reader);

/* Prepares for the body of a new connection that goes on from llmw_reader_last_event_id: drops a
 * half-received frame, and skips frames that come again. Call it instead of llmw_reader_end, once a
 * pull has returned LLMW_NEED_INPUT. */
LLMW_API void llmw_reader_resume(llmw_reader *reader, int http_status);

/* ---- The response so far, typed -------------------------------------------------------------- */

/* Later releases append members to these three structs, so only the library allocates them. A NUL
 * follows each of their strings, and an absent string is "". */

typedef struct llmw_answer_call {
  llmw_string id;
  llmw_string name;
  llmw_string arguments;  /* As the model wrote them; "{}" if a valid function call has none. */
  bool is_valid;          /* If not, it was cut short, withdrawn or is not JSON: do not run it. */
  bool is_custom;         /* A built-in tool, or one whose arguments are free text. */
  bool may_run;           /* It is valid, and its turn has ended by asking for it. Run no other. */
  llmw_string name_space; /* Of its tool. */
} llmw_answer_call;

typedef struct llmw_answer_citation {
  llmw_string url;
  llmw_string title;
  llmw_string cited_text; /* The passage in the source. */
  int64_t start; /* With `end`, the bytes of the answer's `text` that it supports; else both -1. */
  int64_t end;
} llmw_answer_citation;

/* Candidate 0 of a turn. A number that the provider did not give is -1. */
typedef struct llmw_answer {
  llmw_string id;
  llmw_string model;
  llmw_string request_id; /* Known once the turn has ended. */
  llmw_dialect dialect;   /* Of a relay's body, the provider's. */
  bool is_partial;        /* The turn has not ended. Once it has, llmw_reader_outcome says how. */

  llmw_string text;
  llmw_string thinking;
  llmw_string refusal;
  const llmw_answer_call *const *calls; /* Without those whose arguments are still arriving. */
  size_t call_count;
  const llmw_answer_citation *const *citations;
  size_t citation_count;

  int64_t input_tokens;  /* With cache reads and writes, and the prompts of a server's tools. */
  int64_t output_tokens; /* With reasoning. */
  int64_t total_tokens;
  int64_t cached_input_tokens;
  int64_t cache_write_tokens;
  int64_t reasoning_tokens;
  int64_t tool_prompt_tokens;
  bool is_usage_incomplete; /* The turn ended before the provider had finished counting. */
  double cost;              /* In US dollars; known once the turn has ended. */
} llmw_answer;

/* Copies what llmw_reader_snapshot would show now. The copy never changes, and may outlive the
 * reader. Returns NULL if memory runs out, which leaves the reader as it was. */
LLMW_API const llmw_answer *llmw_reader_answer(const llmw_reader *reader);

/* Accepts NULL. */
LLMW_API void llmw_answer_free(const llmw_answer *answer);

/* ---- The library's version and dialects ------------------------------------------------------ */

#define LLMW_VERSION "0.2.0"
#define LLMW_VERSION_NUMBER 200 /* For #if: major * 10000 + minor * 100 + patch. */

/* The LLMW_VERSION of the library that is running, which may be newer than this header. */
LLMW_API const char *llmw_version(void);

/* The inverse of llmw_dialect_name, in any case. LLMW_DIALECT_UNKNOWN for another name or NULL. */
LLMW_API llmw_dialect llmw_dialect_from_name(const char *name);

/* ---- Writing a request ----------------------------------------------------------------------- */

/* What to POST. Each member is NUL-terminated UTF-8, never NULL, and lasts until
 * llmw_request_free. */
typedef struct llmw_request {
  const char *path;     /* With its query; it follows the provider's base URL. */
  const char *headers;  /* "name: value" lines, each ending in '\n'. Add your credentials. */
  const char *body;     /* JSON. */
  const char *warnings; /* What was left out or changed: lines, each ending in '\n'. */
  const char *error;    /* After LLMW_ERR_INVALID, what is wrong; else empty. */
  void *memory;         /* Private. */
} llmw_request;

/* Writes a chat request, given as JSON (docs/formats.md), in one of the HTTP dialects:
 *
 *   {"modelName": "m", "messages": [{"role": "user", "text": "Hi"}]}
 *
 * What llmw_reader_snapshot gives is a message too. `json` need not outlive the call. It always
 * sets all of `request`. Returns LLMW_OK; else LLMW_ERR_INVALID or LLMW_ERR_NOMEM, with all but
 * `error` empty. Call llmw_request_free in any case. */
LLMW_API llmw_status llmw_request_encode(llmw_request *request, llmw_string json,
                                         llmw_dialect dialect, bool stream);

/* The JSON to give llmw_reader_set_tools for the answer to `request`; "[]" after an error. It lasts
 * until llmw_request_free. */
LLMW_API llmw_string llmw_request_tools(const llmw_request *request);

/* Frees the strings and leaves them empty. Accepts NULL. */
LLMW_API void llmw_request_free(llmw_request *request);

#ifdef __cplusplus
}
#endif
#endif
