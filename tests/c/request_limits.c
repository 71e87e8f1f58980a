/* Past a limit a client's request is refused in words, in every format. Just below, it is read. */
#include "request/decoder.h"
#include "support/decoding.h"
#include "support/relaying.h"

/* A body is `start`, one or more of `message` with commas between, and "]}". */
static const struct {
  const char *start;
  const char *message;
} shapes[RELAY_FORMATS] = {
    [LLMW_RELAY_LLMWEAVE] = {"\"messages\":[", "{\"role\":\"user\",\"text\":\"a\"}"},
    [LLMW_RELAY_OPENAI_CHAT] = {"\"messages\":[", "{\"role\":\"user\",\"content\":\"a\"}"},
    [LLMW_RELAY_AI_SDK_UI] = {"\"messages\":[",
                              "{\"role\":\"user\",\"parts\":[{\"type\":\"text\",\"text\":\"a\"}]}"},
    [LLMW_RELAY_OPENAI_RESPONSES] = {"\"input\":[", "{\"role\":\"user\",\"content\":\"a\"}"},
    [LLMW_RELAY_ANTHROPIC] = {"\"messages\":[", "{\"role\":\"user\",\"content\":\"a\"}"},
    [LLMW_RELAY_GEMINI] = {"\"contents\":[", "{\"role\":\"user\",\"parts\":[{\"text\":\"a\"}]}"},
    [LLMW_RELAY_AG_UI] = {"\"messages\":[", "{\"role\":\"user\",\"content\":\"a\"}"},
};

static void repeat(llmw_buffer *out, const char *text, size_t count, const char *separator) {
  for (size_t i = 0; i < count; i++) {
    if (i) llmw_buffer_add_literal(out, separator);
    llmw_buffer_add_literal(out, text);
  }
}

/* Frees `body`. */
static void check_outcome(llmw_buffer *body, llmw_relay_format format, const char *error) {
  check_subject = llmw_buffer_text(body);
  const llmw_decoded_request *decoded = llmw_request_decode(check_subject, format, GEMINI_PATH);
  CHECK(decoded && !body->failed);
  CHECK_IS(llmw_text_of(decoded->error), error);
  llmw_decoded_request_free(decoded);
  llmw_buffer_free(body);
}

static void add_messages(llmw_buffer *body, llmw_relay_format format, size_t count) {
  llmw_buffer_add_literal(body, shapes[format].start);
  repeat(body, shapes[format].message, count, ",");
  llmw_buffer_add_literal(body, "]}");
}

static void check_depth(llmw_relay_format format, size_t depth, const char *error) {
  llmw_buffer body = {0};
  llmw_buffer_add_literal(&body, "{\"x\":");
  repeat(&body, "[", depth - 1, "");
  repeat(&body, "]", depth - 1, "");
  llmw_buffer_add_char(&body, ',');
  add_messages(&body, format, 1);
  check_outcome(&body, format, error);
}

static void check_count(llmw_relay_format format, size_t messages, const char *error) {
  llmw_buffer body = {0};
  llmw_buffer_add_char(&body, '{');
  add_messages(&body, format, messages);
  check_outcome(&body, format, error);
}

static void check_width(void) {
  llmw_buffer body = {0};
  llmw_buffer_add_char(&body, '[');
  repeat(&body, "0", LLMW_JSON_WIDEST, ",");
  llmw_buffer_add_char(&body, ']');
  check_outcome(&body, LLMW_RELAY_OPENAI_CHAT,
                "The request is too wide: the limit is 4194304 keys and values.");
}

/* Each block of a system message gets a copy of the message's other members. */
static void check_copies(void) {
  const size_t name_len = 1 << 16;
  llmw_buffer body = {0};
  llmw_buffer_add_literal(&body, "[{\"role\":\"system\",\"name\":\"");
  repeat(&body, "a", name_len, "");
  llmw_buffer_add_literal(&body, "\",\"content\":[");
  repeat(&body, "{\"type\":\"text\",\"text\":\"a\"}", LLMW_REQUEST_MOST_COPIED_BYTES / name_len,
         ",");
  llmw_buffer_add_literal(&body, "]}]");
  check_outcome(&body, LLMW_RELAY_OPENAI_CHAT,
                "The request repeats more than 64 MiB of shared text.");
}

/* What an envelope lists counts too, and no length in it sizes anything. */
static void check_envelope(size_t parts, const char *error) {
  llmw_buffer plain = {0};
  llmw_buffer_add_literal(&plain,
                          "[{\"role\":\"assistant\",\"content\":\"a\",\"reasoning_details\":["
                          "{\"data\":{\"$envelope\":{\"llmweave\":1,"
                          "\"dialect\":\"anthropic\",\"parts\":[");
  repeat(&plain, "{\"length\":9007199254740991}", parts, ",");
  llmw_buffer_add_literal(&plain, "]}}}]}]");
  llmw_buffer body = sealed(llmw_buffer_text(&plain));
  check_outcome(&body, LLMW_RELAY_OPENAI_CHAT, error);
  llmw_buffer_free(&plain);
}

int main(void) {
  const char *too_many = "The request has more than 400,000 messages, parts and tools.";
  for (int i = 0; i < RELAY_FORMATS; i++) {
    llmw_relay_format format = (llmw_relay_format)i;
    check_depth(format, LLMW_REQUEST_DEEPEST, "");
    check_depth(format, LLMW_REQUEST_DEEPEST + 1,
                "The request is too deep: the limit is 256 levels.");
    check_count(format, LLMW_REQUEST_MOST_ITEMS / 2 + 1, too_many); /* Each has a part. */
  }
  check_count(LLMW_RELAY_OPENAI_CHAT, LLMW_REQUEST_MOST_ITEMS / 2, "");
  check_width();
  check_copies();
  check_envelope(1000, "");
  check_envelope(LLMW_REQUEST_MOST_ITEMS, too_many);
  return 0;
}
