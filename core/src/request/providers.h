/* How a server differs from the dialect that it shares with others. */
#ifndef LLMW_REQUEST_PROVIDERS_H
#define LLMW_REQUEST_PROVIDERS_H

#include "base/text.h"

enum {
  LLMW_RULE_PLAIN_IDS = 1 << 0, /* A call's id is nine letters or digits. */
  LLMW_RULE_NO_IDS = 1 << 1,
  LLMW_RULE_MERGE_TURNS = 1 << 2, /* One system message, first; no two turns of a role in a row. */
  LLMW_RULE_ANSWER_AFTER_RESULTS = 1 << 3, /* No user turn straight after a tool's. */
  LLMW_RULE_FLAG_PREFIX = 1 << 4,          /* An answer that ends the history has `prefix`. */
  LLMW_RULE_ALWAYS_REASONING = 1 << 5,     /* Every answer has `reasoning_content`. */
  LLMW_RULE_MANY_VENDORS = 1 << 6 /* Refusals and signatures go back, whatever its thinking_keys. */
};

/* A provider's API in some dialects. What is NULL stays as the dialect has it. */
typedef struct llmw_endpoint {
  const char *dialects; /* Words. */
  uint32_t lacks;       /* This and the next are capabilities. */
  uint32_t adds;
  uint32_t rules;
  const char *settings;      /* A template. */
  const char *thinking_keys; /* Words: the keys and tags in which a Chat server takes thinking. */
  const char *path;
  const char *stream_path;
} llmw_endpoint;

typedef struct llmw_provider {
  const char *name;
  llmw_endpoint endpoints[4];
} llmw_provider;

/* It ends with a row that has no name. */
extern const llmw_provider llmw_providers[];

#endif
