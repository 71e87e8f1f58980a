/* A parsed JSON text. Zero-initialise it; parsing again reuses its memory. */
#ifndef LLMW_JSON_DOCUMENT_H
#define LLMW_JSON_DOCUMENT_H

#include "base/buffer.h"
#include "json/value.h"

enum {
  LLMW_JSON_DEEPEST = 1000,  /* Every recursion must fit the stack at this depth. */
  LLMW_JSON_WIDEST = 1 << 22 /* Keys and values, each of which takes 100 bytes to parse. */
};

typedef enum llmw_json_result {
  LLMW_JSON_OK,
  LLMW_JSON_INVALID,
  LLMW_JSON_TOO_DEEP,
  LLMW_JSON_TOO_WIDE,
  LLMW_JSON_NO_MEMORY
} llmw_json_result;

typedef struct llmw_document {
  llmw_buffer values;    /* Of llmw_json; empty unless the last parse succeeded. */
  llmw_buffer unescaped; /* The text of strings that have escapes. */
  llmw_buffer sanitized; /* The text of strings that are not valid Unicode. */
  /* Its logprobs, which can be more than LLMW_JSON_WIDEST values, are checked but not kept apart.
   */
  bool is_stored_form;
  /* A string is unescaped only when llmw_json_text asks for it, so that one which is copied through
   * costs just its scan. The aggregator takes no values of such a document. */
  bool defers_unescaping;
} llmw_document;

/* The values point into `source`, which must outlive them. */
llmw_json_result llmw_document_parse(llmw_document *document, llmw_string source, size_t max_depth);

/* Follows a scan in which some string has escapes or is not ASCII. */
llmw_json_result llmw_document_decode(llmw_document *document);

void llmw_document_free(llmw_document *document);

/* NULL unless the last parse succeeded. */
static inline llmw_json *llmw_document_root(const llmw_document *document) {
  return document->values.len ? (llmw_json *)(void *)document->values.data : NULL;
}

#endif
