/* What a program can ask of the library itself. */
#include "base/names.h"
#include "base/text.h"

const char *llmw_version(void) { return LLMW_VERSION; }

llmw_dialect llmw_dialect_from_name(const char *name) {
  return name ? llmw_dialect_named(llmw_text_of(name)) : LLMW_DIALECT_UNKNOWN;
}
