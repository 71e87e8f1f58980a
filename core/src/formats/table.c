#include "formats/dialect.h"
#include "markup/markup.h"

const llmw_stage *const llmw_text_stage = &llmw_markup;
const char *const llmw_other_format_message = NULL;

#define MODULE(id, name, module, request) [LLMW_DIALECT_##id] = &(module),
#define NUMBER(id, ...) LLMW_DIALECT_##id,

static const llmw_dialect_module *const modules[LLMW_DIALECT_END] = {LLMW_DIALECTS(MODULE)};
static const uint8_t detection_order[] = {LLMW_DIALECTS(NUMBER)};

const llmw_dialect_module *llmw_module_of(llmw_dialect dialect) { return modules[dialect]; }

llmw_match llmw_detect(const llmw_event *event, llmw_dialect *dialect) {
  llmw_match best = LLMW_MATCH_NO;
  for (size_t i = 0; i < LLMW_COUNT(detection_order) && best != LLMW_MATCH_CERTAIN; i++) {
    *dialect = (llmw_dialect)detection_order[i];
    llmw_match match = modules[*dialect]->recognise(event);
    if (match > best) best = match;
  }
  return best;
}
