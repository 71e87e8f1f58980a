/* Separate readers share nothing. It takes ThreadSanitizer to see the races that change no result.
 */
#include <pthread.h>

#include "support/reading.h"

enum {
  THREADS = 4
};

typedef struct job {
  char **paths; /* Ends with NULL. */
  uint64_t digest;
} job;

static void *read_files(void *argument) {
  job *work = argument;
  for (char **path = work->paths; *path; path++) {
    llmw_string input = load_file(*path);
    /* Invalid JSON too, which a parser may report through a static variable. */
    reading readings[] = {reading_of(input), reading_of(LLMW_LITERAL("{\"choices\":[,]}"))};
    for (size_t i = 0; i < LLMW_COUNT(readings); i++) {
      llmw_string transcript = transcribe(&readings[i], NULL);
      work->digest = llmw_text_hash(work->digest, transcript);
      free_text(transcript);
    }
    free_text(input);
  }
  return NULL;
}

int main(int argc, char **argv) {
  CHECK(argc > 1);
  pthread_t threads[THREADS];
  job jobs[THREADS];
  for (int i = 0; i < THREADS; i++) {
    jobs[i] = (job){.paths = argv + 1};
    CHECK(pthread_create(&threads[i], NULL, read_files, &jobs[i]) == 0);
  }
  for (int i = 0; i < THREADS; i++) CHECK(pthread_join(threads[i], NULL) == 0);
  job alone = {.paths = argv + 1};
  read_files(&alone);
  for (int i = 0; i < THREADS; i++) CHECK(jobs[i].digest == alone.digest);
  return 0;
}
