/* A dialect translates one wire API to the neutral events of aggregate/events.h. */
#ifndef LLMW_DIALECTS_DIALECT_H
#define LLMW_DIALECTS_DIALECT_H

#include "aggregate/events.h"

/* What a socket's dialect remembers from one turn to the next. */
typedef struct llmw_session {
  llmw_label heard_item; /* The latest item whose transcript came in pieces. */
  size_t heard_len;      /* Of those pieces. */
  const char *audio_type;
} llmw_session;

typedef struct llmw_event {
  llmw_json *json;  /* An object. */
  llmw_string name; /* From the framing; often empty. */
  llmw_session *session;
} llmw_event;

typedef enum llmw_match {
  LLMW_MATCH_NO,
  LLMW_MATCH_POSSIBLE, /* Enough if the caller named the dialect, but too little to detect it. */
  LLMW_MATCH_CERTAIN
} llmw_match;

typedef struct llmw_dialect_module {
  llmw_match (*recognise)(const llmw_event *event);
  void (*read)(llmw_response *response, const llmw_event *event);
  void (*conclude)(llmw_response *response); /* Before a turn ends, in any way. May be NULL. */
  bool is_socket;                            /* One body holds many turns. */
  bool ends_with_done;                       /* [DONE] is its terminal event. */
  bool owns_errors;                          /* Not every `error` in its events ends the turn. */
  bool has_unmarked_bodies;                  /* A whole body looks like one event of a stream. */
} llmw_dialect_module;

/* `dialect` is not LLMW_DIALECT_UNKNOWN. */
const llmw_dialect_module *llmw_module_of(llmw_dialect dialect);

/* The best match among all dialects, which is stored in `dialect` if it is certain. */
llmw_match llmw_detect(const llmw_event *event, llmw_dialect *dialect);

static inline llmw_match llmw_match_of(bool is_certain, bool is_possible) {
  if (is_certain) return LLMW_MATCH_CERTAIN;
  return is_possible ? LLMW_MATCH_POSSIBLE : LLMW_MATCH_NO;
}

extern const llmw_dialect_module llmw_openai_chat;
extern const llmw_dialect_module llmw_openai_responses;
extern const llmw_dialect_module llmw_openai_realtime;
extern const llmw_dialect_module llmw_anthropic;
extern const llmw_dialect_module llmw_gemini;
extern const llmw_dialect_module llmw_gemini_live;
extern const llmw_dialect_module llmw_bedrock;
extern const llmw_dialect_module llmw_ollama;
extern const llmw_dialect_module llmw_cohere;
extern const llmw_dialect_module llmw_relay;

#endif
