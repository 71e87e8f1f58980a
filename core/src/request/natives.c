/* What a client sent that only its own dialect understands. */
#include "request/encoder.h"

static bool is_among(llmw_string name, const char *words) {
  return words && llmw_text_is(name, words);
}

/* It holds for every API: those that store by default are told. */
static bool forbids_storing(llmw_json *member) {
  return llmw_json_is(member, LLMW_JSON_FALSE) && llmw_json_is_word(llmw_json_key(member), "store");
}

static void warn_of(llmw_encoder *encoder, llmw_string name, llmw_dialect dialect) {
  llmw_warn_about(encoder,
                  dialect == encoder->to.dialect
                      ? "The client's % was left out: it is sent only with passThrough."
                      : "The client's % was left out: @ has nothing like it.",
                  name);
}

static void warn_of_members(llmw_encoder *encoder, llmw_json *holder, llmw_dialect dialect) {
  const llmw_request_dialect *writer = llmw_request_dialect_of(dialect);
  LLMW_EACH_MEMBER (value, holder) {
    llmw_string key = llmw_json_text(llmw_json_key(value));
    if (writer && value->type == LLMW_JSON_OBJECT && is_among(key, writer->native_groups)) {
      warn_of_members(encoder, value, dialect);
    } else if (llmw_text_is(key, "tools") && value->type == LLMW_JSON_ARRAY) {
      LLMW_EACH_ITEM (tool, value) { /* The client's other tools are being sent. */
        llmw_string name = llmw_json_text_at(tool, "name|type");
        llmw_json *first = llmw_json_first(tool, LLMW_JSON_OBJECT); /* As Gemini's googleSearch. */
        if (!name.len && first) name = llmw_json_text(llmw_json_key(first));
        warn_of(encoder, name.len ? name : key, dialect);
      }
    } else if (llmw_text_is(key, "tool_choice") && writer && writer->allowed_tools &&
               llmw_json_get(holder, writer->allowed_tools)) {
      continue; /* tools.c applies it. */
    } else if (!forbids_storing(value) && !(writer && is_among(key, writer->unmissed_natives))) {
      warn_of(encoder, key, dialect);
    }
  }
}

llmw_string llmw_native_members(llmw_encoder *encoder, llmw_native native) {
  if (!native.json.len) return LLMW_NO_TEXT;
  if (llmw_sends_native(encoder, native)) return llmw_object_text(encoder, native.json);
  /* One warning stands for a member on any number of messages. */
  size_t message = encoder->message;
  encoder->message = LLMW_NOT_FOUND;
  warn_of_members(encoder, llmw_parse_scratch(encoder, native.json), native.dialect);
  encoder->message = message;
  return LLMW_NO_TEXT;
}

/* The member of `holder` that names a history on a server of that dialect; else NULL. */
static llmw_json *stored_history_in(llmw_json *holder, llmw_dialect dialect) {
  const llmw_request_dialect *writer = llmw_request_dialect_of(dialect);
  return writer && writer->stored_history ? llmw_json_get(holder, writer->stored_history) : NULL;
}

void llmw_check_stored_history(llmw_encoder *encoder) {
  llmw_native native = encoder->chat->native;
  llmw_json *members = llmw_parse_scratch(encoder, native.json);
  llmw_json *member = stored_history_in(members, native.dialect);
  encoder->must_not_store =
      !llmw_sends_native(encoder, native) && forbids_storing(llmw_json_get(members, "store"));
  encoder->has_stored_history =
      member || stored_history_in(encoder->to.extra_body, encoder->to.dialect);
  if (!member || llmw_sends_native(encoder, native)) return;
  llmw_reject(encoder,
              "% names content that only its provider has stored. Send the whole history instead.",
              llmw_json_text(llmw_json_key(member)));
}

void llmw_guard_ceiling(llmw_encoder *encoder) {
  static const char *const keys[] = {"n", "n_cmpl", "best_of", "generationConfig.candidateCount"};
  llmw_native native = encoder->chat->native;
  if (encoder->to.ceiling < 0 || !llmw_sends_native(encoder, native)) return;
  llmw_json *members = llmw_parse_scratch(encoder, native.json);
  for (size_t i = 0; i < LLMW_COUNT(keys); i++) {
    llmw_json *count = llmw_json_get(members, keys[i]);
    if (count && !llmw_text_is(llmw_json_source(count), "1"))
      llmw_reject(encoder, "% must be 1: this model has a ceiling on its output.",
                  llmw_text_of(keys[i]));
  }
  /* Local servers have names of their own for the limit, which win over the API's. */
  llmw_json *limit = llmw_json_get(members, "n_predict|num_predict|max_new_tokens");
  if (limit)
    llmw_reject(encoder, "% is refused: this model has a ceiling on its output.",
                llmw_json_text(llmw_json_key(limit)));
}

bool llmw_sends_clients_choice(llmw_encoder *encoder) {
  llmw_native native = encoder->chat->native;
  return !encoder->sent.chosen && llmw_sends_native(encoder, native) &&
         llmw_json_get(llmw_parse_scratch(encoder, native.json), "tool_choice");
}

bool llmw_note_allowed_tools(llmw_encoder *encoder) {
  llmw_native native = encoder->chat->native;
  const llmw_request_dialect *writer = llmw_request_dialect_of(native.dialect);
  if (!writer || !writer->allowed_tools || llmw_sends_native(encoder, native)) return false;
  llmw_json *list = llmw_json_get(llmw_parse_scratch(encoder, native.json), writer->allowed_tools);
  LLMW_EACH_ITEM (item, list) {
    llmw_string name = llmw_json_text_at(item, "name|function.name|custom.name|type");
    llmw_is_new(encoder, LLMW_SEEN_ALLOWED_TOOL, name.len ? name : llmw_json_text(item));
  }
  return list != NULL;
}

void llmw_leave_out_native_message(llmw_encoder *encoder, llmw_native native) {
  const llmw_request_dialect *writer = llmw_request_dialect_of(native.dialect);
  llmw_json *item = llmw_parse_scratch(encoder, native.json);
  llmw_string type = llmw_json_text_at(item, "type|role");
  if (writer && is_among(type, writer->stored_items)) {
    llmw_reject(encoder,
                "% stands for content that only its provider can read. Have the client send the "
                "whole history, as it does with store: false.",
                type);
  } else if (!writer || !is_among(type, writer->unmissed_natives)) {
    llmw_warn_about(encoder, "The client's % item was left out: only its own API takes it.", type);
  }
}
