/* An error as a client gets it: a plain sentence, and an HTTP status. */
#include "base/names.h"
#include "errors/failure.h"
#include "relay/writer.h"

enum {
  FIRST_ERROR_STATUS = 400,
  LAST_ERROR_STATUS = 599,
  BAD_GATEWAY = 502
};

typedef struct kind_row {
  int status;
  const char *sentence;
} kind_row;

static const kind_row rows[] = {
    [LLMW_ERROR_AUTHENTICATION] = {401, "The model's provider did not accept the server's key."},
    [LLMW_ERROR_PERMISSION] = {403, "The model's provider does not allow this request."},
    [LLMW_ERROR_NOT_FOUND] = {404,
                              "The model, or something that the request names, was not found."},
    [LLMW_ERROR_INVALID_REQUEST] = {400, "The model's provider refused the request as invalid."},
    [LLMW_ERROR_CONTEXT_LENGTH] = {400, "The conversation is too long for the model."},
    [LLMW_ERROR_CONTENT_FILTER] = {400, "A content filter blocked the request."},
    [LLMW_ERROR_RATE_LIMIT] = {429, "There are too many requests right now. Try again shortly."},
    [LLMW_ERROR_QUOTA] = {429, "The allowance for this model has been used up."},
    [LLMW_ERROR_OVERLOADED] = {503, "The model is overloaded. Try again shortly."},
    [LLMW_ERROR_TIMEOUT] = {504, "The model took too long to answer."},
    [LLMW_ERROR_SERVER] = {500, "The model's provider had an internal error."},
    [LLMW_ERROR_NETWORK] = {502, "The connection to the model's provider failed."},
    [LLMW_ERROR_TRUNCATED] = {502, "The answer was cut off before its end."},
    [LLMW_ERROR_MALFORMED] = {502, "The model's answer was not in the expected form."},
    [LLMW_ERROR_LIMIT] = {500, "The answer went past a limit of this server."},
    [LLMW_ERROR_UNKNOWN] = {500, "The server failed; the details stay there."},
};

bool llmw_is_retryable_kind(llmw_error_kind kind) {
  return llmw_failure_is_retryable(&(llmw_failure){.kind = kind});
}

/* The client's own key was fine, so it must not ask its user for another. */
static bool is_refused_key(const llmw_turn_error *error) {
  return !error->is_own &&
         (error->kind == LLMW_ERROR_AUTHENTICATION || error->kind == LLMW_ERROR_PERMISSION);
}

static int status_of(const llmw_turn_error *error) {
  if (is_refused_key(error)) return BAD_GATEWAY;
  bool has_status = error->status >= FIRST_ERROR_STATUS && error->status <= LAST_ERROR_STATUS;
  /* These tell more than their kinds: payment is due, the request has too many bytes, or the
   * provider is down. */
  bool is_telling = (error->kind == LLMW_ERROR_SERVER && error->status == BAD_GATEWAY) ||
                    (error->kind == LLMW_ERROR_QUOTA && error->status == 402) ||
                    (error->kind == LLMW_ERROR_INVALID_REQUEST && error->status == 413);
  return has_status && (error->is_own || is_telling) ? (int)error->status
                                                     : rows[error->kind].status;
}

void llmw_keep_error(llmw_relay_writer *writer, const llmw_turn_error *error) {
  llmw_buffer *texts = writer->texts;
  writer->error.kind = LLMW_ERROR_NONE;
  if (!error) return;
  llmw_buffer *message = &texts[LLMW_KEPT_MESSAGE];
  message->len = 0;
  llmw_utf8_add(message,
                error->message.len ? error->message : llmw_text_of(rows[error->kind].sentence));
  llmw_check_memory(&writer->reply, message);
  writer->error =
      (llmw_reply_error){.kind = error->kind,
                         .client_kind = is_refused_key(error) ? LLMW_ERROR_SERVER : error->kind,
                         .message = llmw_buffer_text(message),
                         .has_own_message = error->message.len > 0,
                         .status = status_of(error),
                         .provider_status = error->status,
                         .retry_after_ms = error->retry_after_ms,
                         .is_retryable = error->is_retryable,
                         .provider_code = llmw_keep_text(writer, &texts[LLMW_KEPT_PROVIDER_CODE],
                                                         llmw_public_word(error->provider_code)),
                         .request_id = llmw_keep_text(writer, &texts[LLMW_KEPT_REQUEST_ID],
                                                      llmw_public_word(error->request_id)),
                         .issues = llmw_keep_text(writer, &texts[LLMW_KEPT_ISSUES], error->issues)};
}

static void write_plain_body(llmw_reply *reply, const llmw_reply_error *error) {
  llmw_buffer *out = &reply->out;
  llmw_write_open(out, NULL, '{');
  llmw_write_open(out, "error", '{');
  llmw_write_string(out, "message", error->message);
  llmw_write_word(out, "type", llmw_error_kind_name(error->client_kind));
  llmw_buffer_add_literal(out, "}}");
}

static void add_header(llmw_buffer *headers, const char *name, int64_t number) {
  llmw_buffer_add_literal(headers, name);
  llmw_buffer_add_number(headers, (uint64_t)number);
  llmw_buffer_add_char(headers, '\n');
}

void llmw_write_error_body(llmw_relay_writer *writer) {
  const llmw_reply_error *error = &writer->error;
  llmw_reply *reply = &writer->reply;
  llmw_buffer *headers = &writer->texts[LLMW_KEPT_HEADERS];
  reply->status = error->status;
  (writer->format->error_body ? writer->format->error_body : write_plain_body)(reply, error);
  llmw_buffer_add_literal(headers, LLMW_JSON_HEADERS);
  if (error->retry_after_ms >= 0) {
    add_header(headers, "retry-after: ", (error->retry_after_ms + 999) / 1000);
    add_header(headers, "retry-after-ms: ", error->retry_after_ms);
  }
  /* OpenAI's and Anthropic's SDKs retry every 429 and 5xx unless they are told not to. */
  if (!error->is_retryable && error->retry_after_ms < 0)
    llmw_buffer_add_literal(headers, "x-should-retry: false\n");
  llmw_check_memory(reply, headers);
}
