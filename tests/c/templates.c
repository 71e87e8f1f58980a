/* Every request template is valid, and each dialect declares what its templates can express. */
#include <string.h>

#include "request/encoder.h"
#include "support/check.h"
#include "support/template_validator.h"

/* The paths in the `json` of each kind of template. */
#define REQUEST_PATHS                                                                              \
  "modelName|temperature|topP|topK|frequencyPenalty|presencePenalty|maxOutputTokens|"              \
  "stopSequences|toolChoice|responseFormat.type|responseFormat.jsonSchema.name|"                   \
  "responseFormat.jsonSchema.schema"
#define TOOL_PATHS "description"
#define PROVIDER_FIELD_PATHS "type|caller"

_Static_assert(offsetof(llmw_request_dialect, adapt_piece) -
                       offsetof(llmw_request_dialect, pieces) ==
                   (LLMW_PIECE_KINDS + LLMW_ROLES + 3) * sizeof(const char *),
               "check_templates must check each template of a dialect");

static void check_template(const char *template, const char *paths) {
  if (!template) return;
  check_subject = llmw_text_of(template);
  const char *error = template_error(template, paths);
  CHECK_IS(llmw_text_of(error ? error : ""), "");
}

static void check_templates(const llmw_request_dialect *dialect) {
  for (int kind = 0; kind < LLMW_PIECE_KINDS; kind++)
    check_template(dialect->pieces[kind], PROVIDER_FIELD_PATHS);
  for (int role = 0; role < LLMW_ROLES; role++) check_template(dialect->turns[role], "");
  check_template(dialect->tool, TOOL_PATHS);
  check_template(dialect->unavailable_tool, "");
  check_template(dialect->body, REQUEST_PATHS);
}

static void check_capabilities(const llmw_request_dialect *dialect) {
  const struct {
    uint32_t capability; /* 0 for what every dialect has. */
    const char *template;
    const char *reference;
  } uses[] = {
      {0, dialect->body, "$temperature"},
      {0, dialect->body, "$topP"},
      {0, dialect->body, "$maxOutputTokens"},
      {0, dialect->body, "$tools"},
      {0, dialect->body, "$responseFormat.jsonSchema.schema"},
      {LLMW_CAN_TOP_K, dialect->body, "$topK"},
      {LLMW_CAN_PENALTIES, dialect->body, "$frequencyPenalty"},
      {LLMW_CAN_PENALTIES, dialect->body, "$presencePenalty"},
      {LLMW_CAN_STOP, dialect->body, "$stopSequences"},
      {LLMW_CAN_CHOOSE_REQUIRED, dialect->body, "#toolChoice=REQUIRED"},
      {LLMW_CAN_CHOOSE_NONE, dialect->body, "#toolChoice=NONE"},
      {LLMW_CAN_JSON_MODE, dialect->body, "#responseFormat.type=JSON"},
      {LLMW_CAN_CITATIONS, dialect->pieces[LLMW_PIECE_TEXT], "$items"},
  };
  for (size_t i = 0; i < LLMW_COUNT(uses); i++) {
    check_subject = llmw_text_of(uses[i].template);
    bool is_declared = !uses[i].capability || (dialect->capabilities & uses[i].capability);
    bool is_used = strstr(uses[i].template, uses[i].reference) != NULL;
    CHECK_IS(llmw_text_of(is_used == is_declared ? "" : uses[i].reference), "");
  }
  if (dialect->capabilities & LLMW_CAN_FLAG_ERRORS)
    CHECK_HAS(llmw_text_of(dialect->pieces[LLMW_PIECE_RESULT]), "failed");
}

static void check_validator(void) {
  static const char *const mistakes[][2] = {
      {"{'a':'$txet'}", "an unknown name"},
      {"{('a':$responseFormat.jsonSchema.nmae)}", "an unknown name"},
      {"{('a':$text.name)}", "an unknown name"},
      {"{'a':$}", "an unknown name"},
      {"{(#faild 'a':1)}", "an unknown name"},
      {"{(#responseFormat.type=JSNO 'a':1)}", "an unknown word"},
      {"{(#failed'a':1)}", "no space after a condition"},
      {"{'a':'$text}", "a string that is not closed"},
      {"{('a':$text}", "a group that is not closed"},
      {"{'a':$text)}", "a group that is not opened"},
      {"{..$fields}", "a stray dot"},
      {"{'a':[$items}", "invalid JSON"},
      {"{'a':$text 'b':1}", "invalid JSON"},
      {"{'a':$text,'b':($id|$name)}", "invalid JSON"},
      {"", "no output"},
  };
  for (size_t i = 0; i < LLMW_COUNT(mistakes); i++) {
    check_subject = llmw_text_of(mistakes[i][0]);
    const char *error = template_error(mistakes[i][0], REQUEST_PATHS);
    CHECK_IS(llmw_text_of(error ? error : ""), mistakes[i][1]);
  }
}

int main(void) {
  check_validator();
  size_t count = 0;
  for (int number = 0; number < LLMW_DIALECT_END; number++) {
    const llmw_request_dialect *dialect = llmw_request_dialect_of((llmw_dialect)number);
    if (!dialect) continue;
    check_templates(dialect);
    check_capabilities(dialect);
    count++;
  }
  CHECK(count > 0);
  return 0;
}
