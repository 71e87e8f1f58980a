#include "relay/chunk.h"

#include "stored/keys.h"

int64_t llmw_relay_candidate(llmw_json *stored) {
  int64_t index = llmw_json_count(stored, "candidateIndex");
  return index < 0 ? 0 : index;
}

static llmw_stored_fragment fragment_of(llmw_json *stored) {
  return (llmw_stored_fragment){.is_present = stored != NULL,
                                .is_custom = llmw_json_matches(stored, "kind", "custom"),
                                .index = llmw_json_count(stored, "index"),
                                .id = llmw_json_text_at(stored, "id"),
                                .name = llmw_json_text_at(stored, "name"),
                                .arguments = llmw_json_text_at(stored, "partialArguments")};
}

void llmw_relay_decode(llmw_relay_chunk *chunk, llmw_json *stored) {
  *chunk = (llmw_relay_chunk){.candidate = llmw_relay_candidate(stored),
                              .part = llmw_json_count(stored, "partIndex"),
                              .id = llmw_json_text_at(stored, "id"),
                              .model = llmw_json_text_at(stored, "model"),
                              .dialect = llmw_json_text_at(stored, "dialect"),
                              .fragment = fragment_of(llmw_json_get(stored, "partialToolCall")),
                              .has_content = llmw_json_get(stored, "partIndex|content"),
                              .is_last = llmw_is_last_chunk(stored),
                              .is_interrupted = llmw_json_flag(stored, "interrupted"),
                              .tool_result = llmw_json_get(stored, "toolResult"),
                              .event = llmw_json_get(stored, "event"),
                              .error = llmw_json_get(stored, "error"),
                              .stored = stored};
  for (int kind = 0; kind < LLMW_PROSE_KINDS; kind++) {
    chunk->prose[kind] = llmw_json_text_at(stored, llmw_prose_keys[kind]);
  }
}
