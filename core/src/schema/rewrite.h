/* Rewrites a JSON Schema into the subset that an API takes. */
#ifndef LLMW_SCHEMA_REWRITE_H
#define LLMW_SCHEMA_REWRITE_H

#include "request/encoder.h"

/* A dialect has a set of these for each llmw_schema_use. */
enum {
  LLMW_SCHEMA_OBJECT_ROOT = 1 << 0,     /* The root is one object: no union, no reference. */
  LLMW_SCHEMA_COMPLETE = 1 << 1,        /* An object has `properties`, and an array has `items`. */
  LLMW_SCHEMA_CLOSED = 1 << 2,          /* No additional properties, and few keywords. */
  LLMW_SCHEMA_UNBOUNDED = 1 << 3,       /* Nor those that bound a number, a string or an array. */
  LLMW_SCHEMA_ALL_REQUIRED = 1 << 4,    /* So an optional property is sent as nullable. */
  LLMW_SCHEMA_BARE_REFERENCES = 1 << 5, /* No keyword stands beside $ref. */
  LLMW_SCHEMA_NO_RECURSION = 1 << 6,

  /* The openai package's lib/transform.js. */
  LLMW_SCHEMA_OPENAI_STRICT = LLMW_SCHEMA_OBJECT_ROOT | LLMW_SCHEMA_COMPLETE | LLMW_SCHEMA_CLOSED |
                              LLMW_SCHEMA_ALL_REQUIRED | LLMW_SCHEMA_BARE_REFERENCES,
  /* https://platform.claude.com/docs/en/build-with-claude/structured-outputs/schema-rules */
  LLMW_SCHEMA_CLAUDE_STRICT = LLMW_SCHEMA_CLOSED | LLMW_SCHEMA_UNBOUNDED | LLMW_SCHEMA_NO_RECURSION
};

#define LLMW_OPENAI_SCHEMAS                                                                        \
  {                                                                                                \
    LLMW_SCHEMA_OBJECT_ROOT | LLMW_SCHEMA_COMPLETE, LLMW_SCHEMA_OPENAI_STRICT,                     \
        LLMW_SCHEMA_COMPLETE, LLMW_SCHEMA_OPENAI_STRICT                                            \
  }
#define LLMW_CLAUDE_SCHEMAS                                                                        \
  {                                                                                                \
    LLMW_SCHEMA_OBJECT_ROOT, LLMW_SCHEMA_OBJECT_ROOT | LLMW_SCHEMA_CLAUDE_STRICT,                  \
        LLMW_SCHEMA_CLAUDE_STRICT, LLMW_SCHEMA_CLAUDE_STRICT                                       \
  }
/* @google/genai's GenerateContentConfig.responseJsonSchema. */
#define LLMW_GEMINI_SCHEMAS                                                                        \
  { 0, 0, LLMW_SCHEMA_BARE_REFERENCES, LLMW_SCHEMA_BARE_REFERENCES }

/* False if this use needs a closed schema, and closing this one would forbid what it is meant to
 * take, or give what the API refuses: a map, a free-form object or a value of any type, a root that
 * is no object, a reference that cannot be kept, or too much inlining. It gives no warning. */
bool llmw_schema_can_close(llmw_encoder *encoder, llmw_json *schema, llmw_schema_use use);

/* Warns where the meaning changes, and rejects a schema that inlining makes too large or too deep.
 * The text lasts as long as the encoder. */
llmw_string llmw_rewrite_schema(llmw_encoder *encoder, llmw_json *schema, llmw_schema_use use);

#endif
