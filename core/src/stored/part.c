#include "stored/stored.h"
#include "json/write.h"

static void write_detail(llmw_buffer *out, const char *key, llmw_part *part, llmw_detail detail) {
  llmw_write_text(out, key, llmw_part_detail(part, part->shown, detail));
}

static void write_call_identity(llmw_buffer *out, llmw_part *part) {
  write_detail(out, "id", part, LLMW_DETAIL_ID);
  llmw_write_string(out, "name", llmw_part_detail(part, part->shown, LLMW_DETAIL_NAME));
}

static void write_args(llmw_buffer *out, llmw_part *part) {
  if (part->has_json_args) {
    llmw_write_source(out, "args", llmw_call_arguments(part, part->shown));
  } else if (!part->is_custom) {
    llmw_write_source(out, "args", LLMW_LITERAL("{}"));
  }
}

static void write_call(llmw_buffer *out, llmw_part *part) {
  static const char *const keys[] = {[LLMW_STATE_OPEN] = "partialFunctionCall",
                                     [LLMW_STATE_COMPLETE] = "functionCall",
                                     [LLMW_STATE_INVALID] = "invalidFunctionCall"};
  bool is_complete = part->shown.state == LLMW_STATE_COMPLETE;
  llmw_write_open(out, keys[part->shown.state], '{');
  write_call_identity(out, part);
  if (is_complete) {
    /* Gemini's FunctionCall has no place for the exact text, so that stands beside it. */
    write_args(out, part);
    llmw_write_close(out, '}');
  }
  llmw_write_string(out, "argsText", llmw_call_arguments(part, part->shown));
  if (!is_complete) llmw_write_close(out, '}');
  if (part->is_custom) llmw_write_word(out, "callKind", "custom");
}

static void write_block(llmw_buffer *out, llmw_part *part) {
  static const char *const gemini_keys[] = {"executableCode", "codeExecutionResult", "fileData"};
  llmw_string type = llmw_part_detail(part, part->shown, LLMW_DETAIL_NAME);
  llmw_string json = llmw_part_detail(part, part->shown, LLMW_DETAIL_JSON);
  for (size_t i = 0; i < LLMW_COUNT(gemini_keys); i++) {
    if (llmw_text_is(type, gemini_keys[i])) llmw_write_source(out, gemini_keys[i], json);
  }
  llmw_write_open(out, "providerBlock", '{');
  llmw_write_string(out, "type", type);
  llmw_write_string(out, "json", json);
  llmw_write_flag(out, "incomplete", part->shown.state != LLMW_STATE_COMPLETE);
  llmw_write_close(out, '}');
}

void llmw_write_part_content(llmw_buffer *out, llmw_part *part, size_t from) {
  llmw_string text = llmw_text_from(llmw_part_text(part, part->shown), from);
  switch (part->kind) {
  case LLMW_PART_CALL: write_call(out, part); break;
  case LLMW_PART_BLOCK: write_block(out, part); break;
  case LLMW_PART_MEDIA:
    llmw_write_open(out, "inlineData", '{');
    write_detail(out, "mimeType", part, LLMW_DETAIL_NAME);
    llmw_write_string(out, "data", text);
    llmw_write_close(out, '}');
    break;
  default: llmw_write_prose(out, part->kind, text);
  }
}

void llmw_write_part_details(llmw_buffer *out, llmw_part *part) {
  write_detail(out, "thoughtSignature", part, LLMW_DETAIL_SIGNATURE);
  llmw_write_flag(out, "redacted", part->is_redacted);
  if (part->kind == LLMW_PART_THINKING) write_detail(out, "providerKey", part, LLMW_DETAIL_NAME);
  write_detail(out, "namespace", part, LLMW_DETAIL_NAMESPACE);
  write_detail(out, "providerFields", part, LLMW_DETAIL_FIELDS);
  llmw_string members = llmw_part_detail(part, part->shown, LLMW_DETAIL_MEMBERS);
  if (members.len) llmw_write_source(out, NULL, (llmw_string){members.data + 1, members.len - 2});
}

void llmw_write_tool_call(llmw_buffer *out, llmw_part *part) {
  llmw_write_open(out, NULL, '{');
  write_call_identity(out, part);
  write_detail(out, "namespace", part, LLMW_DETAIL_NAMESPACE);
  llmw_write_word(out, "kind", part->is_custom ? "custom" : "function");
  if (part->shown.state == LLMW_STATE_COMPLETE) write_args(out, part);
  llmw_write_string(out, "argsText", llmw_call_arguments(part, part->shown));
  llmw_write_flag(out, "invalid", part->shown.state == LLMW_STATE_INVALID);
  llmw_write_flag(out, "withheld", llmw_is_withheld(part, part->shown));
  llmw_write_close(out, '}');
}

void llmw_write_citation(llmw_buffer *out, llmw_candidate *candidate, size_t index,
                         llmw_passages *passages) {
  llmw_response *response = candidate->response;
  const llmw_citation *citation = &LLMW_ITEMS(llmw_citation, candidate->citations)[index];
  llmw_write_open(out, NULL, '{');
  llmw_source source = llmw_source_of(candidate, citation);
  llmw_write_text(out, "url", llmw_stored_string(response, source.url));
  llmw_write_text(out, "title", llmw_stored_string(response, source.title));
  llmw_write_passage(out, "citedText", llmw_stored_string(response, citation->cited_text),
                     passages);
  if (llmw_has_span(citation)) {
    llmw_write_count(out, "start", (int64_t)citation->start.in[LLMW_UNIT_UTF16]);
    llmw_write_count(out, "end", (int64_t)citation->end.in[LLMW_UNIT_UTF16]);
  }
  if (citation->part) llmw_write_count(out, "partIndex", citation->part->index);
  llmw_write_passage(out, "json", llmw_stored_string(response, citation->json), passages);
  llmw_write_close(out, '}');
}
