/* The nulls that a strict schema makes a model write are taken out, and nothing else changes. */
#include "schema/optional_nulls.h"
#include "support/check.h"
#include "json/document.h"

#include <stdio.h>

#define STRING "{'type':'string'}"
#define AB "{'type':'object','properties':{'a':" STRING ",'b':" STRING "}}"
#define PETS                                                                                       \
  "{'oneOf':[{'properties':{'k':{'const':'cat'},'x':" STRING ",'lives':{'type':'integer'}},"       \
  "'required':['k','lives']},{'$ref':'#/$defs/Dog'}],'$defs':{'Dog':{'properties':{"               \
  "'k':{'enum':['dog']},'x':{'type':['string','null']}},'required':['k']}}}"

/* A schema, a value and what is left of it, with ' for ". */
static const char *const cases[][3] = {
    {AB, "{'a':null,'b':null}", "{}"},
    {AB, "{ 'a' : null , 'b' : '\\u0041' }", "{ 'b' : '\\u0041' }"},
    {AB, "{'n':1.50,\n'a':null,'b':null,\n'm':12345678901234567890}",
     "{'n':1.50,\n'm':12345678901234567890}"},
    {AB, "{'unknown':null,'a':null}", "{'unknown':null}"},
    {"{'properties':{'a':" STRING "},'required':['a']}", "{'a':null}", "{'a':null}"},
    {"{'properties':{'a':{'anyOf':[" STRING ",{'type':'null'}]},'b':{},'c':{'enum':[1,null]},"
     "'d':{'type':'string','nullable':true},'e':{'enum':[1]}}}",
     "{'a':null,'b':null,'c':null,'d':null,'e':null}", "{'a':null,'b':null,'c':null,'d':null}"},
    {"{'items':" AB "}", "[{'a':null},null,{'b':null,'a':''}]", "[{},null,{'a':''}]"},
    {"{'prefixItems':[{}," AB "]}", "[{'a':null},{'a':null}]", "[{'a':null},{}]"},
    {"{'additionalProperties':" AB "}", "{'x':{'a':null},'y':null}", "{'x':{},'y':null}"},
    {"{'type':'object','properties':{'next':{'$ref':'#'}}}", "{'next':{'next':{'next':null}}}",
     "{'next':{'next':{}}}"},
    {"{'allOf':[" AB ",{'required':['a']}]}", "{'a':null,'b':null}", "{'a':null}"},
    {"{'properties':{'o':{'anyOf':[" AB ",{'type':'null'}]}}}", "{'o':{'a':null}}", "{'o':{}}"},
    {"{'allOf':[" AB "],'anyOf':[{'required':['a']},{'required':['b']}]}", "{'a':null,'b':''}",
     "{'b':''}"},
    {PETS, "{'k':'cat','x':null,'lives':9}", "{'k':'cat','lives':9}"},
    {PETS, "{'k':'dog','x':null,'lives':null}", "{'k':'dog','x':null}"},
    {"{'$ref':'#','anyOf':[{'$ref':'#'},{'$ref':'#/no'}]}", "{'a':null}", "{'a':null}"},
    {AB, "null", "null"},
};

static llmw_string with_quotes(llmw_buffer *room, const char *text) {
  for (; *text; text++) llmw_buffer_add_char(room, (char)(*text == '\'' ? '"' : *text));
  return llmw_buffer_text(room);
}

static void check_case(const char *const texts[3]) {
  llmw_buffer rooms[3] = {0};
  llmw_document schema = {0};
  llmw_document value = {0};
  CHECK(!llmw_document_parse(&schema, with_quotes(&rooms[0], texts[0]), LLMW_JSON_DEEPEST));
  CHECK(!llmw_document_parse(&value, with_quotes(&rooms[1], texts[1]), LLMW_JSON_DEEPEST));
  llmw_buffer out = {0};
  bool has_changed = llmw_write_without_optional_nulls(&out, llmw_document_root(&value),
                                                       llmw_document_root(&schema));
  bool is_right = llmw_text_equal(llmw_buffer_text(&out), with_quotes(&rooms[2], texts[2]));
  if (!is_right) (void)fprintf(stderr, "%s became %.*s\n", texts[1], (int)out.len, out.data);
  CHECK(is_right && has_changed == (out.len != rooms[1].len));
  llmw_buffer_free(&out);
  llmw_document_free(&schema);
  llmw_document_free(&value);
  for (size_t i = 0; i < LLMW_COUNT(rooms); i++) llmw_buffer_free(&rooms[i]);
}

int main(void) {
  for (size_t i = 0; i < LLMW_COUNT(cases); i++) check_case(cases[i]);
  return 0;
}
