#include "formats/dialect.h"
#include "markup/markup.h"

/* With LLMW_RELAY_ONLY no other module is reached, so the linker leaves them all out. */
#ifdef LLMW_RELAY_ONLY
const bool llmw_reads_providers = false;
const llmw_stage *const llmw_text_stage = NULL;
#else
const bool llmw_reads_providers = true;
const llmw_stage *const llmw_text_stage = &llmw_markup;
#endif

#define MODULE(id, name, module, request) [LLMW_DIALECT_##id] = &(module),
#define NUMBER(id, ...) LLMW_DIALECT_##id,

static const llmw_dialect_module *const modules[LLMW_DIALECT_END] = {LLMW_DIALECTS(MODULE)};
static const uint8_t detection_order[] = {LLMW_DIALECTS(NUMBER)};

const llmw_dialect_module *llmw_module_of(llmw_dialect dialect) {
  return llmw_reads_providers ? modules[dialect] : &llmw_relay;
}

llmw_match llmw_detect(const llmw_event *event, llmw_dialect *dialect) {
  llmw_match best = LLMW_MATCH_NO;
  for (size_t i = 0; i < LLMW_COUNT(detection_order) && best != LLMW_MATCH_CERTAIN; i++) {
    *dialect = (llmw_dialect)detection_order[i];
    llmw_match match = modules[*dialect]->recognise(event);
    if (match > best) best = match;
  }
  return best;
}
