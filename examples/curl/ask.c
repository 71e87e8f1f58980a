/* POSTs a JSON request to any provider, and prints the answer as it arrives:
 *
 *   ask URL '{"model": "m", "stream": true, "messages": [{"role": "user", "content": "Hi"}]}' \
 *     "Authorization: Bearer $KEY"
 */
#include <curl/curl.h>
#include <llmweave.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct exchange {
  CURL *curl;
  llmw_reader *reader;
  bool has_body;
} exchange;

/* Leaves out control characters, with which a model could drive the terminal. */
static void print(FILE *to, llmw_string text) {
  const unsigned char *bytes = (const unsigned char *)text.data;
  for (size_t i = 0; i < text.len; i++) {
    if (bytes[i] == 0xC2 && i + 1 < text.len && bytes[i + 1] < 0xA0) {
      i++; /* U+0080 to U+009F. */
    } else if ((bytes[i] >= ' ' && bytes[i] != 0x7F) || bytes[i] == '\n' || bytes[i] == '\t') {
      (void)fputc(bytes[i], to);
    }
  }
}

static llmw_status print_chunks(llmw_reader *reader) {
  llmw_chunk chunk;
  llmw_status status;
  while ((status = llmw_reader_next(reader, &chunk)) == LLMW_OK) {
    if (chunk.type == LLMW_CHUNK_TEXT) print(stdout, chunk.text);
    if (chunk.type == LLMW_CHUNK_TOOL_CALL) {
      printf("\ncall: ");
      print(stdout, chunk.call_name);
      printf(" ");
      print(stdout, chunk.text);
    }
  }
  (void)fflush(stdout);
  return status;
}

/* The reader takes the status before any of the body. */
static void begin_body(exchange *call) {
  long status = 0;
  if (call->has_body) return;
  call->has_body = true;
  curl_easy_getinfo(call->curl, CURLINFO_RESPONSE_CODE, &status);
  llmw_reader_set(call->reader, LLMW_OPTION_HTTP_STATUS, status);
}

static size_t on_header(char *line, size_t size, size_t count, void *context) {
  exchange *call = context;
  return llmw_reader_add_headers(call->reader, line, size * count) == LLMW_OK ? size * count : 0;
}

/* Returning 0 stops the transfer, once the response has ended or memory has run out. */
static size_t on_body(char *bytes, size_t size, size_t count, void *context) {
  exchange *call = context;
  begin_body(call);
  llmw_reader_feed(call->reader, bytes, size * count);
  return print_chunks(call->reader) == LLMW_NEED_INPUT ? size * count : 0;
}

static void post(exchange *call, const char *url, const char *body, char **header_lines) {
  struct curl_slist *headers = curl_slist_append(NULL, "Content-Type: application/json");
  for (; *header_lines; header_lines++) headers = curl_slist_append(headers, *header_lines);
  curl_easy_setopt(call->curl, CURLOPT_URL, url);
  curl_easy_setopt(call->curl, CURLOPT_POSTFIELDS, body);
  curl_easy_setopt(call->curl, CURLOPT_HTTPHEADER, headers);
  curl_easy_setopt(call->curl, CURLOPT_HEADERFUNCTION, on_header);
  curl_easy_setopt(call->curl, CURLOPT_HEADERDATA, call);
  curl_easy_setopt(call->curl, CURLOPT_WRITEFUNCTION, on_body);
  curl_easy_setopt(call->curl, CURLOPT_WRITEDATA, call);
  CURLcode result = curl_easy_perform(call->curl);
  curl_slist_free_all(headers);

  begin_body(call); /* It may have been empty. */
  if (result == CURLE_OK) {
    llmw_reader_end(call->reader);
  } else { /* This changes nothing if the response had ended. */
    const char *why = curl_easy_strerror(result);
    llmw_reader_fail(call->reader, LLMW_ERROR_NETWORK, (llmw_string){why, strlen(why)});
  }
}

static int report(llmw_outcome outcome) {
  if (!outcome.error) {
    printf("\n");
    if (outcome.output_tokens >= 0)
      printf("output tokens: %lld\n", (long long)outcome.output_tokens);
    return EXIT_SUCCESS;
  }
  (void)fprintf(stderr, "\n%s: ", llmw_error_kind_name(outcome.error));
  print(stderr, outcome.error_message);
  if (outcome.retry_after_ms >= 0) {
    (void)fprintf(stderr, " (retry after %lld ms)", (long long)outcome.retry_after_ms);
  }
  (void)fputc('\n', stderr);
  return EXIT_FAILURE;
}

int main(int argc, char **argv) {
  if (argc < 3) {
    (void)fputs("Usage: ask URL JSON [HEADER...]\n", stderr);
    return EXIT_FAILURE;
  }
  exchange call = {.curl = curl_easy_init(), .reader = llmw_reader_new()};
  bool is_ready = call.curl && call.reader;
  if (is_ready) post(&call, argv[1], argv[2], argv + 3);
  bool has_ended = is_ready && print_chunks(call.reader) == LLMW_DONE;
  if (!has_ended) (void)fputs("Out of memory.\n", stderr);
  int status = has_ended ? report(llmw_reader_outcome(call.reader)) : EXIT_FAILURE;
  llmw_reader_free(call.reader);
  curl_easy_cleanup(call.curl);
  return status;
}
