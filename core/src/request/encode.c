/* The public calls that write a request. Its strings lie in one allocation, one after another. */
#include "request/encode.h"

#include <stdlib.h>
#include <string.h>

#include "formats/llmweave/read_request.h"
#include "request/decode.h"
#include "request/settings.h"
#include "request/writing.h"

static const llmw_request empty_request = {
    .path = "", .headers = "", .body = "", .warnings = "", .error = ""};

static void add_segment(llmw_buffer *out, llmw_string text) {
  static const char hex[] = "0123456789ABCDEF";
  for (size_t i = 0; i < text.len; i++) {
    char c = text.data[i];
    if (llmw_is_letter(c) || llmw_is_digit(c) || c == '-' || c == '.' || c == '_' || c == '~') {
      llmw_buffer_add_char(out, c);
    } else {
      llmw_buffer_add_bytes(out, (char[]){'%', hex[(unsigned char)c >> 4], hex[c & 15]}, 3);
    }
  }
}

static void add_path(llmw_encoder *encoder, llmw_buffer *out) {
  /* As a segment of a path, two of these would lead elsewhere however they were escaped. */
  if (llmw_text_is(encoder->sent.model, "|.|.."))
    llmw_reject(encoder, "The request needs a modelName.", LLMW_NO_TEXT);
  for (const char *at = encoder->path; *at; at++) {
    if (*at == '*') {
      add_segment(out, encoder->sent.model);
    } else {
      llmw_buffer_add_char(out, *at);
    }
  }
}

static void add_body(llmw_encoder *encoder, llmw_buffer *out) {
  size_t start = llmw_open_item(out);
  encoder->dialect->write_body(encoder, out);
  llmw_close_item(encoder, out, start, llmw_native_members(encoder, encoder->chat->native));
  if (!encoder->to.extra_body) return;
  llmw_json *body = llmw_parse_scratch(encoder, llmw_keep(encoder, out));
  if (!body)
    llmw_reject(encoder, "The request is too deep or too wide to take an extraBody.", LLMW_NO_TEXT);
  llmw_write_overridden(out, body, encoder->to.extra_body);
}

static void end_string(llmw_buffer *out) { llmw_buffer_add_char(out, '\0'); }

static void write_request(llmw_encoder *encoder, llmw_buffer *out) {
  const llmw_request_dialect *dialect = encoder->dialect;
  const llmw_endpoint *endpoint = &encoder->endpoint;
  const char *stream_path = endpoint->path ? endpoint->stream_path : dialect->stream_path;
  encoder->path = endpoint->path ? endpoint->path : dialect->path;
  if (encoder->to.stream && stream_path) encoder->path = stream_path;
  encoder->sent =
      (llmw_sent_parameters){.model = encoder->chat->model, .stream = encoder->to.stream};
  llmw_buffer_add_literal(&encoder->headers, "content-type: application/json\n");
  llmw_check_stored_history(encoder);
  llmw_guard_ceiling(encoder);
  llmw_select_model(encoder);
  llmw_set_reasoning(encoder);
  llmw_set_parameters(encoder);
  llmw_set_tools(encoder);
  llmw_set_history(encoder);
  if (dialect->prepare) dialect->prepare(encoder);
  add_body(encoder, out);
  encoder->body_len = out->len;
  end_string(out);
  add_path(encoder, out);
  end_string(out);
  llmw_buffer_add(out, llmw_buffer_text(&encoder->headers));
  end_string(out);
  llmw_buffer_add(out, llmw_buffer_text(&encoder->warnings));
  end_string(out);
  llmw_buffer tools = {0};
  llmw_write_reader_tools(encoder, &tools);
  llmw_buffer_add(out, llmw_keep(encoder, &tools));
  end_string(out);
}

static void write_destination(llmw_encoder *encoder, llmw_buffer *out) {
  const llmw_endpoint *endpoint = &encoder->endpoint;
  const char *base_url = endpoint->dialects ? endpoint->base_url : encoder->dialect->base_url;
  /* Its key must not go to the dialect's own maker for a slip of the pen. */
  if (encoder->to.provider.len && !endpoint->dialects)
    llmw_reject(encoder, "The provider % is unknown for @.", encoder->to.provider);
  end_string(out);
  if (base_url) llmw_buffer_add_literal(out, base_url);
  end_string(out);
  llmw_buffer_add_literal(out, endpoint->key_header ? endpoint->key_header
                                                    : encoder->dialect->key_header);
  llmw_buffer_add_bytes(out, "\0\0", 3);
}

static const char *after(const char *text) { return text + strlen(text) + 1; }

static llmw_status hand_over(llmw_request *request, llmw_encoder *encoder, llmw_buffer *out) {
  llmw_status status = encoder->error.len ? LLMW_ERR_INVALID : LLMW_OK;
  if (status) {
    llmw_buffer_set(out, encoder->error);
    end_string(out);
  }
  if (encoder->is_out_of_memory || encoder->arena.failed || encoder->pieces.failed ||
      encoder->headers.failed || encoder->warnings.failed || out->failed || !out->data) {
    status = LLMW_ERR_NOMEM;
    llmw_buffer_free(out);
  }
  *request = empty_request;
  request->memory = out->data;
  if (status == LLMW_ERR_INVALID) request->error = out->data;
  if (status) return status;
  request->body = out->data;
  request->path = request->body + encoder->body_len + 1;
  request->headers = after(request->path);
  request->warnings = after(request->headers);
  return LLMW_OK;
}

static void take_outcome(llmw_encoder *encoder, const llmw_decoder *decoder) {
  encoder->is_out_of_memory |= llmw_decoder_lacks_memory(decoder);
  if (!encoder->error.len) encoder->error = decoder->error;
}

typedef struct job {
  const llmw_decoder *source;
  llmw_target target;
  void (*write)(llmw_encoder *encoder, llmw_buffer *out);
  llmw_destination to;
  llmw_string warnings; /* So far. */
} job;

static job job_for(const llmw_decoder *source, llmw_target target) {
  return (job){source, target, write_request,
               .to = {.dialect = target.dialect,
                      .ceiling = -1,
                      .stream = target.stream,
                      .passes_through = true,
                      .may_rename = !target.keeps_names}};
}

static llmw_status run(llmw_request *request, const job *given) {
  llmw_chat chat = given->source->chat;
  llmw_encoder encoder = {.chat = &chat,
                          .to = given->to,
                          .dialect = llmw_request_dialect_of(given->to.dialect),
                          .message = LLMW_NOT_FOUND};
  if (!encoder.dialect)
    llmw_reject(&encoder, "The dialect must be ^.", llmw_request_dialect_names(&encoder));
  llmw_decoder settings = {.chat = LLMW_EMPTY_CHAT, .subject = "The model"};
  if (given->target.settings.len)
    llmw_apply_settings(&settings, given->target.settings, &chat, &encoder.to);
  take_outcome(&encoder, &settings);
  take_outcome(&encoder, given->source);
  llmw_buffer_add(&encoder.warnings, given->warnings);
  llmw_buffer out = {0};
  if (encoder.dialect && !encoder.error.len && !encoder.is_out_of_memory) {
    /* Most of the body is copied, so this spares it from growing step by step. */
    llmw_buffer_grow(&out, given->source->body_len + given->source->body_len / 8);
    llmw_select_provider(&encoder);
    given->write(&encoder, &out);
  }
  llmw_status status = hand_over(request, &encoder, &out);
  llmw_encoder_free(&encoder);
  llmw_decoder_free(&settings);
  return status;
}

llmw_status llmw_encode_stored(llmw_request *request, llmw_string json, llmw_target target) {
  llmw_decoder decoder = {.chat = LLMW_EMPTY_CHAT};
  job stored = job_for(&decoder, target);
  llmw_json *body = llmw_parse_body(&decoder, json, LLMW_JSON_DEEPEST);
  if (body && body->type != LLMW_JSON_OBJECT)
    llmw_refuse(&decoder, body, "@ is not a JSON object.");
  if (!target.settings.len) llmw_take_destination(&decoder, body, &stored.to);
  llmw_read_stored_request(&decoder, body, false);
  stored.warnings = llmw_buffer_text(&decoder.warnings);
  llmw_status status = run(request, &stored);
  llmw_decoder_free(&decoder);
  return status;
}

llmw_status llmw_encode_decoded(llmw_request *request, const llmw_decoded_request *decoded,
                                llmw_target target) {
  job translation = job_for(&((const llmw_decoded *)decoded)->decoder, target);
  return run(request, &translation);
}

llmw_status llmw_describe_target(llmw_request *request, llmw_target target) {
  llmw_decoder nothing = {.chat = LLMW_EMPTY_CHAT};
  job description = job_for(&nothing, target);
  description.write = write_destination;
  return run(request, &description);
}

llmw_status llmw_request_encode(llmw_request *request, llmw_string json, llmw_dialect dialect,
                                bool stream) {
  return llmw_encode_stored(request, json,
                            (llmw_target){dialect, .stream = stream, .keeps_names = true});
}

llmw_status llmw_request_translate(llmw_request *request, const llmw_decoded_request *decoded,
                                   llmw_string settings, llmw_dialect dialect, bool stream) {
  if (!settings.len) settings = LLMW_LITERAL("{}");
  return llmw_encode_decoded(request, decoded, (llmw_target){dialect, settings, stream});
}

llmw_string llmw_request_body(const llmw_request *request) {
  return llmw_text_between(request->body, *request->body ? request->path - 1 : request->body);
}

llmw_string llmw_request_tools(const llmw_request *request) {
  return llmw_text_of(*request->body ? after(request->warnings) : "[]");
}

void llmw_request_free(llmw_request *request) {
  if (!request) return;
  free(request->memory);
  *request = empty_request;
}
