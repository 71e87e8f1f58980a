#include "support/decoding.h"

#include <string.h>

#include "base/base64.h"
#include "base/dialect_list.h"
#include "request/decode.h"
#include "request/encode.h"
#include "support/encoding.h"
#include "support/relaying.h"

llmw_relay_format format_of_file(const char *path) {
  const char *slash = strrchr(path, '/');
  llmw_string name = llmw_text_of(slash ? slash + 1 : path);
  for (int format = 0; format < RELAY_FORMATS; format++) {
    if (llmw_text_starts(name, llmw_text_of(llmw_relay_format_name((llmw_relay_format)format))))
      return (llmw_relay_format)format;
  }
  return LLMW_RELAY_LLMWEAVE;
}

static void add_envelope(llmw_buffer *out, llmw_json *content) {
  llmw_arena arena = {0};
  llmw_buffer_add_char(out, '"');
  llmw_base64_encode(out, llmw_valid_json(&arena, content));
  llmw_buffer_add_char(out, '"');
  llmw_arena_free(&arena);
}

llmw_buffer sealed(llmw_string input) {
  llmw_buffer out = {0};
  llmw_document document = {0};
  llmw_document_parse(&document, input, LLMW_JSON_DEEPEST);
  llmw_json *root = llmw_document_root(&document);
  const char *copied = input.data;
  for (llmw_json *value = root; root && value < root + root->size; value++) {
    llmw_json *content = llmw_json_member(value, LLMW_LITERAL("$envelope"));
    if (!content) continue;
    llmw_string source = llmw_json_source(value);
    llmw_buffer_add(&out, llmw_text_between(copied, source.data));
    add_envelope(&out, content);
    copied = source.data + source.len;
    value += value->size - 1;
  }
  llmw_buffer_add(&out, root ? llmw_text_between(copied, input.data + input.len) : input);
  llmw_document_free(&document);
  return out;
}

static void check_stored_form(llmw_string json, bool is_from_page) {
  const llmw_decoded_request *again = llmw_decode(json, LLMW_RELAY_LLMWEAVE, LLMW_NO_TEXT, false);
  CHECK(again && is_utf8(json));
  bool is_too_deep = llmw_text_is(llmw_text_of(again->error), "The request is too deep*");
  if (!is_too_deep) CHECK_IS(llmw_text_of(again->error), "");
  LLMW_EACH (llmw_message, message, llmw_chat_of(again)->messages)
    CHECK(!is_from_page || message->role != LLMW_ROLE_SYSTEM);
  llmw_decoded_request_free(again);
}

/* What is written for one of the four APIs is a request to that API's own reader. */
static void check_written(const llmw_request *request, llmw_dialect dialect) {
  llmw_relay_format format;
  if (dialect == LLMW_DIALECT_GEMINI_INTERACTIONS ||
      !llmw_relay_format_of_path(llmw_text_of(request->path), &format))
    return;
  const llmw_decoded_request *again =
      llmw_request_decode(llmw_text_of(request->body), format, GEMINI_PATH);
  CHECK(again);
  check_subject = llmw_text_of(request->body);
  CHECK_IS(llmw_text_of(again->error), "");
  llmw_decoded_request_free(again);
}

static void check_translation(const llmw_decoded_request *decoded, llmw_string json,
                              llmw_target target, bool is_sound) {
  llmw_request direct;
  llmw_request stored;
  llmw_string subject = check_subject;
  llmw_status status =
      llmw_request_translate(&direct, decoded, target.settings, target.dialect, target.stream);
  CHECK(status == (*direct.error ? LLMW_ERR_INVALID : LLMW_OK));
  CHECK(is_utf8(llmw_text_of(direct.error)));
  if (status == LLMW_OK) check_encoded(&direct);
  if (status == LLMW_OK && is_sound) check_written(&direct, target.dialect);
  check_subject = subject;
  CHECK(llmw_encode_stored(&stored, json, target) == status);
  CHECK_IS(llmw_text_of(stored.body), direct.body);
  llmw_request_free(&direct);
  llmw_request_free(&stored);
}

static void check_translations(const llmw_decoded_request *decoded, llmw_string json, size_t choice,
                               bool is_sound) {
  static const char *const settings[] = {
      "{\"modelName\":\"m\",\"passThrough\":true}",
      "{\"modelName\":\"claude-sonnet-4-5\",\"maxOutputTokens\":2000,\"cache\":\"auto\"}",
      "{\"modelName\":\"gemini-3-pro\",\"toolTags\":true}",
      "{\"modelName\":\"gpt-5\",\"provider\":\"openrouter\",\"passThrough\":true}",
      "{\"modelName\":\"m\",\"provider\":\"mistral\"}"};
  llmw_dialect own = llmw_chat_of(decoded)->native.dialect;
  for (int dialect = 1; dialect < LLMW_DIALECT_END; dialect++) {
    for (size_t i = 0; i < LLMW_COUNT(settings); i++) {
      /* To save time, the others get one of the settings. */
      if (dialect != (int)own && i != (choice + (size_t)dialect) % LLMW_COUNT(settings)) continue;
      llmw_target target = {(llmw_dialect)dialect, llmw_text_of(settings[i]), choice % 2};
      check_translation(decoded, json, target, is_sound && i < 3);
    }
  }
}

#define ANSWER_WITH(call)                                                                          \
  "{\"choices\":[{\"finish_reason\":\"tool_calls\",\"message\":{\"reasoning\":\"Hm.\","            \
  "\"content\":\"Hi\",\"tool_calls\":[" call "]}}],\"usage\":{\"prompt_tokens\":1}}"

static void check_context(const llmw_decoded_request *decoded, llmw_relay_format format) {
  static const char *const answers[] = {
      ANSWER_WITH("{\"function\":{\"name\":\"f\",\"arguments\":\"{}\"}}"),
      ANSWER_WITH("{\"custom\":{\"name\":\"patch\",\"input\":\"x\"}}")};
  relaying how = {format, decoded->stream ? LLMW_RELAY_HELD_STATUS : LLMW_RELAY_WHOLE,
                  .context = decoded->context};
  CHECK_JSON(llmw_text_of(decoded->context));
  for (size_t i = 0; i < LLMW_COUNT(answers); i++)
    check_relaying(reading_of(llmw_text_of(answers[i])), how);
}

bool check_decoding(llmw_string input, llmw_relay_format format, bool is_sound) {
  llmw_buffer body = sealed(input);
  llmw_string json;
  llmw_string path = input.len % 2 ? GEMINI_PATH : LLMW_LITERAL("/models/m:streamGenerateContent");
  const llmw_decoded_request *decoded = llmw_request_decode(llmw_buffer_text(&body), format, path);
  CHECK(decoded);
  CHECK(is_utf8(llmw_text_of(decoded->error)) && !strchr(decoded->error, '\n'));
  CHECK(is_utf8(llmw_text_of(decoded->warnings)));
  bool is_request = !*decoded->error;
  CHECK(llmw_decoded_request_json(decoded, &json) == (is_request ? LLMW_OK : LLMW_ERR_INVALID));
  if (is_request) {
    check_stored_form(json, !is_api_format(format));
    check_translations(decoded, json, input.len, is_sound);
    check_context(decoded, format);
  } else {
    llmw_request request;
    CHECK(llmw_request_translate(&request, decoded, LLMW_NO_TEXT, LLMW_DIALECT_ANTHROPIC, true) ==
          LLMW_ERR_INVALID);
    CHECK_IS(llmw_text_of(request.error), decoded->error);
    llmw_request_free(&request);
  }
  llmw_decoded_request_free(decoded);
  llmw_buffer_free(&body);
  return is_request;
}
