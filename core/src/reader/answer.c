/* llmw_answer: the shown view of a turn, copied into structs. stored/snapshot.c writes the same
 * view as JSON, and tests/c/support/answer.c holds the two together. */
#include <stdlib.h>
#include <string.h>

#include "aggregate/runnable.h"
#include "reader/reader.h"
#include "stored/usage.h"

typedef struct owned_answer {
  llmw_answer answer;      /* First, so that it has the owner's address. */
  llmw_buffer allocations; /* Of void *. */
  bool lacks_memory;
} owned_answer;

/* Zeroed memory that is freed with the answer; NULL if `count` is 0 or memory has run out. */
static void *allocate(owned_answer *owner, size_t count, size_t size) {
  if (!count) return NULL;
  void **slot = llmw_buffer_extend(&owner->allocations, sizeof *slot);
  void *memory = slot ? (*slot = calloc(count, size)) : NULL;
  owner->lacks_memory |= !memory;
  return memory;
}

static void free_owned(owned_answer *owner) {
  for (size_t i = 0; i < LLMW_ITEM_COUNT(void *, owner->allocations); i++)
    free(LLMW_ITEMS(void *, owner->allocations)[i]);
  llmw_buffer_free(&owner->allocations);
  free(owner);
}

static llmw_string copy_text(owned_answer *owner, llmw_string text) {
  char *copy = text.len ? allocate(owner, text.len + 1, 1) : NULL;
  return copy ? (llmw_string){memcpy(copy, text.data, text.len), text.len} : LLMW_NO_TEXT;
}

static llmw_part *shown_part(llmw_candidate *candidate, size_t index) {
  if (index >= LLMW_PART_COUNT(candidate->parts)) return NULL;
  llmw_part *part = LLMW_PARTS(candidate->parts)[index];
  return part->shown.state ? part : NULL;
}

static llmw_string shown_prose(llmw_candidate *candidate, llmw_part_kind kind) {
  llmw_string text = {candidate->prose[kind].data, 0};
  llmw_part *part;
  for (size_t i = 0; (part = shown_part(candidate, i)); i++) {
    if (part->kind == kind) text.len += part->shown.len;
  }
  return text;
}

static bool may_run(const owned_answer *owner, llmw_part *call, bool is_valid) {
  llmw_response *response = call->response;
  llmw_turn_end end = {owner->answer.is_partial ? LLMW_FINISH_NONE : call->candidate->finish,
                       response->failure.kind, response->is_interrupted};
  if (!llmw_runs_calls_in_turn(owner->answer.dialect)) return llmw_is_runnable(is_valid, end);
  bool is_cancelled =
      call->cancelled_at && call->cancelled_at <= response->cancelled_calls_shown.len;
  bool is_cut = !owner->answer.is_partial && (end.has_failed || end.is_interrupted);
  return is_valid && !is_cancelled && !is_cut;
}

static llmw_answer_call call_of(owned_answer *owner, llmw_part *part) {
  bool is_valid = part->shown.state == LLMW_STATE_COMPLETE;
  bool has_no_arguments = is_valid && !part->shown.is_custom && !part->has_json_args;
  return (llmw_answer_call){
      .id = copy_text(owner, llmw_part_detail(part, part->shown, LLMW_DETAIL_ID)),
      .name = copy_text(owner, llmw_part_detail(part, part->shown, LLMW_DETAIL_NAME)),
      .arguments = has_no_arguments ? LLMW_LITERAL("{}")
                                    : copy_text(owner, llmw_call_arguments(part, part->shown)),
      .is_valid = is_valid,
      .is_custom = part->shown.is_custom,
      .may_run = may_run(owner, part, is_valid),
      .name_space = copy_text(owner, llmw_part_detail(part, part->shown, LLMW_DETAIL_NAMESPACE))};
}

static void copy_calls(owned_answer *owner, llmw_candidate *candidate) {
  const llmw_answer_call **calls =
      allocate(owner, LLMW_PART_COUNT(candidate->parts), sizeof *calls);
  owner->answer.calls = calls;
  llmw_part *part;
  for (size_t i = 0; calls && (part = shown_part(candidate, i)); i++) {
    if (part->kind != LLMW_PART_CALL || part->shown.state == LLMW_STATE_OPEN) continue;
    llmw_answer_call *call = allocate(owner, 1, sizeof *call);
    if (!call) return;
    *call = call_of(owner, part);
    calls[owner->answer.call_count++] = call;
  }
}

static llmw_answer_citation citation_of(owned_answer *owner, llmw_candidate *candidate,
                                        const llmw_citation *citation) {
  llmw_response *response = candidate->response;
  llmw_source source = llmw_source_of(candidate, citation);
  return (llmw_answer_citation){
      .url = copy_text(owner, llmw_stored_string(response, source.url)),
      .title = copy_text(owner, llmw_stored_string(response, source.title)),
      .cited_text = copy_text(owner, llmw_stored_string(response, citation->cited_text)),
      .start = llmw_has_span(citation) ? (int64_t)citation->start.in[LLMW_UNIT_BYTES] : -1,
      .end = llmw_has_span(citation) ? (int64_t)citation->end.in[LLMW_UNIT_BYTES] : -1};
}

static void copy_citations(owned_answer *owner, llmw_candidate *candidate) {
  size_t count = candidate->citations_shown.len;
  const llmw_answer_citation **citations = allocate(owner, count, sizeof *citations);
  owner->answer.citations = citations;
  owner->answer.citation_count = count;
  for (size_t i = 0; citations && i < count; i++) {
    llmw_answer_citation *citation = allocate(owner, 1, sizeof *citation);
    if (!citation) return;
    *citation = citation_of(owner, candidate, &LLMW_ITEMS(llmw_citation, candidate->citations)[i]);
    citations[i] = citation;
  }
}

static void copy_usage(llmw_answer *answer, const llmw_usage *usage) {
  int64_t counts[LLMW_STORED_COUNTS];
  bool has_usage = llmw_stored_counts(counts, usage);
  answer->input_tokens = counts[LLMW_COUNT_INPUT];
  answer->output_tokens = counts[LLMW_COUNT_OUTPUT];
  answer->total_tokens = counts[LLMW_COUNT_TOTAL];
  answer->cached_input_tokens = counts[LLMW_COUNT_CACHED];
  answer->cache_write_tokens = counts[LLMW_COUNT_CACHE_WRITE];
  answer->reasoning_tokens = counts[LLMW_COUNT_REASONING];
  answer->tool_prompt_tokens = has_usage ? counts[LLMW_COUNT_TOOL_PROMPT] : -1;
  answer->is_usage_incomplete = has_usage && usage->is_incomplete;
}

/* strtod wants the locale's decimal point, so it is given none: 1.25e3 becomes 125e1. */
static double double_of(owned_answer *owner, llmw_string number) {
  llmw_buffer plain = {0};
  int64_t exponent = 0;
  bool is_fraction = false;
  for (; number.len && !llmw_text_is_like(number, "e*"); number = llmw_text_from(number, 1)) {
    if (number.data[0] != '.') llmw_buffer_add_char(&plain, number.data[0]);
    exponent -= is_fraction;
    is_fraction |= number.data[0] == '.';
  }
  if (number.len) {
    bool has_sign = !llmw_is_digit(number.data[1]);
    int64_t given = llmw_text_number(llmw_text_from(number, has_sign ? 2 : 1), 1);
    exponent += number.data[1] == '-' ? -given : given;
  }
  llmw_buffer_add_literal(&plain, exponent < 0 ? "e-" : "e");
  llmw_buffer_add_number(&plain, (uint64_t)llabs(exponent));
  llmw_buffer_add_char(&plain, '\0');
  owner->lacks_memory |= plain.failed;
  double value = plain.failed ? -1 : strtod(plain.data, NULL);
  llmw_buffer_free(&plain);
  return value;
}

/* A relay's ending is kept only as JSON, so that is where these are read from, for every body. */
static void copy_ending(owned_answer *owner, llmw_response *response) {
  llmw_buffer json = {0};
  llmw_buffer_add_char(&json, '{');
  llmw_buffer_add(&json, llmw_buffer_text(&response->first.ending));
  llmw_buffer_add_char(&json, '}');
  llmw_document document = {.is_stored_form = true};
  owner->lacks_memory |=
      json.failed || llmw_document_parse(&document, llmw_buffer_text(&json), LLMW_JSON_DEEPEST) ==
                         LLMW_JSON_NO_MEMORY;
  llmw_json *ending = llmw_document_root(&document);
  llmw_string request_id = llmw_json_text_at(ending, "requestId");
  /* An earlier release's relay has it only on the error. */
  if (!request_id.len && response->failure.kind)
    request_id = llmw_buffer_text(&response->failure.request_id);
  owner->answer.request_id = copy_text(owner, request_id);
  llmw_json *cost = llmw_json_get(ending, "cost");
  if (llmw_json_is(cost, LLMW_JSON_NUMBER))
    owner->answer.cost = double_of(owner, llmw_json_source(cost));
  llmw_document_free(&document);
  llmw_buffer_free(&json);
}

const llmw_answer *llmw_reader_answer(const llmw_reader *reader) {
  owned_answer *owner = calloc(1, sizeof *owner);
  if (!owner) return NULL;
  llmw_response *response = llmw_shown_turn(reader);
  llmw_candidate *candidate = &response->first;
  const llmw_metadata *metadata = &response->queue.shown_metadata;
  owner->answer =
      (llmw_answer){.id = copy_text(owner, llmw_stored_string(response, metadata->id)),
                    .model = copy_text(owner, llmw_stored_string(response, metadata->model)),
                    .request_id = LLMW_NO_TEXT,
                    .dialect = llmw_dialect_named(llmw_stored_string(response, metadata->dialect)),
                    .is_partial = !response->end_shown.state,
                    .text = copy_text(owner, shown_prose(candidate, LLMW_PART_TEXT)),
                    .thinking = copy_text(owner, shown_prose(candidate, LLMW_PART_THINKING)),
                    .refusal = copy_text(owner, shown_prose(candidate, LLMW_PART_REFUSAL)),
                    .cost = -1};
  copy_calls(owner, candidate);
  copy_citations(owner, candidate);
  copy_usage(&owner->answer, &metadata->usage);
  if (!owner->answer.is_partial) copy_ending(owner, response);
  if (!owner->lacks_memory) return &owner->answer;
  free_owned(owner);
  return NULL;
}

void llmw_answer_free(const llmw_answer *answer) {
  if (answer) free_owned((owned_answer *)answer);
}
