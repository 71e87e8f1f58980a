/* The dialects, a row each. Their names, modules and count are generated from this list.
 *
 * X(ID, name, module, request) takes the end of the llmw_dialect in llmweave.h, the name in JSON,
 * the llmw_dialect_module that reads it, and the llmw_request_dialect that writes its requests.
 * Rows are asked in this order to recognise a body. The relay is first, because its members borrow
 * their names from the others. */
#ifndef LLMW_BASE_DIALECT_LIST_H
#define LLMW_BASE_DIALECT_LIST_H

#include "llmweave.h"

#define LLMW_DIALECTS(X)                                                                           \
  X(LLMWEAVE, "llmweave", llmw_relay, llmw_no_request)                                             \
  X(OPENAI_CHAT, "openai-chat", llmw_openai_chat, llmw_openai_chat_request)                        \
  X(OPENAI_RESPONSES, "openai-responses", llmw_openai_responses, llmw_openai_responses_request)    \
  X(OPENAI_REALTIME, "openai-realtime", llmw_openai_realtime, llmw_no_request)                     \
  X(ANTHROPIC, "anthropic", llmw_anthropic, llmw_anthropic_request)                                \
  X(GEMINI, "gemini", llmw_gemini, llmw_gemini_request)                                            \
  X(GEMINI_LIVE, "gemini-live", llmw_gemini_live, llmw_no_request)                                 \
  X(BEDROCK, "bedrock", llmw_bedrock, llmw_bedrock_request)                                        \
  X(OLLAMA, "ollama", llmw_ollama, llmw_ollama_request)                                            \
  X(COHERE, "cohere", llmw_cohere, llmw_cohere_request)                                            \
  X(GEMINI_INTERACTIONS, "gemini-interactions", llmw_gemini_interactions,                          \
    llmw_gemini_interactions_request)

/* Those of them in which a body is a socket's messages, with many turns. */
#define LLMW_SOCKET_DIALECTS "openai-realtime|gemini-live"

/* Dialects are numbered from 1 up to, but without, LLMW_DIALECT_END. */
#define LLMW_DIALECT_ROW(id, ...) LLMW_DIALECT_ROW_##id,
enum {
  LLMW_DIALECT_ROW_NONE,
  LLMW_DIALECTS(LLMW_DIALECT_ROW) LLMW_DIALECT_END
};

#endif
