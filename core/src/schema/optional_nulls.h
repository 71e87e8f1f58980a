/* A strict schema has no optional properties, so they are sent as nullable. This changes the
 * model's answer back. It needs no encoder. */
#ifndef LLMW_SCHEMA_OPTIONAL_NULLS_H
#define LLMW_SCHEMA_OPTIONAL_NULLS_H

#include "base/buffer.h"
#include "json/value.h"

/* Adds the source of `value` to `out`, without each member that is null where `schema`, the
 * original one, has that property as optional and not nullable. All other bytes stay as they are.
 * Returns whether it left one out. If memory runs out, `out->failed` is set. */
bool llmw_write_without_optional_nulls(llmw_buffer *out, llmw_json *value, llmw_json *schema);

#endif
