/* Stored parts, back into the aggregator. A chunk with a `partIndex` adds to that part. Anything
 * else is a whole response or a chunk that a user made, whose parts follow what there is. */
#include "formats/llmweave/read_response.h"
#include "stored/keys.h"

enum {
  SCOPE_PART = 1
};

static llmw_label label_of(int64_t index) {
  return index < 0 ? 0 : llmw_label_number(SCOPE_PART, index);
}

static void copy_detail(llmw_part *part, llmw_detail detail, llmw_json *holder, const char *path) {
  llmw_set_detail(part, detail, llmw_json_text_at(holder, path));
}

static void read_details(llmw_part *part, llmw_json *stored) {
  if (!part || !stored) return;
  if (llmw_json_flag(stored, "redacted")) llmw_mark_redacted(part);
  copy_detail(part, LLMW_DETAIL_SIGNATURE, stored, "thoughtSignature");
  copy_detail(part, LLMW_DETAIL_FIELDS, stored, "providerFields");
  static const char *const rare[] = {"phase", "approvalRequest", "withheld", "discarded"};
  for (size_t i = 0; i < LLMW_COUNT(rare); i++)
    llmw_set_member(part, rare[i], llmw_json_get(stored, rare[i]));
  if (llmw_kind_of(part) >= LLMW_PART_MEDIA)
    llmw_set_member(part, "thought", llmw_json_get(stored, "thought"));
  if (llmw_kind_of(part) == LLMW_PART_CALL)
    copy_detail(part, LLMW_DETAIL_NAMESPACE, stored, "namespace");
  if (llmw_kind_of(part) == LLMW_PART_THINKING)
    copy_detail(part, LLMW_DETAIL_NAME, stored, "providerKey");
}

static llmw_part *call_at(llmw_candidate *candidate, llmw_label label, llmw_json *call,
                          bool is_custom) {
  llmw_call_fragment fragment = {.id = llmw_json_get(call, "id"),
                                 .name = llmw_json_get(call, "name"),
                                 .space = llmw_json_get(call, "namespace"),
                                 .is_custom = is_custom};
  llmw_part *part =
      label ? llmw_find_part(candidate, label) : llmw_find_call(candidate, fragment.id);
  if (llmw_kind_of(part) != LLMW_PART_CALL || (!label && !llmw_is_open(part))) {
    part = llmw_begin_call(candidate, &fragment);
    llmw_label_part(part, label);
  } else if (llmw_is_open(part)) {
    copy_detail(part, LLMW_DETAIL_ID, call, "id");
    copy_detail(part, LLMW_DETAIL_NAME, call, "name");
    if (is_custom && !llmw_is_custom_call(part)) llmw_mark_custom(part);
  }
  return part;
}

static llmw_part *read_call(llmw_candidate *candidate, llmw_label label, llmw_json *call,
                            llmw_json *stored) {
  llmw_part *part =
      call_at(candidate, label, call, llmw_json_matches(stored, "callKind|kind", "custom"));
  read_details(part, stored);
  bool is_exact = llmw_json_has(stored, "argsText") || llmw_json_has(call, "argsText");
  llmw_json *text = llmw_json_get(stored, "argsText");
  llmw_fill_arguments(part, text ? text : llmw_json_get(call, is_exact ? "argsText" : "args"));
  return part;
}

/* The JSON is written out again as it is, so it has to be JSON. With no `part`, it begins one. */
static llmw_part *read_block(llmw_candidate *candidate, llmw_part *part, llmw_json *stored) {
  llmw_response *response = llmw_response_of(candidate);
  llmw_json *block = llmw_json_get(stored, "providerBlock");
  if (!block) return NULL;
  llmw_document document = {0};
  llmw_json *json = llmw_parse_content(response, &document, llmw_json_text_at(block, "json"));
  llmw_replace_block(part, json);
  if (!part) part = llmw_begin_block(candidate, llmw_json_text_at(block, "type"), json);
  llmw_document_free(&document);
  read_details(part, stored);
  if (!json) {
    llmw_report_malformed(response, "A providerBlock's json is not JSON.");
  } else if (llmw_json_flag(block, "incomplete")) {
    llmw_emit_if_pending(part);
  } else {
    llmw_close_part(part);
  }
  return part;
}

/* A chunk's own text comes first: it is what a user who edits chunks will have changed. */
static llmw_part *read_prose(llmw_candidate *candidate, llmw_label label, llmw_json *stored,
                             llmw_json *chunk) {
  llmw_part_kind kind = llmw_json_flag(stored, "thought") ? LLMW_PART_THINKING : LLMW_PART_TEXT;
  if (llmw_json_has(stored, "refusal")) kind = LLMW_PART_REFUSAL;
  if (llmw_json_has(stored, "transcript")) kind = LLMW_PART_TRANSCRIPT;
  llmw_json *text = llmw_json_member(chunk, llmw_text_of(llmw_prose_keys[kind]));
  if (!text) text = llmw_json_get(stored, "text|refusal|transcript");
  llmw_part *part = label || !chunk ? llmw_find_or_begin_part(candidate, kind, label)
                                    : llmw_current_or_new_part(candidate, kind);
  read_details(part, stored);
  llmw_append(part, text);
  if (!text) llmw_emit_if_pending(part);
  return part;
}

/* The member that says what kind of part it is, in whatever order a database has put the keys. */
static llmw_json *content_of(llmw_json *stored) {
  LLMW_EACH_MEMBER (member, stored) {
    if (member->type != LLMW_JSON_NULL &&
        !llmw_json_is_word(llmw_json_key(member), "thought|thoughtSignature|redacted|providerKey|"
                                                  "providerFields|phase|discarded|citations"))
      return member;
  }
  return NULL;
}

static void end_whole_part(llmw_part *part, llmw_json *stored) {
  read_details(part, stored);
  llmw_close_part(part);
}

/* `chunk` is NULL unless this is its only part. */
static llmw_part *read_part(llmw_candidate *candidate, llmw_label label, llmw_json *stored,
                            llmw_json *chunk) {
  if (stored->type != LLMW_JSON_OBJECT) return NULL;
  llmw_json *content = content_of(stored);
  if (!content && llmw_json_get(stored, "thought|thoughtSignature"))
    return read_prose(candidate, label, stored, chunk);
  llmw_json *call = llmw_json_get(stored, "functionCall|invalidFunctionCall|partialFunctionCall");
  llmw_json *media = llmw_json_get(stored, "inlineData");
  llmw_part *part = NULL;
  if (call) {
    part = read_call(candidate, label, call, stored);
    llmw_json *key = llmw_json_key(call);
    if (!llmw_json_is_word(key, "partial*"))
      llmw_finalize_call(part, llmw_json_is_word(key, "functionCall"));
  } else if (media) {
    llmw_json *data = llmw_json_member(media, LLMW_LITERAL("data"));
    part = llmw_begin_media(candidate, llmw_json_text_at(media, "mimeType"), data);
    end_whole_part(part, stored);
  } else if (llmw_json_has(stored, "text") || llmw_json_has(stored, "refusal") ||
             llmw_json_has(stored, "transcript")) {
    part = read_prose(candidate, label, stored, chunk);
  } else if (llmw_json_get(stored, "providerBlock")) {
    part = read_block(candidate, NULL, stored);
  } else if (content) { /* As Gemini's own parts are. */
    part = llmw_begin_block(candidate, llmw_json_text(llmw_json_key(content)), content);
    end_whole_part(part, stored);
  }
  llmw_label_part(part, label);
  return part;
}

/* A chunk that a user made may have no `content`. */
static void read_shorthands(llmw_candidate *candidate, llmw_label label, llmw_json *chunk) {
  static const llmw_part_kind kinds[] = {LLMW_PART_THINKING, LLMW_PART_TEXT, LLMW_PART_REFUSAL,
                                         LLMW_PART_TRANSCRIPT};
  for (size_t i = 0; i < LLMW_COUNT(kinds); i++) {
    llmw_json *text = llmw_json_get(chunk, llmw_prose_keys[kinds[i]]);
    if (text)
      llmw_append(label ? llmw_find_or_begin_part(candidate, kinds[i], label)
                        : llmw_current_or_new_part(candidate, kinds[i]),
                  text);
  }
  LLMW_EACH_ITEM (call, llmw_json_get(chunk, "toolCalls")) {
    llmw_finalize_call(read_call(candidate, label, call, call), !llmw_json_flag(call, "invalid"));
  }
}

static void read_citation(llmw_candidate *candidate, llmw_json *citation, llmw_json *passages) {
  size_t source =
      llmw_source_for(candidate, llmw_json_get(citation, "url"), llmw_json_get(citation, "title"));
  llmw_add_citation(candidate, &(llmw_citation_event){
                                   .source = source,
                                   .cited_text = llmw_passage_of(citation, "citedText", passages),
                                   .raw = llmw_passage_of(citation, "json", passages),
                                   .part = llmw_find_part(
                                       candidate, label_of(llmw_json_count(citation, "partIndex"))),
                                   .unit = LLMW_UNIT_UTF16,
                                   .start = llmw_json_count(citation, "start"),
                                   .end = llmw_json_count(citation, "end")});
}

static void read_update(llmw_part *part, llmw_json *update) {
  read_details(part, update);
  if (llmw_kind_of(part) == LLMW_PART_BLOCK) read_block(llmw_candidate_of(part), part, update);
  if (llmw_json_flag(update, "invalid")) llmw_finalize_call(part, false);
}

void llmw_read_stored_content(llmw_candidate *candidate, llmw_json *stored, llmw_json *passages) {
  llmw_label label = label_of(llmw_json_count(stored, "partIndex"));
  llmw_json *fragment = llmw_json_get(stored, "partialToolCall");
  if (fragment) {
    llmw_part *call =
        call_at(candidate, label, fragment, llmw_json_matches(fragment, "kind", "custom"));
    llmw_append(call, llmw_json_get(fragment, "partialArguments"));
  }
  llmw_json *first = llmw_json_first(llmw_json_get(stored, "content.parts"), LLMW_JSON_ARRAY);
  if (!first) read_shorthands(candidate, label, stored);
  /* Numbering the parts of a first snapshot lets later chunks and its own citations find them. */
  bool is_first_content = !label && !llmw_has_begun_a_part(candidate);
  int64_t position = 0;
  for (llmw_json *part = first; part; part = llmw_json_next(part), position++) {
    llmw_part *read =
        read_part(candidate, position ? 0 : label, part, first->is_last ? stored : NULL);
    if (is_first_content) llmw_label_part(read, label_of(position));
  }
  read_update(llmw_find_part(candidate, label), llmw_json_get(stored, "partUpdate"));
  LLMW_EACH_ITEM (citation, llmw_json_get(stored, "citations"))
    read_citation(candidate, citation, passages);
}
