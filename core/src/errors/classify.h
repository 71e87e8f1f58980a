/* What the classifier's files share. */
#ifndef LLMW_ERRORS_CLASSIFY_H
#define LLMW_ERRORS_CLASSIFY_H

#include "errors/failure.h"

typedef struct llmw_error_rule {
  llmw_error_kind kind;
  const char *words;
} llmw_error_rule;

/* What the codes of one error add up to. */
typedef struct llmw_error_codes {
  llmw_error_kind kind;
  llmw_string code; /* The one that gave `kind`, else the first. */
  int64_t status;
  bool is_bad_request;
  bool is_policy;
  bool is_daily;    /* A quota that lasts all day is used up. */
  int64_t delay_ms; /* From a member of the error. */
} llmw_error_codes;

/* classify.c */
void llmw_add_code(llmw_error_codes *found, llmw_string code);
void llmw_add_code_at(llmw_error_codes *found, llmw_json *object, const char *path);

/* provider_codes.c. The first returns whether the code says what kind of error it is. */
bool llmw_weigh_code(llmw_error_codes *found, llmw_string code);
void llmw_add_error_details(llmw_error_codes *found, llmw_json *error);

/* provider_prose.c */
llmw_error_kind llmw_kind_of_prose(llmw_string prose);

/* Tells a limit that passes soon from one that does not, and finds how long it lasts. */
void llmw_refine_limit(llmw_failure *failure, const llmw_error_codes *found, llmw_string prose);

/* The provider's own error, where a gateway has put that in place of a message; else NULL. */
llmw_json *llmw_wrapped_error(llmw_failure *failure, llmw_document *document, llmw_json *message);

#endif
