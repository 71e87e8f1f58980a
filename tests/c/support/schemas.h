/* Makes schemas whose references hit something, which mutated text hardly ever does. */
#ifndef TESTS_SUPPORT_SCHEMAS_H
#define TESTS_SUPPORT_SCHEMAS_H

#include "base/buffer.h"

/* Each byte of `choices` is one decision. It checks the schema as a tool's and as a format's,
 * strict or not, in every dialect. */
void check_generated_schema(llmw_string choices);

#endif
