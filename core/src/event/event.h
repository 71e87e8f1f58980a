/* One step of a response, as a reader gives it and a writer takes it. It crosses to and from
 * JavaScript as records. Its strings are valid UTF-8, and last for one call. */
#ifndef LLMW_EVENT_EVENT_H
#define LLMW_EVENT_EVENT_H

#include "aggregate/values.h"

enum {
  LLMW_NO_PART = -1
};

/* Whose answer it is. What is not known is empty. */
typedef struct llmw_identity {
  llmw_string id;
  llmw_string model;
  llmw_string dialect;
  bool is_stored; /* It was read from the stored form, so an application may have added to it. */
} llmw_identity;

/* All of a part but its text. */
typedef struct llmw_part_info {
  llmw_part_kind kind;
  llmw_state state;
  uint32_t call_index;
  bool is_custom;
  bool is_redacted;
  bool has_json_args;
  llmw_string details[LLMW_DETAIL_COUNT];
} llmw_part_info;

typedef struct llmw_cited {
  llmw_string url;
  llmw_string title;
  llmw_string cited_text;
  llmw_string json; /* The provider's own citation. */
  int64_t start;    /* With `end`, in UTF-16 units of the candidate's text; -1 for no span. */
  int64_t end;
  int64_t part;
} llmw_cited;

/* A number that is not known is -1. */
typedef struct llmw_turn_error {
  llmw_error_kind kind;
  llmw_string message; /* The application's own word. A provider's never gets this far. */
  bool is_own;         /* The application made the error, so its kind and status are meant. */
  bool is_retryable;
  int64_t retry_after_ms;
  int64_t status;
  llmw_string provider_code;
  llmw_string request_id;
  llmw_string issues; /* A JSON array, from the application's schema. */
} llmw_turn_error;

typedef struct llmw_candidate_end {
  uint32_t index;
  llmw_finish_kind finish;
  llmw_string reason;          /* In Gemini's words. */
  llmw_string provider_reason; /* In the provider's. */
  llmw_string error_code;
  bool needs_continuation;
  llmw_string extras; /* A JSON object with what is open by nature, such as `customMetadata`. */
} llmw_candidate_end;

typedef struct llmw_turn_ending {
  const llmw_candidate_end *candidates; /* Candidate 0 comes first. */
  size_t candidate_count;
  const llmw_turn_error *error; /* May be NULL. */
  bool is_interrupted;
  bool is_socket; /* More turns may follow, though it is no run. */
} llmw_turn_ending;

typedef struct llmw_response_event {
  llmw_chunk_type type;
  uint32_t candidate;
  int64_t part;
  /* A delta, a call's arguments, or media. For an input transcript, cancelled calls, a tool's
   * result, an application's event and metadata: a JSON object of those members of a chunk. */
  llmw_string text;

  /* These three may be NULL, and a detail empty, if nothing is new. */
  const llmw_identity *identity;
  const llmw_usage *usage;
  const llmw_part_info *info;

  const llmw_cited *citation;     /* With LLMW_CHUNK_CITATION. */
  const llmw_turn_ending *ending; /* With LLMW_CHUNK_LAST. */
} llmw_response_event;

/* A tool's result and an application's event belong to no turn. */
static inline bool llmw_is_between_turns(const llmw_response_event *event) {
  return event->type == LLMW_CHUNK_TOOL_RESULT || event->type == LLMW_CHUNK_EVENT;
}

#endif
