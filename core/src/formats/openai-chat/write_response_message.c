/* The message of a choice in Chat Completions. */
#include "base/base64.h"
#include "base/utf8.h"
#include "formats/openai-chat/write_response.h"
#include "relay/values.h"

/* Finds the choice's next part of that kind, from `*at` on. */
static bool next_part(llmw_reply *reply, uint32_t choice, llmw_part_kind kind, size_t *at,
                      llmw_reply_part *part) {
  while (*at < llmw_part_count(reply)) {
    *part = llmw_part_in(reply, (*at)++);
    if (part->candidate == choice && part->kind == kind) return true;
  }
  return false;
}

/* Opens a list for its first item. */
static void open_item(llmw_buffer *out, const char *key, size_t *count) {
  if (!(*count)++) llmw_write_open(out, key, '[');
  llmw_write_open(out, NULL, '{');
}

/* ---- Prose ---- */

static bool wants_audio(llmw_reply *reply) { return llmw_json_flag(reply->context, "audio"); }

bool llmw_is_chat_audio(llmw_reply *reply, const llmw_reply_part *part) {
  return part->kind == LLMW_PART_MEDIA && llmw_text_is(part->name, "audio/*") && wants_audio(reply);
}

bool llmw_chat_takes_media(llmw_reply *reply, const llmw_reply_part *part) {
  return llmw_is_chat_audio(reply, part) || llmw_is_final_image(reply, part);
}

/* To a client that asked for no speech, a transcript is text. */
static llmw_part_kind kind_for_client(llmw_reply *reply, llmw_part_kind kind) {
  return kind == LLMW_PART_TRANSCRIPT && !wants_audio(reply) ? LLMW_PART_TEXT : kind;
}

static const char *const keys[] = {[LLMW_PART_TEXT] = "content",
                                   [LLMW_PART_THINKING] = "reasoning_content",
                                   [LLMW_PART_REFUSAL] = "refusal",
                                   [LLMW_PART_TRANSCRIPT] = "transcript",
                                   [LLMW_PART_MEDIA] = "data"};

void llmw_write_chat_delta(llmw_reply *reply, llmw_part_kind kind, llmw_string text) {
  kind = kind_for_client(reply, kind);
  bool is_speech = kind == LLMW_PART_TRANSCRIPT || kind == LLMW_PART_MEDIA;
  if (is_speech) llmw_write_open(&reply->out, "audio", '{');
  llmw_write_string(&reply->out, keys[kind], text);
  if (is_speech) llmw_write_close(&reply->out, '}');
}

static void write_joined(llmw_reply *reply, uint32_t choice, llmw_part_kind kind) {
  llmw_buffer text = {0};
  for (size_t i = 0; i < llmw_part_count(reply); i++) {
    llmw_reply_part part = llmw_part_in(reply, i);
    if (part.candidate == choice && kind_for_client(reply, part.kind) == kind)
      llmw_buffer_add(&text, part.text);
  }
  if (text.len) {
    llmw_write_buffer(&reply->out, keys[kind], &text);
  } else if (kind != LLMW_PART_THINKING) {
    llmw_write_source(&reply->out, keys[kind], LLMW_LITERAL("null"));
  }
  llmw_check_memory(reply, &text);
  llmw_buffer_free(&text);
}

void llmw_write_chat_prose(llmw_reply *reply, uint32_t choice) {
  write_joined(reply, choice, LLMW_PART_TEXT);
  write_joined(reply, choice, LLMW_PART_THINKING);
  write_joined(reply, choice, LLMW_PART_REFUSAL);
}

/* ---- Calls ---- */

static void write_function(llmw_buffer *out, const char *key, const char *text_key,
                           const llmw_reply_part *call) {
  llmw_write_open(out, key, '{');
  llmw_write_string(out, "name", call->name);
  llmw_write_string(out, text_key, call->text);
  llmw_write_close(out, '}');
}

/* `index` is -1 outside a stream. */
static void write_call(llmw_reply *reply, const llmw_reply_part *call, int64_t index,
                       size_t *count) {
  llmw_buffer *out = &reply->out;
  if (llmw_has_one_call(reply)) {
    write_function(out, "function_call", "arguments", call);
    return;
  }
  /* A client that declared no such tool may be unable to read such a call. */
  bool is_custom = call->is_custom && llmw_json_flag(reply->context, "customTools");
  const char *type = is_custom ? "custom" : "function";
  open_item(out, "tool_calls", count);
  llmw_write_count(out, "index", index);
  llmw_write_string(out, "id", call->id);
  llmw_write_word(out, "type", type);
  write_function(out, type, is_custom ? "input" : "arguments", call);
  llmw_write_close(out, '}');
}

void llmw_write_chat_call_delta(llmw_reply *reply, const llmw_reply_part *call, size_t index) {
  size_t count = 0;
  write_call(reply, call, (int64_t)index, &count);
  if (count) llmw_write_close(&reply->out, ']');
}

void llmw_write_chat_calls(llmw_reply *reply, uint32_t choice) {
  llmw_reply_part call;
  size_t count = 0;
  for (size_t at = 0; next_part(reply, choice, LLMW_PART_CALL, &at, &call);) {
    write_call(reply, &call, -1, &count);
    if (llmw_has_one_call(reply)) break;
  }
  if (count) llmw_write_close(&reply->out, ']');
}

/* ---- Extras ---- */

/* As OpenRouter gives them. */
static void write_images(llmw_reply *reply, uint32_t choice) {
  llmw_buffer *out = &reply->out;
  llmw_buffer url = {0};
  llmw_reply_part image;
  size_t count = 0;
  for (size_t at = 0; next_part(reply, choice, LLMW_PART_MEDIA, &at, &image);) {
    if (!llmw_is_final_image(reply, &image)) continue;
    llmw_buffer_set(&url, LLMW_LITERAL("data:"));
    llmw_buffer_add(&url, image.name);
    llmw_buffer_add_literal(&url, ";base64,");
    llmw_buffer_add(&url, image.text);
    open_item(out, "images", &count);
    llmw_buffer_add_literal(out, "\"type\":\"image_url\",\"image_url\":{");
    llmw_write_buffer(out, "url", &url);
    llmw_buffer_add_literal(out, "}}");
  }
  if (count) llmw_write_close(out, ']');
  llmw_check_memory(reply, &url);
  llmw_buffer_free(&url);
}

/* Where each character that has two UTF-16 units ends. */
static void list_pairs(llmw_reply *reply, uint32_t choice, llmw_buffer *ends) {
  llmw_reply_part part;
  int64_t units = 0;
  for (size_t at = 0; next_part(reply, choice, LLMW_PART_TEXT, &at, &part);) {
    for (size_t i = 0; i < part.text.len; i++) {
      bool is_pair = (unsigned char)part.text.data[i] >= 0xF0;
      units += !llmw_utf8_continues(part.text.data[i]) + is_pair;
      if (is_pair) llmw_buffer_add_bytes(ends, &units, sizeof units);
    }
  }
  llmw_check_memory(reply, ends);
}

/* This API counts code points. A citation with no span gets an empty one, as clients need one. */
static int64_t code_points_before(const llmw_buffer *pair_ends, int64_t units) {
  size_t low = 0;
  for (size_t high = LLMW_ITEM_COUNT(int64_t, *pair_ends); low < high;) {
    size_t middle = (low + high) / 2;
    if (LLMW_ITEMS(int64_t, *pair_ends)[middle] <= units) {
      low = middle + 1;
    } else {
      high = middle;
    }
  }
  return units < 0 ? 0 : units - (int64_t)low;
}

static void write_annotations(llmw_reply *reply, uint32_t choice) {
  llmw_buffer *out = &reply->out;
  llmw_buffer pair_ends = {0};
  size_t count = 0;
  for (size_t i = 0; i < llmw_citation_count(reply); i++) {
    llmw_reply_citation citation = llmw_citation_in(reply, i);
    const llmw_cited *cited = &citation.cited;
    if (citation.candidate != choice || !llmw_text_is_like(cited->url, "http:*|https:*")) continue;
    if (!count) list_pairs(reply, choice, &pair_ends);
    open_item(out, "annotations", &count);
    llmw_buffer_add_literal(out, "\"type\":\"url_citation\",\"url_citation\":{");
    llmw_write_string(out, "url", cited->url);
    llmw_write_string(out, "title", cited->title);
    llmw_write_count(out, "start_index", code_points_before(&pair_ends, cited->start));
    llmw_write_count(out, "end_index", code_points_before(&pair_ends, cited->end));
    llmw_buffer_add_literal(out, "}}");
  }
  if (count) llmw_write_close(out, ']');
  llmw_buffer_free(&pair_ends);
}

/* Some clients keep a detail only if it has the id of one of the calls. */
static void write_envelope(llmw_reply *reply, uint32_t choice) {
  llmw_buffer *out = &reply->out;
  llmw_string envelope = llmw_seal_rest(reply, choice);
  llmw_reply_part call;
  if (!envelope.len) return;
  llmw_write_source(out, "reasoning_details", LLMW_LITERAL("[{\"type\":\"reasoning.encrypted\""));
  if (next_part(reply, choice, LLMW_PART_CALL, &(size_t){0}, &call))
    llmw_write_text(out, "id", call.id);
  llmw_write_string(out, "data", envelope);
  llmw_buffer_add_literal(out, "}]");
}

static void write_joined_audio(llmw_reply *reply, uint32_t choice) {
  llmw_buffer bytes = {0};
  llmw_reply_part part;
  for (size_t at = 0; next_part(reply, choice, LLMW_PART_MEDIA, &at, &part);) {
    if (llmw_is_chat_audio(reply, &part)) llmw_base64_decode(&bytes, part.text);
  }
  llmw_write_open(&reply->out, "data", '"');
  llmw_base64_encode(&reply->out, llmw_buffer_text(&bytes));
  llmw_write_close(&reply->out, '"');
  llmw_check_memory(reply, &bytes);
  llmw_buffer_free(&bytes);
}

static void write_speech(llmw_reply *reply, uint32_t choice, bool is_stream) {
  llmw_reply_part spoken;
  if (!wants_audio(reply)) return;
  bool has_speech = next_part(reply, choice, LLMW_PART_TRANSCRIPT, &(size_t){0}, &spoken);
  for (size_t at = 0;
       !has_speech && !is_stream && next_part(reply, choice, LLMW_PART_MEDIA, &at, &spoken);)
    has_speech = llmw_is_chat_audio(reply, &spoken);
  if (!has_speech) return;
  llmw_document document = {0};
  llmw_json *fields = llmw_parse_for(reply, &document, spoken.fields);
  llmw_write_open(&reply->out, "audio", '{');
  llmw_write_text(&reply->out, "id", llmw_json_text_at(fields, "id"));
  llmw_write_count(&reply->out, "expires_at", llmw_json_count(fields, "expires_at"));
  if (!is_stream) {
    write_joined(reply, choice, LLMW_PART_TRANSCRIPT);
    write_joined_audio(reply, choice);
  }
  llmw_write_close(&reply->out, '}');
  llmw_document_free(&document);
}

void llmw_write_chat_extras(llmw_reply *reply, uint32_t choice, bool is_stream) {
  write_images(reply, choice);
  write_annotations(reply, choice);
  write_envelope(reply, choice);
  write_speech(reply, choice, is_stream);
}
