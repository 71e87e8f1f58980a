/* llmweave: writes a response's chunks as server-sent events, for a server that passes an answer on
 * (docs/relay.md). The rules at the top of llmweave.h hold here too. */
#ifndef LLMWEAVE_WRITER_H
#define LLMWEAVE_WRITER_H

#include "llmweave.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct llmw_relay_writer llmw_relay_writer; /* One text/event-stream body. */

typedef enum llmw_relay_format {
  LLMW_RELAY_LLMWEAVE = 0,    /* Numbered frames, which an llmw_reader reads back and can resume. */
  LLMW_RELAY_OPENAI_CHAT = 1, /* A Chat Completions stream. */
  LLMW_RELAY_AI_SDK_UI = 2    /* The AI SDK's UI message stream, version 1. */
} llmw_relay_format;

/* `unix_seconds` is the time now, which LLMW_RELAY_OPENAI_CHAT gives as `created`. Returns NULL if
 * the format is unknown or memory runs out. */
LLMW_API llmw_relay_writer *llmw_relay_writer_new(llmw_relay_format format, int64_t unix_seconds);

/* Accepts NULL. */
LLMW_API void llmw_relay_writer_free(llmw_relay_writer *writer);

/* Makes the body a run: any number of turns, from any readers, with chunks such as
 * {"llmweave":1,"event":"status","data":1} and {"llmweave":1,"toolResult":MESSAGE} between them.
 * Call it before the first chunk. The chunks of a relayed run need no call. */
LLMW_API void llmw_relay_writer_begin_run(llmw_relay_writer *writer);

/* Takes the next chunk, as llmw_reader_chunk_json gives it, and stores the bytes to send: whole
 * frames, perhaps none. The writer owns them; they last until the next call on it. What must stay
 * on the server, such as the text of an authentication error, is left out.
 *
 * Returns LLMW_OK; LLMW_ERR_INVALID, having changed nothing, if `chunk_json` is no chunk in a
 * stored form that this release knows, or after llmw_relay_writer_end; or LLMW_ERR_NOMEM, which
 * every later call returns too. After an error `frames` is empty. */
LLMW_API llmw_status llmw_relay_writer_add(llmw_relay_writer *writer, llmw_string chunk_json,
                                           llmw_string *frames);

/* The same for the `chunk` just pulled from `reader`, and faster, since most chunks need no JSON.
 * It can also return what llmw_reader_chunk_json does. */
LLMW_API llmw_status llmw_relay_writer_add_from(llmw_relay_writer *writer, llmw_reader *reader,
                                                const llmw_chunk *chunk, llmw_string *frames);

/* Stores the frames that close the body. If an answer is under way, or none has come, they end it
 * with LLMW_ERROR_TRUNCATED. Returns as above. */
LLMW_API llmw_status llmw_relay_writer_end(llmw_relay_writer *writer, llmw_string *frames);

#ifdef __cplusplus
}
#endif
#endif
