#include "reader/sequence.h"

/* Without the stream's id, which is new if the server writes the same answer again. */
static uint64_t hash_frame(uint64_t hash, llmw_string data) {
  llmw_string key = LLMW_LITERAL("\"streamId\":\"");
  size_t at = llmw_text_find(data, key);
  if (at == LLMW_NOT_FOUND) return llmw_text_hash(hash, data);
  const char *end = data.data + data.len;
  const char *rest = llmw_scan_for(data.data + at + key.len, end, '"', '"');
  hash = llmw_text_hash(hash, (llmw_string){data.data, at});
  return llmw_text_hash(hash, llmw_text_between(rest, end));
}

static bool differs_from_first_time(llmw_sequence *sequence, int64_t number, llmw_string data) {
  bool is_first = number == sequence->first;
  sequence->repeat_hash = hash_frame(is_first ? 0 : sequence->repeat_hash, data);
  sequence->is_repeating |= is_first;
  if (is_first) return sequence->repeat_hash != sequence->first_hash;
  return sequence->is_repeating && number == sequence->last &&
         sequence->repeat_hash != sequence->hash;
}

bool llmw_sequence_accepts(llmw_sequence *sequence, const llmw_frame *frame,
                           llmw_failure *failure) {
  int64_t number = llmw_text_number(frame->id, 1);
  if (number < 0 || !sequence->last_id_len || number == sequence->last + 1) return true;
  if (frame->is_open) return false;
  const char *fault = NULL;
  if (number > sequence->last) {
    fault = "The relay left out frames; it must go on from Last-Event-ID ";
  } else if (differs_from_first_time(sequence, number, frame->data)) {
    fault = "The relay began another answer; it must go on from Last-Event-ID ";
  }
  if (fault && llmw_failure_set(failure, LLMW_ERROR_MALFORMED, fault)) {
    llmw_buffer_add(&failure->message, llmw_sequence_last_id(sequence));
    llmw_buffer_add_char(&failure->message, '.');
  }
  return false;
}

void llmw_sequence_advance(llmw_sequence *sequence, const llmw_frame *frame) {
  int64_t number = llmw_text_number(frame->id, 1);
  if (number < 0 || frame->id.len > sizeof sequence->last_id) return;
  sequence->hash = hash_frame(sequence->hash, frame->data);
  sequence->is_repeating = false;
  if (!sequence->last_id_len) {
    sequence->first = number;
    sequence->first_hash = sequence->hash;
  }
  sequence->last = number;
  sequence->last_id_len = frame->id.len;
  for (size_t i = 0; i < frame->id.len; i++) sequence->last_id[i] = frame->id.data[i];
}
