/* What a format's write_response.c implements, and all that it sees.
 *
 * The shared writer takes a reader's events and does what is the same for every client: it puts
 * parts one after another, holds calls until they may run, sums usage, redacts, and decides between
 * a status and an error in the stream. A format only spells what it is handed.
 *
 * An API's format gets one answer: a run's turns are joined, and only the calls that the run left
 * unanswered are in it. (Each turn of a socket is an answer, with fresh state.)
 *
 *   a stream      begin, any parts and citations, end
 *   a whole body  body alone
 *
 * A page's format gets the turns, and what comes between them.
 *
 *   begin, then any of { begin_turn, parts and citations, end_turn }, tool_result, approval and
 *   app_event, then end
 *
 * Parts never overlap: prose is begin_part, deltas, end_part, and anything else is whole_part.
 * (Only audio can come inside a part, its transcript.) Calls come last, once their turn has ended.
 * Strings last until the function returns. No function needs to check for memory, except that of a
 * buffer of its own: see llmw_check_memory. */
#ifndef LLMW_RELAY_FORMAT_H
#define LLMW_RELAY_FORMAT_H

#include "event/event.h"
#include "llmweave_writer.h"
#include "json/write.h"

/* The body that is being written, and what is known of its answer. */
typedef struct llmw_reply {
  llmw_buffer out;
  void *state;          /* The format's own struct, which starts as zeros. */
  uint64_t frame_count; /* Those begun so far. */
  int status;           /* Of an error's body, which a format may change. */
  bool streams_json;    /* `begin` may set it: the stream's content type is then JSON's. */

  llmw_json *context;    /* An object, from the client's request; or NULL. */
  int64_t created;       /* Unix seconds. */
  llmw_string stream_id; /* Letters, digits, '-' and '_'. It is never empty. */
  bool is_run;
  size_t turn; /* The index of the latest. */

  llmw_string id;       /* The provider's first; may be empty, or hold any text. */
  llmw_string model;    /* The provider's latest, else the context's; may be empty. */
  llmw_dialect dialect; /* Of the latest turn. */
  llmw_usage usage;     /* Of all turns so far. A count that is not known is -1. */
} llmw_reply;

/* A call of a provider's own tool that waits for the user's word. */
typedef struct llmw_provider_approval {
  llmw_string id; /* Empty if there is none. */
  llmw_string name;
  llmw_string arguments; /* As the provider gave them, so perhaps no JSON. */
  llmw_string server_label;
} llmw_provider_approval;

typedef struct llmw_reply_part {
  llmw_part_kind kind;
  uint32_t candidate;
  size_t number; /* Counts the parts of the answer from 0; a page's, over all turns. */
  /* Prose so far; media in base64; a block's valid JSON; a call's arguments, which for a function
   * that may run are valid JSON. Only thinking is ever empty prose. */
  llmw_string text;
  int64_t text_start; /* Where it starts in the candidate's text, as citations count. */
  bool is_cut;        /* The answer ended, and not normally, inside this prose. */
  bool is_thought;    /* Thinking, or media or a block that is part of it. */
  llmw_dialect dialect;

  llmw_string name;      /* A call's name, a MIME type, or a block's type. */
  llmw_string phase;     /* Of a Responses message. */
  llmw_string fields;    /* The provider's other members, as text that should be a JSON object. */
  llmw_string signature; /* As the provider gave it. Clients get llmw_seal's envelope instead. */
  llmw_provider_approval approval;

  /* Calls. */
  llmw_string id;
  llmw_string space; /* The name's namespace. */
  uint32_t call_index;
  bool is_custom;
  bool has_json_args;
  bool is_runnable; /* Only a page's format gets a call that is not. */
} llmw_reply_part;

/* Its URL is never a script's. */
typedef struct llmw_reply_citation {
  uint32_t candidate;
  llmw_cited cited; /* Its `part` is the `number` of a part that has begun, or LLMW_NO_PART. */
} llmw_reply_citation;

/* All of it may leave the server. */
typedef struct llmw_reply_error {
  llmw_error_kind kind;
  /* The same, unless the client would take that for its own fault, as when the provider refuses
   * the server's key. An API's format chooses its type and code by this. */
  llmw_error_kind client_kind;
  llmw_string message;  /* Never empty. */
  bool has_own_message; /* The application wrote it. Else it is the kind's sentence. */
  int status;           /* For the client, from 400 to 599. */
  int64_t provider_status;
  int64_t retry_after_ms;
  bool is_retryable;
  llmw_string provider_code;
  llmw_string request_id;
  llmw_string issues;
} llmw_reply_error;

/* How a candidate has ended. */
typedef struct llmw_ending {
  const struct llmw_ending *next; /* The next candidate's, if the format has several. */
  uint32_t candidate;
  /* NONE after an error or a Stop. For an API's format it is TOOL_EXECUTION just if calls were
   * handed over: STOP if the run answered them all, OTHER if none could run. */
  llmw_finish_kind finish;
  llmw_string reason;          /* In Gemini's words, such as RECITATION. */
  llmw_string provider_reason; /* One word, or empty. */
  bool needs_continuation;
  bool is_interrupted;
  const llmw_reply_error *error; /* May be NULL. */
  llmw_usage turn_usage;         /* Of the latest turn alone. */
} llmw_ending;

typedef struct llmw_tool_result {
  llmw_string id; /* Of its call; never empty. */
  llmw_string name;
  llmw_string text;
  llmw_json *output; /* Any value, or NULL. */
  llmw_json *parts;  /* An array of stored parts, or NULL. */
  bool is_error;
  bool is_denied; /* The user declined the call. */
} llmw_tool_result;

struct llmw_passed_event; /* See relay/passed_event.h. */

/* Any function may be NULL. */
typedef struct llmw_response_format {
  size_t state_size;
  void (*free_state)(void *state);
  const char *stream_headers; /* All of them: LLMW_SSE_HEADERS and any more lines. */
  bool is_for_page;
  bool has_candidates; /* Else it gets candidate 0 alone. */
  bool has_event_ids;  /* Its frames are numbered with `id:`. */
  bool ends_with_done;
  bool seals_all_thinking; /* Its clients lose thinking, so an envelope has even unsigned text. */
  bool seals_files;       /* Its clients give back no file of an answer, so an envelope has them. */
  bool goes_on_after_end; /* Its state stays for a socket's next turn. */

  llmw_dialect signs_media; /* Media of this dialect goes out with its own signature. */

  /* Whether the client gets this media; NULL for always. It is told of what it does not get. */
  bool (*takes_media)(llmw_reply *reply, const llmw_reply_part *part);

  void (*begin)(llmw_reply *reply);
  void (*begin_part)(llmw_reply *reply, const llmw_reply_part *part);
  void (*delta)(llmw_reply *reply, const llmw_reply_part *part, llmw_string text);
  void (*end_part)(llmw_reply *reply, const llmw_reply_part *part);
  void (*whole_part)(llmw_reply *reply, const llmw_reply_part *part);
  void (*citation)(llmw_reply *reply, const llmw_reply_citation *citation);
  void (*end)(llmw_reply *reply, const llmw_ending *ending); /* Also after an error. */
  void (*keep_alive)(llmw_reply *reply); /* After `begin`. Without it, a comment is written. */

  /* An API's. Each writes one JSON value to `out`. Without `error_body`, it is OpenAI's shape. */
  void (*body)(llmw_reply *reply, const llmw_ending *ending);
  void (*error_body)(llmw_reply *reply, const llmw_reply_error *error);

  /* A page's. Calls grow side by side, and each comes again as a whole part, valid or not. Until
   * then its id and name can change, and it has no `number`. `fragment` may be empty. */
  void (*call_fragment)(llmw_reply *reply, const llmw_reply_part *call, llmw_string fragment);
  void (*begin_turn)(llmw_reply *reply);
  void (*end_turn)(llmw_reply *reply, const llmw_ending *ending);
  void (*tool_result)(llmw_reply *reply, const llmw_tool_result *result);
  void (*approval)(llmw_reply *reply, llmw_string call_id, llmw_string token);
  void (*app_event)(llmw_reply *reply, llmw_string name, llmw_json *data); /* `data` may be NULL. */

  /* For a client that aggregates for itself. It gets each event as it is, and nothing else. */
  void (*pass_on)(llmw_reply *reply, const struct llmw_passed_event *passed);
} llmw_response_format;

/* Compression and nginx's buffering would both hold frames back. */
#define LLMW_SSE_HEADERS                                                                           \
  "content-type: text/event-stream; charset=utf-8\n"                                               \
  "cache-control: no-cache, no-transform\n"                                                        \
  "x-accel-buffering: no\n"

/* ---- Writing (frames.c) ---------------------------------------------------------------------- */

/* A frame is a JSON object, whose members are written to `out` between these two. `name` is its
 * `event:` line, or NULL for none. Returns `out`. */
llmw_buffer *llmw_begin_frame(llmw_reply *reply, const char *name);
void llmw_end_frame(llmw_reply *reply);

/* Writes the id that server and page give the latest turn's message: STREAM_ID-TURN. */
void llmw_write_message_id(llmw_reply *reply, const char *key);

/* Writes a string of `prefix`, the stream's id and, unless it is negative, '_' and `number`. */
void llmw_write_made_id(llmw_reply *reply, const char *key, const char *prefix, int64_t number);

/* Call it for a buffer of the format's own, after adding to it. */
void llmw_check_memory(llmw_reply *reply, const llmw_buffer *buffer);

/* The number that `map` keeps for `name` and `index`, 0 at first. It lasts until the next call. */
size_t *llmw_number_for(llmw_reply *reply, llmw_map *map, llmw_string name, int64_t index);

/* Parses into a document that the caller frees. NULL if `json` is not JSON. */
llmw_json *llmw_parse_for(llmw_reply *reply, llmw_document *document, llmw_string json);

/* ---- The answer so far (parts.c). A page's format sees the latest turn's. -------------------- */

/* The parts that have been handed over, or would have been for a stream. */
size_t llmw_part_count(llmw_reply *reply);
llmw_reply_part llmw_part_in(llmw_reply *reply, size_t index);

size_t llmw_citation_count(llmw_reply *reply);
llmw_reply_citation llmw_citation_in(llmw_reply *reply, size_t index);

/* ---- Signatures (seal.c) --------------------------------------------------------------------- */

/* The envelope for what has none yet, up to and with `part`, which has ended; empty if none is
 * needed or possible yet. A client must keep envelopes in the order in which they were asked for.
 * Asked again, it gives the same, which lasts as long as the part. */
llmw_string llmw_seal(llmw_reply *reply, const llmw_reply_part *part);

/* The same for all that is left of a candidate, in `end`, `end_turn` or `body`. Always ask. */
llmw_string llmw_seal_rest(llmw_reply *reply, uint32_t index);

/* ---- The provider's extras (redaction.c), once the turn has ended ---------------------------- */

/* Writes what may leave of a member of `customMetadata`, such as "stop_sequence". Returns false,
 * having written nothing, if there is none. */
bool llmw_write_extra(llmw_reply *reply, const char *key, uint32_t candidate, const char *name);

/* Writes what may leave of those members of `groundingMetadata` that are in `keys`, as an object.
 */
bool llmw_write_grounding_metadata(llmw_reply *reply, uint32_t candidate, const char *keys);

#endif
