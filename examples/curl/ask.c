/* A whole tool loop over libcurl and cJSON, in any HTTP dialect:
 *
 *   ask ollama http://localhost:11434 qwen3 "How long is the word 'strawberry'?"
 *   LLM_HEADER="x-api-key: $KEY" ask anthropic https://api.anthropic.com claude-sonnet-4-5 "Hi"
 *
 * LLM_HEADER carries the key, which an argument would show to every user of the machine.
 * LLM_PROVIDER names a server that shares its dialect, such as llama.cpp (docs/requests.md). */
#include <cjson/cJSON.h>
#include <curl/curl.h>
#include <llmweave.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
  MOST_TURNS = 8,
  LONGEST_SILENCE_SECONDS = 300
};

typedef struct client {
  CURL *curl; /* One handle for all turns, since the connection belongs to it. */
  llmw_dialect dialect;
  const char *base_url;
  llmw_reader *reader; /* This turn's. */
} client;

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
  (void)fflush(to);
}

/* ---- One turn over HTTP ---------------------------------------------------------------------- */

static void print_new_text(llmw_reader *reader) {
  llmw_chunk chunk;
  llmw_status status;
  while ((status = llmw_reader_next(reader, &chunk)) == LLMW_OK) {
    if (chunk.type == LLMW_CHUNK_TEXT || chunk.type == LLMW_CHUNK_REFUSAL)
      print(stdout, chunk.text);
  }
  need_memory(status != LLMW_ERR_NOMEM);
}

static size_t on_header(char *line, size_t size, size_t count, void *context) {
  client *llm = context;
  long status = 0;
  curl_easy_getinfo(llm->curl, CURLINFO_RESPONSE_CODE, &status);
  llmw_reader_set(llm->reader, LLMW_OPTION_HTTP_STATUS, status);
  need_memory(llmw_reader_add_headers(llm->reader, line, size * count) == LLMW_OK);
  return size * count;
}

/* Returning 0 closes the connection, so a good answer is read to the end of its body. */
static size_t on_body(char *bytes, size_t size, size_t count, void *context) {
  client *llm = context;
  llmw_reader_feed(llm->reader, bytes, size * count);
  print_new_text(llm->reader);
  return llmw_reader_outcome(llm->reader).error ? 0 : size * count;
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

static void post(client *llm, const llmw_request *request) {
  char *url = join(string_of(llm->base_url), request->path);
  struct curl_slist *headers =
      add_headers(add_headers(NULL, request->headers), getenv("LLM_HEADER"));
  curl_easy_setopt(llm->curl, CURLOPT_URL, url);
  curl_easy_setopt(llm->curl, CURLOPT_POSTFIELDS, request->body);
  curl_easy_setopt(llm->curl, CURLOPT_HTTPHEADER, headers);
  curl_easy_setopt(llm->curl, CURLOPT_HEADERFUNCTION, on_header);
  curl_easy_setopt(llm->curl, CURLOPT_HEADERDATA, llm);
  curl_easy_setopt(llm->curl, CURLOPT_WRITEFUNCTION, on_body);
  curl_easy_setopt(llm->curl, CURLOPT_WRITEDATA, llm);
  curl_easy_setopt(llm->curl, CURLOPT_LOW_SPEED_LIMIT, 1L);
  curl_easy_setopt(llm->curl, CURLOPT_LOW_SPEED_TIME, (long)LONGEST_SILENCE_SECONDS);
  CURLcode result = curl_easy_perform(llm->curl);
  curl_slist_free_all(headers);
  free(url);

  if (result == CURLE_OK) {
    llmw_reader_end(llm->reader);
  } else { /* This changes nothing if the response had ended. */
    bool is_late = result == CURLE_OPERATION_TIMEDOUT;
    llmw_reader_fail(llm->reader, is_late ? LLMW_ERROR_TIMEOUT : LLMW_ERROR_NETWORK,
                     string_of(curl_easy_strerror(result)));
  }
  print_new_text(llm->reader);
}

/* Leaves the answer in a new `llm->reader`. Returns false if the request is invalid. */
static bool ask(client *llm, const cJSON *chat) {
  char *json = cJSON_PrintUnformatted(chat);
  llmw_reader_free(llm->reader);
  llm->reader = llmw_reader_new();
  need_memory(json && llm->reader);
  llmw_request request;
  llmw_status status = llmw_request_encode(&request, string_of(json), llm->dialect, true);
  cJSON_free(json);
  need_memory(status != LLMW_ERR_NOMEM);
  print(stderr, string_of(request.warnings));
  if (status == LLMW_OK) {
    need_memory(llmw_reader_set_tools(llm->reader, llmw_request_tools(&request)) == LLMW_OK);
    post(llm, &request);
  } else {
    print(stderr, string_of(request.error));
    (void)fputc('\n', stderr);
  }
  llmw_request_free(&request);
  return status == LLMW_OK;
}

/* ---- The tool -------------------------------------------------------------------------------- */

static const char tools[] =
    "[{\"name\": \"count_characters\", \"description\": \"Counts the characters of a text.\","
    "  \"parameters\": {\"type\": \"object\", \"required\": [\"text\"],"
    "                   \"properties\": {\"text\": {\"type\": \"string\"}}}}]";

/* Returns what is wrong with the call, or else NULL. The model chose its name and arguments. */
static const char *run_tool(const llmw_answer_call *call, size_t *count) {
  if (!call->may_run) return "The call is unfinished or is not JSON.";
  if (strcmp(call->name.data, "count_characters") != 0) return "There is no such tool.";
  cJSON *arguments = cJSON_Parse(call->arguments.data);
  const char *text = cJSON_GetStringValue(cJSON_GetObjectItemCaseSensitive(arguments, "text"));
  const char *error = text ? NULL : "The argument text must be a string.";
  for (*count = 0; text && *text; text++) *count += ((unsigned char)*text & 0xC0) != 0x80;
  cJSON_Delete(arguments);
  return error;
}

/* ---- The conversation ------------------------------------------------------------------------ */

static cJSON *add_message(cJSON *messages, const char *role, const char *text) {
  cJSON *message = cJSON_CreateObject();
  need_memory(cJSON_AddItemToArray(messages, message) &&
              cJSON_AddStringToObject(message, "role", role) &&
              cJSON_AddStringToObject(message, "text", text));
  return message;
}

/* The snapshot has the signatures that must go back. It goes in raw, as cJSON rounds integers. */
static void add_answer(cJSON *messages, llmw_reader *reader) {
  llmw_string snapshot;
  need_memory(llmw_reader_snapshot(reader, 0, &snapshot) == LLMW_OK);
  char *json = join(snapshot, "");
  need_memory(cJSON_AddItemToArray(messages, cJSON_CreateRaw(json)));
  free(json);
}

static void add_result(cJSON *messages, const llmw_answer_call *call) {
  size_t count = 0;
  const char *error = run_tool(call, &count);
  char number[24];
  (void)snprintf(number, sizeof number, "%zu", count);
  cJSON *result = add_message(messages, "tool", error ? error : number);
  need_memory(cJSON_AddStringToObject(result, "id", call->id.data) &&
              cJSON_AddBoolToObject(result, "isError", error != NULL));
  print(stdout, call->name);
  printf(" ");
  print(stdout, call->arguments);
  printf(" -> %s\n", error ? error : number);
}

static void report_failure(llmw_outcome outcome, const llmw_answer *answer) {
  if (!outcome.error) {
    (void)fputs("The model did not finish its answer.\n", stderr);
    return;
  }
  (void)fprintf(stderr, "%s: ", llmw_error_kind_name(outcome.error));
  print(stderr, outcome.error_message);
  if (outcome.retry_after_ms >= 0)
    (void)fprintf(stderr, "\nRetry after %lld ms.", (long long)outcome.retry_after_ms);
  if (answer->request_id.len) (void)fputs("\nRequest id: ", stderr);
  print(stderr, answer->request_id);
  (void)fputc('\n', stderr);
}

/* Returns whether the model came to a whole answer. */
static bool converse(client *llm, const cJSON *chat, cJSON *messages) {
  for (int turn = 0; turn < MOST_TURNS; turn++) {
    if (!ask(llm, chat)) return false;
    llmw_outcome outcome = llmw_reader_outcome(llm->reader);
    const llmw_answer *answer = llmw_reader_answer(llm->reader);
    need_memory(answer);
    if (answer->text.len || answer->refusal.len) print(stdout, string_of("\n"));
    if (answer->output_tokens >= 0)
      (void)fprintf(stderr, "Output tokens: %lld\n", (long long)answer->output_tokens);
    /* A turn that failed or was cut may hold whole calls too. Those are not run. */
    bool wants_results = outcome.finish == LLMW_FINISH_TOOL_EXECUTION;
    if (wants_results) {
      add_answer(messages, llm->reader);
      for (size_t i = 0; i < answer->call_count; i++) add_result(messages, answer->calls[i]);
    } else if (outcome.finish != LLMW_FINISH_STOP) {
      report_failure(outcome, answer);
    }
    llmw_answer_free(answer);
    if (!wants_results) return outcome.finish == LLMW_FINISH_STOP;
  }
  (void)fprintf(stderr, "The model still called tools after %d turns.\n", MOST_TURNS);
  return false;
}

int main(int argc, char **argv) {
  llmw_dialect dialect = argc == 5 ? llmw_dialect_from_name(argv[1]) : LLMW_DIALECT_UNKNOWN;
  if (!dialect) {
    (void)fputs("Usage: ask DIALECT BASE_URL MODEL PROMPT\n"
                "A dialect is a name such as openai-chat, anthropic, gemini or ollama.\n",
                stderr);
    return EXIT_FAILURE;
  }
  client llm = {.curl = curl_easy_init(), .dialect = dialect, .base_url = argv[2]};
  const char *provider = getenv("LLM_PROVIDER");
  cJSON *chat = cJSON_CreateObject();
  cJSON *messages = cJSON_AddArrayToObject(chat, "messages");
  need_memory(llm.curl && messages && cJSON_AddStringToObject(chat, "modelName", argv[3]) &&
              cJSON_AddRawToObject(chat, "toolSpecifications", tools) &&
              (!provider || cJSON_AddStringToObject(chat, "provider", provider)));
  add_message(messages, "user", argv[4]);

  bool is_answered = converse(&llm, chat, messages);
  cJSON_Delete(chat);
  llmw_reader_free(llm.reader);
  curl_easy_cleanup(llm.curl);
  return is_answered ? EXIT_SUCCESS : EXIT_FAILURE;
}
