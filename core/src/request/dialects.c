/* The dialects in which requests are written, from base/dialect_list.h. */
#include "request/encoder.h"

const llmw_request_dialect llmw_no_request = {0};

#define REQUEST(id, name, module, request) [LLMW_DIALECT_##id] = &(request),
static const llmw_request_dialect *const dialects[LLMW_DIALECT_END] = {LLMW_DIALECTS(REQUEST)};

const llmw_request_dialect *llmw_request_dialect_of(llmw_dialect dialect) {
  const llmw_request_dialect *row = (size_t)dialect < LLMW_DIALECT_END ? dialects[dialect] : NULL;
  return row == &llmw_no_request ? NULL : row;
}

llmw_string llmw_request_dialect_names(llmw_encoder *encoder) {
  llmw_buffer list = {0};
  const char *last = "";
  for (int dialect = 0; dialect < LLMW_DIALECT_END; dialect++) {
    if (!llmw_request_dialect_of((llmw_dialect)dialect)) continue;
    if (list.len) llmw_buffer_add_literal(&list, ", ");
    llmw_buffer_add_literal(&list, last);
    last = llmw_dialect_name((llmw_dialect)dialect);
  }
  llmw_buffer_add_literal(&list, " or ");
  llmw_buffer_add_literal(&list, last);
  return llmw_keep(encoder, &list);
}
