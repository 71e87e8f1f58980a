/* Vertex streams arguments as values at JSON paths, in document order. This writes the JSON text
 * that they add up to. */
#include "formats/gemini/read_response.h"
#include "json/write.h"

typedef struct segment {
  llmw_string name;
  bool is_index;
} segment;

/* Takes `.name`, `['name']` or `[0]` from the start of `path`. */
static bool take_segment(llmw_string *path, segment *taken) {
  if (path->len < 2) return false;
  const char *end = path->data + path->len;
  const char *start = path->data + 1;
  const char *stop = llmw_scan_for(start, end, '.', '[');
  const char *next = stop;
  bool is_bracketed = path->data[0] == '[';
  bool is_quoted = is_bracketed && (*start == '\'' || *start == '"');
  if (is_bracketed) {
    char closer = (char)(is_quoted ? *start++ : ']');
    stop = llmw_scan_for(start, end, closer, closer);
    next = llmw_scan_for(stop, end, ']', ']');
    next += next < end;
  }
  *taken = (segment){llmw_text_between(start, stop), is_bracketed && !is_quoted};
  *path = llmw_text_between(next, end);
  return true;
}

static bool is_same(segment a, segment b) {
  return a.is_index == b.is_index && llmw_text_equal(a.name, b.name);
}

/* Closes, innermost first, the container that each segment of `path` indexes. */
static void close_containers(llmw_buffer *out, llmw_string path) {
  size_t first = out->len;
  for (segment step; take_segment(&path, &step);) llmw_write_close(out, step.is_index ? ']' : '}');
  for (size_t last = out->len; first + 1 < last; first++) {
    char bracket = out->data[--last];
    out->data[last] = out->data[first];
    out->data[first] = bracket;
  }
}

static void write_key(llmw_buffer *out, segment step) {
  if (step.is_index) return;
  llmw_write_string(out, NULL, step.name);
  llmw_buffer_add_char(out, ':');
}

/* Writes what stands between the value at `from` and the value at `to`. */
static void write_move(llmw_buffer *out, llmw_string from, llmw_string to) {
  segment step = {0};
  if (from.len) {
    segment left = {0};
    bool is_shared = true;
    while (is_shared && take_segment(&from, &left) && take_segment(&to, &step)) {
      is_shared = from.len && to.len && is_same(left, step);
    }
    close_containers(out, from);
    llmw_buffer_add_char(out, ',');
    write_key(out, step);
  }
  while (take_segment(&to, &step)) {
    llmw_buffer_add_char(out, step.is_index ? '[' : '{');
    write_key(out, step);
  }
}

static void append(llmw_part *call, llmw_buffer *out) {
  llmw_json fragment = llmw_json_string(llmw_buffer_text(out));
  if (llmw_check_buffer(llmw_response_of(llmw_candidate_of(call)), out))
    llmw_append(call, &fragment);
  llmw_buffer_free(out);
}

void llmw_add_partial_arg(llmw_part *call, llmw_json *entry) {
  llmw_json *json_path = llmw_json_get(entry, "jsonPath");
  llmw_json *string = llmw_json_member(entry, LLMW_LITERAL("stringValue"));
  llmw_json *other = llmw_json_get(entry, "numberValue|boolValue");
  bool is_string = llmw_json_is(string, LLMW_JSON_STRING);
  if (!llmw_json_is_word(json_path, "$.*|$[*") ||
      !(is_string || other || llmw_json_has(entry, "nullValue")))
    return;
  llmw_candidate *candidate = llmw_candidate_of(call);
  gemini_state *state = gemini_state_mut(candidate);
  llmw_string path = llmw_text_from(llmw_json_text(json_path), 1);
  llmw_string last_path = llmw_buffer_text(&state->path);
  llmw_buffer out = {0};
  if (!is_string || !state->is_in_string || !llmw_text_equal(path, last_path)) {
    if (state->is_in_string) llmw_buffer_add_char(&out, '"');
    write_move(&out, last_path, path);
    if (is_string) llmw_buffer_add_char(&out, '"');
  }
  /* A string's source keeps its escapes, and a number's its digits. */
  llmw_string source = llmw_json_source(is_string ? string : other);
  if (is_string) source = (llmw_string){source.data + 1, source.len - 2};
  llmw_buffer_add(&out, is_string || other ? source : LLMW_LITERAL("null"));
  state->is_in_string = is_string;
  llmw_buffer_set(&state->path, path);
  llmw_check_buffer(llmw_response_of(candidate), &state->path);
  append(call, &out);
}

void llmw_end_partial_args(llmw_part *call) {
  if (!call || !gemini_state_of(llmw_candidate_of(call))->path.len) return;
  gemini_state *state = gemini_state_mut(llmw_candidate_of(call));
  llmw_buffer out = {0};
  if (state->is_in_string) llmw_buffer_add_char(&out, '"');
  close_containers(&out, llmw_buffer_text(&state->path));
  state->path.len = 0;
  state->is_in_string = false;
  append(call, &out);
}
