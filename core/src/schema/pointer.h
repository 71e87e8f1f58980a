/* Follows a reference such as "#/$defs/Page%3CUser%3E": a JSON Pointer in a URI's fragment. */
#ifndef LLMW_SCHEMA_POINTER_H
#define LLMW_SCHEMA_POINTER_H

#include "base/buffer.h"
#include "json/index.h"

/* Set `root` to the whole schema, and the rest to zeros. */
typedef struct llmw_resolver {
  llmw_json *root;
  llmw_json_index index; /* Its `failed` tells that memory ran out. */
  llmw_map targets;      /* By the address of a $ref. */
} llmw_resolver;

/* What the $ref of `schema` names within the root, or NULL. That may have a $ref itself, even in a
 * cycle, so a caller that follows it must count its steps. */
llmw_json *llmw_schema_target(llmw_resolver *resolver, llmw_json *schema);

void llmw_resolver_free(llmw_resolver *resolver);

#endif
