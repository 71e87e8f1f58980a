/* What must stay on the server, for every format. */
#include "base/names.h"
#include "relay/writer.h"

/* Refusals of a key quote the key or name the account, whatever code they come with. A raw message
 * quotes a body or a network address. One with no kind was not classified, so it could be either.
 */
static bool is_secret(llmw_json *error) {
  int64_t status = llmw_json_count(error, "status");
  return status == 401 || status == 403 || llmw_json_flag(error, "raw") ||
         llmw_text_is(llmw_json_text_at(error, "kind"), "|authentication|permission|network");
}

void llmw_relay_write_message(llmw_buffer *out, const char *key, llmw_json *error) {
  if (!is_secret(error)) {
    llmw_write_string(out, key, llmw_json_text_at(error, "message"));
    return;
  }
  llmw_string name = llmw_json_text_at(error, "kind");
  /* What a run's own code throws. */
  if (llmw_text_is(name, "unknown") && !llmw_json_has(error, "status")) {
    llmw_write_string(out, key, LLMW_LITERAL("The server failed; the details stay there."));
    return;
  }
  llmw_write_open(out, key, '"');
  llmw_error_kind kind = llmw_error_kind_named(name);
  llmw_buffer_add_literal(out, "The request to the provider failed (");
  llmw_buffer_add_literal(out, llmw_error_kind_name(kind));
  llmw_buffer_add_literal(out, "); the details stay on the server.\"");
}

static void write_error(llmw_buffer *out, llmw_json *error) {
  llmw_write_open(out, "error", '{');
  llmw_relay_write_message(out, "message", error);
  llmw_write_members(out, error, "message|raw");
  llmw_write_close(out, '}');
}

/* OpenAI Realtime's extras hold the provider's error objects as they came. */
static void write_metadata(llmw_buffer *out, llmw_json *metadata) {
  llmw_json *details = llmw_json_get(metadata, "status_details");
  size_t before = out->len;
  llmw_write_open(out, "customMetadata", '{');
  size_t empty = out->len;
  bool has_error = llmw_json_has(details, "error");
  llmw_write_members(out, metadata, has_error ? "error|status_details" : "error");
  if (has_error) {
    llmw_write_open(out, "status_details", '{');
    llmw_write_members(out, details, "error");
    llmw_write_close(out, '}');
  }
  if (out->len > empty) {
    llmw_write_close(out, '}');
  } else if (!out->failed) {
    out->len = before;
  }
}

/* A candidate repeats the `errorMessage` of the chunk that has the error. */
static void write_redacted(llmw_buffer *out, llmw_json *holder, llmw_json *error,
                           const char *except) {
  llmw_json *message = llmw_json_member(holder, LLMW_LITERAL("errorMessage"));
  llmw_write_members(out, holder, except);
  if (message && error) {
    llmw_relay_write_message(out, "errorMessage", error);
  } else {
    llmw_write_value(out, "errorMessage", message);
  }
  write_metadata(out, llmw_json_get(holder, "customMetadata"));
}

#define REDACTED_KEYS "error|errorMessage|customMetadata|candidates"

void llmw_relay_write_public(llmw_buffer *out, llmw_json *chunk) {
  llmw_json *error = llmw_json_get(chunk, "error");
  llmw_json *candidates = llmw_json_get(chunk, "candidates");
  write_redacted(out, chunk, error, "llmweave|run|id|model|dialect|" REDACTED_KEYS);
  if (error) write_error(out, error);
  if (!candidates) return;
  llmw_write_open(out, "candidates", '[');
  LLMW_EACH_ITEM (candidate, candidates) {
    llmw_write_open(out, NULL, '{');
    write_redacted(out, candidate, error, REDACTED_KEYS);
    llmw_write_close(out, '}');
  }
  llmw_write_close(out, ']');
}
