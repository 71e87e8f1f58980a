/* Other clients cannot take a call back, and a provider can withdraw one that it has completed, or
 * fail after it. So calls wait here until their turn has ended. */
#include "aggregate/events.h"
#include "relay/writer.h"

static size_t tally_withdrawals(llmw_relay_writer *writer, llmw_json *holder, size_t step) {
  llmw_label part = llmw_label_number((llmw_label)llmw_relay_candidate(holder) + 1,
                                      llmw_json_count(holder, "partIndex"));
  return llmw_relay_tally(writer, LLMW_TOPIC_WITHDRAWN_PART, LLMW_NO_TEXT, (int64_t)part, step);
}

void llmw_relay_hold_calls(llmw_relay_writer *writer, llmw_json *chunk) {
  llmw_buffer *held = &writer->held_calls;
  LLMW_EACH_ITEM (call, llmw_json_get(chunk, "toolCalls")) {
    if (!held->len) llmw_write_open(held, NULL, '[');
    llmw_write_open(held, NULL, '{');
    llmw_write_count(held, "candidateIndex", llmw_relay_candidate(chunk));
    llmw_write_count(held, "partIndex", llmw_json_count(chunk, "partIndex"));
    llmw_write_value(held, "call", call);
    llmw_write_close(held, '}');
  }
  if (llmw_json_flag(chunk, "partUpdate.invalid")) tally_withdrawals(writer, chunk, 1);
  LLMW_EACH_ITEM (id, llmw_json_get(chunk, "cancelledToolCallIds")) {
    llmw_relay_tally(writer, LLMW_TOPIC_WITHDRAWN_ID, id->text, 0, 1);
  }
}

llmw_json *llmw_relay_release_calls(llmw_relay_writer *writer) {
  if (!writer->held_calls.len) return NULL;
  llmw_write_close(&writer->held_calls, ']');
  /* Each call has been parsed at this depth before, so only their sheer size can fail. */
  writer->lacks_memory |=
      llmw_document_parse(&writer->released_calls, llmw_buffer_text(&writer->held_calls),
                          LLMW_JSON_DEEPEST) != LLMW_JSON_OK;
  return llmw_document_root(&writer->released_calls);
}

bool llmw_relay_is_runnable(llmw_relay_writer *writer, llmw_json *held, llmw_json *last) {
  return !llmw_json_get(last, "error") && !llmw_json_flag(last, "interrupted") &&
         !llmw_json_flag(held, "call.invalid") && !tally_withdrawals(writer, held, 0) &&
         !llmw_relay_tally(writer, LLMW_TOPIC_WITHDRAWN_ID, llmw_relay_text(held, "call.id"), 0, 0);
}
