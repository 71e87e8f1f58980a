#include "reader/sequence.h"

bool llmw_sequence_admits(const llmw_sequence *sequence, const llmw_frame *frame,
                          llmw_failure *failure) {
  int64_t number = llmw_text_number(frame->id, 1);
  if (number < 0 || !sequence->last_id_len || number == sequence->last + 1) return true;
  if (frame->is_open) return false;
  const char *fault = NULL;
  if (number > sequence->last) {
    fault = "The relay left out frames; it must go on from Last-Event-ID ";
  } else if (number == sequence->first && llmw_text_hash(0, frame->data) != sequence->first_hash) {
    fault = "The relay began another answer; it must go on from Last-Event-ID ";
  }
  if (fault && llmw_failure_set(failure, LLMW_ERROR_MALFORMED, fault)) {
    llmw_buffer_add(&failure->message, llmw_sequence_last_id(sequence));
    llmw_buffer_add_char(&failure->message, '.');
  }
  return false;
}

void llmw_sequence_note(llmw_sequence *sequence, const llmw_frame *frame) {
  int64_t number = llmw_text_number(frame->id, 1);
  if (number < 0 || frame->id.len > sizeof sequence->last_id) return;
  if (!sequence->last_id_len) {
    sequence->first = number;
    sequence->first_hash = llmw_text_hash(0, frame->data);
  }
  sequence->last = number;
  sequence->last_id_len = frame->id.len;
  for (size_t i = 0; i < frame->id.len; i++) sequence->last_id[i] = frame->id.data[i];
}
