/* What only a C caller can get wrong in a request: JavaScript's constructors check it earlier. */
#include "support/check.h"

#define HI "\"modelName\":\"m\",\"messages\":[{\"role\":\"user\",\"text\":\"Hi\"}]"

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
  check_error(
      "{" HI ",\"toolSpecifications\":[{\"name\":\"f\"}],\"toolChoice\":{\"name\":\"g\"}}",
      "toolChoice must be AUTO, NONE or, given a tool, REQUIRED or its { name }; got \"g\".");
}

static void check_warnings(void) {
  check_warning("{" HI ",\"topK\":5}",
                "\"topK\" was left out: openai-chat has no such parameter.\n");
  check_warning("{" HI ",\"maxTokens\":5}", "\"maxTokens\" was left out: it is unknown.\n");
  check_warning("{" HI ",\"reasoning\":{\"budget\":5}}",
                "\"budget\" was left out: it is unknown.\n");
  check_warning("{" HI ",\"reasoning\":\"high\"}",
                "\"reasoning\" was left out: it has the wrong type.\n");
  check_warning("{" HI ",\"cache\":true}", "\"cache\" was left out: it must be \"auto\".\n");
  check_warning(
      "{" HI ",\"toolSpecifications\":[{\"name\":\"f\",\"strict\":1,\"x\":1}]}",
      "\"x\" was left out: it is unknown.\n\"strict\" was left out: it has the wrong type.\n");
  check_warning(
      "{\"modelName\":\"m\",\"messages\":[{\"role\":\"user\",\"text\":\"Hi\",\"id\":\"1\","
      "\"metadata\":{\"a\":1},\"x\":1}]}",
      "messages[0]: \"x\" was left out: it is unknown.\n");
  check_warning("{\"modelName\":\"m\",\"messages\":[{\"role\":\"user\",\"text\":\"a\",\"parts\":[{"
                "\"text\":\"Hi\"}]}]}",
                "messages[0]: \"text\" was left out: put it among the parts.\n");
}

int main(void) {
  check_errors();
  check_warnings();
  check_outcome("{" HI ",\"provider\":\"ollama\",\"maxOutputTokens\":5}", "", "",
                "\"max_tokens\":5");
  check_outcome("{" HI ",\"responseFormat\":{\"type\":\"JSON\",\"jsonSchema\":"
                "{\"name\":\"s\",\"strict\":true,\"schema\":{\"properties\":{}}}}}",
                "", "", "\"strict\":true");
  return 0;
}
