/* llmweave: writes a response in a client's format, for a server that passes an answer on
 * (docs/relay.md). The rules at the top of llmweave.h hold here too. */
#ifndef LLMWEAVE_WRITER_H
#define LLMWEAVE_WRITER_H

#include "llmweave.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct llmw_relay_writer llmw_relay_writer; /* One HTTP response. */

typedef enum llmw_relay_format {
  LLMW_RELAY_LLMWEAVE = 0,    /* Numbered frames, which an llmw_reader reads back and can resume. */
  LLMW_RELAY_OPENAI_CHAT = 1, /* Chat Completions. */
  LLMW_RELAY_AI_SDK_UI = 2,   /* The AI SDK's UI message stream, version 1. */
  LLMW_RELAY_OPENAI_RESPONSES = 3,
  LLMW_RELAY_ANTHROPIC = 4, /* Messages. */
  LLMW_RELAY_GEMINI = 5,    /* generateContent. */
  LLMW_RELAY_AG_UI = 6
} llmw_relay_format;

typedef enum llmw_relay_mode {
  LLMW_RELAY_STREAM = 0,      /* Server-sent events with status 200; an error is one of them. */
  LLMW_RELAY_HELD_STATUS = 1, /* The same, but an error before the first bytes is the response. */
  LLMW_RELAY_WHOLE = 2        /* One JSON body, or an error. Only the four APIs have it. */
} llmw_relay_mode;

/* A static name, such as "openai-chat"; NULL for none. */
LLMW_API const char *llmw_relay_format_name(llmw_relay_format format);

/* Stores the format of the API that answers at a URL's path, under any prefix and with any query.
 * Returns false if there is none. */
LLMW_API bool llmw_relay_format_of_path(llmw_string path, llmw_relay_format *format);

/* `unix_seconds` is the time now, which OpenAI's formats give as `created`. Returns NULL if
 * the format is unknown or memory runs out. */
LLMW_API llmw_relay_writer *llmw_relay_writer_new(llmw_relay_format format, int64_t unix_seconds);

/* Accepts NULL. */
LLMW_API void llmw_relay_writer_free(llmw_relay_writer *writer);

/* Makes the body a run: any number of turns, from any readers, with chunks such as
 * {"llmweave":1,"event":"status","data":1} and {"llmweave":1,"toolResult":MESSAGE} between them.
 * Call it before the first chunk. The chunks of a relayed run need no call. */
LLMW_API void llmw_relay_writer_begin_run(llmw_relay_writer *writer);

/* Call these three before the first chunk. Each returns LLMW_OK, or LLMW_ERR_INVALID for a bad
 * value or if it is too late. */
LLMW_API llmw_status llmw_relay_writer_set_mode(llmw_relay_writer *writer, llmw_relay_mode mode);

/* What the answer must repeat of the client's request: a JSON object, such as {"model":"m"}, which
 * is copied. It can also return LLMW_ERR_NOMEM. */
LLMW_API llmw_status llmw_relay_writer_set_context(llmw_relay_writer *writer, llmw_string json);

/* Names the stream, so that a client which resumes it notices another, and its messages have ids of
 * their own: 1 to 22 letters, digits, '-' or '_', best random. The default comes from the
 * provider's response id, or without one from `unix_seconds`. */
LLMW_API llmw_status llmw_relay_writer_set_stream_id(llmw_relay_writer *writer, llmw_string id);

/* Takes the next chunk, as llmw_reader_chunk_json gives it, and stores the bytes to send: whole
 * frames, perhaps none. The writer owns them; they last until the next call on it. Only what may
 * leave the server is in them: an error's message becomes a plain sentence for its kind.
 *
 * Returns LLMW_OK; LLMW_ERR_INVALID, having changed nothing, if `chunk_json` is no chunk in a
 * stored form that this release knows, or after llmw_relay_writer_end; or LLMW_ERR_NOMEM, which
 * every later call returns too. After an error `frames` is empty. */
LLMW_API llmw_status llmw_relay_writer_add(llmw_relay_writer *writer, llmw_string chunk_json,
                                           llmw_string *frames);

/* The same for the `chunk` just pulled from `reader`, and faster, since it needs no JSON. It
 * returns LLMW_ERR_INVALID where llmw_reader_chunk_json does. */
LLMW_API llmw_status llmw_relay_writer_add_from(llmw_relay_writer *writer, llmw_reader *reader,
                                                const llmw_chunk *chunk, llmw_string *frames);

/* In place of a last chunk, ends the turn with an error of your own, whose `message` the client
 * gets. `status` may be 0 for that of the kind. Returns as above. */
LLMW_API llmw_status llmw_relay_writer_fail(llmw_relay_writer *writer, llmw_error_kind kind,
                                            int status, llmw_string message, llmw_string *frames);

/* Stores what the format sends in a silence; nothing for a whole body. Returns as above. */
LLMW_API llmw_status llmw_relay_writer_keep_alive(llmw_relay_writer *writer, llmw_string *frames);

/* Stores the frames that close the body. If an answer is under way, or none has come, they end it
 * with LLMW_ERROR_TRUNCATED. Returns as above. */
LLMW_API llmw_status llmw_relay_writer_end(llmw_relay_writer *writer, llmw_string *frames);

/* What to send before the first bytes that a call has stored; from then on they do not change. The
 * headers are "name: value" lines, each ending in '\n', and last as long as the writer. */
LLMW_API int llmw_relay_writer_status(const llmw_relay_writer *writer);
LLMW_API llmw_string llmw_relay_writer_headers(const llmw_relay_writer *writer);

#ifdef __cplusplus
}
#endif
#endif
