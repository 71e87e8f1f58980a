/* Every request template is valid, and each dialect declares what its templates can express. */
#include <string.h>

#include "base/names.h"
#include "request/template.h"
#include "support/check.h"
#include "support/template_validator.h"

/* The paths in the `json` of each kind of template. */
#define REQUEST_PATHS                                                                              \
  "modelName|temperature|topP|topK|frequencyPenalty|presencePenalty|stopSequences|"                \
  "responseFormat.type|responseFormat.jsonSchema.name"
#define TOOL_PATHS "description"
#define PROVIDER_FIELD_PATHS "type|caller|toolset_name"

_Static_assert(offsetof(llmw_request_dialect, adapt_piece) -
                       offsetof(llmw_request_dialect, pieces) ==
                   (LLMW_PIECE_KINDS + LLMW_ROLES + 5) * sizeof(const char *),
               "check_templates must check each template of a dialect");

static void check_value_order(void) {
#define OFFSET(name) offsetof(llmw_values, name),
  static const size_t offsets[] = {LLMW_TEMPLATE_VALUES(OFFSET) sizeof(llmw_values)};
  CHECK(offsets[0] == offsetof(llmw_values, text));
  for (size_t i = 1; i < LLMW_COUNT(offsets); i++)
    CHECK(offsets[i] == offsets[i - 1] + sizeof(llmw_string));
}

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
  check_template(dialect->cache_mark, "");
  check_template(dialect->settings, REQUEST_PATHS);
  check_template(dialect->body, REQUEST_PATHS);
}

static bool mentions(const char *template, const char *reference) {
  return template && strstr(template, reference);
}

static void check_use(bool is_declared, bool is_used, bool may_be_undeclared,
                      const char *reference) {
  bool agrees = is_declared == is_used || (is_used && may_be_undeclared);
  CHECK_IS(llmw_text_of(agrees ? "" : reference), "");
}

/* A provider may lack what the templates can write, but may add only what they can. */
static void check_capabilities(const llmw_request_dialect *dialect, const llmw_endpoint *endpoint) {
  static const struct {
    uint32_t capability; /* 0 for what every dialect has. */
    const char *reference;
  } uses[] = {
      {0, "$temperature"},
      {0, "$topP"},
      {0, "$limit"},
      {0, "$tools"},
      {LLMW_CAN_TOP_K, "$topK"},
      {LLMW_CAN_PENALTIES, "$frequencyPenalty"},
      {LLMW_CAN_PENALTIES, "$presencePenalty"},
      {LLMW_CAN_STOP, "$stopSequences"},
      {LLMW_CAN_CHOOSE_REQUIRED, "#choice=REQUIRED"},
      {LLMW_CAN_CHOOSE_NONE, "#choice=NONE"},
      {LLMW_CAN_CHOOSE_NAME, "$name"},
      {LLMW_CAN_STRICT_TOOLS, "strict_tools"},
      {LLMW_CAN_JSON_MODE, "#responseFormat.type=JSON"},
      {LLMW_CAN_SCHEMA, "$schema"},
      {LLMW_CAN_EFFORT, "effort"},
      {LLMW_CAN_BUDGET, "$budget"},
  };
  const char *settings = endpoint->settings ? endpoint->settings : dialect->settings;
  uint32_t declared = (dialect->capabilities | endpoint->adds) & ~endpoint->lacks;
  bool is_provider = endpoint->dialects;
  check_subject = llmw_text_of(endpoint->settings ? settings : dialect->body);
  CHECK(!settings || mentions(dialect->body, "$settings"));
  for (size_t i = 0; i < LLMW_COUNT(uses); i++) {
    const char *reference = uses[i].reference;
    check_use(!uses[i].capability || (declared & uses[i].capability),
              mentions(dialect->body, reference) || mentions(settings, reference), is_provider,
              reference);
  }
  bool can_switch = false;
  for (const char *const *word = (const char *const[]){"#thinking=disabled", "$thinking", NULL};
       *word; word++)
    can_switch |= mentions(dialect->body, *word) || mentions(settings, *word);
  check_use(declared & LLMW_CAN_EFFORT_NONE, can_switch, is_provider, "thinking");
  check_use(declared & LLMW_CAN_STRICT_TOOL, mentions(dialect->tool, "$strict"), is_provider,
            "$strict");
  check_use(declared & LLMW_CAN_CITATIONS, mentions(dialect->pieces[LLMW_PIECE_TEXT], "$items"),
            false, "$items");
  const char *result = dialect->pieces[LLMW_PIECE_RESULT];
  check_use(dialect->result_files, mentions(result, "files"), false, "files");
  check_use(declared & LLMW_CAN_FLAG_ERRORS, mentions(result, "failed"), true, "failed");
  check_use(declared & LLMW_CAN_MARK_CACHE, dialect->cache_mark, true, "cache_mark");
}

static void check_providers(const llmw_request_dialect *dialect, const char *name) {
  for (const llmw_provider *provider = llmw_providers; provider->name; provider++) {
    for (size_t i = 0; i < LLMW_COUNT(provider->endpoints); i++) {
      const llmw_endpoint *endpoint = &provider->endpoints[i];
      if (!endpoint->dialects || !llmw_text_is(llmw_text_of(name), endpoint->dialects)) continue;
      check_template(endpoint->settings, REQUEST_PATHS);
      check_capabilities(dialect, endpoint);
    }
  }
}

/* A misspelt dialect would leave an endpoint unchecked and unused. */
static void check_provider_dialects(void) {
  for (const llmw_provider *provider = llmw_providers; provider->name; provider++) {
    for (size_t i = 0; i < LLMW_COUNT(provider->endpoints); i++) {
      for (const char *at = provider->endpoints[i].dialects; at && *at; at += *at == '|') {
        check_subject = (llmw_string){at, strcspn(at, "|")};
        CHECK(llmw_request_dialect_of(llmw_dialect_named(check_subject)));
        at += check_subject.len;
      }
    }
  }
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
  check_value_order();
  size_t count = 0;
  for (int number = 0; number < LLMW_DIALECT_END; number++) {
    const llmw_request_dialect *dialect = llmw_request_dialect_of((llmw_dialect)number);
    if (!dialect) continue;
    check_templates(dialect);
    check_capabilities(dialect, &(llmw_endpoint){0});
    check_providers(dialect, llmw_dialect_name((llmw_dialect)number));
    count++;
  }
  CHECK(count > 0);
  check_provider_dialects();
  return 0;
}
