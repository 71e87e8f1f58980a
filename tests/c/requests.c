/* The validator's words for what is wrong with a request. */
#include "support/check.h"

#define HI "\"modelName\":\"m\",\"messages\":[{\"role\":\"user\",\"text\":\"Hi\"}]"
#define LEFT_OUT " was left out: it is unknown or invalid.\n"

static void check_outcome(const char *json, const char *error, const char *warnings,
                          const char *in_body) {
  llmw_request request;
  check_subject = llmw_text_of(json);
  llmw_status status =
      llmw_request_encode(&request, check_subject, LLMW_DIALECT_OPENAI_CHAT, false);
  CHECK(status == (*error ? LLMW_ERR_INVALID : LLMW_OK));
  CHECK_IS(llmw_text_of(request.error), error);
  CHECK_IS(llmw_text_of(request.warnings), warnings);
  CHECK_HAS(llmw_text_of(request.body), in_body);
  llmw_request_free(&request);
}

static void check_error(const char *json, const char *error) { check_outcome(json, error, "", ""); }

static void check_warning(const char *json, const char *warnings) {
  check_outcome(json, "", warnings, "Hi");
}

static void check_errors(void) {
  check_error("", "The request has a syntax error at offset 0.");
  check_error("{\"a\":1,}", "The request has a syntax error at offset 7.");
  check_error("{\"a\" 1}", "The request has a syntax error at offset 5.");
  check_error("{\"é\":01}", "The request has a syntax error at offset 7.");
  check_error("{\"a\":\"\n\"}", "The request has a syntax error at offset 6.");
  check_error("{\"a\":[tru]}", "The request has a syntax error at offset 9.");
  check_error("{\"a\":[1", "The request has a syntax error at offset 7.");
  check_error("{} x", "The request has a syntax error at offset 3.");
  check_error("[]", "The request is not a JSON object.");
  check_error("{\"messages\":[{\"role\":\"user\",\"text\":\"Hi\"}]}",
              "The request needs a modelName.");
  check_error("{" HI ",\"toolSpecifications\":[{\"name\":\"f\"}],\"toolChoice\":{\"name\":\"g\"}}",
              "toolChoice.name is \"g\", which is not among the tools.");
  check_error("{" HI ",\"topP\":5}", "topP must be a number from 0 to 1; got 5.");
  check_error("{" HI ",\"cache\":true}", "cache must be \"auto\"; got true.");
}

static void check_warnings(void) {
  check_warning("{" HI ",\"topK\":5}",
                "\"topK\" was left out: openai-chat has no such parameter.\n");
  check_warning("{\"llmweave\":1," HI ",\"maxTokens\":5}", "\"maxTokens\"" LEFT_OUT);
  check_warning("{\"llmweave\":1," HI ",\"reasoning\":\"high\"}", "\"reasoning\"" LEFT_OUT);
  check_warning("{" HI ",\"toolSpecifications\":[{\"name\":\"f\",\"strict\":1,\"x\":1}]}",
                "\"strict\"" LEFT_OUT "\"x\"" LEFT_OUT);
  check_warning(
      "{\"modelName\":\"m\",\"messages\":[{\"role\":\"user\",\"text\":\"Hi\",\"id\":\"1\","
      "\"metadata\":{\"a\":1},\"x\":1}]}",
      "messages[0]: \"x\"" LEFT_OUT);
  check_warning("{\"modelName\":\"m\",\"messages\":[{\"role\":\"user\",\"text\":\"Hi\",\"parts\":[{"
                "\"text\":\"a\"}]}]}",
                "messages[0]: \"text\" replaced the text among the parts.\n");
}

int main(void) {
  check_errors();
  check_warnings();
  check_outcome("{" HI ",\"provider\":\"ollama\",\"maxOutputTokens\":5}", "", "",
                "\"max_tokens\":5");
  check_outcome("{" HI ",\"responseFormat\":{\"type\":\"JSON\",\"jsonSchema\":"
                "{\"name\":\"s\",\"strict\":true,\"schema\":{\"type\":\"object\",\"properties\":{"
                "\"a\":{\"type\":\"string\"}},\"required\":[\"a\"]}}}}",
                "", "", "\"strict\":true");
  return 0;
}
