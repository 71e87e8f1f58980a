#include "formats/batches.h"

#include "errors/failure.h"

typedef struct record_mark {
  const char *path;
  const char *words;
} record_mark;

static const record_mark job_records[] = {
    {"object", "batch"},                                             /* OpenAI, Mistral, Groq. */
    {"type", "message_batch*"},                                      /* Anthropic. */
    {"name", "batches/*"},                                           /* Gemini. */
    {"metadata.state|state", "BATCH_STATE_*|JOB_STATE_*"},           /* Gemini, Vertex. */
    {"jobArn|invocationArn", "*"},                                   /* Bedrock. */
    {"input_file_id|job.input_file_id|batch.input_dataset_id", "*"}, /* Together, Cohere. */
};

static bool is_job_record(llmw_json *json) {
  if (llmw_json_get(json, "choices|candidates|content"))
    return false; /* Spares most bodies the list. */
  for (size_t i = 0; i < LLMW_COUNT(job_records); i++) {
    if (llmw_json_matches(json, job_records[i].path, job_records[i].words)) return true;
  }
  return false;
}

llmw_json *llmw_batch_line_body(llmw_json *json) {
  if (!llmw_json_get(json, "custom_id|customId|recordId")) return NULL;
  return llmw_json_get(json, "response.body|result.message|result.error|modelOutput|response");
}

static bool is_line_without_result(llmw_json *json) {
  return llmw_json_get(json, "request|custom_id|key") && !llmw_json_get(json, "error") &&
         (llmw_json_has(json, "response") || llmw_json_has(json, "status")) &&
         !llmw_json_has_children(llmw_json_get(json, "response|result|output|choices|content"));
}

/* Vertex's is text, such as `Bad Request: {"error": ...}`, and is empty for a success. */
static void report_status(llmw_response *response, llmw_json *status) {
  if (!status)
    llmw_report_failure(response, LLMW_ERROR_UNKNOWN, "The batch's line has no response.");
  llmw_string text = llmw_json_text(status);
  const char *end = text.data + text.len;
  llmw_document document = {0};
  llmw_json *error = llmw_parse_content(
      response, &document, llmw_text_between(llmw_scan_for(text.data, end, '{', '{'), end));
  llmw_report_error(response, error ? error : status);
  llmw_document_free(&document);
}

bool llmw_report_batch_job(llmw_response *response, llmw_json *json) {
  if (!is_job_record(json)) return false;
  llmw_report_malformed(response, "The body is the record of a batch job, not an answer. Read "
                                  "each of the job's results on its own.");
  return true;
}

bool llmw_report_batch_failure(llmw_response *response, llmw_json *json) {
  llmw_json *body = llmw_batch_line_body(json);
  int64_t status = body ? llmw_json_count(json, "response.status_code|response.statusCode") : -1;
  if (llmw_report_batch_job(response, json)) return true;
  if (llmw_json_matches(json, "result.type", "expired")) {
    llmw_report_failure(response, LLMW_ERROR_UNKNOWN, "The batch's request has expired.");
  } else if (llmw_json_matches(json, "result.type", "canceled")) {
    llmw_report_failure(response, LLMW_ERROR_UNKNOWN, "The batch's request was cancelled.");
  } else if (status >= LLMW_FIRST_ERROR_STATUS) {
    llmw_report_refusal(response, status, llmw_json_get(json, "error.message") ? json : body);
  } else if (is_line_without_result(json)) {
    report_status(response, llmw_json_get(json, "status"));
  }
  return llmw_has_failed(response);
}
