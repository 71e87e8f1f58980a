/* https://platform.openai.com/docs/guides/error-codes */
#include "formats/openai_error.h"

#include "base/names.h"

static const char *code_for(llmw_error_kind kind) {
  switch (kind) {
  case LLMW_ERROR_AUTHENTICATION: return "invalid_api_key";
  case LLMW_ERROR_CONTEXT_LENGTH: return "context_length_exceeded";
  case LLMW_ERROR_RATE_LIMIT: return "rate_limit_exceeded";
  case LLMW_ERROR_QUOTA: return "insufficient_quota";
  case LLMW_ERROR_OVERLOADED: return "server_is_overloaded";
  case LLMW_ERROR_SERVER: return "server_error";
  default: return NULL;
  }
}

llmw_string llmw_openai_error_code(const llmw_reply_error *error) {
  const char *code = code_for(error->client_kind);
  if (!code && error->provider_code.len) return error->provider_code;
  return llmw_text_of(code ? code : llmw_error_kind_name(error->client_kind));
}

/* Some agents shorten their history only when they read these words. */
llmw_string llmw_openai_error_message(const llmw_reply_error *error) {
  if (error->has_own_message || error->kind != LLMW_ERROR_CONTEXT_LENGTH) return error->message;
  return LLMW_LITERAL("Your input exceeds the context window of this model.");
}

static const char *type_of(const llmw_reply_error *error) {
  if (error->client_kind == LLMW_ERROR_QUOTA) return "insufficient_quota";
  if (error->client_kind == LLMW_ERROR_RATE_LIMIT) return "rate_limit_error";
  return error->status < 500 ? "invalid_request_error" : "server_error";
}

void llmw_write_openai_error_body(llmw_reply *reply, const llmw_reply_error *error) {
  llmw_buffer *out = &reply->out;
  llmw_buffer_add_literal(out, "{\"error\":{");
  llmw_write_string(out, "message", llmw_openai_error_message(error));
  llmw_write_word(out, "type", type_of(error));
  llmw_write_source(out, "param", LLMW_LITERAL("null"));
  llmw_write_string(out, "code", llmw_openai_error_code(error));
  llmw_buffer_add_literal(out, "}}");
}
