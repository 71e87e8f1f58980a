/* An answer as Gemini's generateContent gives it. A stream is a series of responses: server-sent
 * events, or without `alt=sse` the items of one array. https://ai.google.dev/api/generate-content
 */
#include "formats/gemini/write_response.h"

typedef struct stream_state {
  bool has_items;
} stream_state;

static bool is_own(llmw_dialect dialect) { return dialect == LLMW_DIALECT_GEMINI; }

/* A client that has asked for one candidate takes any other for more of the same. */
static bool is_wanted(const llmw_reply *reply, uint32_t candidate) {
  return !candidate || !llmw_json_flag(reply->context, "oneCandidate");
}

/* ---- Parts ---- */

static bool is_shown(const llmw_reply *reply, const llmw_reply_part *part) {
  if (part->is_thought && llmw_json_flag(reply->context, "hidesThoughts")) return false;
  if (part->kind == LLMW_PART_BLOCK) return is_own(part->dialect);
  return part->text.len && part->kind != LLMW_PART_CALL;
}

static bool takes_media(llmw_reply *reply, const llmw_reply_part *part) {
  return is_shown(reply, part);
}

/* Gemini's own signature of media or of a block stays on its part, since it can be very long. */
static void write_media_or_block(llmw_reply *reply, const llmw_reply_part *part) {
  llmw_buffer *out = &reply->out;
  if (part->kind == LLMW_PART_MEDIA) {
    llmw_write_open(out, "inlineData", '{');
    llmw_write_string(out, "mimeType",
                      part->name.len ? part->name : LLMW_LITERAL("application/octet-stream"));
    llmw_write_string(out, "data", part->text);
    llmw_write_close(out, '}');
  } else {
    llmw_write_string(out, NULL, part->name);
    llmw_buffer_add_char(out, ':');
    llmw_write_source(out, NULL, part->text);
  }
  if (is_own(part->dialect)) llmw_write_text(out, "thoughtSignature", part->signature);
}

static void end_part(llmw_buffer *out, const llmw_reply_part *part) {
  llmw_write_flag(out, "thought", part->is_thought);
  llmw_write_close(out, '}');
}

static void write_empty_text(llmw_buffer *out, llmw_string envelope) {
  llmw_write_open(out, NULL, '{');
  llmw_write_string(out, "text", LLMW_NO_TEXT);
  llmw_write_text(out, "thoughtSignature", envelope);
  llmw_write_close(out, '}');
}

static void write_call(llmw_buffer *out, const llmw_reply_part *call, llmw_string envelope) {
  llmw_write_open(out, NULL, '{');
  llmw_write_open(out, "functionCall", '{');
  llmw_write_string(out, "id", call->id);
  llmw_write_string(out, "name", call->name);
  llmw_write_arguments_object(out, "args", call);
  llmw_write_close(out, '}');
  llmw_write_text(out, "thoughtSignature", envelope);
  llmw_write_close(out, '}');
}

/* The parts of a last response: all of a whole body's, or a stream's calls. One envelope serves for
 * all of them, where Gemini puts its own signature: on the first call, or else on the last text. */
static void write_last_parts(llmw_reply *reply, uint32_t candidate, bool is_whole) {
  llmw_buffer *out = &reply->out;
  llmw_string envelope = llmw_seal_rest(reply, candidate);
  size_t start = out->len;
  for (size_t i = 0; i < llmw_part_count(reply); i++) {
    llmw_reply_part part = llmw_part_in(reply, i);
    if (part.candidate != candidate) continue;
    if (part.kind == LLMW_PART_CALL) {
      write_call(out, &part, envelope);
      envelope = LLMW_NO_TEXT;
    }
    if (!is_whole || !is_shown(reply, &part)) continue;
    llmw_write_open(out, NULL, '{');
    if (part.kind >= LLMW_PROSE_KINDS) {
      write_media_or_block(reply, &part);
    } else if ((i = llmw_write_joined_prose(reply, "text", i)) + 1 == llmw_part_count(reply) &&
               !part.is_thought) {
      llmw_write_text(out, "thoughtSignature", envelope);
      envelope = LLMW_NO_TEXT;
    }
    end_part(out, &part);
  }
  /* The SDK's chat forgets an answer in which any response has no part. */
  if (envelope.len || out->len == start) write_empty_text(out, envelope);
}

/* Whether the client's parts may differ from the provider's, which a `partIndex` counts. */
static bool renumbers_parts(llmw_reply *reply) {
  for (size_t i = 1; i < llmw_part_count(reply); i++) {
    llmw_reply_part before = llmw_part_in(reply, i - 1);
    if (!is_shown(reply, &before) || before.kind == llmw_part_in(reply, i).kind) return true;
  }
  return false;
}

/* ---- Responses ---- */

/* Leaves `parts` open. */
static void begin_candidate(llmw_buffer *out, uint32_t index) {
  llmw_write_open(out, NULL, '{');
  llmw_write_count(out, "index", index);
  llmw_write_open(out, "content", '{');
  llmw_write_word(out, "role", "model");
  llmw_write_open(out, "parts", '[');
}

static void write_identity(llmw_reply *reply) {
  llmw_write_text(&reply->out, "modelVersion", reply->model);
  llmw_write_text(&reply->out, "responseId", reply->id);
}

static llmw_string finish_reason(const llmw_reply *reply, const llmw_ending *ending) {
  switch (ending->finish) {
  case LLMW_FINISH_NONE: return llmw_text_of(ending->is_interrupted ? "OTHER" : "STOP");
  case LLMW_FINISH_STOP:
  case LLMW_FINISH_TOOL_EXECUTION: return LLMW_LITERAL("STOP");
  case LLMW_FINISH_LENGTH: return LLMW_LITERAL("MAX_TOKENS");
  default: break;
  }
  /* The model stopped for its calls, and none of them could run. */
  if (llmw_text_is(ending->reason, "STOP")) return LLMW_LITERAL("MALFORMED_FUNCTION_CALL");
  if (is_own(reply->dialect) && ending->provider_reason.len) return ending->provider_reason;
  if (ending->finish == LLMW_FINISH_OTHER) return LLMW_LITERAL("OTHER");
  return llmw_text_is(ending->reason, "RECITATION") ? ending->reason : LLMW_LITERAL("SAFETY");
}

static void write_usage(llmw_buffer *out, const int64_t *counts) {
  int64_t output = counts[LLMW_COUNT_OUTPUT];
  int64_t thoughts = counts[LLMW_COUNT_REASONING] < output ? counts[LLMW_COUNT_REASONING] : output;
  if (counts[LLMW_COUNT_INPUT] < 0 && output < 0 && counts[LLMW_COUNT_TOTAL] < 0) return;
  llmw_write_open(out, "usageMetadata", '{');
  llmw_write_count(out, "promptTokenCount", counts[LLMW_COUNT_INPUT]);
  llmw_write_count(out, "cachedContentTokenCount", counts[LLMW_COUNT_CACHED]);
  llmw_write_count(out, "candidatesTokenCount", thoughts > 0 ? output - thoughts : output);
  llmw_write_count(out, "thoughtsTokenCount", thoughts);
  llmw_write_count(out, "totalTokenCount", counts[LLMW_COUNT_TOTAL]);
  llmw_write_close(out, '}');
}

static void write_last_response(llmw_reply *reply, const llmw_ending *ending, bool is_whole) {
  static const char *const extras[] = {"safetyRatings", "avgLogprobs", "urlContextMetadata",
                                       "continuationToken"};
  llmw_buffer *out = &reply->out;
  llmw_write_open(out, "candidates", '[');
  for (; ending && is_wanted(reply, ending->candidate); ending = ending->next) {
    begin_candidate(out, ending->candidate);
    write_last_parts(reply, ending->candidate, is_whole);
    llmw_buffer_add_literal(out, "]}");
    llmw_write_string(out, "finishReason", finish_reason(reply, ending));
    llmw_write_gemini_grounding(reply, ending->candidate, renumbers_parts(reply));
    for (size_t i = 0; is_own(reply->dialect) && i < LLMW_COUNT(extras); i++)
      llmw_write_extra(reply, extras[i], ending->candidate, extras[i]);
    llmw_write_close(out, '}');
  }
  llmw_write_close(out, ']');
  if (is_own(reply->dialect)) llmw_write_extra(reply, "promptFeedback", 0, "promptFeedback");
  write_usage(out, reply->usage.counts);
  write_identity(reply);
}

static void write_body(llmw_reply *reply, const llmw_ending *ending) {
  llmw_write_open(&reply->out, NULL, '{');
  write_last_response(reply, ending, true);
  llmw_write_close(&reply->out, '}');
}

/* ---- Errors ---- */

static const char *status_name(int status) {
  switch (status) {
  case 401: return "UNAUTHENTICATED";
  case 403: return "PERMISSION_DENIED";
  case 404: return "NOT_FOUND";
  case 402:
  case 429: return "RESOURCE_EXHAUSTED";
  case 502:
  case 503: return "UNAVAILABLE";
  case 504: return "DEADLINE_EXCEEDED";
  default: return status < 500 ? "INVALID_ARGUMENT" : "INTERNAL";
  }
}

/* Clients take the delay from the body. */
static void write_error(llmw_reply *reply, const llmw_reply_error *error) {
  llmw_buffer *out = &reply->out;
  llmw_write_open(out, "error", '{');
  llmw_write_count(out, "code", error->status);
  llmw_write_error_message(reply, error,
                           "The input token count exceeds the maximum number of tokens allowed. ");
  llmw_write_word(out, "status", status_name(error->status));
  if (error->retry_after_ms >= 0) {
    llmw_write_open(out, "details", '[');
    llmw_write_open(out, NULL, '{');
    llmw_write_word(out, "@type", "type.googleapis.com/google.rpc.RetryInfo");
    llmw_write_open(out, "retryDelay", '"');
    llmw_buffer_add_number(out, (uint64_t)(error->retry_after_ms + 999) / 1000);
    llmw_buffer_add_literal(out, "s\"}]");
  }
  llmw_write_close(out, '}');
}

static void write_error_body(llmw_reply *reply, const llmw_reply_error *error) {
  llmw_write_open(&reply->out, NULL, '{');
  write_error(reply, error);
  llmw_write_close(&reply->out, '}');
}

/* ---- A stream ---- */

static void begin(llmw_reply *reply) {
  reply->streams_json = llmw_json_flag(reply->context, "jsonArray");
}

static llmw_buffer *begin_item(llmw_reply *reply) {
  stream_state *stream = reply->state;
  if (!reply->streams_json) return llmw_begin_frame(reply, NULL);
  llmw_buffer_add_literal(&reply->out, stream->has_items ? ",{" : "[{");
  stream->has_items = true;
  return &reply->out;
}

/* Leaves `parts` open. */
static llmw_buffer *begin_piece(llmw_reply *reply, uint32_t candidate) {
  llmw_buffer *out = begin_item(reply);
  llmw_write_open(out, "candidates", '[');
  begin_candidate(out, candidate);
  return out;
}

static void end_piece(llmw_reply *reply) {
  llmw_buffer_add_literal(&reply->out, "]}}]");
  write_identity(reply);
  llmw_end_frame(reply);
}

static void stream_part(llmw_reply *reply, const llmw_reply_part *part, llmw_string text) {
  if (!is_shown(reply, part) || !is_wanted(reply, part->candidate)) return;
  llmw_buffer *out = begin_piece(reply, part->candidate);
  llmw_write_open(out, NULL, '{');
  if (part->kind < LLMW_PROSE_KINDS) {
    llmw_write_string(out, "text", text);
  } else {
    write_media_or_block(reply, part);
  }
  end_part(out, part);
  end_piece(reply);
}

static void stream_whole_part(llmw_reply *reply, const llmw_reply_part *part) {
  stream_part(reply, part, part->text);
}

/* A comment would break Gemini CLI. */
static void keep_alive(llmw_reply *reply) {
  write_empty_text(begin_piece(reply, 0), LLMW_NO_TEXT);
  end_piece(reply);
}

static void end(llmw_reply *reply, const llmw_ending *ending) {
  begin_item(reply);
  if (ending->error) {
    write_error(reply, ending->error);
  } else {
    write_last_response(reply, ending, false);
  }
  llmw_end_frame(reply);
  if (reply->streams_json) {
    llmw_write_close(&reply->out, ']');
  } else if (ending->error) {
    /* Gemini CLI and older SDKs skip that event, and would take the answer for whole. They fail on
     * bare JSON, which is how Gemini itself ends a broken stream. */
    write_error_body(reply, ending->error);
    llmw_buffer_add_char(&reply->out, '\n');
  }
}

const llmw_response_format llmw_gemini_response = {.state_size = sizeof(stream_state),
                                                   .stream_headers = LLMW_SSE_HEADERS,
                                                   .has_candidates = true,
                                                   .seals_all_thinking = true,
                                                   .signs_media = LLMW_DIALECT_GEMINI,
                                                   .takes_media = takes_media,
                                                   .begin = begin,
                                                   .delta = stream_part,
                                                   .whole_part = stream_whole_part,
                                                   .end = end,
                                                   .keep_alive = keep_alive,
                                                   .body = write_body,
                                                   .error_body = write_error_body};
