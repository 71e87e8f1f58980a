/* How a server differs from the dialect that it shares with others. */
#ifndef LLMW_REQUEST_PROVIDERS_H
#define LLMW_REQUEST_PROVIDERS_H

#include "base/buffer.h"

#define LLMW_BEARER "authorization: Bearer "

struct llmw_sent_parameters;

/* Writes the members of a body that servers of one dialect spell in different ways. */
typedef void llmw_settings_writer(llmw_buffer *out, const struct llmw_sent_parameters *sent);

/* A provider's API in some dialects. What is NULL stays as the dialect has it. */
typedef struct llmw_endpoint {
  const char *dialects; /* Words. */
  const char *base_url; /* Its public one, if it has one. */
  uint32_t lacks;       /* This and the next are capabilities. */
  uint32_t adds;
  uint32_t rules;
  llmw_settings_writer *write_settings;
  const char *thinking_keys; /* Words: the keys and tags in which a Chat server takes thinking. */
  const char *path;
  const char *stream_path;
  const char *key_header;
} llmw_endpoint;

/* formats/openai-chat/write_request_settings.c */
llmw_settings_writer llmw_write_openai_settings, llmw_write_mistral_settings,
    llmw_write_deepseek_settings, llmw_write_openrouter_settings, llmw_write_ollama_chat_settings,
    llmw_write_llama_cpp_settings, llmw_write_vllm_settings;

/* formats/anthropic/write_request.c */
llmw_settings_writer llmw_write_vertex_claude_settings;

#endif
