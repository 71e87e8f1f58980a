/* The providers' batch APIs: a line of results holds one response, and a job's record holds none.
 */
#ifndef LLMW_FORMATS_BATCHES_H
#define LLMW_FORMATS_BATCHES_H

#include "aggregate/events.h"

/* Reports a job's record, or a line whose request has failed, and returns whether it has. */
bool llmw_report_batch_failure(llmw_response *response, llmw_json *json);

/* The response in a line; NULL if it is no line. Gemini opens its own, which have no id. */
llmw_json *llmw_batch_line_body(llmw_json *json);

/* The same for a job's record alone. */
bool llmw_report_batch_job(llmw_response *response, llmw_json *json);

#endif
