/* The tools of the request that is being answered. An API may have been sent one under an alias, as
 * a function in place of free text, or with nullable properties, and its calls are changed back. */
#ifndef LLMW_AGGREGATE_DECLARED_TOOLS_H
#define LLMW_AGGREGATE_DECLARED_TOOLS_H

#include "base/map.h"
#include "json/document.h"

/* Zero-initialise it. */
typedef struct llmw_declared_tools {
  llmw_buffer json;
  llmw_document document;
  llmw_map by_name; /* And by alias. */
} llmw_declared_tools;

/* Copies a list of tool specifications. Returns LLMW_OK, LLMW_ERR_NOMEM or LLMW_ERR_INVALID. */
llmw_status llmw_declare_tools(llmw_declared_tools *tools, llmw_string json);

/* The specification that a name on the wire stands for, or NULL. */
llmw_json *llmw_declared_tool(const llmw_declared_tools *tools, llmw_string space,
                              llmw_string name);

void llmw_declared_tools_free(llmw_declared_tools *tools);

#endif
