/* Answers one request of an OpenAI, Anthropic or Gemini client with a model of any dialect:
 *
 *   gateway /v1/messages ollama http://localhost:11434 '{"modelName":"qwen3"}' < request.json
 *
 * The path tells the client's format. The response goes to standard output as a CGI program's does:
 * status, headers, an empty line and the body. LLM_HEADER carries the provider's key, such as
 * "x-api-key: KEY", which an argument would show to every user of the machine. */
#include <curl/curl.h>
#include <llmweave_gateway.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum {
  MOST_REQUEST_BYTES = 32 << 20,
  LONGEST_SILENCE_SECONDS = 300
};

typedef struct gateway {
  llmw_dialect dialect;
  const char *base_url;
  const char *settings;
  CURL *curl;
  llmw_reader *reader;
  llmw_relay_writer *writer;
  bool has_sent_head;
} gateway;

static void need_memory(bool is_there) {
  if (is_there) return;
  (void)fputs("Out of memory.\n", stderr);
  exit(EXIT_FAILURE);
}

static llmw_string string_of(const char *text) { return (llmw_string){text, strlen(text)}; }

/* The two as one C string, to be freed. */
static char *join(llmw_string first, const char *second) {
  size_t second_size = strlen(second) + 1;
  char *both = malloc(first.len + second_size);
  need_memory(both);
  memcpy(both, first.data, first.len);
  memcpy(both + first.len, second, second_size);
  return both;
}

/* ---- To the client --------------------------------------------------------------------------- */

/* The status is not known before the first bytes: until then an error can still become it. */
static void send_bytes(gateway *self, llmw_string bytes) {
  if (!bytes.len) return;
  if (!self->has_sent_head) {
    llmw_string headers = llmw_relay_writer_headers(self->writer);
    printf("Status: %d\n%.*s\n", llmw_relay_writer_status(self->writer), (int)headers.len,
           headers.data);
    self->has_sent_head = true;
  }
  (void)fwrite(bytes.data, 1, bytes.len, stdout);
  (void)fflush(stdout);
}

static void send_chunks(gateway *self) {
  llmw_chunk chunk;
  llmw_string bytes;
  llmw_status status;
  while ((status = llmw_reader_next(self->reader, &chunk)) == LLMW_OK) {
    need_memory(llmw_relay_writer_add_from(self->writer, self->reader, &chunk, &bytes) == LLMW_OK);
    send_bytes(self, bytes);
  }
  need_memory(status != LLMW_ERR_NOMEM);
}

static void refuse(gateway *self, int status, const char *message) {
  llmw_string bytes;
  need_memory(llmw_relay_writer_fail(self->writer, LLMW_ERROR_INVALID_REQUEST, status,
                                     string_of(message), &bytes) == LLMW_OK);
  send_bytes(self, bytes);
}

/* ---- From the provider ----------------------------------------------------------------------- */

static size_t on_header(char *line, size_t size, size_t count, void *context) {
  gateway *self = context;
  long status = 0;
  curl_easy_getinfo(self->curl, CURLINFO_RESPONSE_CODE, &status);
  llmw_reader_set(self->reader, LLMW_OPTION_HTTP_STATUS, status);
  need_memory(llmw_reader_add_headers(self->reader, line, size * count) == LLMW_OK);
  return size * count;
}

/* Returning 0 closes the connection, which stops a model whose client has gone. */
static size_t on_body(char *bytes, size_t size, size_t count, void *context) {
  gateway *self = context;
  llmw_reader_feed(self->reader, bytes, size * count);
  send_chunks(self);
  return ferror(stdout) || llmw_reader_outcome(self->reader).error ? 0 : size * count;
}

static struct curl_slist *add_headers(struct curl_slist *headers, const char *lines) {
  while (lines && *lines) {
    size_t len = strcspn(lines, "\n");
    char *line = join((llmw_string){lines, len}, "");
    headers = curl_slist_append(headers, line);
    need_memory(headers);
    free(line);
    lines += len + (lines[len] == '\n');
  }
  return headers;
}

static void ask(gateway *self, const llmw_request *request) {
  char *url = join(string_of(self->base_url), request->path);
  struct curl_slist *headers =
      add_headers(add_headers(NULL, request->headers), getenv("LLM_HEADER"));
  need_memory(llmw_reader_set_tools(self->reader, llmw_request_tools(request)) == LLMW_OK);
  curl_easy_setopt(self->curl, CURLOPT_URL, url);
  curl_easy_setopt(self->curl, CURLOPT_POSTFIELDS, request->body);
  curl_easy_setopt(self->curl, CURLOPT_HTTPHEADER, headers);
  curl_easy_setopt(self->curl, CURLOPT_HEADERFUNCTION, on_header);
  curl_easy_setopt(self->curl, CURLOPT_HEADERDATA, self);
  curl_easy_setopt(self->curl, CURLOPT_WRITEFUNCTION, on_body);
  curl_easy_setopt(self->curl, CURLOPT_WRITEDATA, self);
  curl_easy_setopt(self->curl, CURLOPT_LOW_SPEED_LIMIT, 1L);
  curl_easy_setopt(self->curl, CURLOPT_LOW_SPEED_TIME, (long)LONGEST_SILENCE_SECONDS);
  CURLcode result = curl_easy_perform(self->curl);
  curl_slist_free_all(headers);
  free(url);

  if (result == CURLE_OK) {
    llmw_reader_end(self->reader);
  } else { /* This changes nothing if the response had ended. */
    bool is_late = result == CURLE_OPERATION_TIMEDOUT;
    llmw_reader_fail(self->reader, is_late ? LLMW_ERROR_TIMEOUT : LLMW_ERROR_NETWORK,
                     string_of(curl_easy_strerror(result)));
  }
  send_chunks(self);
}

/* ---- One request ----------------------------------------------------------------------------- */

static void answer(gateway *self, llmw_string body, llmw_relay_format format, const char *path) {
  const llmw_decoded_request *decoded = llmw_request_decode(body, format, string_of(path));
  need_memory(decoded);
  if (!decoded->stream) llmw_relay_writer_set_mode(self->writer, LLMW_RELAY_WHOLE);
  need_memory(llmw_relay_writer_set_context(self->writer, string_of(decoded->context)) == LLMW_OK);

  /* The provider always streams, so that a long answer is not taken for a silence. */
  llmw_request request;
  llmw_status status =
      llmw_request_translate(&request, decoded, string_of(self->settings), self->dialect, true);
  need_memory(status != LLMW_ERR_NOMEM);
  if (status == LLMW_OK) {
    ask(self, &request);
  } else {
    refuse(self, 400, request.error);
  }
  llmw_request_free(&request);
  llmw_decoded_request_free(decoded);
}

int main(int argc, char **argv) {
  llmw_relay_format format;
  llmw_dialect dialect = argc == 5 ? llmw_dialect_from_name(argv[2]) : LLMW_DIALECT_UNKNOWN;
  if (!dialect || !llmw_relay_format_of_path(string_of(argv[1]), &format)) {
    (void)fputs("Usage: gateway PATH DIALECT BASE_URL SETTINGS < REQUEST\n"
                "A path is an API's, such as /v1/messages; a dialect, a name such as ollama.\n",
                stderr);
    return EXIT_FAILURE;
  }
  gateway self = {.dialect = dialect,
                  .base_url = argv[3],
                  .settings = argv[4],
                  .curl = curl_easy_init(),
                  .reader = llmw_reader_new(),
                  .writer = llmw_relay_writer_new(format, time(NULL))};
  char *body = malloc(MOST_REQUEST_BYTES + 1);
  need_memory(self.curl && self.reader && self.writer && body);
  llmw_relay_writer_set_mode(self.writer, LLMW_RELAY_HELD_STATUS);

  size_t len = fread(body, 1, MOST_REQUEST_BYTES + 1, stdin);
  if (len > MOST_REQUEST_BYTES) {
    refuse(&self, 413, "The request is larger than 32 MiB.");
  } else {
    answer(&self, (llmw_string){body, len}, format, argv[1]);
  }
  llmw_string bytes;
  need_memory(llmw_relay_writer_end(self.writer, &bytes) == LLMW_OK);
  send_bytes(&self, bytes);

  free(body);
  llmw_relay_writer_free(self.writer);
  llmw_reader_free(self.reader);
  curl_easy_cleanup(self.curl);
  return EXIT_SUCCESS;
}
