/* The public calls. A request's strings lie in one allocation, one after another. */
#include <stdlib.h>
#include <string.h>

#include "request/parts.h"
#include "request/request.h"
#include "request/template.h"

static const llmw_request empty_request = {"", "", "", "", "", NULL};

static void add_segment(llmw_buffer *out, llmw_string text) {
  static const char hex[] = "0123456789ABCDEF";
  for (size_t i = 0; i < text.len; i++) {
    char c = text.data[i];
    if (llmw_is_alphanumeric(c) || c == '-' || c == '.' || c == '_' || c == '~') {
      llmw_buffer_add_char(out, c);
    } else {
      llmw_buffer_add_bytes(out, (char[]){'%', hex[(unsigned char)c >> 4], hex[c & 15]}, 3);
    }
  }
}

static void add_path(const llmw_encoder *encoder, llmw_buffer *out) {
  for (const char *at = encoder->path; *at; at++) {
    if (*at == '*') {
      add_segment(out, encoder->model);
    } else {
      llmw_buffer_add_char(out, *at);
    }
  }
}

static void add_body(llmw_encoder *encoder, llmw_buffer *out, const llmw_values *values) {
  llmw_json *extra = llmw_json_get(encoder->request, "extraBody");
  if (!extra) {
    llmw_add_template(out, encoder->dialect->body, values);
    return;
  }
  llmw_json *body =
      llmw_parse_scratch(encoder, llmw_render(encoder, encoder->dialect->body, values));
  if (!body)
    llmw_reject(encoder, "The request is too deep or too wide to take an extraBody.", LLMW_NO_TEXT);
  llmw_write_merged(out, body, extra);
}

/* Writes the body, path, headers and warnings, each with a NUL after it. */
static void encode(llmw_encoder *encoder, llmw_buffer *out, bool stream) {
  const llmw_request_dialect *dialect = encoder->dialect;
  encoder->server = llmw_text_of(llmw_dialect_name(encoder->target));
  llmw_select_provider(encoder);
  const llmw_endpoint *endpoint = &encoder->endpoint;
  const char *stream_path = endpoint->path ? endpoint->stream_path : dialect->stream_path;
  encoder->path = endpoint->path ? endpoint->path : dialect->path;
  if (stream && stream_path) encoder->path = stream_path;
  llmw_values body = {.json = encoder->request, .stream = stream ? LLMW_SET : LLMW_NO_TEXT};
  llmw_set_parameters(encoder, &body);
  llmw_set_tools(encoder, &body);
  llmw_set_reasoning(encoder, &body);
  llmw_read_history(encoder);
  llmw_mark_cache(encoder);
  llmw_write_turns(encoder, &body);
  llmw_buffer_add_literal(&encoder->headers, "content-type: application/json\n");
  if (dialect->adapt_body) dialect->adapt_body(encoder, &body);
  body.settings =
      llmw_render(encoder, endpoint->settings ? endpoint->settings : dialect->settings, &body);
  add_body(encoder, out, &body);
  llmw_buffer_add_char(out, '\0');
  add_path(encoder, out);
  llmw_buffer_add_char(out, '\0');
  llmw_buffer_add(out, llmw_keep(encoder, &encoder->headers));
  llmw_buffer_add_char(out, '\0');
  llmw_buffer_add(out, llmw_keep(encoder, &encoder->warnings));
  llmw_buffer_add_char(out, '\0');
  encoder->is_out_of_memory |= encoder->pieces.failed;
}

static void read_request(llmw_encoder *encoder, llmw_document *document, llmw_string json,
                         void (*check)(llmw_encoder *encoder, llmw_string json)) {
  llmw_json_result result = llmw_document_parse(document, json, LLMW_JSON_DEEPEST);
  encoder->is_out_of_memory = result == LLMW_JSON_NO_MEMORY;
  encoder->request = llmw_document_root(document);
  encoder->model = llmw_json_text_at(encoder->request, "modelName");
  if (!encoder->dialect) {
    llmw_reject(encoder, "The dialect must be ^.", llmw_request_dialect_names(encoder));
  } else if (result == LLMW_JSON_TOO_DEEP || result == LLMW_JSON_TOO_WIDE) {
    llmw_reject(encoder, "The request is too deep or too wide.", LLMW_NO_TEXT);
  } else if (check && !encoder->is_out_of_memory) {
    check(encoder, json);
  }
  /* As a segment of a path, these two would lead elsewhere however they were escaped. */
  if (llmw_text_is(encoder->model, "|.|.."))
    llmw_reject(encoder, "The request needs a modelName.", LLMW_NO_TEXT);
}

static const char *after(const char *text) { return text + strlen(text) + 1; }

llmw_status llmw_encode(llmw_request *request, llmw_string json, llmw_dialect dialect, bool stream,
                        void (*check)(llmw_encoder *encoder, llmw_string json)) {
  llmw_encoder encoder = {
      .target = dialect, .dialect = llmw_request_dialect_of(dialect), .message = LLMW_NOT_FOUND};
  llmw_document document = {0};
  llmw_buffer out = {0};
  read_request(&encoder, &document, json, check);
  if (encoder.dialect && !encoder.error.len && !encoder.is_out_of_memory)
    encode(&encoder, &out, stream);
  llmw_status status = encoder.error.len ? LLMW_ERR_INVALID : LLMW_OK;
  if (status) {
    llmw_buffer_set(&out, encoder.error);
    llmw_buffer_add_char(&out, '\0');
  }
  if (encoder.is_out_of_memory || out.failed || !out.data) {
    status = LLMW_ERR_NOMEM;
    llmw_buffer_free(&out);
  }
  llmw_encoder_free(&encoder);
  llmw_document_free(&document);

  *request = empty_request;
  request->memory = out.data;
  if (status == LLMW_ERR_INVALID) request->error = out.data;
  if (status) return status;
  request->body = out.data;
  request->path = after(request->body);
  request->headers = after(request->path);
  request->warnings = after(request->headers);
  return LLMW_OK;
}

llmw_status llmw_request_encode(llmw_request *request, llmw_string json, llmw_dialect dialect,
                                bool stream) {
  return llmw_encode(request, json, dialect, stream, llmw_check_request);
}

void llmw_request_free(llmw_request *request) {
  if (!request) return;
  free(request->memory);
  *request = empty_request;
}
