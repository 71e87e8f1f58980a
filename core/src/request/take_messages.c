/* Adds messages and their parts to the request that is being read. */
#include "request/decoder.h"

void *llmw_new_item(llmw_decoder *decoder, size_t size) {
  if (decoder->item_count++ < LLMW_REQUEST_MOST_ITEMS)
    return llmw_arena_take(&decoder->arena, size);
  llmw_refuse(decoder, NULL, "The request has more than 400,000 messages, parts and tools.");
  return NULL;
}

bool llmw_count_copy(llmw_decoder *decoder, size_t len) {
  bool fits = len <= LLMW_REQUEST_MOST_COPIED_BYTES - decoder->copied_bytes;
  if (fits) decoder->copied_bytes += len;
  if (!fits) llmw_refuse(decoder, NULL, "The request repeats more than 64 MiB of shared text.");
  return fits;
}

llmw_message *llmw_add_message(llmw_decoder *decoder, llmw_role role) {
  if (decoder->end_message) decoder->end_message(decoder);
  llmw_chat *chat = &decoder->chat;
  llmw_message *last = chat->last_message;
  llmw_message *message = llmw_new_item(decoder, sizeof *message);
  if (message) {
    *(last ? &last->next : &chat->messages) = message;
    chat->last_message = message;
  } else {
    message = &decoder->spare_message;
  }
  *message = (llmw_message){.role = role, .index = last ? last->index + 1 : 0};
  if (role == LLMW_ROLE_ASSISTANT) message->dialect = decoder->dialect;
  return message;
}

void llmw_add_native_message(llmw_decoder *decoder, llmw_role role, llmw_json *item) {
  llmw_message *message = llmw_add_message(decoder, role);
  message->native = llmw_all_of(decoder, item);
  message->is_native = true;
}

llmw_message *llmw_current_message(llmw_decoder *decoder, llmw_role role) {
  llmw_message *last = decoder->chat.last_message;
  return last && last->role == role && !last->is_native ? last : llmw_add_message(decoder, role);
}

llmw_content *llmw_add_part(llmw_decoder *decoder, llmw_message *message, llmw_content_kind kind) {
  llmw_content *part = llmw_new_item(decoder, sizeof *part);
  if (!part) return &decoder->spare_part;
  part->kind = kind;
  *(message->last_part ? &message->last_part->next : &message->parts) = part;
  return message->last_part = part;
}

llmw_content *llmw_add_text_part(llmw_decoder *decoder, llmw_message *message, llmw_json *text) {
  llmw_content *part = llmw_add_part(decoder, message, LLMW_CONTENT_TEXT);
  part->text = llmw_quoted_of(&decoder->arena, text);
  return part;
}
