/* Takes members from a request's body, and keeps track of those that nobody took. */
#include <string.h>

#include "request/decoder.h"
#include "json/write.h"

typedef enum use {
  UNTOUCHED,
  OPENED, /* What is in it has its own uses. */
  TAKEN,
  LEFT /* An item of a list that was taken. */
} use;

/* NULL for a value of another document. */
static uint8_t *use_of(const llmw_decoder *decoder, const llmw_json *value) {
  size_t offset = (uintptr_t)value - (uintptr_t)decoder->body.values.data;
  bool is_in_body = value && decoder->uses && offset < decoder->body.values.len;
  return is_in_body ? &decoder->uses[offset / sizeof *value] : NULL;
}

static void set_use(llmw_decoder *decoder, const llmw_json *value, use how) {
  uint8_t *known = use_of(decoder, value);
  if (known) *known = (uint8_t)how;
}

static bool has_use(const llmw_decoder *decoder, const llmw_json *value, use how) {
  const uint8_t *known = use_of(decoder, value);
  return known && *known == how;
}

static llmw_json *find(llmw_json *object, const char *keys) {
  for (const char *end; object; keys = end + 1) {
    end = keys + strcspn(keys, "|");
    llmw_json *value = llmw_json_member(object, llmw_text_between(keys, end));
    if (value && value->type != LLMW_JSON_NULL) return value;
    if (!*end) break;
  }
  return NULL;
}

static const char *complaint_for(unsigned types) {
  switch (types) {
  case LLMW_A_BOOLEAN: return "@ must be true or false.";
  case LLMW_A_NUMBER: return "@ must be a number; got %.";
  case LLMW_A_STRING: return "@ must be a string.";
  case LLMW_A_LIST: return "@ must be a list.";
  case LLMW_AN_OBJECT: return "@ must be an object.";
  case LLMW_A_STRING | LLMW_A_LIST: return "@ must be a string or a list.";
  case LLMW_A_STRING | LLMW_AN_OBJECT: return "@ must be a string or an object.";
  default: return "@ has the wrong type.";
  }
}

llmw_json *llmw_expect(llmw_decoder *decoder, llmw_json *value, unsigned types) {
  if (!value || (types & 1U << value->type)) return value;
  llmw_refuse(decoder, value, complaint_for(types));
  return NULL;
}

llmw_json *llmw_take(llmw_decoder *decoder, llmw_json *object, const char *key, unsigned types) {
  llmw_json *value = llmw_expect(decoder, find(object, key), types);
  if (value) set_use(decoder, value, value->type >= LLMW_JSON_ARRAY ? OPENED : TAKEN);
  return value;
}

llmw_json *llmw_take_whole(llmw_decoder *decoder, llmw_json *object, const char *key,
                           unsigned types) {
  llmw_json *value = llmw_take(decoder, object, key, types);
  set_use(decoder, value, TAKEN);
  return value;
}

llmw_json *llmw_require(llmw_decoder *decoder, llmw_json *object, const char *key, unsigned types) {
  llmw_json *value = llmw_take(decoder, object, key, types);
  if (value || !object || decoder->error.len) return value;
  llmw_buffer sentence = {0};
  llmw_buffer_add_literal(&sentence, "@ needs \"");
  llmw_buffer_add_bytes(&sentence, key, strcspn(key, "|"));
  llmw_buffer_add_bytes(&sentence, "\".", sizeof "\".");
  llmw_refuse(decoder, object, llmw_arena_keep(&decoder->arena, &sentence).data);
  return NULL;
}

llmw_string llmw_take_string(llmw_decoder *decoder, llmw_json *object, const char *key) {
  return llmw_json_text(llmw_take(decoder, object, key, LLMW_A_STRING));
}

llmw_quoted llmw_take_text(llmw_decoder *decoder, llmw_json *object, const char *key) {
  return llmw_quoted_of(&decoder->arena, llmw_take(decoder, object, key, LLMW_A_STRING));
}

llmw_switch llmw_take_switch(llmw_decoder *decoder, llmw_json *object, const char *key) {
  llmw_json *value = llmw_take(decoder, object, key, LLMW_A_BOOLEAN);
  if (!value) return LLMW_UNSET;
  return value->type == LLMW_JSON_TRUE ? LLMW_ON : LLMW_OFF;
}

bool llmw_take_word(llmw_decoder *decoder, llmw_json *object, const char *key, const char *words) {
  llmw_json *value = find(object, key);
  if (!llmw_json_is(value, LLMW_JSON_STRING) || !llmw_json_is_word(value, words)) return false;
  set_use(decoder, value, TAKEN);
  return true;
}

llmw_json *llmw_take_history(llmw_decoder *decoder, llmw_json *body, const char *key,
                             unsigned types) {
  return llmw_json_is(body, LLMW_JSON_ARRAY) ? body : llmw_require(decoder, body, key, types);
}

bool llmw_is_left(const llmw_decoder *decoder, llmw_json *member) {
  bool is_empty =
      member->type == LLMW_JSON_NULL || (member->type == LLMW_JSON_ARRAY && member->size == 1);
  return !is_empty && has_use(decoder, member, UNTOUCHED);
}

void llmw_leave(llmw_decoder *decoder, llmw_json *value) {
  if (value) set_use(decoder, value, value->is_member ? UNTOUCHED : LEFT);
}

void llmw_leave_rest(llmw_decoder *decoder, llmw_json *item) { set_use(decoder, item, OPENED); }

void llmw_use_whole(llmw_decoder *decoder, llmw_json *value) { set_use(decoder, value, TAKEN); }

/* Returns false, having written something to be taken back, if nothing is left in `container`. */
static bool write_rest(llmw_decoder *decoder, llmw_buffer *out, llmw_json *container) {
  bool is_list = container->type == LLMW_JSON_ARRAY;
  llmw_write_open(out, NULL, is_list ? '[' : '{');
  size_t empty = out->len;
  LLMW_EACH_ITEM (item, container) {
    size_t before = out->len;
    if (has_use(decoder, item, LEFT))
      llmw_write_source(out, NULL, llmw_valid_json(&decoder->arena, item));
    if (has_use(decoder, item, OPENED) && !write_rest(decoder, out, item) && !out->failed)
      out->len = before;
  }
  LLMW_EACH_MEMBER (value, container) {
    bool is_whole = llmw_is_left(decoder, value);
    if (!is_whole && !has_use(decoder, value, OPENED)) continue;
    size_t before = out->len;
    llmw_write_source(out, NULL, llmw_valid_json(&decoder->arena, llmw_json_key(value)));
    llmw_buffer_add_char(out, ':');
    if (is_whole) {
      llmw_write_source(out, NULL, llmw_valid_json(&decoder->arena, value));
    } else if (!write_rest(decoder, out, value) && !out->failed) {
      out->len = before;
    }
  }
  bool has_any = out->len > empty;
  llmw_write_close(out, is_list ? ']' : '}');
  return has_any;
}

/* Most objects have nothing left, which this finds out with no allocation. */
static bool may_have_rest(const llmw_decoder *decoder, llmw_json *object) {
  LLMW_EACH_MEMBER (value, object) {
    if (llmw_is_left(decoder, value) || has_use(decoder, value, OPENED)) return true;
  }
  return false;
}

llmw_native llmw_rest_of(llmw_decoder *decoder, llmw_json *object) {
  if (!decoder->dialect || !may_have_rest(decoder, object)) return (llmw_native){0};
  llmw_buffer rest = {0};
  if (!write_rest(decoder, &rest, object)) rest.len = 0;
  llmw_string json = llmw_arena_keep(&decoder->arena, &rest);
  return (llmw_native){json.len ? decoder->dialect : LLMW_DIALECT_UNKNOWN, json};
}

llmw_native llmw_all_of(llmw_decoder *decoder, llmw_json *object) {
  if (!decoder->dialect || !llmw_expect(decoder, object, LLMW_AN_OBJECT)) return (llmw_native){0};
  return (llmw_native){decoder->dialect, llmw_valid_json(&decoder->arena, object)};
}

llmw_native llmw_join_natives(llmw_decoder *decoder, llmw_native first, llmw_native second) {
  if (!first.json.len || !second.json.len) return first.json.len ? first : second;
  llmw_buffer json = {0};
  llmw_buffer_add_bytes(&json, first.json.data, first.json.len - 1);
  llmw_buffer_add_char(&json, ',');
  llmw_buffer_add(&json, llmw_text_from(second.json, 1));
  return (llmw_native){first.dialect, llmw_arena_keep(&decoder->arena, &json)};
}
