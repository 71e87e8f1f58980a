/* A program with its own cJSON: llmweave neither uses nor changes its hooks and its last error. */
#include <cjson/cJSON.h>
#include <llmweave.h>
#include <stdio.h>
#include <stdlib.h>

static int allocations;

static void *counted(size_t size) {
  allocations++;
  return malloc(size);
}

int main(void) {
  cJSON_InitHooks(&(cJSON_Hooks){counted, free});
  if (cJSON_Parse("[x]")) return 1;
  allocations = 0;

  static const char body[] = "{\"choices\":[{\"message\":{\"content\":\"Hi\"}}]}";
  llmw_reader *reader = llmw_reader_new();
  llmw_chunk chunk;
  llmw_reader_feed(reader, body, sizeof body - 1);
  llmw_reader_end(reader);
  if (llmw_reader_next(reader, &chunk) != LLMW_OK || chunk.text.len != 2) return 1;
  llmw_reader_free(reader);

  printf("during: %d, ", allocations);
  cJSON_Delete(cJSON_CreateNull());
  printf("after: %d, error at: %s\n", allocations, cJSON_GetErrorPtr());
  return 0;
}
