/* A dialect translates one wire API to the neutral events of aggregate/events.h. */
#ifndef LLMW_FORMATS_DIALECT_H
#define LLMW_FORMATS_DIALECT_H

#include "aggregate/events.h"
#include "base/dialect_list.h"

/* Gives a dialect a struct of its own on each `scope`: session (a body, over all of its turns),
 * candidate or part. It starts as zeros. The functions type_of(owner) and type_mut(owner) give it
 * for reading and for writing; `owner` is not NULL. A dialect keeps state nowhere else. */
#define LLMW_DEFINE_STATE(type, scope)                                                             \
  _Static_assert(sizeof(type) <= sizeof(llmw_##scope##_state_room), #type " needs more room");     \
  LLMW_MAYBE_UNUSED static inline const type *type##_of(llmw_##scope##_owner *owner) {             \
    return llmw_##scope##_state(owner);                                                            \
  }                                                                                                \
  static inline struct type *type##_mut(llmw_##scope##_owner *owner) {                             \
    return llmw_##scope##_state_mut(owner);                                                        \
  }

typedef llmw_response llmw_session_owner;
typedef llmw_candidate llmw_candidate_owner;
typedef llmw_part llmw_part_owner;

/* The stop reasons of Anthropic and Bedrock for a token limit. */
#define LLMW_LIMIT_STOPS "max_tokens|model_context_window_exceeded"

typedef struct llmw_event {
  llmw_json *json;  /* An object. */
  llmw_string name; /* From the framing; often empty. */
  bool is_bare;     /* It has no framing, as a whole body has none. */
} llmw_event;

typedef enum llmw_match {
  LLMW_MATCH_NO,
  LLMW_MATCH_POSSIBLE, /* Enough if the caller named the dialect, but too little to detect it. */
  LLMW_MATCH_CERTAIN
} llmw_match;

typedef struct llmw_dialect_module {
  llmw_match (*recognise)(const llmw_event *event);
  /* Takes an event that is not this turn's, even if it is an error, and says so. May be NULL. */
  bool (*sets_aside)(llmw_response *response, const llmw_event *event);
  void (*read)(llmw_response *response, const llmw_event *event);
  void (*conclude)(llmw_response *response); /* Before a turn ends, in any way. May be NULL. */
  void (*free_state)(void *candidate_state); /* May be NULL. */
  bool is_verbatim;    /* Its events are an aggregator's chunks, which need no second guessing. */
  bool may_be_socket;  /* It is spoken over HTTP and over sockets, where a body has many turns. */
  bool ends_with_done; /* [DONE] is its terminal event. */
  bool owns_errors;    /* Not every `error` in its events ends the turn. */
  bool has_unmarked_bodies; /* A whole body looks like one event of a stream. */
} llmw_dialect_module;

/* `dialect` is not LLMW_DIALECT_UNKNOWN. */
const llmw_dialect_module *llmw_module_of(llmw_dialect dialect);

/* What a build that lacks dialects says of events that it cannot read; else NULL. */
extern const char *const llmw_other_format_message;

/* The best match among all dialects, which is stored in `dialect` if it is certain. */
llmw_match llmw_detect(const llmw_event *event, llmw_dialect *dialect);

static inline llmw_match llmw_match_of(bool is_certain, bool is_possible) {
  if (is_certain) return LLMW_MATCH_CERTAIN;
  return is_possible ? LLMW_MATCH_POSSIBLE : LLMW_MATCH_NO;
}

#define LLMW_DECLARE_MODULE(id, name, module, request) extern const llmw_dialect_module module;
LLMW_DIALECTS(LLMW_DECLARE_MODULE)

#endif
