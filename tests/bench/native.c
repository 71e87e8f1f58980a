/* Prints how fast the native library reads each file named: 16 KiB feeds, every chunk pulled. */
#include <llmweave.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

enum {
  FEED_BYTES = 16 * 1024,
  ROUNDS = 5
};

static const double seconds_a_round = 0.05;

static char *load(const char *path, size_t *len) {
  FILE *file = fopen(path, "rb");
  if (!file) return NULL;
  long size = fseek(file, 0, SEEK_END) ? -1 : ftell(file);
  char *bytes = size < 0 || fseek(file, 0, SEEK_SET) ? NULL : malloc((size_t)size + 1);
  if (bytes) *len = fread(bytes, 1, (size_t)size, file);
  (void)fclose(file);
  return bytes;
}

/* Returns whether the body was an answer, since the time to refuse one would mean nothing. */
static bool read_once(const char *bytes, size_t len) {
  llmw_reader *reader = llmw_reader_new();
  if (!reader) return false;
  llmw_status status = LLMW_NEED_INPUT;
  for (size_t at = 0; status == LLMW_NEED_INPUT; at += FEED_BYTES) {
    if (at < len) {
      llmw_reader_feed(reader, bytes + at, len - at < FEED_BYTES ? len - at : FEED_BYTES);
    } else {
      llmw_reader_end(reader);
    }
    llmw_chunk chunk;
    do {
      status = llmw_reader_next(reader, &chunk);
    } while (status == LLMW_OK);
  }
  bool is_answer = status == LLMW_DONE && !llmw_reader_outcome(reader).error;
  llmw_reader_free(reader);
  return is_answer;
}

static double measure_round(const char *bytes, size_t len) {
  clock_t start = clock();
  double megabytes = 0;
  double seconds = 0;
  while (seconds < seconds_a_round) {
    read_once(bytes, len);
    megabytes += (double)len / 1e6;
    seconds = (double)(clock() - start) / CLOCKS_PER_SEC;
  }
  return megabytes / seconds;
}

static int compare(const void *a, const void *b) {
  return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static bool report(const char *path) {
  size_t len = 0;
  char *bytes = load(path, &len);
  bool is_answer = bytes && read_once(bytes, len);
  if (is_answer) {
    double speeds[ROUNDS];
    for (int i = 0; i < ROUNDS; i++) speeds[i] = measure_round(bytes, len);
    qsort(speeds, ROUNDS, sizeof *speeds, compare);
    printf("%.1f MB/s\t%s\n", speeds[ROUNDS / 2], path);
  } else {
    (void)fprintf(stderr, "%s %s\n", path, bytes ? "is not a whole answer" : "cannot be read");
  }
  free(bytes);
  return is_answer;
}

int main(int argc, char **argv) {
  bool is_well = argc > 1;
  if (!is_well) (void)fputs("Usage: bench_native FILE...\n", stderr);
  for (int i = 1; i < argc; i++) is_well &= report(argv[i]);
  return is_well ? EXIT_SUCCESS : EXIT_FAILURE;
}
