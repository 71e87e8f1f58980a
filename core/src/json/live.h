/* Tokenises JSON while it arrives. It reads each byte once, never allocates, and is exactly as
 * strict as JSON.parse. Zero-initialise it, then set `max_depth` and `allows_fence`. */
#ifndef LLMW_JSON_LIVE_H
#define LLMW_JSON_LIVE_H

#include "json/document.h"

typedef enum llmw_token_type {
  LLMW_TOKEN_OBJECT,
  LLMW_TOKEN_ARRAY,
  LLMW_TOKEN_CLOSE,
  LLMW_TOKEN_NULL,
  LLMW_TOKEN_FALSE,
  LLMW_TOKEN_TRUE,
  LLMW_TOKEN_HIDDEN_PIECE, /* Of a key or a number, which mean nothing until they are whole. */
  LLMW_TOKEN_STRING_PIECE,
  LLMW_TOKEN_KEY, /* This and the next two bring their last piece. */
  LLMW_TOKEN_STRING,
  LLMW_TOKEN_NUMBER,
  LLMW_TOKEN_WAS_PROSE, /* Forget the tokens so far: a fenced value may follow. */
  LLMW_TOKEN_INVALID,   /* No token follows this or the next. */
  LLMW_TOKEN_TOO_DEEP
} llmw_token_type;

typedef struct llmw_token {
  llmw_token_type type;
  llmw_string text;        /* Decoded. It lasts until the next call. */
  uint32_t lone_surrogate; /* Precedes `text`, in which UTF-8 has no place for it; 0 for none. */
} llmw_token;

typedef struct llmw_live_json {
  size_t max_depth;
  bool allows_fence; /* The value may stand in a Markdown code fence, with prose around that. */

  uint8_t state;
  uint8_t number_state;
  bool is_key;
  bool is_fenced;
  const char *awaited; /* The rest of a literal or a fence. */
  llmw_token_type literal;
  uint32_t high_surrogate;
  char escape[6];
  size_t escape_len;
  size_t depth;
  uint8_t is_object[LLMW_JSON_DEEPEST / 8]; /* A bit for each open container. */
} llmw_live_json;

/* Takes bytes from the start of `input`, which is valid UTF-8, until it has a token. Returns false
 * once `input` is used up. */
bool llmw_live_json_next(llmw_live_json *live, llmw_string *input, llmw_token *token);

/* Returns whether the end of the text completes a token, as it does a number that stands alone. */
bool llmw_live_json_end(llmw_live_json *live, llmw_token *token);

#endif
