/* Which output item an event is about. Events name an index and an id, and gateways break either:
 * some give every item index 0, and some give every event a fresh id. */
#include "formats/openai-responses/read_items.h"
#include "formats/annotations.h"

/* How many items of each sort there have been. */
typedef struct item_counts {
  llmw_map begun;
  llmw_map listed; /* In the final snapshot. */
  int64_t unlisted;
  bool has_repeated_start;    /* An item was announced again after it had content. */
  bool has_unconfirmed_delta; /* No copy of a text or an item has come since the last delta. */
} item_counts;

LLMW_DEFINE_STATE(item_counts, candidate)

void llmw_free_item_counts(void *state) {
  item_counts *counts = state;
  llmw_map_free(&counts->begun);
  llmw_map_free(&counts->listed);
}

typedef struct item_address {
  llmw_label both;
  llmw_label index;
  llmw_label id;
} item_address;

static item_address address_of(int64_t index, llmw_json *id) {
  return (item_address){
      .both = llmw_label_text(llmw_label_number(SCOPE_INDEX_AND_ID, index), llmw_json_text(id)),
      .index = index < 0 ? 0 : llmw_label_number(SCOPE_INDEX, index),
      .id = llmw_label_text(SCOPE_ID, llmw_json_text(id))};
}

/* Labels an item as the next of its sort, by `counts`. */
static llmw_label next_of_sort(llmw_candidate *candidate, llmw_map *counts, llmw_part_kind kind,
                               llmw_json *item) {
  llmw_string type = kind == LLMW_PART_BLOCK ? llmw_json_text_at(item, "type") : LLMW_NO_TEXT;
  llmw_label sort = llmw_label_number(llmw_text_hash(SCOPE_NTH_ITEM, type), kind);
  return llmw_label_number(sort,
                           (int64_t)llmw_count_key(llmw_response_of(candidate), counts, sort));
}

static llmw_part *add_item(llmw_candidate *candidate, item_address address, llmw_part_kind kind,
                           llmw_json *item) {
  llmw_part *head = llmw_begin_item(candidate, kind, item);
  item_counts_mut(candidate)->unlisted++;
  llmw_label_part(head, address.both);
  llmw_label_part(head, address.index);
  llmw_label_part(head, address.id);
  llmw_label_part(head, llmw_label_number(SCOPE_LATEST, kind));
  llmw_label_part(head, next_of_sort(candidate, &item_counts_mut(candidate)->begun, kind, item));
  return head;
}

static llmw_part *find_item(llmw_candidate *candidate, item_address address, llmw_part_kind kind) {
  llmw_label latest = address.index ? 0 : llmw_label_number(SCOPE_LATEST, kind);
  const llmw_label labels[] = {address.both, address.index, address.id, latest};
  for (size_t i = 0; i < LLMW_COUNT(labels); i++) {
    llmw_part *head = llmw_find_part(candidate, labels[i]);
    bool is_exact = labels[i] == address.both || labels[i] == address.id;
    if (llmw_kind_of(head) == kind && (is_exact || llmw_is_open(head))) return head;
  }
  return NULL;
}

/* The item of a delta, which is begun if the server never announced it. */
static llmw_part *item_of(llmw_candidate *candidate, llmw_json *event, llmw_part_kind kind) {
  item_address address =
      address_of(llmw_json_count(event, "output_index"), llmw_json_get(event, "item_id"));
  llmw_part *head = find_item(candidate, address, kind);
  return head ? head : add_item(candidate, address, kind, event);
}

static void read_item(llmw_candidate *candidate, llmw_json *event, bool is_done) {
  llmw_json *item = llmw_json_get(event, "item");
  if (!llmw_json_is(item, LLMW_JSON_OBJECT)) return;
  llmw_part_kind kind = llmw_item_kind(item);
  item_address address =
      address_of(llmw_json_count(event, "output_index"), llmw_json_get(item, "id"));
  llmw_part *head =
      kind == LLMW_PART_CALL ? llmw_find_call(candidate, llmw_json_get(item, "call_id")) : NULL;
  if (!head && is_done) head = find_item(candidate, address, kind);
  if (!head && llmw_has_input(llmw_find_part(candidate, address.both)))
    item_counts_mut(candidate)->has_repeated_start = true;
  if (!head) head = add_item(candidate, address, kind, item);
  if (!is_done) return;
  llmw_finish_item(head, item);
  item_counts_mut(candidate)->has_unconfirmed_delta = false;
}

typedef struct text_event {
  const char *types;
  const char *whole; /* The member of the `.done` event. */
  llmw_part_kind kind;
  bool is_summary;
} text_event;

static const text_event text_events[] = {
    {"output_text.d*|text.d*", "text", LLMW_PART_TEXT, false},
    {"reasoning_summary_text.d*", "text", LLMW_PART_THINKING, true},
    {"reasoning_text.d*|reasoning.d*", "text", LLMW_PART_THINKING, false},
    {"refusal.d*", "refusal", LLMW_PART_REFUSAL, false},
    {"output_audio_transcript.d*|audio_transcript.d*|audio.transcript.d*", "transcript",
     LLMW_PART_TRANSCRIPT, false},
    {"function_call_arguments.d*", "arguments", LLMW_PART_CALL, false},
    {"custom_tool_call_input.d*", "input", LLMW_PART_CALL, false},
};

static llmw_part *part_of(llmw_candidate *candidate, llmw_json *event, const text_event *row) {
  if (row->kind == LLMW_PART_CALL) return item_of(candidate, event, LLMW_PART_CALL);
  llmw_part *head =
      item_of(candidate, event, row->kind == LLMW_PART_THINKING ? row->kind : LLMW_PART_TEXT);
  int64_t index = llmw_json_count(event, row->is_summary ? "summary_index" : "content_index");
  return llmw_item_slot(head, row->kind, row->is_summary, index);
}

static void read_text_event(llmw_candidate *candidate, llmw_json *event, const text_event *row) {
  llmw_json *delta = llmw_json_get(event, "delta");
  llmw_json *whole = delta ? NULL : llmw_json_get(event, row->whole);
  if (!delta && !whole) return;
  if (item_counts_of(candidate)->has_unconfirmed_delta == !delta)
    item_counts_mut(candidate)->has_unconfirmed_delta = delta != NULL;
  llmw_part *part = part_of(candidate, event, row);
  llmw_append(part, delta);
  llmw_fill(part, whole);
  if (delta)
    llmw_add_extra(candidate, LLMW_EXTRA_CUSTOM, "logprobs", llmw_json_get(event, "logprobs"));
}

bool llmw_read_item_event(llmw_candidate *candidate, llmw_json *event, llmw_json *name) {
  if (!llmw_json_is_word(name, "response.*")) return false;
  llmw_string type = llmw_text_from(llmw_json_text(name), LLMW_LITERAL("response.").len);
  if (llmw_text_is(type, "output_item.added|output_item.done")) {
    read_item(candidate, event, llmw_text_is(type, "output_item.done"));
    return true;
  }
  for (size_t i = 0; i < LLMW_COUNT(text_events); i++) {
    if (!llmw_text_is(type, text_events[i].types)) continue;
    read_text_event(candidate, event, &text_events[i]);
    return true;
  }
  if (!llmw_text_is(type, "output_text.annotation.added")) return false;
  llmw_read_annotation(candidate, part_of(candidate, event, text_events),
                       llmw_json_get(event, "annotation"), LLMW_UNIT_CODE_POINTS);
  return true;
}

/* A snapshot's positions need not be the stream's, nor its ids; a call's id is always its own. */
static void read_listed_item(llmw_candidate *candidate, llmw_json *item, uint32_t first_new) {
  llmw_part_kind kind = llmw_item_kind(item);
  item_address address = address_of(-1, llmw_json_get(item, "id"));
  llmw_part *nth = llmw_find_part(
      candidate, next_of_sort(candidate, &item_counts_mut(candidate)->listed, kind, item));
  llmw_json *call_id = kind == LLMW_PART_CALL ? llmw_json_get(item, "call_id") : NULL;
  llmw_part *head = llmw_find_call(candidate, call_id);
  if (!head) {
    head = llmw_find_part(candidate, address.id);
    if (!head && (!call_id || llmw_has_made_up_id(nth))) head = nth;
    if (llmw_kind_of(head) != kind || llmw_serial_of(head) >= first_new)
      head = add_item(candidate, address, kind, item);
  }
  llmw_finish_item(head, item);
  item_counts_mut(candidate)->unlisted--;
  item_counts_mut(candidate)->has_unconfirmed_delta = false;
}

bool llmw_has_unlisted_items(llmw_response *response) {
  return item_counts_of(llmw_first_candidate(response))->unlisted > 0;
}

bool llmw_has_repeated_item(llmw_response *response) {
  return item_counts_of(llmw_first_candidate(response))->has_repeated_start;
}

bool llmw_has_unconfirmed_delta(llmw_response *response) {
  return item_counts_of(llmw_first_candidate(response))->has_unconfirmed_delta;
}

void llmw_count_item_usage(llmw_response *response, llmw_json *usage) {
  static const llmw_usage_layout layout = {
      .paths = {"input_tokens", "output_tokens", "total_tokens",
                "input_tokens_details.cached_tokens|input_token_details.cached_tokens",
                "input_tokens_details.cache_write_tokens",
                "output_tokens_details.reasoning_tokens|output_token_details.reasoning_tokens"},
      .cost = "cost.total_cost|cost"};
  llmw_count_usage(response, usage, &layout);
}

void llmw_read_finished_response(llmw_response *response, llmw_json *body) {
  llmw_set_identity(response, llmw_json_get(body, "id"), llmw_json_get(body, "model"));
  uint32_t first_new = llmw_next_serial(llmw_first_candidate(response));
  LLMW_EACH_ITEM (item, llmw_json_get(body, "output")) {
    if (item->type == LLMW_JSON_OBJECT)
      read_listed_item(llmw_first_candidate(response), item, first_new);
  }
  llmw_count_item_usage(response, llmw_json_get(body, "usage"));
  llmw_terminate(response);
}
