/* A program built with a released header must go on working. The numbers are those of llmweave.h
 * at commit d51677d: add to them, and never change one. */
#include "support/check.h"

#define CHECK_MEMBER(type, member, offset, size)                                                   \
  CHECK(offsetof(type, member) == (offset) && sizeof(((type *)0)->member) == (size))

#define CHECK_NUMBERED_FROM(first, ...)                                                            \
  check_numbered_from(first, (int[]){__VA_ARGS__}, LLMW_COUNT(((int[]){__VA_ARGS__})))

static void check_numbered_from(int first, const int *values, size_t count) {
  for (size_t i = 0; i < count; i++) CHECK(values[i] == first + (int)i);
}

static void check_enums(void) {
  CHECK_NUMBERED_FROM(-2, LLMW_ERR_INVALID, LLMW_ERR_NOMEM, LLMW_OK, LLMW_NEED_INPUT, LLMW_DONE);
  CHECK_NUMBERED_FROM(0, LLMW_DIALECT_UNKNOWN, LLMW_DIALECT_OPENAI_CHAT,
                      LLMW_DIALECT_OPENAI_RESPONSES, LLMW_DIALECT_OPENAI_REALTIME,
                      LLMW_DIALECT_ANTHROPIC, LLMW_DIALECT_GEMINI, LLMW_DIALECT_GEMINI_LIVE,
                      LLMW_DIALECT_BEDROCK, LLMW_DIALECT_OLLAMA, LLMW_DIALECT_COHERE,
                      LLMW_DIALECT_LLMWEAVE);
  CHECK_NUMBERED_FROM(0, LLMW_ERROR_NONE, LLMW_ERROR_AUTHENTICATION, LLMW_ERROR_PERMISSION,
                      LLMW_ERROR_NOT_FOUND, LLMW_ERROR_INVALID_REQUEST, LLMW_ERROR_CONTEXT_LENGTH,
                      LLMW_ERROR_CONTENT_FILTER, LLMW_ERROR_RATE_LIMIT, LLMW_ERROR_QUOTA,
                      LLMW_ERROR_OVERLOADED, LLMW_ERROR_TIMEOUT, LLMW_ERROR_SERVER,
                      LLMW_ERROR_NETWORK, LLMW_ERROR_TRUNCATED, LLMW_ERROR_MALFORMED,
                      LLMW_ERROR_LIMIT, LLMW_ERROR_UNKNOWN);
  CHECK_NUMBERED_FROM(0, LLMW_OPTION_DIALECT, LLMW_OPTION_HTTP_STATUS, LLMW_OPTION_NOW_MS,
                      LLMW_OPTION_THINK_TAGS, LLMW_OPTION_FULL_PARSE, LLMW_OPTION_MAX_EVENT_BYTES,
                      LLMW_OPTION_MAX_CONTENT_BYTES, LLMW_OPTION_MAX_DEPTH, LLMW_OPTION_MAX_PARTS,
                      LLMW_OPTION_MAX_CANDIDATES);
  CHECK_NUMBERED_FROM(0, LLMW_CHUNK_TEXT, LLMW_CHUNK_THINKING, LLMW_CHUNK_REFUSAL,
                      LLMW_CHUNK_TRANSCRIPT, LLMW_CHUNK_TOOL_ARGUMENTS, LLMW_CHUNK_INPUT_TRANSCRIPT,
                      LLMW_CHUNK_TOOL_CALL, LLMW_CHUNK_INVALID_TOOL_CALL, LLMW_CHUNK_PART,
                      LLMW_CHUNK_PART_UPDATE, LLMW_CHUNK_CITATION, LLMW_CHUNK_CANCELLED_CALLS,
                      LLMW_CHUNK_USAGE, LLMW_CHUNK_LAST);
  CHECK_NUMBERED_FROM(0, LLMW_FINISH_NONE, LLMW_FINISH_STOP, LLMW_FINISH_LENGTH,
                      LLMW_FINISH_TOOL_EXECUTION, LLMW_FINISH_CONTENT_FILTER, LLMW_FINISH_OTHER);
}

static void check_64_bit_structs(void) {
  CHECK(sizeof(llmw_string) == 16);
  CHECK_MEMBER(llmw_string, data, 0, 8);
  CHECK_MEMBER(llmw_string, len, 8, 8);

  CHECK(sizeof(llmw_chunk) == 72);
  CHECK_MEMBER(llmw_chunk, type, 0, 4);
  CHECK_MEMBER(llmw_chunk, candidate, 4, 4);
  CHECK_MEMBER(llmw_chunk, part, 8, 4);
  CHECK_MEMBER(llmw_chunk, call, 12, 4);
  CHECK_MEMBER(llmw_chunk, text, 16, 16);
  CHECK_MEMBER(llmw_chunk, call_id, 32, 16);
  CHECK_MEMBER(llmw_chunk, call_name, 48, 16);
  CHECK_MEMBER(llmw_chunk, has_details, 64, 1);

  CHECK(sizeof(llmw_outcome) == 64);
  CHECK_MEMBER(llmw_outcome, finish, 0, 4);
  CHECK_MEMBER(llmw_outcome, interrupted, 4, 1);
  CHECK_MEMBER(llmw_outcome, error, 8, 4);
  CHECK_MEMBER(llmw_outcome, error_message, 16, 16);
  CHECK_MEMBER(llmw_outcome, retryable, 32, 1);
  CHECK_MEMBER(llmw_outcome, retry_after_ms, 40, 8);
  CHECK_MEMBER(llmw_outcome, input_tokens, 48, 8);
  CHECK_MEMBER(llmw_outcome, output_tokens, 56, 8);

  CHECK(sizeof(llmw_request) == 48);
  CHECK_MEMBER(llmw_request, path, 0, 8);
  CHECK_MEMBER(llmw_request, headers, 8, 8);
  CHECK_MEMBER(llmw_request, body, 16, 8);
  CHECK_MEMBER(llmw_request, warnings, 24, 8);
  CHECK_MEMBER(llmw_request, error, 32, 8);
  CHECK_MEMBER(llmw_request, memory, 40, 8);
}

int main(void) {
  check_enums();
  if (sizeof(void *) == 8) check_64_bit_structs();
  return 0;
}
