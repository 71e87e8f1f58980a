#include "base/names.h"

#include "base/dialect_list.h"
#include "base/text.h"

#define DIALECT_NAME(id, name, ...) [LLMW_DIALECT_##id] = (name),
static const char *const dialect_names[LLMW_DIALECT_END] = {LLMW_DIALECTS(DIALECT_NAME)};

static const char *const error_kind_names[] = {
    [LLMW_ERROR_AUTHENTICATION] = "authentication",
    [LLMW_ERROR_PERMISSION] = "permission",
    [LLMW_ERROR_NOT_FOUND] = "not_found",
    [LLMW_ERROR_INVALID_REQUEST] = "invalid_request",
    [LLMW_ERROR_CONTEXT_LENGTH] = "context_length",
    [LLMW_ERROR_CONTENT_FILTER] = "content_filter",
    [LLMW_ERROR_RATE_LIMIT] = "rate_limit",
    [LLMW_ERROR_QUOTA] = "quota",
    [LLMW_ERROR_OVERLOADED] = "overloaded",
    [LLMW_ERROR_TIMEOUT] = "timeout",
    [LLMW_ERROR_SERVER] = "server",
    [LLMW_ERROR_NETWORK] = "network",
    [LLMW_ERROR_TRUNCATED] = "truncated",
    [LLMW_ERROR_MALFORMED] = "malformed",
    [LLMW_ERROR_LIMIT] = "limit",
    [LLMW_ERROR_UNKNOWN] = "unknown",
};

static const char *const finish_kind_names[] = {
    [LLMW_FINISH_STOP] = "STOP",
    [LLMW_FINISH_LENGTH] = "LENGTH",
    [LLMW_FINISH_TOOL_EXECUTION] = "TOOL_EXECUTION",
    [LLMW_FINISH_CONTENT_FILTER] = "CONTENT_FILTER",
    [LLMW_FINISH_OTHER] = "OTHER",
};

const char *llmw_dialect_name(llmw_dialect dialect) {
  return (size_t)dialect < LLMW_COUNT(dialect_names) ? dialect_names[dialect] : NULL;
}

const char *llmw_error_kind_name(llmw_error_kind kind) {
  return (size_t)kind < LLMW_COUNT(error_kind_names) ? error_kind_names[kind] : NULL;
}

const char *llmw_finish_kind_name(llmw_finish_kind kind) { return finish_kind_names[kind]; }

static size_t index_of(llmw_string name, const char *const *names, size_t count, size_t otherwise) {
  for (size_t i = 1; i < count; i++) {
    if (llmw_text_is(name, names[i]) || llmw_text_is_like(name, names[i])) return i;
  }
  return otherwise;
}

llmw_dialect llmw_dialect_named(llmw_string name) {
  return (llmw_dialect)index_of(name, dialect_names, LLMW_COUNT(dialect_names),
                                LLMW_DIALECT_UNKNOWN);
}

llmw_error_kind llmw_error_kind_named(llmw_string name) {
  return (llmw_error_kind)index_of(name, error_kind_names, LLMW_COUNT(error_kind_names),
                                   LLMW_ERROR_UNKNOWN);
}

llmw_finish_kind llmw_finish_kind_named(llmw_string name) {
  if (!name.len) return LLMW_FINISH_NONE;
  return (llmw_finish_kind)index_of(name, finish_kind_names, LLMW_COUNT(finish_kind_names),
                                    LLMW_FINISH_OTHER);
}

llmw_string llmw_error_code_of(llmw_error_kind kind, llmw_error_code *room) {
  const char *name = kind == LLMW_ERROR_UNKNOWN ? "unknown_error" : llmw_error_kind_name(kind);
  size_t len = 0;
  for (; name && name[len] && len < sizeof room->bytes; len++) {
    room->bytes[len] = (char)(name[len] >= 'a' ? name[len] - 'a' + 'A' : name[len]);
  }
  return (llmw_string){room->bytes, len};
}
