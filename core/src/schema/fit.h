/* Tells whether a value can fit a schema, as far as choosing among a union's variants needs: by
 * type, const, enum, required properties and those that tag a variant. It is no validator. */
#ifndef LLMW_SCHEMA_FIT_H
#define LLMW_SCHEMA_FIT_H

#include "schema/pointer.h"

enum {
  LLMW_LONGEST_CHAIN = 64 /* Of $ref, allOf, anyOf and oneOf, followed for one value. */
};

/* Set `resolver.root` to the whole schema, and the rest to zeros. */
typedef struct llmw_schema_context {
  llmw_resolver resolver;
  llmw_map latest_fits; /* By a schema's address, so that shared references are tried once. */
  llmw_map latest_misfits;
} llmw_schema_context;

/* Finds null and "" too. It costs little however many members the schema has. */
llmw_json *llmw_schema_keyword(llmw_schema_context *context, llmw_json *schema, const char *name);

/* The schema that `schema` itself gives for a property, or NULL. */
llmw_json *llmw_schema_property(llmw_schema_context *context, llmw_json *schema, llmw_string name);
bool llmw_schema_requires(llmw_schema_context *context, llmw_json *schema, llmw_string name);
bool llmw_schema_has_type(llmw_schema_context *context, llmw_json *schema, const char *name);

/* A null member of `value` counts as absent, unless its schema allows null. */
bool llmw_schema_may_fit(llmw_schema_context *context, llmw_json *schema, llmw_json *value);
bool llmw_schema_allows_null(llmw_schema_context *context, llmw_json *schema);

/* Returns false if memory had run out. */
bool llmw_schema_context_free(llmw_schema_context *context);

#endif
