/* The name under which a tool goes to an API that would refuse its own. It depends on nothing but
 * the tool, so a reader that has the same tools can change a call's name back. */
#ifndef LLMW_BASE_TOOL_ALIAS_H
#define LLMW_BASE_TOOL_ALIAS_H

#include "base/buffer.h"

enum {
  LLMW_LONGEST_TOOL_NAME = 64
};

/* Adds a name that every API takes. `space` is the tool's namespace, and may be empty. */
void llmw_add_tool_alias(llmw_buffer *out, llmw_string space, llmw_string name);

#endif
